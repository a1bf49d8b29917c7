package indvars

import (
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/loopform"
)

// finish deletes the dead loops, leaves the remarks, and then removes the edges, blocks and
// instructions that died. The analysis is of no use once it has changed an edge.
func (s *simplifier) finish() {
	outcomes := s.chooseDeletions()
	for _, branch := range s.decided {
		from := s.f.BlockOf(branch)
		if l := s.g.LoopOf(from); l != flow.NoLoop {
			if e, ok := s.exitAt(l, from); ok && s.decidedTarget(branch) != e.target {
				s.count(l, removedExit)
			}
		}
	}
	if s.unit.Remarks != nil {
		for l := range s.loops() {
			s.remark(l)
		}
	}
	for _, o := range outcomes {
		s.bypass(o.loop, o.edge)
	}
	for _, branch := range s.decided {
		if !s.f.Erased(branch) {
			loopform.FoldBranch(s.f, s.g, s.f.BlockOf(branch), s.decidedTarget(branch))
		}
	}
	if len(outcomes)+len(s.decided) > 0 {
		loopform.RemoveUnreachable(s.f, s.unit.Graph())
		loopform.DeleteAllDead(s.f)
		loopform.LCSSA(s.f, s.unit.Graph()) // a block that can no longer reach a backedge has left its loop
	} else if len(s.dead) > 0 {
		loopform.DeleteDead(s.f, s.dead...)
	}
}

// An outcome is the one way in which a loop ends.
type outcome struct {
	loop flow.Loop
	edge flow.Edge
}

// chooseDeletions returns the outermost loops to bypass, and cuts short those with several outcomes.
// That goes from last to first: the counts of a later loop may bring an earlier loop's value back
// into use, and the earlier one must then run.
func (s *simplifier) chooseDeletions() []outcome {
	for l := flow.Loop(s.g.NumLoops()); l != flow.NoLoop; l-- {
		if !s.state[l].toDelete && s.isDead(l) && s.onlyOutcome(l) == (flow.Edge{}) && s.skipToLastIteration(l) {
			s.count(l, deletedLoop)
		}
	}
	var outcomes []outcome
	bypassed := make([]bool, len(s.state))
	for l := range s.loops() {
		if bypassed[l] = bypassed[s.g.Parent(l)]; !bypassed[l] && s.isDead(l) {
			if edge := s.onlyOutcome(l); edge.From != 0 && s.allows(l, deletedLoop) {
				outcomes, bypassed[l] = append(outcomes, outcome{l, edge}), true
			}
		}
		if bypassed[l] {
			s.count(l, deletedLoop)
		}
	}
	return outcomes
}
