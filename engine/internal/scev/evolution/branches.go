package evolution

import (
	"slices"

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
	if taken {
		return ev.switchConditions(edge, true, edge)
	}
	return ev.switchConditions(edge, false, flow.Edge{From: edge.From, To: edge.From})
}

// SwitchedOn returns what a switch compares with its cases, or the two sides of the three-way comparison that this is.
func (ev *Evolution) SwitchedOn(terminator ir.Value) [2]ir.Value {
	f, tested := ev.F, ev.F.Arg(terminator, 0)
	cases, _ := f.Cases(terminator)
	if id := f.Intrinsic(tested); id != ir.SCmp && id != ir.UCmp || ev.Width(f.Arg(tested, 0)) > proof.MaxBits ||
		ev.G.LoopOfValue(tested) != ev.G.LoopOfValue(terminator) || slices.ContainsFunc(cases, func(c ir.Value) bool {
		n, small := f.Int64(c)
		return !small || n < -1 || n > 1
	}) {
		return [2]ir.Value{tested}
	}
	return [2]ir.Value{f.Arg(tested, 0), f.Arg(tested, 1)}
}

// misses returns the comparison that says that a switch does not take one of its cases.
func (ev *Evolution) misses(terminator, value ir.Value, viewer flow.Edge) proof.Comparison {
	sides := ev.SwitchedOn(terminator)
	if sides[1] == 0 {
		return proof.Compare(ir.NE, ev.seenAcross(sides[0], viewer), ev.Of(value))
	}
	order, _ := ev.F.Int64(value)
	atMost := proof.LessOrEqual(ev.F.Intrinsic(ev.F.Arg(terminator, 0)) == ir.SCmp)
	return proof.Compare([]ir.Predicate{atMost.Swapped(), ir.NE, atMost}[order+1], ev.seenAcross(sides[0], viewer), ev.seenAcross(sides[1], viewer))
}

func (ev *Evolution) switchConditions(edge flow.Edge, taken bool, viewer flow.Edge) []proof.Comparison {
	terminator := ev.F.Last(edge.From)
	cases, targets := ev.F.Cases(terminator)
	if len(cases) > behaviour.MaxConjuncts {
		return nil
	}
	// The default is on one side of the question; the cases on the other side decide it.
	defaultIsWanted := (ev.F.Targets(terminator)[0] == edge.To) == taken
	var conditions []proof.Comparison
	for i, value := range cases {
		if wanted := (targets[i] == edge.To) == taken; wanted != defaultIsWanted {
			conditions = append(conditions, ev.misses(terminator, value, viewer))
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
		if conditions := ev.switchConditions(edge, taken, flow.Edge{From: edge.From, To: edge.From}); conditions != nil {
			all := x.Bool(true)
			for _, c := range conditions {
				all = x.MinMax(expr.UMin, all, x.ICmp(c.Pred, c.Left, c.Right))
			}
			return x.Select(x.Bool(taken), all, x.Not(all))
		}
	}
	return expr.None
}
