package nest

import (
	"slices"

	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/poly"
)

// maxPassed is how many of the tests passed on the way to a place are remembered.
const maxPassed = 48

// A Place is an edge, or without a To, the inside of the block From.
type Place = flow.Edge

// Guards returns what the branches that dominate a reachable place say. Unlike a domain
// it takes in tests of data, and does not try to be a sufficient condition.
func (n *Analysis) Guards(at Place) poly.Facts {
	facts, ok := n.guarded[at]
	if !ok {
		n.meter.Run(stepFuel, func() { facts = n.findGuards(at) })
		facts = facts[max(0, len(facts)-maxPassed):]
		n.guarded[at] = facts
	}
	return facts
}

func (n *Analysis) findGuards(at Place) poly.Facts {
	b := at.From
	switch {
	case at.To != 0:
		return n.passed(b, at.To)
	case n.g.Index(b) == 0:
		return nil
	case n.g.IsHeader(b):
		l := n.g.LoopOf(b)
		return n.Guards(n.entrance(l)).With(poly.AtLeast(n.iteration(l).Poly(), poly.Poly{})).With(n.floors(l)...)
	case len(n.g.Preds(b)) == 1:
		return n.Guards(Place{From: n.g.Preds(b)[0], To: b})
	}
	return n.Guards(Place{From: n.g.Idom(b)})
}

// floors returns that each phi of l is at least the positive constant at which it starts, if its
// backedges only multiply it by a positive constant with a no-wrap flag. If that wraps, the phi is poison.
func (n *Analysis) floors(l flow.Loop) (facts poly.Facts) {
	for phi := range n.f.Phis(n.g.Header(l)) {
		start, next := n.scev.B.SoleInput(phi, l, false), n.scev.B.SoleInput(phi, l, true)
		if op := n.f.Op(next); start == 0 || op != ir.OpMul && op != ir.OpShl || n.f.Arg(next, 0) != phi {
			continue
		}
		first, starts := n.f.Int64(start)
		factor, steady := n.f.Int64(n.f.Arg(next, 1))
		signed, flagged := n.exactReading(next, n.readsSigned(phi))
		if !starts || !steady || !flagged || first < 1 || factor < 1 {
			continue
		}
		lift := n.deepLifter(n.f.FirstNonPhi(n.g.Header(l)), nil)
		if p := lift.value(phi, signed); !lift.failed {
			facts = facts.With(poly.AtLeast(p, poly.Int(first)))
		}
	}
	return facts
}

// entrance returns the last place that every way into l passes.
func (n *Analysis) entrance(l flow.Loop) Place {
	if from := n.g.Entering(l); from != 0 {
		return Place{From: from, To: n.g.Header(l)}
	}
	return Place{From: n.g.Idom(n.g.Header(l))}
}

// passed returns the guards of the edge between two blocks.
func (n *Analysis) passed(from, to ir.Block) poly.Facts {
	facts, branch := n.Guards(Place{From: from}), n.f.Terminator(from)
	if len(n.g.Succs(from)) == 1 {
		return facts
	}
	if test, ifTrue, _ := n.f.CondBr(branch); test != 0 {
		return n.tested(test, to == ifTrue, branch, facts, maxCases)
	}
	lift := n.deepLifter(branch, facts)
	return lift.assuming(lift.taken(to))
}

// tested returns facts and that the i1 test has a value just before the instruction at.
// A front end joins the operands of && in a phi. If only one way into it can give the
// value, that way was taken, and its guards hold too.
func (n *Analysis) tested(test ir.Value, want bool, at ir.Value, facts poly.Facts, depth int) poly.Facts {
	if b := n.f.BlockOf(at); depth > 0 && n.f.Op(test) == ir.OpPhi && n.f.BlockOf(test) == b && !n.g.IsHeader(b) {
		ways := slices.DeleteFunc(slices.Clone(n.g.Preds(b)), func(p ir.Block) bool { return n.isBool(n.f.Incoming(test, p), !want) })
		if len(ways) == 1 {
			return n.tested(n.f.Incoming(test, ways[0]), want, n.f.Terminator(ways[0]), n.Guards(Place{From: ways[0], To: b}), depth-1)
		}
	}
	lift := n.deepLifter(at, facts)
	return lift.assuming(lift.is(test, want))
}

func (n *Analysis) deepLifter(at ir.Value, facts poly.Facts) *lifter {
	lift := n.lifter(at, facts)
	lift.deep = true
	return lift
}

// assuming returns the lifter's facts and a condition that it has lifted, unless that has several cases.
func (l *lifter) assuming(c condition) poly.Facts {
	if len(c.cases) != 1 {
		return l.facts
	}
	return l.facts.Assume(c.cases[0]...)
}

// Lift restates an integer or an address as it is just before the instruction at, if it is not poison.
func (n *Analysis) Lift(v ir.Value, signed bool, at ir.Value) (p poly.Poly, ok bool) {
	if t := n.f.Type(v); !t.IsInt() && !t.IsPointer() {
		return p, false
	}
	lift := n.deepLifter(at, n.Guards(Place{From: n.f.BlockOf(at)}))
	n.meter.Run(stepFuel, func() { p = lift.value(v, signed) })
	return p, !lift.failed
}
