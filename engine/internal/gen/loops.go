package gen

// A loop is a loop under construction. Its first variable is the counter of its main exit test.
type loop struct {
	header, after *block
	variables     []*variable
	followers     []*variable // those that join the variables last, so that none of them is the counter
	strides       []value     // those that are not constants, and so worth a guard
	predicate     string      // the loop goes on while the counter and the bound satisfy it
	bound         value
	meets         bool // the first two variables are compared with each other
	outside       int  // how much of the scope is invariant
	stepped       bool
	metadata      string
}

func (b *builder) loop() {
	l := b.planLoop()
	b.enter(l)
	b.open = append(b.open, l)
	b.body(l)
	b.open = b.open[:len(b.open)-1]
	b.place(l.after)
	if len(l.after.edges) > 1 || b.chance(50) {
		b.merge()
	}
	if !b.opts.Simple || b.chance(30) {
		b.observe(b.recent())
	}
}

func (b *builder) planLoop() *loop {
	l := &loop{header: b.newBlock("loop"), after: b.newBlock("after")}
	for b.chance(25) {
		b.compute(b.recent())
	}
	for range pick(b, 1, 1, 2, 2, 3) {
		v := b.newVariable(l)
		l.variables = append(l.variables, v)
	}
	l.variables = append(l.variables, l.followers...)
	counter := l.variables[0]
	if l.bound = counter.limit; l.bound.name == "" {
		l.bound = b.input(counter.bits, len(b.scope))
	}
	sign := pick(b, "s", "u")
	switch {
	case b.chance(12) && !b.opts.Arrays:
		l.predicate = b.predicate()
	case b.chance(25) || counter.limit.name != "" && b.chance(40):
		l.predicate = "ne"
	case counter.falls:
		l.predicate = sign + pick(b, "gt", "gt", "ge")
	default:
		l.predicate = sign + pick(b, "lt", "lt", "lt", "le")
	}
	l.meets = l.meets || b.chance(20)
	if b.chance(15) {
		l.metadata = ", !llvm.loop !" + b.fresh("")
		id := l.metadata[len(", !llvm.loop "):]
		b.declare("%s = distinct !{%s, !0}", id, id)
		b.declare(`!0 = !{!"llvm.loop.mustprogress"}`)
	}
	return l
}

// enter emits the guards, the edges into the loop and the header's phis.
func (b *builder) enter(l *loop) {
	guards := b.guards(l)
	for i, guard := range guards {
		switch {
		case b.chance(20):
			b.assume(guard())
		case i == len(guards)-1 && b.chance(40): // no preheader
			b.branch(guard(), l.header, l.after)
		default:
			next := b.newBlock("guarded")
			b.branch(guard(), next, l.after)
			b.place(next)
		}
	}
	starts := len(b.scope)
	if len(l.header.edges) == 0 && b.chance(8) {
		side := b.newBlock("side")
		b.branch(b.condition(), l.header, side)
		b.place(side)
		b.jump(l.header)
	} else if len(l.header.edges) == 0 {
		b.jump(l.header)
	}
	b.place(l.header)
	l.outside = starts
	for _, v := range l.variables {
		v.phi = b.newPhi(v.bits)
		for i, e := range l.header.edges {
			if i > 0 && v.bits > 0 && b.chance(40) {
				v.add(b.constant(v.bits), e.from)
			} else {
				v.add(v.start, e.from)
			}
		}
	}
}

// guards picks the conditions under which the loop is entered; each is emitted when called.
func (b *builder) guards(l *loop) []func() value {
	var guards []func() value
	counter := l.variables[0]
	for _, stride := range l.strides {
		if b.chance(60) {
			guards = append(guards, func() value {
				return b.compare(pick(b, "sgt", "sgt", "sgt", "ne", "slt", "sge"), stride, literal(0, stride.bits))
			})
		}
	}
	if counter.bits > 0 && b.chance(25) {
		guards = append(guards, func() value {
			x := pick(b, l.bound, l.bound, counter.start)
			if b.chance(30) {
				return b.compare("eq", b.plain(pick(b, "and", "urem"), x, literal(pick[int64](b, 1, 3), x.bits)), literal(0, x.bits))
			}
			return b.compare(b.predicate(), x, b.constant(x.bits))
		})
	}
	if b.chance(12) {
		guards = append(guards, func() value { return b.combine(b.chance(60), b.condition(), b.condition()) })
	}
	if counter.bits != doubleBits && b.chance(45) {
		guards = append(guards, func() value {
			return b.compare(pick(b, l.predicate, l.predicate, l.predicate, b.predicate()), counter.start, l.bound)
		})
	}
	return guards
}

// body emits the work, the steps and the exit tests in one of their possible orders.
func (b *builder) body(l *loop) {
	testFirst, stepFirst := b.chance(35), b.chance(25)
	if stepFirst {
		b.step(l)
	}
	if testFirst {
		leaves := b.chance(30)
		b.leaveBy(l.after, b.mainTest(l, leaves), leaves)
	}
	b.work(l)
	if !stepFirst {
		b.step(l)
	}
	if b.chance(12) {
		b.secondLatch(l)
	}
	if b.chance(15) {
		b.work(l)
	}
	switch {
	case testFirst && b.chance(80):
		b.emit("br %s%s", b.backTo(l), l.metadata)
	case b.chance(30):
		b.emit("br %s, %s, %s%s", b.typed(b.mainTest(l, true)), b.jumpTo(l.after), b.backTo(l), l.metadata)
	default:
		b.emit("br %s, %s, %s%s", b.typed(b.mainTest(l, false)), b.backTo(l), b.jumpTo(l.after), l.metadata)
	}
}

func (b *builder) work(l *loop) {
	b.statements(3)
	if b.chance(20) {
		b.sideExit(l)
	}
	if len(b.open) < b.opts.Depth && b.chance(55) {
		b.loop()
		b.statements(1)
	}
}

func (b *builder) step(l *loop) {
	for _, v := range l.variables {
		v.next = v.advance()
	}
	l.stepped = true
}

// backTo records a backedge from the current block and returns its label operand.
func (b *builder) backTo(l *loop) string {
	for _, v := range l.variables {
		v.add(v.next, b.current)
	}
	return "label %" + l.header.name
}

// secondLatch goes round early on some iterations, perhaps with another step for one variable.
func (b *builder) secondLatch(l *loop) {
	rest, v := b.newBlock("rest"), pick(b, l.variables...)
	usual := v.next
	if v.bits > 0 && b.chance(30) {
		v.next = b.binary("add", v.value, b.constant(v.bits))
	}
	again := b.condition()
	if b.chance(60) {
		again = b.combine(true, again, b.mainTest(l, false))
	}
	b.emit("br %s, %s, %s%s", b.typed(again), b.backTo(l), b.jumpTo(rest), l.metadata)
	v.next = usual
	b.place(rest)
}
