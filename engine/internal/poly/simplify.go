package poly

import (
	"slices"

	"scevscript/engine/internal/apint"
)

// Simplify returns fewer and plainer constraints that say the same as f.
// It reports false if they cannot all hold.
func (f Facts) Simplify() (Facts, bool) {
	f, _, possible := f.simplifyWith(Poly{})
	return f, possible
}

// simplifyWith also simplifies p, for the points where f holds.
func (f Facts) simplifyWith(p Poly) (Facts, Poly, bool) {
	f = f.Sharpened()
	if f.withFunctions(Poly{}).Impossible() {
		return nil, p, false
	}
	tried := map[string]bool{}
	untried := func(a *Atom) bool { return (a.isCases() || a.isWrap()) && !tried[a.key] }
	for {
		a := f.find(untried)
		if a == nil {
			a = p.find(untried)
		}
		if a == nil || !a.meter.Spend(f.size()) {
			return f.irredundant(), p, true
		}
		tried[a.key] = true
		// The reason stays, for it may have followed from the very atom that goes.
		if value, reason, ok := f.decide(a); ok {
			f, p = f.Substitute(a, value).With(reason...), p.Substitute(a, value)
		}
	}
}

// decide returns what the choice or wrap a comes to under f, and the
// consequences of f that make it so.
func (f Facts) decide(a *Atom) (value Poly, reason Facts, ok bool) {
	if a.isWrap() {
		values, _ := f.unwrappings(a)
		if len(values) > 1 { // what is known of the result may rule some out
			f = f.about(a.Poly())
			values = slices.DeleteFunc(values, func(value Poly) bool {
				return f.Substitute(a, value).With(Within(value, a.domain())...).Impossible()
			})
		}
		if len(values) != 1 {
			return f.byWiderWrap(a)
		}
		return values[0], Within(values[0], a.domain()), true
	}
	f = f.withFunctions(a.Poly())
	for i, arg := range a.args[:2] {
		wins := AtLeast(arg, a.args[1-i])
		switch a.kind {
		case minimum:
			wins = AtLeast(a.args[1-i], arg)
		case conditional:
			wins = a.picks(i)
		}
		if f.Implies(wins) {
			return arg, Facts{wins}, true
		}
	}
	return Poly{}, nil, false
}

// byWiderWrap restates the wrap a by one that f speaks of: u31(n) is i32(n) where that is not negative. The two are
// congruent, so they are equal wherever both lie in a's domain. A signed wrap counts as the wider, so that this ends.
func (f Facts) byWiderWrap(a *Atom) (value Poly, reason Facts, ok bool) {
	ok = nil != f.find(func(b *Atom) bool {
		if !b.isWrap() || b.width < a.width || b.width == a.width && (a.kind == wrapSigned || b.kind != wrapSigned) {
			return false
		}
		gap := a.args[0].Sub(b.args[0])
		value = b.Poly().Add(gap)
		reason = Within(value, a.domain())
		return gap.Degree() == 0 && gap.Integral() && f.ImpliesAll(reason)
	})
	return value, reason, ok
}

// withFunctions returns f and what it shows of the functions in f and p that an elimination sees little of.
func (f Facts) withFunctions(p Poly) Facts {
	more := f
	bound := func(a *Atom) bool {
		more = more.With(f.knownOf(a)...)
		return false
	}
	f.find(bound)
	p.find(bound)
	return more
}

// knownOf bounds a function that never falls, such as digits, or a quotient by a variable. No form may come to rest
// on the bits of a negative number, which a reader could take for those of its magnitude.
func (f Facts) knownOf(a *Atom) Facts {
	switch {
	case a.rises() && a.kind != power:
		if s := f.Range(a.args[0]); s.HasLo && s.HasHi && !s.Empty() && (a.kind != bitLength || s.Lo.Sign() >= 0) {
			lo, _ := a.compute(s.Lo, s.Lo, s.Lo)
			hi, _ := a.compute(s.Hi, s.Hi, s.Hi)
			return Within(a.Poly(), apint.Interval{Lo: lo, Hi: hi})
		}
	case a.kind == floor && a.args[1].Degree() > 0: // ceil(n/d) is from 0 to n, and not 0 unless n is
		if n := a.args[0].Sub(a.args[1]).Plus(1); f.NonNegative(n) && f.Implies(Below(Poly{}, a.args[1])) {
			least := Poly{}
			if f.Implies(Below(least, n)) {
				least = Int(1)
			}
			return Facts{AtLeast(a.Poly(), least), AtLeast(n, a.Poly())}
		}
		if f.NonNegative(a.args[0]) && f.NonNegative(a.args[1]) {
			return Facts{AtLeast(a.Poly(), Poly{}), AtLeast(a.args[0], a.Poly())}
		}
	}
	return nil
}

// Sharpened turns p != 0 into p > 0 or p < 0 where the sign of p is known.
func (f Facts) Sharpened() Facts {
	f = slices.Clone(f)
	for i, c := range f {
		f[i] = f.sharper(c)
	}
	return Facts{}.With(f...)
}

func (f Facts) sharper(c Constraint) Constraint {
	if !c.nonZero {
		return c
	}
	switch s := f.Range(c.p); {
	case s.HasLo && s.Lo.Sign() >= 0:
		return Below(Poly{}, c.p)
	case s.HasHi && s.Hi.Sign() <= 0:
		return Below(c.p, Poly{})
	}
	return c
}

// irredundant drops each constraint that the others imply, latest first.
func (f Facts) irredundant() Facts {
	for i := len(f) - 1; i >= 0; i-- {
		if others := slices.Concat(f[:i], f[i+1:]); others.Implies(f[i]) {
			f = others
		}
	}
	return f
}

// unwrappings lists what the wrap a can be under f, if there are only a few
// choices: its argument less some multiple of 2^width.
func (f Facts) unwrappings(a *Atom) ([]Poly, bool) {
	s := f.withFunctions(a.args[0]).Range(a.args[0].Sub(Const(a.domain().Lo)))
	first, last := s.Lo.Shr(a.width), s.Hi.Shr(a.width)
	if !s.HasLo || !s.HasHi || !last.Less(first.Plus(maxTurns)) {
		return nil, false
	}
	var values []Poly
	for n := first; !last.Less(n); n = n.Plus(1) {
		values = append(values, a.args[0].Sub(Const(n.Shl(a.width))))
	}
	return values, true
}
