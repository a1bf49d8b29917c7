package count

import (
	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/scev/proof"
)

// solveExtended accepts an extended counter against a wider bound:
//
//	for (unsigned char i = a; i < n; i += s)
//
// If n is a value of the narrow type, both sides can be truncated, and the narrow test has the same count. If not, it lies
// beyond every value of the counter, wrapped or not, so the first test decides them all. That fails for a sign extension
// compared as unsigned, whose values lie on both sides of n; then n must fit.
func (cn *counter) solveExtended(t test) limit {
	x, entry := cn.X, cn.Entry(t.loop)
	if !x.Kind(t.Left).IsExtension() || !x.IsAffine(x.Arg(t.Left, 0), t.loop) || !x.DefinedBefore(t.Right, t.loop) {
		return limit{}
	}
	narrowed, signed, wide := x.Arg(t.Left, 0), x.Kind(t.Left).IsSigned(), x.Bits(t.Left)
	narrow := test{Comparison: proof.Compare(t.Pred, narrowed, x.Trunc(t.Right, x.Bits(narrowed))), loop: t.loop, block: t.block}
	if !signed {
		narrow.Pred = t.Pred.Unsigned()
	}
	if op := cn.F.Op(t.values[0]); op == ir.OpZExt || op == ir.OpSExt {
		narrow.values[0] = cn.F.Arg(t.values[0], 0)
	}
	result := cn.solveAffine(narrow)
	fits := x.ICmp(ir.EQ, x.Resize(narrow.Right, wide, signed), t.Right)
	domain := apint.Domain(x.Bits(narrowed), signed)
	if !signed {
		fits = x.ICmp(ir.ULE, t.Right, x.Const(domain.Hi, wide))
	}
	if result.count == expr.None || cn.RangeAt(t.Right, entry).View(signed).Within(domain) || cn.IsTrue(fits, entry) {
		return result
	}
	if signed && t.Pred.IsUnsigned() {
		result.needs, result.why, result.bound = append(result.needs, fits), mayWrap, expr.None
		return result
	}
	passes := x.ICmp(t.Pred, cn.Extend(x.Start(narrowed), wide, signed, entry), t.Right)
	outside := limit{count: x.Select(fits, result.count, x.Int(0, x.Bits(result.count))), needs: result.needs, why: result.why, ends: result.ends, rule: result.rule}
	if t.Pred == ir.NE || !signed && t.Pred.IsUnsigned() && t.Pred.IsLess() {
		outside.count, passes = result.count, x.Bool(true)
	}
	if result.unless != expr.None {
		cn.orUnless(&outside, x.MinMax(expr.UMin, fits, result.unless), result.why)
	}
	cn.orUnless(&outside, x.MinMax(expr.UMin, x.Not(fits), passes), mayWrap)
	return outside
}
