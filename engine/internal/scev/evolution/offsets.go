package evolution

import (
	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/scev/proof"
)

// offsetWalk measures how far a value lies from a header phi, in exact integers, over all the paths between them. It follows
// instructions and not expressions, because it rests on their flags: the result holds unless the value is poison, and a
// value that is not poison shows that the phi is not.
type offsetWalk struct {
	ev   *Evolution
	phi  ir.Value
	fuel int
}

// OffsetFrom returns the possible values of v - phi, both read as signed or both as unsigned.
func (ev *Evolution) OffsetFrom(v, phi ir.Value, signed bool) (apint.Interval, bool) {
	d := offsetWalk{ev, phi, OffsetFuel}
	return d.from(v, signed, signed)
}

// from reads v as signed or not, and needs to arrive at the phi under the reading that is wanted.
func (d *offsetWalk) from(v ir.Value, signed, wanted bool) (none apint.Interval, ok bool) {
	ev, f := d.ev, d.ev.F
	if v == d.phi {
		return none, signed == wanted || ev.RangeOf(ev.SeenFrom(v, ev.G.BlockOf(v))).NonNegative()
	}
	if d.fuel--; d.fuel < 0 || !ev.G.InLoop(ev.G.LoopOfValue(d.phi), ev.G.BlockOf(v)) || ev.Width(v) == 0 || ev.Width(v) > proof.MaxBits {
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
		if inner, same := ev.castKeepsValue(v, signed); same {
			return d.from(f.Arg(v, 0), inner, wanted)
		}
	}
	return none, false
}

// castKeepsValue returns the reading of a cast's operand that gives the same number as a reading of the cast.
func (ev *Evolution) castKeepsValue(v ir.Value, signed bool) (operandSigned, same bool) {
	switch f := ev.F; f.Op(v) {
	case ir.OpZExt:
		return signed && f.Flags(v).Has(ir.NNeg), true
	case ir.OpSExt:
		return true, signed
	case ir.OpTrunc:
		return signed, f.Flags(v).Has(ExactFlag(signed)) ||
			ev.RangeAt(ev.Operand(v, 0), ev.Before(v)).View(signed).Within(apint.Domain(ev.Width(v), signed))
	}
	return signed, ev.F.Type(v).IsPointer()
}

// ExactFlag returns the flag that makes an instruction exact under a reading.
func ExactFlag(signed bool) ir.Flags {
	if signed {
		return ir.NSW
	}
	return ir.NUW
}

