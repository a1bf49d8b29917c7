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
	// Input returns what a leaf always equals, in variables made by [Analysis.Input], and how that reads
	// its bits. It is told the reading that the program seems to use.
	Input func(leaf expr.Expr, signed bool) (value poly.Poly, isSigned, ok bool)
	// Result bounds what a call returns, from above or below, by what is known just before it.
	Result func(call ir.Value, upper, signed bool) (poly.Poly, bool)
	// Guess bounds the backedges of a loop by other means. Unless it is preferred, it serves only where the loop has
	// no limit in terms of the inputs.
	Guess func(flow.Loop) (count poly.Poly, preferred, ok bool)

	peak func(Symbol) (poly.Poly, bool)
}

// AnalyzeFor is [Analyze] with a client's help.
func AnalyzeFor(a *scev.Analysis, client Client) *Analysis {
	n := Analyze(a)
	n.client = client
	return n
}

// WithPeaks returns an analysis over the same variables. Where nothing else bounds a value from above,
// it asks peak for a variable that stands for the most that the value comes to during the call.
func (n *Analysis) WithPeaks(peak func(Symbol) (poly.Poly, bool)) *Analysis {
	wider := n.apart()
	wider.client.peak = peak
	return wider
}

// apart returns a copy that shares n's variables and guards, but nothing that a trace has found.
func (n *Analysis) apart() *Analysis {
	other := *n
	other.measured, other.limited = map[flow.Loop][]measure{}, map[flow.Loop][]limit{}
	return &other
}

// Iteration returns the variable for how many backedges l has taken, and what is known of it in a call that leaves l.
func (n *Analysis) Iteration(l flow.Loop) (k *poly.Atom, facts poly.Facts) {
	k = n.iteration(l)
	if limits := n.limits(l); len(limits) > 0 {
		facts = facts.With(poly.AtLeast(poly.SizeOf(limits[0].count).Poly(), k.Poly()))
	}
	return k, facts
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
