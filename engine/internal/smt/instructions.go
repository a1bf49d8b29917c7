package smt

import (
	"slices"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/ir"
)

// compute gives the meaning of an instruction or constant expression. What it does not know may be anything.
func (m *model) compute(v ir.Value) value {
	op, args := m.f.Op(v), m.f.Args(v)
	if op == ir.OpExtractValue {
		return m.checked(v)
	}
	if op == ir.OpLoad {
		return m.load(v)
	}
	if op == ir.OpCall {
		args = m.f.CallArgs(v)
	}
	if len(args) == 0 || m.bits(v) == 0 || slices.ContainsFunc(args, func(arg ir.Value) bool { return m.bits(arg) == 0 }) {
		return m.anyValue(v)
	}
	operands, inherited := make([]value, len(args)), falsehood
	for i, arg := range args {
		operands[i] = m.of(arg)
		inherited = m.or(inherited, operands[i].poison)
	}
	var result value
	switch x := operands[0]; {
	case op == ir.OpSelect:
		result = m.pick(m.isSet(x.number), operands[1], operands[2])
		inherited = x.poison
	case op == ir.OpFreeze:
		return value{m.choose(x.poison, m.anyValue(v).number, x.number), falsehood}
	case op.IsIntBinary():
		result = m.binary(op, m.f.Flags(v), x.number, operands[1].number, m.bits(v))
	case op == ir.OpICmp:
		result = m.comparison(v, x.number, operands[1].number)
	case op == ir.OpGEP:
		result = m.offsetPointer(v, operands)
	case op.IsCast() && op != ir.OpAddrSpaceCast:
		result = m.cast(v, x.number)
	case op == ir.OpCall:
		var known bool
		if result, known = m.intrinsic(v, operands); !known {
			return m.anyValue(v)
		}
	default:
		return m.anyValue(v)
	}
	return value{m.word(result.number, m.bits(v)), m.or(inherited, result.poison)}
}

func (m *model) comparison(v ir.Value, x, y number) value {
	bits := m.bits(m.f.Arg(v, 0))
	mixed := onlyIf(m.f.Flags(v).Has(ir.SameSign), func() formula {
		return m.either(m.isNegative(x, bits), m.not(m.isNegative(y, bits)), m.isNegative(y, bits))
	})
	return value{m.bit(m.compare(m.f.Pred(v), x, y, bits)), mixed}
}

func (m *model) isNegative(n number, bits int) formula { return m.compare(ir.SLT, n, small(0), bits) }

func (m *model) cast(v ir.Value, x number) value {
	op, flags, from, to := m.f.Op(v), m.f.Flags(v), m.bits(m.f.Arg(v, 0)), m.bits(v)
	switch {
	case op == ir.OpTrunc:
		return m.promised(flags, x, to, func(signed bool) number { return m.wrap(x, from, signed) })
	case flags.Has(ir.NNeg):
		return value{m.within(m.wrap(x, from, true), apint.Domain(from-1, false)), m.isNegative(x, from)}
	}
	return value{m.wrap(x, from, op == ir.OpSExt), falsehood}
}

// promised returns a result that is poison unless its exact readings fit, as the flags nuw and nsw say.
func (m *model) promised(flags ir.Flags, wrapped number, bits int, exact func(signed bool) number) value {
	result := value{wrapped, falsehood}
	for _, flag := range []ir.Flags{ir.NUW, ir.NSW} {
		if signed := flag == ir.NSW; flags.Has(flag) {
			n := exact(signed)
			result = value{m.within(n, apint.Domain(bits, signed)), m.or(result.poison, m.not(m.fits(n, bits, signed)))}
		}
	}
	return result
}

// exactly applies add, sub or mul without wrapping.
func (m *model) exactly(op ir.Op, x, y number) number {
	switch op {
	case ir.OpAdd:
		return m.add(x, y)
	case ir.OpSub:
		return m.sub(x, y)
	default:
		return m.mul(x, y)
	}
}

func (m *model) binary(op ir.Op, flags ir.Flags, x, y number, bits int) value {
	if m.linear && (op == ir.OpMul && x.text != "" || op == ir.OpShl) && y.text != "" { // equal words must give equal results
		x, y = m.wrap(x, bits, true), m.wrap(y, bits, true)
	}
	switch {
	case op <= ir.OpMul:
		return m.promised(flags, m.exactly(op, x, y), bits, func(signed bool) number {
			return m.exactly(op, m.wrap(x, bits, signed), m.wrap(y, bits, signed))
		})
	case op.IsDivision():
		return m.divide(op, flags, x, y, bits)
	case op <= ir.OpAShr:
		return m.shift(op, flags, x, m.wrap(y, bits, false), bits)
	case flags.Has(ir.Disjoint):
		return value{m.add(x, y), m.not(m.same(m.bitwise(ir.OpAnd, x, y, bits), small(0), bits))}
	}
	return value{m.bitwise(op, x, y, bits), falsehood}
}

