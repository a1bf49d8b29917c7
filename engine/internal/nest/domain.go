package nest

import (
	"slices"

	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/poly"
	"scevscript/engine/internal/scev"
)

// A domain says in which iterations of the loops around it a block runs.
//
// Each constraint is lifted on the strength of those before it, and is truthful
// only at points that really execute. That is enough. A point that executes
// meets them all; and by induction along the way from the entry, a point that
// meets an exact domain executes.
type domain struct {
	cases []poly.Facts // disjoint; whenever the block runs, one of them holds
	why   Reason       // if none, the converse is true as well

	known   poly.Facts // what all the cases share
	loose   int        // the depth of the deepest loop in which known missed a condition, or -1
	implied poly.Facts // true whenever the block runs, but no condition for it: constant maxima, and no-wrap facts
}

func (d *domain) context() poly.Facts { return d.known.With(d.implied...) }

// blurred returns d for a block that may run less often, because of something at a depth.
func (d domain) blurred(why Reason, depth int) *domain {
	if d.why == "" {
		d.why = why
	}
	d.loose = max(d.loose, depth)
	return &d
}

// where returns the part of d in which c holds.
func (d domain) where(c condition, depth int) *domain {
	if len(c.cases)*len(d.cases) > maxCases {
		return d.blurred(TooComplex, depth)
	}
	var cases []poly.Facts
	for _, old := range d.cases {
		for _, more := range c.cases {
			cases = append(cases, old.With(more...))
		}
	}
	if d.cases = cases; len(c.cases) == 1 {
		d.known = d.known.With(c.cases[0]...)
	} else {
		d.loose = max(d.loose, depth)
	}
	if c.vague {
		return d.blurred(DataDependent, depth)
	}
	return &d
}

// domains works out the domains that are asked for, and those that they rest on.
// Each has its own fuel, so it is the same whoever asks first.
type domains struct {
	*Analysis
	count    func(flow.Loop) *scev.Count
	blocks   []*domain // by block
	branched []*domain // by block: the same, once its terminator has run
	entries  []*domain // by loop: when it is entered
}

func newDomains(n *Analysis, count func(flow.Loop) *scev.Count) *domains {
	table := func(size int) []*domain { return make([]*domain, size) }
	return &domains{n, count, table(n.f.NumBlocks()), table(n.f.NumBlocks()), table(n.g.NumLoops() + 1)}
}

func (ds *domains) remember(slot **domain, find func() *domain) *domain {
	if *slot == nil {
		ds.meter.Run(stepFuel, func() { *slot = find() })
	}
	return *slot
}

// of returns the domain of a reachable block that has no refusal.
func (ds *domains) of(b ir.Block) *domain {
	return ds.remember(&ds.blocks[b], func() *domain {
		switch l := ds.g.LoopOf(b); {
		case ds.g.Index(b) == 0:
			return &domain{cases: []poly.Facts{nil}, loose: -1}
		case ds.g.IsHeader(b):
			return ds.iterate(l)
		default:
			return ds.arrival(l, b)
		}
	})
}

// entry returns when l is entered.
func (ds *domains) entry(l flow.Loop) *domain {
	return ds.remember(&ds.entries[l], func() *domain { return ds.arrival(ds.g.Parent(l), ds.g.Header(l)) })
}

// ofNode returns when control leaves the node of region that holds b.
func (ds *domains) ofNode(region flow.Loop, b ir.Block) *domain {
	if l := ds.g.LoopOf(ds.joins.node(region, b)); l != region {
		return ds.entry(l)
	}
	return ds.remember(&ds.branched[b], func() *domain {
		after := *ds.of(b)
		after.implied = after.implied.With(ds.promises(b, after.context())...)
		return &after
	})
}

