package indvars

import (
	"slices"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// strengthenFlags adds nuw and nsw to the arithmetic v where its true result fits. The proof is for
// v's own position and operands, so a flag makes v poison only when an operand already does. That
// a recurrence does not wrap is not enough: its last increment still may.
func (s *simplifier) strengthenFlags(l flow.Loop, v ir.Value) {
	before := s.f.Flags(v)
	flags := before
	for _, signed := range [...]bool{true, false} {
		if flag := noWrapFlag(signed); !flags.Has(flag) && s.mayFit(v, signed) && s.fits(v, signed, v) {
			flags |= flag
		}
	}
	if flags != before && s.allows(l, strengthenedFlags) {
		s.f.SetFlags(v, flags)
		s.count(l, strengthenedFlags)
	}
}

// mayFit picks the questions that are worth a proof: those about a counter's increment or a constant
// operand, and for the rest those that plain ranges answer.
func (s *simplifier) mayFit(v ir.Value, signed bool) bool {
	f, op := s.f, s.f.Op(v)
	if n, ok := f.Int(f.Arg(v, 1)); ok {
		return signed || n.Sign() >= 0
	}
	if op == ir.OpShl {
		return false
	}
	if first := f.Arg(v, 0); op != ir.OpMul && f.Op(first) == ir.OpPhi && slices.Contains(f.Args(first), v) {
		return true
	}
	left, right := s.a.Range(s.of(f.Arg(v, 0))).View(signed), s.a.Range(s.of(f.Arg(v, 1))).View(signed)
	results := left.Add(right)
	switch op {
	case ir.OpSub:
		results = left.Add(right.Neg())
	case ir.OpMul:
		results = left.Mul(right)
	}
	return results.Within(apint.Domain(f.Type(v).Bits(), signed))
}

// fits reports whether the true result of the arithmetic v fits its type just before at.
func (s *simplifier) fits(v ir.Value, signed bool, at ir.Value) bool {
	op, left, right := s.f.Op(v), s.of(s.f.Arg(v, 0)), s.of(s.f.Arg(v, 1))
	if op == ir.OpShl {
		// The factor of the largest shift would be read as negative.
		bits := s.f.Type(v).Bits()
		amount, ok := shiftAmount(s.f, v)
		if !ok || signed && amount == bits-1 {
			return false
		}
		op, right = ir.OpMul, s.x.Const(apint.Pow2(amount), bits)
	}
	return s.a.Fits(op, left, right, signed, s.known(at))
}

func isArithmetic(op ir.Op) bool {
	return op == ir.OpAdd || op == ir.OpSub || op == ir.OpMul || op == ir.OpShl
}

func noWrapFlag(signed bool) ir.Flags {
	if signed {
		return ir.NSW
	}
	return ir.NUW
}

// shiftAmount returns the amount of the shift v, if that is a constant below the width.
func shiftAmount(f *ir.Func, v ir.Value) (int, bool) {
	n, ok := f.Int64(f.Arg(v, 1))
	return int(n), ok && 0 <= n && n < int64(f.Type(v).Bits())
}
