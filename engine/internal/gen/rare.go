package gen

import "fmt"

// These shapes appear only under Options.Rare: idioms that one rule each is there for, and control flow that the
// passes must leave whole.

func (b *builder) rare(percent int) bool { return b.opts.Rare && b.chance(percent) }

// allocate makes a variable and an array on the stack.
func (b *builder) allocate() {
	if b.opts.Rare {
		t := b.typeOf(b.opts.Bits)
		b.emit("%%slot = alloca %s", t)
		b.emit("store %s %%a, %s %%slot", t, b.pointerTo(t))
		b.emit("%%local = alloca [5 x i16]")
	}
}

func (b *builder) personality() string {
	if b.unwinds = b.rare(30); !b.unwinds {
		return ""
	}
	b.declare("declare i32 @unwinder()")
	return " personality " + b.pointerTo("i32 ()") + " @unwinder"
}

// spill steps a variable that lives in memory, as unoptimised code does.
func (b *builder) spill() {
	t := b.typeOf(b.opts.Bits)
	old := b.define(b.opts.Bits, "load %s, %s %%slot", t, b.pointerTo(t))
	b.emit("store %s, %s %%slot", b.typed(b.binary("add", old, b.constant(old.bits))), b.pointerTo(t))
}

func (b *builder) localArray() {
	index := b.typed(b.convert(b.counter(), 64))
	p := b.temporary("getelementptr [5 x i16], %s %%local, i64 0, %s", b.pointerTo("[5 x i16]"), index)
	b.emit("store i16 1, %s %s", b.pointerTo("i16"), p)
}

func (b *builder) vectorAccess() {
	const vector = "<4 x i8>"
	at := b.pointerTo(vector) + " " + b.recast(b.advance(b.array(true), "i32", b.subscript()).name, "i8", vector)
	sum := b.temporary("add %s %s, <i8 1, i8 2, i8 3, i8 4>", vector, b.temporary("load %s, %s, align 1", vector, at))
	b.emit("store %s %s, %s, align 1", vector, sum, at)
}

// fanIn leads several cases of a switch to one phi, whose entries for them must stay equal.
func (b *builder) fanIn() {
	x, carried := b.counter(), b.advance(b.array(true), "i16", b.subscript())
	join, from := b.newBlock("cases"), b.current
	b.emit("switch %s, %s [ %s, %[2]s %[4]s, %[2]s ]", b.typed(x), b.jumpTo(join), b.typed(literal(0, x.bits)), b.typed(literal(1, x.bits)))
	b.place(join)
	p := b.newPhi(pointerBits)
	for range 3 {
		p.add(carried, from)
	}
	b.store(b.convert(x, 16), p.value)
}

// boundsCheck ends the program unless a counter is below a length.
func (b *builder) boundsCheck() {
	index, failed, passed := b.counter(), b.newBlock("fail"), b.newBlock("checked")
	b.branch(b.compare("ult", index, b.input(index.bits, b.params)), passed, failed)
	b.place(failed)
	b.exit(b.typed(b.convert(index, 32)))
	b.place(passed)
}

// invoke gets a value from a call that has an edge to a landing pad.
func (b *builder) invoke() {
	if !b.unwinds {
		return
	}
	x, pad, next := b.counter(), b.newBlock("pad"), b.newBlock("returned")
	t := b.typeOf(x.bits)
	b.declare("define %s @same.%[1]s(%[1]s %%x) {\n  ret %[1]s %%x\n}", t)
	result := value{b.temporary("invoke %s @same.%[1]s(%s) to %s unwind %s", t, b.typed(x), b.jumpTo(next), b.jumpTo(pad)), x.bits}
	b.place(pad)
	b.temporary("landingpad i32 cleanup")
	b.emit("ret %s", b.typed(b.operand(b.opts.Bits)))
	b.place(next)
	b.offer(result)
}

