package ir

// SameFlowSince reports whether the function is known to have the blocks and edges that it had at c.
// It takes time in proportion to the edits since then.
func (f *Func) SameFlowSince(c Checkpoint) bool {
	if !f.canReach(c) {
		return false
	}
	for _, e := range f.journal[c.edits:] {
		switch e.kind {
		case editBlock:
			return false
		case editPlace, editTarget, editTargets:
			if f.Op(Value(e.id)).IsTerminator() {
				return false
			}
		}
	}
	return true
}
