package evolution

import (
	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/scev/proof"
)

func (ev *Evolution) publishGuards(b ir.Block) {
	info, generation := &ev.blocks[ev.G.Index(b)], ev.loops[ev.G.LoopOf(b)].generation
	if info.guarded == generation {
		return
	}
	info.guarded = generation
	if preds := ev.G.Preds(b); len(preds) == 1 {
		ev.publishEdge(preds[0], b)
	}
	for v := ev.F.First(b); v != 0; v = ev.F.Next(v) {
		if ev.F.Op(v) == ir.OpCall && (ev.F.Intrinsic(v) == ir.Assume || ev.F.Intrinsic(v) == ir.Guard) &&
			len(ev.F.CallArgs(v)) > 0 && ev.F.Type(ev.F.Arg(v, 0)) == ir.I1 {
			ev.publishCondition(ev.F.Arg(v, 0), true, flow.Edge{From: b, To: b}, ev.After(v))
		}
	}
}

// publishEdge publishes what taking an edge shows. Branching on poison is undefined, so the tested values equal their
// expressions.
func (ev *Evolution) publishEdge(from, to ir.Block) {
	if from == 0 || len(ev.G.Succs(from)) < 2 {
		return
	}
	f, edge, since := ev.F, flow.Edge{From: from, To: to}, ev.ScopeOf(from, to)
	if cond, yes, _ := f.CondBr(f.Last(from)); cond != 0 {
		ev.publishCondition(cond, yes == to, edge, since)
	} else if f.Op(f.Last(from)) == ir.OpSwitch {
		for _, c := range ev.SwitchConditions(edge, true) {
			ev.facts.PublishTested(c, since, true)
		}
	}
}

func (ev *Evolution) publishCondition(cond ir.Value, want bool, edge flow.Edge, since proof.Point) {
	f := ev.F
	ev.B.Conjuncts(cond, want, flow.NoLoop, func(part ir.Value, want bool) {
		if f.Op(part) != ir.OpICmp {
			ev.facts.PublishTested(ev.AsComparison(ev.seenAcross(part, edge), want), since, true)
			return
		}
		c := proof.Compare(f.Pred(part), ev.seenAcross(f.Arg(part, 0), edge), ev.seenAcross(f.Arg(part, 1), edge))
		if !want {
			c = c.Inverse()
		}
		ev.facts.PublishTested(c, since, true)
		if f.Flags(part).Has(ir.SameSign) && c.Pred.IsUnsigned() {
			ev.facts.Publish(proof.Compare(c.Pred.Signed(), c.Left, c.Right), since)
		}
		for _, operand := range f.Args(part) {
			ev.publishExactness(operand, edge, since)
		}
	})
}

// publishExactness turns "v is not poison" into a bound on n, where v is n + c with a no-wrap flag.
func (ev *Evolution) publishExactness(v ir.Value, edge flow.Edge, since proof.Point) {
	f := ev.F
	if f.Op(v) != ir.OpAdd || !f.Flags(v).Has(ir.NSW) {
		return
	}
	c, constant := f.Int(f.Arg(v, 1))
	n, bits := ev.seenAcross(f.Arg(v, 0), edge), ev.Width(v)
	if !constant || ev.X.Kind(n) == expr.AddRec {
		return
	}
	if c.Sign() > 0 {
		ev.facts.Publish(proof.Compare(ir.SLE, n, ev.X.Const(apint.MaxSigned(bits).Sub(c), bits)), since)
	} else {
		ev.facts.Publish(proof.Compare(ir.SGE, n, ev.X.Const(apint.MinSigned(bits).Sub(c), bits)), since)
	}
}

// Assume publishes the conditions of a what-if question for the whole function.
func (ev Builder) Assume(conditions []expr.Expr) {
	x := ev.X
	for _, cond := range conditions {
		switch kind := x.Kind(cond); {
		case x.Innermost(cond) != flow.NoLoop:
		case kind == expr.UMin || kind == expr.SeqUMin:
			ev.Assume(x.Args(cond))
		default:
			ev.facts.Publish(ev.AsComparison(cond, true), proof.AtStart(ev.F.Entry()))
		}
	}
}

// PublishIndexSigns states that an index is not negative where an address that is both nusw and nuw, and is used, shows it.
func (ev Builder) PublishIndexSigns(l flow.Loop) (published bool) {
	f, latch := ev.F, ev.G.Latch(l)
	for b := range ev.G.OwnBlocks(l) {
		for v := f.First(b); v != 0 && latch != 0; v = f.Next(v) {
			if f.Op(v) != ir.OpGEP || ev.B.Used(v) == 0 || !f.Flags(v).Has(ir.NUSW|ir.NUW) || !f.Type(v).IsPointer() {
				continue
			}
			for step := range f.GEPSteps(v) {
				if step.Index != 0 && step.Scale != 0 && ev.Width(step.Index) == ev.Width(v) && ev.X.IsAffine(ev.SeenFrom(step.Index, b), l) {
					ev.facts.Publish(proof.Compare(ir.SGE, ev.SeenFrom(step.Index, b), ev.X.Int(0, ev.Width(v))), proof.OnEdge(latch, ev.G.Header(l)))
					published = true
				}
			}
		}
	}
	return published
}
