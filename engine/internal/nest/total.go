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
	loops := n.around(b, flow.NoLoop)[n.g.Depth(per):]
	d, vars := n.summable(b, per, loops), iterations(loops)
	sum, ok := countCases(d.cases, vars)
	if !ok || d.why != "" && !sum.Useful() {
		d = d.blurred(TooComplex, 0)
		if sum, ok = d.known.With(d.context().Ceilings(vars)...).Box(vars); !ok || !sum.Useful() {
			return Total{Why: d.why}
		}
	}
	if len(sum) == 0 {
		return Total{Known: true} // a bound of 0 is exact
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
	context := d.context()
	if len(loops) > 0 {
		if data := n.data(d.known.AppendVariables(slices.Concat(d.cases...).AppendVariables(nil)), loops[0]); len(data) > 0 {
			d.known = d.known.Without(data...)
			if d.cases = []poly.Facts{d.known}; d.why != UnknownCount {
				d.why = VaryingCount
			}
		}
	}
	if d.why != "" {
		ceilings := context.Ceilings(iterations(loops))
		d.cases = slices.Clone(d.cases)
		for i, f := range d.cases {
			d.cases[i] = f.With(ceilings...)
		}
	}
	return &d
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
	return sum.Tidy(), true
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
