package gen

// memoryLoop emits a loop whose test reads memory, with its test at the top or at the bottom.
func (b *builder) memoryLoop(depth int) {
	header, latch, exit := b.newBlock("loop"), b.newBlock("latch"), b.newBlock("exit")
	start := b.convert(pick(b, literal(0, 8), literal(0, 8), b.parameter(), b.quantity()()), 8)
	test, step := b.memoryTest()
	if b.chance(25) { // a guard, which reads what the loop will read again
		enter := b.newBlock("enter")
		b.branch(test(start), enter, exit)
		b.place(enter)
	}
	before := b.current
	b.jump(header)
	b.place(header)
	i := b.newPhi(8)
	i.add(start, before)
	stay := func(condition value) {
		body := b.newBlock("body")
		b.branch(condition, body, exit)
		b.place(body)
	}
	onTop := b.chance(70)
	if onTop {
		stay(test(i.value))
	}
	b.memoryStatements(depth)
	if b.chance(15) {
		other, _ := b.memoryTest()
		stay(other(i.value))
	}
	b.jump(latch)
	b.place(latch)
	next := step(i.value)
	if onTop {
		i.add(next, b.current)
		b.jump(header)
	} else {
		condition := test(next)
		i.add(next, b.current)
		b.emit("br %s, label %%%s, %s", b.typed(condition), header.name, b.jumpTo(exit))
	}
	b.place(exit)
	b.observe(b.recent())
}

// memoryTest returns how to test a loop's counter and how to step it.
func (b *builder) memoryTest() (test, step func(i value) value) {
	bound, predicate := b.quantity(), pick(b, "slt", "slt", "ult", "sle", "ne", "sgt")
	amount := func() value { return literal(1, 8) }
	if b.chance(15) {
		amount = b.quantity()
	} else if b.chance(25) {
		n := literal(pick[int64](b, 2, 3, -1), 8)
		amount = func() value { return n }
	}
	flags := pick(b, "", "nsw ", "nsw ", "nuw ")
	add := func(i value) value { return b.define(8, "add %s%s, %s", flags, b.typed(i), amount().name) }
	switch n := b.rng.IntN(100); {
	case n < 55:
		return func(i value) value { return b.compare(predicate, i, bound()) }, add
	case n < 85:
		counter, move := b.memoryCounter(amount)
		return func(value) value { return b.compare(predicate, b.convert(b.read(counter), 8), bound()) },
			func(i value) value { move(); return add(i) }
	}
	text, against := b.text(), pick[int64](b, 0, 0, 0, ' ')
	return func(i value) value {
		at := b.temporary("getelementptr inbounds i8, ptr %s, %s", text(), b.typed(i))
		c := b.define(8, "load i8, ptr %s%s", at, charTag)
		return b.compare(map[int64]string{0: "ne", ' ': "sgt"}[against], c, literal(against, 8))
	}, func(i value) value { return b.define(8, "add nsw %s, 1", b.typed(i)) }
}

// memoryCounter returns a cell, and a way to move it: directly, on both sides of a branch, or in a callee.
func (b *builder) memoryCounter(amount func() value) (cell, func()) {
	if b.chance(30) {
		s, name := b.structure(), pick(b, "advance", "advance_twice")
		return cell{func() string { return b.field(s(), 1) }, 8, ", !tbaa !14"}, func() { b.callHelper(name, "ptr "+s()) }
	}
	c := b.someCell()
	move := func() value {
		b.bump(c, amount())
		return literal(0, 8)
	}
	return c, func() {
		switch n := b.rng.IntN(100); {
		case n < 15:
			b.diamond(move, move)
		case n < 30:
			move()
			b.observe(b.read(c))
			move()
		default:
			move()
		}
	}
}

func (b *builder) text() func() string {
	if s := b.structure(); b.chance(85) {
		return func() string { return b.field(s(), 4) }
	}
	return fixedAt("@word")
}

// quantity returns a way to compute an int from memory.
func (b *builder) quantity() func() value {
	switch n := b.rng.IntN(100); {
	case n < 50:
		c := b.someCell()
		return func() value { return b.convert(b.read(c), 8) }
	case n < 55:
		return func() value { return b.read(cell{fixedAt("@fixed"), 8, intTag}) }
	case n < 75:
		s, name := b.structure(), pick(b, "size", "size", "left", "next_size", "clamped_size")
		return func() value { return b.offer(value{b.callHelper(name, "ptr "+s()), 8}) }
	case n < 85:
		text := b.text()
		return func() value { return b.convert(b.define(64, "call i64 @strlen(ptr %s)", text()), 8) }
	}
	left, right, op := b.quantity(), b.convert(pick(b, b.parameter(), literal(2, 8)), 8), pick(b, "sdiv", "shl", "ashr", "and", "xor", "add nsw")
	return func() value { return b.define(8, "%s %s, %s", op, b.typed(left()), right.name) }
}

func (b *builder) memoryStatements(depth int) {
	for range b.rng.IntN(4) {
		switch n := b.rng.IntN(100); {
		case n < 45:
			b.disturb()
		case n < 70:
			b.observe(b.quantity()())
		case n < 80:
			arm := func() value {
				b.memoryStatements(1)
				return b.quantity()()
			}
			b.observe(b.diamond(arm, func() value { return literal(0, 8) }))
		case n < 84:
			b.mayStop()
		case depth > 1:
			b.memoryLoop(depth - 1)
		}
	}
}

// memoryNests emits the loops of a program with Options.Memory.
func (b *builder) memoryNests() {
	for nests := 0; nests < max(1, b.opts.Nests) || b.chance(25); nests++ {
		b.memoryLoop(b.opts.Depth)
		b.memoryStatements(1)
	}
}
