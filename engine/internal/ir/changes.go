package ir

// VisitChanges calls visit, perhaps repeatedly, for each instruction whose operands or predicate were replaced since c,
// or that lost a flag. If a rollback has discarded c it reports false and visits nothing.
func (f *Func) VisitChanges(c Checkpoint, visit func(Value)) bool {
	if !f.canReach(c) {
		return false
	}
	for _, e := range f.journal[c.edits:] {
		switch v := Value(e.id); e.kind {
		case editArg, editArgs:
			visit(v)
		case editFlags:
			if !f.Flags(v).Has(Flags(e.a)) || f.Pred(v) != Predicate(e.b) {
				visit(v)
			}
		}
	}
	return true
}
