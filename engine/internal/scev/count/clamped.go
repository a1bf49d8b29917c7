package count

import (
	"slices"

	"scevscript/engine/internal/behaviour"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/scev/evolution"
	"scevscript/engine/internal/scev/proof"
)

const clamped argument = "each iteration takes a full chunk of what is left, or all of it"

// solveClamped accepts a gap that shrinks by a chunk, or by all of itself:
//
//	for (n = a; n != 0; n -= min(n, c))
//
// With c > 0 the gap is zero after ceil(gap / c) iterations. No step takes more than is left, so nothing wraps; a signed
// minimum also needs the first gap to fit.
func (cn *counter) solveClamped(t test) limit {
	x, l := cn.X, t.loop
	if t.Pred.IsGreater() {
		t = t.swapped()
	}
	if t.Pred != ir.NE && !t.Pred.IsStrict() {
		return limit{}
	}
	for i := range cn.HeaderPhis(l)[:min(len(cn.HeaderPhis(l)), behaviour.MaxConjuncts)] {
		phi := &cn.HeaderPhis(l)[i]
		if phi.Following == expr.None || x.IsPointer(phi.First) || x.Bits(phi.First) != x.Bits(t.Left) {
			continue
		}
		for _, sides := range [2][2]expr.Expr{{t.Left, t.Right}, {t.Right, t.Left}} {
			if result := cn.clampedGap(t, phi, sides[0], sides[1]); result.count != expr.None && (t.Pred == ir.NE || sides[0] == t.Left) {
				return result
			}
		}
	}
	return limit{}
}

func (cn *counter) clampedGap(t test, phi *evolution.Phi, low, high expr.Expr) limit {
	x, l, self := cn.X, t.loop, cn.X.Unknown(phi.Value)
	next := low == phi.Following || high == phi.Following
	if next {
		low, high = x.Replace(low, phi.Following, self), x.Replace(high, phi.Following, self)
	}
	taken := x.Sub(self, phi.Following)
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
	at, zero := cn.Entry(l), x.Int(0, x.Bits(gap))
	exact := kind == expr.SMin && t.Pred == ir.SLT && (cn.takesExactGap(phi, t, next) || cn.subtractsExactly(high, low, l, next))
	low, high = x.Replace(low, self, phi.First), x.Replace(high, self, phi.First)
	result, gap := limit{rule: clamped}, x.Sub(high, low)
	cn.require(&result, x.ICmp(proof.Less(kind == expr.SMin), zero, chunk), l, strideSign)
	enters := x.ICmp(t.Pred, low, high)
	if kind == expr.SMin && !exact && (t.Pred != ir.SLT || next || !cn.RangeAt(low, at).NonNegative()) {
		cn.require(&result, x.MinMax(expr.UMax, x.ICmp(ir.SGE, gap, zero), x.Select(x.Bool(next), x.Bool(false), x.Not(enters))), l, mayWrap)
	}
	if next && t.Pred != ir.NE {
		cn.require(&result, x.ICmp(t.Pred.OrEqual(), low, high), l, mayWrap)
	}
	result.count = cn.skipFirst(cn.CeilDivide(gap, cn.NonZero(chunk, at), at), next, at)
	if t.Pred != ir.NE {
		result.count = x.Select(cn.SimplifyCondition(enters, at), result.count, zero)
	}
	return result
}

// takesExactGap reports whether the tested phi moves by a minimum of a "sub nsw", so that a gap which does not fit is
// poison by the next time that the test runs.
func (cn *counter) takesExactGap(phi *evolution.Phi, t test, next bool) bool {
	f := cn.F
	if tested := phi.ItselfOrNext(next); !f.Op(phi.Next).IsIntBinary() || t.values[0] != tested && t.values[1] != tested {
		return false
	}
	return slices.ContainsFunc(f.Args(phi.Next), func(taken ir.Value) bool {
		return f.Op(taken) == ir.OpCall && f.Intrinsic(taken) == ir.SMin && slices.ContainsFunc(f.CallArgs(taken), func(gap ir.Value) bool {
			return f.Op(gap) == ir.OpSub && f.Flags(gap).Has(ir.NSW) && (f.Arg(gap, 0) == phi.Value || f.Arg(gap, 1) == phi.Value)
		})
	})
}

// subtractsExactly reports whether an iteration that goes round, or with always any iteration, would be undefined if a
// signed difference did not fit.
func (cn *counter) subtractsExactly(high, low expr.Expr, l flow.Loop, always bool) bool {
	f := cn.F
	for b := range cn.G.OwnBlocks(l) {
		for v := f.First(b); v != 0 && cn.B.EveryIteration(b, l); v = f.Next(v) {
			if f.Op(v) == ir.OpSub && f.Flags(v).Has(ir.NSW) && (cn.B.Used(v) == behaviour.UsedAlways || cn.B.Used(v) != 0 && !always) &&
				cn.Operand(v, 0) == high && cn.Operand(v, 1) == low {
				return true
			}
		}
	}
	return false
}
