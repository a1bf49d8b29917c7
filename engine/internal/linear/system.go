package linear

import "scevscript/engine/internal/apint"

// A System is a set of variables, each within an interval, and of facts about them. What is added can be undone in the
// reverse order. The zero value is empty and ready to use.
type System struct {
	box      []apint.Interval // by Var
	facts    []fact
	narrowed []narrowing
	solver   solver
}

// fact says that a form is not negative, or that it is zero.
type fact struct {
	Form
	zero bool
}

type narrowing struct {
	of  Var
	was apint.Interval
}

// A Mark is a state to which a System can return.
type Mark struct{ vars, facts, narrowed int }

// Mark returns the present state.
func (s *System) Mark() Mark { return Mark{len(s.box), len(s.facts), len(s.narrowed)} }

// Undo forgets the variables and facts that were added since m.
func (s *System) Undo(m Mark) {
	for i := len(s.narrowed) - 1; i >= m.narrowed; i-- {
		s.box[s.narrowed[i].of] = s.narrowed[i].was
	}
	s.box, s.facts, s.narrowed = s.box[:m.vars], s.facts[:m.facts], s.narrowed[:m.narrowed]
}

// Vars returns the number of variables.
func (s *System) Vars() int { return len(s.box) }

// NewVar returns a new variable as a form.
func (s *System) NewVar(within apint.Interval) Form {
	s.box = append(s.box, within)
	return Form{terms: []term{{Var(len(s.box) - 1), 1}}}
}

// Interval bounds f by the intervals of its variables alone. It fails if f's factors grew too large.
func (s *System) Interval(f Form) (apint.Interval, bool) { return f.within(s.box), !f.broken }

// Assume adds the fact f >= 0.
func (s *System) Assume(f Form) {
	if len(f.terms) == 1 {
		v := f.terms[0].of
		if narrow := solveFor(f, s.box[v]); !narrow.Empty() {
			s.narrowed, s.box[v] = append(s.narrowed, narrowing{v, s.box[v]}), narrow
			return
		}
	}
	s.facts = append(s.facts, fact{Form: f})
}

// AssumeEqual adds the fact f = g.
func (s *System) AssumeEqual(f, g Form) { s.facts = append(s.facts, fact{f.Minus(g), true}) }

// Neighbours marks the variables that share a fact with one that is marked.
func (s *System) Neighbours(marked []bool) []bool {
	near := append([]bool(nil), marked...)
	for _, f := range s.facts {
		if f.Mentions(marked) {
			for _, t := range f.terms {
				near[t.of] = true
			}
		}
	}
	return near
}

// Mentions reports whether f has a variable that is marked.
func (f Form) Mentions(marked []bool) bool {
	for _, t := range f.terms {
		if marked[t.of] {
			return true
		}
	}
	return false
}

// solveFor narrows the interval of the only variable of f by f >= 0.
func solveFor(f Form, was apint.Interval) apint.Interval {
	if k := f.terms[0].factor; k > 0 {
		was.Lo = apint.Max(was.Lo, f.constant.Neg().CeilDiv(apint.New(k)))
	} else {
		was.Hi = apint.Min(was.Hi, f.constant.Div(apint.New(-k)))
	}
	return was
}

// Least returns a number, at most enough, below which f lies in no solution. It fails if f's factors grew too large.
func (s *System) Least(f Form, enough apint.Int) (apint.Int, bool) {
	if f.broken {
		return apint.Int{}, false
	}
	floor := f.within(s.box).Lo
	if !floor.Less(enough) {
		return enough, true
	}
	// One more variable lies between f and enough. What is left of its interval in the end bounds f.
	m := s.Mark()
	defer s.Undo(m)
	ceiling := s.NewVar(apint.Interval{Lo: floor, Hi: enough.Plus(-1)})
	s.facts = append(s.facts, fact{Form: ceiling.Minus(f)})
	if left, feasible := s.solver.project(s.box, s.facts, ceiling.terms[0].of); feasible {
		return left.Lo, true
	}
	return enough, true
}
