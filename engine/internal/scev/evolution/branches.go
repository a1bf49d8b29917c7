package evolution

import (
	"scevscript/engine/internal/behaviour"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/scev/proof"
)

// ComparisonOf returns what holds in b if the i1 cond has the wanted value, and the compared values if cond is an icmp.
func (ev *Evolution) ComparisonOf(cond ir.Value, want bool, b ir.Block) (c proof.Comparison, values [2]ir.Value) {
	f := ev.F
	if f.Op(cond) != ir.OpICmp || ev.Width(f.Arg(cond, 0)) > proof.MaxBits {
		return ev.AsComparison(ev.SeenFrom(cond, b), want), values
	}
	values = [2]ir.Value{f.Arg(cond, 0), f.Arg(cond, 1)}
	c = proof.Compare(f.Pred(cond), ev.SeenFrom(values[0], b), ev.SeenFrom(values[1], b))
	if !want {
		c = c.Inverse()
	}
	return c, values
}

// SwitchConditions returns comparisons that together say that a switch takes an edge, or that it does not. It gives none
// if that needs an "or", or too many.
func (ev *Evolution) SwitchConditions(edge flow.Edge, taken bool) []proof.Comparison {
	terminator := ev.F.Last(edge.From)
	cases, targets := ev.F.Cases(terminator)
	if len(cases) > behaviour.MaxConjuncts {
		return nil
	}
	viewer := edge
	if !taken {
		viewer.To = edge.From
	}
	tested := ev.seenAcross(ev.F.Arg(terminator, 0), viewer)
	// The default is on one side of the question; the cases on the other side decide it.
	defaultIsWanted := (ev.F.Targets(terminator)[0] == edge.To) == taken
	var conditions []proof.Comparison
	for i, value := range cases {
		if wanted := (targets[i] == edge.To) == taken; wanted != defaultIsWanted {
			conditions = append(conditions, proof.Compare(ir.NE, tested, ev.Of(value)))
		}
	}
	switch {
	case defaultIsWanted:
		return conditions
	case len(conditions) == 1:
		return []proof.Comparison{conditions[0].Inverse()}
	}
	return nil
}

// EdgeCondition returns the i1 that says that a branch takes an edge, or None.
func (ev *Evolution) EdgeCondition(edge flow.Edge) expr.Expr {
	x, f, terminator := ev.X, ev.F, ev.F.Last(edge.From)
	switch cond, yes, no := f.CondBr(terminator); {
	case f.Op(terminator) == ir.OpBr && (cond == 0 || yes == no):
		return x.Bool(true)
	case cond != 0 && yes == edge.To:
		return ev.SeenFrom(cond, edge.From)
	case cond != 0:
		return x.Not(ev.SeenFrom(cond, edge.From))
	case f.Op(terminator) != ir.OpSwitch:
		return expr.None
	}
	for _, taken := range [2]bool{true, false} {
		if conditions := ev.SwitchConditions(edge, taken); conditions != nil {
			all := x.Bool(true)
			for _, c := range conditions {
				all = x.MinMax(expr.UMin, all, x.ICmp(c.Pred, ev.SeenFrom(f.Arg(terminator, 0), edge.From), c.Right))
			}
			return x.Select(x.Bool(taken), all, x.Not(all))
		}
	}
	return expr.None
}
