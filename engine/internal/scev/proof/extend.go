package proof

import (
	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
)

// Extend returns the extension of e, moved inwards where the facts at a point show that nothing wraps. The result equals
// the extension at that point and wherever it dominates.
func (kb *Base) Extend(e expr.Expr, bits int, signed bool, at Point) expr.Expr {
	x := kb.X
	if bits <= x.Bits(e) || x.Size(e) > MaxSize {
		return x.Resize(e, bits, signed)
	}
	folded := expr.None
	switch x.Kind(e) {
	case expr.Constant, expr.ZExt:
		return x.Resize(e, bits, signed)
	case expr.AddRec:
		folded = kb.ExtendRecurrence(e, kb.NoWrap(e), expr.None, bits, signed)
	case expr.Add, expr.Mul:
		folded = kb.extendSum(e, bits, signed, at)
	case expr.Trunc:
		if wide := x.Arg(e, 0); kb.RangeAt(wide, at).View(signed).Within(apint.Domain(x.Bits(e), signed)) {
			folded = kb.Extend(wide, bits, signed, at)
		}
	}
	if folded != expr.None {
		return folded
	}
	if l := x.Innermost(e); l != 0 {
		kb.loops[l].unfolded = true
	}
	// Only the range that holds everywhere may turn sext into zext: a leaf should have one extension in all places.
	return x.Resize(e, bits, signed && !kb.RangeOf(e).NonNegative())
}

// ExtendRecurrence widens an affine recurrence that has the given flags. The wide start may be supplied.
func (kb *Base) ExtendRecurrence(rec expr.Expr, flags Flags, start expr.Expr, bits int, signed bool) expr.Expr {
	x, l := kb.X, kb.X.Loop(rec)
	if !x.IsAffine(rec, l) {
		return expr.None
	}
	step, entry := x.Step(rec), kb.Entry(l)
	switch {
	case signed && flags.Has(NSW), !signed && flags.Has(NUW):
		step = kb.Extend(step, bits, signed, entry)
	case !signed && flags.Has(NoUnderflow):
		step = x.Neg(kb.Extend(x.Neg(step), bits, false, entry))
	default:
		return expr.None
	}
	if start == expr.None {
		start = kb.Extend(x.Start(rec), bits, signed, entry)
	}
	return x.AddRec(l, start, step)
}

// extendSum distributes an extension over a sum of multiples whose exact value always wraps equally often.
func (kb *Base) extendSum(e expr.Expr, bits int, signed bool, at Point) expr.Expr {
	x, narrow := kb.X, kb.X.Bits(e)
	if _, rest := x.SplitFactor(e); rest == e && x.Kind(e) == expr.Mul {
		return kb.extendProduct(e, bits, signed, at)
	}
	for _, view := range [2]bool{signed, !signed} {
		excess, uniform := wraps(kb.exactSum(e, view, at), narrow, signed)
		if !uniform {
			continue
		}
		sum := x.Const(excess.Neg(), bits)
		for factor, rest := range kb.Terms(e) {
			if rest == expr.None {
				sum = x.Add(sum, x.Const(factor, bits))
			} else {
				sum = x.Add(sum, x.Scale(kb.Extend(rest, bits, view, at), factor))
			}
		}
		return sum
	}
	// A constant that fits in the zeros at the bottom of the rest is added without a carry.
	if c := x.ConstantTerm(e); !c.IsZero() {
		rest, _ := x.SplitConstant(e)
		if zeros := min(kb.TrailingZeros(rest), narrow-1); zeros > 0 && !c.Unsigned(zeros).IsZero() {
			low := c.Unsigned(zeros)
			return x.Add(x.Const(low, bits), kb.Extend(x.Sub(e, x.Const(low, narrow)), bits, signed, at))
		}
	}
	return expr.None
}

func (kb *Base) extendProduct(e expr.Expr, bits int, signed bool, at Point) expr.Expr {
	if !kb.FitsExactly(e, signed, at) {
		return expr.None
	}
	product := kb.X.Int(1, bits)
	for _, factor := range kb.X.Args(e) {
		product = kb.X.Mul(product, kb.Extend(factor, bits, signed, at))
	}
	return product
}

// wraps returns what reducing to a width takes off every member of exact, if that is the same for all.
func wraps(exact apint.Interval, bits int, signed bool) (excess apint.Int, uniform bool) {
	excess = exact.Lo.Sub(exact.Lo.Wrap(bits, signed))
	return excess, exact.Hi.Sub(excess).Fits(bits, signed)
}
