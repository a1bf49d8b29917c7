package poly

import (
	"slices"
)

// A Limit bounds a polynomial over all values of some variables.
type Limit struct {
	Poly
	Tight bool // some values reach it, unless there are none at all
}

// Greatest bounds p from above over the values of vars, outermost first, that
// satisfy f. It fails if it finds no bound, or only one from the width of a type.
func (f Facts) Greatest(p Poly, vars []*Atom) (Limit, bool) {
	limit := Limit{p, true}
	for _, v := range slices.Backward(vars) {
		b := f.boundsOf(v)
		f = b.inhabited()
		if limit.Size() > maxSize {
			return Limit{}, false
		}
		step, ok := interval{f, v, b}.greatest(limit.Poly)
		if !ok {
			return Limit{}, false
		}
		limit = Limit{step.Poly, limit.Tight && step.Tight && b.complete}
	}
	return limit, true
}

// Least is Greatest from below.
func (f Facts) Least(p Poly, vars []*Atom) (Limit, bool) {
	limit, ok := f.Greatest(p.Neg(), vars)
	return Limit{limit.Neg(), limit.Tight}, ok
}

// An interval is the values of one variable, with facts about the others.
type interval struct {
	known Facts
	v     *Atom
	bounds
}

// end returns the last value of the variable, or the first.
func (in interval) end(last bool) (Limit, bool) {
	limits, k := in.lower, maximum
	if last {
		limits, k = in.upper, minimum
	}
	if len(limits) == 0 {
		return constantLimit(in.v.span, last)
	}
	return Limit{in.known.mergeFixed(k, limits, nil)[0], true}, true
}

func constantLimit(s Span, upper bool) (Limit, bool) {
	if upper {
		return Limit{Poly: Const(s.Hi)}, s.HasHi && s.Hi.BitLen() <= usefulBits
	}
	return Limit{Poly: Const(s.Lo)}, s.HasLo && s.Lo.BitLen() <= usefulBits
}

// inside returns the facts that hold while the variable stays margin short of its last value.
func (in interval) inside(margin int64) Facts {
	f := in.known
	for _, lo := range in.lower {
		f = f.With(AtLeast(in.v.Poly(), lo))
	}
	for _, hi := range in.upper {
		f = f.With(AtLeast(hi, in.v.Poly().Plus(margin)))
	}
	return f
}

func (in interval) at(p Poly, last bool) (Limit, bool) {
	end, ok := in.end(last)
	return Limit{p.Substitute(in.v, end.Poly), end.Tight}, ok
}

func (in interval) greatest(p Poly) (Limit, bool) {
	if !p.Mentions(in.v) {
		return Limit{p, true}, true
	}
	if !p.meter().Spend(p.Size()) {
		return Limit{}, false
	}
	if a := p.find(hiding([]*Atom{in.v})); a != nil {
		if factor, _, linear := p.Linear(a); a.isCases() && linear && factor.Degree() == 0 && !factor.IsZero() {
			if a.kind == conditional {
				limit, ok := in.greatestOfTwo(p.Substitute(a, a.args[0]), p.Substitute(a, a.args[1]), true)
				return Limit{Poly: limit.Poly}, ok
			}
			return in.greatestOfTwo(p.Substitute(a, a.args[0]), p.Substitute(a, a.args[1]), (a.kind == maximum) == (factor.terms[0].coef.Sign() > 0))
		}
		return in.greatestByTerms(p)
	}
	slope, f := p.Difference(in.v), in.inside(1)
	switch {
	case f.NonNegative(slope):
		return in.at(p, true)
	case f.NonNegative(slope.Neg()):
		return in.at(p, false)
	case slope.Mentions(in.v):
		return Limit{}, false
	}
	// A line is highest at one of its ends.
	first, hasFirst := in.at(p, false)
	last, hasLast := in.at(p, true)
	return Limit{in.known.Max(first.Poly, last.Poly), first.Tight && last.Tight}, hasFirst && hasLast
}

