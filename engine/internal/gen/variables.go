package gen

import "fmt"

// A variable is a header phi with its rule for the next iteration.
type variable struct {
	*phi
	start   value
	falls   bool                               // it tends downwards, which suggests its exit test
	limit   value                              // where it is likely to stop, if its kind has a natural end
	test    func(x value, inverted bool) value // its own exit test, if it has one
	advance func() value                       // emits the step
	next    value                              // the step's result, once the loop has stepped
}

// newVariable emits what a variable needs before its loop.
func (b *builder) newVariable(l *loop) *variable {
	bits := b.opts.Bits
	if b.chance(15) {
		bits = b.otherWidth()
	}
	v := &variable{phi: &phi{value: value{bits: bits}}, start: b.input(bits, len(b.scope))}
	if b.chance(25) || b.opts.Arrays && b.chance(50) {
		v.start = literal(pick[int64](b, 0, 0, 1), bits)
	}
	kinds := []func(*loop, *variable){b.affine, b.affine, b.affine, b.affine, b.walking}
	if !b.opts.Arrays || len(l.variables) > 0 {
		kinds = append(kinds, b.affine, b.affine, b.geometric, b.geometric, b.periodic, b.conditional, b.clamped, b.unusual)
	}
	if len(l.variables) > 0 {
		kinds = append(kinds, b.dependent, b.dependent, b.dependent, b.dependent)
	}
	if b.rare(25) {
		kinds = []func(*loop, *variable){b.rows, b.digits, b.parabola, b.twin, b.scanning}
	}
	pick(b, kinds...)(l, v)
	return v
}

func (b *builder) stride(bits int) (step value, negative bool) {
	if b.chance(20) {
		return b.input(bits, len(b.scope)), b.chance(25)
	}
	n := pick[int64](b, 1, 1, 1, 1, 1, 1, -1, -1, -1, 2, 2, -2, 3, -3, 4, -4, 6)
	return literal(n, bits), n < 0
}

func (b *builder) affine(l *loop, v *variable) {
	step, negative := b.stride(v.bits)
	op := pick(b, "add", "add", "add", "add", "sub")
	v.falls = negative != (op == "sub")
	if step.name[0] == '%' {
		l.strides = append(l.strides, step)
	}
	v.advance = func() value {
		switch b.rng.IntN(20) {
		case 0:
			return b.binary("add", b.binary(op, v.value, step), b.constant(v.bits))
		case 1:
			next, overflow := b.checked(op, v.value, step)
			if b.chance(70) {
				b.leaveIf(l, overflow, true)
			}
			return next
		}
		return b.binary(op, v.value, step)
	}
}

func (b *builder) walking(_ *loop, v *variable) {
	element := pick(b, "i8", "i8", "i16", "i32", "i64", "[3 x i8]")
	step, negative := b.stride(pick(b, 64, 64, 64, b.opts.Bits))
	v.bits, v.falls, v.start = pointerBits, negative, b.array(true)
	v.limit = b.advance(v.start, pick(b, element, element, "i8"), b.input(64, len(b.scope)))
	if negative && b.chance(70) {
		v.start, v.limit = v.limit, v.start
	}
	v.advance = func() value { return b.advance(v.value, element, step) }
}

func (b *builder) geometric(_ *loop, v *variable) {
	op := pick(b, "mul", "shl", "shl", "lshr", "lshr", "ashr", "udiv", "sdiv", "and")
	by := b.shiftAmount(v.bits)
	if op == "mul" || op == "udiv" || op == "sdiv" || b.chance(10) {
		by = b.divisor(v.bits)
	}
	v.falls = op != "mul" && op != "shl"
	if v.falls {
		v.start = b.input(v.bits, len(b.scope))
	}
	if v.falls && b.chance(60) || b.chance(20) {
		v.limit = literal(0, v.bits)
	}
	v.advance = func() value {
		if op == "and" {
			return b.binary(op, v.value, b.binary("add", v.value, literal(-1, v.bits)))
		}
		return b.binary(op, v.value, by)
	}
}

func (b *builder) periodic(_ *loop, v *variable) {
	n, one := b.input(v.bits, len(b.scope)), literal(1, v.bits)
	v.advance = func() value {
		switch b.rng.IntN(6) {
		case 0:
			return b.binary("xor", v.value, n)
		case 1:
			return b.binary("sub", n, v.value)
		case 2:
			return b.binary("urem", b.binary("add", v.value, one), b.divisor(v.bits))
		case 3:
			next := b.binary("add", v.value, one)
			return b.choose(b.compare(pick(b, "eq", "uge"), next, n), literal(0, v.bits), next)
		}
		step, _ := b.stride(v.bits)
		return b.binary("and", b.binary("add", v.value, step), literal(pick[int64](b, 1, 3, 3, 7, 15, 6), v.bits))
	}
}

