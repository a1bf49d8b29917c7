package bindings

import (
	"errors"
	"runtime"

	"go.starlark.net/starlark"

	"scevscript/bindings/internal/toolchain"
	"scevscript/engine"
)

// A batch is the value of ir.each.
type batch struct {
	request
	failures []string // the messages for the inputs that could not be read
	analyze  bool
	whole    bool   // the modules are a whole program
	only     string // the name of the functions to verify, if not all
}

var (
	_ starlark.Iterable = (*batch)(nil)
	_ starlark.HasAttrs = (*batch)(nil)
)

func (b *batch) String() string        { return "<" + plural(len(b.inputs), "file") + ">" }
func (b *batch) Type() string          { return "modules" }
func (b *batch) Freeze()               {}
func (b *batch) Truth() starlark.Bool  { return len(b.inputs) > 0 }
func (b *batch) Hash() (uint32, error) { return 0, errors.New("unhashable type: modules") }

func (b *batch) Iterate() starlark.Iterator {
	if b.whole {
		return b.linked().Iterate()
	}
	return &batchIterator{batch: b}
}

// linked reads all modules as one program. If one is missing, what the others seem never to do may happen there.
func (b *batch) linked() *starlark.List {
	var values []starlark.Value
	var modules []*engine.Module
	it := &batchIterator{batch: b}
	for value := starlark.Value(nil); it.Next(&value); {
		values, modules = append(values, value), append(modules, value.(object).self.(*engine.Module))
	}
	it.Done()
	err := engine.WholeProgram(modules...)
	if len(b.failures) > 0 {
		err = errors.New("the whole program is needed, and a part of it could not be read")
	}
	for _, m := range modules {
		if err == nil && b.analyze {
			err = b.prepare(m)
		}
	}
	if err != nil {
		b.fail(err)
		values = nil
	}
	return starlark.NewList(values)
}

func (b *batch) AttrNames() []string { return []string{"failures"} }

func (b *batch) Attr(name string) (starlark.Value, error) {
	if name != "failures" {
		return nil, nil
	}
	return b.host.toValue(b.failures)
}

func eachModule(c *call) (any, error) {
	var paths []string
	b := &batch{request: request{host: c.Host, cache: true}, analyze: true}
	if err := c.unpack(&paths, &b.promote, &b.flags, &b.analyze, &b.only, &b.cargoFlags, &b.cache, &b.whole); err != nil {
		return nil, err
	}
	b.find(paths...)
	for _, fault := range b.faults {
		b.fail(fault)
	}
	return b, nil
}

func (b *batch) fail(err error) {
	b.failures = append(b.failures, err.Error())
	b.host.reportAndGoOn(err)
}

// reportAndGoOn prints an error, and makes the run fail when it ends.
func (h *Host) reportAndGoOn(err error) {
	h.failed = true
	h.eprintln("scevscript: " + err.Error())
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
			go func() { done <- it.load(in) }()
		}
		if len(it.pending) == 0 {
			break
		}
		done := it.started - len(it.pending)
		h.showProgress("reading "+it.inputs[done].Path(), done, len(it.inputs))
		result := <-it.pending[0]
		it.pending = it.pending[1:]
		if result.err == nil {
			*module, result.err = h.toValue(result.module)
		}
		if result.err == nil {
			return true
		}
		if h.context().Err() == nil && !errors.Is(result.err, toolchain.ErrNotBuilt) {
			it.fail(result.err)
		}
	}
	return false
}

func (b *batch) load(in toolchain.Unit) (result readResult) {
	defer recoverAsError(&result.err)
	if result.module, result.err = b.read(in); result.err == nil && b.analyze && !b.whole {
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
