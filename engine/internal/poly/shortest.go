package poly

import (
	"cmp"
	"slices"
)

// Limits on the search for a short form. Past one, the form that was given stays.
const (
	maxCases  = 16
	maxValues = 4
)

// Simplified returns p without the minima, maxima and wraps that f decides.
func (f Facts) Simplified(p Poly) Poly {
	_, plain, _ := f.simplifyWith(p)
	return plain
}

// Substitute replaces the atom a by value in every piece.
func (s Sum) Substitute(a *Atom, value Poly) Sum {
	result := make(Sum, len(s))
	for i, piece := range s {
		result[i] = Piece{piece.When.Substitute(a, value), piece.Value.Substitute(a, value)}
	}
	return result
}

// Simplified simplifies each piece under its own condition.
func (s Sum) Simplified() (result Sum) {
	for _, piece := range s {
		if when, value, possible := piece.When.simplifyWith(piece.Value); possible {
			result = append(result, Piece{when, value})
		}
	}
	return result
}

// Shortest returns the shortest form that it can find of p, for the points where f holds. It takes p apart into
// cases, puts their values together again in the ways that loop counts usually go, and keeps the shortest
// result that is shown to equal p in every case.
func (f Facts) Shortest(p Poly, names Names) Poly {
	if p.find(func(a *Atom) bool { return a.isCases() || a.isWrap() }) == nil {
		return p
	}
	p = f.Simplified(p)
	var cases []Piece
	if p.isPlainChoice() || !f.split(p, &cases) {
		return p
	}
	type form struct {
		Poly
		length int
	}
	var forms []form
	for _, q := range append(f.guesses(cases), p) {
		forms = append(forms, form{q, q.Awkwardness(names)})
	}
	slices.SortStableFunc(forms, func(a, b form) int { return cmp.Compare(a.length, b.length) })
	for _, q := range forms {
		if q.Equal(p) || !slices.ContainsFunc(cases, func(c Piece) bool { return !c.When.isZero(q.Sub(c.Value)) }) {
			return q.Poly
		}
	}
	return p
}

// isPlainChoice reports whether p is a maximum or a minimum of a sum of variables and a constant, which nothing betters.
func (p Poly) isPlainChoice() bool {
	a, ok := p.WithoutConstant().soleAtom()
	return ok && a.isChoice() && a.args[1].Degree() == 0 && a.args[0].find(func(b *Atom) bool { return b.kind != variable }) == nil
}

func (p Poly) soleAtom() (*Atom, bool) {
	if len(p.terms) != 1 || len(p.terms[0].atoms) != 1 || !p.terms[0].coef.Is(1) || !p.Integral() {
		return nil, false
	}
	return p.terms[0].atoms[0], true
}

// Awkwardness is the length of p's text, but "ceil(n/s) if n > 0" reads better than a maximum of a quotient, and
// divides by nothing where the loop does not run.
func (p Poly) Awkwardness(names Names) int {
	length := len(Sum{{Value: p}}.Format(names))
	has := func(k kind) bool { return p.find(func(a *Atom) bool { return a.kind == k }) != nil }
	if has(maximum) && has(floor) {
		length += len(" if n > 0")
	}
	return length
}

// split appends the cases of p under f, in which no minimum, maximum or condition is left.
func (f Facts) split(p Poly, cases *[]Piece) bool {
	f, p, possible := f.simplifyWith(p)
	if !possible {
		return true
	}
	p = f.withoutQuotients(p)
	a := p.find(func(a *Atom) bool {
		return a.isCases() && !slices.ContainsFunc(a.args, func(arg Poly) bool { return arg.find((*Atom).isCases) != nil })
	})
	if a == nil {
		*cases = append(*cases, Piece{f, p})
		return len(*cases) <= maxCases
	}
	return a.meter.Spend(f.size()+p.Size()) &&
		f.Substitute(a, a.args[0]).With(a.picks(0)).split(p.Substitute(a, a.args[0]), cases) &&
		f.Substitute(a, a.args[1]).With(a.picks(1)).split(p.Substitute(a, a.args[1]), cases)
}

