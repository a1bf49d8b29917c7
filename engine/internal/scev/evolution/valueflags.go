package evolution

import (
	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/behaviour"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/scev/proof"
)

// ValueFlags returns flags for the affine recurrence that v, or its address, equals. They hold up to any iteration such that v was
// not poison in it or before it, which is less than holding for the recurrence. It looks no further than is enough.
func (ev *Evolution) ValueFlags(v ir.Value, rec expr.Expr, enough func(proof.Flags) bool) (flags proof.Flags) {
	if l := ev.X.Loop(rec); ev.G.LoopOfValue(v) == l && (ev.Of(v) == rec || ev.X.PtrToInt(ev.Of(v)) == rec) {
		if flags = ev.flagsThrough(v, l, MaxValueDepth); enough(flags) {
			return flags
		}
	}
	return ev.WithImplied(rec, flags)
}

// ExactAs returns a test for flags that settle one reading.
func ExactAs(signed bool) func(proof.Flags) bool {
	if signed {
		return func(f proof.Flags) bool { return f.ExactIn(true) }
	}
	return func(f proof.Flags) bool { return f.ExactIn(false) }
}

// AnyFlag is the test for flags that any one of them passes.
func AnyFlag(f proof.Flags) bool { return f != 0 }

func (ev *Evolution) flagsThrough(v ir.Value, l flow.Loop, depth int) proof.Flags {
	x, f := ev.X, ev.F
	if ev.G.LoopOfValue(v) != l || !x.IsAffine(ev.Of(v), l) {
		return 0
	}
	rec := ev.Of(v)
	flags := ev.PublishedFlags(rec)
	if phi := ev.HeaderPhi(v); phi != nil {
		return flags | phi.Flags
	}
	if flags |= ev.values[v].counterFlags; depth == 0 {
		return flags
	}
	own := f.Flags(v)
	switch op := f.Op(v); op {
	case ir.OpBitCast, ir.OpPtrToInt:
		if ev.Width(v) == ev.Width(f.Arg(v, 0)) {
			flags |= ev.flagsThrough(f.Arg(v, 0), l, depth-1)
		}
	case ir.OpSExt, ir.OpZExt:
		// Two values of the narrow type differ by less than half the wide one, so the signed step is their exact distance.
		if flags |= proof.NSW; op == ir.OpZExt {
			flags |= proof.UnsignedFlagFor(ev.RangeAt(x.Step(rec), ev.Entry(l)))
		}
	case ir.OpTrunc:
		if own.Has(ir.NUW) {
			flags |= ev.flagsThrough(f.Arg(v, 0), l, depth-1) & proof.NUW
		}
		if own.Has(ir.NSW) {
			if _, exact := ev.exactStep(f.Arg(v, 0), apint.New(1), ev.Width(v), l, depth); exact {
				flags |= proof.NSW
			}
		}
	case ir.OpMul, ir.OpShl:
		flags |= ev.scaledFlags(v, l, depth)
	case ir.OpGEP, ir.OpAdd, ir.OpSub, ir.OpOr:
		move, ok := behaviour.MoveOf(f, v, ev.invariantIn(l, ev.G.BlockOf(v)))
		if !ok {
			return flags | ev.indexedFlags(v, l, depth) | ev.reflectedFlags(v, l, depth)
		}
		// Adding an invariant exactly keeps every step exact, and adding it at all keeps the distance travelled.
		kept := proof.NW
		if own&(ir.NSW|ir.Disjoint) != 0 {
			kept |= proof.NSW
		}
		if own&(ir.NUW|ir.NUSW|ir.Disjoint) != 0 {
			kept |= proof.NUW | proof.NoUnderflow
		}
		if inner := ev.flagsThrough(move.From, l, depth-1); inner != 0 {
			flags |= (inner | proof.NW) & kept
		}
	}
	return flags
}

