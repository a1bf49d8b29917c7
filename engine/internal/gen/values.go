package gen

import (
	"fmt"
	"strconv"

	"scevscript/engine/internal/apint"
)

func literal(n int64, bits int) value { return value{apint.New(n).Signed(bits).String(), bits} }

// constant picks a small number, or one near an end of the signed or unsigned range.
func (b *builder) constant(bits int) value {
	if b.chance(15) && (bits <= 8 || b.chance(30)) {
		return value{apint.MaxSigned(bits).Plus(pick[int64](b, -2, -1, 0, 0, 1, 1, 2)).Signed(bits).String(), bits}
	}
	return literal(pick[int64](b, 0, 0, 0, 1, 1, 2, 3, 4, 5, 7, 8, 10, 16, 30, -1, -1, -2, -3, -8), bits)
}

// operand picks anything in scope, or a constant.
func (b *builder) operand(bits int) value {
	if b.chance(30) {
		return b.constant(bits)
	}
	return b.convert(b.recent(), bits)
}

// input picks a parameter, a constant or one of the first values in scope.
func (b *builder) input(bits, first int) value {
	switch n := b.rng.IntN(100); {
	case n < 25:
		return b.constant(bits)
	case n < 65:
		return b.convert(pick(b, b.scope[:b.params]...), bits)
	}
	return b.convert(b.late(b.scope[:first]), bits)
}

// otherWidth picks a width near the program's own.
func (b *builder) otherWidth() int {
	bits := b.opts.Bits
	if bits >= 16 {
		return pick(b, 8, 16, 32, 64, 64, 2*bits)
	}
	return pick(b, bits-1, bits+1, 2*bits, 2*bits, 32, 64)
}

func (b *builder) convert(v value, bits int) value {
	switch {
	case v.bits == bits:
		return v
	case v.bits > bits:
		return b.cast("trunc"+b.modern(8, pick(b, " nuw", " nsw")), v, bits)
	case b.chance(50):
		return b.cast("sext", v, bits)
	}
	return b.cast("zext"+b.modern(10, " nneg"), v, bits)
}

func (b *builder) cast(op string, v value, bits int) value {
	return b.define(bits, "%s %s to %s", op, b.typed(v), b.typeOf(bits))
}

// binary emits an operation, with some of the flags that it can have.
func (b *builder) binary(op string, x, y value) value {
	switch op {
	case "add", "sub", "mul", "shl":
		op += pick(b, "", "", "", "", " nsw", " nsw", " nuw", b.maybe(50, " nuw nsw"))
	case "udiv", "sdiv", "lshr", "ashr":
		op += b.maybe(8, " exact")
	case "or":
		op += b.modern(40, " disjoint")
	}
	return b.plain(op, x, y)
}

func (b *builder) plain(op string, x, y value) value {
	return b.define(x.bits, "%s %s, %s", op, b.typed(x), y.name)
}

func (b *builder) choose(condition, x, y value) value {
	return b.define(x.bits, "select %s, %s, %s", b.typed(condition), b.typed(x), b.typed(y))
}

// intrinsic calls an intrinsic whose result has the type of its first argument.
func (b *builder) intrinsic(name string, args ...value) value {
	return b.offer(value{b.call(b.typeOf(args[0].bits), name, args), args[0].bits})
}

func (b *builder) call(result, name string, args []value) string {
	types, operands := b.typeOf(args[0].bits), b.typed(args[0])
	callee := fmt.Sprintf("%s @llvm.%s.%s", result, name, types)
	for _, arg := range args[1:] {
		types += ", " + b.typeOf(arg.bits)
		operands += ", " + b.typed(arg)
	}
	b.declare("declare %s(%s)", callee, types)
	return b.temporary("call %s(%s)", callee, operands)
}

// checked emits an operation that reports overflow.
func (b *builder) checked(op string, x, y value) (result, overflow value) {
	pair := fmt.Sprintf("{ i%d, i1 }", x.bits)
	both := b.call(pair, pick(b, "s", "u")+op+".with.overflow", []value{x, y})
	return b.define(x.bits, "extractvalue %s %s, 0", pair, both), b.define(1, "extractvalue %s %s, 1", pair, both)
}

func (b *builder) shiftAmount(bits int) value {
	return literal(int64(min(pick(b, 1, 1, 1, 2, 3, bits-1), bits-1)), bits)
}

