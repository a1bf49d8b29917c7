package poly

import (
	"slices"

	"scevscript/engine/internal/apint"
)

// Count returns how many integer values of vars satisfy f, in terms of the
// other variables. The variables come outermost first and have no span of
// their own. It fails if there is no short closed form, or no finite one.
func (f Facts) Count(vars []*Atom) (Sum, bool) {
	c, linked := counter{budget: maxWork}, f.About(vars)
	apart, possible := f.Filter(func(c Constraint) bool { return !slices.ContainsFunc(linked, c.equal) }).Simplify()
	if !possible {
		return nil, true
	}
	if !c.sum(linked, Int(1), vars) {
		return nil, false
	}
	result := c.pieces.Tidy()
	for i, piece := range result {
		result[i].When = apart.With(piece.When...)
	}
	return result, len(result) <= maxPieces
}

type counter struct {
	pieces Sum
	budget int
}

// sum adds to c.pieces the sum of weight over the values of vars that satisfy f.
func (c *counter) sum(f Facts, weight Poly, vars []*Atom) bool {
	if c.budget -= f.size() + weight.Size(); c.budget < 0 || !f.meter().Spend(f.size()+weight.Size()) ||
		weight.Degree() > maxDegree || len(c.pieces) == 2*maxPieces {
		return false
	}
	f, weight, possible := f.simplifyWith(weight)
	if !possible {
		return true
	}
	if len(vars) == 0 {
		c.pieces = append(c.pieces, Piece{f, weight})
		return true
	}
	if a := f.find(hiding(vars)); a != nil {
		return c.open(a, f, weight, vars)
	}
	for i, hole := range f {
		if hole.nonZero && hole.p.Mentions(vars...) {
			others := slices.Concat(f[:i], f[i+1:])
			return c.sum(others.With(Below(hole.p, Poly{})), weight, vars) &&
				c.sum(others.With(Below(Poly{}, hole.p)), weight, vars)
		}
	}
	for i, v := range slices.Backward(vars) {
		if value, ok := f.pinned(v); ok {
			return c.sum(f.Substitute(v, value), weight.Substitute(v, value), slices.Concat(vars[:i], vars[i+1:]))
		}
	}
	if fused, rest, ok := fuseTiles(f, weight, vars); ok {
		return c.sum(fused, weight, rest)
	}
	for i, v := range slices.Backward(vars) {
		others := slices.Concat(vars[:i], vars[i+1:])
		b := f.boundsOf(v)
		rounds := func(p Poly) bool { return p.Hides(vars...) }
		if b.complete && !slices.ContainsFunc(slices.Concat(b.lower, b.upper), rounds) {
			return c.sumOut(v, b, weight, others)
		}
	}
	return false
}

// open removes the atom a, whose arguments involve a variable of the sum.
func (c *counter) open(a *Atom, f Facts, weight Poly, vars []*Atom) bool {
	replaced := func(value Poly, vars []*Atom, more ...Constraint) bool {
		return c.sum(f.Substitute(a, value).With(more...), weight.Substitute(a, value), vars)
	}
	if a.isCases() {
		return replaced(a.args[0], vars, a.picks(0)) && replaced(a.args[1], vars, a.picks(1))
	}
	if a.isWrap() {
		values, few := f.unwrappings(a)
		if !few {
			return a.width <= narrowWidth && replaced(a.unwrapped(), vars)
		}
		return !slices.ContainsFunc(values, func(value Poly) bool { return !replaced(value, vars, Within(value, a.domain())...) })
	}
	d, ok := a.divisor()
	if !ok {
		return false
	}
	// The quotient becomes one more variable to sum over: exactly one value of it fits.
	q := newVariable("\xff"+a.key, Span{}, nil)
	if q.meter = a.meter; slices.ContainsFunc(vars, q.Is) {
		return replaced(q.Poly(), vars)
	}
	multiple := q.Poly().Scale(d)
	return replaced(q.Poly(), append([]*Atom{q}, vars...), AtLeast(a.args[0], multiple), Below(a.args[0], multiple.Add(Const(d))))
}

// pinned returns the one value that f leaves for v, if it takes no rounding to say.
func (f Facts) pinned(v *Atom) (Poly, bool) {
	for _, c := range f {
		coef, rest, linear := c.p.Linear(v)
		if !c.nonZero && linear && coef.Equal(Int(-1)) && f.NonNegative(c.p.Neg()) {
			return rest, true
		}
	}
	return Poly{}, false
}

