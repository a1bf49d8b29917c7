package proof

import (
	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/ir"
)

// Divide is UDiv, folded where the dividend is divisor*q + rest without wrapping and rest is below the divisor.
func (kb *Base) Divide(dividend, divisor expr.Expr, at Point) expr.Expr {
	x := kb.X
	if d, ok := x.Unsigned(divisor); ok && apint.New(1).Less(d) && x.Kind(dividend) != expr.Constant {
		quotient, rest := kb.DivideTerms(dividend, d)
		if quotient != expr.None && kb.RangeAt(quotient, at).U.Hi.Mul(d).Add(rest).Fits(x.Bits(dividend), false) {
			return quotient
		}
	}
	return x.UDiv(dividend, divisor)
}

// DivideTerms writes e as d*quotient + rest, modulo 2^width, with 0 <= rest < d. It needs d to divide every factor.
func (kb *Base) DivideTerms(e expr.Expr, d apint.Int) (quotient expr.Expr, rest apint.Int) {
	x := kb.X
	switch x.Kind(e) {
	case expr.Constant:
		c, _ := x.Constant(e)
		return x.Const(c.Div(d), x.Bits(e)), c.Mod(d)
	case expr.Mul:
		if c, factor := x.SplitFactor(e); c.Mod(d).IsZero() {
			return x.Scale(factor, c.Div(d)), rest
		}
	case expr.Add, expr.AddRec:
		if x.Size(e) > MaxSize {
			break
		}
		var buffer [8]expr.Expr
		operands := buffer[:0]
		for i, operand := range x.Args(e) {
			q, r := kb.DivideTerms(operand, d)
			if q == expr.None || !r.IsZero() && (!rest.IsZero() || i > 0 && x.Kind(e) == expr.AddRec) {
				return expr.None, r
			}
			operands, rest = append(operands, q), rest.Add(r)
		}
		return x.Rebuild(e, operands), rest
	}
	return expr.None, rest
}

// Remainder is URem, folded where the ranges or Divide allow.
func (kb *Base) Remainder(dividend, divisor expr.Expr, at Point) expr.Expr {
	x := kb.X
	if kb.RangeAt(dividend, at).U.Hi.Less(kb.RangeAt(divisor, at).U.Lo) {
		return dividend
	}
	if quotient := kb.Divide(dividend, divisor, at); quotient != x.UDiv(dividend, divisor) {
		return x.Sub(dividend, x.Mul(quotient, divisor))
	}
	return x.URem(dividend, divisor)
}

// CeilDivide returns n / d rounded up, for a d that is not zero, without an intermediate sum that could wrap.
func (kb *Base) CeilDivide(n, d expr.Expr, at Point) expr.Expr {
	x, zero := kb.X, kb.X.Int(0, kb.X.Bits(n))
	if kb.RoundsUpSafely(n, d, at) {
		return kb.Divide(x.Add(n, x.Plus(d, -1)), d, at)
	}
	return x.Select(kb.SimplifyCondition(x.ICmp(ir.NE, n, zero), at), x.Plus(kb.Divide(x.Plus(n, -1), d, at), 1), zero)
}

// RoundsUpSafely reports whether n + d - 1 fits.
func (kb *Base) RoundsUpSafely(n, d expr.Expr, at Point) bool {
	return kb.X.Is(d, 1) || kb.Largest(n, at).Add(kb.RangeAt(d, at).U.Hi).Plus(-1).Fits(kb.X.Bits(n), false)
}

// IsMultiple reports whether d, which is positive, divides the unsigned value of e at a point.
func (kb *Base) IsMultiple(e expr.Expr, d apint.Int, at Point) bool {
	x, width := kb.X, kb.X.Bits(e)
	if zeros, isPower := d.Log2(); isPower && kb.TrailingZerosAt(e, at) >= zeros {
		return true
	}
	rest := kb.Remainder(e, x.Const(d, width), at)
	return kb.Holds(Comparison{ir.EQ, rest, x.Int(0, width)}, at)
}