// withoutQuotients applies two rules that Range cannot see: a division by more than the dividend gives 0, and a
// positive number loses one digit when it is divided by the base.
func (f Facts) withoutQuotients(p Poly) Poly {
	p.find(func(a *Atom) bool {
		if a.kind == bitLength || a.kind == digitCount {
			base := max(a.width, 2)
			if inner, ok := a.args[0].soleAtom(); ok && inner.kind == floor && inner.args[1].Equal(Int(int64(base))) && f.Implies(Below(Poly{}, inner.args[0])) {
				p = p.Substitute(a, Digits(inner.args[0], base).Plus(-1))
			}
		}
		return false
	})
	for {
		a := p.find(func(a *Atom) bool {
			return a.kind == floor && a.args[1].Degree() > 0 && f.NonNegative(a.args[0]) && f.Implies(Below(a.args[0], a.args[1]))
		})
		if a == nil {
			return p
		}
		p = p.Substitute(a, Poly{})
	}
}

// isZero reports whether p is shown to be 0 wherever f holds.
func (f Facts) isZero(p Poly) bool {
	var cases []Piece
	return p.IsZero() || f.split(p, &cases) && !slices.ContainsFunc(cases, func(c Piece) bool {
		value := c.Value
		for _, v := range value.AppendVariables(nil) {
			if only, fixed := c.When.Range(v.Poly()).Point(); fixed {
				value = value.Substitute(v, Const(only))
			}
		}
		only, fixed := c.When.withFunctions(value).Range(c.When.withoutQuotients(value)).Point()
		return !fixed || !only.IsZero()
	})
}

// guesses returns forms that might equal the cases: one value, the least or the greatest of two, any of those
// but at least 0, and a value under one or two of the cases' conditions.
func (f Facts) guesses(cases []Piece) (forms []Poly) {
	var values []Poly
	var conditions Facts
	for _, c := range cases {
		if !c.Value.IsZero() && !slices.ContainsFunc(values, c.Value.Equal) {
			values = append(values, c.Value)
		}
		for _, condition := range c.When {
			if !c.Value.IsZero() && !condition.nonZero && !slices.ContainsFunc(f, condition.equal) && len(conditions) < 2*maxValues {
				conditions = conditions.With(condition, AtLeast(condition.p, Int(1)))
			}
		}
	}
	if len(values) > maxValues {
		return nil
	}
	if len(values) == 0 {
		return []Poly{{}}
	}
	cores := slices.Clone(values)
	for i, p := range values {
		for _, q := range values[:i] {
			cores = append(cores, choose(minimum, p, q), choose(maximum, p, q))
			if gap, ok := p.Sub(q).Constant(); ok && gap.Abs().BitLen() > narrowWidth { // they may be one number, wrapped
				if width, isPower := gap.Abs().Log2(); isPower {
					forms = append(forms, f.Wrap(p, width, false))
				}
			}
			for _, c := range conditions {
				forms = append(forms, branch(p, q, c.p), branch(q, p, c.p))
			}
		}
	}
	if len(values) == 3 {
		cores = append(cores, choose(minimum, choose(minimum, values[0], values[1]), values[2]))
	}
	for _, core := range cores {
		forms = append(forms, core, choose(maximum, core, Poly{}))
		for i, c := range conditions {
			if _, isChoice := core.WithoutConstant().soleAtom(); isChoice && len(values) > 2 {
				break
			}
			forms = append(forms, branch(core, Poly{}, c.p))
			for _, d := range conditions[:i] {
				if len(values) == 1 && d.p.Sub(c.p).Degree() > 0 {
					forms = append(forms, branch(branch(core, Poly{}, c.p), Poly{}, d.p))
				}
			}
		}
	}
	return forms
}
