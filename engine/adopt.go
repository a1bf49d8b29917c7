package engine

import (
	"context"

	"scevscript/engine/internal/ir"
)

// Raw is how package [scevscript/engine/llir] reaches behind a module's handles. What it returns may change in any
// version, and is of no use to other programs.
func (m *Module) Raw() any { return ids{m} }

// Adopt makes a module of the engine's own form of one.
//
// Deprecated: no other program can make its argument. Use [Parse], or Attach of package [scevscript/engine/llir].
func Adopt(ctx context.Context, parsed *ir.Module) (*Module, ids) {
	m := newModule(ctx, parsed)
	return m, ids{m}
}

// ids converts between the handles of one module and the ids that they wrap.
type ids struct {
	m *Module
}

func (c ids) Parsed() *ir.Module { return c.m.ir }

func (c ids) Function(f *ir.Func) Function { return Function{c.m.functionOf(f)} }

func (c ids) Block(f *ir.Func, b ir.Block) Block { return c.m.functionOf(f).block(b) }

func (c ids) Value(f *ir.Func, v ir.Value) Value { return c.m.functionOf(f).value(v) }

func (ids) BlockID(b Block) (*ir.Func, ir.Block) { return b.fn.ir, b.id }

func (ids) ValueID(v Value) (*ir.Func, ir.Value) { return v.fn.ir, v.id }
