package bindings

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"go.starlark.net/starlark"

	"scevscript/bindings/internal/toolchain"
	"scevscript/engine"
)

// A batch is the value of ir.each.
type batch struct {
	host    *Host
	inputs  []input
	analyze bool
	only    string // the name of the functions to verify, if not all
}

var _ starlark.Iterable = (*batch)(nil)

func (b *batch) String() string        { return "<" + plural(len(b.inputs), "file") + ">" }
func (b *batch) Type() string          { return "modules" }
func (b *batch) Freeze()               {}
func (b *batch) Truth() starlark.Bool  { return len(b.inputs) > 0 }
func (b *batch) Hash() (uint32, error) { return 0, errors.New("unhashable type: modules") }

func (b *batch) Iterate() starlark.Iterator { return &batchIterator{batch: b} }

func eachModule(c *call) (any, error) {
	var paths []string
	var common input
	b := &batch{host: c.Host, analyze: true}
	if err := c.unpack(&paths, &common.promote, &common.flags, &b.analyze, &b.only); err != nil {
		return nil, err
	}
	for _, common.path = range paths {
		inputs, err := c.expand(common)
		if err != nil {
			c.reportAndGoOn(err)
		}
		b.inputs = append(b.inputs, inputs...)
	}
	return b, nil
}

// reportAndGoOn prints an error, and makes the run fail when it ends.
func (h *Host) reportAndGoOn(err error) {
	h.failed = true
	h.eprintln("scevscript: " + err.Error())
}

// expand lists the files that a path stands for.
func (h *Host) expand(in input) ([]input, error) {
	if filepath.Ext(in.path) == ".json" {
		return h.expandDatabase(in)
	}
	if info, _ := h.stat(in.path); info == nil || !info.IsDir() {
		return []input{in}, nil // reading it will say what is wrong
	}
	inputs := h.walk(in)
	if len(inputs) == 0 {
		return nil, fmt.Errorf("%s: the directory holds no .ll, .bc, C, C++ or Rust files", in.path)
	}
	return inputs, nil
}

// walk finds the inputs under a directory, in order of name. It skips hidden entries, and does not
// follow links to directories.
func (h *Host) walk(dir input) (inputs []input) {
	var entries []fs.DirEntry
	err := h.access(dir.path, false, func(disk fileSystem, name string) error {
		file, err := disk.OpenFile(name, os.O_RDONLY, 0)
		if err != nil {
			return err
		}
		entries, err = file.ReadDir(0)
		return errors.Join(err, file.Close())
	})
	if err != nil {
		h.reportAndGoOn(err)
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	for _, entry := range entries {
		child := dir
		child.path = filepath.Join(dir.path, entry.Name())
		switch extension := filepath.Ext(child.path); {
		case strings.HasPrefix(entry.Name(), "."), h.context().Err() != nil:
		case entry.IsDir():
			inputs = append(inputs, h.walk(child)...)
		case extension == ".ll", extension == ".bc", toolchain.CompilerFor(child.path) != "":
			inputs = append(inputs, child)
		}
	}
	return inputs
}

func (h *Host) expandDatabase(in input) ([]input, error) {
	text, err := h.readFile(in.path)
	if err != nil {
		return nil, err
	}
	units, err := toolchain.ParseDatabase(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", in.path, err)
	}
	inputs := make([]input, len(units))
	for i, unit := range units {
		dir := resolveAgainst(filepath.Dir(in.path), unit.Dir)
		inputs[i] = input{path: resolveAgainst(dir, unit.File), dir: dir, file: unit.File, flags: slices.Concat(unit.Flags, in.flags)}
	}
	return inputs, nil
}

func resolveAgainst(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

// A batchIterator keeps one file per core under way, and hands them over in order.
type batchIterator struct {
	*batch
	started int
	pending []chan readResult // for the inputs just before started
}

type readResult struct {
	module *engine.Module
	err    error
}

func (it *batchIterator) Next(module *starlark.Value) bool {
	h := it.host
	for h.context().Err() == nil {
		for ; it.started < len(it.inputs) && len(it.pending) < runtime.GOMAXPROCS(0); it.started++ {
			in, done := it.inputs[it.started], make(chan readResult, 1)
			it.pending = append(it.pending, done)
			go func() { done <- it.read(in) }()
		}
		if len(it.pending) == 0 {
			break
		}
		done := it.started - len(it.pending)
		h.showProgress("reading "+it.inputs[done].path, done, len(it.inputs))
		result := <-it.pending[0]
		it.pending = it.pending[1:]
		if result.err == nil {
			*module, result.err = h.toValue(result.module)
		}
		if result.err == nil {
			return true
		}
		if h.context().Err() == nil {
			h.reportAndGoOn(result.err)
		}
	}
	return false
}

func (b *batch) read(in input) (result readResult) {
	defer recoverAsError(&result.err)
	if result.module, result.err = b.host.readInput(in); result.err == nil && b.analyze {
		result.err = b.prepare(result.module)
	}
	return result
}

func (b *batch) prepare(m *engine.Module) error {
	if b.only == "" {
		return m.Analyze()
	}
	for _, f := range m.Functions() {
		if f.Matches(b.only) {
			if _, err := f.Loops(); err != nil {
				return err
			}
		}
	}
	return nil
}

// Done waits for the files under way, so that no goroutine or compiler outlives the loop.
func (it *batchIterator) Done() {
	for _, done := range it.pending {
		<-done
	}
	it.pending = nil
	it.host.clearProgress()
}
