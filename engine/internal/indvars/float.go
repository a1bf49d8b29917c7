package indvars

import (
	"cmp"
	"math"

	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// A floatCounter is a loop of this shape, with whole numbers for constants:
//
//	phi  = phi [start, preheader], [next, latch]
//	next = fadd phi, step
//	test = fcmp (phi or next), bound      ; an exit that every iteration passes
type floatCounter struct {
	phi, next, test    ir.Value
	start, step, bound int64
	pred               ir.Predicate // of test, for integers, with the counter on the left
	stays              bool         // the value of test that keeps the loop going
	testsNext          bool
}

// convertFloatCounters makes the floating-point counters of l integers where no sum is rounded.
// It runs before the analysis, which can then count the loop.
func (s *simplifier) convertFloatCounters(l flow.Loop) {
	if s.f.Attrs().Has(ir.StrictFP) { // it may hold no plain conversion
		return
	}
	for phi := range s.f.Phis(s.g.Header(l)) {
		c, ok := s.matchFloatCounter(l, phi)
		if !ok {
			continue
		}
		if reach, ends := c.reach(); !ends || reach > exactLimit(s.f.Type(phi)) {
			s.decline(l, mayRound)
		} else if s.allows(l, convertedFloat) {
			s.makeInteger(l, c, reach)
		}
	}
}

// exactLimit is the magnitude up to which a format holds every integer, or 0 for an unusual one.
func exactLimit(t ir.Type) int64 {
	switch t {
	case ir.Float:
		return 1 << 24
	case ir.Double:
		return 1 << 53
	}
	return 0
}

// wholeNumber returns the constant v if it is an integer small enough for 64-bit sums. Negative
// zero is not one: no conversion from an integer gives it back.
func wholeNumber(f *ir.Func, v ir.Value) (int64, bool) {
	x, ok := f.Float(v)
	if !ok || x != math.Trunc(x) || math.Abs(x) > 1<<60 || x == 0 && math.Signbit(x) {
		return 0, false
	}
	return int64(x), true
}

func (s *simplifier) matchFloatCounter(l flow.Loop, phi ir.Value) (c floatCounter, ok bool) {
	f := s.f
	if exactLimit(f.Type(phi)) == 0 || len(f.Args(phi)) != 2 || f.NumUses(phi) == 0 {
		return c, false
	}
	c.phi, c.next = phi, f.Incoming(phi, s.g.Latch(l))
	op := f.Op(c.next)
	if !f.IsInstr(c.next) || op != ir.OpFAdd && op != ir.OpFSub {
		return c, false
	}
	side := 0
	if op == ir.OpFAdd && f.Arg(c.next, 1) == phi {
		side = 1
	}
	var wholeStart, wholeStep bool
	c.start, wholeStart = wholeNumber(f, f.Incoming(phi, s.g.Preheader(l)))
	c.step, wholeStep = wholeNumber(f, f.Arg(c.next, 1-side))
	if f.Arg(c.next, side) != phi || !wholeStart || !wholeStep || c.step == 0 {
		return c, false
	}
	if op == ir.OpFSub {
		c.step = -c.step
	}
	for _, counter := range [...]ir.Value{c.next, phi} {
		for _, user := range f.AppendUsers(nil, counter) {
			if s.matchFloatTest(l, &c, counter, user) {
				return c, true
			}
		}
	}
	return c, false
}

// matchFloatTest completes c if test compares counter with a whole number to leave l.
func (s *simplifier) matchFloatTest(l flow.Loop, c *floatCounter, counter, test ir.Value) bool {
	f := s.f
	if f.Op(test) != ir.OpFCmp {
		return false
	}
	pred, bound := integerPredicate(f.Pred(test)), f.Arg(test, 1)
	if bound == counter {
		pred, bound = pred.Swapped(), f.Arg(test, 0)
	}
	var whole bool
	if c.bound, whole = wholeNumber(f, bound); !whole || pred == 0 {
		return false
	}
	for _, branch := range f.AppendUsers(nil, test) {
		if exit, ok := s.exitAt(l, f.BlockOf(branch)); ok && exit.branch == branch && exit.everyIteration {
			c.test, c.pred, c.stays, c.testsNext = test, pred, exit.stays, counter == c.next
			return true
		}
	}
	return false
}

// integerPredicate returns what a floating-point predicate says of operands that are not NaN.
func integerPredicate(p ir.Predicate) ir.Predicate {
	for _, q := range [...]ir.Predicate{ir.EQ, ir.NE, ir.SLT, ir.SLE, ir.SGT, ir.SGE} {
		if q.HoldsFor(-1) == p.HoldsFloat(0, 1) && q.HoldsFor(0) == p.HoldsFloat(0, 0) && q.HoldsFor(1) == p.HoldsFloat(1, 0) {
			return q
		}
	}
	return 0
}

// reach returns the greatest magnitude of any of c's numbers if all sums are exact, and whether the
// test then ends the loop. The counter moves one way, so only its two ends matter. If they lie where
// the format holds every integer, then by induction no sum was rounded.
func (c floatCounter) reach() (int64, bool) {
	start, step, bound, stay := c.start, c.step, c.bound, c.pred
	if !c.stays {
		stay = stay.Inverse()
	}
	if step < 0 {
		start, step, bound, stay = -start, -step, -bound, stay.Swapped()
	}
	last := start // the value that fails the test
	if c.testsNext {
		last += step
	}
	switch distance := bound - last; {
	case !stay.HoldsFor(cmp.Compare(last, bound)):
	case stay == ir.EQ:
		last += step
	case stay == ir.SLE:
		last += (distance/step + 1) * step
	case stay == ir.SLT, stay == ir.NE && distance > 0 && distance%step == 0:
		last += (distance + step - 1) / step * step
	default:
		return 0, false
	}
	if !c.testsNext {
		last += step
	}
	return max(start, -start, last, -last, step, bound, -bound), true
}

func (s *simplifier) makeInteger(l flow.Loop, c floatCounter, reach int64) {
	f, t := s.f, ir.I32
	if reach > math.MaxInt32 {
		t = ir.I64
	}
	phi := f.Phi(s.g.Header(l), t, f.Hint(c.phi, "int"))
	next := f.Builder(f.Before(c.next)).Binary(ir.OpAdd, ir.NSW, phi, f.ConstInt64(t, c.step), f.Hint(c.next, "int"))
	f.AddIncoming(phi, f.ConstInt64(t, c.start), s.g.Preheader(l))
	f.AddIncoming(phi, next, s.g.Latch(l))
	tested := phi
	if c.testsNext {
		tested = next
	}
	s.replace(c.test, f.Builder(f.Before(c.test)).ICmp(c.pred, tested, f.ConstInt64(t, c.bound), f.Hint(c.test, "int")))
	s.replace(c.next, f.Builder(f.Before(c.next)).Cast(ir.OpSIToFP, 0, next, f.Type(c.phi), f.Hint(c.next, "float")))
	top, _ := f.AtStart(s.g.Header(l))
	s.replace(c.phi, f.Builder(top).Cast(ir.OpSIToFP, 0, phi, f.Type(c.phi), f.Hint(c.phi, "float")))
	s.count(l, convertedFloat)
}
