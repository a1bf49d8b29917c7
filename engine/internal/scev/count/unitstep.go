package count

import (
	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/scev/proof"
)

// solveUnitStep handles != with a step that is 1 or -1, as in a walk that goes either up or down.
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
	// A step of 1 or -1 is its own inverse.
	return limit{count: x.Mul(x.Sub(t.Right, x.Start(t.Left)), step), rule: reaching}
}
