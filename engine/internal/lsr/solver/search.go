package solver

import (
	"math/bits"
	"slices"
)

// impossible is the lower bound of a use that a set cannot serve. It is small enough to be summed over all uses.
const impossible Cost = 1 << 50

// Solver holds the memory that one search leaves for the next. The zero value is ready to use.
type Solver struct {
	p         *Problem
	keep      int
	budget    int
	start     Set // the greedy set
	best      []Solution
	selection selection

	resourceSets []Set   // by resource: the variables that it needs
	optionSets   []Set   // by option: likewise
	shares       []share // by resource
	prices       []Cost  // by variable: the least that it adds to a solution
	chosen       []int32 // by use

	// Each table below has a row with a cost for every use. A lower bound never exceeds what the use adds to a solution.
	bounds []Cost // row v: over the options whose last variable is v
	later  []Cost // row v: the least of bounds from row v on
	stack  []Cost // row d: the least of bounds over the d variables now in the set, and of options that need none
}

// Solve returns up to keep solutions with different variables, cheapest first, and then the untouched loop if it is not
// among them. The untouched loop wins ties. The budget limits the options that are looked at; complete says that it
// sufficed. If not, twice as much again goes to local search.
func (s *Solver) Solve(p *Problem, keep, budget int) (solutions []Solution, complete bool) {
	s.p, s.keep, s.budget, s.best = p, keep, budget, nil
	s.selection.reset(p)
	s.findSets()
	s.findBounds()
	untouched := s.untouched()
	s.best = append(s.best, untouched)
	s.start = s.greedy()
	s.try(s.start)
	if sum(s.row(s.stack, 0)) < s.threshold() {
		s.try(0)
	}
	s.extend(0, 0, 0)
	if complete = s.budget > 0; !complete {
		s.budget = 2 * budget
		s.localSearch()
	}
	if !slices.ContainsFunc(s.best, func(found Solution) bool { return found.Untouched }) {
		s.best = append(s.best, untouched)
	}
	return s.best, complete
}

// greedy adds the variable that lowers the lower bounds most, for as long as one pays for itself.
func (s *Solver) greedy() (set Set) {
	for depth := 0; depth < len(s.p.Variables) && s.budget > 0; depth++ {
		current := s.row(s.stack, depth)
		pick, least := -1, sum(current)
		for v := range s.p.Variables {
			if cost := s.prices[v] + sumOfLeast(current, s.row(s.bounds, v)); cost < least {
				pick, least = v, cost
			}
		}
		s.budget -= len(s.p.Variables) * len(current)
		if pick < 0 {
			break
		}
		set |= 1 << pick
		s.push(depth, pick)
	}
	return set
}

// push fills the stack's next row by adding variable v.
func (s *Solver) push(depth, v int) []Cost {
	current, bounds, next := s.row(s.stack, depth), s.row(s.bounds, v), s.row(s.stack, depth+1)
	for u := range next {
		next[u] = min(current[u], bounds[u])
	}
	return next
}

// extend visits the sets that add variables from first on to set, whose own variables cost paid.
func (s *Solver) extend(set Set, first int, paid Cost) {
	depth := int(set.size())
	current := s.row(s.stack, depth)
	for v := first; v < len(s.p.Variables) && s.budget > 0; v++ {
		s.budget -= len(current)
		withV := paid + s.prices[v]
		if withV+sumOfLeast(current, s.row(s.later, v)) >= s.threshold() {
			continue
		}
		if withV+sum(s.push(depth, v)) < s.threshold() && set|1<<v != s.start {
			s.try(set | 1<<v)
		}
		s.extend(set|1<<v, v+1, withV)
	}
}

