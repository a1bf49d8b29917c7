package scev

import (
	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/ir"
)

// solveExtended handles ext(counter) against a wider bound. A bound beyond the narrow type decides the test once and for
// all; any other can be truncated.
func (a *Analysis) solveExtended(t test) limit {
	x, entry := a.X, a.entry(t.loop)
	counter, signed, wide := x.Arg(t.left, 0), x.Kind(t.left).IsSigned(), x.Bits(t.left)
	narrow := test{comparison: comparison{t.pred, counter, x.Trunc(t.right, x.Bits(counter))}, loop: t.loop, block: t.block}
	if !signed {
		narrow.pred = t.pred.Unsigned()
	}
	if op := a.F.Op(t.values[0]); op == ir.OpZExt || op == ir.OpSExt {
		narrow.values[0] = a.F.Arg(t.values[0], 0)
	}
	result := a.solveAffine(narrow)
	fits := x.ICmp(ir.EQ, x.Resize(narrow.right, wide, signed), t.right)
	domain := apint.Domain(x.Bits(counter), signed)
	if !signed {
		fits = x.ICmp(ir.ULE, t.right, x.Const(domain.Hi, wide))
	}
	if result.count == expr.None || a.rangeAt(t.right, entry).View(signed).Within(domain) || a.isTrue(fits, entry) {
		return result
	}
	if signed && t.pred.IsUnsigned() {
		result.needs, result.why, result.bound = append(result.needs, fits), mayWrap, expr.None
		return result
	}
	passes := x.ICmp(t.pred, a.extend(x.Start(counter), wide, signed, entry), t.right)
	outside := limit{count: x.Select(fits, result.count, x.Int(0, x.Bits(result.count))), needs: result.needs, why: result.why, ends: result.ends, rule: result.rule}
	if t.pred == ir.NE || !signed && t.pred.IsUnsigned() && t.pred.IsLess() {
		outside.count, passes = result.count, x.Bool(true)
	}
	if result.unless != expr.None {
		a.orUnless(&outside, x.MinMax(expr.UMin, fits, result.unless), result.why)
	}
	a.orUnless(&outside, x.MinMax(expr.UMin, x.Not(fits), passes), mayWrap)
	return outside
}
