// Package expand turns expressions back into instructions.
//
// An expansion is planned, then committed. Planning edits nothing. It walks the expression from the root (lower.go),
// stops wherever an existing value will serve (reuse.go), and lists the instructions that remain as steps, operands
// first. Each step is offered the end of the block before each loop around its use, as far out as its operands exist,
// and a policy picks one (place.go). Committing inserts the steps, sharing those that an earlier commit has made
// already (commit.go).
//
// Four rules keep every choice of the policy right.
//   - No instruction moves and no edge changes, so a plan's positions outlast any other commit.
//   - A position is never among phis or before a pad.
//   - No step can have undefined behaviour. A division stays where its divisor is proved non-zero and not poison, or
//     else divides by a frozen divisor raised to 1.
//   - The result is poison only if the expression is. Steps carry no unproved flags, an existing value is reused only
//     if it adds no poison, and an operand that the expression may ignore is frozen (ignored.go). So is a leaf that
//     it reads twice, if that may be undef (undef.go).
package expand

import (
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/scev"
	"scevscript/engine/internal/target"
)

// Limits. Past the first a plan is refused; past the others an instruction is made that might have been saved.
const (
	maxDepth      = 20_000 // of an expression, and so of the planner's recursion
	maxCandidates = 8      // values tried for one expression or one instruction
	maxPhis       = 64     // phis of a loop from which a recurrence may be derived
	maxWalk       = 48     // instructions, or parts of an expression, in one question about poison
	maxUses       = 64     // of a divisor, among which a division by it is looked for
)

// Mode says how recurrences are computed.
type Mode uint8

// The modes.
const (
	Canonical Mode = iota // from one counter 0, 1, 2, ... for each loop
	Literal               // by a phi each
	LSR                   // as Literal, but from an existing phi with the same step where there is one
)

// Options hold for all requests to one Expander. Only Target is required.
type Options struct {
	Target *target.Target
	Policy Policy // nil hoists as far as is legal
	// DropFlags lets a commit strip no-wrap flags from existing instructions in order to reuse them.
	DropFlags bool
	// ProveFlags gives the increment of a new phi the no-wrap flags that hold where it stands.
	ProveFlags bool
	// MayCall lets a plan call strlen, which no pass should do for a count.
	MayCall bool
	// Avoid names the analysed values that must not be reused. An expression's leaves are used regardless.
	Avoid func(ir.Value) bool
}

// A Request asks for the value of Expr just before an instruction.
type Request struct {
	Expr   expr.Expr
	Before ir.Value // for a phi or a pad, the nearest point that dominates it
	Mode   Mode
	// PostInc lists the loops whose recurrences are to come from an increment and not from a phi. The value is the same.
	PostInc []flow.Loop
	Fresh   bool    // reuse nothing but leaves, and the counters that commits have added
	NoPhis  bool    // refuse rather than add a phi to a loop
	Defined bool    // freeze the result if it may be poison, so that it can be branched on
	Type    ir.Type // of the result, if a typed pointer needs a cast
	Name    string  // a hint for the result
	Policy  Policy  // overrides Options.Policy
	Explain bool    // fill in each step's Expr and Refusals
}

// An Expander serves one analysis. It stays usable while its owner adds and erases instructions, changes flags and
// replaces uses by equal values, but not after an edge changes.
type Expander struct {
	Options
	a *scev.Analysis
	f *ir.Func
	g *flow.Graph
	x *expr.Arena

	inserted  *insertions
	equals    equalValues
	index     *index // built on first need
	horizon   int    // the index is to cover the blocks before this place in the graph's order
	history   history
	estimates *estimates // built when a policy first asks

	frozenLeaves map[ir.Value]ir.Value // what Guard has put in place of each leaf

	spare *planner
	err   error
}

// New returns an expander for a function that has not been edited since it was analysed.
func New(a *scev.Analysis, options Options) *Expander {
	a.Complete()
	return NewUntilEdit(a, options, nil)
}

