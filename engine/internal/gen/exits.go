package gen

import "strings"

// tested picks a variable's value before or after its step.
func (b *builder) tested(l *loop, v *variable) value {
	if l.stepped && b.chance(65) {
		return v.next
	}
	return v.value
}

// mainTest emits the condition on which the loop goes on or, if inverted, leaves.
func (b *builder) mainTest(l *loop, inverted bool) value {
	predicate, x, y := l.predicate, b.tested(l, l.variables[0]), l.bound
	if test := l.variables[0].test; test != nil {
		return test(x, inverted)
	}
	if inverted {
		predicate = inverse(predicate)
	}
	if x.bits == doubleBits {
		return b.relate("fcmp "+pick(b, "o", "u")+predicate[len(predicate)-2:], x, y)
	}
	if l.meets && len(l.variables) > 1 && l.variables[1].bits == x.bits {
		y = b.tested(l, l.variables[1])
	}
	x, y = b.disguise(l, x, y)
	test := b.compare(predicate, x, y)
	switch {
	case b.chance(14):
		return b.combine(b.chance(85) != inverted, test, b.sideTest(l))
	case b.chance(2):
		return b.define(1, "freeze %s", b.typed(test))
	}
	if b.chance(2) {
		return b.plain("xor", b.compare(inverse(predicate), x, y), value{"true", 1})
	}
	return test
}

// disguise sometimes puts casts or arithmetic between a counter and its comparison.
func (b *builder) disguise(l *loop, x, y value) (value, value) {
	switch n := b.rng.IntN(100); {
	case x.bits == pointerBits && n < 15:
		return b.cast("ptrtoint", x, 64), b.cast("ptrtoint", y, 64)
	case x.bits == pointerBits:
	case n < 8:
		op := pick(b, "sext", "zext")
		return b.cast(op, x, 2*x.bits), b.cast(op, y, 2*x.bits)
	case n < 16:
		x = b.convert(x, b.otherWidth())
		return x, b.input(x.bits, l.outside)
	case n < 24 && !b.opts.Arrays:
		return b.convert(b.compute(x), y.bits), y
	}
	return x, y
}

// sideTest compares some variable of the loop with an invariant.
func (b *builder) sideTest(l *loop) value {
	x := b.tested(l, pick(b, l.variables...))
	if x.bits < 0 || b.chance(20) {
		return b.condition()
	}
	return b.compare(b.predicate(), x, b.input(x.bits, l.outside))
}

func (b *builder) sideExit(l *loop) {
	if b.chance(20) {
		b.switchExit(l)
		return
	}
	b.leaveIf(l, b.sideTest(l), b.chance(50))
}

// leaveBy branches to a target when the condition has the given truth, and goes on in a new block.
func (b *builder) leaveBy(target *block, condition value, truth bool) {
	stay := b.newBlock("body")
	if truth {
		b.branch(condition, target, stay)
	} else {
		b.branch(condition, stay, target)
	}
	b.place(stay)
}

// leaveIf adds an exit that breaks out of one or more loops, continues an outer one, returns or ends the program.
func (b *builder) leaveIf(l *loop, condition value, truth bool) {
	if b.chance(50) {
		b.leaveBy(pick(b, l, l, pick(b, b.open...)).after, condition, truth)
		return
	}
	exit := b.newBlock("exit")
	b.leaveBy(exit, condition, truth)
	stay, scope := b.current, b.scope
	b.place(exit)
	b.observe(b.recent())
	switch outer := pick(b, b.open...); {
	case outer != l && outer.stepped:
		b.emit("br %s%s", b.backTo(outer), outer.metadata)
	case b.chance(20):
		b.emit("ret %s", b.typed(b.operand(b.opts.Bits)))
	default:
		b.stopOrBreak(l)
	}
	b.current, b.scope = stay, scope
}

func (b *builder) stopOrBreak(l *loop) {
	switch {
	case b.chance(20):
		b.exit("i32 3")
	case b.chance(8):
		b.emit("unreachable")
	default:
		b.jump(l.after)
	}
}

func (b *builder) exit(status string) {
	b.declare("declare void @exit(i32) noreturn")
	b.emit("call void @exit(%s)", status)
	b.emit("unreachable")
}

func (b *builder) switchExit(l *loop) {
	x, stay := b.counter(), b.newBlock("body")
	usual, special := stay, l.after
	if b.chance(20) {
		usual, special = special, usual
	}
	var cases []string
	seen := map[value]bool{}
	for range pick(b, 1, 1, 2, 3) {
		if c := b.constant(x.bits); !seen[c] {
			seen[c] = true
			cases = append(cases, b.typed(c)+", "+b.jumpTo(special))
			special = pick(b, special, special, usual)
		}
	}
	b.emit("switch %s, %s [ %s ]", b.typed(x), b.jumpTo(usual), strings.Join(cases, " "))
	b.place(stay)
}
