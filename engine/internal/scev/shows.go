package scev

import (
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/ir"
)

// Shows reports whether Prove gives True. It spares the search for a proof of the opposite.
func (a *Analysis) Shows(pred ir.Predicate, l, r expr.Expr, at ir.Value) bool {
	c := comparison{pred, l, r}
	return a.holds(c, a.pointOf(at)) || a.holdsByInduction(c)
}
