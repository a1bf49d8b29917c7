package count

import (
	"slices"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/scev/evolution"
	"scevscript/engine/internal/scev/proof"
)

const trailing argument = "from the second iteration on, the test is one on a counter of the iteration before"

// solvePeeled accepts a test on phis whose next values are countable:
//
//	for (i = a, done = 0; !done; i++) done = i >= n;
//	for (i = a, step = first; i < n; i += step, step = rest)
//
// The first iteration is tried alone. Each later test is restated in terms of the iteration before, which ran and took
// the backedge, so its recurrences and its exit tests hold. If that first fails at k, the count is k + 1, which must fit.
func (cn *counter) solvePeeled(t test) limit {
	x, l, at := cn.X, t.loop, cn.Entry(t.loop)
	passes := x.ICmp(t.Pred, t.Left, t.Right)
	if !cn.SplitsCases() || cn.varyingLeaf(t) == 0 {
		return limit{}
	}
	first, later := cn.InFirstIteration(passes, l), cn.InNextIteration(passes, l)
	if first == expr.None || later == expr.None || x.Size(later) > proof.MaxSize {
		return limit{}
	}
	counts, ok := cn.laterCounts(later, t)
	if !ok {
		return limit{}
	}
	first = cn.SimplifyCondition(cn.Suppose(at).Fold(first), at)
	if len(counts) == 0 {
		if x.Is(first, 1) {
			return limit{never: true, rule: alwaysPasses}
		}
		result := limit{count: x.Int(0, x.Bits(t.Left)), rule: unchanging}
		cn.orUnless(&result, first, irregularCounter)
		return result
	}
	rest := cn.least(counts, l)
	if cn.MayBePoison(rest, l) && len(cn.G.Exits(l)) > 1 {
		return limit{}
	}
	bits := x.Bits(rest)
	if !cn.Largest(rest, at).Less(apint.MaxUnsigned(bits)) {
		bits++
	}
	return limit{count: x.Select(first, x.Plus(cn.Extend(rest, bits, false, at), 1), x.Int(0, bits)), rule: trailing}
}

// stepFlags returns the flag of the addition that moves a test's left side, if that is a header phi. It holds for the
// recurrence that the phi follows from the second iteration on, since the test would see the poison.
func (cn *counter) stepFlags(t test) proof.Flags {
	f, phi, signed := cn.F, cn.HeaderPhi(t.values[0]), t.Pred.IsSigned()
	if phi == nil || t.Pred.IsEquality() || t.rebased || cn.G.LoopOfValue(phi.Value) != t.loop || cn.SeenFrom(phi.Value, t.block) != t.Left ||
		f.Op(phi.Next) != ir.OpAdd || !slices.Contains(f.Args(phi.Next), phi.Value) || !f.Flags(phi.Next).Has(evolution.ExactFlag(signed)) {
		return 0
	}
	return [2]proof.Flags{proof.NUW, proof.NSW}[boolIndex(signed)]
}

// laterCounts solves each conjunct of a test that has been restated in terms of the iteration before.
func (cn *counter) laterCounts(later expr.Expr, t test) (counts []expr.Expr, ok bool) {
	x, l := cn.X, t.loop
	premises := cn.Suppose(cn.Entry(l))
	if latch := cn.G.Latch(l); latch != 0 && cn.HasChoice(later) {
		premises = cn.Staying(l, latch, true)
	}
	for _, cond := range premises.Split(later) {
		cond = x.Rewrite(cond, func(part expr.Expr) (expr.Expr, bool) {
			if phi := cn.HeaderPhi(x.Value(part)); phi != nil && cn.G.LoopOfValue(phi.Value) == l {
				return cn.WhileStaying(phi, l), true
			}
			return part, false
		})
		if cond == expr.None {
			return nil, false
		}
		rest := test{Comparison: cn.AsComparison(cond, true), loop: l, block: t.block}
		if !cn.prepare(&rest) {
			return nil, false
		}
		if rest.Pred == t.Pred && rest.Left == cn.InNextIteration(t.Left, l) {
			rest.extra |= cn.stepFlags(t)
		}
		if result := cn.solveAffine(rest); result.sure() {
			counts = append(counts, result.count)
		} else if !result.never {
			return nil, false
		}
	}
	return counts, true
}
