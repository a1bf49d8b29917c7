package nest

import (
	"slices"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/poly"
)

const (
	maxWays   = 6      // bounds that a trace keeps apart
	traceFuel = 60_000 // for one bound
	ticks     = 3      // of the order of variables for each instruction: a loop's entry leaves and iteration number come between two
	stepCost  = 40     // of one step of a trace, beside the proofs in it
)

// A tracer bounds a polynomial from above by following its variables back through the program,
// the latest first, until only those of a goal are left. All the phis of a block are replaced
// together, and a sum stays whole, so what its terms have in common cancels.
//
// Every variable stands for the value that its instruction last computed, which must not be poison.
// That holds of whatever a branch depends on, and so of all that such a value is computed from.
type tracer struct {
	*Analysis
	traced map[traceKey][]way // nil where there is no bound
}

func (n *Analysis) tracer() *tracer { return &tracer{n, map[traceKey][]way{}} }

// A way is a bound that holds on the paths through a place.
type way struct {
	poly.Poly
	at Place
}

// A goal says where a trace stops.
type goal struct {
	horizon int      // the variables up to this order may stay
	closed  bool     // but not the last iteration number of a loop that ended before it
	via     ir.Block // if set, stop as soon as the paths are known to have passed this block, or missed it
}

type traceKey struct {
	p  string
	at Place
	goal
}

// order places a variable in time. A loop's iteration number comes just before its phis, and
// what has its value when the function is entered comes first of all, at 0.
func (n *Analysis) order(v *poly.Atom) int {
	switch s := SymbolOf(v); {
	case s.Loop != flow.NoLoop:
		return n.before(s.Loop).horizon + 1
	case s.Leaf != expr.None:
		return n.before(n.x.EntryOf(s.Leaf)).horizon
	case n.f.IsInstr(s.Value):
		return ticks * n.g.Position(s.Value)
	}
	return 0
}

// before is the goal of what is known when l is entered.
func (n *Analysis) before(l flow.Loop) goal {
	return goal{horizon: ticks*n.g.Position(n.f.First(n.g.Header(l))) - 2}
}

// counting is before, with l's iteration number.
func (n *Analysis) counting(l flow.Loop) goal { return goal{horizon: n.before(l).horizon + 1} }

// atHeader is the goal of what is known when an iteration of l begins.
func (n *Analysis) atHeader(l flow.Loop) goal {
	return goal{horizon: ticks*n.g.Position(n.f.FirstNonPhi(n.g.Header(l))) - 1}
}

// latest returns the last of p's variables that the goal does not keep, or nil.
func (n *Analysis) latest(p poly.Poly, to goal) (latest *poly.Atom) {
	for _, v := range p.AppendVariables(nil) {
		stays := n.order(v) <= to.horizon
		if l := SymbolOf(v).Loop; stays && to.closed && l != flow.NoLoop {
			last := n.g.Blocks(l)[len(n.g.Blocks(l))-1]
			stays = to.horizon < ticks*n.g.Position(n.f.Terminator(last))
		}
		if !stays && (latest == nil || n.order(v) > n.order(latest)) {
			latest = v
		}
	}
	return latest
}

// above returns an upper bound on what p is at a place. It has fuel of its own.
func (t *tracer) above(p poly.Poly, at Place, to goal) (bound poly.Poly, ok bool) {
	t.meter.Run(traceFuel, func() { bound, ok = t.greatest(p, at, to) })
	return bound, ok
}

func (t *tracer) greatest(p poly.Poly, at Place, to goal) (poly.Poly, bool) {
	ways := t.trace(p, at, to)
	return largest(ways), ways != nil
}

func largest(ways []way) (bound poly.Poly) {
	// With the constant last, the result reads max(max(a, b), 0).
	ways = slices.Clone(ways)
	slices.SortStableFunc(ways, func(a, b way) int { return b.Degree() - a.Degree() })
	for i, w := range ways {
		if i == 0 {
			bound = w.Poly
		} else {
			bound = poly.Facts{}.Max(bound, w.Poly)
		}
	}
	return bound
}

// excess returns a constant that p never exceeds at a place, if that follows without going back beyond the goal.
func (t *tracer) excess(p poly.Poly, at Place, to goal) (apint.Int, bool) {
	ways := t.trace(p, at, to)
	var most apint.Int
	for i, w := range ways {
		limit, ok := t.Guards(w.at).Constantly(w.Poly, true)
		if !ok {
			limit, ok = t.Guards(at).Constantly(w.Poly, true)
		}
		c, _ := limit.Constant()
		if !ok {
			return most, false
		} else if i == 0 || most.Less(c) {
			most = c
		}
	}
	return most, ways != nil
}