func (b *builder) divisor(bits int) value {
	if b.chance(25) {
		return b.input(bits, len(b.scope))
	}
	return literal(pick[int64](b, 2, 3, 3, 4, 5, 7, 10, -1, -3), bits)
}

// compute emits arithmetic on x.
func (b *builder) compute(x value) value {
	switch b.rng.IntN(16) {
	case 0, 1, 2, 3:
		return b.binary(pick(b, "add", "add", "sub"), x, b.operand(x.bits))
	case 4:
		return b.binary("sub", b.operand(x.bits), x)
	case 5, 6:
		return b.binary("mul", x, b.operand(x.bits))
	case 7:
		return b.binary(pick(b, "shl", "shl", "lshr", "ashr"), x, b.shiftAmount(x.bits))
	case 8:
		return b.binary(pick(b, "udiv", "udiv", "urem", "urem", "sdiv", "srem"), x, b.divisor(x.bits))
	case 9:
		return b.binary(pick(b, "and", "and", "or", "xor"), x, pick(b, b.constant, b.constant, b.operand)(x.bits))
	case 10:
		return b.intrinsic(pick(b, "umin", "umax", "smin", "smax"), x, b.operand(x.bits))
	case 11:
		y := b.operand(x.bits)
		return b.choose(b.compare(b.predicate(), x, y), pick(b, x, x, b.constant(x.bits)), y)
	case 12, 13:
		return b.convert(b.convert(x, b.otherWidth()), pick(b, x.bits, b.otherWidth()))
	}
	return b.computeRare(x)
}

func (b *builder) computeRare(x value) value {
	switch b.rng.IntN(8) {
	case 0:
		return b.intrinsic(pick(b, "uadd", "usub", "sadd", "ssub")+".sat", x, b.operand(x.bits))
	case 1:
		return b.intrinsic(pick(b, "abs", "ctlz", "cttz"), x, value{strconv.FormatBool(b.chance(30)), 1})
	case 2:
		return b.intrinsic("ctpop", x)
	case 3:
		result, overflow := b.checked(pick(b, "add", "sub", "mul"), x, b.operand(x.bits))
		return b.choose(overflow, b.constant(x.bits), result)
	case 4:
		return b.define(x.bits, "freeze %s", b.typed(x))
	case 5:
		return b.binary(pick(b, "shl", "lshr", "ashr"), b.operand(x.bits), x)
	case 6:
		amount := b.shiftAmount(x.bits)
		return b.binary(pick(b, "ashr", "lshr"), b.binary("shl", x, amount), amount)
	}
	return b.convert(b.condition(), x.bits)
}

func (b *builder) predicate() string {
	return pick(b, "eq", "ne", "ne", "slt", "slt", "ult", "ult", "sle", "ule", "sgt", "ugt", "sge", "uge")
}

func inverse(predicate string) string {
	opposite := map[string]string{"eq": "ne", "ne": "eq", "lt": "ge", "ge": "lt", "gt": "le", "le": "gt"}
	sign := len(predicate) - 2
	return predicate[:sign] + opposite[predicate[sign:]]
}

func swapped(predicate string) string {
	if len(predicate) == 2 {
		return predicate
	}
	return predicate[:1] + map[byte]string{'l': "g", 'g': "l"}[predicate[1]] + predicate[2:]
}

func (b *builder) compare(predicate string, x, y value) value {
	if b.chance(15) {
		predicate, x, y = swapped(predicate), y, x
	}
	return b.relate("icmp "+b.modern(4, "samesign ")+predicate, x, y)
}

func (b *builder) relate(op string, x, y value) value {
	return b.define(1, "%s %s, %s", op, b.typed(x), y.name)
}

// condition compares something in scope with anything.
func (b *builder) condition() value {
	x := b.recent()
	return b.compare(b.predicate(), x, b.input(x.bits, len(b.scope)))
}

// combine emits x and y, or x or y. The select forms keep poison in y from a result that x decides.
func (b *builder) combine(and bool, x, y value) value {
	if b.chance(50) {
		x, y = y, x
	}
	if b.rare(25) {
		return b.shortCircuit(and, x, y)
	}
	switch shielded := b.chance(50); {
	case and && shielded:
		return b.choose(x, y, value{"false", 1})
	case and:
		return b.plain("and", x, y)
	case shielded:
		return b.choose(x, value{"true", 1}, y)
	}
	return b.plain("or", x, y)
}
