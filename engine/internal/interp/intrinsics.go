package interp

import (
	"slices"
	"strings"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/ir"
)

func (m *Machine) intrinsic(in *instr, args []Value) Value {
	switch id := in.call.intrinsic; {
	case id >= ir.SAddWithOverflow && id <= ir.UMulWithOverflow && args[0].parts == nil:
		return withOverflow(in, args)
	case id >= ir.SMax && id <= ir.FShr, id >= ir.SAddSat && id <= ir.UShlSat, id == ir.FMulAdd:
		if in.lanes > 0 {
			return eachLane(in.lanes, args, func(lane []Value) Value { return m.pureIntrinsic(in, lane) })
		}
		return m.pureIntrinsic(in, args)
	case strings.HasPrefix(in.call.stem, "vector.reduce."):
		return m.reduce(in, args)
	}
	return m.otherIntrinsic(in, args)
}

func (m *Machine) otherIntrinsic(in *instr, args []Value) Value {
	switch in.call.intrinsic {
	case ir.Assume:
		m.undefinedIf(args[0].Bits.IsZero(), "an assumption is false")
		if len(in.f.CallSite(in.id).Bundles) > 0 {
			m.halt(Unsupported, "an assumption with an operand bundle")
		}
	case ir.Expect, ir.ThreadLocalAddress:
		return args[0]
	case ir.MemCpy, ir.MemMove, ir.MemSet:
		m.undefinedIf(args[2].Poison, "an access of poison size")
		m.progress += int(args[len(args)-1].Bits.Low64() & 1)
		if in.call.intrinsic == ir.MemSet {
			m.setBytes(args[0], args[1], args[2].Bits.Low64())
		} else {
			m.copyBytes(args[0], args[1], args[2].Bits.Low64())
		}
	case ir.Guard:
		m.undefinedIf(args[0].Poison, "a branch on poison")
		if args[0].Bits.IsZero() {
			m.halt(Exited, "a guard failed")
		}
	case ir.Trap, ir.Deoptimize:
		m.halt(Exited, "it called "+in.call.intrinsic.String())
	case ir.WidenableCondition:
		return boolean(true)
	case ir.PtrMask:
		return poisonIf(anyPoison(args), Value{Bits: args[0].Bits.And(args[1].Bits.Signed(m.width(in.f.Type(in.args[1])))), object: args[0].object})
	case ir.ObjectSize: // "unknown", which is 0 as a lower bound
		return integer(args[1].Bits.Plus(-1), in.bits)
	case ir.SideEffect:
		m.progress++
	case ir.LifetimeStart:
		if o := m.ownerOf(args[len(args)-1]); o != nil && o.name == stackObject && !o.dead {
			m.setBytes(o.pointer(), small(int(m.filler), 8), o.size)
		}
	case ir.LifetimeEnd, ir.InvariantStart, ir.InvariantEnd, ir.NoAliasScopeDecl, ir.Prefetch,
		ir.StackSave, ir.StackRestore, ir.IsConstant:
	default:
		switch stem := in.call.stem; {
		case stem == "eh.typeid.for":
			return small(m.typeID(args[0]), in.bits)
		case strings.HasPrefix(stem, "va_"):
			m.variadic(stem, args)
		case stem != "donothing" && !strings.HasPrefix(stem, "dbg."):
			m.halt(Unsupported, "the intrinsic llvm."+stem)
		}
	}
	return Value{}
}

// unwrapped computes the exact result of an intrinsic whose stem begins like "sadd" or "ushl".
func unwrapped(in *instr, args []Value) (result apint.Int, signed bool) {
	signed = in.call.stem[0] == 's'
	x, y := args[0].Bits.Wrap(in.from, signed), args[1].Bits.Wrap(in.from, signed)
	switch in.call.stem[1:4] {
	case "add":
		return x.Add(y), signed
	case "sub":
		return x.Sub(y), signed
	case "mul":
		return x.Mul(y), signed
	}
	return x.Shl(int(args[1].Bits.Low64())), signed
}