// trace returns bounds of which, on every path to the place, one is at least p. It returns nil if it finds none.
func (t *tracer) trace(p poly.Poly, at Place, to goal) []way {
	v := t.latest(p, to)
	if to.via == 0 && v == nil || to.via != 0 && (t.passes(at, to.via) || !t.follows(at.From, to.via)) {
		return []way{{p, at}}
	}
	if v == nil || p.Size() > maxSize || !t.meter.Spend(stepCost) {
		return nil
	}
	key := traceKey{p.Key(), at, to}
	ways, ok := t.traced[key]
	if !ok {
		if ways = t.byDefinition(p, v, at, to); ways == nil {
			ways = t.byBounds(p, v, at, to)
		}
		if t.meter.Spend(0) { // a later question with more fuel left may do better
			t.traced[key] = ways
		}
	}
	return ways
}

// traceAll traces alternatives, which must all succeed.
func (t *tracer) traceAll(cases []way, to goal) (ways []way) {
	for _, c := range cases {
		more := t.trace(c.Poly, c.at, to)
		if more == nil {
			return nil
		}
		for _, w := range more {
			ways = t.withWay(ways, w, to)
		}
	}
	if len(ways) > maxWays {
		return nil
	}
	return ways
}

// withWay adds a way, or merges it with one that differs by a constant.
func (t *tracer) withWay(ways []way, w way, to goal) []way {
	for i, old := range ways {
		gap, ok := w.Sub(old.Poly).Constant()
		if !ok || to.via != 0 && old.at != w.at {
			continue
		}
		if gap.Sign() > 0 {
			ways[i].Poly = w.Poly
		}
		if old.at != w.at {
			ways[i].at = Place{From: t.g.CommonDominator(old.at.From, w.at.From)}
		}
		return ways
	}
	return append(ways, w)
}

// byDefinition replaces v by what it equals.
func (t *tracer) byDefinition(p poly.Poly, v *poly.Atom, at Place, to goal) []way {
	s := SymbolOf(v)
	if !t.f.IsInstr(s.Value) {
		return nil
	}
	b := t.f.BlockOf(s.Value)
	if value, ok := t.Lift(s.Value, s.Signed, s.Value); ok && t.latest(value, goal{horizon: t.order(v) - 1}) == nil {
		return t.trace(t.Guards(at).Settle(p.Substitute(v, value)), at, to)
	}
	if t.f.Op(s.Value) != ir.OpPhi || t.g.IsHeader(b) {
		return nil
	}
	cases, ok := t.across(p, b, t.g.Preds(b))
	if !ok {
		return nil
	}
	return t.traceAll(cases, to)
}

// across returns what p will be once b is reached from each of some blocks. Only b's phis change, and if
// it is a header, its loop's iteration number.
func (n *Analysis) across(p poly.Poly, b ir.Block, from []ir.Block) (ways []way, ok bool) {
	l := n.g.LoopOf(b)
	ok = len(from) <= maxPassed
	for i := 0; ok && i < len(from); i++ {
		edge := Place{From: from[i], To: b}
		q := p.Map(func(v *poly.Atom) poly.Poly {
			switch s := SymbolOf(v); {
			case n.isPhiOf(v, b):
				lift := n.deepLifter(n.f.Terminator(edge.From), n.Guards(edge))
				lift.open = n.open
				value := lift.value(n.f.Incoming(s.Value, edge.From), s.Signed)
				ok = ok && !lift.failed
				return value
			case s.Loop == flow.NoLoop || n.g.Header(s.Loop) != b:
				return v.Poly()
			case n.g.InLoop(l, edge.From):
				return v.Poly().Plus(1)
			}
			return poly.Poly{}
		})
		ways = append(ways, way{n.Guards(edge).Settle(q), edge})
	}
	return ways, ok
}

func (n *Analysis) isPhiOf(v *poly.Atom, b ir.Block) bool {
	value := SymbolOf(v).Value
	return value != 0 && n.f.Op(value) == ir.OpPhi && n.f.BlockOf(value) == b
}

// passes reports whether every path to a place goes through b.
func (n *Analysis) passes(at Place, b ir.Block) bool { return n.g.Dominates(b, at.From) }

// follows reports whether control can get from first to b without taking a backedge.
func (n *Analysis) follows(b, first ir.Block) bool {
	start, end := n.g.Index(first), n.g.Index(b)
	if end < start || !n.meter.Spend(end-start) {
		return end >= start
	}
	reached := make([]bool, end-start+1)
	reached[0] = true
	for i, from := range n.g.Order()[start:end] {
		for _, next := range n.g.Succs(from) {
			if j := n.g.Index(next) - start; reached[i] && j > i && j < len(reached) {
				reached[j] = true
			}
		}
	}
	return reached[end-start]
}
