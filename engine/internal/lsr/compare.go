package lsr

import (
	"math/bits"

	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/ir"
)

// A test is a comparison that another variable can make instead. It has either or both of two descriptions.
type test struct {
	// holdsIf is the predicate under which a variable and its limit give the comparison's result.
	holdsIf ir.Predicate

	// The comparison asks whether the use's recurrence has moved by distance, in its own width.
	hasDistance bool
	distance    form

	// The test runs in every iteration, and leaves the loop in iteration count, an unsigned number of countBits bits.
	hasCount  bool
	count     form
	countBits int

	// The iteration in which it leaves is below 2^iterationBits. Zero means not yet asked, and unbounded that none is known.
	iterationBits int
	exact         expr.Expr
}

const unbounded = 1 << 10

// addTest makes a use of the comparison v if it can be made in other ways.
func (l *loop) addTest(v ir.Value) bool {
	f, b := l.f, l.f.BlockOf(v)
	left, right := f.Arg(v, 0), f.Arg(v, 1)
	if l.varying(left) == nil {
		left, right = right, left
	}
	d := l.varying(left)
	if d == nil || l.derivedOf(right) == nil && !l.outside(right) || l.g.LoopOf(b) != l.id {
		return false
	}
	t := test{holdsIf: f.Pred(v), iterationBits: unbounded}
	bound := l.recurrenceOf(right)
	if t.holdsIf.IsEquality() && bound.step.isZero() && (d.base == 0 || l.hasAddress(f.Type(left)) || l.offsetsAreAddresses(left)) {
		t.distance = l.combine(bound.start, -1, d.start, d.bits)
		t.hasDistance = t.distance.valid()
	}
	kind, at := CompareUse, f.Before(v)
	if branch := l.exitBranch(v); branch != 0 {
		b, at = f.BlockOf(branch), f.Before(branch)
		if l.describeExit(&t, branch, left, right) {
			kind = ExitUse
		}
	}
	if !t.hasDistance && !t.hasCount {
		return false
	}
	if u := l.addUse(kind, v, d.recurrence, b, at); u != nil {
		u.test, u.last = t, at.Before != v
	}
	return true
}

// offsetsAreAddresses reports whether two pointers of v's type are equal exactly when their index bits are.
func (l *loop) offsetsAreAddresses(v ir.Value) bool {
	layout, t := l.f.Module.Layout, l.f.Type(v)
	return layout.PointerBits(t) == layout.IndexBits(t)
}

// exitBranch returns the only user of a condition, if that is a branch out of the loop which every iteration reaches.
func (l *loop) exitBranch(cond ir.Value) ir.Value {
	f := l.f
	if f.NumUses(cond) != 1 {
		return 0
	}
	for operand := range f.Uses(cond) {
		b := f.BlockOf(operand.User)
		if c, yes, no := f.CondBr(operand.User); c == cond && l.g.InLoop(l.id, yes) != l.g.InLoop(l.id, no) && l.everyIteration(b) {
			return operand.User
		}
	}
	return 0
}

func (l *loop) everyIteration(b ir.Block) bool {
	return l.g.LoopOf(b) == l.id && l.a.B.EveryIteration(b, l.id)
}

// describeExit adds what scalar evolution knows of an exit, and reports whether the loop leaves there as soon as a
// variable reaches a limit.
func (l *loop) describeExit(t *test, branch, varying, bound ir.Value) bool {
	_, yes, _ := l.f.CondBr(branch)
	leavesIf := ir.EQ
	if l.g.InLoop(l.id, yes) {
		leavesIf = ir.NE
	}
	if t.holdsIf.IsEquality() && t.holdsIf != leavesIf {
		return false // it leaves when they differ
	}
	for _, exit := range l.a.StrictCount(l.id).Exits {
		if exit.From == l.f.BlockOf(branch) && !exit.Never {
			t.exact = exit.Exact
		}
	}
	if t.exact != expr.None {
		l.describeCount(t, varying, bound)
	}
	if t.hasDistance || t.hasCount {
		t.holdsIf, t.iterationBits = leavesIf, 0
	}
	return t.hasDistance || t.hasCount
}

// describeCount writes the count in terms of the comparison's own operands where it can, since those exist already.
func (l *loop) describeCount(t *test, varying, bound ir.Value) {
	x, r, limit := l.x, l.recurrenceOf(varying), l.recurrenceOf(bound)
	t.countBits = x.Bits(t.exact)
	if x.Kind(t.exact) == expr.Constant {
		t.count = l.formOf(t.exact)
		t.hasCount, t.hasDistance = t.count.valid(), t.hasDistance && !t.count.valid()
		return
	}
	unit := r.step.constant
	if r.step.isConstant() && (unit == 1 || unit == -1) && limit.step.isZero() {
		if !t.hasDistance {
			overshoot, ok := l.overshoot(t.exact, varying, bound)
			t.distance = l.combine(limit.start, -1, r.start, r.bits).plus(overshoot, r.bits)
			t.hasDistance = ok && t.distance.valid() && t.countBits <= r.bits
		}
		if t.hasDistance { // a unit step reaches its limit before it repeats a value
			t.hasCount, t.count, t.countBits = true, l.scale(unit, t.distance, r.bits), r.bits
			return
		}
	}
	t.count = l.formOf(t.exact)
	t.hasCount = t.count.valid()
}

