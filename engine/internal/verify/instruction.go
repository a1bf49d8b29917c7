package verify

import "scevscript/engine/internal/ir"

// Instruction checks the types and constant operands of v alone, which needs no flow graph.
func Instruction(f *ir.Func, v ir.Value) error {
	c := checker{f: f, types: f.Module.Types}
	if f.Op(v) != ir.OpPhi {
		c.typed(v)
	}
	return c.err
}
