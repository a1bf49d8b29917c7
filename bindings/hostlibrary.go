package bindings

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"go.starlark.net/starlark"

	"scevscript/engine"
	"scevscript/scripts"
)

// librarySource reads a file of the host's library, or else of the bundled one.
func (h *Host) librarySource(name string) ([]byte, error) {
	if own := h.options.Library; own != nil && fs.ValidPath(name) {
		if text, err := fs.ReadFile(own, name); !errors.Is(err, fs.ErrNotExist) {
			return text, err
		}
	}
	return scripts.Source(name)
}

// libraryNames lists the scripts in a folder of both libraries, without their extension.
func (h *Host) libraryNames(folder string) []string {
	names := scripts.Names(folder)
	if h.options.Library != nil {
		own, _ := fs.Glob(h.options.Library, path.Join(folder, "*.star")) // the pattern is valid
		names = append(names, own...)
	}
	for i, name := range names {
		names[i] = strings.TrimSuffix(path.Base(name), ".star")
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (h *Host) librarySummary(name string) string {
	text, _ := h.librarySource(name) // a file that cannot be read says nothing
	return scripts.SummaryOf(text)
}

// goPolicy makes a Go policy a function that scripts can pass on, or call as they would their own.
func (h *Host) goPolicy(name string, policy engine.Policy) starlark.Callable {
	s := &scope{host: h}
	m := s.add(name+"(step, positions)", "A hoisting policy of the host program.")
	m.run = func(c *call, _ any) (any, error) {
		var step engine.Step
		var positions []engine.Position
		if err := c.unpack(&step, &positions); err != nil {
			return nil, err
		}
		i, err := policy(step, positions)
		if err != nil || i < 0 || i >= len(positions) {
			return i, err // an int is no position, so whoever asked reports it
		}
		return positions[i], nil
	}
	return builtin{member: m}
}
