// Package lsr is loop strength reduction: it chooses a loop's induction variables for a target, and rewrites addresses,
// exit tests and other linear values in terms of them.
//
// Loops are taken innermost first, so that the setup of an inner loop is a use in the loop around it. Each goes through
// five steps.
//
//  1. Derive (derive.go). Find the instructions that equal start + k*step in iteration k. Starts and steps are linear
//     forms over values from before the loop (form.go, atom.go). Scalar evolution supplies what needs a proof: that an
//     extension is linear, and when an exit is taken.
//  2. Collect (use.go, compare.go). The uses are the places where anything else needs such a value.
//  3. Propose (candidate.go, formula.go). List the variables that the loop could have, and for each use the formulas
//     that give it from one of them. Leaving a use as it is counts as a formula (untouched.go).
//  4. Solve (price.go, pressure.go, package solver). The cost is the instructions of an iteration, weighted by block
//     frequency, plus spills, plus the setup spread over the expected iterations.
//  5. Rewrite (rewrite.go). The expander builds the variables and the invariants. Each formula is written beside its
//     use, in the shape that instruction selection folds.
//
// New code has no wrap flags, and forms are identities in modular arithmetic, so only three things need an argument:
// that a new exit test cannot succeed early (compare.go), that no use comes to depend on poison that it did not depend
// on (poison.go), and that each pointer still derives from its own base (offerValue).
//
// Replaced instructions are only marked dead until the function is done, so one analysis serves all its loops.
package lsr

import (
	"fmt"
	"sync"

	"scevscript/engine/internal/expand"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/loopform"
	"scevscript/engine/internal/lsr/solver"
	"scevscript/engine/internal/pass"
	"scevscript/engine/internal/scev"
	"scevscript/engine/internal/target"
)

// The limits. A loop beyond maxPhis, maxUses or maxHeight is left alone; the others only narrow the choice.
const (
	maxPhis           = 24     // induction variables that a loop has to begin with
	maxUses           = 256    // uses in a loop
	maxHeight         = 8      // levels of loops inside a loop; each instruction is visited once for each
	maxDerived        = 2048   // derived values in a loop
	maxAtoms          = 255    // invariants that a loop's forms mention
	maxTerms          = 6      // terms in a form
	maxLookThrough    = 8      // instructions followed back from an invariant
	maxExpressionSize = 40     // nodes in an expression that setup may have to compute
	maxLinks          = 8      // strides in a chain
	maxReuse          = 32     // earlier instructions of a block that a formula may share
	searchBudget      = 15_000 // options that the solver looks at for one loop
)

// Pass returns the pass loop-reduce.
func Pass(options Options) pass.Pass {
	scratch := &sync.Pool{New: func() any { return new(loop) }}
	return pass.Pass{
		Name: "loop-reduce", NeedsLoops: true,
		Serial: options.Policy != nil || options.Candidates != nil || options.Choose != nil,
		Run: func(u *pass.Unit) error {
			l := scratch.Get().(*loop)
			err := l.reduceAll(u, &options)
			l.function = function{values: l.values[:0]} // so that the pool keeps no module alive
			scratch.Put(l)
			return err
		},
	}
}

// A function is what lasts while the loops of one function are reduced.
type function struct {
	unit     *pass.Unit
	options  *Options
	weights  Weights
	f        *ir.Func
	g        *flow.Graph
	t        *target.Target
	a        *scev.Analysis
	x        *expr.Arena
	expander *expand.Expander
	liveness *flow.Liveness
	runs     *flow.Frequencies

	values []valueState // by value
	nests  []nest       // by loop
	dead   []ir.Value
}

type valueState struct {
	derived  int32     // its index in loop.derived, if the entry there names it
	input    flow.Loop // the last loop found to need it, as an invariant, for something that is not derived
	deadUses int32
	dead     bool
}

// A loop is the loop in hand. Its tables keep their memory from one loop, and one function, to the next.
type loop struct {
	function
	id                       flow.Loop
	header, preheader, latch ir.Block
	trips                    float64 // expected iterations
	overflowed               bool

	sums
	atoms      []atom
	derived    []derived // the header phis come first
	phis       int
	uses       []*use
	spareUses  []*use
	candidates []candidate
	links      [solver.MaxVariables]form // by candidate; see offerChain

	problem        solver.Problem
	formulas       []formula // by option, as is the next
	optionPrices   []price
	resourcePrices []price
	shared         map[resourceKey]solver.ResourceID
	solver         solver.Solver

	operands []ir.Use
	run      []site
}

