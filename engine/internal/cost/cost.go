// Package cost bounds the work of one call of a function, with all that it calls, by what is known when it begins.
//
// Package nest sums the prices of a function's blocks over its loops. This package supplies the prices. A loop's
// body costs one step each time that it begins. A call costs what its callee does, with the arguments put in
// (call.go), or what the library is known to (library.go). Calls of the function itself give a recurrence
// (recursion.go), and so do those between several (mutual.go). Callees come first, a strongly connected component of the call graph at a time.
//
// A cost holds for a call without undefined behaviour that goes on until it reaches a block with no successors.
package cost

import (
	"slices"

	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/nest"
	"scevscript/engine/internal/poly"
	"scevscript/engine/internal/scev"
)

// maxChain is the most loops and calls that explain one bound.
const maxChain = 24

// The reasons for having no bound, beside nest's.
const (
	Recursion       nest.Reason = "recursion"        // no argument is shown to shrink
	MutualRecursion nest.Reason = "mutual-recursion" // the same, where several functions call each other or one calls itself through a pointer
	Callback        nest.Reason = "callback"         // a function without a body is given one that has a cost
)

// A Program is the functions that can call each other.
type Program interface {
	// Load has a body parsed and verified, and reports whether it has a cycle.
	Load(f *ir.Func) (cyclic bool, err error)
	// Evolution analyses a body.
	Evolution(f *ir.Func) (*scev.Analysis, error)
	// Definition returns the body that a call of g in a module runs, or nil.
	Definition(module *ir.Module, g *ir.Global) *ir.Func
	// Callers returns the functions that call one by name, with their bodies parsed.
	Callers(f *ir.Func) []*ir.Func
	// AddressTaken returns the functions with a body that a pointer can lead to.
	AddressTaken() []*ir.Func
}

// A Cost is what is known of the work of one call.
type Cost struct {
	Steps    Estimate // loop bodies begun, and recursive calls
	Work     Estimate // the same, with what the libraries are known to take
	Excludes []string // the symbols without a body that it may call, sorted; "" for whatever a pointer leads to

	differs bool // Work is not Steps
}

// An Estimate is a bound over the inputs of a function, or the reason for having none.
type Estimate struct {
	Why   nest.Reason
	Chain []Link // leads to the leading term, or to what has no bound
	// Written is the bound in the function's own words, for [Name]. Named says that each variable is an integer
	// that the function could compute on entry.
	Written poly.Sum
	Named   bool

	bound poly.Bound
}

func (e Estimate) isFree() bool { return e.Why == "" && e.bound.IsZero() }

// A Link is a loop or a call in a function.
type Link struct {
	In     *ir.Func
	Header ir.Block // of a loop
	Call   ir.Value
	Callee string // the symbol that the call leads to, if that is known; or the library routine that the call or the loop is part of
}

// An Analysis works out and remembers the costs of a program that does not change. It is for one goroutine at a time.
type Analysis struct {
	program Program
	nodes   map[*ir.Func]*node
	stack   []*node
	taken   []target // nil until needed

	containers map[string]*routine   // by symbol
	tables     map[*ir.Global]pooled // initializers that may hold pointers
	callsOf    map[*ir.Func][]pooled
	asked      *body // the last that reopen has returned
}

// A node is a function of the call graph.
type node struct {
	f          *ir.Func
	cyclic     bool
	calls      []site
	index, low int                 // of Tarjan's search
	cost       *Cost               // nil while it is on the stack
	results    map[side]*poly.Poly // those that have been asked for
	component  *node               // the first of its strongly connected component
}

// New prepares to answer for a program.
func New(program Program) *Analysis {
	return &Analysis{program: program, nodes: map[*ir.Func]*node{}, containers: map[string]*routine{},
		tables: map[*ir.Global]pooled{}, callsOf: map[*ir.Func][]pooled{}}
}

// Of returns the cost of a function with a body. After an error the Analysis is of no further use.
func (a *Analysis) Of(f *ir.Func) (*Cost, error) {
	n, err := a.visit(f)
	if err != nil {
		return nil, err
	}
	return n.cost, nil
}

func (a *Analysis) visit(f *ir.Func) (_ *node, err error) {
	if n := a.nodes[f]; n != nil {
		return n, nil
	}
	n := &node{f: f, index: len(a.nodes), low: len(a.nodes)}
	a.nodes[f] = n
	if n.cyclic, err = a.program.Load(f); err != nil {
		return nil, err
	}
	first := len(a.stack)
	a.stack, n.calls = append(a.stack, n), a.sitesOf(f)
	for _, call := range n.calls {
		for _, target := range call.targets {
			callee, err := a.visit(target)
			if err != nil {
				return nil, err
			} else if callee.cost == nil {
				n.low = min(n.low, callee.low)
			}
		}
	}
	if n.low == n.index {
		err, a.stack = a.finish(a.stack[first:]), a.stack[:first]
	}
	return n, err
}

// finish works out the costs of a strongly connected component, all of whose other callees have theirs.
func (a *Analysis) finish(component []*node) error {
	var shared Cost
	for _, n := range component {
		n.component = component[0]
		for _, call := range n.calls {
			if call.excluded {
				shared.Excludes = append(shared.Excludes, call.symbol)
			}
			shared.differs = shared.differs || call.routine != nil
			for _, target := range call.targets {
				if known := a.nodes[target].cost; known != nil {
					shared.Excludes, shared.differs = append(shared.Excludes, known.Excludes...), shared.differs || known.differs
				}
			}
		}
	}
	slices.Sort(shared.Excludes)
	shared.Excludes = slices.Clone(slices.Compact(shared.Excludes))
	costs := slices.Repeat([]Cost{shared}, len(component))
	var bodies []*body // of a component that is small enough to be solved as one
	for i, n := range component {
		if a.isTrivial(n) {
			costs[i].Steps.Named, costs[i].Work.Named = true, true
			continue
		}
		body, err := a.open(n)
		if err != nil {
			return err
		}
		if costs[i].Steps, costs[i].Work = body.costs(shared.differs); len(component) <= maxCircle {
			bodies = append(bodies, body)
		}
	}
	if len(bodies) > 1 {
		solveTogether(bodies, costs)
	}
	for i, n := range component {
		c := &costs[i]
		n.cost, c.differs = c, c.Steps.Why != c.Work.Why || !c.Steps.bound.Poly().Equal(c.Work.bound.Poly())
	}
	return nil
}

// isTrivial reports whether a function has no loop and calls only what costs nothing, as most do.
func (a *Analysis) isTrivial(n *node) bool {
	return !n.cyclic && !slices.ContainsFunc(n.calls, func(call site) bool {
		return call.routine != nil || slices.ContainsFunc(call.targets, func(target *ir.Func) bool {
			cost := a.nodes[target].cost
			return cost == nil || !cost.Steps.isFree() || !cost.Work.isFree()
		})
	})
}

// A metric is one of a Cost's two estimates.
type metric bool

const (
	steps metric = false
	work  metric = true
)

func (c *Cost) in(m metric) Estimate {
	if m == work {
		return c.Work
	}
	return c.Steps
}
