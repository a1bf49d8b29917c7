package poly

import (
	"slices"

	"scevscript/engine/internal/apint"
)

// A Constraint says that a polynomial is at least zero, or that it is not zero.
type Constraint struct {
	p       Poly // has integer coefficients, with no common factor outside the constant
	nonZero bool
}

// AtLeast returns the constraint p >= q.
func AtLeast(p, q Poly) Constraint {
	gap := p.Sub(q).numerator()
	rest, c := gap.splitConstant()
	if common := rest.Content(); !common.IsZero() && !common.Is(1) {
		gap = rest.Over(common).Add(Const(c.Div(common)))
	}
	return Constraint{p: gap}
}

// Below returns the constraint p < q.
func Below(p, q Poly) Constraint { return AtLeast(q, p.Plus(1)) }

// Differ returns the constraint p != q.
func Differ(p, q Poly) Constraint {
	gap := p.Sub(q).numerator()
	rest, c := gap.splitConstant()
	common := rest.Content()
	switch {
	case rest.IsZero():
		return AtLeast(Const(c.Abs()), Int(1))
	case !c.Mod(common).IsZero():
		return Constraint{}
	}
	return Constraint{gap.Primitive(), true}
}

// Equal returns the constraints that say p == q.
func Equal(p, q Poly) Facts { return Facts{AtLeast(p, q), AtLeast(q, p)} }

// Within returns the constraints that say p is in an interval.
func Within(p Poly, i apint.Interval) Facts {
	return Facts{AtLeast(p, Const(i.Lo)), AtLeast(Const(i.Hi), p)}
}

// Poly returns the polynomial that c compares with zero.
func (c Constraint) Poly() Poly { return c.p }

// not negates an inequality.
func (c Constraint) not() Constraint { return Below(c.p, Poly{}) }

func (c Constraint) equal(d Constraint) bool { return c.nonZero == d.nonZero && c.p.Equal(d.p) }

// Facts are constraints that all hold. Methods never modify them.
type Facts []Constraint

// With returns f and more constraints.
func (f Facts) With(more ...Constraint) Facts { return slices.Clip(f).add(more...) }

// add is With for facts that nothing else shares.
func (f Facts) add(more ...Constraint) Facts {
	for _, c := range more {
		if value, ok := c.p.Constant(); ok && value.Sign() >= 0 || slices.ContainsFunc(f, c.equal) {
			continue
		}
		if plainer := c.plainer(); plainer != nil && c.p.meter().Spend(len(f)+c.p.Size()) {
			f = f.add(plainer...)
		} else {
			f = append(f, c)
		}
	}
	return f
}

// plainer returns constraints that say the same as c with one atom less, or nil.
func (c Constraint) plainer() Facts {
	if c.nonZero || !c.p.meter().Spend(0) {
		return nil
	}
	for _, t := range c.p.terms {
		if len(t.atoms) != 1 || !t.atoms[0].isChoice() && t.atoms[0].kind != floor {
			continue
		}
		a := t.atoms[0]
		rest := c.p.Sub(monomial(t.coef, t.atoms))
		d, isFloor := a.divisor()
		switch {
		case rest.Mentions(a):
		case a.isChoice() && (a.kind == minimum) == (t.coef.Sign() > 0) && c.p.choiceTerms() <= maxSplits:
			return Facts{AtLeast(a.args[0].Scale(t.coef), rest.Neg()), AtLeast(a.args[1].Scale(t.coef), rest.Neg())}
		case isFloor && t.coef.Is(1):
			return Facts{AtLeast(a.args[0], rest.Neg().Scale(d))}
		case isFloor && t.coef.Is(-1):
			return Facts{Below(a.args[0], rest.Plus(1).Scale(d))}
		}
	}
	return nil
}

// choiceTerms counts p's terms that are a minimum or a maximum. Each could double the constraints that With makes of p.
func (p Poly) choiceTerms() (count int) {
	for _, t := range p.terms {
		if len(t.atoms) == 1 && t.atoms[0].isChoice() {
			count++
		}
	}
	return count
}

// Filter returns the constraints that keep accepts.
func (f Facts) Filter(keep func(Constraint) bool) Facts {
	return slices.DeleteFunc(slices.Clone(f), func(c Constraint) bool { return !keep(c) })
}

// Without returns the constraints that involve none of vars.
func (f Facts) Without(vars ...*Atom) Facts {
	return f.Filter(func(c Constraint) bool { return !c.p.Mentions(vars...) })
}

// Substitute replaces the atom a by value in every constraint.
func (f Facts) Substitute(a *Atom, value Poly) Facts {
	var result Facts
	for _, c := range f {
		if !c.p.Mentions(a) {
			result = result.add(c)
		} else if p := c.p.Substitute(a, value); c.nonZero {
			result = result.add(Differ(p, Poly{}))
		} else {
			result = result.add(AtLeast(p, Poly{}))
		}
	}
	return result
}

// AppendVariables appends those of f's variables that vars lacks.
func (f Facts) AppendVariables(vars []*Atom) []*Atom {
	for _, c := range f {
		vars = c.p.AppendVariables(vars)
	}
	return vars
}

func (f Facts) size() (size int) {
	for _, c := range f {
		size += c.p.Size()
	}
	return size
}

func (f Facts) find(match func(*Atom) bool) *Atom {
	for _, c := range f {
		if a := c.p.find(match); a != nil {
			return a
		}
	}
	return nil
}

