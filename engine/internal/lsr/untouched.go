package lsr

import (
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/lsr/solver"
	"scevscript/engine/internal/target"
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
		if d := l.derivedOf(l.stripCasts(u.value)); d != nil && (d.increment != 0 || d.phi != 0) {
			p = l.copyCost(u)
		}
	}
	u.untouchedPrice, u.untouchedNeeds = p, needs
}

func (l *loop) stripCasts(v ir.Value) ir.Value {
	for l.derivedOf(v) != nil && freeCast(l.f.Op(v)) {
		v = l.f.Arg(v, 0)
	}
	return v
}

func freeCast(op ir.Op) bool { return op == ir.OpTrunc || op == ir.OpBitCast || op == ir.OpPtrToInt }

func (l *loop) priceUntouchedTest(u *use) (price, solver.Needs) {
	f := l.f
	left, right := f.Arg(u.value, 0), f.Arg(u.value, 1)
	if l.varying(left) == nil {
		left, right = right, left
	}
	if l.varying(right) != nil {
		return l.comparing(), solver.Needs{l.keep(left, u.value), l.keep(right, u.value)}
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
func (l *loop) matchAddress(v, user ir.Value) (address, int64) {
	v, offset := l.stripOffsets(v, user)
	if l.f.Op(v) == ir.OpGEP && l.derivedOf(v).phi == 0 {
		if a, more, ok := l.matchIndexed(v, user); ok {
			return a, offset + more
		}
	}
	return address{base: l.keep(v, user)}, offset
}

// matchIndexed takes apart a getelementptr that has one variable index.
func (l *loop) matchIndexed(v, user ir.Value) (a address, offset int64, ok bool) {
	var buffer [2]ir.GEPTerm
	bytes, terms := l.f.DecomposeGEP(v, buffer[:0])
	if len(terms) != 1 {
		return a, 0, false
	}
	base, baseOffset := l.stripOffsets(l.f.Arg(v, 0), user)
	index, indexOffset := l.stripOffsets(terms[0].Index, user)
	offset, _ = bytes.Int64()
	offset += baseOffset + int64(terms[0].Scale)*indexOffset
	index, factor := l.stripScale(index)
	a = address{base: l.keep(base, user), index: l.keep(index, user), scale: int64(terms[0].Scale) * factor}
	if r := l.recurrenceOf(base); r.step.isZero() {
		a.base, offset = l.register(r.start.variable(), true), offset+r.start.constant
	}
	if l.varying(index) == nil && !l.folds(shape{true, a.scale}, 0, target.Access{Size: int64(terms[0].Scale)}) {
		product := l.scale(a.scale, l.recurrenceOf(index).start, l.bitsOf(v)) // it is hoisted
		a.index, a.scale = l.register(product, true), 1
	}
	return a, offset, true
}

// stripScale looks through what an address can do to its index.
func (l *loop) stripScale(index ir.Value) (_ ir.Value, factor int64) {
	f := l.f
	if l.derivedOf(index) == nil {
		return index, 1
	}
	k, byConstant := f.Int64(f.Arg(index, len(f.Args(index))-1))
	switch op := f.Op(index); {
	case op == ir.OpShl && byConstant:
		return f.Arg(index, 0), 1 << (k & 63)
	case op == ir.OpMul && byConstant:
		return f.Arg(index, 0), k
	case (op == ir.OpSExt || op == ir.OpZExt) && l.t.ExtendsIndex:
		return f.Arg(index, 0), 1
	}
	return index, 1
}

// stripOffsets looks through constants added in the loop. It stops at an increment that has been made by then.
func (l *loop) stripOffsets(v, user ir.Value) (_ ir.Value, total int64) {
	for d := l.varying(v); d != nil && (d.phi == 0 || l.f.BlockOf(v) == l.f.BlockOf(user) && l.f.NumUses(v) <= 3); d = l.varying(v) {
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
	v = l.stripCasts(v)
	d := l.varying(v)
	switch {
	case d == nil:
		if value := l.recurrenceOf(v).start; !value.isConstant() {
			return l.register(value, true)
		}
		return 0
	case d.increment != 0 && l.overlapsIncrement(d, user):
		if d.copied == 0 {
			d.copied = l.addResource(l.copying(), 1, solver.Needs{d.resource})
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
	f, frequency := l.f, l.frequency(l.f.BlockOf(v))
	if f.Op(v) == ir.OpGEP {
		if a, offset, ok := l.matchIndexed(v, v); ok && offset == 0 && a.index != 0 {
			return l.temporary(f.BlockOf(v), a.base, a.index, a.scale) // which an access may need too
		}
	}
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
	return l.addResource(l.priceInstruction(v).times(frequency), 0, needs)
}

func (l *loop) priceInstruction(v ir.Value) price {
	f, costs := l.f, &l.t.Costs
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
		if l.t.TwoAddress && f.Op(l.stripCasts(f.Arg(v, 0))) == ir.OpPhi {
			p.instructions = 1
		}
	case op != ir.OpAdd && op != ir.OpOr && l.t.TwoAddress:
		p.instructions++
	}
	return p
}

// priceOffsets prices a getelementptr that is computed into a register.
func (l *loop) priceOffsets(v ir.Value) (p price) {
	var buffer [4]ir.GEPTerm
	bytes, terms := l.f.DecomposeGEP(v, buffer[:0])
	for _, t := range terms {
		if l.varying(t.Index) == nil {
			t.Scale = 1 // the product is hoisted
		}
		p = p.plus(l.arithmetic(true, int64(t.Scale), 0))
	}
	if bytes.Sign() != 0 {
		p.instructions += float64(l.t.Costs.Add)
	}
	return p
}
