package terms

import (
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/nest"
	"scevscript/engine/internal/poly"
)

// RestateAt returns a sum over nest's variables in the terms that are valid where a loop is entered, or for
// NoLoop the function, and reports whether all its values have names there. Those that have none stay as they
// are, as do iteration numbers.
func (a *Analysis) RestateAt(sum poly.Sum, entering flow.Loop) (best poly.Sum, named bool) {
	if !a.Source.HasNames() {
		return sum, false
	}
	scope := a.Source.OnEntry()
	if entering != flow.NoLoop {
		scope = a.Source.Entering(entering)
	}
	n := a.namer(scope, entering)
	n.whole = true
	var leaves []expr.Expr
	variables := sum.Variables()
	renamed := make([]expr.Expr, len(variables))
	for i, variable := range variables {
		if symbol := nest.SymbolOf(variable); symbol.Term == "" && symbol.Loop == 0 {
			if renamed[i] = n.rename(symbol.Expr(n.x)); renamed[i] != expr.None {
				leaves = n.appendLeaves(leaves, renamed[i])
			}
		}
	}
	for _, anchor := range n.anchorsAmong(leaves) {
		restated, all := n.lifter(leaves, anchor, 0).restate(sum, variables, renamed)
		if best == nil || all && (!named || len(restated.Format(a.Name)) < len(best.Format(a.Name))) {
			best, named = restated, all
		}
	}
	return best, named
}

func (l *lifter) restate(sum poly.Sum, variables []*poly.Atom, renamed []expr.Expr) (restated poly.Sum, named bool) {
	restated, named = sum, true
	l.meter.Run(fuel, func() {
		for i, variable := range variables {
			symbol := nest.SymbolOf(variable)
			if renamed[i] == expr.None {
				named = named && (symbol.Loop != 0 || symbol.Term != "")
			} else if p, ok := l.Exact(renamed[i], symbol.Signed, l.scope.At, nil); ok {
				restated = restated.Substitute(variable, poly.Facts{}.With(poly.Within(p, variable.Span().Interval)...).Simplified(p))
			} else {
				named = false
			}
		}
		if len(l.anchors) > 0 {
			restated = restated.Simplified()
		}
	})
	for _, piece := range restated {
		if piece.Value.Mentions(l.anchors...) || len(piece.When.Without(l.anchors...)) < len(piece.When) {
			return sum, false
		}
	}
	return restated, named
}
