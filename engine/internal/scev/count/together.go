package count

import (
	"slices"

	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/scev/proof"
)

// maxTogether limits the conjuncts of one branch that are restated by one another.
const maxTogether = 6

// A conjunct is one of the tests that a branch needs in order to stay, with what it says so far.
type conjunct struct {
	limit
	value ir.Value // the i1 that must be want, or none if cond is given
	want  bool
	cond  expr.Expr // it as an unfolded expression; made on first need
}

func (c *conjunct) open() bool { return !c.sure() && !c.never }

// solveTogether tries again the tests that have no count alone. Each matters only where the others pass, and those of the
// exits before it, so it may be restated on those premises. Restating one at a time, by the others as they then stand,
// keeps the conjunction the same.
func (cn *counter) solveTogether(parts []conjunct, b ir.Block, l flow.Loop) []limit {
	if cn.SplitsCases() && len(parts) <= maxTogether && cn.G.LoopOf(b) == l && cn.B.EveryIteration(b, l) && slices.ContainsFunc(parts, cn.worthRestating(parts)) {
		for i := range parts {
			if c := &parts[i]; c.cond == expr.None {
				c.cond = cn.UnfoldCondition(c.value, c.want, b, l)
			}
		}
		earlier := cn.Staying(l, b, false)
		for range min(2, len(parts)) {
			for i := len(parts) - 1; i >= 0; i-- {
				if parts[i].open() {
					parts = slices.Replace(parts, i, i+1, cn.restate(parts, i, earlier.Refuelled(), b, l)...)
				}
			}
		}
		cn.useOverflowChecks(parts, b, l)
	}
	limits := make([]limit, len(parts))
	for i := range parts {
		limits[i] = parts[i].limit
	}
	return limits
}

// worthRestating returns a test that passes over a lone comparison of data, which is most of those without a count.
func (cn *counter) worthRestating(parts []conjunct) func(conjunct) bool {
	return func(c conjunct) bool {
		return c.open() && (len(parts) > 1 || c.why != loadedValue && c.why != callResult && c.why != floatingPoint)
	}
}

// restate returns what takes the place of parts[i].
func (cn *counter) restate(parts []conjunct, i int, premises proof.Premises, b ir.Block, l flow.Loop) []conjunct {
	old := parts[i]
	for j := range parts {
		// A later test may be poison when this one fails.
		if j < i || j > i && !cn.addsPoison(parts[j].cond, old.cond, l) {
			if !parts[j].never {
				premises = premises.Refuelled().And(parts[j].cond)
			}
		}
	}
	conds := premises.Refuelled().Split(old.cond)
	if len(conds) == 0 {
		old.limit = limit{test: old.test, never: true, rule: givenOthers}
		return []conjunct{old}
	}
	if written := old.test; len(conds) == 1 && written.Left != expr.None && conds[0] == cn.X.ICmp(written.Pred, written.Left, written.Right) {
		return []conjunct{old}
	}
	var pieces []conjunct
	for _, cond := range conds {
		piece := conjunct{limit: cn.solveTest(test{Comparison: cn.AsComparison(cond, true), loop: l, block: b}), cond: cond}
		// Without its instructions a test may have lost a flag or a bound.
		if piece.open() && (old.count != expr.None || old.bound != expr.None) {
			return []conjunct{old}
		}
		pieces = append(pieces, piece)
	}
	if !slices.ContainsFunc(pieces, func(c conjunct) bool {
		return c.count != expr.None || c.bound != expr.None || c.never || c.why == nonLinear
	}) {
		return []conjunct{old} // its reason names the culprit better
	}
	return pieces
}

// addsPoison reports whether a later test can be poison while an earlier one is not.
func (cn *counter) addsPoison(later, earlier expr.Expr, l flow.Loop) bool {
	x := cn.X
	lazy := x.Any(earlier, func(part expr.Expr) bool { return x.Kind(part) == expr.Select || x.Kind(part) == expr.SeqUMin })
	return x.Any(later, func(part expr.Expr) bool {
		return len(x.Args(part)) == 0 && cn.MayBePoison(part, l) && (lazy || !x.Contains(earlier, part))
	})
}
