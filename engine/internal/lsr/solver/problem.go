// Package solver chooses induction variables. It takes a problem and returns solutions, and knows nothing of IR.
//
// Each use must take one of its options. An option has a cost of its own and needs resources: variables, invariant
// registers and temporaries, which may need others in turn. A resource is paid for once, however many uses share it,
// and the registers that all of them fill are priced together. That is a facility location problem, so the search is
// over sets of variables: given a set, each use in turn takes the option that adds least. A greedy set gives the first
// bound, and branch and bound improves on it until the sets or the budget run out.
package solver

// Cost is a non-negative price in any fixed unit.
type Cost int64

// ResourceID indexes Problem.Resources. Zero is none, so the first entry of that table is unused.
type ResourceID int32

// Needs lists resources; unused places hold zero.
type Needs [3]ResourceID

// Set has a bit for each of a problem's variables.
type Set uint64

// MaxVariables is the most variables that a problem can have.
const MaxVariables = 64

// Resource is something that options share.
type Resource struct {
	Cost      Cost
	Needs     Needs // only earlier resources
	Registers int32 // held for the whole loop
}

// Option is one way to serve a use.
type Option struct {
	Cost  Cost
	Needs Needs
}

// Use is the options from First up to but not including End. The first of them leaves the use as it is.
type Use struct{ First, End int32 }

// Tier charges Each for every one of a count beyond the first Free.
type Tier struct {
	Free int32
	Each Cost
}

// Excess is the part of count that is charged for.
func (t Tier) Excess(count int32) int32 { return max(0, count-t.Free) }

func (t Tier) price(count int32) Cost { return Cost(t.Excess(count)) * t.Each }

// Problem is one loop's choices.
type Problem struct {
	Resources []Resource
	Variables []ResourceID // the resources that are induction variables
	Options   []Option
	Uses      []Use

	RegisterTiers [3]Tier // on the number of registers
	VariableTier  Tier    // on the number of variables
}

func (p *Problem) registerPrice(count int32) Cost {
	return p.RegisterTiers[0].price(count) + p.RegisterTiers[1].price(count) + p.RegisterTiers[2].price(count)
}

// Solution serves every use.
type Solution struct {
	Cost      Cost
	Variables Set
	Options   []int32 // for each use, an index into Problem.Options
	Untouched bool    // every use takes its first option
}
