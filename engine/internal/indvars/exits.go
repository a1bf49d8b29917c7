package indvars

import (
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/scev"
)

// An exit is a two-way branch in one of a loop's own blocks that leaves it on one side.
type exit struct {
	branch         ir.Value
	target         ir.Block
	stays          bool // the condition's value that keeps the loop going
	everyIteration bool // no backedge is taken without passing it
}

func (s *simplifier) exitAt(l flow.Loop, from ir.Block) (exit, bool) {
	branch := s.f.Terminator(from)
	cond, ifTrue, ifFalse := s.f.CondBr(branch)
	stays := s.g.InLoop(l, ifTrue)
	if cond == 0 || s.g.LoopOf(from) != l || stays == s.g.InLoop(l, ifFalse) {
		return exit{}, false
	}
	e := exit{branch: branch, target: ifTrue, stays: stays, everyIteration: s.g.Dominates(from, s.g.Latch(l))}
	if stays {
		e.target = ifFalse
	}
	return e, true
}

// openExit is exitAt for a branch that is not yet decided.
func (s *simplifier) openExit(l flow.Loop, from ir.Block) (exit, bool) {
	e, ok := s.exitAt(l, from)
	return e, ok && !s.f.IsConst(s.f.Arg(e.branch, 0))
}

// decide makes e always or never taken.
func (s *simplifier) decide(e exit, taken bool) {
	s.setArg(e.branch, 0, s.f.ConstBool(e.stays != taken))
	s.decided = append(s.decided, e.branch)
}

// simplifyExits removes the exits of l that are never taken, and the backedge if that is never
// taken. It uses strict counts, which also bound a run that ends inside a call.
func (s *simplifier) simplifyExits(l flow.Loop) {
	count := s.a.StrictCount(l)
	runsOnce := count.Bounded && count.ConstantMax.IsZero()
	for i, counted := range count.Exits {
		e, ok := s.openExit(l, counted.From)
		switch {
		case !ok:
		case counted.Never || s.isPreempted(l, count.Exits, i):
			if s.allows(l, removedExit) {
				s.decide(e, false)
			}
		case e.everyIteration && s.x.Is(counted.Exact, 0), runsOnce && counted.From == s.g.Latch(l):
			if s.allows(l, removedBackedge) {
				s.decide(e, true)
				s.count(l, removedBackedge)
			}
		default:
			s.testFirstIterationOnly(l, e)
		}
	}
}

// isPreempted reports whether another exit is always taken before exit i can be: in an earlier
// iteration, or in the same one at an earlier point. A count may be poison if its test is never
// reached. In the first case exit i survives iteration 0, so the other test has run by the time it
// matters; in the second the other test comes first.
func (s *simplifier) isPreempted(l flow.Loop, exits []scev.Exit, i int) bool {
	mine, entry := exits[i], s.entry(l)
	if mine.Exact == expr.None {
		return false
	}
	for j := max(0, i-maxRivalExits); j < min(len(exits), i+maxRivalExits+1); j++ {
		rival := exits[j]
		if rival.From == mine.From || rival.Passes == expr.None || !s.g.Dominates(rival.From, s.g.Latch(l)) {
			continue
		}
		theirs, ours := s.sameWidth(rival.Passes, mine.Exact)
		if s.g.Dominates(rival.From, mine.From) {
			if s.a.Shows(ir.ULE, theirs, ours, entry) {
				return true
			}
		} else if s.a.Shows(ir.ULT, theirs, ours, entry) && s.a.Shows(ir.NE, ours, s.x.Int(0, s.x.Bits(ours)), entry) {
			return true
		}
	}
	return false
}

// sameWidth zero-extends the narrower of two counts.
func (s *simplifier) sameWidth(a, b expr.Expr) (expr.Expr, expr.Expr) {
	bits := max(s.x.Bits(a), s.x.Bits(b))
	return s.x.Resize(a, bits, false), s.x.Resize(b, bits, false)
}

// A test is the comparison "variable pred bound" that keeps a loop going at one exit.
type test struct {
	compare, variable, bound ir.Value
	pred                     ir.Predicate
}

// testOf matches an exit on a comparison between an affine recurrence of l and a value from outside.
func (s *simplifier) testOf(l flow.Loop, e exit) (test, bool) {
	f, compare := s.f, s.f.Arg(e.branch, 0)
	if f.Op(compare) != ir.OpICmp || s.loopOf(compare) != l || !e.everyIteration {
		return test{}, false
	}
	t := test{compare: compare, variable: f.Arg(compare, 0), bound: f.Arg(compare, 1), pred: f.Pred(compare)}
	if !e.stays {
		t.pred = t.pred.Inverse()
	}
	if s.g.Contains(l, s.loopOf(t.bound)) {
		t.variable, t.bound, t.pred = t.bound, t.variable, t.pred.Swapped()
	}
	return t, !s.g.Contains(l, s.loopOf(t.bound)) && s.x.IsAffine(s.of(t.variable), l)
}

// testFirstIterationOnly makes an exit's test invariant when the variable moves away from the bound
// without wrapping, as a falling index does from an array's length. The test fails in iteration 0 or
// never, and in iteration 0 the branch already depended on the two values that it now compares.
func (s *simplifier) testFirstIterationOnly(l flow.Loop, e exit) {
	t, ok := s.testOf(l, e)
	if !ok || t.pred.IsEquality() || !s.f.Type(t.variable).IsInt() || !s.recedes(t, e.branch) {
		return
	}
	first := s.x.Start(s.of(t.variable))
	if !s.isAffordable(first, s.entry(l), maxCheapCost) || !s.allows(l, hoistedTest) {
		return
	}
	if start := s.compute(first, s.entry(l), s.f.Type(t.variable), s.f.Hint(t.variable, "first")); start != 0 {
		s.setTest(e, s.entry(l), t.pred, start, t.bound)
		s.count(l, hoistedTest)
	}
}

// recedes reports whether t, once it holds, holds in every later iteration that reaches at.
func (s *simplifier) recedes(t test, at ir.Value) bool {
	rec := s.of(t.variable)
	step := s.a.Range(s.x.Step(rec)).S
	var want scev.Flags
	switch rises, falls := step.Lo.Sign() >= 0, step.Hi.Sign() <= 0; {
	case t.pred.IsSigned() && (t.pred.IsGreater() && rises || t.pred.IsLess() && falls):
		want = scev.NSW
	case t.pred.IsUnsigned() && t.pred.IsGreater():
		want = scev.NUW
	case t.pred.IsUnsigned() && falls:
		want = scev.NoUnderflow
	default:
		return false
	}
	return s.a.NoWrapAt(rec, at).Has(want)
}

// setTest makes e keep its loop going exactly when "left stay right" holds, which it tests before at.
func (s *simplifier) setTest(e exit, at ir.Value, stay ir.Predicate, left, right ir.Value) {
	if !e.stays {
		stay = stay.Inverse()
	}
	old, b := s.f.Arg(e.branch, 0), s.f.Builder(s.f.Before(at))
	s.setArg(e.branch, 0, b.ICmp(stay, left, right, s.f.Hint(old, "test")))
}
