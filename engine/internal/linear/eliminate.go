package linear

import (
	"slices"

	"scevscript/engine/internal/apint"
)

// maxRows is how many inequalities an elimination keeps at a time.
const maxRows = 96

// solver holds one elimination, and its memory for the next.
type solver struct {
	box        []apint.Interval
	rows       []fact // each has several variables
	taken      []fact // those that mention the variable being eliminated
	signs      [][2]int
	room       []term
	itself     [2]term // of the two rows that the variable's interval gives
	infeasible bool
}

// project eliminates all variables but one, and returns the interval that is left to that.
func (s *solver) project(box []apint.Interval, facts []fact, kept Var) (left apint.Interval, feasible bool) {
	s.box, s.rows, s.room, s.infeasible = append(s.box[:0], box...), s.rows[:0], s.room[:0], false
	for _, f := range slices.Backward(facts) {
		s.add(f)
	}
	for len(s.rows) > 0 && !s.infeasible {
		s.eliminate(s.cheapest(kept))
	}
	return s.box[kept], !s.infeasible
}

// add keeps a fact unless the intervals say as much. One about a single variable narrows its interval.
func (s *solver) add(f fact) {
	if f.broken {
		return
	}
	f = s.tighten(f)
	switch values := f.within(s.box); {
	case values.Hi.Sign() < 0 || f.zero && values.Lo.Sign() > 0:
		s.infeasible = true
	case values.Lo.Sign() >= 0 && (!f.zero || values.Hi.IsZero()):
	case len(f.terms) == 1:
		within := &s.box[f.terms[0].of]
		if *within = solveFor(f.Form, *within); f.zero {
			*within = solveFor(s.combine(f.Form, -1, Form{}, 0), *within)
		}
	default:
		for i := range s.rows {
			if row := &s.rows[i]; !row.zero && !f.zero && slices.Equal(row.terms, f.terms) {
				row.constant = apint.Min(row.constant, f.constant)
				return
			}
		}
		if len(s.rows) < maxRows {
			s.rows = append(s.rows, f)
		}
	}
}

// tighten divides by the common factor of the terms. Rounding the constant down loses no integer solution.
func (s *solver) tighten(f fact) fact {
	divisor := int64(0)
	for _, t := range f.terms {
		for k := max(t.factor, -t.factor); k != 0; {
			divisor, k = k, divisor%k
		}
		if divisor == 1 {
			return f
		}
	}
	if divisor == 0 {
		return f
	}
	if f.zero && !f.constant.Mod(apint.New(divisor)).IsZero() {
		return fact{Form: Constant(apint.New(-1))}
	}
	f.Form = s.combine(f.Form, 1, Form{}, 0)
	for i := range f.terms {
		f.terms[i].factor /= divisor
	}
	f.constant = f.constant.Div(apint.New(divisor))
	return f
}

func (s *solver) combine(f Form, a int64, g Form, b int64) Form {
	if need := len(f.terms) + len(g.terms); cap(s.room)-len(s.room) < need {
		s.room = make([]term, 0, max(2*cap(s.room), need, 64))
	}
	sum := combine(s.room[len(s.room):], f, a, g, b)
	s.room = s.room[:len(s.room)+len(sum.terms)]
	return sum
}

// cheapest returns a variable that an equation defines, or else the one that makes the fewest rows. One with large factors
// goes late, so that rounding has more to work on.
func (s *solver) cheapest(kept Var) (best Var) {
	s.signs = append(s.signs[:0], make([][2]int, len(s.box))...)
	for i := range s.rows {
		row := &s.rows[i]
		for _, t := range row.terms {
			weight := int(min(max(t.factor, -t.factor), 2))
			if row.zero && weight == 1 && t.of != kept {
				return t.of
			}
			if t.factor > 0 || row.zero {
				s.signs[t.of][0] += weight
			}
			if t.factor < 0 || row.zero {
				s.signs[t.of][1] += weight
			}
		}
	}
	least := -1
	for v, n := range s.signs {
		if cost := n[0] * n[1]; Var(v) != kept && n != [2]int{} && (least < 0 || cost <= least) {
			best, least = Var(v), cost
		}
	}
	return best
}

// eliminate replaces the rows that mention v, and v's interval, by what they say of the other variables.
func (s *solver) eliminate(v Var) {
	kept := 0
	s.taken = s.taken[:0]
	for i := range s.rows {
		if row := &s.rows[i]; row.factorOf(v) != 0 {
			s.taken = append(s.taken, *row)
			continue
		} else if kept != i {
			s.rows[kept] = *row
		}
		kept++
	}
	rows := len(s.taken)
	s.rows, s.itself = s.rows[:kept], [2]term{{v, 1}, {v, -1}}
	s.taken = append(s.taken,
		fact{Form: Form{terms: s.itself[:1], constant: s.box[v].Lo.Neg()}}, fact{Form: Form{terms: s.itself[1:], constant: s.box[v].Hi}})
	if i := slices.IndexFunc(s.taken, func(row fact) bool { return row.zero }); i >= 0 {
		equation, k := s.taken[i], s.taken[i].factorOf(v)
		for j, row := range s.taken {
			if sign := k / max(k, -k); j != i {
				s.add(fact{s.combine(row.Form, sign*k, equation.Form, -sign*row.factorOf(v)), row.zero})
			}
		}
		return
	}
	for i, row := range s.taken[:rows] {
		a := row.factorOf(v)
		for _, other := range s.taken[i+1:] {
			if b := other.factorOf(v); a*b < 0 && !s.infeasible {
				s.add(fact{Form: s.combine(row.Form, max(b, -b), other.Form, max(a, -a))})
			}
		}
	}
}
