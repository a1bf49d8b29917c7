package count

import (
	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/scev/proof"
)

const trailing argument = "the tested value is one iteration behind a counter"

// solvePeeled handles a test on a phi that trails something countable. The first iteration is tried alone, and the rest
// are a loop one iteration later.
func (cn *counter) solvePeeled(t test) limit {
	x, l, peeled := cn.X, t.loop, false
	shift := func(e expr.Expr, first bool) expr.Expr {
		return cn.Transform(e, cn.Entry(l), func(part expr.Expr) (expr.Expr, bool) {
			phi := cn.HeaderPhi(x.Value(part))
			switch {
			case x.DefinedBefore(part, l):
				return part, true
			case x.Loop(part) == l && first:
				return x.Start(part), true
			case x.Loop(part) == l:
				return x.PostInc(part), true
			case x.Kind(part) != expr.Unknown && x.Kind(part) != expr.AddRec:
				return part, false
			case phi == nil || cn.G.LoopOfValue(phi.Value) != l || phi.Following == expr.None || x.Contains(phi.Following, part):
				return expr.None, true
			case first:
				return phi.First, true
			}
			peeled = true
			return phi.Following, true
		})
	}
	later := proof.Compare(t.Pred, shift(t.Left, false), shift(t.Right, false))
	if !peeled || later.Left == expr.None || later.Right == expr.None {
		return limit{}
	}
	// The shifted test runs one iteration behind the recurrences that it names, all of which do run.
	rest := test{Comparison: later, loop: l, block: t.block}
	cn.prepare(&rest)
	result := cn.solveAffine(rest)
	left, right := shift(t.Left, true), shift(t.Right, true)
	if !result.sure() || left == expr.None || right == expr.None || cn.MayBePoison(result.count, l) && len(cn.G.Exits(l)) > 1 {
		return limit{}
	}
	bits := x.Bits(result.count)
	if !cn.Largest(result.count, cn.Entry(l)).Less(apint.MaxUnsigned(bits)) {
		return limit{}
	}
	passes := cn.SimplifyCondition(x.ICmp(t.Pred, left, right), cn.Entry(l))
	return limit{count: x.Select(passes, x.Plus(result.count, 1), x.Int(0, bits)), rule: trailing}
}
