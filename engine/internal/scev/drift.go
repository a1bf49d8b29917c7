package scev

import (
	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// drifter measures how far a value lies from a header phi, in exact integers, over all the paths between them. It follows
// instructions and not expressions, because it rests on their flags: the result holds unless the value is poison, and a
// value that is not poison shows that the phi is not.
type drifter struct {
	a    *Analysis
	phi  ir.Value
	fuel int
}

// drift returns the possible values of v - phi, both read as signed or both as unsigned.
func (a *Analysis) drift(v, phi ir.Value, signed bool) (apint.Interval, bool) {
	d := drifter{a, phi, driftFuel}
	return d.from(v, signed, signed)
}

// from reads v as signed or not, and needs to arrive at the phi under the reading that is wanted.
func (d *drifter) from(v ir.Value, signed, wanted bool) (none apint.Interval, ok bool) {
	a, f := d.a, d.a.F
	if v == d.phi {
		return none, signed == wanted || a.rangeOf(a.seenFrom(v, a.G.BlockOf(v))).NonNegative()
	}
	if d.fuel--; d.fuel < 0 || !a.G.InLoop(a.G.LoopOfValue(d.phi), a.G.BlockOf(v)) || a.bits(v) == 0 || a.bits(v) > maxBits {
		return none, false
	}
	switch op := f.Op(v); op {
	case ir.OpPhi:
		return d.throughPhi(v, signed, wanted)
	case ir.OpSelect:
		return d.join(f.Args(v)[1:], signed, wanted)
	case ir.OpAdd, ir.OpSub, ir.OpOr:
		return d.throughSum(v, signed, wanted)
	case ir.OpGEP:
		return d.throughAddress(v, signed, wanted)
	case ir.OpBitCast, ir.OpSExt, ir.OpZExt, ir.OpTrunc:
		if inner, same := a.castKeepsValue(v, signed); same {
			return d.from(f.Arg(v, 0), inner, wanted)
		}
	}
	return none, false
}

// castKeepsValue returns the reading of a cast's operand that gives the same number as a reading of the cast.
func (a *Analysis) castKeepsValue(v ir.Value, signed bool) (operandSigned, same bool) {
	switch f := a.F; f.Op(v) {
	case ir.OpZExt:
		return signed && f.Flags(v).Has(ir.NNeg), true
	case ir.OpSExt:
		return true, signed
	case ir.OpTrunc:
		return signed, f.Flags(v).Has(exactFlag(signed)) ||
			a.rangeAt(a.operand(v, 0), a.before(v)).View(signed).Within(apint.Domain(a.bits(v), signed))
	}
	return signed, a.F.Type(v).IsPointer()
}

func exactFlag(signed bool) ir.Flags {
	if signed {
		return ir.NSW
	}
	return ir.NUW
}

func (d *drifter) join(inputs []ir.Value, signed, wanted bool) (all apint.Interval, ok bool) {
	for i, input := range inputs {
		one, ok := d.from(input, signed, wanted)
		if !ok {
			return all, false
		}
		if i == 0 {
			all = one
		}
		all = all.Join(one)
	}
	return all, true
}

func (d *drifter) throughPhi(v ir.Value, signed, wanted bool) (none apint.Interval, ok bool) {
	a, l := d.a, d.a.G.LoopOfValue(v)
	if !a.G.IsHeader(a.G.BlockOf(v)) {
		if a.G.OnCycle(a.G.BlockOf(v)) {
			return none, false
		}
		return d.join(a.F.Args(v), signed, wanted)
	}
	// An inner loop's phi is its start, moved any number of times in the directions that it drifts in.
	start := a.soleInput(v, l, false)
	if l == a.G.LoopOfValue(d.phi) || start == 0 {
		return none, false
	}
	offset, ok := d.from(start, signed, wanted)
	if !ok {
		return none, false
	}
	inner := drifter{a, v, d.fuel}
	step, ok := inner.join(a.backedgeInputs(v, l), signed, signed)
	d.fuel = inner.fuel
	return offset.Add(step.Mul(apint.Interval{Hi: apint.Pow2(a.bits(v))})), ok
}

func (a *Analysis) backedgeInputs(phi ir.Value, l flow.Loop) (inputs []ir.Value) {
	for i, from := range a.F.Targets(phi) {
		if a.G.Reachable(from) && a.G.InLoop(l, from) {
			inputs = append(inputs, a.F.Arg(phi, i))
		}
	}
	return inputs
}

func (d *drifter) throughSum(v ir.Value, signed, wanted bool) (none apint.Interval, ok bool) {
	a, op := d.a, d.a.F.Op(v)
	for side := range 2 - boolIndex(op == ir.OpSub) {
		offset, ok := d.from(a.F.Arg(v, side), signed, wanted)
		if !ok {
			continue
		}
		amount, exact := a.exactAmount(v, 1-side, signed)
		return offset.Add(amount), exact
	}
	return none, false
}

// exactAmount returns what an add, sub or disjoint or gains from its operand i, if it does not wrap.
func (a *Analysis) exactAmount(v ir.Value, i int, signed bool) (amount apint.Interval, exact bool) {
	op, at := a.F.Op(v), a.before(v)
	flagged := a.F.Flags(v)&(exactFlag(signed)|ir.Disjoint) != 0
	r := a.rangeAt(a.operand(v, i), at)
	if amount = r.View(signed); !flagged && r.S.Hi.Sign() <= 0 {
		amount = r.S // adding -1 is a way to subtract
	}
	if op == ir.OpSub {
		amount = amount.Neg()
	}
	if flagged || op == ir.OpOr {
		return amount, flagged
	}
	if a.rangeAt(a.operand(v, 1-i), at).View(signed).Add(amount).Within(apint.Domain(a.bits(v), signed)) {
		return amount, true
	}
	return amount, (signed || r.S.Hi.Sign() > 0) && a.fits(op, a.operand(v, 0), a.operand(v, 1), signed, at)
}

func (d *drifter) throughAddress(v ir.Value, signed, wanted bool) (none apint.Interval, ok bool) {
	a, flags := d.a, d.a.F.Flags(v)
	if signed || flags&(ir.NUSW|ir.NUW) == 0 {
		return none, false
	}
	offset, ok := d.from(a.F.Arg(v, 0), signed, wanted)
	if !ok {
		return none, false
	}
	amount := a.rangeAt(a.X.Add(a.offsets(nil, v, a.before(v))...), a.before(v))
	return offset.Add(amount.View(!flags.Has(ir.NUW))), true
}

// stride returns how far a header phi moves in one iteration.
func (a *Analysis) stride(phi *headerPhi, signed bool) (apint.Interval, bool) {
	if phi.next != 0 {
		return a.drift(phi.next, phi.value, signed)
	}
	d := drifter{a, phi.value, driftFuel}
	return d.join(a.backedgeInputs(phi.value, a.G.LoopOfValue(phi.value)), signed, signed)
}
