package lsr

import "scevscript/engine/internal/lsr/solver"

// A formula is one way to serve a use. It computes
//
//	scale*variable + register + offset
//
// from a candidate and an invariant register. For a test, it compares the variable with register + offset.
type formula struct {
	kind       formulaKind
	candidate  int32
	post       bool // it reads the variable after its increment
	bits       int  // of the arithmetic or the comparison
	scale      int64
	register   form
	base       atomID // what the register derives from, if it is a pointer
	offset     int64
	onVariable bool // the result is a pointer derived from the variable

	// A chain reaches the use from the variable in several strides of the register: links of them by additions that
	// other uses share, and then stride of them within the address. Without a chain, stride is 1.
	links, stride int64
}

type formulaKind uint8

const (
	untouched formulaKind = iota // the use keeps its instructions
	fromVariable
	final // the value after the loop is invariant, and needs no variable
)

func (l *loop) offer(f formula, p price, needs solver.Needs) {
	cost := l.weigh(p)
	if f.kind != untouched {
		cost += toCost(rewritePenalty)
	}
	l.formulas, l.optionPrices = append(l.formulas, f), append(l.optionPrices, p)
	l.problem.Options = append(l.problem.Options, solver.Option{Cost: cost, Needs: needs})
}

// offerFormulas lists the ways to serve a use, the first of which is to leave it alone.
func (l *loop) offerFormulas(u *use) {
	first := int32(len(l.formulas))
	l.offer(formula{}, u.untouchedPrice, u.untouchedNeeds)
	for i := range l.candidates {
		switch c := &l.candidates[i]; {
		case c.vetoed || c.bits < u.bits && !u.isTest():
		case u.isTest():
			l.offerTest(u, int32(i))
		default:
			l.offerValue(u, int32(i))
		}
	}
	if u.kind == OutsideUse {
		l.offerFinal(u)
	}
	l.problem.Uses = append(l.problem.Uses, solver.Use{First: first, End: int32(len(l.formulas))})
}

// startAt returns a candidate's first value as a use of the given width sees it.
func (l *loop) startAt(c *candidate, post bool, bits int) form {
	start := c.start
	if post {
		start = l.combine(start, 1, c.step, c.bits)
	}
	if bits < c.bits {
		return l.narrow(start, bits, false)
	}
	return start
}

func (l *loop) offerValue(u *use, i int32) {
	c := &l.candidates[i]
	step := c.step
	if u.bits < c.bits {
		step = l.narrow(step, u.bits, false)
	}
	f := formula{kind: fromVariable, candidate: i, post: l.followsIncrement(u, c), bits: u.bits, scale: l.ratio(u.step, step, u.bits), stride: 1}
	if f.scale == 0 {
		return
	}
	if f.onVariable = u.base != 0 && u.base == c.base && f.scale == 1; !f.onVariable {
		// The variable serves as an integer. A pointer result must derive from its own base, so the register carries that.
		if f.base = u.base; l.atoms[c.base].opaque {
			return
		}
	}
	rest := l.combine(u.start, -f.scale, l.startAt(c, f.post, u.bits), u.bits)
	if !l.computable(rest, f.base) {
		return
	}
	f.register, f.offset = rest.variable(), rest.constant
	if u.kind == AddressUse {
		l.offerAddress(u, f)
		return
	}
	if !rest.isConstant() || f.base != 0 {
		f.register, f.offset = rest, 0
	}
	l.offerPlain(u, f)
	// A use in the incrementing block can pull the increment up to itself.
	if !f.post && u.block == c.block && f.scale == 1 && f.base == 0 && rest == step {
		f.post, f.register, f.offset = true, form{}, 0
		l.offer(f, l.copyCost(u).plus(price{instructions: earlyIncrement}), solver.Needs{c.resource})
	}
}

// copyCost is what a use costs when it reads a variable directly.
func (l *loop) copyCost(u *use) price {
	return l.copying().times(float64(min(u.copied, 1)) * l.frequency(u.block))
}

// offerPlain prices a formula whose result is wanted in a register.
func (l *loop) offerPlain(u *use, f formula) {
	variable, register := l.candidates[f.candidate].resource, l.registerFor(f.register, f.base)
	if f.scale == 1 && register == 0 && f.offset == 0 {
		l.offer(f, l.copyCost(u), solver.Needs{variable})
		return
	}
	p := l.arithmetic(register != 0, f.scale, f.offset)
	if u.kind == OutsideUse {
		l.offer(f, price{setup: p.instructions}, solver.Needs{variable, register})
		return
	}
	l.offer(f, p.times(l.frequency(u.block)), solver.Needs{variable, register})
}