// conditional makes a variable that moves by an amount that differs between iterations.
func (b *builder) conditional(_ *loop, v *variable) {
	op := pick(b, "add", "add", "sub")
	v.falls = op == "sub"
	moved := func() value { return b.binary(op, v.value, literal(pick[int64](b, 0, 1, 1, 1, 2, 3, -1), v.bits)) }
	v.advance = func() value {
		switch b.rng.IntN(4) {
		case 0:
			return b.choose(b.condition(), moved(), pick(b, v.value, moved()))
		case 1:
			return b.binary(op, moved(), b.convert(b.condition(), v.bits))
		case 2:
			return b.binary(op, moved(), b.plain("and", b.operand(v.bits), literal(pick[int64](b, 1, 3), v.bits)))
		}
		return b.diamond(moved, moved)
	}
}

func (b *builder) clamped(_ *loop, v *variable) {
	step, _ := b.stride(v.bits)
	v.falls, v.limit = b.chance(50), b.input(v.bits, len(b.scope))
	if v.falls {
		v.start, v.limit = v.limit, literal(0, v.bits)
	}
	v.advance = func() value {
		least := pick(b, "umin", "smin")
		switch {
		case b.chance(25) && v.falls:
			return b.intrinsic(pick(b, "usub.sat", "ssub.sat"), v.value, step)
		case v.falls:
			return b.binary("sub", v.value, b.intrinsic(least, v.value, step))
		case b.chance(30):
			return b.binary("add", v.value, b.intrinsic(least, b.binary("sub", v.limit, v.value), step))
		case b.chance(40): // an inclusive range, which stays at its end
			return b.binary("add", v.value, b.cast("zext", b.compare(least[:1]+"lt", v.value, v.limit), v.bits))
		}
		return b.intrinsic(least, b.binary("add", v.value, step), v.limit)
	}
}

func (b *builder) unusual(l *loop, v *variable) {
	switch b.rng.IntN(5) {
	case 0:
		number := func(choices ...float64) value { return value{fmt.Sprintf("%.1f", pick(b, choices...)), doubleBits} }
		v.bits, v.start, v.limit = doubleBits, number(0, 1, -3, 0.5), number(10, 7, 7.5, -4)
		v.advance = func() value { return b.plain("fadd", v.value, number(1, 1, 2, 3, -1, 0.5)) }
	case 1:
		b.bisecting(l, v)
	case 2:
		v.advance = func() value { return b.convert(b.compute(b.compute(v.value)), v.bits) }
	default: // a counter that passes through another width
		v.advance = func() value {
			other := b.convert(v.value, b.otherWidth())
			if b.chance(50) {
				other = b.convert(other, v.bits)
			}
			step, _ := b.stride(other.bits)
			return b.convert(b.binary("add", other, step), v.bits)
		}
	}
}

// bisecting makes low the lower end of a binary search, and adds the upper end to the loop.
func (b *builder) bisecting(l *loop, low *variable) {
	high := &variable{phi: &phi{value: value{bits: low.bits}}, start: b.input(low.bits, len(b.scope)), falls: true}
	var middle, left value
	high.advance = func() value {
		one := literal(1, low.bits)
		if b.chance(50) {
			middle = b.binary("add", low.value, b.plain("lshr", b.binary("sub", high.value, low.value), one))
		} else {
			middle = b.plain(pick(b, "lshr", "ashr"), b.binary("add", low.value, high.value), one)
		}
		left = b.compare(b.predicate(), middle, b.input(low.bits, b.params))
		return b.choose(left, pick(b, middle, middle, b.binary("sub", middle, one)), high.value)
	}
	low.advance = func() value { return b.choose(left, low.value, b.binary("add", middle, literal(1, low.bits))) }
	l.variables = append(l.variables, high)
	l.meets = true
}

// dependent makes a variable that lags behind an earlier one, or sums it.
func (b *builder) dependent(l *loop, v *variable) {
	leader := pick(b, l.variables...)
	if leader.bits < 0 {
		b.affine(l, v)
		return
	}
	if b.chance(25) && leader.bits == v.bits {
		v.start = b.binary("add", leader.start, literal(pick[int64](b, -1, 0, 1), v.bits))
	}
	v.advance = func() value {
		followed := b.convert(pick(b, leader.value, leader.next, b.recent()), v.bits)
		if b.chance(45) {
			return followed
		}
		return b.binary(pick(b, "add", "add", "add", "sub", "xor"), v.value, followed)
	}
	if b.chance(10) && leader.bits == v.bits && !l.meets { // the two swap places
		leader.advance = func() value { return v.value }
		v.advance = func() value { return leader.value }
	}
}
