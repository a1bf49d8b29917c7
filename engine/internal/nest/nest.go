// Package nest answers questions about whole loop nests: how often a block
// runs, which bytes an access touches, and when two accesses touch the same.
//
// Scalar evolution speaks of machine integers, which wrap; sums and distances
// need integers that do not. So the package works in three steps:
//
//  1. Lifting turns a value into a polynomial over exact integers. Where it
//     cannot show that nothing wraps, the reduction stays in the formula.
//  2. Each block gets a domain: the constraints on the parameters, and on the
//     iteration numbers of the loops around it, under which it runs.
//  3. Package poly counts the points of a domain, bounds an address over it,
//     or looks for two points at which two addresses meet.
//
// Answers hold for executions without undefined behaviour.
package nest

import (
	"slices"

	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/poly"
	"scevscript/engine/internal/scev"
)

// Limits on work. Reaching one loses precision, never truth.
const (
	maxDepth      = 8  // loops around a block
	maxGuards     = 24 // constraints in a domain, beyond which branches are ignored
	maxCases      = 4  // alternatives in a domain
	maxSize       = 96 // of an expression to lift, and of the result
	maxSteps      = 48 // instructions that one lifting looks through
	maxLiftedBits = 256

	stepFuel     = 40_000    // of poly's, for one block's domain or one address
	functionFuel = 2_000_000 // for what a whole function's work needs beside those
	questionFuel = 150_000   // for one total, footprint, shape or dependence
)

// A Reason says why an answer is missing or inexact.
type Reason string

// The reasons.
const (
	Irreducible    Reason = "irreducible"     // control can go round without passing a loop's header
	TooComplex     Reason = "too-complex"     // a limit was reached, or there is no short closed form
	UnknownCount   Reason = "unknown-count"   // a loop around the block has no exact count
	VaryingCount   Reason = "varying-count"   // an inner loop's count depends on data read in an outer loop
	DataDependent  Reason = "data-dependent"  // a branch on the way depends on data
	VaryingAddress Reason = "varying-address" // the address depends on data read in the loop
	MayAlias       Reason = "may-alias"       // two different pointers may point into one object
	MayWrap        Reason = "may-wrap"        // the address arithmetic may wrap
	NoDistance     Reason = "no-distance"     // the accesses may meet at several distances
)

// An Analysis answers questions about one function. Like the scalar evolution
// that it rests on, it is for one goroutine at a time.
type Analysis struct {
	scev *scev.Analysis
	f    *ir.Func
	g    *flow.Graph
	x    *expr.Arena

	leaves Leaves // nil, except in a Lifter
	client Client
	open   bool        // across leaves the values of a loop that has ended in terms of its last iteration number
	meter  *poly.Meter // every question, and every result that is remembered, is one run of it

	signed    map[ir.Value]bool // what ReadsSigned has said
	counted   []bool            // by value: some loop's count depends on it
	tangled   bool              // a block can run again without a backedge being taken
	joins     *joins
	variables map[expr.Expr]*poly.Atom // by leaf; nil for one that cannot be a variable
	guarded   map[Place]poly.Facts
	measured  map[flow.Loop][]measure
	limited   map[flow.Loop][]limit
	totals    map[counted]Total
	accesses  map[ir.Value]access
	finished  *domains // for calls that run to their end
	running   *domains // for any call, however it ends
}

// Analyze prepares to answer questions about the function that a describes.
func Analyze(a *scev.Analysis) *Analysis {
	a.Complete()
	n := &Analysis{scev: a, f: a.F, g: a.G, x: a.X, meter: new(poly.Meter), tangled: a.G.Irreducible(flow.NoLoop)}
	n.signed, n.counted = map[ir.Value]bool{}, make([]bool, n.f.NumValues())
	for v := range n.f.AllInstrs() {
		if op := n.f.Op(v); op == ir.OpCall || op == ir.OpInvoke {
			n.tangled = n.tangled || n.f.CallAttrs(v)&ir.ReturnsTwice != 0
		}
	}
	for l := flow.Loop(1); int(l) <= n.g.NumLoops(); l++ {
		n.noteCounted(a.Count(l).Max)
	}
	n.joins, n.totals, n.accesses = findJoins(n), map[counted]Total{}, map[ir.Value]access{}
	n.variables = map[expr.Expr]*poly.Atom{}
	n.guarded, n.measured, n.limited = map[Place]poly.Facts{}, map[flow.Loop][]measure{}, map[flow.Loop][]limit{}
	n.finished, n.running = newDomains(n, a.Count), newDomains(n, a.StrictCount)
	return n
}

// around returns the loops that hold b and lie in scope, outermost first.
func (n *Analysis) around(b ir.Block, scope flow.Loop) []flow.Loop {
	var loops []flow.Loop
	for l := n.g.LoopOf(b); l != flow.NoLoop && n.g.Contains(scope, l); l = n.g.Parent(l) {
		loops = append(loops, l)
	}
	slices.Reverse(loops)
	return loops
}

func (n *Analysis) iterations(loops []flow.Loop) []*poly.Atom {
	vars := make([]*poly.Atom, len(loops))
	for i, l := range loops {
		vars[i] = n.iteration(l)
	}
	return vars
}

// refusal says why nothing can be said of b, if that is so.
func (n *Analysis) refusal(b ir.Block) Reason {
	switch {
	case n.tangled:
		return Irreducible
	case n.g.Depth(n.g.LoopOf(b)) > maxDepth:
		return TooComplex
	}
	return ""
}

// everyIteration reports whether b runs in each iteration of its loop that takes a backedge.
func (n *Analysis) everyIteration(b ir.Block) bool {
	return n.scev.B.EveryIteration(b, n.g.LoopOf(b))
}
