package engine

import (
	"context"

	"scevscript/engine/internal/ir"
)

// Adopt is how package [scevscript/engine/llir] hands a module over and reaches behind its handles.
// It takes an internal type, so it is of no use to other programs.
func Adopt(ctx context.Context, parsed *ir.Module) (*Module, ids) {
	m := newModule(ctx, parsed)
	return m, ids{m}
}

// ids converts between the handles of one module and the ids that they wrap.
type ids struct {
	m *Module
}

func (c ids) Holds(parsed *ir.Module) bool { return c.m.ir == parsed }

func (c ids) Function(f *ir.Func) Function { return Function{c.m.functionOf(f)} }

func (c ids) Block(f *ir.Func, b ir.Block) Block { return c.m.functionOf(f).block(b) }

func (c ids) Value(f *ir.Func, v ir.Value) Value { return c.m.functionOf(f).value(v) }

func (ids) BlockID(b Block) (*ir.Func, ir.Block) { return b.fn.ir, b.id }

func (ids) ValueID(v Value) (*ir.Func, ir.Value) { return v.fn.ir, v.id }
