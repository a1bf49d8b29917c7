package indvars

import (
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// fold replaces v, an instruction of l, if the analysis decides it. Every proof is for v's own
// position. A replacement is made of what v is made of, so it is poison only if v is, and it
// divides only by what v divided by.
func (s *simplifier) fold(l flow.Loop, v ir.Value) bool {
	var folded ir.Value
	change := foldedOperation
	switch op := s.f.Op(v); {
	case op == ir.OpICmp:
		folded, change = s.foldComparison(l, v), foldedComparison
	case op.IsDivision():
		folded = s.foldDivision(v)
	case op == ir.OpCall:
		folded = s.foldIntrinsic(v)
	case op == ir.OpExtractValue:
		folded = s.foldField(v)
	default:
		if folded = s.foldDecidedOperand(v); folded == 0 {
			folded = s.foldIdentity(l, v)
		}
	}
	if folded == 0 {
		return false
	}
	if !s.allows(l, change) {
		s.dead = append(s.dead, folded)
		return false
	}
	s.replace(v, folded)
	s.count(l, change)
	return true
}

// foldComparison asks of an exit test only whether it always stays: one that always leaves has a
// count of 0. The test that alone gives the loop its bound cannot always stay, and is not asked.
func (s *simplifier) foldComparison(l flow.Loop, v ir.Value) ir.Value {
	f, state := s.f, &s.state[l]
	left, right := f.Arg(v, 0), f.Arg(v, 1)
	if !s.isInductive(left) && !s.isInductive(right) || state.undecided == maxUndecided {
		return 0
	}
	outcomes := []bool{true, false}
	if e, ok := s.exitAt(l, f.BlockOf(v)); ok && f.Arg(e.branch, 0) == v && e.everyIteration {
		if f.BlockOf(v) == state.soleBound {
			return 0
		}
		outcomes = []bool{e.stays}
	}
	for _, outcome := range outcomes {
		pred := f.Pred(v)
		if !outcome {
			pred = pred.Inverse()
		}
		if s.a.Shows(pred, s.of(left), s.of(right), v) {
			return f.ConstBool(outcome)
		}
	}
	state.undecided++
	return 0
}

// soleBound returns the block of the only exit of l that has a maximum, or none.
func (s *simplifier) soleBound(l flow.Loop) (from ir.Block) {
	for _, counted := range s.a.StrictCount(l).Exits {
		if counted.Max == expr.None {
			continue
		}
		if from != 0 {
			return 0
		}
		from = counted.From
	}
	return from
}

// foldDecidedOperand carries a decided comparison through the choices and logic that use it.
func (s *simplifier) foldDecidedOperand(v ir.Value) ir.Value {
	f, op := s.f, s.f.Op(v)
	if op == ir.OpSelect {
		if cond, ok := f.Int64(f.Arg(v, 0)); ok {
			return f.Arg(v, int(2+cond))
		}
	}
	if f.Type(v) != ir.I1 {
		return 0
	}
	switch op {
	case ir.OpAnd, ir.OpOr:
		for side, arg := range f.Args(v) {
			if bit, ok := f.Int64(arg); ok && (bit != 0) == (op == ir.OpOr) {
				return arg
			} else if ok {
				return f.Arg(v, 1-side)
			}
		}
	case ir.OpXor:
		if f.Op(f.Arg(v, 0)) == ir.OpConstInt && f.Op(f.Arg(v, 1)) == ir.OpConstInt {
			return f.ConstBool(f.Arg(v, 0) != f.Arg(v, 1))
		}
	case ir.OpSelect:
		switch ifTrue, ifFalse := f.Arg(v, 1), f.Arg(v, 2); {
		case ifTrue == ifFalse:
			return ifTrue
		case ifTrue == f.ConstBool(true) && ifFalse == f.ConstBool(false):
			return f.Arg(v, 0)
		}
	}
	return 0
}

// foldIdentity finds arithmetic on variables that comes to an invariant, such as the distance between
// two counters, or to its own operand, such as a mask that clears nothing.
func (s *simplifier) foldIdentity(l flow.Loop, v ir.Value) ir.Value {
	f := s.f
	if !f.Op(v).IsIntBinary() || !f.Type(v).IsInt() || !s.isInductive(f.Arg(v, 0)) {
		return 0
	}
	e := s.of(v)
	switch operand := s.of(f.Arg(v, 0)); {
	case e == operand:
		return f.Arg(v, 0)
	case s.x.Innermost(operand) == l && s.x.DefinedBefore(e, l) && s.isAffordable(e, s.entry(l), maxCheapCost):
		return s.compute(e, s.entry(l), f.Type(v), f.Hint(v, "invariant"))
	}
	return 0
}

// foldDivision removes a division whose dividend is below its divisor, turns a remainder that can
// only just reach its divisor into a choice, and makes a signed division of non-negative numbers
// unsigned, which needs no correction for rounding towards zero.
func (s *simplifier) foldDivision(v ir.Value) ir.Value {
	f, op := s.f, s.f.Op(v)
	dividend, divisor := f.Arg(v, 0), f.Arg(v, 1)
	signed, remainder := op == ir.OpSDiv || op == ir.OpSRem, op == ir.OpURem || op == ir.OpSRem
	if !s.isInductive(dividend) || signed && (!s.nonNegative(dividend, v) || !s.nonNegative(divisor, v)) {
		return 0
	}
	b, zero := f.Builder(f.Before(v)), f.Zero(f.Type(v))
	holds := func(pred ir.Predicate) bool { return s.a.Shows(pred, s.of(dividend), s.of(divisor), v) }
	reaches := holds(ir.ULE)
	switch below := reaches && holds(ir.ULT); {
	case below && remainder:
		return dividend
	case below:
		return zero
	case reaches && remainder:
		return b.Select(b.ICmp(ir.EQ, dividend, divisor, f.Hint(v, "full")), zero, dividend, f.Hint(v, "wrapped"))
	case signed && remainder:
		return b.Binary(ir.OpURem, 0, dividend, divisor, f.Hint(v, "unsigned"))
	case signed:
		return b.Binary(ir.OpUDiv, f.Flags(v), dividend, divisor, f.Hint(v, "unsigned"))
	}
	return 0
}
