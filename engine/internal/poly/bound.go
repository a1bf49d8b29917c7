package poly

import (
	"slices"

	"scevscript/engine/internal/apint"
)

// A Bound is an amount of work: a polynomial in sizes, which are quantities that are never
// negative, such as max(n - 1, 0). So bounds can be multiplied, and a term grows with each of
// its sizes. A bound is never negative either, but may be a fraction. The zero value is 0.
type Bound struct{ p Poly }

// Units returns the bound c, which is not negative.
func Units(c int64) Bound { return Bound{Int(c)} }

// SizeOf returns a bound that is at least max(p, 0), and no more unless p has cases or divides by a variable.
func SizeOf(p Poly) Bound {
	if a := p.find(func(a *Atom) bool { return a.kind == conditional }); a != nil && len(p.appendChoices(nil)) <= maxSplits {
		return SizeOf(p.Substitute(a, a.args[0])).Join(SizeOf(p.Substitute(a, a.args[1])))
	}
	for _, t := range p.terms { // reducing what is not negative never raises it
		if a := t.atoms; len(a) == 1 && t.coef.Sign() > 0 && a[0].isWrap() && a[0].width > narrowWidth && a[0].args[0].plainlyNonNegative() {
			return SizeOf(p.Add(a[0].args[0].Sub(a[0].Poly()).Scale(t.coef).Over(p.denominator())))
		}
	}
	// A quotient stays a factor of its own, to cancel against its divisor.
	if rest, c := p.splitConstant(); p.Integral() && c.Sign() >= 0 && len(rest.terms) == 1 && rest.Degree() == 1 && rest.terms[0].coef.Is(1) {
		if a := rest.terms[0].atoms[0]; a.kind == floor && a.args[1].Degree() > 0 && a.args[1].plainlyNonNegative() {
			return Bound{Floor(Positive(a.args[0]), a.args[1]).Add(Const(c))}
		}
	}
	return Bound{Positive(p)}
}

// Poly returns b as a polynomial, which need not take integer values.
func (b Bound) Poly() Poly { return b.p }

// IsZero reports whether b is 0.
func (b Bound) IsZero() bool { return b.p.IsZero() }

// Plus returns b + c.
func (b Bound) Plus(c Bound) Bound { return Bound{b.p.Add(c.p)} }

// Times returns a bound on b * c.
func (b Bound) Times(c Bound) Bound { return Bound{b.p.Mul(c.p).CancelQuotients()} }

// Join returns a bound on the larger of b and c: each term gets the larger of its two coefficients.
func (b Bound) Join(c Bound) Bound { return b.Plus(Bound{c.p.Sub(b.p)}.rising()) }

// rising returns b without its negative terms.
func (b Bound) rising() Bound {
	return Bound{collect(slices.DeleteFunc(slices.Clone(b.p.terms), func(t term) bool { return t.coef.Sign() < 0 }), b.p.denominator())}
}

// subject returns the simplest p for which the size a is max(p, 0).
func (a *Atom) subject() Poly {
	if a.kind == maximum && a.width == keptWhole {
		return a.args[0]
	}
	return a.Poly()
}

// Resize replaces each size max(p, 0) by the bound on it that larger returns for p.
func (b Bound) Resize(larger func(p Poly) (Bound, bool)) (Bound, bool) {
	var sum Poly
	for _, t := range b.p.terms {
		product := Const(t.coef)
		for _, a := range t.atoms {
			size, ok := larger(a.subject())
			if !ok {
				return Bound{}, false
			}
			if product = product.Mul(size.p); t.coef.Sign() < 0 && !size.p.Equal(a.Poly()) {
				product = Poly{} // a term that is taken away may not grow
			}
		}
		sum = sum.Add(product)
	}
	return Bound{sum.Over(b.p.denominator()).CancelQuotients()}, true
}

// Map replaces all variables at once, each by what equals it.
func (b Bound) Map(value func(*Atom) Poly) Bound {
	var sum Poly
	for _, t := range b.p.terms {
		product := Const(t.coef)
		for _, a := range t.atoms {
			product = product.Mul(Positive(a.subject().Map(value)))
		}
		sum = sum.Add(product)
	}
	return Bound{sum.Over(b.p.denominator())}
}

