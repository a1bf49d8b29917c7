package poly

import (
	"slices"

	"scevscript/engine/internal/apint"
)

// Range returns constant bounds on p wherever f holds.
func (f Facts) Range(p Poly) Span {
	if c, ok := p.Constant(); ok {
		return Between(apint.Point(c))
	}
	if m := p.meter(); !m.Spend(0) || len(f) == 0 && p.isSumOfVariables() {
		if i, ok := p.interval(); ok || !m.Spend(0) {
			return Span{i, ok, ok}
		}
	}
	rest, c := p.splitConstant()
	common := rest.Content()
	if common.IsZero() {
		return Span{}
	}
	// Without its common factor the rest is an integer, so its bounds round inwards.
	s := f.about(p).solve(rest.Over(common))
	if !s.Empty() {
		s.Lo = s.Lo.Mul(common).Add(c).CeilDiv(p.denominator())
		s.Hi = s.Hi.Mul(common).Add(c).Div(p.denominator())
	}
	return s
}

// Impossible reports whether f is shown to hold nowhere.
func (f Facts) Impossible() bool { return len(f) > 0 && f.meter().Spend(0) && f.solve(Poly{}).Empty() }

// solve bounds goal, taking up to maxSplits minima and maxima apart by cases.
func (f Facts) solve(goal Poly) Span {
	choices := goal.appendChoices(nil)
	for _, c := range slices.Backward(f) {
		choices = c.p.appendChoices(choices)
	}
	return f.solveByCases(goal, choices[:min(len(choices), maxSplits)])
}

func (f Facts) solveByCases(goal Poly, choices []*Atom) Span {
	if len(choices) == 0 {
		return project(f, goal)
	}
	a, result := choices[0], nowhere()
	for i, arg := range a.args[:2] {
		pinned := Facts{AtLeast(arg, a.Poly())} // its definition already bounds a choice by both, on one side
		switch a.kind {
		case minimum:
			pinned = Facts{AtLeast(a.Poly(), arg)}
		case conditional:
			pinned = append(Equal(a.Poly(), arg), a.picks(i))
		}
		result = result.join(slices.Concat(f, pinned).solveByCases(goal, choices[1:]))
		if goal.IsZero() && !result.Empty() {
			break // the other case can add nothing
		}
	}
	return result
}

// appendChoices appends the atoms with cases that an elimination would see in p, if choices lacks them.
func (p Poly) appendChoices(choices []*Atom) []*Atom {
	for _, t := range p.terms {
		for _, a := range t.atoms {
			if a.isCases() && !slices.ContainsFunc(choices, a.Is) {
				choices = append(choices, a)
			}
			if a.isCases() || a.kind == floor || a.isWrap() && a.width <= narrowWidth {
				for _, arg := range a.args {
					choices = arg.appendChoices(choices)
				}
			}
		}
	}
	return choices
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
