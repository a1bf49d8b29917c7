package indvars

import (
	"slices"

	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/loopform"
)

// handsOn reports whether a value of l is used after it. In LCSSA form only exit phis can do that.
func (s *simplifier) handsOn(l flow.Loop) bool {
	for _, b := range s.g.ExitBlocks(l) {
		for phi := range s.f.Phis(b) {
			if s.f.NumUses(phi) > 0 && slices.ContainsFunc(s.f.Args(phi), func(v ir.Value) bool { return s.g.Contains(l, s.loopOf(v)) }) {
				return true
			}
		}
	}
	return false
}

// isDead reports whether all that l does is to choose an exit.
func (s *simplifier) isDead(l flow.Loop) bool {
	return s.does(DeleteLoops) && s.state[l].effectFree && !s.handsOn(l)
}

// foreseeDeletions marks the loops that will go, so that no work is spent on them.
func (s *simplifier) foreseeDeletions() {
	for l := range s.loops() {
		s.state[l].toDelete = s.state[s.g.Parent(l)].toDelete || s.isDead(l) && s.onlyOutcome(l) != flow.Edge{}
	}
}

// onlyOutcome returns an exit of l if all that can be taken lead to one block with the same values.
func (s *simplifier) onlyOutcome(l flow.Loop) flow.Edge {
	var only flow.Edge
	for _, e := range s.g.Exits(l) {
		switch {
		case s.isClosed(e):
		case only.From == 0:
			only = e
		case e.To != only.To:
			return flow.Edge{}
		}
	}
	if only.From == 0 {
		return only
	}
	for phi := range s.f.Phis(only.To) {
		value := s.f.Incoming(phi, only.From)
		for i, v := range s.f.Args(phi) {
			if v != value && s.f.NumUses(phi) > 0 && !s.isClosed(flow.Edge{From: s.f.Targets(phi)[i], To: only.To}) {
				return flow.Edge{}
			}
		}
	}
	return only
}

// isClosed reports whether a constant condition keeps an edge from being taken.
func (s *simplifier) isClosed(e flow.Edge) bool {
	keep := s.decidedTarget(s.f.Terminator(e.From))
	return keep != 0 && keep != e.To
}

// decidedTarget returns where a branch on a constant goes, and none for any other terminator.
func (s *simplifier) decidedTarget(branch ir.Value) ir.Block {
	cond, ifTrue, ifFalse := s.f.CondBr(branch)
	switch bit, ok := s.f.Int64(cond); {
	case !ok:
		return 0
	case bit == 0:
		return ifFalse
	}
	return ifTrue
}

// bypass leads the preheader of l straight to its only outcome. l ends and has no effect, so a run
// can tell only by undefined behaviour that is gone.
func (s *simplifier) bypass(l flow.Loop, outcome flow.Edge) {
	f := s.f
	loopform.ForgetVariables(s.f, s.g.Blocks(l), s.entry(l))
	for phi := range f.Phis(outcome.To) {
		value := f.Incoming(phi, outcome.From)
		if f.NumUses(phi) == 0 {
			value = f.Poison(f.Type(phi))
		}
		f.AddIncoming(phi, value, s.g.Preheader(l))
	}
	f.SetTarget(s.entry(l), 0, outcome.To)
}

// skipToLastIteration makes a dead loop with several outcomes take at once the exit that would
// end it, which is the first whose count is the loop's. Each test is reached only if the earlier
// ones pass in iteration 0, as they did before, so its count is not poison. The last exit is all
// that is left, and needs no test.
func (s *simplifier) skipToLastIteration(l flow.Loop) bool {
	exits, counts := s.countedExits(l)
	least, entry := s.a.StrictCount(l).Exact, s.entry(l)
	if len(exits) == 0 || least == expr.None || !s.isAffordable(least, entry, maxDeletionCost) || !s.allows(l, deletedLoop) {
		return false
	}
	last := len(exits) - 1
	operands := make([][2]ir.Value, last)
	for i := range operands {
		own, least := s.sameWidth(counts[i], least)
		t := s.x.Type(own)
		operands[i] = [...]ir.Value{s.compute(own, entry, t, "exit.count"), s.compute(least, entry, t, "count")}
		if slices.Contains(operands[i][:], 0) {
			return false
		}
	}
	loopform.ForgetVariables(s.f, s.g.Blocks(l), s.entry(l))
	for i, pair := range operands {
		s.setTest(exits[i], entry, ir.NE, pair[0], pair[1])
	}
	s.decide(exits[last], true)
	return true
}

// countedExits returns the exits of l that can be taken, in the order in which every iteration
// passes them, with their counts. It returns none unless all have counts that are worth computing.
func (s *simplifier) countedExits(l flow.Loop) (exits []exit, counts []expr.Expr) {
	for _, counted := range s.a.StrictCount(l).Exits {
		if s.isClosed(counted.Edge) {
			continue
		}
		e, ok := s.openExit(l, counted.From)
		if !ok || !e.everyIteration || counted.Exact == expr.None || !s.isAffordable(counted.Exact, s.entry(l), maxDeletionCost) {
			return nil, nil
		}
		exits, counts = append(exits, e), append(counts, counted.Exact)
	}
	return exits, counts
}
