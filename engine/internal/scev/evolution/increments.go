package evolution

import (
	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/scev/proof"
)

// noteIncrement records the flags of a solved phi's increment.
func (ev *Evolution) noteIncrement(phi *Phi, l flow.Loop) {
	phi.Flags, phi.InBounds = 0, false
	if !ev.X.IsAffine(phi.Solved, l) || phi.Next == 0 {
		return
	}
	inc, ok := ev.B.Increment(phi.Value, ev.invariantIn(l, ev.G.BlockOf(phi.Next)))
	if !ok {
		return
	}
	step, exact, moves := ev.X.Step(phi.Solved), inc.Flags, inc.Moves()
	phi.InBounds = exact.Has(ir.InBounds)
	if len(moves) > 1 {
		// Several exact moves are one exact move only if their sum is the step without wrapping. Unsigned flags read
		// a constant as unsigned, so they do not combine.
		if c, _ := ev.X.Constant(step); !inc.Constant || !c.Eq(inc.Amount) {
			return
		}
		exact &^= ir.NUW
	}
	phi.Flags = incrementFlags(len(moves) == 1 && moves[0].Subtracts, exact, ev.RangeAt(step, ev.Entry(l)), ev.X.Bits(step))
}

// invariantIn returns a test for the values that, seen from a block, are the same in every iteration of l.
func (ev *Evolution) invariantIn(l flow.Loop, from ir.Block) func(ir.Value) bool {
	return func(v ir.Value) bool {
		return !ev.G.Contains(l, ev.G.LoopOfValue(v)) || ev.X.DefinedBefore(ev.SeenFrom(v, from), l)
	}
}

// incrementFlags translates the flags of the instruction that steps a counter.
func incrementFlags(subtracts bool, exact ir.Flags, step apint.Range, bits int) (flags proof.Flags) {
	// Subtracting the least signed value adds 2^(bits-1), which is not what the step reads as.
	if exact.Has(ir.NSW) && (!subtracts || !step.S.Has(apint.MinSigned(bits))) {
		flags |= proof.NSW
	}
	switch {
	case exact.Has(ir.NUW) && subtracts:
		flags |= proof.NoUnderflow
	case exact.Has(ir.NUW):
		flags |= proof.NUW
	}
	if exact.Has(ir.NUSW) {
		flags |= proof.NW | proof.UnsignedFlagFor(step)
	}
	return flags
}

// InBoundsRoot follows inbounds steps back from a pointer, also through a phi that takes only such steps.
func (ev *Evolution) InBoundsRoot(v ir.Value) ir.Value {
	for range 2 * MaxValueDepth {
		v = ev.F.StripPointerCasts(v)
		if phi := ev.HeaderPhi(v); phi != nil && phi.InBounds {
			v = phi.Start
		} else if ev.F.Op(v) == ir.OpGEP && ev.F.Flags(v).Has(ir.InBounds) {
			v = ev.F.Arg(v, 0)
		}
	}
	return v
}
