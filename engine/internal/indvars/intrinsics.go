package indvars

import (
	"scevscript/engine/internal/ir"
)

// foldIntrinsic folds minima, maxima, absolute values, and checked or saturating arithmetic.
func (s *simplifier) foldIntrinsic(v ir.Value) ir.Value {
	f, id := s.f, s.f.Intrinsic(v)
	pred, chooses := choosingPredicate(id)
	op, signed, guarded := guardedArithmetic(id)
	if !chooses && !guarded && id != ir.Abs {
		return 0
	}
	left, right := f.Arg(v, 0), f.Arg(v, 1)
	switch {
	case !s.isInductive(left) && !s.isInductive(right):
	case chooses && s.a.Shows(pred, s.of(left), s.of(right), v), id == ir.Abs && s.nonNegative(left, v):
		return left
	case chooses && s.a.Shows(pred, s.of(right), s.of(left), v):
		return right
	case guarded && s.a.Fits(op, s.of(left), s.of(right), signed, v):
		b := f.Builder(f.Before(v))
		result := b.Binary(op, noWrapFlag(signed), left, right, f.Hint(v, "exact"))
		if !f.Type(v).IsAggregate() {
			return result
		}
		return b.Insert(ir.Instr{
			Op: ir.OpInsertValue, Type: f.Type(v), Args: []ir.Value{f.Zero(f.Type(v)), result}, Indices: []uint32{0}, Name: f.Hint(v, "pair"),
		})
	}
	return 0
}

// foldField takes apart the pair of a result and a clear overflow bit that foldIntrinsic made.
func (s *simplifier) foldField(v ir.Value) ir.Value {
	switch pair := s.f.Arg(v, 0); {
	case s.f.Op(pair) != ir.OpInsertValue || !s.f.IsInstr(pair) || !s.isNew(pair):
		return 0
	case s.f.Indices(v)[0] == 0:
		return s.f.Arg(pair, 1)
	}
	return s.f.ConstBool(false)
}

// choosingPredicate returns the test under which a minimum or maximum is its first operand.
func choosingPredicate(id ir.Intrinsic) (ir.Predicate, bool) {
	switch id {
	case ir.SMax:
		return ir.SGE, true
	case ir.SMin:
		return ir.SLE, true
	case ir.UMax:
		return ir.UGE, true
	case ir.UMin:
		return ir.ULE, true
	}
	return 0, false
}

// guardedArithmetic returns the operation that an intrinsic checks or saturates.
func guardedArithmetic(id ir.Intrinsic) (op ir.Op, signed, ok bool) {
	switch id {
	case ir.SAddWithOverflow, ir.SAddSat:
		return ir.OpAdd, true, true
	case ir.UAddWithOverflow, ir.UAddSat:
		return ir.OpAdd, false, true
	case ir.SSubWithOverflow, ir.SSubSat:
		return ir.OpSub, true, true
	case ir.USubWithOverflow, ir.USubSat:
		return ir.OpSub, false, true
	case ir.SMulWithOverflow:
		return ir.OpMul, true, true
	case ir.UMulWithOverflow:
		return ir.OpMul, false, true
	}
	return ir.OpNone, false, false
}
