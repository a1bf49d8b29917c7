package expand

import (
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// estimates is what a policy may ask about positions. It describes the function as it was at the first such question,
// and counts the values that commits have made live across each loop since.
type estimates struct {
	g         *flow.Graph
	frequency *flow.Frequencies
	liveness  *flow.Liveness
	carried   []int // by loop
	counted   map[carriedValue]bool
}

type carriedValue struct {
	v ir.Value
	l flow.Loop
}

func (x *Expander) estimated() *estimates {
	if x.estimates == nil {
		g := flow.Analyze(x.f) // the same blocks and loops, with the instructions of now
		x.estimates = &estimates{
			g: g, frequency: flow.EstimateFrequencies(x.f, g), liveness: flow.AnalyzeLiveness(x.f, g),
			carried: make([]int, g.NumLoops()+1), counted: map[carriedValue]bool{},
		}
	}
	return x.estimates
}

// Frequency estimates how often a position is passed in one call of the function.
func (x *Expander) Frequency(at Position) float64 { return x.estimated().frequency.Of(at.Block) }

// Live returns the values that are live at a position.
func (x *Expander) Live(at Position) []ir.Value {
	e, v := x.estimated(), at.Before
	for e.g.Position(v) == 0 && x.f.Next(v) != 0 {
		v = x.f.Next(v)
	}
	return e.liveness.Before(v)
}

// Pressure returns the most integers and pointers that are live at once in the loops between a position and a use
// that it dominates. A value hoisted there is one more.
func (x *Expander) Pressure(at, use Position) int {
	e, most := x.estimated(), 0
	for l := use.Loop; !x.g.Contains(l, at.Loop); l = x.g.Parent(l) {
		most = max(most, e.liveness.Peak(l)) + e.carried[l]
	}
	return most
}

// noteCarried counts the new values that an instruction in l needs from outside, at the outermost loop that each enters.
func (x *Expander) noteCarried(args []ir.Value, l flow.Loop) {
	e := x.estimates
	if e == nil {
		return
	}
	for _, v := range args {
		home := x.g.LoopOf(x.f.BlockOf(v))
		if !x.f.IsInstr(v) || e.g.Position(v) != 0 || x.g.Contains(l, home) {
			continue
		}
		entered := x.entered(home, l)
		if key := (carriedValue{v, entered}); !e.counted[key] {
			e.counted[key] = true
			e.carried[entered]++
		}
	}
}

// entered returns the outermost loop around l, or l itself, that a value from the loop home has to enter; or none.
func (x *Expander) entered(home, l flow.Loop) (outermost flow.Loop) {
	for ; !x.g.Contains(l, home); l = x.g.Parent(l) {
		outermost = l
	}
	return outermost
}
