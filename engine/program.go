package engine

import (
	"errors"
	"runtime"

	"scevscript/engine/internal/cost"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/memory"
)

// A program is the modules whose functions know of each other, with the texts that they held when it was made.
type program struct {
	*memory.Program
	modules []*Module
	texts   []*ir.Module
	owners  map[*ir.Module]*Module
	whole   bool

	costs  *cost.Analysis // or nil
	costed int            // the program's Edits when they were worked out
}

// WholeProgram declares that the modules are all of a program's own code: nothing else calls their functions, except main,
// or uses their variables. From now on their answers follow calls from one module into another, and use what all callers
// pass and which variables are never written. Strict counts and passes rely on none of that.
//
// The modules then belong to one goroutine at a time, together.
func WholeProgram(modules ...*Module) error {
	seen := map[*Module]bool{}
	for _, m := range modules {
		switch {
		case m == nil:
			return errZero("module")
		case seen[m]:
			return errors.New(m.Name() + " is given twice")
		case m.linked != nil && m.linked.whole:
			return errors.New(m.Name() + " is part of a whole program already")
		}
		if err := m.checkWritable(); err != nil {
			return err
		}
		seen[m] = true
	}
	link(append([]*Module(nil), modules...), true)
	return nil
}

// IsWholeProgram reports whether m was given to [WholeProgram].
func (m *Module) IsWholeProgram() bool { return m.linked != nil && m.linked.whole }

func link(modules []*Module, whole bool) {
	p := &program{modules: modules, texts: mapped(modules, func(m *Module) *ir.Module { return m.ir }), whole: whole}
	owners := map[*ir.Module]*Module{}
	p.owners = owners
	for _, m := range modules {
		m.linked, owners[m.ir] = p, m
		m.functionOf(nil) // builds its table, which is then only read
	}
	load := func(f *ir.Func) error { return owners[f.Module].functionOf(f).verifyGuarded() }
	if whole {
		p.Program = memory.WholeProgram(p.texts, load)
	} else {
		p.Program = memory.NewProgram(p.texts[0], load)
	}
}

func (fn *function) verifyGuarded() (err error) {
	defer guard(&err)
	return fn.verify()
}

// program returns what m's functions know of the others, as they all now stand.
func (m *Module) program() *memory.Program {
	if m.linked == nil {
		link([]*Module{m}, false)
	}
	for i, member := range m.linked.modules {
		if member.ir != m.linked.texts[i] {
			link(m.linked.modules, m.linked.whole)
			break
		}
	}
	m.linked.Refresh()
	return m.linked.Program
}

// holdProgram fixes what functions know of each other until the result is called, so that they can be worked on in parallel.
func (m *Module) holdProgram() (release func()) {
	p := m.program()
	p.Hold(func(n int, job func(int)) {
		// A job cannot fail: a body that is invalid is one of which nothing is known.
		_ = inParallel(n, runtime.GOMAXPROCS(0), func(i int) error {
			job(i)
			return nil
		})
	})
	return p.Release
}
