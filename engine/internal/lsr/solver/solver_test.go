package solver

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// randomProblem has no resource shared but the variables, so that the best solution for a set is each use's best option.
func randomProblem(random *rand.Rand, variables, uses int) *Problem {
	p := &Problem{Resources: make([]Resource, 1), VariableTier: Tier{Free: 2, Each: 7}}
	p.RegisterTiers[0].Each = 2
	add := func(r Resource) ResourceID {
		p.Resources = append(p.Resources, r)
		return ResourceID(len(p.Resources) - 1)
	}
	for range variables {
		p.Variables = append(p.Variables, add(Resource{Cost: Cost(random.IntN(30)), Registers: 1}))
	}
	for range uses {
		first := int32(len(p.Options))
		for range 1 + random.IntN(4) {
			temporary := add(Resource{Cost: Cost(random.IntN(20)), Needs: Needs{p.Variables[random.IntN(variables)]}})
			p.Options = append(p.Options, Option{Cost(random.IntN(20)), Needs{temporary, p.Variables[random.IntN(variables)]}})
		}
		p.Uses = append(p.Uses, Use{first, int32(len(p.Options))})
	}
	return p
}

// costOf prices a choice of options straight from the definition.
func costOf(p *Problem, options []int32) (cost Cost) {
	var registers, variables int32
	for _, id := range p.Needed(Solution{Options: options}) {
		cost += p.Resources[id].Cost
		registers += p.Resources[id].Registers
		if slices.Contains(p.Variables, id) {
			variables++
		}
	}
	for _, o := range options {
		cost += p.Options[o].Cost
	}
	return cost + p.registerPrice(registers) + p.VariableTier.price(variables)
}

func bruteForce(p *Problem, options []int32) Cost {
	if len(options) == len(p.Uses) {
		return costOf(p, options)
	}
	least := impossible
	for use, o := p.Uses[len(options)], p.Uses[len(options)].First; o < use.End; o++ {
		least = min(least, bruteForce(p, append(options, o)))
	}
	return least
}

func TestSolveFindsTheOptimum(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var s Solver
	for round := range 500 {
		p := randomProblem(random, 1+random.IntN(7), 1+random.IntN(5))
		solutions, complete := s.Solve(p, 1+round%4, 1<<20)
		if want := bruteForce(p, nil); !complete || solutions[0].Cost != want {
			t.Fatalf("round %d: cost %d, complete %v; the optimum is %d", round, solutions[0].Cost, complete, want)
		}
		for i, found := range solutions {
			if found.Cost != costOf(p, found.Options) || i > 0 && found.Cost < solutions[i-1].Cost {
				t.Fatalf("round %d: solution %d is mispriced or out of order: %+v", round, i, solutions)
			}
		}
	}
}

func TestTheUntouchedLoopIsAlwaysASolution(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	var s Solver
	for _, budget := range []int{0, 50, 5000} {
		solutions, complete := s.Solve(randomProblem(random, MaxVariables, 200), 2, budget)
		if complete || !slices.ContainsFunc(solutions, func(found Solution) bool { return found.Untouched }) {
			t.Errorf("budget %d: complete %v, with solutions %v", budget, complete, solutions)
		}
	}
}

func TestASharedResourceIsPaidOnce(t *testing.T) {
	p := &Problem{
		Resources: []Resource{{}, {Cost: 10}, {Cost: 10}, {Cost: 4, Needs: Needs{2}}},
		Variables: []ResourceID{1, 2},
		Options:   []Option{{3, Needs{1}}, {0, Needs{3}}, {3, Needs{1}}, {0, Needs{3}}},
		Uses:      []Use{{0, 2}, {2, 4}},
	}
	solutions, _ := new(Solver).Solve(p, 1, 1000)
	if len(solutions) != 2 || solutions[0].Cost != 14 || solutions[1].Cost != 16 || !solutions[1].Untouched {
		t.Errorf("got %+v", solutions)
	}
}
