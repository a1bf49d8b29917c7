package source

import (
	"slices"

	"scevscript/engine/internal/ir"
)

// Unswitching keeps one copy of a loop for each outcome of a test in its body, and may then delete any copy. A formula for one
// that is left says nothing of the other outcomes. The test moves as far out as it can and loses its location, and it may be
// joined to a guard.

// mayBeUnswitched reports whether a branch above an optimised loop may be such a test.
func (s *Func) mayBeUnswitched(st *Statement) bool {
	if !s.endsWithTest(st.loop) {
		return false
	}
	unplaced := func(v ir.Value) bool { return s.f.IsInstr(v) && s.positionOf(v).scope == "" }
	// Jump threading may have copied the test to each way in.
	if from := s.g.Entering(st.loop); from != 0 && slices.ContainsFunc(s.g.Preds(from), func(b ir.Block) bool {
		return len(s.g.Succs(b)) > 1 && unplaced(s.f.Terminator(b))
	}) {
		return true
	}
	for branch := range s.Above(st.loop) {
		if slices.ContainsFunc(s.f.Targets(branch.At), s.isDeadEnd) {
			continue
		}
		cond, _, _ := s.f.CondBr(branch.At)
		op := s.f.Op(cond)
		joined := (op == ir.OpAnd || op == ir.OpOr || op == ir.OpSelect) && slices.ContainsFunc(s.f.Args(cond), unplaced)
		if unplaced(branch.At) || joined && (s.language == rust || slices.Contains(st.Guards, branch)) {
			return true
		}
	}
	return false
}

// followsOwnSwitch reports whether unswitching has put a switch of the body in front of the loop.
func (s *Func) followsOwnSwitch(st *Statement) bool {
	for b, n := s.g.Idom(s.g.Header(st.loop)), 0; b != 0 && n < maxCopied; b, n = s.g.Idom(b), n+1 {
		if p, ok := s.seenIn(st.start.frame, s.f.Terminator(b)); ok && s.f.Op(s.f.Terminator(b)) == ir.OpSwitch && s.inBody(st, p) {
			return true
		}
	}
	return false
}
