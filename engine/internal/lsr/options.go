package lsr

import (
	"scevscript/engine/internal/expand"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/target"
)

// Defaults for Options.
const (
	defaultTrips     = 12
	defaultSolutions = 4
)

// Options configures the pass. The zero value is the default.
type Options struct {
	Target  *target.Target // instead of the unit's
	Weights *Weights
	Trips   float64 // iterations expected of a loop whose count is not known
	Policy  expand.Policy

	// Candidates sees a plan that has no solutions yet. It returns the indices of the candidates to veto, and affine
	// recurrences of the loop to add, in the plan's analysis.
	Candidates func(*Plan) (veto []int, add []expr.Expr, err error)
	// Choose returns the index of the solution to apply.
	Choose func(*Plan) (int, error)
	// Solutions is how many of the best solutions Choose sees, besides the untouched loop.
	Solutions int
}

// Weights multiplies the parts of a Cost. No part may cost less than nothing, or the search would have no lower bound.
type Weights struct {
	Instructions, Multiplies, Indexed, Spills, Registers, Variables, Setup float64
	// Fused is a discount, so it is negative. It never takes off more than Instructions.
	Fused float64
}

// DefaultWeights counts instructions, and as halves those that take a slot in the front end but execute nothing. Among equals it prefers fewer registers, and plain addresses, which some
// processors issue faster.
func DefaultWeights() Weights {
	return Weights{Instructions: 1, Multiplies: 0.1, Indexed: 0.02, Spills: 1, Registers: 0.03, Setup: 1, Fused: -0.5}
}

func (o *Options) weights() Weights {
	if o.Weights == nil {
		return DefaultWeights()
	}
	w := *o.Weights
	w.Fused = max(w.Fused, -w.Instructions)
	return w
}

func (o *Options) trips() float64 {
	if o.Trips == 0 {
		return defaultTrips
	}
	return o.Trips
}

func (o *Options) solutions() int {
	switch {
	case o.Choose == nil:
		return 1
	case o.Solutions == 0:
		return defaultSolutions
	}
	return o.Solutions
}
