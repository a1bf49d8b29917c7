package nest

import (
	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/poly"
	"scevscript/engine/internal/scev"
)

// A Client bounds a whole call by variables of its own, which stand for the function's inputs. Any part may be nil.
type Client struct {
	// Input returns the variable, made by [Analysis.Input], that a leaf always equals, and how that reads
	// its bits; or nil. It is told the reading that the program seems to use.
	Input func(leaf expr.Expr, signed bool) (variable *poly.Atom, isSigned bool)
	// Result bounds what a call returns, from above or below, by what is known just before it.
	Result func(call ir.Value, upper, signed bool) (poly.Poly, bool)
	// Guess bounds the backedges of a loop that has no limit in terms of the inputs, by a variable that it makes up.
	Guess func(flow.Loop) (poly.Poly, bool)
}

// AnalyzeFor is [Analyze] with a client's help.
func AnalyzeFor(a *scev.Analysis, client Client) *Analysis {
	n := Analyze(a)
	n.client = client
	return n
}

// Input returns the variable that a key identifies, for something that has its value before the function does anything.
func (n *Analysis) Input(key string, span poly.Span, input any) *poly.Atom {
	return n.meter.Named(key, span, Symbol{Input: input})
}

// OfInputs reports whether p involves only inputs.
func (n *Analysis) OfInputs(p poly.Poly) bool { return n.latest(p, goal{}) == nil }

// Above bounds by the inputs what p is at a place.
func (n *Analysis) Above(p poly.Poly, at Place) (poly.Poly, bool) {
	return n.tracer().above(p, at, goal{})
}

// Excess returns a small constant that p does not exceed at a place.
func (n *Analysis) Excess(p poly.Poly, at Place) (most apint.Int, ok bool) {
	n.meter.Run(traceFuel, func() { most, ok = n.tracer().excess(p, at, goal{}) })
	return most, ok
}

// LiftExpr is [Analysis.Lift] for an expression, which may be None.
func (n *Analysis) LiftExpr(e expr.Expr, signed bool, at ir.Value) (p poly.Poly, ok bool) {
	if e == expr.None {
		return p, false
	}
	lift := n.deepLifter(at, n.Guards(Place{From: n.f.BlockOf(at)}))
	n.meter.Run(stepFuel, func() { p = lift.exact(n.x.PtrToInt(e), signed) })
	return p, !lift.failed
}

// Metered runs work on formulas over n's variables with the fuel for a whole function's. Each question inside has its own.
func (n *Analysis) Metered(work func()) { n.meter.Run(functionFuel, work) }