func withOverflow(in *instr, args []Value) Value {
	if anyPoison(args) {
		return compound(poison(), poison())
	}
	result, signed := unwrapped(in, args)
	return compound(integer(result, in.from), boolean(!result.Fits(in.from, signed)))
}

func (m *Machine) pureIntrinsic(in *instr, args []Value) Value {
	if anyPoison(args) {
		return poison()
	}
	x, bits := args[0].Bits, in.bits
	switch id := in.call.intrinsic; id {
	case ir.SMax, ir.SMin, ir.UMax, ir.UMin:
		return m.combine(in.call.stem, args[0], args[1], bits)
	case ir.Abs:
		return poisonIf(!args[1].Bits.IsZero() && x.Eq(apint.Pow2(bits-1)), integer(x.Signed(bits).Abs(), bits))
	case ir.SCmp, ir.UCmp:
		return small(x.Wrap(in.from, id == ir.SCmp).Cmp(args[1].Bits.Wrap(in.from, id == ir.SCmp)), bits)
	case ir.Ctlz:
		return poisonIf(x.IsZero() && !args[1].Bits.IsZero(), small(x.LeadingZeros(bits), bits))
	case ir.Cttz:
		return poisonIf(x.IsZero() && !args[1].Bits.IsZero(), small(x.TrailingZeros(bits), bits))
	case ir.Ctpop:
		return small(x.OnesCount(bits), bits)
	case ir.BSwap:
		return reversed(x, bits, 8)
	case ir.BitReverse:
		return reversed(x, bits, 1)
	case ir.FShl, ir.FShr:
		by := int(args[2].Bits.Mod(apint.New(int64(bits))).Low64())
		if id == ir.FShl {
			by = bits - by
		}
		return integer(x.Shl(bits).Or(args[1].Bits).Shr(by), bits)
	case ir.FMulAdd: // it may be fused or not
		product := floatResult(args[0].Float(bits)*args[1].Float(bits), bits)
		return floatResult(product.Float(bits)+args[2].Float(bits), bits)
	default:
		if (id == ir.SShlSat || id == ir.UShlSat) && !args[1].Bits.Less(apint.New(int64(bits))) {
			return poison()
		}
		result, signed := unwrapped(in, args)
		domain := apint.Domain(bits, signed)
		return integer(apint.Max(domain.Lo, apint.Min(domain.Hi, result)), bits)
	}
}

// reversed reverses the order of the groups of bits in x.
func reversed(x apint.Int, bits, group int) Value {
	var result apint.Int
	for at := 0; at < bits; at += group {
		result = result.Shl(group).Or(x.Shr(at).Unsigned(group))
	}
	return Value{Bits: result}
}

func (m *Machine) reduce(in *instr, args []Value) Value {
	operands := slices.Concat(args[:len(args)-1], args[len(args)-1].Parts())
	result := operands[0]
	for _, operand := range operands[1:] {
		result = m.combine(strings.TrimPrefix(in.call.stem, "vector.reduce."), result, operand, in.bits)
	}
	return result
}

// combine applies an operation that is named in an atomicrmw or an intrinsic.
func (m *Machine) combine(name string, x, y Value, bits int) Value {
	if name == "xchg" {
		return y
	}
	if x.Poison || y.Poison {
		return poison()
	}
	switch signed := name[0] != 'u'; name {
	case "min", "smin", "umin":
		return integer(apint.Min(x.Bits.Wrap(bits, signed), y.Bits.Wrap(bits, signed)), bits)
	case "max", "smax", "umax":
		return integer(apint.Max(x.Bits.Wrap(bits, signed), y.Bits.Wrap(bits, signed)), bits)
	}
	for op := ir.OpAdd; op.IsBinary(); op++ {
		if op.String() == name {
			return m.computeLane(&instr{op: op, bits: bits, from: bits}, []Value{x, y})
		}
	}
	m.halt(Unsupported, "the operation "+name)
	return Value{}
}