// irreducibleCycle counts to 3 in a cycle that is entered at either of its blocks.
func (b *builder) irreducibleCycle() {
	first, second, done := b.newBlock("ping"), b.newBlock("pong"), b.newBlock("done")
	start := b.convert(b.counter(), b.opts.Bits)
	b.branch(b.condition(), first, second)
	before := b.current
	b.place(first)
	early := b.newPhi(start.bits)
	stepped := b.plain("add", early.value, literal(1, start.bits))
	b.jump(second)
	b.place(second)
	late := b.newPhi(start.bits)
	b.emit("br %s, label %%%s, %s", b.typed(b.relate("icmp ne", late.value, literal(3, start.bits))), first.name, b.jumpTo(done))
	early.add(start, before)
	early.add(late.value, second)
	late.add(start, before)
	late.add(stepped, first)
	b.place(done)
}

// shortCircuit is && or || as a front end writes it: a branch, and a phi of the outcome.
func (b *builder) shortCircuit(and bool, x, y value) value {
	rest, join, first := b.newBlock("second"), b.newBlock("either"), b.current
	if and {
		b.branch(x, rest, join)
	} else {
		b.branch(x, join, rest)
	}
	b.place(rest)
	b.jump(join)
	b.place(join)
	p := b.newPhi(1)
	p.add(value{fmt.Sprint(!and), 1}, first)
	p.add(y, rest)
	return p.value
}

// rows steps by a variable stride to a multiple of it.
func (b *builder) rows(l *loop, v *variable) {
	stride := b.input(v.bits, b.params)
	if b.chance(50) {
		stride = b.binary("mul", stride, literal(2, v.bits))
	}
	l.strides = append(l.strides, stride)
	v.limit = b.binary("add", v.start, b.binary("mul", stride, b.input(v.bits, b.params)))
	v.advance = func() value { return b.binary("add", v.value, stride) }
}

// digits divides until the magnitude is small, with the range test that a compiler makes of that.
func (b *builder) digits(_ *loop, v *variable) {
	base, least := pick[int64](b, 2, 3, 3, 10, -2), pick[int64](b, 1, 1, 2, 9)
	v.start = b.input(v.bits, b.params)
	v.advance = func() value { return b.plain(pick(b, "sdiv", "sdiv", "ashr"), v.value, literal(base, v.bits)) }
	v.test = func(x value, inverted bool) value {
		shifted := b.binary("add", x, literal(least, v.bits))
		if inverted {
			return b.compare("ult", shifted, literal(2*least+1, v.bits))
		}
		return b.compare("ugt", shifted, literal(2*least, v.bits))
	}
}

// parabola sums a counter, with constants for everything.
func (b *builder) parabola(l *loop, v *variable) {
	slope := &variable{phi: &phi{value: value{bits: v.bits}}, start: b.constant(v.bits)}
	slope.advance = func() value { return b.binary("add", slope.value, b.constant(v.bits)) }
	v.start, v.limit = b.constant(v.bits), b.constant(v.bits)
	v.advance = func() value { return b.binary("add", v.value, slope.value) }
	l.followers = append(l.followers, slope)
}

// twin steps in step with another variable, with flags of its own.
func (b *builder) twin(l *loop, v *variable) {
	step, negative := b.stride(v.bits)
	other := &variable{phi: &phi{value: value{bits: v.bits}}, start: v.start}
	other.advance = func() value { return b.binary("add", other.value, step) }
	v.falls, v.advance = negative, func() value { return b.binary("add", v.value, step) }
	l.followers = append(l.followers, other)
}

// scanning walks a constant table until it finds a certain entry.
func (b *builder) scanning(_ *loop, v *variable) {
	b.declare(`@fixed = constant [7 x i8] c"\02\07\01\08\02\FF\00"`)
	v.start = literal(pick[int64](b, 0, 0, 1, 3), v.bits)
	v.advance = func() value { return b.binary("add", v.value, literal(pick[int64](b, 1, 1, 2, -1), v.bits)) }
	v.test = func(x value, _ bool) value {
		entry := b.load(value{b.element("fixed", 7, "i8", b.typed(b.convert(x, 64))), pointerBits}, 8)
		return b.compare(b.predicate(), entry, b.constant(8))
	}
}
