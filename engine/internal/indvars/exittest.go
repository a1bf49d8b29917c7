package indvars

import (
	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// rewriteExitTests turns each counted exit of l into "counter != limit", where the limit is the
// counter's value in the iteration that takes the exit. Strength reduction can move such a test to
// any other counter, and a variable that only served the old test dies.
//
// The new branch is on no new poison. The limit is made of what the old test compared and of the
// counter's start; the counter is the one that the old test compared, or one that is never poison.
func (s *simplifier) rewriteExitTests(l flow.Loop) {
	var spare ir.Value
	searched := false
	for _, counted := range s.a.StrictCount(l).Exits {
		e, ok := s.openExit(l, counted.From)
		if !ok || counted.Exact == expr.None {
			continue
		}
		t, ok := s.testOf(l, e)
		if !ok || s.f.NumUses(t.compare) > 1 {
			continue
		}
		if s.servesOnlyTest(l, t) {
			if !searched {
				spare, searched = s.spareCounter(l), true
			}
			if spare != 0 && s.g.Available(s.f, spare, s.f.Before(e.branch)) && s.testAgainstCount(l, e, spare, counted.Exact) {
				continue
			}
		}
		if !t.pred.IsEquality() && !s.testAgainstCount(l, e, t.variable, counted.Exact) {
			s.decline(l, costlyLimit)
		}
	}
}

// servesOnlyTest reports whether the variable of t is a counter that nothing else needs.
func (s *simplifier) servesOnlyTest(l flow.Loop, t test) bool {
	f, phi := s.f, t.variable
	if f.Op(phi) != ir.OpPhi && len(f.Args(phi)) > 0 {
		phi = f.Arg(phi, 0)
	}
	if f.Op(phi) != ir.OpPhi || f.BlockOf(phi) != s.g.Header(l) {
		return false
	}
	c, ok := s.counterOf(l, phi)
	return ok && (t.variable == phi || t.variable == c.next) && f.NumUses(phi)+f.NumUses(c.next) == 3
}

// spareCounter returns the increment of a counter of l that is needed anyway and is never poison.
// A flag on it must be proved: that the program does not use a wrapped value says nothing of the last.
func (s *simplifier) spareCounter(l flow.Loop) ir.Value {
	for phi := range s.f.Phis(s.g.Header(l)) {
		c, ok := s.counterOf(l, phi)
		if !ok || !s.f.Type(phi).IsInt() || !s.feedsEffect(phi) || !s.expander.NotPoison(c.start, s.entry(l)) {
			continue
		}
		if step, ok := s.f.Int64(c.step); ok && (step == 1 || step == -1) && s.f.Flags(c.next) == s.provedFlags(l, c) {
			return c.next
		}
	}
	return 0
}

// testAgainstCount makes e leave when variable has the value that it has in iteration count.
func (s *simplifier) testAgainstCount(l flow.Loop, e exit, variable ir.Value, count expr.Expr) bool {
	rec, entry := s.of(variable), s.entry(l)
	if !s.x.IsAffine(rec, l) || !s.reachesLimitOnce(rec, count, entry) {
		return false
	}
	// The limit of a longer stride needs rounding, which a short inner loop does not earn back.
	budget := 0
	if step, _ := s.x.Constant(s.x.Step(rec)); step.Abs().Is(1) {
		budget = maxCheapCost
	}
	last := s.x.AtIteration(rec, l, count)
	if s.x.Bits(count) < s.x.Bits(rec) {
		last = s.a.Simplify(last, entry) // the count is simple already, but its extension is new
	}
	if !s.isAffordable(last, entry, budget) || !s.allows(l, rewrittenTest) {
		return false
	}
	limit := s.compute(last, entry, s.f.Type(variable), s.f.Hint(variable, "limit"))
	if limit == 0 {
		return false
	}
	s.setTest(e, e.branch, ir.NE, variable, limit)
	s.count(l, rewrittenTest)
	return true
}

// reachesLimitOnce reports whether rec differs in every earlier iteration from its value in
// iteration count: so it does if it travels less than the whole range of its type.
func (s *simplifier) reachesLimitOnce(rec, count expr.Expr, entry ir.Value) bool {
	step, ok := s.x.Constant(s.x.Step(rec))
	if !ok || step.IsZero() {
		return false
	}
	bits := s.x.Bits(rec)
	if step.Abs().Is(1) && s.x.Bits(count) <= bits {
		return true
	}
	return s.a.RangeAt(count, entry).U.Hi.Mul(step.Abs()).Less(apint.Pow2(bits))
}
