package count

import (
	"slices"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/scev/paths"
)

// A ranker bounds a loop that has no count by a measure: a sum of its values that is not negative while the loop goes
// round, and that every path lowers. The measures are guessed from the loop's tests, and package paths proves what they do
// in exact integers, so a step that may wrap is a path like any other, on which the proof fails.
type ranker struct {
	*counter
	loop   flow.Loop
	run    *paths.Run
	live   []*limit
	gaps   []*gap  // one or two for each test that every iteration passes and that has no count
	extra  []limit // bounds that come from no single test
	finite bool    // the loop cannot go round for ever
	row    string
	upTo   flow.Edge // if set, the last of the iterations in a proof need only take this edge, and not a backedge
	widest int       // the phis that had been read when invariants were last looked for
}

// rank applies the table's ranking rules. A bound that rests on one test goes to that test's limit; the others are returned.
func (cn *counter) rank(live []*limit, l flow.Loop, finite bool) []limit {
	if !slices.ContainsFunc(live, func(t *limit) bool { return t.count == expr.None || len(t.needs) > 0 }) {
		return nil
	}
	if cn.boundedWell(live, l) {
		return nil
	}
	rk := ranker{counter: cn, loop: l, run: paths.New(cn.Evolution, l), live: live, finite: finite}
	if rk.run == nil {
		return nil
	}
	rk.findGaps()
	for _, r := range rankingRules() {
		rk.apply(r)
	}
	return rk.extra
}

// boundedWell reports whether a test with a count or a bound of its own leaves little to gain: its bound says more than a
// type does, and no other test of a moving value has anything in it that could shrink by a factor.
func (cn *counter) boundedWell(live []*limit, l flow.Loop) bool {
	rk := ranker{counter: cn, loop: l}
	informative := func(t *limit) bool {
		most, constant := cn.X.Unsigned(t.count)
		return t.sure() && (!constant || most.BitLen() <= typeSized)
	}
	return slices.ContainsFunc(live, informative) && !slices.ContainsFunc(live, func(t *limit) bool {
		return !t.sure() && (rk.scales(t.operands[0]) || rk.scales(t.operands[1]))
	})
}

// scales reports whether v is computed from a phi whose next value is multiplied, divided or masked on the way.
func (rk *ranker) scales(v ir.Value) bool {
	f := rk.F
	scaling := func(v ir.Value) bool {
		op := f.Op(v)
		return rk.G.InLoop(rk.loop, rk.G.BlockOf(v)) && op.IsIntBinary() && (op != ir.OpAdd && op != ir.OpSub || f.Arg(v, 0) == f.Arg(v, 1))
	}
	return v != 0 && rk.trace(v, func(phi ir.Value) bool {
		return rk.isOwnPhi(phi) && slices.ContainsFunc(rk.B.BackedgeInputs(phi, rk.loop), func(next ir.Value) bool { return rk.trace(next, scaling) })
	})
}

// bounded reports whether the loop has a bound that says more than its types do.
func (rk *ranker) bounded() bool {
	return len(rk.extra) > 0 || slices.ContainsFunc(rk.live, func(t *limit) bool {
		return t.sure() || t.bound != expr.None && t.boundRule != rangeOfBound
	})
}

// eachGap offers a rule the gaps of the tests that no ranking rule has bounded yet.
func (rk *ranker) eachGap(bound func(*gap) limit) {
	for _, g := range rk.gaps {
		if g.test.descents != nil || g.test.boundRule == carrying || !g.anchored() {
			continue
		}
		found := bound(g)
		if t := g.test; found.bound != expr.None {
			t.bound, t.boundRule, t.boundBy, t.descents = found.bound, found.boundRule, rk.row, found.descents
		}
	}
}

// add records a bound that comes from no single test, and reports whether there is one.
func (rk *ranker) add(found limit) bool {
	if found.boundBy = rk.row; found.bound != expr.None {
		rk.extra = append(rk.extra, found)
	}
	return found.bound != expr.None
}

// whileRound asks about n consecutive iterations that each take a backedge.
func (rk *ranker) whileRound(n int, ask func() bool) (ok bool) {
	rk.run.Suppose(func() {
		if rk.upTo.From == 0 {
			rk.run.GoesRound(n)
		} else {
			rk.run.GoesRound(n - 1)
			rk.run.Takes(rk.upTo, n-1)
		}
		ok = ask()
	})
	return ok
}

// withInvariants tries a proof, and once more if invariants can be found for the phis that it read.
func (rk *ranker) withInvariants(prove func() bool) bool {
	if prove() {
		return true
	}
	if rk.run.PhisRead() == rk.widest {
		return false
	}
	found := rk.run.Strengthen()
	rk.widest = rk.run.PhisRead()
	return found && prove()
}

func (rk *ranker) descent(m paths.Measure, next, now int64, plus apint.Int) []paths.Descent {
	return []paths.Descent{{Measure: m, Next: next, Now: now, Plus: plus, Invariants: rk.run.Invariants()}}
}

// Descents returns what the bounds of a solution rest on, where one measure does it.
func (s *Solution) Descents() (all []paths.Descent) {
	for _, t := range append(slices.Concat(s.limits...), s.extra...) {
		if t.boundRule != inPhases {
			all = append(all, t.descents...)
		}
	}
	return all
}

// withRanked returns the least of a bound, or None, and those that rank returned. A constant that only restates a type
// is left out.
func (cn *counter) withRanked(bound expr.Expr, ranked []limit, l flow.Loop) expr.Expr {
	for _, t := range ranked {
		if most, constant := cn.X.Unsigned(bound); bound == expr.None || constant && most.BitLen() > typeSized {
			bound = t.bound
		} else {
			bound = cn.least([]expr.Expr{bound, t.bound}, l)
		}
	}
	return bound
}
