package count

import (
	"slices"

	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/scev/paths"
)

// A ranking rule reasons about the iterations that take a backedge, so it may rest on the tests of later exits:
//
//	while (lo < hi) { if (hi > 1000) break; if (...) lo++; else hi -= 2; }
//
// This takes at most hi - lo backedges. But hi may wrap, and then one more iteration passes the first test and breaks. How
// often a test passes therefore needs the proof again, with "gets past this exit" in the place of "takes a backedge".

// apply runs a rule, and finds how often the tests that it bounds can pass.
func (rk *ranker) apply(rule rankingRule) {
	var buffer [maxGaps]limit
	before := buffer[:0]
	for _, t := range rk.live {
		before = append(before, *t)
	}
	rk.row = rule.name
	rule.bound(rk)
	for i, t := range rk.live {
		if t.bound != before[i].bound && rk.hasLaterExit(t) {
			t.mayPass, t.passes = true, rk.boundPasses(rule, before[i])
		}
	}
}

// hasLaterExit reports whether an iteration that has got past t's exit may still leave the loop.
func (rk *ranker) hasLaterExit(t *limit) bool {
	exits := rk.G.Exits(rk.loop)
	return slices.ContainsFunc(rk.live, func(other *limit) bool {
		return other.exit != t.exit && (exits[other.exit].From == exits[t.exit].From || !rk.G.Dominates(exits[other.exit].From, exits[t.exit].From))
	})
}

// boundPasses returns a rule's bound on the iterations that get past the exit of a test, or None.
func (rk *ranker) boundPasses(rule rankingRule, t limit) expr.Expr {
	from := rk.G.Exits(rk.loop)[t.exit].From
	stay := rk.soleWayOn(from, rk.loop)
	if stay == 0 || rk.G.LoopOf(from) != rk.loop {
		return expr.None
	}
	t.bound, t.descents = expr.None, nil
	again := ranker{counter: rk.counter, loop: rk.loop, run: paths.New(rk.Evolution, rk.loop), live: []*limit{&t}, upTo: flow.Edge{From: from, To: stay}}
	again.findGaps()
	rule.bound(&again)
	return t.bound
}

// passes returns the most iterations that get past an exit, from the limits of its tests.
func (cn *counter) passes(own []*limit, exit Exit, l flow.Loop) expr.Expr {
	if !slices.ContainsFunc(own, func(t *limit) bool { return t.mayPass }) {
		return exit.Max
	}
	var bounds []expr.Expr
	for _, t := range own {
		bound := t.bound
		if t.sure() {
			bound = t.count
		} else if t.mayPass {
			bound = t.passes
		}
		if bound != expr.None {
			bounds = append(bounds, bound)
		}
	}
	if len(bounds) == 0 {
		return expr.None
	}
	return cn.least(bounds, l)
}
