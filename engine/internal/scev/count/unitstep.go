package count

import (
	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/scev/proof"
)

// solveUnitStep accepts != with a step that is either 1 or -1:
//
//	for (i = a; i != n; i += up ? 1 : -1)
//
// Such a step is its own inverse modulo 2^bits, so the count is (n - a) * step. The counter meets every value before it
// repeats one, so it may wrap.
func (cn *counter) solveUnitStep(t test) limit {
	x := cn.X
	if t.Pred != ir.NE || !x.IsAffine(t.Left, t.loop) || !x.DefinedBefore(t.Right, t.loop) {
		return limit{}
	}
	step := x.Step(t.Left)
	steps := cn.RangeAt(step, cn.Entry(t.loop)).S
	if x.Kind(step) == expr.Constant || !steps.Within(apint.Interval{Lo: apint.New(-1), Hi: apint.New(1)}) ||
		!cn.Holds(proof.Compare(ir.NE, step, x.Int(0, x.Bits(step))), cn.Entry(t.loop)) {
		return limit{}
	}
	count := x.Mul(x.Sub(t.Right, x.Start(t.Left)), step)
	if cn.MayBePoison(step, t.loop) { // it may be, if no backedge is taken
		if len(cn.G.Exits(t.loop)) > 1 {
			return limit{}
		}
		count = x.Select(x.ICmp(ir.EQ, x.Start(t.Left), t.Right), x.Int(0, x.Bits(count)), count)
	}
	return limit{count: count, rule: reaching}
}