// arrival returns when control reaches the node b of region.
func (ds *domains) arrival(region flow.Loop, b ir.Block) *domain {
	g, depth := ds.g, ds.g.Depth(region)
	above := ds.ofNode(region, g.Idom(b))
	if ds.joins.after(region, ds.joins.node(region, g.Idom(b))) == b {
		return above // all paths from there lead here, whatever they test
	}
	from := slices.DeleteFunc(slices.Clone(g.Preds(b)), func(p ir.Block) bool { return g.Dominates(b, p) })
	if len(from) == 1 {
		return ds.edge(region, from[0], b)
	}
	union := *above
	union.cases, union.loose = nil, max(above.loose, depth)
	for _, p := range from {
		edge := ds.edge(region, p, b)
		if edge.why != "" {
			return above.blurred(edge.why, depth)
		}
		if union.cases = append(union.cases, edge.cases...); len(union.cases) > maxCases {
			return above.blurred(TooComplex, depth)
		}
	}
	return &union
}

// edge returns when control goes from one block to another.
func (ds *domains) edge(region flow.Loop, from, to ir.Block) *domain {
	d, depth := ds.ofNode(region, from), ds.g.Depth(region)
	switch {
	case ds.g.LoopOf(from) != region: // a loop with one way out is left as often as it is entered
		if len(ds.g.Exits(ds.g.LoopOf(ds.joins.node(region, from)))) == 1 {
			return d
		}
		return d.blurred(DataDependent, depth)
	case len(ds.g.Succs(from)) == 1:
		return d
	case len(d.known) >= maxGuards:
		return d.blurred(TooComplex, depth)
	}
	lift := ds.lifter(ds.f.Terminator(from), d.context())
	if stays, ok := ds.stays(lift, from); ok {
		return d.where(stays, depth)
	}
	lift.countsOnly, lift.failed = true, false
	clear(lift.lifted)
	return d.where(lift.taken(to), depth)
}

// stays returns when a block that chooses between leaving its loop and going
// on goes on: in the iterations before that exit's count.
func (ds *domains) stays(lift *lifter, from ir.Block) (condition, bool) {
	l := ds.g.LoopOf(from)
	if l == flow.NoLoop || len(ds.g.Succs(from)) != 2 {
		return condition{}, false
	}
	exits := ds.count(l).Exits
	i, found := slices.BinarySearchFunc(exits, ds.g.Index(from), func(e scev.Exit, at int) int { return ds.g.Index(e.From) - at })
	switch {
	case !found:
		return condition{}, false
	case exits[i].Never:
		return when(nil), true
	case !ds.everyIteration(from):
		return condition{}, false
	}
	last := exits[i].Exact
	if most := exits[i].Passes; last == expr.None && most != expr.None && ds.x.Kind(most) != expr.Constant {
		last = most // as for j > 0 && a[j] > x, which has failed by then
	}
	stays := when(poly.Facts{poly.Below(ds.iteration(l).Poly(), lift.exact(last, false))})
	stays.vague = last != exits[i].Exact
	return stays, !lift.failed
}

// iterate returns the domain of l's header: it runs in iterations 0 to the count of backedges.
func (ds *domains) iterate(l flow.Loop) *domain {
	d, count, k, depth := ds.entry(l), ds.count(l), ds.iteration(l).Poly(), ds.g.Depth(l)
	promised := ds.firstPromises(l, d.context())
	lift := ds.lifter(ds.f.First(ds.g.Header(l)), d.context().With(promised...))
	limits := poly.Facts{poly.AtLeast(k, poly.Poly{})}
	last := lift.exact(count.Max, false)
	if _, constant := last.Constant(); !lift.failed && (count.Exact != expr.None || !constant) {
		limits = append(limits, poly.AtLeast(last, k))
	}
	d = d.where(when(limits), depth)
	if d.implied = d.implied.With(promised...); count.Bounded {
		d.implied = d.implied.With(poly.AtLeast(poly.Const(count.ConstantMax), k))
	}
	switch {
	case count.Exact == expr.None:
		d.why = UnknownCount // it matters more than any branch
	case lift.failed:
		d.why = TooComplex
	default:
		return d
	}
	return d.blurred(d.why, depth)
}
