package bindings

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"go.starlark.net/starlark"

	"scevscript/bindings/internal/toolchain"
	"scevscript/scripts"
)

// bundledPrefix marks the names of the library's files in positions and in the cache of loads.
const bundledPrefix = "bundled:"

func isBundled(name string) bool { return strings.HasPrefix(name, bundledPrefix) }

type sourceFile struct {
	name string
	text []byte
}

// A loadedFile has nil globals while it is still running.
type loadedFile struct {
	globals starlark.StringDict
}

// findScript finds the main script, and points out when a file hides a bundled one.
func (h *Host) findScript(name string) (sourceFile, error) {
	file, err := h.findSource(name, name)
	if errors.Is(err, fs.ErrNotExist) {
		message := "no such script: " + name + suggest(strings.TrimSuffix(name, ".star")+".star", scripts.Names(".")) + "\nSee 'scevscript --list'."
		return file, &exitRequest{2, message}
	}
	if err == nil && h.options.Progress && !isBundled(file.name) {
		if _, err := scripts.Source(name); err == nil {
			h.eprintln("scevscript: running ./" + name + ", not the bundled script of that name")
		}
	}
	return file, err
}

// findSource reads local from the embedder's loader or the file system, or failing that, the
// library's file bundled.
func (h *Host) findSource(local, bundled string) (sourceFile, error) {
	var text []byte
	var err error
	if isBundled(local) {
		if text, err = h.librarySource(local[len(bundledPrefix):]); err == nil {
			return sourceFile{local, text}, nil
		}
	} else if text, err = h.readSource(local); err == nil {
		return sourceFile{local, text}, nil
	}
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, ErrDenied) {
		if text, err := h.librarySource(bundled); err == nil {
			return sourceFile{bundledPrefix + bundled, text}, nil
		}
	}
	return sourceFile{}, err
}

func (h *Host) readSource(name string) ([]byte, error) {
	if h.options.Load != nil {
		if text, err := h.options.Load(name); !errors.Is(err, fs.ErrNotExist) {
			return text, err
		}
	}
	text, err := h.readAtMost(name, maxScriptBytes)
	if err == nil {
		h.protect(name, sourceInput)
	}
	return text, err
}

// load serves the load statement: it looks beside the loading file, then in the library.
func (h *Host) load(thread *starlark.Thread, name string) (starlark.StringDict, error) {
	from := thread.CallFrame(0).Pos.Filename()
	local := toolchain.Resolve(filepath.Dir(from), name)
	if inLibrary, ok := strings.CutPrefix(from, bundledPrefix); ok {
		local = bundledPrefix + path.Join(path.Dir(inLibrary), name)
	}
	return h.loadOnce(local, name)
}

// loadFile runs the file at name, or else the library's file of that name, once for the host, and
// returns its globals.
func (h *Host) loadFile(name string) (starlark.StringDict, error) {
	return h.loadOnce(filepath.Clean(name), name)
}

func (h *Host) loadOnce(local, bundled string) (starlark.StringDict, error) {
	file, err := h.findSource(local, bundled)
	if err != nil {
		return nil, err
	}
	if known := h.loaded[file.name]; known != nil {
		if known.globals == nil {
			return nil, fmt.Errorf("%s loads itself", file.name)
		}
		return known.globals, nil
	}
	entry := &loadedFile{}
	h.loaded[file.name] = entry
	defer func() {
		if entry.globals == nil {
			delete(h.loaded, file.name)
		}
	}()
	entry.globals, err = h.execute(file)
	return entry.globals, err
}

// execute runs a file. Its globals stay unfrozen, so that a loaded policy can keep state.
func (h *Host) execute(file sourceFile) (starlark.StringDict, error) {
	tree, err := parse(dialect(), file)
	if err != nil {
		return nil, err
	}
	program, err := starlark.FileProgram(tree, h.predeclared.Has)
	if err != nil {
		return nil, err
	}
	globals, err := program.Init(h.thread, h.predeclared)
	if err != nil {
		return nil, err
	}
	return globals, nil
}