// overshoot returns how far varying is past bound in iteration count, if that is a constant.
func (l *loop) overshoot(count expr.Expr, varying, bound ir.Value) (int64, bool) {
	x := l.x
	counter, limit := x.PtrToInt(l.a.Of(varying)), x.PtrToInt(l.a.OfAt(bound, l.preheader))
	if counter == expr.None || limit == expr.None || !x.IsAffine(counter, l.id) {
		return 0, false
	}
	value, ok := x.Constant(x.Sub(x.AtIteration(counter, l.id, count), limit))
	n, _ := value.Int64()
	return n, ok
}

// iterationBits returns an n such that the test leaves in an iteration below 2^n.
func (l *loop) iterationBits(u *use) int {
	t := &u.test
	if t.iterationBits != 0 {
		return t.iterationBits
	}
	switch t.iterationBits = unbounded; {
	case len(l.g.Exits(l.id)) == 1 && l.a.B.Finishes(l.id, l.a.Finite):
		// A bound on the iterations that run is one on this test only if nothing else can end the loop first.
		if count := l.a.StrictCount(l.id); count.Bounded {
			t.iterationBits = count.ConstantMax.BitLen()
		}
		t.iterationBits = min(t.iterationBits, l.iterationBitsByMemory())
	case t.exact != expr.None:
		t.iterationBits = l.a.RangeAt(t.exact, l.f.Terminator(l.preheader)).U.Hi.BitLen()
	}
	if t.hasCount {
		t.iterationBits = min(t.iterationBits, t.countBits)
	}
	t.iterationBits = max(t.iterationBits, 1)
	return t.iterationBits
}

// iterationBitsByMemory bounds the backedges of a loop by its accesses. All that one address touches lies in one object, which
// fills at most half the address space, so with a stride of d there are at most 2^(bits-1)/d + 1 of them.
func (l *loop) iterationBitsByMemory() int {
	within := unbounded
	for _, u := range l.uses {
		if u.kind != AddressUse || !u.step.isConstant() || !l.everyIteration(u.block) {
			continue
		}
		s := u.sites[0]
		log := bits.Len64(uint64(max(u.step.constant, -u.step.constant))) - 1
		if user := s.User; l.f.BlockOf(user) == u.block && l.f.Op(user) != ir.OpCall && !l.f.Flags(user).Has(ir.Volatile) &&
			s.access.Size > 0 && log < u.bits-2 {
			within = min(within, u.bits-log)
		}
	}
	return within
}

// displacement returns how far a variable of the given step and width has moved when the test holds, and the width in which
// comparing it with that limit is the same as the test. That width is zero if there is none.
func (l *loop) displacement(u *use, step form, width int) (form, int) {
	t := &u.test
	// A step with z trailing zeros first repeats a value after 2^(width-z) iterations.
	arrivesFirst := func(width int) bool {
		return step.isConstant() && (step.constant&1 != 0 && t.hasCount && t.countBits <= width ||
			bits.TrailingZeros64(uint64(step.constant))+l.iterationBits(u) <= width)
	}
	byCount := t.hasCount && step.isConstant()
	if t.hasDistance && (width == u.bits || width > u.bits && (!byCount || !arrivesFirst(width))) {
		// Multiplying by an odd number is one to one, so it keeps equality whatever the iteration.
		if k := l.ratio(l.narrow(step, u.bits, false), u.step, u.bits); k&1 != 0 || k != 0 && arrivesFirst(u.bits) {
			return l.scale(k, t.distance, u.bits), u.bits
		}
	}
	if !byCount || !arrivesFirst(width) {
		return form{}, 0
	}
	return l.scale(step.constant, l.countIn(u, width), width), width
}

// countIn returns the count of an exit in another width.
func (l *loop) countIn(u *use, width int) form {
	t := &u.test
	switch {
	case width <= t.countBits:
		return l.narrow(t.count, width, false)
	case t.count.constant == -1 && !t.count.isConstant() && l.tripsFit(u):
		// The count is n-1 and n is not zero, so the extension can be of n, which the program has at hand.
		return l.extend(t.count.variable(), t.countBits, width, false).plus(-1, width)
	}
	return l.extend(t.count, t.countBits, width, false)
}

// tripsFit reports whether an exit's count plus one fits the count's width.
func (l *loop) tripsFit(u *use) bool {
	t := &u.test
	return l.iterationBits(u) < t.countBits ||
		l.x.Bits(t.exact) == t.countBits && l.a.Shows(ir.NE, t.exact, l.x.Int(-1, t.countBits), l.f.Terminator(l.preheader))
}
