package expand

import (
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/target"
)

func (p *planner) cost(s *Step) int {
	t := s.Type
	if s.Op == ir.OpICmp {
		t = p.typeOf(s.Args[0])
	}
	return price(p.Target, s.Op, s.Intrinsic, t, p.isConstant(s.Args[1]))
}

// InstructionCost prices an existing instruction as the expander would price a step.
func InstructionCost(t *target.Target, f *ir.Func, v ir.Value) int {
	op, typ, args := f.Op(v), f.Type(v), f.Args(v)
	if op == ir.OpBr && len(args) == 0 {
		return 0
	}
	if op == ir.OpICmp {
		typ = f.Type(args[0])
	}
	return price(t, op, f.Intrinsic(v), typ, op.IsDivision() && f.Op(args[1]) == ir.OpConstInt)
}

// price gives the cost of an operation on a type. A phi, a freeze and a cast that only renames a register are free,
// and whatever the target does not list costs an addition.
func price(t *target.Target, op ir.Op, intrinsic ir.Intrinsic, typ ir.Type, byConstant bool) int {
	costs, words := &t.Costs, t.Words(typ.Bits())
	switch op {
	case ir.OpPhi, ir.OpFreeze, ir.OpTrunc, ir.OpBitCast, ir.OpPtrToInt, ir.OpIntToPtr:
		return 0
	case ir.OpShl, ir.OpLShr, ir.OpAShr:
		return costs.Shift * words
	case ir.OpMul:
		return costs.Multiply * words * words
	case ir.OpUDiv, ir.OpURem, ir.OpSDiv, ir.OpSRem:
		if byConstant { // it becomes a multiplication by the reciprocal
			return (costs.Multiply + costs.Shift) * words * words
		}
		return costs.Divide * words * words
	case ir.OpZExt:
		return costs.ZeroExtend
	case ir.OpSExt:
		return costs.SignExtend
	case ir.OpICmp:
		return max(1, costs.Compare) * words
	case ir.OpSelect:
		return costs.Select * words
	}
	switch intrinsic {
	case ir.Ctlz, ir.Cttz, ir.Ctpop:
		return costs.BitCount * words
	case ir.SMax, ir.SMin, ir.UMax, ir.UMin:
		return costs.MinMax * words
	}
	return costs.Add * words
}
