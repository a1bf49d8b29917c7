package scev

import (
	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/ir"
)

// binary maps the integer operation v on l and r.
func (a *Analysis) binary(v ir.Value, l, r expr.Expr, at point) expr.Expr {
	x := a.X
	switch op := a.F.Op(v); op {
	case ir.OpAdd, ir.OpSub, ir.OpMul:
		return a.arithmetic(op, l, r)
	case ir.OpUDiv:
		return a.divide(l, r, at)
	case ir.OpURem:
		return a.remainder(l, r, at)
	case ir.OpSDiv, ir.OpSRem:
		return a.signedDivision(v, l, r, at)
	case ir.OpShl, ir.OpLShr, ir.OpAShr:
		return a.shift(v, l, r, at)
	}
	if x.Kind(l) == expr.Constant {
		l, r = r, l
	}
	if a.F.Op(v) == ir.OpAnd {
		return a.and(v, l, r, at)
	}
	return a.orXor(v, l, r, at)
}

func (a *Analysis) arithmetic(op ir.Op, l, r expr.Expr) expr.Expr {
	switch op {
	case ir.OpAdd:
		return a.X.Add(l, r)
	case ir.OpSub:
		return a.X.Sub(l, r)
	}
	return a.X.Mul(l, r)
}

// divide is UDiv, folded where the dividend is divisor*q + rest without wrapping and rest is below the divisor.
func (a *Analysis) divide(dividend, divisor expr.Expr, at point) expr.Expr {
	x := a.X
	if d, ok := x.Unsigned(divisor); ok && apint.New(1).Less(d) && x.Kind(dividend) != expr.Constant {
		quotient, rest := a.divideTerms(dividend, d)
		if quotient != expr.None && a.rangeAt(quotient, at).U.Hi.Mul(d).Add(rest).Fits(x.Bits(dividend), false) {
			return quotient
		}
	}
	return x.UDiv(dividend, divisor)
}

// divideTerms writes e as d*quotient + rest, modulo 2^width, with 0 <= rest < d. It needs d to divide every factor.
func (a *Analysis) divideTerms(e expr.Expr, d apint.Int) (quotient expr.Expr, rest apint.Int) {
	x := a.X
	switch x.Kind(e) {
	case expr.Constant:
		c, _ := x.Constant(e)
		return x.Const(c.Div(d), x.Bits(e)), c.Mod(d)
	case expr.Mul:
		if c, factor := x.SplitFactor(e); c.Mod(d).IsZero() {
			return x.Scale(factor, c.Div(d)), rest
		}
	case expr.Add, expr.AddRec:
		if x.Size(e) > maxSize {
			break
		}
		var buffer [8]expr.Expr
		operands := buffer[:0]
		for i, operand := range x.Args(e) {
			q, r := a.divideTerms(operand, d)
			if q == expr.None || !r.IsZero() && (!rest.IsZero() || i > 0 && x.Kind(e) == expr.AddRec) {
				return expr.None, r
			}
			operands, rest = append(operands, q), rest.Add(r)
		}
		return x.Rebuild(e, operands), rest
	}
	return expr.None, rest
}

func (a *Analysis) remainder(dividend, divisor expr.Expr, at point) expr.Expr {
	x := a.X
	if a.rangeAt(dividend, at).U.Hi.Less(a.rangeAt(divisor, at).U.Lo) {
		return dividend
	}
	if quotient := a.divide(dividend, divisor, at); quotient != x.UDiv(dividend, divisor) {
		return x.Sub(dividend, x.Mul(quotient, divisor))
	}
	return x.URem(dividend, divisor)
}

// signedDivision is the unsigned one on non-negative operands. Otherwise neither result is larger in magnitude than the
// dividend, and a remainder has the dividend's sign.
func (a *Analysis) signedDivision(v ir.Value, l, r expr.Expr, at point) expr.Expr {
	dividend, divisor := a.rangeAt(l, at).S, a.rangeAt(r, at).S
	isRemainder := a.F.Op(v) == ir.OpSRem
	var result apint.Interval
	switch unsigned := dividend.Lo.Sign() >= 0 && divisor.Lo.Sign() >= 0; {
	case unsigned && isRemainder:
		return a.remainder(l, r, at)
	case unsigned:
		return a.divide(l, r, at)
	case isRemainder:
		most := apint.Max(apint.Max(divisor.Lo.Abs(), divisor.Hi.Abs()).Plus(-1), apint.Int{})
		result = dividend.Join(apint.Interval{}).Meet(apint.Interval{Lo: most.Neg(), Hi: most})
	case divisor.Lo.Sign() > 0:
		result = truncatedQuotients(dividend, divisor.Lo).Join(truncatedQuotients(dividend, divisor.Hi))
	default:
		result = dividend.Join(dividend.Neg())
	}
	return a.opaque(v, apint.Wrapped(result, a.bits(v)), 0)
}

