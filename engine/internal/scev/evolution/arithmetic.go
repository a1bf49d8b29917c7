package evolution

import (
	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/scev/proof"
)

// binary maps the integer operation v on l and r.
func (ev *Evolution) binary(v ir.Value, l, r expr.Expr, at proof.Point) expr.Expr {
	x := ev.X
	switch op := ev.F.Op(v); op {
	case ir.OpAdd, ir.OpSub, ir.OpMul:
		return ev.arithmetic(op, l, r)
	case ir.OpUDiv:
		return ev.Divide(l, r, at)
	case ir.OpURem:
		return ev.Remainder(l, r, at)
	case ir.OpSDiv, ir.OpSRem:
		return ev.signedDivision(v, l, r, at)
	case ir.OpShl, ir.OpLShr, ir.OpAShr:
		return ev.shift(v, l, r, at)
	}
	if x.Kind(l) == expr.Constant {
		l, r = r, l
	}
	if ev.F.Op(v) == ir.OpAnd {
		return ev.and(v, l, r, at)
	}
	return ev.orXor(v, l, r, at)
}

func (ev *Evolution) arithmetic(op ir.Op, l, r expr.Expr) expr.Expr {
	switch op {
	case ir.OpAdd:
		return ev.X.Add(l, r)
	case ir.OpSub:
		return ev.X.Sub(l, r)
	}
	return ev.X.Mul(l, r)
}

// signedDivision is the unsigned one on non-negative operands. Otherwise neither result is larger in magnitude than the
// dividend, and a remainder has the dividend's sign.
func (ev *Evolution) signedDivision(v ir.Value, l, r expr.Expr, at proof.Point) expr.Expr {
	dividend, divisor := ev.RangeAt(l, at).S, ev.RangeAt(r, at).S
	isRemainder := ev.F.Op(v) == ir.OpSRem
	var result apint.Interval
	switch unsigned := dividend.Lo.Sign() >= 0 && divisor.Lo.Sign() >= 0; {
	case unsigned && isRemainder:
		return ev.Remainder(l, r, at)
	case unsigned:
		return ev.Divide(l, r, at)
	case isRemainder:
		most := apint.Max(apint.Max(divisor.Lo.Abs(), divisor.Hi.Abs()).Plus(-1), apint.Int{})
		result = dividend.Join(apint.Interval{}).Meet(apint.Interval{Lo: most.Neg(), Hi: most})
	case divisor.Lo.Sign() > 0:
		result = truncatedQuotients(dividend, divisor.Lo).Join(truncatedQuotients(dividend, divisor.Hi))
	default:
		result = dividend.Join(dividend.Neg())
	}
	return ev.opaque(v, at, apint.Wrapped(result, ev.Width(v)), 0)
}

func truncatedQuotients(dividend apint.Interval, divisor apint.Int) apint.Interval {
	lo, _ := dividend.Lo.QuoRem(divisor)
	hi, _ := dividend.Hi.QuoRem(divisor)
	return apint.Interval{Lo: lo, Hi: hi}
}

// shift maps a shift. An amount of the width or more gives poison, so it need not be considered.
func (ev *Evolution) shift(v ir.Value, l, r expr.Expr, at proof.Point) expr.Expr {
	x, op, bits := ev.X, ev.F.Op(v), ev.Width(v)
	amounts := ev.RangeAt(r, at).U.Meet(apint.Interval{Hi: apint.New(int64(bits - 1))})
	if amounts.Empty() {
		return expr.None
	}
	least, most := int(amounts.Lo.Low64()), int(amounts.Hi.Low64())
	constant := x.Kind(r) == expr.Constant
	if op == ir.OpShl && constant {
		return x.Scale(l, apint.Pow2(least))
	}
	shifted := ev.RangeAt(l, at)
	switch {
	case op == ir.OpShl:
		return ev.opaque(v, at, ev.shiftedLeft(v, shifted, least, most), min(bits, ev.TrailingZeros(l)+least))
	case constant && (op == ir.OpLShr || shifted.NonNegative()):
		return ev.Divide(l, x.Const(apint.Pow2(least), bits), at)
	case constant && least > 0:
		// The bits that remain are the low ones of the quotient, whether or not the dividend wrapped.
		if quotient, _ := ev.DivideTerms(l, apint.Pow2(least)); quotient != expr.None {
			return ev.Extend(x.Trunc(quotient, bits-least), bits, true, at)
		}
	}
	from := shifted.View(op == ir.OpAShr)
	result := apint.Interval{Lo: apint.Min(from.Lo.Shr(least), from.Lo.Shr(most)), Hi: apint.Max(from.Hi.Shr(least), from.Hi.Shr(most))}
	return ev.opaque(v, at, apint.Wrapped(result, bits), 0)
}