// localSearch improves the best solution by adding, dropping or exchanging one variable at a time. A search that was cut
// short has seen only sets with the first few variables.
func (s *Solver) localSearch() {
	for before := impossible; s.best[0].Cost < before; {
		before = s.best[0].Cost
		for v := 0; v < len(s.p.Variables) && s.budget > 0; v++ {
			s.try(s.best[0].Variables ^ 1<<v)
		}
		for v := 0; v < len(s.p.Variables) && s.best[0].Cost == before; v++ {
			set := s.best[0].Variables
			for rest := set; rest != 0 && set>>v&1 == 0 && s.budget > 0; rest &= rest - 1 {
				s.try(set&^(rest&-rest) | 1<<v)
			}
		}
	}
}

// threshold is the cost that a solution must beat to be kept.
func (s *Solver) threshold() Cost {
	if len(s.best) < s.keep {
		return impossible
	}
	return s.best[len(s.best)-1].Cost
}

func (s *Solver) untouched() Solution {
	s.chosen = s.chosen[:0]
	for _, use := range s.p.Uses {
		s.chosen = append(s.chosen, use.First)
	}
	found := s.price()
	found.Options = slices.Clone(s.chosen)
	return found
}

// try gives each use in turn the option within set that adds least, and records the result.
func (s *Solver) try(set Set) {
	p, sel := s.p, &s.selection
	sel.release(p, 0)
	for rest := set; rest != 0; rest &= rest - 1 {
		sel.acquire(p, &Needs{p.Variables[bits.TrailingZeros64(uint64(rest))]})
	}
	own, threshold := Cost(0), s.threshold()
	for u, use := range p.Uses {
		s.budget -= int(use.End - use.First)
		if s.chosen[u] = s.cheapest(use, set); s.chosen[u] < 0 {
			return
		}
		option := &p.Options[s.chosen[u]]
		sel.acquire(p, &option.Needs)
		if own += option.Cost; own+sel.total(p) >= threshold {
			return
		}
	}
	s.record(s.price())
}

// cheapest returns the use's option within set that adds least to the selection, or -1 if there is none.
func (s *Solver) cheapest(use Use, set Set) int32 {
	p, sel := s.p, &s.selection
	held, before := len(sel.trail), sel.total(p)
	pick, least := int32(-1), impossible
	for o := use.First; o < use.End; o++ {
		option := &p.Options[o]
		if s.optionSets[o]&^set != 0 || before+option.Cost >= least {
			continue
		}
		sel.acquire(p, &option.Needs)
		if cost := sel.total(p) + option.Cost; cost < least {
			pick, least = o, cost
		}
		sel.release(p, held)
	}
	return pick
}

// price totals the chosen options. The result shares their memory.
func (s *Solver) price() Solution {
	p, sel := s.p, &s.selection
	sel.release(p, 0)
	found := Solution{Options: s.chosen, Untouched: true}
	for u, o := range s.chosen {
		sel.acquire(p, &p.Options[o].Needs)
		found.Cost += p.Options[o].Cost
		found.Variables |= s.optionSets[o]
		found.Untouched = found.Untouched && o == p.Uses[u].First
	}
	found.Cost += sel.total(p) + p.VariableTier.price(found.Variables.size())
	return found
}

// record keeps found if it is among the best, in place of a dearer rewrite with the same variables.
func (s *Solver) record(found Solution) {
	if found.Untouched || found.Cost >= s.threshold() {
		return
	}
	twin := slices.IndexFunc(s.best, func(old Solution) bool { return !old.Untouched && old.Variables == found.Variables })
	if twin >= 0 {
		if s.best[twin].Cost <= found.Cost {
			return
		}
		s.best = slices.Delete(s.best, twin, twin+1)
	}
	found.Options = slices.Clone(found.Options)
	at := len(s.best)
	for at > 0 && s.best[at-1].Cost > found.Cost {
		at--
	}
	s.best = slices.Insert(s.best, at, found)
	s.best = s.best[:min(len(s.best), s.keep)]
}

func sum(costs []Cost) (total Cost) {
	for _, c := range costs {
		total += c
	}
	return total
}

func sumOfLeast(a, b []Cost) (total Cost) {
	for i, c := range a {
		total += min(c, b[i])
	}
	return total
}
