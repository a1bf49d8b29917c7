package scev

import (
	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
)

// solvePeeled handles a test on a phi that trails something countable. The first iteration is tried alone, and the rest
// are a loop one iteration later.
func (a *Analysis) solvePeeled(t test) limit {
	x, l, peeled := a.X, t.loop, false
	shift := func(e expr.Expr, first bool) expr.Expr {
		return a.transform(e, a.entry(l), func(part expr.Expr) (expr.Expr, bool) {
			phi := a.headerPhi(x.Value(part))
			switch {
			case x.DefinedBefore(part, l):
				return part, true
			case x.Loop(part) == l && first:
				return x.Start(part), true
			case x.Loop(part) == l:
				return x.PostInc(part), true
			case x.Kind(part) != expr.Unknown && x.Kind(part) != expr.AddRec:
				return part, false
			case phi == nil || a.G.LoopOfValue(phi.value) != l || phi.following == expr.None || x.Contains(phi.following, part):
				return expr.None, true
			case first:
				return phi.first, true
			}
			peeled = true
			return phi.following, true
		})
	}
	later := comparison{t.pred, shift(t.left, false), shift(t.right, false)}
	if !peeled || later.left == expr.None || later.right == expr.None {
		return limit{}
	}
	// The shifted test runs one iteration behind the recurrences that it names, all of which do run.
	rest := test{comparison: later, loop: l, block: t.block}
	var result limit
	if a.prepare(&rest); x.DefinedBefore(rest.left, l) {
		result = a.invariantLimit(rest)
	} else {
		result = a.solveAffine(rest)
	}
	left, right := shift(t.left, true), shift(t.right, true)
	if !result.sure() || left == expr.None || right == expr.None || a.mayBePoison(result.count, l) && len(a.G.Exits(l)) > 1 {
		return limit{}
	}
	bits := x.Bits(result.count)
	if !a.largest(result.count, a.entry(l)).Less(apint.MaxUnsigned(bits)) {
		return limit{}
	}
	passes := a.simplifyCondition(x.ICmp(t.pred, left, right), a.entry(l))
	return limit{count: x.Select(passes, x.Plus(result.count, 1), x.Int(0, bits)), rule: trailing}
}
