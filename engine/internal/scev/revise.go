package scev

import (
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/scev/count"
)

// minRetired is the number of retired expressions below which they are no reason to start afresh.
const minRetired = 1 << 16

// Revise takes the schedule back to the first block or nest whose analysis the edits since the last revision can have
// changed. What comes before it stays; the rest is worked out again when it is asked for. The graph must be up to date.
// It reports false if the analysis cannot be kept, or is by now mostly retired expressions.
func (a *Analysis) Revise() bool {
	touched, ok := a.F.TouchedSince(a.state)
	if !ok || a.complete || a.retired > minRetired && a.retired > a.X.Len()/4*3 {
		return false
	}
	from := a.firstAffected(touched)
	mark, kept := a.facts.Mark(), min(from, a.done)
	if from < a.done {
		mark = a.blocks[from].mark
		a.retired += a.X.Len() - int(a.blocks[from].expressions)
	}
	undone := a.G.Order()[kept:a.done]
	for _, b := range undone {
		if a.G.IsHeader(b) {
			a.solutions[a.G.LoopOf(b)] = count.Solution{}
		}
	}
	a.B.Forget(touched)
	a.M.Retract(from, touched.Instrs)
	a.strict = nil
	a.facts.Retract(mark, from)
	a.values.Retract(undone, touched.Instrs)
	a.revisions = append(a.revisions, int32(from))
	a.values.Reach(kept)
	a.done, a.state = kept, a.F.Checkpoint()
	return true
}

// Revision counts the revisions so far.
func (a *Analysis) Revision() int { return len(a.revisions) }

// KeptSince returns how many blocks, in the graph's order, no revision since an earlier one has taken back.
func (a *Analysis) KeptSince(revision int) int {
	kept := len(a.blocks)
	for _, from := range a.revisions[revision:] {
		kept = min(kept, int(from))
	}
	return kept
}

// firstAffected returns the index in the graph's order of the first step that read something touched. A step reads its own
// blocks and earlier ones, and only two things after them: whether its values are used there, and whether its exits lead
// straight to unreachable.
func (a *Analysis) firstAffected(touched ir.Touched) int {
	first := len(a.blocks)
	affect := func(b ir.Block) {
		if nest := a.G.Outermost(a.G.LoopOf(b)); nest != flow.NoLoop {
			b = a.G.Header(nest)
		}
		first = min(first, a.G.Index(b))
	}
	for _, b := range touched.Blocks {
		if affect(b); a.F.Op(a.F.Last(b)) == ir.OpUnreachable {
			for _, pred := range a.G.Preds(b) {
				affect(pred)
			}
		}
	}
	for _, v := range touched.Operands {
		if a.G.LoopOfValue(v) != flow.NoLoop {
			affect(a.G.BlockOf(v))
		}
	}
	return first
}
