package expand

import (
	"slices"

	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/ir"
)

// Reason is a stable code for why a plan, or a position for one step, is not legal.
type Reason string

// The reasons for a plan.
const (
	NoPosition   Reason = "no-position"   // the use is unreachable, or no instruction can stand where one is needed
	NotAvailable Reason = "not-available" // a leaf does not dominate the use
	BeforeLoop   Reason = "outside-loop"  // the use can be reached without entering a recurrence's loop
	UnsafeRead   Reason = "unsafe-read"   // it would read memory, or compute something, that the program might not
	NeedsPhi     Reason = "needs-phi"     // see Request.NoPhis
	WrongType    Reason = "wrong-type"    // no pointer cast leads to Request.Type
	TooDeep      Reason = "too-deep"      // see maxDepth
	PolicyFailed Reason = "policy-failed" // see Plan.Err
)

// The reasons for a position.
const (
	OperandLater Reason = "operand-later" // an operand does not exist there yet
	Unguarded    Reason = "unguarded"     // the divisor is not known to be safe there
)

// An Operand is an existing value or the result of an earlier step. Zero is none.
type Operand int32

func existing(v ir.Value) Operand { return Operand(v) }

// Step returns the index of the step that computes o, if one does.
func (o Operand) Step() (int, bool) { return int(^o), o < 0 }

// A Step is one new instruction.
type Step struct {
	instruction
	Args    [3]Operand // then none; a phi has its start and what its increment adds
	At      Position
	Cost    int
	CanTrap bool // it divides, and only what is known at At makes that safe

	// Known to a policy, and with Request.Explain:
	Expr     expr.Expr
	Refusals []Refusal

	flags   ir.Flags
	align   uint64 // of a load
	name    string
	sharing sharing
	closes  Operand   // the phi whose increment this is
	equals  expr.Expr // the part of the request that it computes, if any
	guard   Position  // see fact.guard
	value   ir.Value  // once committed
}

// instruction is what two instructions with the same operands must have in common to be the same.
type instruction struct {
	Op        ir.Op
	Intrinsic ir.Intrinsic
	Pred      ir.Predicate
	Type      ir.Type
	source    ir.Type  // of a getelementptr
	header    ir.Block // of a phi
	stepsBy   ir.Op    // of a phi: the operation of its increment
}

// Opcode returns the name of the step's operation or intrinsic.
func (s *Step) Opcode() string {
	if s.Op == ir.OpCall && s.name == strLen {
		return s.name
	}
	if s.Op == ir.OpCall && s.Intrinsic != ir.NotIntrinsic && s.Intrinsic != ir.OtherIntrinsic {
		return s.Intrinsic.String()[len("llvm."):]
	}
	return s.Op.String()
}

// Operands returns the Args that are not none.
func (s *Step) Operands() []Operand {
	if end := slices.Index(s.Args[:], 0); end >= 0 {
		return s.Args[:end]
	}
	return s.Args[:]
}

// sharing says whether an equal instruction from an earlier commit may stand in for a step.
type sharing uint8

const (
	shared  sharing = iota
	fresh           // no, but it may stand in for later ones
	private         // no, and nobody else may use it
)

// A Refusal says why a step could not go to a position.
type Refusal struct {
	At      Position
	Why     Reason
	Operand Operand // the one at fault
}

// An Estimate sums up the steps of a plan.
type Estimate struct {
	Cost      int // in the target's units
	Divisions int // by something other than a constant
	Phis      int
}

// A Plan is an expansion that has not changed the function yet.
type Plan struct {
	Estimate
	Request Request
	Use     Position
	Steps   []Step
	Since   ir.Checkpoint // the state of the function in which it was made

	Why     Reason    // "" if the plan is legal
	Culprit expr.Expr // the part of the expression that Why speaks of
	Err     error     // the policy's

	owner     *Expander
	result    Operand
	strip     []ir.Value // existing instructions that must lose their flags
	committed ir.Value
}

// Expander returns the expander that made p.
func (p *Plan) Expander() *Expander { return p.owner }

// Value returns the value that o stands for. A step has none before the commit.
func (p *Plan) Value(o Operand) ir.Value {
	if i, ok := o.Step(); ok {
		return p.Steps[i].value
	}
	return ir.Value(o)
}