func (m *model) shift(op ir.Op, flags ir.Flags, x, by number, bits int) value {
	var result value
	if op == ir.OpShl {
		result = m.promised(flags, m.shifted(x, by, bits, false), bits, func(signed bool) number {
			return m.shifted(m.wrap(x, bits, signed), by, bits, false)
		})
	} else {
		result.number = m.shifted(m.wrap(x, bits, op == ir.OpAShr), by, bits, true)
		result.poison = onlyIf(flags.Has(ir.Exact), func() formula {
			return m.not(m.same(m.shifted(result.number, by, bits, false), x, bits))
		})
	}
	result.poison = m.or(result.poison, m.atMost(small(bits), by))
	return result
}

func (m *model) magnitude(n number) number {
	if n.bounds.Lo.Sign() >= 0 {
		return n
	}
	most := apint.Max(n.bounds.Hi, n.bounds.Lo.Neg())
	return m.within(m.choose(m.less(n, small(0)), m.sub(small(0), n), n), apint.Interval{Hi: most})
}

func (m *model) divide(op ir.Op, flags ir.Flags, x, y number, bits int) value {
	signed := op == ir.OpSDiv || op == ir.OpSRem
	x, y = m.wrap(x, bits, signed), m.wrap(y, bits, signed)
	quotient := m.div(m.magnitude(x), m.magnitude(y))
	xNegative, yNegative := m.less(x, small(0)), m.less(y, small(0))
	quotient = m.choose(m.either(xNegative, m.not(yNegative), yNegative), m.sub(small(0), quotient), quotient)
	remainder := m.within(m.sub(x, m.mul(quotient, y)), apint.Domain(bits, signed))
	if op == ir.OpURem || op == ir.OpSRem {
		return value{remainder, falsehood}
	}
	return value{quotient, onlyIf(flags.Has(ir.Exact), func() formula { return m.not(m.equal(remainder, small(0))) })}
}

func (m *model) requireDivisible(v ir.Value) {
	x, y, bits := m.of(m.f.Arg(v, 0)), m.of(m.f.Arg(v, 1)), m.bits(v)
	overflows := onlyIf(m.f.Op(v) == ir.OpSDiv || m.f.Op(v) == ir.OpSRem, func() formula {
		return m.and(m.same(y.number, small(-1), bits), m.or(x.poison, m.same(x.number, literal(apint.MinSigned(bits)), bits)))
	})
	m.require(m.not(m.or(y.poison, m.same(y.number, small(0), bits), overflows)), true)
}

func (m *model) intrinsic(v ir.Value, args []value) (result value, known bool) {
	x, y, bits := args[0].number, args[len(args)-1].number, m.bits(v)
	poisonAt := func(n apint.Int) formula { return m.and(m.isSet(y), m.same(x, literal(n), bits)) }
	switch id := m.f.Intrinsic(v); id {
	case ir.SMax, ir.SMin, ir.UMax, ir.UMin:
		return value{m.extreme(x, y, bits, id == ir.SMax || id == ir.SMin, id == ir.SMax || id == ir.UMax), falsehood}, true
	case ir.Expect:
		return value{x, falsehood}, true
	case ir.Abs:
		return value{m.magnitude(m.wrap(x, bits, true)), poisonAt(apint.MinSigned(bits))}, true
	case ir.Ctlz:
		return value{m.leadingZeros(x, bits), poisonAt(apint.Int{})}, true
	case ir.Cttz:
		return value{m.trailingZeros(x, bits), poisonAt(apint.Int{})}, true
	case ir.Ctpop:
		return value{m.ones(x, bits), falsehood}, true
	case ir.SAddSat, ir.UAddSat, ir.SSubSat, ir.USubSat:
		n, domain := m.unwrapped(int(id-ir.SAddSat), x, y, bits)
		lo, hi := literal(domain.Lo), literal(domain.Hi)
		return value{m.within(m.choose(m.less(n, lo), lo, m.choose(m.less(hi, n), hi, n)), domain), falsehood}, true
	default:
		return value{}, false
	}
}

// unwrapped computes the operation with a given place among sadd, uadd, ssub, usub, smul and umul, and says where its
// result should lie.
func (m *model) unwrapped(place int, x, y number, bits int) (number, apint.Interval) {
	op, signed := [...]ir.Op{ir.OpAdd, ir.OpSub, ir.OpMul}[place/2], place%2 == 0
	return m.exactly(op, m.wrap(x, bits, signed), m.wrap(y, bits, signed)), apint.Domain(bits, signed)
}

// checked gives the meaning of a part of the result of an overflow intrinsic.
func (m *model) checked(v ir.Value) value {
	call := m.f.Arg(v, 0)
	id := m.f.Intrinsic(call)
	if id < ir.SAddWithOverflow || id > ir.UMulWithOverflow || m.bits(m.f.Arg(call, 0)) == 0 {
		return m.anyValue(v)
	}
	x, y := m.of(m.f.Arg(call, 0)), m.of(m.f.Arg(call, 1))
	n, domain := m.unwrapped(int(id-ir.SAddWithOverflow), x.number, y.number, m.bits(m.f.Arg(call, 0)))
	if m.f.Indices(v)[0] == 1 {
		n = m.bit(m.not(m.inside(n, domain)))
	}
	return value{m.word(n, m.bits(v)), m.or(x.poison, y.poison)}
}