func (ev *Evolution) shiftedLeft(v ir.Value, shifted apint.Range, least, most int) apint.Range {
	bits, flags, powers := ev.Width(v), ev.F.Flags(v), apint.Interval{Lo: apint.Pow2(least), Hi: apint.Pow2(most)}
	result := apint.Wrapped(shifted.U.Mul(powers), bits)
	if flags.Has(ir.NUW) {
		result = result.Clamp(shifted.U.Mul(powers), bits, false)
	}
	if flags.Has(ir.NSW) {
		result = result.Clamp(shifted.S.Mul(powers), bits, true)
	}
	return result
}

// and maps a mask whose ones are contiguous, once the bits known to be zero in l are added to it.
func (ev *Evolution) and(v ir.Value, l, r expr.Expr, at proof.Point) expr.Expr {
	x, bits := ev.X, ev.Width(v)
	if bits == 1 {
		return x.MinMax(expr.UMin, l, r)
	}
	left := ev.RangeAt(l, at)
	if mask, ok := x.Unsigned(r); ok {
		known := ev.TrailingZeros(l)
		mask = mask.Unsigned(max(1, left.U.Hi.BitLen())).Shr(known).Shl(known)
		if mask.IsZero() {
			return x.Int(0, bits)
		}
		low, high := mask.TrailingZeros(bits), mask.BitLen()
		if mask.OnesCount(bits) == high-low {
			if low == known {
				low = 0
			}
			field := ev.Divide(l, x.Const(apint.Pow2(low), bits), at)
			if above := left.U.Hi.Shr(high); low == 0 && !above.IsZero() && above.Eq(left.U.Lo.Shr(high)) {
				field = x.Sub(field, x.Const(above.Shl(high), bits)) // the bits that it clears are known
			} else if high < left.U.Hi.BitLen() {
				field = ev.Extend(x.Trunc(field, high-low), bits, false, at)
			}
			return x.Scale(field, apint.Pow2(low))
		}
	}
	most := apint.Min(left.U.Hi, ev.RangeAt(r, at).U.Hi)
	return ev.opaque(v, at, apint.Wrapped(apint.Interval{Hi: most}, bits), max(ev.TrailingZeros(l), ev.TrailingZeros(r)))
}

// orXor maps or and xor, which both add when no bit can be set on both sides.
func (ev *Evolution) orXor(v ir.Value, l, r expr.Expr, at proof.Point) expr.Expr {
	x, bits, isXor := ev.X, ev.Width(v), ev.F.Op(v) == ir.OpXor
	c, constant := x.Constant(r)
	switch {
	case isXor && x.Is(r, -1):
		return x.Not(l)
	case ev.F.Flags(v).Has(ir.Disjoint), isXor && (bits == 1 || constant && c.Eq(apint.MinSigned(bits))):
		return x.Add(l, r)
	case bits == 1:
		return x.MinMax(expr.UMax, l, r)
	}
	left, right := ev.RangeAt(l, at).U, ev.RangeAt(r, at).U
	leftZeros, rightZeros := ev.TrailingZeros(l), ev.TrailingZeros(r)
	if right.Hi.BitLen() <= leftZeros || left.Hi.BitLen() <= rightZeros {
		return x.Add(l, r)
	}
	result := apint.Interval{Hi: apint.MaxUnsigned(max(left.Hi.BitLen(), right.Hi.BitLen()))}
	if isXor && constant && c.Eq(result.Hi) {
		return x.Sub(r, l)
	}
	if !isXor {
		result.Lo = apint.Max(left.Lo, right.Lo)
	}
	return ev.opaque(v, at, apint.Wrapped(result, bits), min(leftZeros, rightZeros))
}