// fuseTiles looks for a variable i that runs over 0..size-1 and a variable t
// that otherwise appear only as size*t + i. That sum takes each integer value
// exactly once, so it can replace them both.
func fuseTiles(f Facts, weight Poly, vars []*Atom) (Facts, []*Atom, bool) {
	for _, i := range vars {
		b := f.boundsOf(i)
		last := slices.IndexFunc(b.upper, func(p Poly) bool { return p.Degree() == 0 })
		if last < 0 || !slices.ContainsFunc(b.lower, Poly.IsZero) || weight.Mentions(i) {
			continue
		}
		size, _ := b.upper[last].Plus(1).Constant()
		inTile := Facts{AtLeast(i.Poly(), Poly{}), AtLeast(b.upper[last], i.Poly())}
		rest := f.Filter(func(c Constraint) bool { return !slices.ContainsFunc(inTile, c.equal) })
		for n, t := range vars {
			if t.Is(i) || weight.Mentions(t) {
				continue
			}
			if fused, ok := fuse(rest, t, i, size); ok {
				return fused, slices.Concat(vars[:n], vars[n+1:]), true
			}
		}
	}
	return nil, nil, false
}

// fuse restates f with i standing for size*t + i.
func fuse(f Facts, t, i *Atom, size apint.Int) (Facts, bool) {
	var fused Facts
	for _, c := range f {
		if c.p.Mentions(t) && !c.p.Mentions(i) { // then t is the quotient, which With multiplies out
			fused = fused.With(Facts{c}.Substitute(t, Floor(i.Poly(), Const(size)))...)
		} else {
			fused = fused.With(Facts{c}.Substitute(i, i.Poly().Sub(t.Poly().Scale(size)))...)
		}
	}
	return fused, fused.find(t.Is) == nil && fused.find(hiding([]*Atom{i})) == nil
}

// bounds are facts solved for one variable.
type bounds struct {
	lower, upper []Poly
	rest         Facts // the constraints without the variable
	complete     bool  // no constraint had to be left out
}

func (f Facts) boundsOf(v *Atom) bounds {
	b := bounds{complete: true}
	for _, c := range f {
		if !c.p.Mentions(v) {
			b.rest = append(b.rest, c)
			continue
		}
		factor, rest, linear := c.p.Linear(v)
		coef, constant := factor.Constant()
		switch {
		case c.nonZero || !linear || !constant:
			b.complete = false
		case coef.Sign() > 0:
			b.lower = append(b.lower, Floor(Const(coef.Plus(-1)).Sub(rest), factor))
		default:
			b.upper = append(b.upper, Floor(rest, factor.Neg()))
		}
	}
	return b
}

// inhabited returns the facts under which some value lies within the bounds.
func (b bounds) inhabited() Facts {
	f := b.rest
	for _, lo := range b.lower {
		for _, hi := range b.upper {
			f = f.With(AtLeast(hi, lo))
		}
	}
	return f
}

// sumOut sums over v, with a case for each pair of bounds that can be the tightest.
func (c *counter) sumOut(v *Atom, b bounds, weight Poly, others []*Atom) bool {
	if len(b.lower) == 0 || len(b.upper) == 0 {
		return false
	}
	f := b.inhabited()
	lower, upper := f.mergeFixed(maximum, b.lower, others), f.mergeFixed(minimum, b.upper, others)
	for i, lo := range lower {
		for j, hi := range upper {
			when := f.With(tightest(lower, i, 1)...).With(tightest(upper, j, -1)...)
			if !c.sum(when, sumBetween(weight, v, lo, hi), others) {
				return false
			}
		}
	}
	return true
}

// mergeFixed folds the bounds that involve none of vars into one minimum or
// maximum, which reads better than cases.
func (f Facts) mergeFixed(k kind, limits []Poly, vars []*Atom) []Poly {
	var result []Poly
	fixed := -1
	for _, p := range limits {
		switch {
		case p.Mentions(vars...):
			result = append(result, p)
		case fixed < 0:
			fixed, result = len(result), append(result, p)
		default:
			result[fixed] = f.choose(k, result[fixed], p)
		}
	}
	return result
}

// tightest says that limits[i] is the first of the greatest (sign 1) or of the least (sign -1).
func tightest(limits []Poly, i int, sign int64) Facts {
	var f Facts
	for j, other := range limits {
		margin := limits[i].Sub(other).Scale(apint.New(sign))
		if j < i {
			margin = margin.Plus(-1)
		}
		f = f.With(AtLeast(margin, Poly{}))
	}
	return f
}

// sumBetween sums p, a polynomial in v, over lo <= v <= hi. By Newton's formula
// p is the sum of its j'th difference at 0 times C(v, j), and C(v, j) is the
// difference of C(v, j+1), so the sum telescopes.
func sumBetween(p Poly, v *Atom, lo, hi Poly) Poly {
	var sum Poly
	for j := 1; !p.IsZero(); j++ {
		sum = sum.Add(p.Substitute(v, Poly{}).Mul(Binomial(hi.Plus(1), j).Sub(Binomial(lo, j))))
		p = p.Difference(v)
	}
	return sum
}

// Difference returns how much p grows when v grows by one.
func (p Poly) Difference(v *Atom) Poly { return p.Substitute(v, v.Poly().Plus(1)).Sub(p) }