func (p *Plan) typeOf(o Operand) ir.Type {
	if i, ok := o.Step(); ok {
		return p.Steps[i].Type
	}
	return p.owner.f.Type(ir.Value(o))
}

// A planner is a Plan in the making. After a refusal every operand is none, and nothing more is emitted.
type planner struct {
	*Expander
	Plan
	policy  Policy
	postInc bool // Request.PostInc applies to what is being lowered

	parts []part // by expression
	epoch uint32
	// local says that some decision so far rests on what is known at its use, and not wherever the operands exist.
	local bool
	// frozen lists the leaves to freeze: see findIgnoredSteps and buildOnce.
	frozen  []ir.Value
	scan    uint32 // counts the calls of countReads on a root
	scanned bool   // what is being built is part of that root
}

// part is what the current plan knows of one expression.
type part struct {
	fact
	epoch, scan uint32
	reads       uint8 // in that scan, up to 2
	visited     visit
	holdsFrozen bool
}

// A fact says that an operand equals some expression.
type fact struct {
	operand Operand
	guard   Position // if set, it says so only where this point dominates
}

func (p *planner) reset(r Request, at Position) {
	p.Plan = Plan{Request: r, Use: at, Steps: p.Steps[:0], Since: p.history.seen, owner: p.Expander, strip: p.strip[:0]}
	p.policy, p.postInc, p.local, p.frozen = nil, len(r.PostInc) > 0, false, p.frozen[:0]
	p.epoch++
}

func (p *planner) part(e expr.Expr) *part {
	p.parts = grown(p.parts, max(int(e)+1, len(p.parts)))
	entry := &p.parts[e]
	if entry.epoch != p.epoch {
		*entry = part{epoch: p.epoch}
	}
	return entry
}

// grown returns a table with at least n entries.
func grown[T any](table []T, n int) []T {
	if n <= len(table) {
		return table
	}
	return append(table, make([]T, n+n/4-len(table))...)
}

// detach returns a copy of the plan that does not share the planner's scratch.
func (p *planner) detach() *Plan {
	plan := p.Plan
	plan.Steps, plan.strip = slices.Clone(p.Steps), slices.Clone(p.strip)
	return &plan
}

func (p *planner) refuse(why Reason, culprit expr.Expr) Operand {
	if p.Why == "" {
		p.Why, p.Culprit, p.Steps, p.Plan.Estimate = why, culprit, p.Steps[:0], Estimate{}
	}
	return 0
}

// emit adds a step for a use at a position, and places it.
func (p *planner) emit(in instruction, at Position, args ...Operand) Operand {
	s := Step{instruction: in}
	copy(s.Args[:], args)
	return p.emitGuarded(&s, at, nil)
}

// emitGuarded is emit for a step that may go only where safe holds, unless that is nil.
func (p *planner) emitGuarded(s *Step, at Position, safe func(Position) bool) Operand {
	if p.Why != "" {
		return 0
	}
	if p.Request.Fresh {
		s.sharing = fresh
	} else if v := p.alreadyMade(s, at); v != 0 {
		return existing(v)
	}
	o := p.add(s)
	p.place(&p.Steps[len(p.Steps)-1], at, safe)
	return p.settle(o)
}

// emitAt adds a step whose position is not the policy's to choose.
func (p *planner) emitAt(s *Step, at Position) Operand {
	if p.Why != "" {
		return 0
	}
	s.At = at
	return p.settle(p.add(s))
}

func (p *planner) add(s *Step) Operand {
	s.Cost = p.cost(s)
	if s.Expr == expr.None && (p.policy != nil || p.Request.Explain) {
		s.Expr = p.describe(s)
	}
	p.Steps = append(p.Steps, *s)
	return ^Operand(len(p.Steps) - 1)
}

// settle counts a step that has its position.
func (p *planner) settle(o Operand) Operand {
	if p.Why != "" {
		return 0
	}
	s := &p.Steps[^o]
	p.Cost += s.Cost
	if s.Op == ir.OpPhi {
		p.Phis++
	} else if s.Op.IsDivision() && !p.isConstant(s.Args[1]) {
		p.Divisions++
	}
	return o
}

func (p *planner) isConstant(o Operand) bool { return o > 0 && p.f.Op(ir.Value(o)) == ir.OpConstInt }
