package interp

import (
	"slices"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/ir"
)

// compute evaluates an instruction that touches no memory.
func (m *Machine) compute(in *instr, args []Value) Value {
	switch in.op {
	case ir.OpFreeze:
		return m.freeze(args[0], in.typ)
	case ir.OpBitCast:
		return m.reinterpret(args[0], in.f.Type(in.args[0]), in.typ)
	case ir.OpExtractValue:
		v := args[0]
		for _, i := range in.f.Indices(in.id) {
			v = v.Parts()[i]
		}
		return v
	case ir.OpInsertValue:
		return replaced(args[0], in.f.Indices(in.id), args[1])
	case ir.OpExtractElement, ir.OpInsertElement, ir.OpShuffleVector:
		return m.rearrange(in, args)
	default:
	}
	if in.lanes == 0 {
		return m.computeLane(in, args)
	}
	return eachLane(in.lanes, args, func(lane []Value) Value { return m.computeLane(in, lane) })
}

func eachLane(lanes int, args []Value, compute func([]Value) Value) Value {
	parts, lane := make([]Value, lanes), make([]Value, len(args))
	for i := range parts {
		for j, arg := range args {
			lane[j] = arg.lane(i)
		}
		parts[i] = compute(lane)
	}
	return compound(parts...)
}

func anyPoison(args []Value) bool {
	for i := range args {
		if args[i].Poison {
			return true
		}
	}
	return false
}

func (m *Machine) computeLane(in *instr, args []Value) Value {
	switch op := in.op; {
	case op == ir.OpSelect && args[0].Poison:
		return m.fill(m.module.Types.Scalar(in.typ), func(ir.Type) Value { return poison() })
	case op == ir.OpSelect:
		return args[2-args[0].Bits.Low64()]
	case op.IsDivision():
		return m.divide(in, args[0], args[1])
	case anyPoison(args):
		return poison()
	case op.IsIntBinary():
		return arithmetic(op, in.flags, args[0].Bits, args[1].Bits, in.bits)
	case op == ir.OpICmp:
		x, y := args[0].Bits, args[1].Bits
		mixed := in.flags.Has(ir.SameSign) && isNegative(x, in.from) != isNegative(y, in.from)
		return poisonIf(mixed, boolean(in.pred.Holds(x, y, in.from)))
	case op == ir.OpGEP:
		return m.offsetPointer(in, args)
	case op.IsCast():
		return cast(in, args[0])
	case op.IsBinary() || op == ir.OpFNeg || op == ir.OpFCmp:
		return floatArithmetic(in, args)
	}
	m.halt(Unsupported, "the instruction "+in.op.String())
	return Value{}
}

func isNegative(x apint.Int, bits int) bool { return x.BitLen() == bits }

// exactly applies add, sub, mul or shl without wrapping.
func exactly(op ir.Op, x, y apint.Int) apint.Int {
	switch op {
	case ir.OpAdd:
		return x.Add(y)
	case ir.OpSub:
		return x.Sub(y)
	case ir.OpMul:
		return x.Mul(y)
	default:
		return x.Shl(int(y.Low64()))
	}
}

func arithmetic(op ir.Op, flags ir.Flags, x, y apint.Int, bits int) Value {
	if op >= ir.OpShl && op <= ir.OpAShr && !y.Less(apint.New(int64(bits))) {
		return poison()
	}
	switch op {
	case ir.OpAnd:
		return Value{Bits: x.And(y)}
	case ir.OpOr:
		return poisonIf(flags.Has(ir.Disjoint) && !x.And(y).IsZero(), Value{Bits: x.Or(y)})
	case ir.OpXor:
		return Value{Bits: x.Xor(y)}
	case ir.OpLShr, ir.OpAShr:
		by := int(y.Low64())
		return poisonIf(flags.Has(ir.Exact) && x.TrailingZeros(bits) < by, integer(x.Wrap(bits, op == ir.OpAShr).Shr(by), bits))
	default:
	}
	result := exactly(op, x, y)
	if flags.Has(ir.NSW) && !exactly(op, x.Signed(bits), y.Wrap(bits, op != ir.OpShl)).Fits(bits, true) {
		return poison()
	}
	return poisonIf(flags.Has(ir.NUW) && !result.Fits(bits, false), integer(result, bits))
}

func (m *Machine) divide(in *instr, dividend, divisor Value) Value {
	signed := in.op == ir.OpSDiv || in.op == ir.OpSRem
	x, y := dividend.Bits.Wrap(in.bits, signed), divisor.Bits.Wrap(in.bits, signed)
	m.undefinedIf(divisor.Poison, "a division by poison")
	m.undefinedIf(y.IsZero(), "a division by zero")
	m.undefinedIf(y.Is(-1) && (dividend.Poison || x.Eq(apint.MinSigned(in.bits))), "a division overflows")
	result, remainder := x.QuoRem(y)
	if in.op == ir.OpURem || in.op == ir.OpSRem {
		result = remainder
	}
	return poisonIf(dividend.Poison || in.flags.Has(ir.Exact) && !remainder.IsZero(), integer(result, in.bits))
}

