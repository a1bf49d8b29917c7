package scev

import (
	"slices"

	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/ir"
)

// solveClamped handles a gap that shrinks by min(gap, c) in each iteration, as in "n -= min(n, 64)". It never wraps, and
// is zero after ceil(gap / c) iterations.
func (a *Analysis) solveClamped(t test) limit {
	x, l := a.X, t.loop
	if t.pred.IsGreater() {
		t = t.swapped()
	}
	if t.pred != ir.NE && !t.pred.IsStrict() {
		return limit{}
	}
	for i := range a.loops[l].phis[:min(len(a.loops[l].phis), maxConjuncts)] {
		phi := &a.loops[l].phis[i]
		if phi.following == expr.None || x.IsPointer(phi.first) || x.Bits(phi.first) != x.Bits(t.left) {
			continue
		}
		for _, sides := range [2][2]expr.Expr{{t.left, t.right}, {t.right, t.left}} {
			if result := a.clampedGap(t, phi, sides[0], sides[1]); result.count != expr.None && (t.pred == ir.NE || sides[0] == t.left) {
				return result
			}
		}
	}
	return limit{}
}

func (a *Analysis) clampedGap(t test, phi *headerPhi, low, high expr.Expr) limit {
	x, l, self := a.X, t.loop, a.X.Unknown(phi.value)
	next := low == phi.following || high == phi.following
	if next {
		low, high = x.Replace(low, phi.following, self), x.Replace(high, phi.following, self)
	}
	taken := x.Sub(self, phi.following)
	if low == self {
		taken = x.Neg(taken)
	}
	kind, gap := x.Kind(taken), x.Sub(high, low)
	if kind != expr.UMin && kind != expr.SMin || len(x.Args(taken)) != 2 ||
		(low != self || !x.DefinedBefore(high, l)) && (high != self || !x.DefinedBefore(low, l)) {
		return limit{}
	}
	chunk := x.Arg(taken, boolIndex(x.Arg(taken, 0) == gap))
	if x.MinMax(kind, gap, chunk) != taken || !x.DefinedBefore(chunk, l) {
		return limit{}
	}
	at, zero := a.entry(l), x.Int(0, x.Bits(gap))
	low, high = x.Replace(low, self, phi.first), x.Replace(high, self, phi.first)
	result, gap := limit{rule: clamped}, x.Sub(high, low)
	a.require(&result, x.ICmp(less(kind == expr.SMin), zero, chunk), l, strideSign)
	enters := x.ICmp(t.pred, low, high)
	if kind == expr.SMin && (t.pred != ir.SLT || !a.takesExactGap(phi, t, next)) {
		a.require(&result, x.MinMax(expr.UMax, x.ICmp(ir.SGE, gap, zero), x.Select(x.Bool(next), x.Bool(false), x.Not(enters))), l, mayWrap)
	}
	if next && t.pred != ir.NE {
		a.require(&result, x.ICmp(t.pred.OrEqual(), low, high), l, mayWrap)
	}
	result.count = a.skipFirst(a.ceilDivide(gap, a.nonZero(chunk, at), at), next, at)
	if t.pred != ir.NE {
		result.count = x.Select(a.simplifyCondition(enters, at), result.count, zero)
	}
	return result
}

// takesExactGap reports whether the tested phi moves by a minimum of a "sub nsw", so that a gap which does not fit is
// poison by the next time that the test runs.
func (a *Analysis) takesExactGap(phi *headerPhi, t test, next bool) bool {
	f := a.F
	if tested := phi.itselfOrNext(next); !f.Op(phi.next).IsIntBinary() || t.values[0] != tested && t.values[1] != tested {
		return false
	}
	return slices.ContainsFunc(f.Args(phi.next), func(taken ir.Value) bool {
		return f.Op(taken) == ir.OpCall && f.Intrinsic(taken) == ir.SMin && slices.ContainsFunc(f.CallArgs(taken), func(gap ir.Value) bool {
			return f.Op(gap) == ir.OpSub && f.Flags(gap).Has(ir.NSW) && (f.Arg(gap, 0) == phi.value || f.Arg(gap, 1) == phi.value)
		})
	})
}
