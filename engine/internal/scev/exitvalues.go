package scev

import (
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// An exit value is the value in the last iteration, whose number is the count of backedges. A header phi then holds its
// backedge input of the iteration before, or its start if there was none. There is no other route out of a loop.

// seenFrom returns v's expression for a use in block b.
func (a *Analysis) seenFrom(v ir.Value, b ir.Block) expr.Expr {
	return a.seenAcross(v, flow.Edge{From: b, To: b})
}

// seenAcross returns v's expression after an edge. Loops left on the way are replaced by their exit values, and if there
// is none v stays a leaf, so that no expression holds a recurrence of a loop that it is not in.
func (a *Analysis) seenAcross(v ir.Value, edge flow.Edge) expr.Expr {
	g, l := a.G, a.G.LoopOfValue(v)
	if a.loops[l].state == unvisited {
		a.loops[a.current].waited = true
		return a.X.Unknown(v)
	}
	inside := a.value(v)
	e := inside
	for ; !g.InLoop(l, edge.To); l = g.Parent(l) {
		if a.X.DefinedBefore(e, l) {
			continue
		}
		if e = a.afterLoop(e, l, a.countOnArrival(l, edge)); e == expr.None || a.X.Size(e) > maxExitSize {
			return a.leafFor(v, inside)
		}
	}
	return e
}

// leafFor returns v as a leaf. Once the schedule is over it must publish nothing more.
func (a *Analysis) leafFor(v ir.Value, e expr.Expr) expr.Expr {
	if a.frozen {
		return a.X.Unknown(v)
	}
	return a.standIn(v, e)
}

// countOnArrival returns the backedges that l has taken by the time an edge beyond it is passed, or None. When that tells
// which exit was taken, the other exits do not matter.
func (a *Analysis) countOnArrival(l flow.Loop, edge flow.Edge) expr.Expr {
	info, exits := &a.loops[l], a.G.Exits(l)
	if info.state != finished {
		return expr.None
	}
	first, tries := 0, maxConjuncts
	if a.G.LoopOf(edge.From) == l {
		first = max(0, int(a.blocks[a.G.Index(edge.From)].exit)-1)
	} else if preds := a.G.Preds(edge.From); len(preds) == 1 && a.G.LoopOf(preds[0]) == l {
		first = max(0, int(a.blocks[a.G.Index(preds[0])].exit)-1)
	}
	for i := first; i < min(first+tries, len(info.exits)) && len(exits) > 1; i++ {
		if taken := info.exits[i].ifTaken; taken != expr.None && (exits[i] == edge || a.G.EdgeDominates(exits[i], edge.From)) {
			return taken
		}
	}
	if len(info.exits) == 1 && info.exits[0].ifTaken != expr.None {
		return info.exits[0].ifTaken
	}
	return info.count.Exact
}

// afterLoop returns e in l's last iteration, given the count or None. A leaf that has no closed form stays, and means its
// last value. It gives None if a recurrence would remain.
func (a *Analysis) afterLoop(e expr.Expr, l flow.Loop, count expr.Expr) expr.Expr {
	if count == expr.None || a.X.Size(count) > maxSize {
		if a.X.Innermost(e) >= l {
			return expr.None
		}
		return e
	}
	return a.atIteration(e, l, count, maxValueDepth)
}

// atIteration returns e in iteration k of l, which does run.
func (a *Analysis) atIteration(e expr.Expr, l flow.Loop, k expr.Expr, depth int) expr.Expr {
	x := a.X
	return a.transform(e, a.entry(l), func(part expr.Expr) (expr.Expr, bool) {
		switch {
		case x.DefinedBefore(part, l):
			return part, true
		case x.Kind(part) == expr.AddRec:
			if x.Loop(part) != l {
				return expr.None, true
			}
			return x.AtIteration(part, l, k), true
		case x.Kind(part) == expr.Unknown:
			if closed := a.leafAtIteration(x.Value(part), l, k, depth); closed != expr.None {
				return closed, true
			}
			// Only in the last iteration does a leaf stand for its own value.
			if depth < maxValueDepth {
				return expr.None, true
			}
		}
		return part, false
	})
}

func (a *Analysis) leafAtIteration(v ir.Value, l flow.Loop, k expr.Expr, depth int) expr.Expr {
	x := a.X
	if turns, constant := x.Unsigned(k); constant {
		if value, ok := a.simulate(x.Unknown(v), l, turns); ok {
			return x.Const(value, a.bits(v))
		}
	}
	phi := a.headerPhi(v)
	if phi == nil || a.G.LoopOfValue(v) != l || phi.following == expr.None || depth == 0 {
		return expr.None
	}
	if x.Is(k, 0) {
		return phi.first
	}
	if x.Contains(phi.following, x.Unknown(v)) {
		return expr.None
	}
	previous := a.atIteration(phi.following, l, x.Plus(k, -1), depth-1)
	if previous == expr.None || x.Size(previous) > maxSize {
		return expr.None
	}
	return x.Select(a.simplifyCondition(x.ICmp(ir.EQ, k, x.Int(0, x.Bits(k))), a.entry(l)), phi.first, previous)
}
