package nest

import (
	"cmp"
	"slices"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/poly"
)

// maxMeasures is how many of a loop's guards are tried as measures.
const maxMeasures = 6

// A measure is a quantity that each backedge of a loop lowers by at least fall >= 1, and that
// is at least 1 in every iteration that reaches the gate, as all do that take a backedge.
// Sinn, Zuleger and Veith call it a norm.
type measure struct {
	poly.Poly           // in what is known when an iteration begins
	fall      poly.Poly // in what is known when the loop is entered
	gate      ir.Block
}

// measures returns those that the guards of l's backedges give.
func (n *Analysis) measures(l flow.Loop) []measure {
	found, ok := n.measured[l]
	if ok {
		return found
	}
	t, latches, header := n.tracer(), n.g.Latches(l), n.g.Header(l)
	last := Place{From: latches[0], To: header}
	for _, latch := range latches[1:] {
		last = Place{From: n.g.CommonDominator(last.From, latch)}
	}
	n.meter.Run(questionFuel, func() {
		margins := slices.DeleteFunc(n.Guards(last).Margins(), func(m poly.Poly) bool {
			return n.latest(m, n.before(l)) == nil || m.Equal(n.iteration(l).Poly())
		})
		for _, margin := range margins[max(0, len(margins)-maxMeasures):] {
			// A test after the step, as in while (++i < n), has a bound in terms of the header.
			ways := t.trace(margin.Plus(1), last, n.atHeader(l))
			if len(ways) != 1 {
				continue
			}
			if fall, ok := t.fall(ways[0].Poly, l); ok {
				found = append(found, measure{ways[0].Poly, fall, n.gateOf(l, margin, last, n.latest(margin, n.atHeader(l)) == nil)})
			}
		}
	})
	n.measured[l] = found
	return found
}

// gateOf returns the first block on the way to last in which margin is known not to be negative, or none.
func (n *Analysis) gateOf(l flow.Loop, margin poly.Poly, last Place, ofHeader bool) (gate ir.Block) {
	for b := last.From; ofHeader && b != n.g.Header(l) && slices.ContainsFunc(n.Guards(Place{From: b}).Margins(), margin.Equal); b = n.g.Idom(b) {
		gate = b
	}
	return gate
}

// fall returns by how much every backedge of l at least lowers q, if that is 1 or more.
func (t *tracer) fall(q poly.Poly, l flow.Loop) (poly.Poly, bool) {
	if next, ok := t.across(q, t.g.Header(l), t.g.Latches(l)); ok && len(next) == 1 {
		if step := q.Sub(next[0].Poly); t.latest(step, t.before(l)) == nil {
			return step, t.Guards(next[0].at).NonNegative(step.Plus(-1))
		}
	}
	most, ok := t.mostOf(q, l, func(next poly.Poly) poly.Poly { return next.Sub(q) })
	return poly.Const(most.Neg()), ok && most.Sign() < 0
}

// A limit bounds a loop that is left by an exit. It takes at most max(count, 0) backedges,
// and no more iterations than that reach the gate, if there is one.
type limit struct {
	count poly.Poly // in what is known when the loop is entered
	gate  ir.Block
	exact bool
}

// limits returns l's limits, the best first: that of the slowest growth, but a constant that only
// a type or the size of an array gives comes last, since it hides how the count grows.
func (n *Analysis) limits(l flow.Loop) []limit {
	found, ok := n.limited[l]
	if ok {
		return found
	}
	n.meter.Run(questionFuel, func() { found = n.findLimits(l) })
	n.limited[l] = found
	return found
}

func (n *Analysis) findLimits(l flow.Loop) (found []limit) {
	count := n.scev.Count(l)
	var constants []limit
	add := func(e expr.Expr, gate ir.Block, exact bool) {
		p, ok := n.liftCount(e, l, gate)
		if c, constant := p.Constant(); ok && (exact || !constant) {
			found = append(found, limit{p, gate, exact})
		} else if ok && (poly.Sum{{Value: poly.Const(c)}}).Useful() {
			constants = append(constants, limit{p, gate, false})
		}
	}
	var gate ir.Block
	for _, exit := range count.Exits[:min(len(count.Exits), maxGuards)] {
		if stay := n.stay(l, exit.Edge); stay != 0 && exit.Passes == count.Max {
			gate = stay
		} else if stay != 0 && count.Exact == expr.None {
			add(exit.Passes, stay, false)
		}
	}
	add(count.Max, gate, count.Exact != expr.None)
	if count.Exact == expr.None && n.client.Input != nil {
		found = append(found, n.meetings(l)...)
	}
	if !slices.ContainsFunc(found, func(l limit) bool { return l.exact && l.count.Size() <= 3 }) {
		for _, m := range n.measures(l) {
			if starts, ok := n.across(m.Poly, n.g.Header(l), n.entries(l)); ok {
				found = append(found, limit{poly.Floor(largest(starts).Plus(-1), poly.Positive(m.fall)).Plus(1), m.gate, false})
			}
		}
	}
	slices.SortStableFunc(found, func(a, b limit) int {
		return cmp.Or(poly.SizeOf(a.count).Rank().Compare(poly.SizeOf(b.count).Rank()), cmp.Compare(a.clumsiness(), b.clumsiness()))
	})
	if most := poly.Const(count.ConstantMax); count.Bounded && (poly.Sum{{Value: most}}).Useful() {
		constants = append(constants, limit{count: most})
	}
	return append(found, constants...)
}

