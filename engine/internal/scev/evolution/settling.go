package evolution

import (
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/scev/proof"
)

// stepOf returns next - self, taken inside the sides of a select, or None.
func (ev *Evolution) stepOf(next, self expr.Expr) expr.Expr {
	x := ev.X
	if x.Kind(next) != expr.Select || x.Size(next) > proof.MaxChoiceSize {
		return x.Sub(next, self)
	}
	yes, no := ev.stepOf(x.Arg(next, 1), self), ev.stepOf(x.Arg(next, 2), self)
	if yes == expr.None || no == expr.None {
		return expr.None
	}
	return x.Select(x.Arg(next, 0), yes, no)
}

// settlingStep solves a phi whose first step differs from all the others, as an iterator's does that skips on its first call:
//
//	for (skip = a; ...; skip = b) p += f(skip);
//
// With d the first step and e the later one, p is {start + d,+,e} less the step that it is about to take. That is an
// identity of wrapping arithmetic. It mentions each step before p has taken it, so neither may be poison.
func (ev *Evolution) settlingStep(phi *Phi, step expr.Expr, l flow.Loop) expr.Expr {
	x := ev.X
	if x.Size(step) > proof.MaxChoiceSize || x.Innermost(step) >= l || x.Contains(step, x.Unknown(phi.Value)) {
		return expr.None
	}
	later := ev.InNextIteration(step, l)
	if later == expr.None || !x.DefinedBefore(later, l) {
		return expr.None
	}
	first := ev.InFirstIteration(step, l)
	if first == expr.None || ev.MayBePoison(first, l) || ev.MayBePoison(later, l) {
		return expr.None
	}
	return x.Sub(x.AddRec(l, x.Add(phi.First, first), later), step)
}
