package pass

import (
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/loopform"
)

// SimplifyLoops brings every loop that allows it into the form that
// loopform.IsSimple tests, and returns the current graph.
func (u *Unit) SimplifyLoops() *flow.Graph {
	g := loopform.Simplify(u.F, u.Graph())
	u.SetGraph(g)
	return g
}

// CanonicalizeLoops is SimplifyLoops followed by loopform.LCSSA.
func (u *Unit) CanonicalizeLoops() *flow.Graph {
	loopform.LCSSA(u.F, u.SimplifyLoops())
	return u.Graph()
}
