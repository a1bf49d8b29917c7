package poly

import (
	"slices"

	"scevscript/engine/internal/apint"
)

// A Relaxation bounds a polynomial by simpler ones: it is at most the largest of
// Cases, or if Each, at most every one of them, after rounding down a division.
type Relaxation struct {
	Cases   []Poly
	Each    bool
	Divisor apint.Int
}

// Above bounds a polynomial from above by one in other variables, if it can.
type Above func(Poly) (Poly, bool)

func (above Above) limit(p Poly, upper bool) (Poly, bool) {
	if upper {
		return above(p)
	}
	limit, ok := above(p.Neg())
	return limit.Neg(), ok
}

func atMost(cases ...Poly) Relaxation { return Relaxation{Cases: cases, Divisor: apint.New(1)} }

// Relax removes from p, wherever f holds, the first function or product that involves v.
// Sums stay whole for as long as they can, so that n - floor(n/2) comes to half of n.
func (f Facts) Relax(p Poly, v *Atom, above Above) (Relaxation, bool) {
	if !p.Integral() {
		return Relaxation{Cases: []Poly{p.numerator()}, Divisor: p.den}, true
	}
	for _, t := range p.terms {
		i := slices.IndexFunc(t.atoms, func(a *Atom) bool { return a.Poly().Mentions(v) })
		if i < 0 || len(t.atoms) == 1 && t.atoms[0].kind == variable {
			continue
		}
		a, factor := t.atoms[i], monomial(t.coef, slices.Concat(t.atoms[:i], t.atoms[i+1:]))
		rest := p.Sub(monomial(t.coef, t.atoms))
		with := func(value Poly) Poly { return rest.Add(factor.Mul(value)) }
		upper := f.NonNegative(factor)
		if !upper && !f.NonNegative(factor.Neg()) {
			return Relaxation{}, false
		}
		d, isQuotient := a.divisor()
		switch {
		case len(t.atoms) > 1:
		case a.kind == conditional:
			return atMost(with(a.args[0]), with(a.args[1])), true
		case a.isChoice():
			r := atMost(with(a.args[0]), with(a.args[1]))
			r.Each = (a.kind == minimum) == upper
			return r, true
		case isQuotient && upper:
			return Relaxation{Cases: []Poly{with(a.args[0].Over(d)).Scale(d)}, Divisor: d}, true
		case isQuotient:
			return Relaxation{Cases: []Poly{with(a.args[0].Plus(1).Over(d).Plus(-1)).Scale(d)}, Divisor: d}, true
		case a.isWrap() && a.width > narrowWidth && f.wrapsTowards(a, upper):
			return atMost(with(a.args[0])), true
		}
		limit, ok := f.limitOf(a, upper, above)
		if len(t.atoms) > 1 && f.NonNegative(a.Poly()) {
			limit = Positive(limit) // so that the sign of the other factors' cofactor is known
		}
		return atMost(with(limit)), ok
	}
	return Relaxation{}, false
}

// wrapsTowards reports whether the wrap a is never above its argument, or never below it.
func (f Facts) wrapsTowards(a *Atom, upper bool) bool {
	if upper {
		return f.Implies(AtLeast(a.args[0], Const(a.domain().Lo)))
	}
	return f.Implies(AtLeast(Const(a.domain().Hi), a.args[0]))
}

// limitOf bounds an atom by bounding its arguments, or else by a useful constant.
func (f Facts) limitOf(a *Atom, upper bool, above Above) (Poly, bool) {
	_, isQuotient := a.divisor()
	switch {
	case a.kind == variable || a.isCases() || isQuotient || a.isWrap() && a.width > narrowWidth && f.wrapsTowards(a, upper):
		return above.limit(a.Poly(), upper)
	case a.rises():
		if arg, ok := above.limit(a.args[0], upper); ok {
			return a.rebuild(Positive(arg)), true
		} else if s := f.Range(a.args[0]); upper && s.HasHi && (a.kind == bitLength || a.kind == digitCount) {
			return a.rebuild(Const(s.Hi)), true
		}
	case a.kind == floor && f.NonNegative(a.args[0]) && f.NonNegative(a.args[1]):
		if !upper {
			return Poly{}, true
		}
		least, _ := above.limit(a.args[1], false)
		if arg, ok := above(a.args[0]); ok {
			return Floor(Positive(arg), Facts{}.Max(least, Int(1))), true
		}
	}
	return f.Constantly(a.Poly(), upper)
}

