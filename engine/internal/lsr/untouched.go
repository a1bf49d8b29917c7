package lsr

import (
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/lsr/solver"
)

// priceUntouched prices a use as it stands. Its instructions become resources, so the untouched loop is one solution
// among the others, and a solution may keep some uses while it rewrites the rest.
func (l *loop) priceUntouched(u *use) {
	var p price
	var needs solver.Needs
	switch u.kind {
	case AddressUse:
		p, needs = l.priceUntouchedAddresses(u)
	case CompareUse, ExitUse:
		p, needs = l.priceUntouchedTest(u)
	default:
		needs[0] = l.keep(u.value, u.at.Before)
		if d := l.derivedOf(l.beneathCasts(u.value)); d != nil && (d.increment != 0 || d.phi != 0) {
			p.instructions = l.copyCost(u)
		}
	}
	u.untouchedPrice, u.untouchedNeeds = p, needs
}

func (l *loop) beneathCasts(v ir.Value) ir.Value {
	for l.derivedOf(v) != nil && freeCast(l.f.Op(v)) {
		v = l.f.Arg(v, 0)
	}
	return v
}

func freeCast(op ir.Op) bool { return op == ir.OpTrunc || op == ir.OpBitCast || op == ir.OpPtrToInt }

func (l *loop) priceUntouchedTest(u *use) (price, solver.Needs) {
	f := l.f
	left, right := f.Arg(u.value, 0), f.Arg(u.value, 1)
	if l.moving(left) == nil {
		left, right = right, left
	}
	if l.moving(right) != nil {
		return price{instructions: float64(l.t.Costs.Compare)}, solver.Needs{l.keep(left, u.value), l.keep(right, u.value)}
	}
	bound := l.recurrenceOf(right)
	if !bound.start.isConstant() {
		l.register(bound.start, true)
	}
	fresh := f.BlockOf(left) == u.block && (f.Op(left) == ir.OpAdd || f.Op(left) == ir.OpSub)
	p, limit := l.priceCompare(u, bound.start, 0, fresh)
	if f.Op(left) == ir.OpTrunc && l.t.Costs.Compare == 0 {
		p.instructions += l.frequency(u.block)
	}
	return p, solver.Needs{l.keep(left, u.value), limit}
}

// priceUntouchedAddresses prices each run of accesses that have the same registers.
func (l *loop) priceUntouchedAddresses(u *use) (total price, all solver.Needs) {
	var previous address
	l.run = l.run[:0]
	flush := func() {
		p, needs := l.priceAddress(u, l.run, previous, 0)
		if total = total.plus(p); all != (solver.Needs{}) {
			needs[2] = l.addResource(price{}, 0, all)
		}
		all, l.run = needs, l.run[:0]
	}
	for _, s := range u.sites {
		var a address
		if a, s.offset = l.matchAddress(l.f.Arg(s.User, s.Index), s.User); a != previous && len(l.run) > 0 {
			flush()
		}
		previous, l.run = a, append(l.run, s)
	}
	flush()
	return total, all
}

// matchAddress finds base + scale*index + offset in an address, as the back end does before it selects instructions.
func (l *loop) matchAddress(v, user ir.Value) (a address, offset int64) {
	v, offset = l.beneathOffsets(v, user)
	var buffer [2]ir.GEPTerm
	if d := l.derivedOf(v); l.f.Op(v) != ir.OpGEP || d.phi != 0 {
		return address{base: l.keep(v, user)}, offset
	}
	bytes, terms := l.f.DecomposeGEP(v, buffer[:0])
	if len(terms) != 1 {
		return address{base: l.keep(v, user)}, offset
	}
	base, baseOffset := l.beneathOffsets(l.f.Arg(v, 0), user)
	index, indexOffset := l.beneathOffsets(terms[0].Index, user)
	n, _ := bytes.Int64()
	a.scale = int64(terms[0].Scale)
	offset += n + baseOffset + a.scale*indexOffset
	if l.moving(index) != nil {
		switch op := l.f.Op(index); {
		case op == ir.OpShl || op == ir.OpMul:
			if k, ok := l.f.Int64(l.f.Arg(index, 1)); ok && l.moving(l.f.Arg(index, 0)) != nil {
				if op == ir.OpShl {
					k = 1 << (k & 63)
				}
				index, a.scale = l.f.Arg(index, 0), a.scale*k
			}
		case (op == ir.OpSExt || op == ir.OpZExt) && l.t.ExtendsIndex:
			index = l.f.Arg(index, 0)
		}
	}
	a.base, a.index = l.keep(base, user), l.keep(index, user)
	if r := l.recurrenceOf(base); r.step.isZero() {
		a.base, offset = l.register(r.start.variable(), true), offset+r.start.constant
	}
	return a, offset
}