func (l *loop) reduceAll(u *pass.Unit, options *Options) error {
	if options.Target == nil && u.TargetGuessed {
		u.Declined(0, "unknown-target", func() string {
			return fmt.Sprintf("no target is known for the triple %q, so costs are those of a conservative one", u.F.Module.Triple)
		})
	}
	unfreezeVariables(u.F, u.SimplifyLoops())
	if err := l.begin(u, options); err != nil {
		return err
	}
	// Loops are numbered in preorder. Going backwards, a loop also sees what the setup of later ones needs from it.
	for id := flow.Loop(l.g.NumLoops()); id != flow.NoLoop; id-- {
		if err := l.reduce(id); err != nil {
			return err
		}
	}
	loopform.DeleteDead(l.f, l.dead...)
	return nil
}

func (fn *function) begin(u *pass.Unit, options *Options) (err error) {
	*fn = function{values: fn.values, unit: u, options: options, weights: options.weights(), f: u.F, g: u.Graph(), t: options.Target}
	if fn.t == nil {
		fn.t = u.Target
	}
	if fn.a, err = u.PlainAnalysis(); err != nil {
		return err
	}
	fn.x = fn.a.X
	fn.expander = expand.New(fn.a, expand.Options{Target: fn.t, Policy: options.Policy, DropFlags: true, Avoid: fn.isDead})
	fn.liveness, fn.runs = flow.AnalyzeLiveness(fn.f, fn.g), flow.EstimateFrequencies(fn.f, fn.g)
	fn.summariseNests()
	return nil
}

func (fn *function) isDead(v ir.Value) bool { return int(v) < len(fn.values) && fn.values[v].dead }

// growValues makes room for the values that edits have added.
func (fn *function) growValues() {
	fn.values = append(fn.values, make([]valueState, fn.f.NumValues()-len(fn.values))...)
}

func (l *loop) reduce(id flow.Loop) error {
	if err := l.unit.Ctx.Err(); err != nil {
		return err
	}
	if code, why := l.collect(id); code != "" {
		l.unit.Declined(l.header, code, pass.Text(why))
		return nil
	}
	l.findCandidates()
	if err := l.editCandidates(); err != nil {
		return err
	}
	l.buildProblem()
	solutions, complete := l.solver.Solve(&l.problem, l.options.solutions(), searchBudget)
	chosen, err := l.choose(solutions, complete)
	switch {
	case err != nil:
		return err
	case chosen.Untouched:
		l.unit.Declined(l.header, "already-best", pass.Text("no other choice of variables was preferred"))
	case l.unit.Allow(l.header, "reduced"):
		l.unit.Changed(l.header, "reduced", func() string { return l.summary(chosen, solutions) })
		return l.rewrite(chosen)
	}
	return nil
}

// collect finds a loop's uses, or says why it has none to offer.
func (l *loop) collect(id flow.Loop) (code, why string) {
	g, n := l.g, l.nests[id]
	l.id, l.header, l.preheader, l.latch = id, g.Header(id), g.Preheader(id), g.Latch(id)
	switch {
	case l.preheader == 0 || l.latch == 0 || g.LoopOf(l.latch) != id || n.funclets:
		return "irregular-loop", "a computed jump or an exception pad leaves no place for new code"
	case n.height > maxHeight:
		return "too-deep", fmt.Sprintf("it holds more than %d levels of loops", maxHeight)
	}
	l.overflowed = false
	l.reset()
	l.atoms, l.derived, l.uses, l.candidates = append(l.atoms[:0], atom{}), l.derived[:0], l.uses[:0], l.candidates[:0]
	l.growValues()
	switch l.findDerived(); {
	case l.phis == 0:
		return "no-variables", "it has no induction variable with an invariant step"
	case l.phis > maxPhis:
		return "too-many-variables", fmt.Sprintf("it has more than %d induction variables", maxPhis)
	}
	switch l.findUses(); {
	case l.overflowed:
		return "too-many-uses", fmt.Sprintf("its variables have more than %d uses", maxUses)
	case len(l.uses) == 0:
		return "no-uses", "nothing uses its induction variables"
	}
	l.trips = l.expectedTrips()
	l.markDefined()
	return "", ""
}

func (l *loop) buildProblem() {
	p := &l.problem
	p.Resources, l.resourcePrices = append(p.Resources[:0], solver.Resource{}), append(l.resourcePrices[:0], price{})
	p.Variables, p.Options, p.Uses = p.Variables[:0], p.Options[:0], p.Uses[:0]
	l.formulas, l.optionPrices = l.formulas[:0], l.optionPrices[:0]
	if clear(l.shared); l.shared == nil {
		l.shared = map[resourceKey]solver.ResourceID{}
	}
	clear(l.links[:len(l.candidates)])
	for i := range l.candidates {
		if l.addVariable(&l.candidates[i]); i < l.phis {
			l.derived[i].resource = l.candidates[i].resource
		}
	}
	// The untouched prices come first, because they tell which invariants exist already.
	for _, u := range l.uses {
		l.priceUntouched(u)
	}
	for _, u := range l.uses {
		l.offerFormulas(u)
	}
	l.priceRegisters()
}
