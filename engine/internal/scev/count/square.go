package count

import (
	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/scev/evolution"
)

const squaring argument = "the counter runs up to the square root of its bound"

// solveSquare handles the test of a sieve or of trial division, in either spelling:
//
//	for (d = 2; d*d <= n; d++)
//	for (d = 2; d <= n/d; d++)
//
// The counter starts above zero and rises by a constant c, so the test passes exactly while d <= r = sqrt(max(n, 0)), and the
// count is ceil(max(r + 1 - start, 0) / c). The counter cannot wrap if r + c fits. The square cannot if it has a flag, which
// makes the test poison instead, or if the squares of the start and of r + c fit.
func (cn *counter) solveSquare(t test) limit {
	x, f, at, signed := cn.X, cn.F, cn.Entry(t.loop), t.Pred.IsSigned()
	if t.Pred.IsGreater() {
		t = t.swapped()
	}
	if t.Pred.IsEquality() || t.values[0] == 0 || t.values[1] == 0 || t.rebased || cn.Width(t.values[0]) != x.Bits(t.Left) {
		return limit{}
	}
	var d, n expr.Expr
	exact := true
	switch left, right := t.values[0], t.values[1]; {
	case f.Op(left) == ir.OpMul && cn.Operand(left, 0) == cn.Operand(left, 1):
		d, n, exact = cn.Operand(left, 0), t.Right, f.Flags(left).Has(evolution.ExactFlag(signed))
	case !t.Pred.IsStrict() && (signed && f.Op(right) == ir.OpSDiv || !signed && f.Op(right) == ir.OpUDiv) && cn.Operand(right, 1) == t.Left:
		d, n = t.Left, cn.Operand(right, 0)
	default:
		return limit{}
	}
	if !x.IsAffine(d, t.loop) || !x.DefinedBefore(n, t.loop) {
		return limit{}
	}
	bits := x.Bits(d)
	step, constant := x.Constant(x.Step(d))
	starts, top := cn.RangeAt(x.Start(d), at).View(signed), apint.Domain(bits, signed).Hi
	last := apint.Max(cn.RangeAt(n, at).View(signed).Hi, apint.Int{}).Sqrt().Add(step)
	if far := apint.Max(last, starts.Hi); !constant || step.Sign() <= 0 || starts.Lo.Sign() <= 0 || top.Less(last) || !exact && top.Less(far.Mul(far)) {
		return limit{}
	}
	// With a positive counter, a bound below 1 and a bound of 0 fail alike.
	least := int64(boolIndex(t.Pred.IsStrict()))
	n = x.Plus(cn.ExtremeOf(expr.MaxKind(signed), n, x.Int(least, bits), at), -least)
	before := x.Plus(x.Start(d), -1)
	room := x.Sub(cn.ExtremeOf(expr.UMax, x.Count(expr.Sqrt, n), before, at), before)
	return limit{count: cn.CeilDivide(room, x.Step(d), at), rule: squaring}
}