// meetings returns a limit for each test, made in every iteration, that leaves l when two values are equal, if they differ
// by c*(d - k) modulo their width, with d >= 0. They are then equal in iteration d. The inputs can say more
// than the IR does: that a vector's two ends are a whole number of elements apart.
func (n *Analysis) meetings(l flow.Loop) (found []limit) {
	k, exits := n.iteration(l), n.g.Exits(l)
	for _, exit := range exits[:min(len(exits), maxGuards)] {
		branch := n.f.Terminator(exit.From)
		test, ifTrue, _ := n.f.CondBr(branch)
		if test == 0 || n.f.Op(test) != ir.OpICmp || !n.f.Pred(test).IsEquality() || (n.f.Pred(test) == ir.EQ) != (ifTrue == exit.To) ||
			n.g.LoopOf(exit.From) != l || !n.everyIteration(exit.From) {
			continue
		}
		lift := n.deepLifter(branch, n.Guards(n.entrance(l)))
		left, right := lift.evolution(n.f.Arg(test, 0)), lift.evolution(n.f.Arg(test, 1))
		if left == expr.None || right == expr.None {
			continue
		}
		factor, rest, linear := lift.congruent(n.x.Sub(left, right)).Linear(k)
		step, steady := factor.Constant()
		if lift.failed || !linear || !steady || step.IsZero() {
			continue
		} else if step.Sign() > 0 {
			rest = rest.Neg()
		}
		if d := rest.Over(step.Abs()); d.Integral() && n.latest(d, n.before(l)) == nil && lift.facts.NonNegative(d) {
			found = append(found, limit{count: d, gate: n.stay(l, exit)})
		}
	}
	return found
}

// clumsiness orders the limits of one rank: constants by value, and formulas by length.
func (l limit) clumsiness() int64 {
	if c, ok := l.count.Constant(); ok {
		value, _ := apint.Min(c, apint.Pow2(62)).Int64()
		return value
	}
	size := int64(l.count.WithoutConstant().Size())
	if l.exact && !l.count.Wraps() {
		size /= 2
	}
	return size
}

// stay returns the block that an iteration goes on to instead of taking an exit, if every iteration makes that choice.
func (n *Analysis) stay(l flow.Loop, exit flow.Edge) ir.Block {
	succs := n.g.Succs(exit.From)
	if len(succs) != 2 || n.g.LoopOf(exit.From) != l || !n.everyIteration(exit.From) {
		return 0
	}
	stay := succs[0]
	if stay == exit.To {
		stay = succs[1]
	}
	if len(n.g.Preds(stay)) != 1 || !n.g.InLoop(l, stay) {
		return 0
	}
	return stay
}

// liftCount lifts a bound on l's backedges. It matters only if the first iteration reaches the gate,
// or without one a backedge, so it may assume the guards of that.
func (n *Analysis) liftCount(e expr.Expr, l flow.Loop, gate ir.Block) (poly.Poly, bool) {
	if e == expr.None {
		return poly.Poly{}, false
	}
	facts, header := n.Guards(n.entrance(l)), n.g.Header(l)
	if gate != 0 {
		facts = n.Guards(Place{From: gate})
	} else if latch := n.g.Latch(l); latch != 0 {
		facts = n.Guards(Place{From: latch, To: header})
	}
	facts = facts.Substitute(n.iteration(l), poly.Poly{}).Filter(func(c poly.Constraint) bool { return n.latest(c.Poly(), n.before(l)) == nil })
	lift := n.deepLifter(n.f.First(header), facts)
	p := facts.AsCount(facts.Settle(lift.exact(e, false)))
	return p, !lift.failed && n.latest(p, n.before(l)) == nil
}
