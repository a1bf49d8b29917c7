package evolution

import (
	"scevscript/engine/internal/behaviour"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/scev/proof"
)

// An exit value is the value in the last iteration, whose number is the count of backedges. A header phi then holds its
// backedge input of the iteration before, or its start if there was none. There is no other route out of a loop.

// SeenFrom returns v's expression for a use in block b.
func (ev *Evolution) SeenFrom(v ir.Value, b ir.Block) expr.Expr {
	return ev.seenAcross(v, flow.Edge{From: b, To: b})
}

// seenAcross returns v's expression after an edge. Loops left on the way are replaced by their exit values, and if there
// is none v stays a leaf, so that no expression holds a recurrence of a loop that it is not in.
func (ev *Evolution) seenAcross(v ir.Value, edge flow.Edge) expr.Expr {
	g, l := ev.G, ev.G.LoopOfValue(v)
	if !ev.Reached(l) {
		return ev.X.Unknown(v)
	}
	inside := ev.Of(v)
	e := inside
	for ; !g.InLoop(l, edge.To); l = g.Parent(l) {
		if ev.X.DefinedBefore(e, l) {
			continue
		}
		if e = ev.afterLoop(e, l, ev.CountOnArrival(l, edge)); e == expr.None || ev.X.Size(e) > maxExitSize {
			return ev.leafFor(v, inside)
		}
	}
	return e
}

// leafFor returns v as a leaf. If its nest is closed, its range has been published already.
func (ev *Evolution) leafFor(v ir.Value, e expr.Expr) expr.Expr {
	if ev.open == flow.NoLoop || !ev.G.Contains(ev.open, ev.G.LoopOfValue(v)) {
		return ev.X.Unknown(v)
	}
	return ev.standIn(v, e)
}

// CountOnArrival returns the backedges that l has taken by the time an edge beyond it is passed, or None. When that tells
// which exit was taken, the other exits do not matter.
func (ev *Evolution) CountOnArrival(l flow.Loop, edge flow.Edge) expr.Expr {
	info, exits := &ev.loops[l], ev.G.Exits(l)
	if info.state != finished {
		return expr.None
	}
	first, tries := 0, behaviour.MaxConjuncts
	if ev.G.LoopOf(edge.From) == l {
		first = max(0, int(ev.blocks[ev.G.Index(edge.From)].exit)-1)
	} else if preds := ev.G.Preds(edge.From); len(preds) == 1 && ev.G.LoopOf(preds[0]) == l {
		first = max(0, int(ev.blocks[ev.G.Index(preds[0])].exit)-1)
	}
	for i := first; i < min(first+tries, len(info.ifTaken)) && len(exits) > 1; i++ {
		if taken := info.ifTaken[i]; taken != expr.None && (exits[i] == edge || ev.G.EdgeDominates(exits[i], edge.From)) {
			return taken
		}
	}
	if len(info.ifTaken) == 1 && info.ifTaken[0] != expr.None {
		return info.ifTaken[0]
	}
	return info.exact
}

// afterLoop returns e in l's last iteration, given the count or None. A leaf that has no closed form stays, and means its
// last value. It gives None if a recurrence would remain.
func (ev *Evolution) afterLoop(e expr.Expr, l flow.Loop, count expr.Expr) expr.Expr {
	if count == expr.None || ev.X.Size(count) > proof.MaxSize {
		if ev.X.Innermost(e) >= l {
			return expr.None
		}
		return e
	}
	return ev.atIteration(e, l, count, MaxValueDepth)
}

// atIteration returns e in iteration k of l, which does run.
func (ev *Evolution) atIteration(e expr.Expr, l flow.Loop, k expr.Expr, depth int) expr.Expr {
	x := ev.X
	return ev.Transform(e, ev.Entry(l), func(part expr.Expr) (expr.Expr, bool) {
		switch {
		case x.DefinedBefore(part, l):
			return part, true
		case x.Kind(part) == expr.AddRec:
			if x.Loop(part) != l {
				return expr.None, true
			}
			return x.AtIteration(part, l, k), true
		case x.Kind(part).IsEntry() && depth < MaxValueDepth:
			return expr.None, true
		case x.Kind(part) == expr.Unknown:
			if closed := ev.leafAtIteration(x.Value(part), l, k, depth); closed != expr.None {
				return closed, true
			}
			// Only in the last iteration does a leaf stand for its own value.
			if depth < MaxValueDepth {
				return expr.None, true
			}
		}
		return part, false
	})
}

func (ev *Evolution) leafAtIteration(v ir.Value, l flow.Loop, k expr.Expr, depth int) expr.Expr {
	x := ev.X
	if turns, constant := x.Unsigned(k); constant {
		if value, ok := ev.simulate(x.Unknown(v), l, turns); ok {
			return x.Const(value, ev.Width(v))
		}
	}
	phi := ev.HeaderPhi(v)
	if phi == nil || ev.G.LoopOfValue(v) != l || phi.Following == expr.None || depth == 0 {
		return expr.None
	}
	if x.Is(k, 0) {
		return phi.First
	}
	if x.Contains(phi.Following, x.Unknown(v)) {
		return expr.None
	}
	previous := ev.atIteration(phi.Following, l, x.Plus(k, -1), depth-1)
	if previous == expr.None || x.Size(previous) > proof.MaxSize {
		return expr.None
	}
	return x.Select(ev.SimplifyCondition(x.ICmp(ir.EQ, k, x.Int(0, x.Bits(k))), ev.Entry(l)), phi.First, previous)
}

// ExitValue returns the integer or pointer v in l's last iteration, given its count or None, in terms of what is
// invariant in l. It gives None if there is no such expression.
func (ev *Evolution) ExitValue(v ir.Value, l flow.Loop, count expr.Expr) expr.Expr {
	e := ev.Of(v)
	if !ev.G.Contains(l, ev.G.LoopOfValue(v)) {
		if ev.X.Invariant(e, l) {
			return e
		}
		return expr.None
	}
	for inner := ev.G.LoopOfValue(v); inner != l && e != expr.None; inner = ev.G.Parent(inner) {
		if !ev.X.DefinedBefore(e, inner) {
			// A run may leave both loops at once, so only a count for all of the inner loop's exits will do.
			e = ev.afterLoop(e, inner, ev.loops[inner].exact)
		}
	}
	if e != expr.None {
		e = ev.afterLoop(e, l, count)
	}
	if e == expr.None || !ev.X.DefinedBefore(e, l) {
		return expr.None
	}
	return e
}
