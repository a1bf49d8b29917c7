package evolution

import (
	"slices"

	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/scev/proof"
)

// maxStayingExits limits the exits whose tests are supposed.
const maxStayingExits = 6

// Staying supposes the exit tests of l that a run has passed in this iteration when it comes to b. With through, b's own
// count too.
func (ev *Evolution) Staying(l flow.Loop, b ir.Block, through bool) proof.Premises {
	return ev.suppose(ev.stayingTests(l, b, through), b)
}

func (ev *Evolution) suppose(tests []expr.Expr, b ir.Block) proof.Premises {
	premises := ev.Suppose(proof.AtEnd(b))
	for _, cond := range tests {
		premises = premises.Refuelled().And(cond)
	}
	return premises.Refuelled()
}

func (ev *Evolution) stayingTests(l flow.Loop, b ir.Block, through bool) (tests []expr.Expr) {
	exits := ev.G.Exits(l)
	for _, exit := range exits[:min(len(exits), maxStayingExits)] {
		if ev.G.LoopOf(exit.From) != l || !ev.G.Dominates(exit.From, b) || exit.From == b && !through {
			continue
		}
		if cond, yes, _ := ev.F.CondBr(ev.F.Last(exit.From)); cond != 0 {
			ev.B.Conjuncts(cond, yes != exit.To, l, func(part ir.Value, want bool) {
				tests = append(tests, ev.UnfoldCondition(part, want, exit.From, l))
			})
		} else if taken := ev.EdgeCondition(exit); taken != expr.None {
			tests = append(tests, ev.Unfold(ev.X.Not(taken), l))
		}
	}
	return tests
}

// stayingMemo holds the tests on the way through one latch, for one round of solving phis.
type stayingMemo struct {
	latch    ir.Block
	tests    []expr.Expr
	premises *proof.Premises // made on first need
}

// givenStaying simplifies e, a phi's next value, which is wanted only when latch takes its backedge: a step of zext(i < n)
// is 1 in a loop that goes on only while i < n. Merges are unfolded only for a phi that the tests speak of.
func (ev *Evolution) givenStaying(e expr.Expr, phi *Phi, l flow.Loop, latch ir.Block) expr.Expr {
	if ev.caseless {
		return e
	}
	x := ev.X
	merges := x.Any(e, func(part expr.Expr) bool {
		v := x.Value(part)
		return ev.F.Op(v) == ir.OpPhi && ev.G.LoopOfValue(v) == l && ev.HeaderPhi(v) == nil
	})
	if !merges && !ev.HasChoice(e) && (x.Type(e) != ir.I1 || x.Kind(e) == expr.Constant) {
		return e
	}
	memo := &ev.staying
	if memo.latch != latch {
		*memo = stayingMemo{latch: latch, tests: ev.stayingTests(l, latch, true)}
	}
	tested := func(part expr.Expr) bool {
		return slices.ContainsFunc(memo.tests, func(test expr.Expr) bool { return x.Contains(test, part) })
	}
	switch {
	case tested(x.Unknown(phi.Value)) || x.Type(e) == ir.I1:
		e = ev.Unfold(e, l)
	case !x.Any(e, func(part expr.Expr) bool { return x.Type(part) == ir.I1 && (tested(part) || tested(x.Not(part))) }):
		return e
	}
	if memo.premises == nil {
		premises := ev.suppose(memo.tests, latch)
		memo.premises = &premises
	}
	return memo.premises.Refuelled().Fold(e)
}

// InFirstIteration returns e as it is when l is entered, or None.
func (ev *Evolution) InFirstIteration(e expr.Expr, l flow.Loop) expr.Expr {
	return ev.shifted(e, l, ev.X.Start, func(phi *Phi) expr.Expr { return phi.First })
}

// InNextIteration returns what e will be in the next iteration of l, given that there is one, in terms of this one. It
// gives None if that depends on something that the next iteration computes.
func (ev *Evolution) InNextIteration(e expr.Expr, l flow.Loop) expr.Expr {
	return ev.shifted(e, l, ev.X.PostInc, func(phi *Phi) expr.Expr { return phi.unfolded })
}

func (ev *Evolution) shifted(e expr.Expr, l flow.Loop, recurrence func(expr.Expr) expr.Expr, unsolved func(*Phi) expr.Expr) expr.Expr {
	x := ev.X
	return ev.Transform(e, ev.Entry(l), func(part expr.Expr) (expr.Expr, bool) {
		switch phi := ev.HeaderPhi(x.Value(part)); {
		case x.DefinedBefore(part, l):
			return part, true
		case x.Loop(part) == l:
			return recurrence(part), true
		case len(x.Args(part)) > 0 && x.Kind(part) != expr.AddRec:
			return part, false
		case phi != nil && ev.G.LoopOfValue(phi.Value) == l:
			return unsolved(phi), true
		}
		return expr.None, true
	})
}

// WhileStaying returns a recurrence that an unsolved phi equals in the iterations that take a backedge, or None. It need not
// in the last, as with a counter that stops at its bound and sets a flag for the next test. Both the iteration before and
// this one have passed their tests, so the step may be simplified by either.
func (ev *Evolution) WhileStaying(phi *Phi, l flow.Loop) expr.Expr {
	x, latch := ev.X, ev.G.Latch(l)
	if latch == 0 || phi.unfolded == expr.None || !ev.HasChoice(phi.unfolded) {
		return expr.None
	}
	premises := ev.Staying(l, latch, true)
	for _, cond := range premises.Conditions() {
		if next := ev.InNextIteration(cond, l); next != expr.None {
			premises = premises.Refuelled().And(next)
		}
	}
	if step := x.Sub(premises.Refuelled().Fold(phi.unfolded), x.Unknown(phi.Value)); step != expr.None {
		return x.AddRec(l, phi.First, step)
	}
	return expr.None
}
