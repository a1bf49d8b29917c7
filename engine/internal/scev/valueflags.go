package scev

import (
	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// valueFlags returns flags for the affine recurrence that v equals. They hold up to any iteration such that v was
// not poison in it or before it, which is less than holding for the recurrence. It looks no further than is enough.
func (a *Analysis) valueFlags(v ir.Value, rec expr.Expr, enough func(Flags) bool) (flags Flags) {
	if l := a.X.Loop(rec); a.G.LoopOfValue(v) == l && a.value(v) == rec {
		if flags = a.flagsThrough(v, l, maxValueDepth); enough(flags) {
			return flags
		}
	}
	if derived := a.noWrap(rec); derived.Has(flags) {
		return derived
	}
	return strengthen(flags|a.noWrap(rec), a.motionOf(rec), true)
}

// exactAs returns a test for flags that settle one reading.
func exactAs(signed bool) func(Flags) bool {
	if signed {
		return func(f Flags) bool { return f.exactIn(true) }
	}
	return func(f Flags) bool { return f.exactIn(false) }
}

func anyFlag(f Flags) bool { return f != 0 }

func (a *Analysis) flagsThrough(v ir.Value, l flow.Loop, depth int) Flags {
	x, f := a.X, a.F
	if a.G.LoopOfValue(v) != l || !x.IsAffine(a.value(v), l) {
		return 0
	}
	rec := a.value(v)
	flags := a.node(rec).published
	if phi := a.headerPhi(v); phi != nil {
		return flags | phi.flags
	}
	if depth == 0 {
		return flags
	}
	own := f.Flags(v)
	switch op := f.Op(v); op {
	case ir.OpBitCast, ir.OpPtrToInt:
		if a.bits(v) == a.bits(f.Arg(v, 0)) {
			flags |= a.flagsThrough(f.Arg(v, 0), l, depth-1)
		}
	case ir.OpSExt, ir.OpZExt:
		// Two values of the narrow type differ by less than half the wide one, so the signed step is their exact distance.
		if flags |= NSW; op == ir.OpZExt {
			flags |= unsignedFlagFor(a.rangeAt(x.Step(rec), a.entry(l)))
		}
	case ir.OpMul, ir.OpShl:
		flags |= a.scaledFlags(v, l, depth)
	case ir.OpGEP, ir.OpAdd, ir.OpSub, ir.OpOr:
		from, _, _ := a.moveOf(v, l)
		if from == 0 {
			return flags | a.indexedFlags(v, l, depth) | a.reflectedFlags(v, l, depth)
		}
		// Adding an invariant exactly keeps every step exact, and adding it at all keeps the distance travelled.
		kept := NW
		if own&(ir.NSW|ir.Disjoint) != 0 {
			kept |= NSW
		}
		if own&(ir.NUW|ir.NUSW|ir.Disjoint) != 0 {
			kept |= NUW | NoUnderflow
		}
		if inner := a.flagsThrough(from, l, depth-1); inner != 0 {
			flags |= (inner | NW) & kept
		}
	}
	return flags
}

// reflectedFlags handles an exact "invariant - counter", which falls as the counter rises.
func (a *Analysis) reflectedFlags(v ir.Value, l flow.Loop, depth int) (flags Flags) {
	if a.F.Op(v) != ir.OpSub || !a.X.DefinedBefore(a.operand(v, 0), l) {
		return 0
	}
	if a.F.Flags(v).Has(ir.NUW) && a.flagsThrough(a.F.Arg(v, 1), l, depth-1).Has(NUW) {
		flags = NoUnderflow
	}
	if _, exact := a.exactStep(a.F.Arg(v, 1), apint.New(-1), a.bits(v), l, depth); exact && a.F.Flags(v).Has(ir.NSW) {
		flags |= NSW
	}
	return flags
}

// exactStep returns the step of v, a value that does not wrap as signed, times scale, if that is a constant which fits.
func (a *Analysis) exactStep(v ir.Value, scale apint.Int, bits int, l flow.Loop, depth int) (apint.Int, bool) {
	if !a.flagsThrough(v, l, depth-1).Has(NSW) {
		return scale, false
	}
	step, constant := a.X.Constant(a.X.Step(a.value(v)))
	return step.Mul(scale), constant && step.Mul(scale).Fits(bits, true)
}

// scaledFlags handles an exact product of a counter and a constant.
func (a *Analysis) scaledFlags(v ir.Value, l flow.Loop, depth int) Flags {
	scale, constant := a.F.Int(a.F.Arg(v, 1))
	if !constant || !a.F.Flags(v).Has(ir.NSW) {
		return 0
	}
	if a.F.Op(v) == ir.OpShl {
		scale = apint.Pow2(int(scale.Unsigned(a.bits(v)).Low64() % uint64(a.bits(v))))
	}
	if _, exact := a.exactStep(a.F.Arg(v, 0), scale, a.bits(v), l, depth); exact {
		return NSW
	}
	return 0
}

// indexedFlags handles an address that adds an exact multiple of a counter to an invariant base without wrapping.
func (a *Analysis) indexedFlags(v ir.Value, l flow.Loop, depth int) Flags {
	f := a.F
	if f.Op(v) != ir.OpGEP || !f.Flags(v).Has(ir.NUSW) || !a.X.DefinedBefore(a.operand(v, 0), l) {
		return 0
	}
	var buffer [4]ir.GEPTerm
	var total apint.Int
	_, terms := f.DecomposeGEP(v, buffer[:0])
	for _, term := range terms {
		if term.Index == 0 || a.X.DefinedBefore(a.seenFrom(term.Index, a.G.BlockOf(v)), l) {
			continue
		}
		step, exact := a.exactStep(term.Index, apint.FromUint64(term.Scale), a.bits(v), l, depth)
		if !exact || term.Scalable || a.bits(term.Index) > a.bits(v) {
			return 0
		}
		total = total.Add(step)
	}
	if !total.Fits(a.bits(v), true) {
		return 0
	}
	return unsignedFlagFor(apint.Exactly(total, a.bits(v)))
}

// publishPhiFlags publishes the flags of counters that cannot be poison. A phi that is not poison did not wrap; its
// start may be poison only if no step is taken at all.
func (a *Analysis) publishPhiFlags(l flow.Loop) {
	for i := range a.loops[l].phis {
		phi := &a.loops[l].phis[i]
		if phi.step != expr.None && phi.solved != expr.None {
			a.noteIncrement(phi, l)
		}
		if phi.flags != 0 && (a.values[phi.next].used != 0 || a.values[phi.value].used == usedAlways) && a.X.IsAffine(phi.solved, l) {
			a.publishFlags(phi.solved, phi.flags)
		}
	}
}

// publishValueFlags publishes the flags of a value that is not poison in any iteration, not even the last.
func (a *Analysis) publishValueFlags(v ir.Value) {
	if l := a.G.LoopOfValue(v); a.values[v].used == usedAlways && a.X.IsAffine(a.value(v), l) {
		a.publishFlags(a.value(v), a.flagsThrough(v, l, maxValueDepth))
	}
}