// offerAddress offers a group of accesses a formula, and the variants that may fold where it does not.
func (l *loop) offerAddress(u *use, f formula) {
	variable := l.candidates[f.candidate].resource
	try := func(f formula) (folded bool) {
		a := address{base: l.registerFor(f.register, f.base), index: variable, scale: f.scale}
		p, needs := l.priceAddress(u, u.sites, a, f.offset)
		if c := &l.candidates[f.candidate]; f.onVariable && f.register.isZero() && !f.post && l.aliasesIncrement(u, f.offset, c.step) {
			p.instructions += earlyIncrement
		}
		l.offer(f, p, needs)
		return l.unfolded(u, a.shape(), f.offset) == 0
	}
	if !try(f) && f.offset != 0 && (!f.register.isZero() || l.unfolded(u, shape{base: true}, f.offset) != 0) {
		anchored := f
		anchored.register.constant, anchored.offset = f.offset, 0
		try(anchored)
	}
	if f.onVariable && !f.register.isZero() {
		l.offerChain(u, f)
	}
}

// offerChain lets accesses that lie at multiples of one distance from a pointer, like the rows of a stencil, share the
// register of the first such distance.
func (l *loop) offerChain(u *use, f formula) {
	link := &l.links[f.candidate]
	if link.isZero() {
		*link = f.register
	}
	strides := l.ratio(f.register, *link, u.bits)
	if strides < 2 || strides > maxLinks {
		return
	}
	f.register, f.stride = *link, strides
	for f.stride > 0 && !l.folds(shape{base: true, scale: f.stride}, f.offset, u.sites[0].access) {
		f.stride--
	}
	f.links = strides - f.stride
	a := address{base: l.candidates[f.candidate].resource, index: l.registerFor(f.register, 0), scale: f.stride}
	for range f.links {
		a.base = l.temporary(u.block, a.base, a.index, 1)
	}
	if f.stride == 0 {
		a.index = 0
	}
	p, needs := l.priceAddress(u, u.sites, a, f.offset)
	l.offer(f, p, needs)
}

func (l *loop) offerTest(u *use, i int32) {
	c := &l.candidates[i]
	displacement, bits := l.displacement(u, c.step, c.bits)
	if bits == 0 || bits < c.bits && l.atoms[c.base].opaque {
		return
	}
	f := formula{kind: fromVariable, candidate: i, post: l.followsIncrement(u, c), bits: bits, scale: 1}
	f.register = l.combine(l.startAt(c, f.post, bits), 1, displacement, bits)
	if c.base != 0 && bits == c.bits {
		// Comparing takes no heed of what a pointer derives from, so any pointer of the same kind will do.
		if base := l.baseOf(f.register); base != 0 && l.sameSpace(base, c.base) {
			f.base = base
		} else if l.atoms[c.base].opaque {
			return
		}
	}
	if !l.computable(f.register, f.base) {
		return
	}
	p, limit := l.priceCompare(u, f.register, f.base, f.post && u.block == c.block && bits == c.bits)
	if bits < c.bits && l.t.Costs.Compare == 0 || bits < 32 && !l.t.TwoAddress {
		p.instructions += l.frequency(u.block) // only whole registers compare, so it is extended first
	}
	l.offer(f, p, solver.Needs{c.resource, limit})
}

func (l *loop) sameSpace(a, b atomID) bool {
	types := l.f.Module.Types
	return types.AddrSpace(l.x.Type(l.atoms[a].expr)) == types.AddrSpace(l.x.Type(l.atoms[b].expr))
}

// offerFinal offers the value that a use has in the last iteration of a loop with one exit.
func (l *loop) offerFinal(u *use) {
	if len(l.g.Exits(l.id)) != 1 {
		return
	}
	for _, exit := range l.uses {
		if exit.kind != ExitUse {
			continue
		}
		t := &exit.test
		var displacement form
		if k := l.ratio(u.step, exit.step, u.bits); k != 0 && t.hasDistance && u.bits == exit.bits {
			displacement = l.scale(k, t.distance, u.bits)
		} else if t.hasCount && u.step.isConstant() {
			displacement = l.scale(u.step.constant, l.countIn(exit, u.bits), u.bits)
		} else {
			return
		}
		f := formula{kind: final, bits: u.bits, register: l.combine(u.start, 1, displacement, u.bits), base: u.base}
		if l.computable(f.register, f.base) {
			l.offer(f, price{}, solver.Needs{l.registerFor(f.register, f.base)})
		}
	}
}
