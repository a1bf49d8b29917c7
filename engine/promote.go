package engine

// PromoteVariables moves local variables from memory into SSA values, as the pass mem2reg does, but
// in optnone functions too, so that the output of -O0 can be analysed. Functions that have not been
// looked at yet are promoted when they first are.
func (m *Module) PromoteVariables() error {
	m.promote = true
	return nil
}