// Constantly returns a constant upper, or lower, bound on p that says more than the width of a type.
func (f Facts) Constantly(p Poly, upper bool) (Poly, bool) {
	s := f.Range(p)
	if s.Empty() {
		return Poly{}, true
	}
	limit, ok := constantLimit(s, upper)
	if !ok {
		return Poly{}, false
	}
	return limit.Poly, true
}

// Margins returns, for each inequality of f that says more than the width of a type, what is at least 0.
// The latest comes first.
func (f Facts) Margins() (margins []Poly) {
	for _, c := range slices.Backward(f) {
		if _, constant := c.p.splitConstant(); !c.nonZero && constant.BitLen() <= usefulBits {
			margins = append(margins, c.p)
		}
	}
	return margins
}

// Assume is With, but states p != 0 as an inequality where f gives the sign of p.
func (f Facts) Assume(more ...Constraint) Facts {
	for _, c := range more {
		f = f.With(f.sharper(c))
	}
	return f
}

// Settle returns p without the wraps and cases that f decides.
func (f Facts) Settle(p Poly) Poly {
	for tried := map[string]bool{}; ; {
		a := p.find(func(a *Atom) bool { return (a.isCases() || a.isWrap()) && !tried[a.key] })
		if a == nil || !a.meter.Spend(p.Size()) {
			return p
		}
		tried[a.key] = true
		if value, _, ok := f.decide(a); ok {
			p = p.Substitute(a, value)
		}
	}
}

// AsCount returns a polynomial that is at least p wherever f holds, in the form in which [Bound] multiplies it best: without
// a reduction of what is not negative, and with each divisor that is not negative written as a size.
func (f Facts) AsCount(p Poly) Poly {
	if a := p.find((*Atom).isWrap); a != nil && a.kind == wrapUnsigned && a.width > narrowWidth && p.Equal(a.Poly()) {
		if bare := f.withSizesAsDivisors(a.args[0]); f.NonNegative(bare) || f.isNatural(bare) {
			return bare
		}
	}
	return f.withSizesAsDivisors(p)
}

func (f Facts) withSizesAsDivisors(p Poly) Poly {
	a := p.find(func(a *Atom) bool { return a.kind == floor && !a.args[1].plainlyNonNegative() })
	if a == nil || !f.NonNegative(a.args[1]) {
		return p
	}
	return p.Substitute(a, Floor(a.args[0], Positive(a.args[1])))
}

// isNatural reports whether p only adds and multiplies what is never negative, and quotients of what f shows not to be.
func (f Facts) isNatural(p Poly) bool {
	signed := func(a *Atom) bool {
		return !a.nonNegative() && (a.kind != floor || !f.NonNegative(a.args[0]) || !f.NonNegative(a.args[1]))
	}
	return !slices.ContainsFunc(p.terms, func(t term) bool { return t.coef.Sign() < 0 || slices.ContainsFunc(t.atoms, signed) })
}

// Map replaces all variables at once, each by what value returns for it.
func (p Poly) Map(value func(*Atom) Poly) Poly {
	var sum Poly
	for _, t := range p.terms {
		product := Const(t.coef)
		for _, a := range t.atoms {
			if a.kind == variable {
				product = product.Mul(value(a))
				continue
			}
			args := make([]Poly, len(a.args))
			for i, arg := range a.args {
				args[i] = arg.Map(value)
			}
			product = product.Mul(a.rebuild(args...))
		}
		sum = sum.Add(product)
	}
	return sum.Over(p.denominator())
}

// Unreduced returns p without its wide reductions: what it is in a run in which nothing overflows.
func (p Poly) Unreduced() Poly {
	bare, _ := p.Unwrap(narrowWidth+1, nil)
	return bare
}

// Key returns text that identifies p.
func (p Poly) Key() string { return string(p.appendKey(nil)) }
