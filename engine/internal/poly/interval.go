package poly

import "scevscript/engine/internal/apint"

// interval bounds p by the spans of its variables alone, one term at a time. It is far cheaper than an elimination,
// and needs no fuel, but it does not see that two terms share a variable.
func (p Poly) interval() (sum apint.Interval, ok bool) {
	for _, t := range p.terms {
		product := apint.Point(t.coef)
		for _, a := range t.atoms {
			if !a.bounded {
				return sum, false
			}
			if product.Lo.Is(1) && product.Hi.Is(1) {
				product = a.values
			} else {
				product = product.Mul(a.values)
			}
		}
		sum = sum.Add(product)
	}
	if p.Integral() {
		return sum, true
	}
	return apint.Interval{Lo: sum.Lo.CeilDiv(p.denominator()), Hi: sum.Hi.Div(p.denominator())}, true
}

func (a *Atom) findInterval() (apint.Interval, bool) {
	switch {
	case a.kind == variable:
		return a.span.Interval, a.span.HasLo && a.span.HasHi && !a.span.Empty()
	case a.isWrap():
		return a.domain(), true
	case a.kind == trailingZeros || a.kind == onesCount:
		return apint.Interval{Hi: apint.New(int64(a.width))}, true
	}
	x, ok := a.args[0].interval()
	y := x
	if ok && len(a.args) > 1 {
		y, ok = a.args[1].interval()
	}
	switch {
	case !ok || a.kind == power:
		return x, false
	case a.kind == conditional:
		return x.Join(y), true
	case a.kind == floor && !y.Lo.Eq(y.Hi) || a.kind == floor && y.Lo.Sign() <= 0:
		return apint.Interval{Hi: x.Hi}, x.Lo.Sign() >= 0 && y.Lo.Sign() >= 0
	}
	// The rest never fall as an argument rises.
	lo, _ := a.compute(x.Lo, y.Lo, y.Lo)
	hi, _ := a.compute(x.Hi, y.Hi, y.Hi)
	return apint.Interval{Lo: lo, Hi: hi}, true
}

// IsOnlyResidue reports whether p must be the very number that it is congruent to modulo 2^width, given an interval
// that holds that number: the two can never be as much as 2^width apart.
func (p Poly) IsOnlyResidue(in apint.Interval, width int) bool {
	own, ok := p.interval()
	return ok && in.Hi.Sub(own.Lo).BitLen() <= width && own.Hi.Sub(in.Lo).BitLen() <= width
}

// isSumOfVariables reports whether p is linear in variables, so that nothing bounds it better than its interval.
func (p Poly) isSumOfVariables() bool {
	return p.Degree() == 1 && p.find(func(a *Atom) bool { return a.kind != variable }) == nil
}
