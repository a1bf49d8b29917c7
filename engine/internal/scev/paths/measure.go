package paths

import (
	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/linear"
)

// A Measure is a constant plus multiples of some values, in exact integers.
type Measure struct {
	Terms    []Term
	Constant apint.Int
	Modular  bool // the sum of the terms, which have one width, is taken as an unsigned number of that width
}

// A Term is a multiple of an integer or of a pointer's address.
type Term struct {
	Value  ir.Value
	Signed bool
	Factor int64
}

// At returns a measure's value in one iteration. See Value for the values that it may hold.
func (r *Run) At(m Measure, iteration int) linear.Form {
	var sum linear.Form
	for _, t := range m.Terms {
		sum = sum.Plus(r.Value(t.Value, iteration, t.Signed).Times(t.Factor))
	}
	if m.Modular {
		sum = r.wrapped(sum, r.ev.Width(m.Terms[0].Value), false)
	}
	return sum.Shifted(m.Constant)
}

// A Descent is what a bound rests on. In every iteration that takes a backedge the measure m is not negative, and if the
// next does too then Next*m' <= Now*m + Plus. Its proof may use the invariants.
type Descent struct {
	Measure
	Next, Now  int64
	Plus       apint.Int
	Invariants []Invariant
}