// Extract takes out of b each positive term in which exactly one size, max(p, 0), involves what
// varies, if take accepts p and the rest of that term. It returns a bound on what is left.
func (b Bound) Extract(varies func(p Poly) bool, take func(p Poly, factor Bound) bool) Bound {
	left := b.p
	for _, t := range b.p.terms {
		isVarying := func(a *Atom) bool { return varies(a.subject()) }
		i := slices.IndexFunc(t.atoms, isVarying)
		if i < 0 || t.coef.Sign() < 0 || slices.ContainsFunc(t.atoms[i+1:], isVarying) {
			continue
		}
		if take(t.atoms[i].subject(), Bound{monomial(t.coef, slices.Concat(t.atoms[:i], t.atoms[i+1:])).Over(b.p.denominator())}) {
			left = left.Sub(monomial(t.coef, t.atoms).Over(b.p.denominator()))
		}
	}
	if left.Equal(b.p) {
		return b
	}
	return Bound{left}.rising()
}

// Merge adds up those of b's linear terms whose subjects f shows not to be negative, if that is
// shorter: floor(n/2) and n - floor(n/2) make n. The result equals b wherever f holds.
func (b Bound) Merge(f Facts) Bound {
	var sizes, sum Poly
	for _, t := range b.p.terms {
		if len(t.atoms) == 1 && t.coef.Sign() > 0 && len(b.p.terms) > 1 && f.NonNegative(t.atoms[0].subject()) {
			sizes, sum = sizes.Add(monomial(t.coef, t.atoms)), sum.Add(t.atoms[0].subject().Scale(t.coef))
		}
	}
	if len(sum.WithoutConstant().terms) >= len(sizes.terms) || b.rising().p.Size() < b.p.Size() {
		return b
	}
	return Bound{b.p.Add(Positive(sum).Sub(sizes).Over(b.p.denominator()))}
}

// SumBelow bounds the sum of b over 0 <= k < count. Sizes that are linear in k are summed
// exactly. For any other that involves k, larger must give a bound without k.
func (b Bound) SumBelow(k *Atom, count Poly, larger func(p Poly) (Bound, bool)) (Bound, bool) {
	var sum Poly
	n := SizeOf(count).p
	for _, t := range b.p.terms {
		product, exact, falls := Const(t.coef), true, false
		for _, a := range t.atoms {
			factor, rest, linear := a.subject().Linear(k)
			slope, steady := factor.Constant()
			switch first := !product.Mentions(k); {
			case linear && factor.IsZero():
				product = product.Mul(a.Poly())
			case linear && steady && (first || falls == (slope.Sign() < 0)):
				// A size that falls is summed from the last k, as one that rises.
				if falls = slope.Sign() < 0; falls {
					rest = rest.Add(count.Plus(-1).Scale(slope))
				}
				exact = exact && rest.plainlyNonNegative() && n.Equal(Positive(count))
				product = product.Mul(SizeOf(rest).p.Add(k.Poly().Scale(slope.Abs())))
			default:
				size, ok := larger(a.subject())
				if !ok {
					return Bound{}, false
				}
				product, exact = product.Mul(size.p), false
			}
		}
		if product.Degree() > maxDegree {
			return Bound{}, false
		}
		if exact || t.coef.Sign() > 0 {
			sum = sum.Add(sumBetween(product, k, Poly{}, n.Plus(-1)))
		}
	}
	return Bound{sum.Over(b.p.denominator()).CancelQuotients()}, true
}

// Sum returns b as it reads best: a size without which b is 0 becomes a condition.
func (b Bound) Sum() Sum {
	if b.IsZero() {
		return nil
	}
	piece := Piece{Value: b.p}
	for _, a := range b.p.terms[0].atoms {
		if a.kind == maximum && a.width == keptWhole && b.p.Degree() > 1 && b.p.Substitute(a, Poly{}).IsZero() {
			piece = Piece{piece.When.With(Below(Poly{}, a.args[0])), piece.Value.Substitute(a, a.args[0])}
		}
	}
	return Sum{piece}
}

// Rank returns the rank of b's order of growth.
func (b Bound) Rank() Rank {
	if b.p.Degree() == 0 {
		return Rank{}
	}
	return b.p.Rank()
}

// Along returns the rank of b as v grows and the other variables stay put.
func (b Bound) Along(v *Atom) Rank {
	const fixed = 1000
	rising := newVariable(v.key, Span{HasLo: true}, v.Ref)
	return b.Map(func(a *Atom) Poly {
		if a.Is(v) {
			return rising.Poly()
		}
		return Int(fixed)
	}).Rank()
}

// Weight returns the sum of the coefficients of b's terms of the highest degree, rounded up. It tells apart bounds of one rank.
func (b Bound) Weight() (weight apint.Int) {
	for _, t := range b.p.terms {
		if len(t.atoms) == b.p.Degree() {
			weight = weight.Add(t.coef)
		}
	}
	return weight.CeilDiv(b.p.denominator())
}
