package paths

import (
	"slices"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/linear"
)

// A choice is a set of cases of which every path is in at least one.
type choice struct {
	kind  choiceKind
	at    site        // choices at one site go the same way
	about linear.Form // the variable that it defines, or the values that it tests
	cases int
	take  func(i int)
	split bool
}

// choiceKind orders the choices: a branch brings the guards that rule out a wrap.
type choiceKind uint8

const (
	assumption choiceKind = iota
	branch
	arithmetic
	inequality
	disjunction
)

// offer adds a choice, or takes its case at once if that is known.
func (r *Run) offer(c choice) {
	if d, known := r.decided(c.at); known {
		c.take(d.taken)
	} else if c.cases == 1 {
		c.take(0)
	} else {
		r.choices = append(r.choices, c)
	}
}

// Holds reports whether f is provably not negative.
func (r *Run) Holds(f linear.Form) bool {
	_, ok := r.Least(f, apint.Int{}, apint.Int{})
	return ok
}

// Impossible reports whether no path fits what has been assumed.
func (r *Run) Impossible() bool { return r.Holds(linear.Constant(apint.New(-1))) }

// Least returns a number from need to enough that f is below on no path, and the larger the better, or fails.
func (r *Run) Least(f linear.Form, need, enough apint.Int) (apint.Int, bool) {
	s := search{Run: r, goal: f, need: need, least: enough, stop: max(0, r.fuel-proofFuel)}
	ok := r.fuel > 0 && s.visit(0)
	return s.least, ok
}

// search is a branch and bound over the choices.
type search struct {
	*Run
	goal        linear.Form
	need, least apint.Int
	stop        int // the fuel at which it splits no more
}

func (s *search) visit(asides int) bool {
	if s.impossible {
		return true
	}
	s.fuel--
	least, ok := s.sys.Least(s.goal, s.least)
	if !ok || least.Eq(s.least) {
		return ok
	}
	next, direct := s.pick()
	if suffices := !least.Less(s.need); next < 0 || s.fuel <= s.stop || !direct && (suffices || asides == maxAsides) {
		s.least = least
		return suffices
	}
	if !direct {
		asides++
	}
	for i := 0; i < s.choices[next].cases && ok; i++ {
		s.within(next, i, func() { ok = s.visit(asides) })
	}
	return ok
}

// within calls f in one case of a choice, and of all the others whose case follows.
func (r *Run) within(chosen, taken int, f func()) {
	var split []int
	take := func(i, taken int) {
		split, r.choices[i].split = append(split, i), true
		r.choices[i].take(taken)
	}
	r.Suppose(func() {
		if at := r.choices[chosen].at; at.kind == joinSite {
			r.decisions = append(r.decisions, decision{site: at, taken: taken})
		}
		take(chosen, taken)
		for i := 0; i < len(r.choices); i++ {
			if d, known := r.decided(r.choices[i].at); known && !r.choices[i].split {
				take(i, d.taken)
			}
		}
		f()
	})
	for _, i := range split {
		if i < len(r.choices) {
			r.choices[i].split = false
		}
	}
}

// pick returns the choice to split next, or -1, and whether the goal is computed from it. Among equals it takes the
// oldest, so that a sum's operands are settled before the sum.
func (s *search) pick() (best int, direct bool) {
	cone := s.cone()
	near := s.sys.Neighbours(cone)
	best, rank := -1, 0
	for i, c := range s.choices {
		own := int(c.kind)
		switch {
		case c.split:
			continue
		case c.kind == assumption, c.kind <= arithmetic && c.about.Mentions(cone):
		case c.kind == disjunction, c.about.Mentions(near):
			own += int(disjunction)
		default:
			continue
		}
		if best < 0 || own < rank {
			best, rank = i, own
		}
	}
	return best, rank <= int(arithmetic)
}

// cone marks the variables that the goal and the roots are computed from.
func (s *search) cone() []bool {
	marked := make([]bool, s.sys.Vars())
	mark := func(f linear.Form) (grew bool) {
		for v := range f.Vars() {
			grew, marked[v] = grew || !marked[v], true
		}
		return grew
	}
	mark(s.goal)
	for _, f := range s.roots {
		mark(f)
	}
	for grew := true; grew; {
		grew = false
		for _, link := range slices.Backward(s.sources) {
			grew = link.result.Mentions(marked) && mark(link.from) || grew
		}
	}
	return marked
}