// NewUntilEdit is New without completing the analysis, so that it costs nothing for the code after a request. Unless the
// analysis is complete already, nothing may be planned after an edit. An earlier expander, if any, passes on its
// index of the same analysis, and its tables, which are as large as the function.
func NewUntilEdit(a *scev.Analysis, options Options, earlier *Expander) *Expander {
	start := a.F.Checkpoint()
	x := &Expander{Options: options, a: a, f: a.F, g: a.G, x: a.X, inserted: &insertions{}, history: history{start: start, seen: start}}
	if a.IsComplete() {
		x.horizon = len(a.G.Order())
	} else if earlier != nil && earlier.a == a {
		x.index, x.equals = earlier.index, earlier.equals.surrender()
		if x.spare, earlier.spare = earlier.spare, nil; x.spare != nil {
			x.spare.Expander = x
		}
	}
	return x
}

// Successor returns an expander for a later analysis of the same function, with the same control flow. The two share
// what they commit.
func (x *Expander) Successor(a *scev.Analysis) *Expander {
	next := NewUntilEdit(a, x.Options, x)
	next.inserted = x.inserted
	return next
}

// Analysis returns the analysis whose expressions x expands.
func (x *Expander) Analysis() *scev.Analysis { return x.a }

// Err returns the first error of a policy during Expand or Counter. After one, both give nothing.
func (x *Expander) Err() error { return x.err }

// Plan works out an expansion without editing.
func (x *Expander) Plan(r Request) *Plan {
	p := x.plan(r, true)
	defer x.release(p)
	return p.detach()
}

// Estimate prices an expansion that is hoisted as far as is legal, and reports whether there is one.
func (x *Expander) Estimate(r Request) (Estimate, bool) {
	p := x.plan(r, false)
	defer x.release(p)
	return p.Plan.Estimate, p.Why == ""
}

// Expand plans and commits. If the plan is not legal it edits nothing and returns none.
func (x *Expander) Expand(r Request) ir.Value {
	if x.err != nil {
		return 0
	}
	p := x.plan(r, true)
	defer x.release(p)
	x.err = p.Plan.Err
	return p.Commit()
}

// Counter adds a phi for an affine recurrence, with its increment before incBefore, which must dominate the latches, or
// by default as late as it can be. It shares neither, and gives them no flags. Both are none if that is impossible.
func (x *Expander) Counter(rec expr.Expr, incBefore ir.Value, name string) (phi, inc ir.Value) {
	l := x.x.Loop(rec)
	at, ok := x.incrementPosition(l, Position{})
	if incBefore != 0 {
		at, ok = x.positionBefore(incBefore)
	}
	if !ok || x.err != nil || !x.fitsBefore(rec, l) {
		return 0, 0
	}
	entry := x.entry(l)
	p := x.begin(Request{Expr: rec, Before: entry.Before, Mode: LSR}, entry, true)
	defer x.release(p)
	p.findIgnoredSteps(x.x.Start(rec), entry)
	variable := p.recurrenceOperands(rec, at)
	variable.name, variable.sharing = name, private
	current, next := p.phi(variable, at)
	p.result, p.Use = next, at
	if x.err = p.Plan.Err; p.Commit() == 0 {
		return 0, 0
	}
	return p.Value(current), p.Value(next)
}

func (x *Expander) plan(r Request, askPolicy bool) *planner {
	at, ok := x.positionBefore(r.Before)
	p := x.begin(r, at, askPolicy)
	switch types := x.f.Module.Types; {
	case !ok:
		p.refuse(NoPosition, r.Expr)
	case x.x.Depth(r.Expr) > maxDepth:
		p.refuse(TooDeep, r.Expr)
	case r.Type != 0 && types.WithoutPointee(r.Type) != types.WithoutPointee(x.x.Type(r.Expr)):
		p.refuse(WrongType, r.Expr)
	default:
		p.findIgnoredSteps(r.Expr, at)
		p.result = p.value(r.Expr, at)
		if r.Defined {
			p.result = p.freezeIfPoison(p.result, r.Expr, expr.None, at)
		}
		if r.Type != 0 {
			p.result = p.pointerCast(p.result, r.Type, at)
		}
	}
	return p
}

// begin takes a planner. The scratch of the last one is reused, unless a policy is planning from inside a plan.
func (x *Expander) begin(r Request, at Position, askPolicy bool) *planner {
	x.catchUp()
	x.widenHorizon(at.Block)
	p := x.spare
	if x.spare = nil; p == nil {
		p = &planner{Expander: x}
	}
	p.reset(r, at)
	if askPolicy {
		if p.policy = r.Policy; p.policy == nil {
			p.policy = x.Policy
		}
	}
	return p
}

func (x *Expander) release(p *planner) { x.spare = p }
