package lsr

import (
	"slices"

	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/lsr/solver"
)

// Origin says why a candidate was proposed.
type Origin uint8

// The origins of candidates.
const (
	Existing   Origin = iota // the loop has it already
	FromUse                  // it equals a use
	FromZero                 // an index that starts at zero
	ToZero                   // an index that reaches zero at an exit
	FromScript               // a caller added it
)

func (o Origin) String() string {
	return [...]string{"existing", "use", "from-zero", "to-zero", "added"}[o]
}

// A candidate is an induction variable that the loop could have.
type candidate struct {
	recurrence
	origin Origin
	block  ir.Block // it is incremented at the end of this block, which every iteration runs
	phi    ir.Value // the variable that it already is, if any
	vetoed bool     // it may stay as it is, but serves no other use

	resource      solver.ResourceID
	current, next ir.Value // once it is built: the phi and its increment
}

// propose adds a candidate unless it cannot be built or is there already.
func (l *loop) propose(r recurrence, origin Origin, block ir.Block) {
	same := func(c candidate) bool { return c.recurrence == r && c.block == block && !c.vetoed }
	if len(l.candidates) < solver.MaxVariables && l.buildable(r) && !slices.ContainsFunc(l.candidates, same) {
		l.candidates = append(l.candidates, candidate{recurrence: r, origin: origin, block: block})
	}
}

func (l *loop) buildable(r recurrence) bool {
	return r.valid() && !r.step.isZero() && l.computable(r.start, r.base) && l.computable(r.step, 0)
}

// findCandidates proposes the existing variables first, so that candidate i is derived value i for each of them.
func (l *loop) findCandidates() {
	for _, d := range l.derived[:l.phis] {
		l.candidates = append(l.candidates, candidate{
			recurrence: d.recurrence, block: l.latchOr(l.f.BlockOf(d.increment)), phi: d.value, vetoed: !l.buildable(d.recurrence),
		})
	}
	var exit *use
	for _, u := range l.uses {
		if u.kind == ExitUse {
			exit = u
		}
	}
	if exit != nil {
		l.proposeToZero(exit, constant(-1), max(exit.bits, exit.test.countBits))
		l.proposeToZero(exit, exit.step, exit.bits)
	}
	for _, u := range l.uses {
		switch u.kind {
		case AddressUse:
			l.proposePointer(u)
			l.proposeIndices(u, exit)
		case ValueUse:
			l.propose(l.beforeIncrement(u), FromUse, l.latch)
		}
	}
	for _, d := range l.derived[:l.phis] {
		l.propose(d.recurrence, FromUse, l.latch) // the same, incremented later
	}
}

// latchOr returns b if an increment can stand there, and otherwise the latch.
func (l *loop) latchOr(b ir.Block) ir.Block {
	if l.everyIteration(b) {
		return b
	}
	return l.latch
}

// beforeIncrement returns the variable, incremented in the latch, that a use can read as it is.
func (l *loop) beforeIncrement(u *use) recurrence {
	r := u.recurrence
	if u.last && u.block == l.latch && l.f.Op(u.sites[0].User) != ir.OpPhi {
		r.start = l.combine(r.start, -1, r.step, r.bits)
	}
	return r
}

// proposePointer proposes a pointer that walks with a group of accesses.
func (l *loop) proposePointer(u *use) {
	r, last := u.recurrence, u.sites[len(u.sites)-1]
	if r.step.isConstant() && l.t.PostIndexes(r.step.constant, last.access) && l.everyIteration(u.block) {
		r.start = r.start.plus(last.offset, r.bits)
		if r.start.constant == r.step.constant && l.t.PreIndexes(r.step.constant, last.access) {
			r.start = r.start.variable() // the access steps first, which saves the setup
		}
		l.propose(r, FromUse, u.block)
		return
	}
	if l.unfolded(u, shape{base: true}, r.start.constant) == 0 && !l.aliasesIncrement(u, r.start.constant, r.step) {
		r.start = r.start.variable() // the offset is free in the accesses, and an instruction before the loop
	} else {
		var foremost int64
		for _, s := range u.sites {
			if s.offset != foremost && s.offset > foremost == (r.step.constant > 0) {
				foremost = s.offset
			}
		}
		r.start = r.start.plus(foremost, r.bits)
	}
	l.propose(r, FromUse, l.latch)
}

// aliasesIncrement reports whether some access lies exactly one step past a pointer. The back end then takes its address for
// the increment, makes that early, and copies the old value.
func (l *loop) aliasesIncrement(u *use, offset int64, step form) bool {
	return !l.t.TwoAddress && slices.ContainsFunc(u.sites, func(s site) bool {
		return step == constant(offset+s.offset) && !l.t.PreIndexes(step.constant, s.access)
	})
}

// proposeIndices proposes the integers that a group of accesses could add to a fixed base: in bytes, and in the
// largest unit that an address can scale.
func (l *loop) proposeIndices(u, exit *use) {
	access := u.sites[0].access
	if !l.folds(shape{base: true, scale: 1}, 0, access) {
		return
	}
	l.proposeIndex(u.step, u.bits, exit)
	for _, scale := range [...]int64{16, 8, 4, 2} {
		if u.step.isConstant() && u.step.constant%scale == 0 && l.folds(shape{base: true, scale: scale}, 0, access) {
			l.proposeIndex(constant(u.step.constant/scale), u.bits, exit)
			return
		}
	}
}

func (l *loop) proposeIndex(step form, bits int, exit *use) {
	l.propose(recurrence{step: step, bits: bits}, FromZero, l.latch)
	if exit != nil {
		l.proposeToZero(exit, step, bits)
	}
}

// proposeToZero proposes the variable whose increment gives zero just as the loop leaves by an exit.
func (l *loop) proposeToZero(exit *use, step form, bits int) {
	if displacement, width := l.displacement(exit, step, bits); width == bits {
		start := l.scale(-1, l.combine(displacement, 1, step, bits), bits)
		l.propose(recurrence{start: start, step: step, bits: bits}, ToZero, exit.block)
	}
}

// followsIncrement reports whether a use comes after the candidate's increment.
func (l *loop) followsIncrement(u *use, c *candidate) bool {
	if u.block == c.block {
		return u.last
	}
	return l.g.Dominates(c.block, u.block)
}