func (d *offsetWalk) join(inputs []ir.Value, signed, wanted bool) (all apint.Interval, ok bool) {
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

// throughMerge joins the inputs of a phi outside a header. One that is new to the walk may still lie on a known side of it,
// by the branch that chose it: "if (d > best) best = d".
func (d *offsetWalk) throughMerge(v ir.Value, signed, wanted bool) (all apint.Interval, ok bool) {
	for i, input := range d.ev.F.Args(v) {
		one, ok := d.from(input, signed, wanted)
		if !ok {
			if one, ok = d.beyond(input, d.ev.F.Targets(v)[i], signed, wanted); !ok {
				return all, false
			}
		}
		if i == 0 {
			all = one
		}
		all = all.Join(one)
	}
	return all, true
}

// beyond is from for a value that the one branch into b has compared with the phi, which is then not poison.
func (d *offsetWalk) beyond(v ir.Value, b ir.Block, signed, wanted bool) (offset apint.Interval, ok bool) {
	f, g := d.ev.F, d.ev.G
	if len(g.Preds(b)) != 1 || signed != wanted || g.LoopOf(g.Preds(b)[0]) != g.LoopOfValue(d.phi) {
		return offset, false
	}
	cond, yes, no := f.CondBr(f.Last(g.Preds(b)[0]))
	if f.Op(cond) != ir.OpICmp || yes == no {
		return offset, false
	}
	pred, left, right := f.Pred(cond), f.Arg(cond, 0), f.Arg(cond, 1)
	if yes != b {
		pred = pred.Inverse()
	}
	if right == v {
		pred, left, right = pred.Swapped(), right, left
	}
	if offset.Hi = apint.MaxUnsigned(d.ev.Width(v)); pred.IsLess() {
		offset = offset.Neg()
	}
	return offset, left == v && right == d.phi && !pred.IsEquality() && pred.IsSigned() == signed
}

func (d *offsetWalk) throughPhi(v ir.Value, signed, wanted bool) (none apint.Interval, ok bool) {
	ev, l := d.ev, d.ev.G.LoopOfValue(v)
	if !ev.G.IsHeader(ev.G.BlockOf(v)) {
		if ev.G.OnCycle(ev.G.BlockOf(v)) {
			return none, false
		}
		return d.throughMerge(v, signed, wanted)
	}
	// An inner loop's phi is its start, moved any number of times in the directions that it moves in.
	start := ev.B.SoleInput(v, l, false)
	if l == ev.G.LoopOfValue(d.phi) || start == 0 {
		return none, false
	}
	offset, ok := d.from(start, signed, wanted)
	if !ok {
		return none, false
	}
	inner := offsetWalk{ev, v, d.fuel}
	step, ok := inner.join(ev.B.BackedgeInputs(v, l), signed, signed)
	d.fuel = inner.fuel
	return offset.Add(step.Mul(apint.Interval{Hi: apint.Pow2(ev.Width(v))})), ok
}

func (d *offsetWalk) throughSum(v ir.Value, signed, wanted bool) (none apint.Interval, ok bool) {
	ev, op := d.ev, d.ev.F.Op(v)
	for side := 0; side == 0 || side == 1 && op != ir.OpSub; side++ {
		offset, ok := d.from(ev.F.Arg(v, side), signed, wanted)
		if !ok {
			continue
		}
		amount, exact := ev.ExactAmount(v, 1-side, signed)
		return offset.Add(amount), exact
	}
	return none, false
}

// ExactAmount returns what an add, sub or disjoint or gains from its operand i, if it does not wrap.
func (ev *Evolution) ExactAmount(v ir.Value, i int, signed bool) (amount apint.Interval, exact bool) {
	op, at := ev.F.Op(v), ev.Before(v)
	flagged := ev.F.Flags(v)&(ExactFlag(signed)|ir.Disjoint) != 0
	r := ev.RangeAt(ev.Operand(v, i), at)
	if amount = r.View(signed); !flagged && r.S.Hi.Sign() <= 0 {
		amount = r.S // adding -1 is a way to subtract
	}
	if op == ir.OpSub {
		amount = amount.Neg()
	}
	if flagged || op == ir.OpOr {
		return amount, flagged
	}
	if ev.RangeAt(ev.Operand(v, 1-i), at).View(signed).Add(amount).Within(apint.Domain(ev.Width(v), signed)) {
		return amount, true
	}
	return amount, (signed || r.S.Hi.Sign() > 0) && ev.Fits(op, ev.Operand(v, 0), ev.Operand(v, 1), signed, at)
}

func (d *offsetWalk) throughAddress(v ir.Value, signed, wanted bool) (none apint.Interval, ok bool) {
	ev, flags := d.ev, d.ev.F.Flags(v)
	if signed || flags&(ir.NUSW|ir.NUW) == 0 {
		return none, false
	}
	offset, ok := d.from(ev.F.Arg(v, 0), signed, wanted)
	if !ok {
		return none, false
	}
	amount := ev.RangeAt(ev.X.Add(ev.offsets(nil, v, ev.Before(v))...), ev.Before(v))
	return offset.Add(amount.View(!flags.Has(ir.NUW))), true
}

// Stride returns how far a header phi moves in one iteration.
func (ev *Evolution) Stride(phi *Phi, signed bool) (apint.Interval, bool) {
	if phi.Next != 0 {
		return ev.OffsetFrom(phi.Next, phi.Value, signed)
	}
	d := offsetWalk{ev, phi.Value, OffsetFuel}
	return d.join(ev.B.BackedgeInputs(phi.Value, ev.G.LoopOfValue(phi.Value)), signed, signed)
}
