package scev

import (
	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// noteIncrement records the flags of a solved phi's increment.
func (a *Analysis) noteIncrement(phi *headerPhi, l flow.Loop) {
	phi.flags, phi.inBounds = 0, false
	if !a.X.IsAffine(phi.solved, l) || phi.next == 0 {
		return
	}
	f, step := a.F, a.X.Step(phi.solved)
	exact, moves := ir.NSW|ir.NUW|ir.InBounds|ir.NUSW, 0
	var total apint.Int // of the constant moves
	constant, last := true, ir.Value(0)
	for v := f.StripPointerCasts(phi.next); v != phi.value; moves++ {
		from, amount, known := a.moveOf(v, l)
		if from == 0 || moves == maxValueDepth {
			return
		}
		flags := f.Flags(v)
		if flags.Has(ir.Disjoint) {
			flags |= ir.NSW | ir.NUW
		}
		exact &= flags
		total, constant, last, v = total.Add(amount), constant && known, v, f.StripPointerCasts(from)
	}
	phi.inBounds = exact.Has(ir.InBounds)
	steps := a.rangeAt(step, a.entry(l))
	if moves > 1 {
		// Several exact moves are one exact move only if their sum is the step without wrapping. Unsigned flags read
		// a constant as unsigned, so they do not combine.
		if c, _ := a.X.Constant(step); !constant || !c.Eq(total) {
			return
		}
		exact &^= ir.NUW
	}
	phi.flags = incrementFlags(f.Op(last) == ir.OpSub && moves == 1, exact, steps, a.X.Bits(step))
}

// moveOf takes v apart as from + amount, where the amount is invariant in l. It gives no from for anything else.
func (a *Analysis) moveOf(v ir.Value, l flow.Loop) (from ir.Value, amount apint.Int, constant bool) {
	f := a.F
	invariant := func(operand ir.Value) bool {
		return !a.G.Contains(l, a.G.LoopOfValue(operand)) || a.X.DefinedBefore(a.seenFrom(operand, a.G.BlockOf(v)), l)
	}
	switch op := f.Op(v); {
	case op == ir.OpGEP:
		var buffer [4]ir.GEPTerm
		amount, terms := f.DecomposeGEP(v, buffer[:0])
		for _, term := range terms {
			if term.Index != 0 && !invariant(term.Index) {
				return 0, amount, false
			}
		}
		return f.Arg(v, 0), amount, len(terms) == 0
	case op == ir.OpAdd, op == ir.OpSub, op == ir.OpOr && f.Flags(v).Has(ir.Disjoint):
		from, other := f.Arg(v, 0), f.Arg(v, 1)
		if op != ir.OpSub && !invariant(other) {
			from, other = other, from
		}
		if amount, constant = f.Int(other); op == ir.OpSub {
			amount = amount.Neg()
		}
		if invariant(other) {
			return from, amount, constant
		}
	}
	return 0, amount, false
}

// incrementFlags translates the flags of the instruction that steps a counter.
func incrementFlags(subtracts bool, exact ir.Flags, step apint.Range, bits int) (flags Flags) {
	// Subtracting the least signed value adds 2^(bits-1), which is not what the step reads as.
	if exact.Has(ir.NSW) && (!subtracts || !step.S.Has(apint.MinSigned(bits))) {
		flags |= NSW
	}
	switch {
	case exact.Has(ir.NUW) && subtracts:
		flags |= NoUnderflow
	case exact.Has(ir.NUW):
		flags |= NUW
	}
	if exact.Has(ir.NUSW) {
		flags |= NW | unsignedFlagFor(step)
	}
	return flags
}

// unsignedFlagFor returns the flag of an unsigned value that moves by a signed step without wrapping.
func unsignedFlagFor(step apint.Range) Flags {
	switch {
	case step.NonNegative():
		return NUW
	case step.S.Hi.Sign() <= 0:
		return NoUnderflow
	}
	return 0
}
