package poly

import "scevscript/engine/internal/apint"

// Range returns constant bounds on p wherever f holds.
func (f Facts) Range(p Poly) Span {
	if c, ok := p.Constant(); ok {
		return Between(apint.Point(c))
	}
	rest, c := p.splitConstant()
	common := rest.Content()
	if common.IsZero() {
		return Span{}
	}
	// Without its common factor the rest is an integer, so its bounds round inwards.
	s := f.about(p).solve(rest.Over(common), maxSplits)
	if !s.Empty() {
		s.Lo = s.Lo.Mul(common).Add(c).CeilDiv(p.denominator())
		s.Hi = s.Hi.Mul(common).Add(c).Div(p.denominator())
	}
	return s
}

// Impossible reports whether f is shown to hold nowhere.
func (f Facts) Impossible() bool { return len(f) > 0 && f.solve(Poly{}, maxSplits).Empty() }

// solve bounds goal, first taking up to splits minima and maxima apart by cases.
func (f Facts) solve(goal Poly, splits int) Span {
	a := goal.find((*Atom).isChoice)
	if a == nil {
		a = f.find((*Atom).isChoice)
	}
	if a == nil || splits == 0 {
		return project(f, goal)
	}
	result := nowhere()
	for i, arg := range a.args {
		if next := goal.Substitute(a, arg); next.Integral() {
			result = result.join(f.Substitute(a, arg).With(a.picks(i)).solve(next, splits-1))
		} else {
			return f.solve(goal, 0)
		}
	}
	return result
}

func nowhere() Span { return Between(apint.Interval{Lo: apint.New(1)}) }

// narrow keeps the members x of s for which coef*x + c >= 0. The coefficient is not 0.
func (s Span) narrow(coef, c apint.Int) Span {
	if coef.Sign() > 0 {
		if lo := c.Neg().CeilDiv(coef); !s.HasLo || s.Lo.Less(lo) {
			s.Lo, s.HasLo = lo, true
		}
	} else if hi := c.Div(coef.Neg()); !s.HasHi || hi.Less(s.Hi) {
		s.Hi, s.HasHi = hi, true
	}
	return s
}