// Implies reports whether c is shown to hold wherever f does.
func (f Facts) Implies(c Constraint) bool {
	if value, ok := c.p.Constant(); ok {
		return value.Sign() >= 0
	}
	if slices.ContainsFunc(f, c.equal) {
		return true
	}
	if values, ok := c.p.interval(); ok && values.Lo.Sign() >= 0 && !c.nonZero {
		return true
	} else if !c.p.meter().Spend(0) {
		return false
	}
	if c.nonZero {
		return f.about(c.p).With(Equal(c.p, Poly{})...).Impossible()
	}
	return f.about(c.p).With(c.not()).Impossible()
}

// ImpliesAll reports whether g is shown to hold wherever f does.
func (f Facts) ImpliesAll(g Facts) bool {
	return !slices.ContainsFunc(g, func(c Constraint) bool { return !f.Implies(c) })
}

// Excludes reports whether g is shown to fail wherever f holds.
func (f Facts) Excludes(g Facts) bool { return f.With(g...).Sharpened().Impossible() }

// NonNegative reports whether p >= 0 is shown to hold wherever f does.
func (f Facts) NonNegative(p Poly) bool { return f.Implies(AtLeast(p, Poly{})) }

func (f Facts) about(p Poly) Facts { return f.About(p.AppendVariables(nil)) }

// About returns the constraints that a chain of shared variables links to vars.
func (f Facts) About(vars []*Atom) Facts {
	vars, linked := slices.Clip(vars), make([]bool, len(f))
	for known := 0; known < len(vars); {
		fresh := vars[known:]
		known = len(vars)
		for i, c := range f {
			if !linked[i] && c.p.Mentions(fresh...) {
				linked[i], vars = true, c.p.AppendVariables(vars)
			}
		}
	}
	var result Facts
	for i, c := range f {
		if linked[i] {
			result = append(result, c)
		}
	}
	return result
}

// Max returns the larger of p and q, as simply as f allows.
func (f Facts) Max(p, q Poly) Poly { return f.choose(maximum, p, q) }

// Min returns the smaller of p and q, as simply as f allows.
func (f Facts) Min(p, q Poly) Poly { return f.choose(minimum, p, q) }

func (f Facts) choose(k kind, p, q Poly) Poly {
	gap := f.Range(p.Sub(q))
	above, below := gap.HasLo && gap.Lo.Sign() >= 0, gap.HasHi && gap.Hi.Sign() <= 0
	switch {
	case !above && !below:
		return choose(k, p, q)
	case above == (k == maximum):
		return p
	}
	return q
}

// Wrap returns p reduced to a signed or an unsigned number of a width, as simply as f allows.
func (f Facts) Wrap(p Poly, width int, signed bool) Poly {
	p = p.withoutTurns(width)
	bare, narrowest := p.Unwrap(width, nil)
	if values, ok := bare.interval(); ok { // the variables' own spans are often enough, and far quicker
		if shift, ok := window(Between(values), width, signed); ok {
			return bare.Sub(Const(shift))
		}
	}
	if bare.meter().Spend(0) {
		if shift, ok := window(f.withFunctions(bare).Range(bare), width, signed); ok {
			return bare.Sub(Const(shift))
		}
	}
	if narrowest > 0 {
		if shift, ok := window(f.Range(p), width, signed); ok {
			return p.Sub(Const(shift))
		}
	}
	if signed {
		return apply(wrapSigned, width, bare)
	}
	return apply(wrapUnsigned, width, bare)
}

// Rewrap is Wrap for a p that is known to be a number of that width with the other signedness.
func (f Facts) Rewrap(p Poly, width int, signed bool) Poly {
	if values, ok := p.interval(); ok && values.Within(apint.Domain(width-1, false)) && !p.Wraps() {
		return p
	} else if p.meter().Spend(0) {
		f = f.With(Within(p, apint.Domain(width, !signed))...)
	}
	return f.Wrap(p, width, signed)
}

// withoutTurns takes whole multiples of 2^width from p's coefficients, and makes its constant as small as that can.
func (p Poly) withoutTurns(width int) Poly {
	large := func(t term) bool {
		return t.coef.Abs().BitLen() > width || len(t.atoms) == 0 && !t.coef.Fits(width, true)
	}
	if !p.Integral() || !slices.ContainsFunc(p.terms, large) {
		return p
	}
	terms := slices.Clone(p.terms)
	for i, t := range terms {
		if large(t) {
			terms[i].coef = t.coef.Signed(width)
		}
	}
	return collect(terms, apint.New(1))
}

// window returns what wrapping takes from the members of s, if that is the same for all.
func window(s Span, width int, signed bool) (apint.Int, bool) {
	if s.Empty() {
		return apint.Int{}, true
	}
	shift := s.Lo.Sub(s.Lo.Wrap(width, signed))
	return shift, s.HasLo && s.HasHi && s.Hi.Sub(shift).Fits(width, signed)
}

// Eval reports whether f holds. One false constraint decides, whatever env lacks.
func (f Facts) Eval(env Env) (holds, ok bool) {
	ok = true
	for _, c := range f {
		value, known := c.p.Eval(env)
		if known && (c.nonZero && value.IsZero() || !c.nonZero && value.Sign() < 0) {
			return false, true
		}
		ok = ok && known
	}
	return ok, ok
}