func cast(in *instr, v Value) Value {
	x := v.Bits
	switch in.op {
	case ir.OpTrunc:
		lossy := in.flags.Has(ir.NUW) && !x.Fits(in.bits, false) || in.flags.Has(ir.NSW) && !x.Signed(in.from).Fits(in.bits, true)
		return poisonIf(lossy, integer(x, in.bits))
	case ir.OpZExt:
		return poisonIf(in.flags.Has(ir.NNeg) && isNegative(x, in.from), v)
	case ir.OpSExt:
		return integer(x.Signed(in.from), in.bits)
	case ir.OpPtrToInt, ir.OpPtrToAddr, ir.OpIntToPtr, ir.OpAddrSpaceCast:
		return integer(x, in.bits)
	default:
		return floatCast(in, v)
	}
}

// offsetPointer evaluates a getelementptr. Its flags speak of each index, product and running sum.
func (m *Machine) offsetPointer(in *instr, args []Value) Value {
	bits, base := in.indexBits, args[0]
	start := base.Bits.Unsigned(bits)
	owner := base.object
	if in.flags.Has(ir.InBounds) {
		owner = m.ownerOf(base)
	}
	signedOK, unsignedOK, inBounds, moved := true, true, owner.spans(start), false
	var offset, unsignedOffset apint.Int
	for i, term := range in.terms {
		index, indexBits := apint.New(1), bits
		if term.Index != 0 {
			indexBits = m.width(in.f.Type(term.Index))
			index = args[i+1].Bits.Signed(indexBits)
		}
		moved = moved || !args[i+1].Bits.IsZero()
		scale := apint.FromUint64(term.Scale)
		product := index.Signed(bits).Mul(scale)
		offset = offset.Add(product)
		signedOK = signedOK && index.Fits(bits, true) && product.Fits(bits, true) && offset.Fits(bits, true) &&
			start.Add(offset).Fits(bits, false)
		if in.flags.Has(ir.NUW) {
			unsignedOffset = unsignedOffset.Add(index.Unsigned(max(bits, indexBits)).Mul(scale))
			unsignedOK = unsignedOK && start.Add(unsignedOffset).Fits(bits, false)
		}
		inBounds = inBounds && owner.spans(start.Add(offset))
	}
	if in.flags.Has(ir.NUSW) && !signedOK || !unsignedOK || in.flags.Has(ir.InBounds) && moved && !inBounds {
		return poison()
	}
	return Value{Bits: base.Bits.Sub(start).Add(start.Add(offset).Unsigned(bits)), object: owner}
}

func (m *Machine) rearrange(in *instr, args []Value) Value {
	pick := func(from []Value, index Value) Value {
		if index.Poison || !index.Bits.Less(apint.New(int64(len(from)))) {
			return poison()
		}
		return from[index.Bits.Low64()]
	}
	switch lanes := args[0].Parts(); {
	case in.op == ir.OpExtractElement:
		return pick(lanes, args[1])
	case in.op == ir.OpShuffleVector:
		both := slices.Concat(lanes, args[1].Parts())
		return eachLane(in.lanes, args[2:], func(mask []Value) Value { return pick(both, mask[0]) })
	case args[2].Poison || !args[2].Bits.Less(apint.New(int64(in.lanes))):
		return m.fill(in.typ, func(ir.Type) Value { return poison() })
	}
	return replaced(args[0], []uint32{uint32(args[2].Bits.Low64())}, args[1])
}

// reinterpret converts between scalars and vectors of one size. A lane is poison if any of its bits was.
func (m *Machine) reinterpret(v Value, from, to ir.Type) Value {
	fromBits, toBits := m.width(from), m.width(to)
	if from.IsVector() == to.IsVector() && fromBits == toBits {
		return v
	}
	count := max(1, len(v.Parts()))
	position := func(i, bits int) int {
		if m.module.Layout.BigEndian {
			return count*fromBits - (i+1)*bits
		}
		return i * bits
	}
	var all, tainted apint.Int
	for i := range count {
		all = all.Or(v.lane(i).Bits.Shl(position(i, fromBits)))
		if v.lane(i).Poison {
			tainted = tainted.Or(apint.MaxUnsigned(fromBits).Shl(position(i, fromBits)))
		}
	}
	i := -1
	return m.fill(to, func(ir.Type) Value {
		i++
		at := position(i, toBits)
		return poisonIf(!tainted.Shr(at).Unsigned(toBits).IsZero(), integer(all.Shr(at), toBits))
	})
}