// greatestOfTwo bounds the larger or the smaller of p and q. The smaller reaches
// its bound if both reach theirs at the same end.
func (in interval) greatestOfTwo(p, q Poly, larger bool) (Limit, bool) {
	a, hasA := in.greatest(p)
	b, hasB := in.greatest(q)
	switch {
	case larger:
		return Limit{in.known.Max(a.Poly, b.Poly), a.Tight && b.Tight}, hasA && hasB
	case !hasA:
		return Limit{Poly: b.Poly}, hasB
	case !hasB:
		return Limit{Poly: a.Poly}, true
	}
	rises := func(p Poly) bool { return in.inside(1).NonNegative(p.Difference(in.v)) }
	together := rises(p) && rises(q) || rises(p.Neg()) && rises(q.Neg())
	return Limit{in.known.Min(a.Poly, b.Poly), a.Tight && b.Tight && together}, true
}

// greatestByTerms bounds each term by itself. That is tight only if a single one varies.
func (in interval) greatestByTerms(p Poly) (Limit, bool) {
	sum, varying := Limit{Tight: true}, 0
	for _, t := range p.terms {
		whole := monomial(t.coef, t.atoms)
		i := slices.IndexFunc(t.atoms, func(a *Atom) bool { return a.Poly().Mentions(in.v) })
		if i < 0 {
			sum.Poly = sum.Add(whole)
			continue
		}
		factor := monomial(t.coef, slices.Concat(t.atoms[:i], t.atoms[i+1:]))
		upper := in.known.NonNegative(factor)
		if factor.Mentions(in.v) || !upper && !in.known.NonNegative(factor.Neg()) {
			return Limit{}, false
		}
		limit, ok := in.atomLimit(t.atoms[i], upper)
		if !ok {
			return Limit{}, false
		}
		varying++
		sum = Limit{sum.Add(factor.Mul(limit.Poly)), limit.Tight && varying == 1}
	}
	return Limit{Floor(sum.Poly, Const(p.denominator())), sum.Tight}, true
}

func (in interval) limit(p Poly, upper bool) (Limit, bool) {
	if upper {
		return in.greatest(p)
	}
	limit, ok := in.greatest(p.Neg())
	return Limit{limit.Neg(), limit.Tight}, ok
}

// atomLimit bounds a function that never falls by bounding its arguments, and
// any other by a constant.
func (in interval) atomLimit(a *Atom, upper bool) (Limit, bool) {
	if a.kind == variable {
		return in.end(upper)
	}
	rises := a.isChoice() || a.rises() ||
		a.kind == floor && !a.args[1].Mentions(in.v) && in.known.NonNegative(a.args[1])
	if rises {
		args, bounded := make([]Poly, len(a.args)), true
		tight := len(a.args) == 1 || !a.args[0].Mentions(in.v) || !a.args[1].Mentions(in.v)
		for i, arg := range a.args {
			limit, ok := in.limit(arg, upper)
			args[i], tight, bounded = limit.Poly, tight && limit.Tight, bounded && ok
		}
		if bounded {
			return Limit{a.rebuild(args...), tight}, true
		}
	}
	return constantLimit(in.inside(0).Range(a.Poly()), upper)
}

// Box bounds from above how many values of vars, none negative, satisfy f: it
// multiplies the number of values that each can take.
func (f Facts) Box(vars []*Atom) (Sum, bool) {
	box := Piece{f.Without(vars...), Int(1)}
	for _, v := range vars {
		last, ok := f.Greatest(v.Poly(), vars)
		if !ok {
			return nil, false
		}
		box = Piece{box.When.With(AtLeast(last.Poly, Poly{})), box.Value.Mul(last.Plus(1))}
	}
	when, value, possible := box.When.simplifyWith(box.Value)
	if !possible {
		return nil, true
	}
	return Sum{{when, value}}, true
}

// Ceilings returns the constant upper bounds on vars that f implies, except
// those that only restate the width of a type.
func (f Facts) Ceilings(vars []*Atom) Facts {
	var ceilings Facts
	for _, v := range vars {
		if limit, ok := constantLimit(f.Range(v.Poly()), true); ok {
			ceilings = append(ceilings, AtLeast(limit.Poly, v.Poly()))
		}
	}
	return ceilings
}
