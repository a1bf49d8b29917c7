package scev

import (
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
)

// Shared bounds all the backedges that a loop takes during one run of a loop around it, or gives None. Like a count's
// Max, it holds for a run that leaves the outer loop by an exit.
func (a *Analysis) Shared(inner, outer flow.Loop) expr.Expr { return a.solution(outer).Shared(inner) }
