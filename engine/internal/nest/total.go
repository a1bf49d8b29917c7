package nest

import (
	"slices"

	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/poly"
)

// A Total is how often a block runs in one call that goes on until it reaches a
// block without successors. Its variables are values that the call computes at
// most once, or last before the nest; one that the call skips may be given any
// value in its span.
type Total struct {
	Sum   poly.Sum
	Known bool   // Sum is at least an upper bound
	Why   Reason // none if Sum is exact
}

// Total counts the points of b's domain: all of them for NoLoop, or else those
// in one iteration of the loop per, which holds b. Leaving out a constraint can
// only add points, so whatever cannot be summed is left out, for an upper bound.
func (n *Analysis) Total(b ir.Block, per flow.Loop) Total {
	if !n.g.Reachable(b) {
		return Total{Known: true}
	}
	if why := n.refusal(b); why != "" {
		return Total{Why: why}
	}
	key := counted{b, per}
	if _, ok := n.totals[key]; !ok {
		var total Total
		if !n.meter.Run(questionFuel, func() { total = n.total(b, per) }) && !total.Known {
			total.Why = TooComplex
		}
		if total.Why != "" && n.g.LoopOf(b) != per {
			total = n.tighter(total, b, per)
		}
		n.totals[key] = total
	}
	return n.totals[key]
}

// tighter returns the bound that following b's loops outwards gives, unless the inexact total grows no faster.
func (n *Analysis) tighter(total Total, b ir.Block, per flow.Loop) Total {
	if total.Known && total.Sum.Rank() == (poly.Rank{}) {
		return total
	}
	work := n.runsOf(b, per)
	if work.Why != "" || total.Known && total.Sum.Rank().Compare(work.Bound.Rank()) <= 0 {
		return total
	}
	return Total{work.Bound.Sum(), true, total.Why}
}

type counted struct {
	block ir.Block
	per   flow.Loop
}

func (n *Analysis) total(b ir.Block, per flow.Loop) Total {
	loops := n.around(b, flow.NoLoop)[n.g.Depth(per):]
	d, vars := n.summable(b, per, loops), n.iterations(loops)
	sum, ok := countCases(d.cases, vars)
	if !ok || d.why != "" && !sum.Useful() {
		if d.why == "" {
			d.why = TooComplex
			d.loosen(vars, nil)
		}
		if sum, ok = d.known.Box(vars); !ok || !sum.Useful() {
			return Total{Why: d.why}
		}
	}
	if len(sum) == 0 {
		return Total{Known: true} // a bound of 0 is exact
	}
	if per == flow.NoLoop {
		return Total{sum, true, d.why}
	}
	given := n.finished.of(n.g.Header(per)).known
	for i, piece := range sum {
		sum[i].When = piece.When.Filter(func(c poly.Constraint) bool { return !given.Implies(c) })
	}
	return Total{sum.Tidy(), true, d.why}
}

// summable returns b's domain without what depends on data that the loops to sum over read.
func (n *Analysis) summable(b ir.Block, per flow.Loop, loops []flow.Loop) *domain {
	d := *n.finished.of(b)
	if d.loose < n.g.Depth(per) { // whatever was lost is outside per, and holds in any iteration of it
		d.cases, d.why = []poly.Facts{d.known}, ""
	}
	if len(loops) == 0 {
		return &d
	}
	data := n.data(d.known.AppendVariables(slices.Concat(d.cases...).AppendVariables(nil)), loops[0])
	if len(data) > 0 && d.why != UnknownCount {
		d.why = VaryingCount
	}
	if d.why != "" {
		d.loosen(n.iterations(loops), data)
	}
	return &d
}

// loosen makes d plainer, for a total that can only be a bound anyway. It keeps
// the constraints that bear on vars, and bounds by constants what data decides.
func (d *domain) loosen(vars, data []*poly.Atom) {
	plain := func(c poly.Constraint) bool { return c.Poly().Mentions(vars...) || !c.Poly().Wraps() }
	d.known = d.known.Without(data...).Filter(plain).With(d.context().Ceilings(vars)...).About(vars)
	d.cases = []poly.Facts{d.known}
}

func countCases(cases []poly.Facts, vars []*poly.Atom) (poly.Sum, bool) {
	var sum poly.Sum
	for _, f := range cases {
		part, ok := f.Count(vars)
		if !ok {
			return nil, false
		}
		sum = append(sum, part...)
	}
	if len(cases) > 1 {
		sum = sum.Tidy()
	}
	return sum, true
}

// Work returns the totals of all latches, one after another. Between two backedges
// no block runs twice, so this has the function's order of growth.
func (n *Analysis) Work() (poly.Sum, bool) {
	var work poly.Sum
	for l := flow.Loop(1); int(l) <= n.g.NumLoops(); l++ {
		for _, latch := range n.g.Latches(l) {
			total := n.Total(latch, flow.NoLoop)
			if !total.Known {
				return nil, false
			}
			work = append(work, total.Sum...)
		}
	}
	return work, !n.tangled
}
