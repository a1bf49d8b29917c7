package scev

import (
	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// publishGuards publishes what holds in b because of the one edge that leads there, and because of its assumes.
func (a *Analysis) publishGuards(b ir.Block) {
	info, generation := &a.blocks[a.G.Index(b)], a.loops[a.G.LoopOf(b)].generation
	if info.guarded == generation {
		return
	}
	info.guarded = generation
	if preds := a.G.Preds(b); len(preds) == 1 {
		a.publishEdge(preds[0], b)
	}
	for v := a.F.First(b); v != 0; v = a.F.Next(v) {
		if a.F.Op(v) == ir.OpCall && (a.F.Intrinsic(v) == ir.Assume || a.F.Intrinsic(v) == ir.Guard) &&
			len(a.F.CallArgs(v)) > 0 && a.F.Type(a.F.Arg(v, 0)) == ir.I1 {
			after := a.before(v)
			after.position++
			a.publishCondition(a.F.Arg(v, 0), true, flow.Edge{From: b, To: b}, after)
		}
	}
}

// scopeOf returns the first point of all that an edge dominates.
func (a *Analysis) scopeOf(from, to ir.Block) point {
	if len(a.G.Preds(to)) == 1 || a.G.IsHeader(to) && a.G.Entering(a.G.LoopOf(to)) == from {
		return point{block: to}
	}
	return onEdge(from, to)
}

// publishEdge publishes what taking an edge shows. Branching on poison is undefined, so the tested values equal their
// expressions.
func (a *Analysis) publishEdge(from, to ir.Block) {
	if from == 0 || len(a.G.Succs(from)) < 2 {
		return
	}
	f, edge, since := a.F, flow.Edge{From: from, To: to}, a.scopeOf(from, to)
	if cond, yes, _ := f.CondBr(f.Last(from)); cond != 0 {
		a.publishCondition(cond, yes == to, edge, since)
	} else if f.Op(f.Last(from)) == ir.OpSwitch {
		for _, c := range a.switchConditions(edge, true) {
			a.record(c, since, true)
		}
	}
}

// switchConditions returns comparisons that together say that a switch takes an edge, or that it does not. It gives none
// if that needs an "or", or too many.
func (a *Analysis) switchConditions(edge flow.Edge, taken bool) []comparison {
	terminator := a.F.Last(edge.From)
	cases, targets := a.F.Cases(terminator)
	if len(cases) > maxConjuncts {
		return nil
	}
	viewer := edge
	if !taken {
		viewer.To = edge.From
	}
	tested := a.seenAcross(a.F.Arg(terminator, 0), viewer)
	// The default is on one side of the question; the cases on the other side decide it.
	defaultIsWanted := (a.F.Targets(terminator)[0] == edge.To) == taken
	var conditions []comparison
	for i, value := range cases {
		if wanted := (targets[i] == edge.To) == taken; wanted != defaultIsWanted {
			conditions = append(conditions, comparison{ir.NE, tested, a.value(value)})
		}
	}
	switch {
	case defaultIsWanted:
		return conditions
	case len(conditions) == 1:
		return []comparison{conditions[0].inverse()}
	}
	return nil
}

func (a *Analysis) publishCondition(cond ir.Value, want bool, edge flow.Edge, since point) {
	f := a.F
	a.conjuncts(cond, want, flow.NoLoop, func(part ir.Value, want bool) {
		if f.Op(part) != ir.OpICmp {
			a.record(a.asComparison(a.seenAcross(part, edge), want), since, true)
			return
		}
		c := comparison{f.Pred(part), a.seenAcross(f.Arg(part, 0), edge), a.seenAcross(f.Arg(part, 1), edge)}
		if !want {
			c = c.inverse()
		}
		a.record(c, since, true)
		if f.Flags(part).Has(ir.SameSign) && c.pred.IsUnsigned() {
			a.publish(comparison{c.pred.Signed(), c.left, c.right}, since)
		}
		for _, operand := range f.Args(part) {
			a.publishExactness(operand, edge, since)
		}
	})
}

// publishExactness turns "v is not poison" into a bound on n, where v is n + c with a no-wrap flag.
func (a *Analysis) publishExactness(v ir.Value, edge flow.Edge, since point) {
	f := a.F
	if f.Op(v) != ir.OpAdd || !f.Flags(v).Has(ir.NSW) {
		return
	}
	c, constant := f.Int(f.Arg(v, 1))
	n, bits := a.seenAcross(f.Arg(v, 0), edge), a.bits(v)
	if !constant || a.X.Kind(n) == expr.AddRec {
		return
	}
	if c.Sign() > 0 {
		a.publish(comparison{ir.SLE, n, a.X.Const(apint.MaxSigned(bits).Sub(c), bits)}, since)
	} else {
		a.publish(comparison{ir.SGE, n, a.X.Const(apint.MinSigned(bits).Sub(c), bits)}, since)
	}
}

// assume publishes the conditions of a what-if question for the whole function.
func (a *Analysis) assume(conditions []expr.Expr) {
	x := a.X
	for _, cond := range conditions {
		switch kind := x.Kind(cond); {
		case x.Innermost(cond) != flow.NoLoop:
		case kind == expr.UMin || kind == expr.SeqUMin:
			a.assume(x.Args(cond))
		default:
			a.publish(a.asComparison(cond, true), point{block: a.F.Entry()})
		}
	}
}
