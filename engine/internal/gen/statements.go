package gen

// statements emits up to n pieces of straight or branching code.
func (b *builder) statements(n int) {
	if b.opts.Arrays && len(b.open) > 0 {
		for range 1 + b.rng.IntN(n) {
			b.access()
		}
	}
	if b.opts.Simple && b.chance(75) {
		return
	}
	for range b.rng.IntN(n + 1) {
		b.statement()
	}
}

func (b *builder) statement() {
	compute := func() value { return b.convert(b.compute(b.counter()), b.opts.Bits) }
	switch n := b.rng.IntN(100); {
	case b.rare(30):
		pick(b, b.spill, b.spill, b.localArray, b.irreducibleCycle, b.vectorAccess, b.invoke, b.fanIn, b.boundsCheck, b.boundsCheck)()
	case n < 25:
		b.compute(b.recent())
	case n < 50:
		b.observe(b.compute(b.counter()))
	case n < 58:
		b.observe(b.condition())
	case n < 74:
		b.access()
	case n < 78:
		b.lookUp()
	case n < 82:
		b.assume(b.condition())
	case n < 90:
		b.mayStop()
	default:
		b.observe(b.diamond(compute, func() value { b.statement(); return compute() }))
	}
}

func (b *builder) assume(condition value) {
	b.declare("declare void @llvm.assume(i1)")
	b.emit("call void @llvm.assume(%s)", b.typed(condition))
}

// mayStop calls a function that sometimes ends the program, so that what follows is not certain to run.
func (b *builder) mayStop() {
	b.declare("declare void @exit(i32) noreturn")
	b.declare(`define void @stop_if(i1 %%c) {
entry:
  br i1 %%c, label %%stop, label %%back
stop:
  call void @exit(i32 4)
  unreachable
back:
  ret void
}`)
	x := b.counter()
	b.emit("call void @stop_if(%s)", b.typed(b.compare(pick(b, "eq", b.predicate()), x, b.input(x.bits, b.params))))
}

// diamond branches on some condition and returns the phi of what its two arms emit.
func (b *builder) diamond(arms ...func() value) value {
	starts, join := []*block{b.newBlock("then"), b.newBlock("else")}, b.newBlock("join")
	b.branch(b.condition(), starts[0], starts[1])
	var results []value
	for i, arm := range arms {
		b.place(starts[i])
		results = append(results, arm())
		b.jump(join)
	}
	b.place(join)
	p := b.newPhi(results[0].bits)
	for i, e := range join.edges {
		p.add(results[i], e.from)
	}
	return p.value
}