// beneathOffsets looks through constants added in the loop. It stops at an increment that has been made by then.
func (l *loop) beneathOffsets(v, user ir.Value) (_ ir.Value, total int64) {
	for d := l.moving(v); d != nil && (d.phi == 0 || l.f.BlockOf(v) == l.f.BlockOf(user) && l.f.NumUses(v) <= 3); d = l.moving(v) {
		operand, n := l.offsetFrom(v)
		if operand == 0 {
			break
		}
		v, total = operand, total+n
	}
	return v, total
}

// keep returns the resource that holds v, as it is computed now, for a user at the given place.
func (l *loop) keep(v, user ir.Value) solver.ResourceID {
	v = l.beneathCasts(v)
	d := l.moving(v)
	switch {
	case d == nil:
		if value := l.recurrenceOf(v).start; !value.isConstant() {
			return l.register(value, true)
		}
		return 0
	case d.increment != 0 && l.overlapsIncrement(d, user):
		if d.copied == 0 {
			d.copied = l.addResource(price{instructions: 1}, 1, solver.Needs{d.resource})
		}
		return d.copied
	case d.resource != 0:
	case d.phi != 0:
		d.resource = l.derivedOf(d.phi).resource
	default:
		d.resource = l.keepInstruction(v)
	}
	return d.resource
}

// overlapsIncrement reports whether user reads a phi while its increment is live too, which costs a copy. Within a
// block the scheduler moves the increment down, unless something needs it early.
func (l *loop) overlapsIncrement(phi *derived, user ir.Value) bool {
	f, increment := l.f, phi.increment
	b := f.BlockOf(increment)
	if b != f.BlockOf(user) {
		return l.g.Dominates(b, f.BlockOf(user))
	}
	if !f.Precedes(increment, user) {
		return false
	}
	early := false
	for operand := range f.Uses(increment) {
		other := operand.User
		early = early || f.BlockOf(other) == b && f.Op(other) != ir.OpPhi && f.Op(other) != ir.OpGEP && f.Precedes(other, user)
	}
	return early
}

func (l *loop) keepInstruction(v ir.Value) solver.ResourceID {
	f, costs := l.f, &l.t.Costs
	var needs solver.Needs
	n := 0
	for _, operand := range f.Args(v) {
		if id := l.keep(operand, v); id != 0 {
			if n == len(needs) {
				needs, n = solver.Needs{l.addResource(price{}, 0, needs)}, 1
			}
			needs[n] = id
			n++
		}
	}
	k, byConstant := f.Int64(f.Arg(v, len(f.Args(v))-1))
	p := price{instructions: float64(costs.Add)}
	switch op := f.Op(v); {
	case op == ir.OpGEP:
		p = l.priceOffsets(v)
	case op == ir.OpShl && byConstant:
		p = l.scaling(1 << (k & 63))
	case op == ir.OpMul && byConstant:
		p = l.scaling(k)
	case op == ir.OpMul:
		p = price{instructions: float64(costs.Multiply), multiplies: 1}
	case op == ir.OpSExt:
		p.instructions = float64(costs.SignExtend)
	case op == ir.OpZExt:
		p.instructions = float64(costs.ZeroExtend)
		if l.t.TwoAddress && f.Op(l.beneathCasts(f.Arg(v, 0))) == ir.OpPhi {
			p.instructions = 1
		}
	case op != ir.OpAdd && op != ir.OpOr && l.t.TwoAddress:
		p.instructions++
	}
	return l.addResource(p.times(l.frequency(f.BlockOf(v))), 0, needs)
}

// priceOffsets prices a getelementptr that is computed into a register.
func (l *loop) priceOffsets(v ir.Value) (p price) {
	var buffer [4]ir.GEPTerm
	bytes, terms := l.f.DecomposeGEP(v, buffer[:0])
	for _, t := range terms {
		if l.moving(t.Index) == nil {
			t.Scale = 1 // the product is hoisted
		}
		p = p.plus(l.arithmetic(true, int64(t.Scale), 0))
	}
	if bytes.Sign() != 0 {
		p.instructions += float64(l.t.Costs.Add)
	}
	return p
}