// reflectedFlags handles an exact "invariant - counter", which falls as the counter rises.
func (ev *Evolution) reflectedFlags(v ir.Value, l flow.Loop, depth int) (flags proof.Flags) {
	if ev.F.Op(v) != ir.OpSub || !ev.X.DefinedBefore(ev.Operand(v, 0), l) {
		return 0
	}
	if ev.F.Flags(v).Has(ir.NUW) && ev.flagsThrough(ev.F.Arg(v, 1), l, depth-1).Has(proof.NUW) {
		flags = proof.NoUnderflow
	}
	if _, exact := ev.exactStep(ev.F.Arg(v, 1), apint.New(-1), ev.Width(v), l, depth); exact && ev.F.Flags(v).Has(ir.NSW) {
		flags |= proof.NSW
	}
	return flags
}

// exactStep returns the step of v, a value that does not wrap as signed, times scale, if that is a constant which fits.
func (ev *Evolution) exactStep(v ir.Value, scale apint.Int, bits int, l flow.Loop, depth int) (apint.Int, bool) {
	if !ev.flagsThrough(v, l, depth-1).Has(proof.NSW) {
		return scale, false
	}
	step, constant := ev.X.Constant(ev.X.Step(ev.Of(v)))
	return step.Mul(scale), constant && step.Mul(scale).Fits(bits, true)
}

// scaledFlags handles an exact product of a counter and a constant.
func (ev *Evolution) scaledFlags(v ir.Value, l flow.Loop, depth int) proof.Flags {
	scale, constant := ev.F.Int(ev.F.Arg(v, 1))
	if !constant || !ev.F.Flags(v).Has(ir.NSW) {
		return 0
	}
	if ev.F.Op(v) == ir.OpShl {
		scale = apint.Pow2(int(scale.Unsigned(ev.Width(v)).Low64() % uint64(ev.Width(v))))
	}
	if _, exact := ev.exactStep(ev.F.Arg(v, 0), scale, ev.Width(v), l, depth); exact {
		return proof.NSW
	}
	return 0
}

// indexedFlags handles an address that adds an exact multiple of a counter to an invariant base without wrapping.
func (ev *Evolution) indexedFlags(v ir.Value, l flow.Loop, depth int) proof.Flags {
	f := ev.F
	if f.Op(v) != ir.OpGEP || !f.Flags(v).Has(ir.NUSW) || !ev.X.DefinedBefore(ev.Operand(v, 0), l) {
		return 0
	}
	var buffer [4]ir.GEPTerm
	var total apint.Int
	_, terms := f.DecomposeGEP(v, buffer[:0])
	for _, term := range terms {
		if term.Index == 0 || ev.X.DefinedBefore(ev.SeenFrom(term.Index, ev.G.BlockOf(v)), l) {
			continue
		}
		step, exact := ev.exactStep(term.Index, apint.FromUint64(term.Scale), ev.Width(v), l, depth)
		if !exact || term.Scalable || ev.Width(term.Index) > ev.Width(v) {
			return 0
		}
		total = total.Add(step)
	}
	if !total.Fits(ev.Width(v), true) {
		return 0
	}
	return proof.UnsignedFlagFor(apint.Exactly(total, ev.Width(v)))
}

// publishPhiFlags publishes the flags of counters that cannot be poison. A phi that is not poison did not wrap; its
// start may be poison only if no step is taken at all.
func (ev *Evolution) publishPhiFlags(l flow.Loop) {
	for i := range ev.loops[l].phis {
		phi := &ev.loops[l].phis[i]
		if phi.step != expr.None && phi.Solved != expr.None {
			ev.noteIncrement(phi, l)
		}
		if phi.Flags != 0 && (ev.B.Used(phi.Next) != 0 || ev.B.Used(phi.Value) == behaviour.UsedAlways) && ev.X.IsAffine(phi.Solved, l) {
			ev.facts.PublishFlags(phi.Solved, phi.Flags)
		}
	}
}

// publishValueFlags publishes the flags of a value that is not poison in any iteration, not even the last.
func (ev *Evolution) publishValueFlags(v ir.Value) {
	if l := ev.G.LoopOfValue(v); ev.B.Used(v) == behaviour.UsedAlways && ev.X.IsAffine(ev.Of(v), l) {
		ev.facts.PublishFlags(ev.Of(v), ev.flagsThrough(v, l, MaxValueDepth))
	}
}
