package engine

import (
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/ssa"
)

// PromoteVariables moves local variables from memory into SSA values, as the pass mem2reg does, but
// in optnone functions too, so that the output of -O0 can be analysed. A function that has not been
// looked at yet is promoted when it first is.
func (m *Module) PromoteVariables() error {
	if err := m.checkWritable(); err != nil {
		return err
	}
	m.promote = true
	for _, fn := range m.functions {
		if fn.loaded {
			if err := fn.promote(fn.shape()); err != nil {
				return err
			}
		}
	}
	return nil
}

func (fn *function) promote(g *flow.Graph) error {
	return fn.transact(func(f *ir.Func) error {
		ssa.Promote(f, g)
		return nil
	})
}