func truncatedQuotients(dividend apint.Interval, divisor apint.Int) apint.Interval {
	lo, _ := dividend.Lo.QuoRem(divisor)
	hi, _ := dividend.Hi.QuoRem(divisor)
	return apint.Interval{Lo: lo, Hi: hi}
}

// shift maps a shift. An amount of the width or more gives poison, so it need not be considered.
func (a *Analysis) shift(v ir.Value, l, r expr.Expr, at point) expr.Expr {
	x, op, bits := a.X, a.F.Op(v), a.bits(v)
	amounts := a.rangeAt(r, at).U.Meet(apint.Interval{Hi: apint.New(int64(bits - 1))})
	if amounts.Empty() {
		return expr.None
	}
	least, most := int(amounts.Lo.Low64()), int(amounts.Hi.Low64())
	constant := x.Kind(r) == expr.Constant
	if op == ir.OpShl && constant {
		return x.Scale(l, apint.Pow2(least))
	}
	shifted := a.rangeAt(l, at)
	switch {
	case op == ir.OpShl:
		return a.opaque(v, a.shiftedLeft(v, shifted, least, most), min(bits, a.trailingZeros(l)+least))
	case constant && (op == ir.OpLShr || shifted.NonNegative()):
		return a.divide(l, x.Const(apint.Pow2(least), bits), at)
	case constant && least > 0:
		// The bits that remain are the low ones of the quotient, whether or not the dividend wrapped.
		if quotient, _ := a.divideTerms(l, apint.Pow2(least)); quotient != expr.None {
			return a.extend(x.Trunc(quotient, bits-least), bits, true, at)
		}
	}
	from := shifted.View(op == ir.OpAShr)
	result := apint.Interval{Lo: apint.Min(from.Lo.Shr(least), from.Lo.Shr(most)), Hi: apint.Max(from.Hi.Shr(least), from.Hi.Shr(most))}
	return a.opaque(v, apint.Wrapped(result, bits), 0)
}

func (a *Analysis) shiftedLeft(v ir.Value, shifted apint.Range, least, most int) apint.Range {
	bits, flags, powers := a.bits(v), a.F.Flags(v), apint.Interval{Lo: apint.Pow2(least), Hi: apint.Pow2(most)}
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
func (a *Analysis) and(v ir.Value, l, r expr.Expr, at point) expr.Expr {
	x, bits := a.X, a.bits(v)
	if bits == 1 {
		return x.MinMax(expr.UMin, l, r)
	}
	left := a.rangeAt(l, at)
	if mask, ok := x.Unsigned(r); ok {
		known := a.trailingZeros(l)
		mask = mask.Unsigned(max(1, left.U.Hi.BitLen())).Shr(known).Shl(known)
		if mask.IsZero() {
			return x.Int(0, bits)
		}
		low, high := mask.TrailingZeros(bits), mask.BitLen()
		if mask.OnesCount(bits) == high-low {
			if low == known {
				low = 0
			}
			field := a.divide(l, x.Const(apint.Pow2(low), bits), at)
			if high < left.U.Hi.BitLen() {
				field = a.extend(x.Trunc(field, high-low), bits, false, at)
			}
			return x.Scale(field, apint.Pow2(low))
		}
	}
	most := apint.Min(left.U.Hi, a.rangeAt(r, at).U.Hi)
	return a.opaque(v, apint.Wrapped(apint.Interval{Hi: most}, bits), max(a.trailingZeros(l), a.trailingZeros(r)))
}

// orXor maps or and xor, which both add when no bit can be set on both sides.
func (a *Analysis) orXor(v ir.Value, l, r expr.Expr, at point) expr.Expr {
	x, bits, isXor := a.X, a.bits(v), a.F.Op(v) == ir.OpXor
	c, constant := x.Constant(r)
	switch {
	case isXor && x.Is(r, -1):
		return x.Not(l)
	case a.F.Flags(v).Has(ir.Disjoint), isXor && (bits == 1 || constant && c.Eq(apint.MinSigned(bits))):
		return x.Add(l, r)
	case bits == 1:
		return x.MinMax(expr.UMax, l, r)
	}
	left, right := a.rangeAt(l, at).U, a.rangeAt(r, at).U
	leftZeros, rightZeros := a.trailingZeros(l), a.trailingZeros(r)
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
	return a.opaque(v, apint.Wrapped(result, bits), min(leftZeros, rightZeros))
}
