package engine

import (
	"fmt"
	"strconv"
	"strings"

	"scevscript/engine/internal/expand"
	"scevscript/engine/internal/ir"
)

// A Policy decides where one new instruction goes, by returning an index into positions. Those are the legal ones,
// outermost first, and the last is at the use. No choice can change what the program computes. A policy may ask
// questions, but not edit.
type Policy func(step Step, positions []Position) (int, error)

// A Step is one instruction of a plan.
type Step struct {
	Opcode   string // as in IR text; for an intrinsic its short name, such as "umin"
	Type     Type
	Expr     Expr
	Operands []StepOperand // a phi has its start and its step
	Cost     int
	CanTrap  bool  // it divides, and is safe only because of what is known at its legal positions
	Use      Value // the instruction before which the whole expression is wanted
	PostInc  bool  // that use is post-increment

	Position Position // where it goes; zero while the policy is being asked
	Refusals []Refusal
}

// String returns the step and its block, as in "mul %n, #0 in %entry".
func (s Step) String() string {
	text := strings.TrimSpace(s.Opcode + " " + strings.Join(mapped(s.Operands, StepOperand.String), ", "))
	if s.Position.IsZero() {
		return text
	}
	return text + " in " + s.Position.String()
}

// A StepOperand is an existing value or the result of an earlier step.
type StepOperand struct {
	Value Value // zero for a step
	Step  int   // the index of that step, or -1
	Expr  Expr
}

// String returns the value, or the step's index after a #.
func (o StepOperand) String() string {
	if o.Step >= 0 {
		return "#" + strconv.Itoa(o.Step)
	}
	return o.Value.String()
}

// A Refusal is a position outside a loop that was not legal for a step.
type Refusal struct {
	Position Position
	Why      string      // "operand-later" or "unguarded"
	Operand  StepOperand // the one that does not exist there, or the divisor
}

// String explains the refusal.
func (r Refusal) String() string {
	if r.Why == string(expand.Unguarded) {
		return fmt.Sprintf("not in %s: the test that makes it safe to divide by %s comes later", r.Position, r.Operand)
	}
	return fmt.Sprintf("not in %s: %s does not exist there yet", r.Position, r.Operand)
}

// A Position is a place for a step: at the use, or at the end of the block before one of the loops around it.
type Position struct {
	fn      *function
	x       *expand.Expander
	at, use expand.Position
	flow    ir.Checkpoint // a state with the control flow that at describes
}

// IsZero reports whether p is no position.
func (p Position) IsZero() bool { return p.fn == nil }

// Err returns nil if p still exists.
func (p Position) Err() error {
	if p.IsZero() {
		return errZero("position")
	}
	if f := p.fn.ir; !f.SameFlowSince(p.flow) || f.Erased(p.at.Before) {
		return fmt.Errorf("the position %w", ErrErased)
	}
	return nil
}

// String returns p's block.
func (p Position) String() string { return p.Block().String() }

// Block returns the block that p is in.
func (p Position) Block() Block { return p.fn.block(p.at.Block) }

// Before returns the instruction that follows p.
func (p Position) Before() Value { return p.fn.value(p.at.Before) }

// Loop returns the innermost loop around p, if any.
func (p Position) Loop() Loop {
	if p.IsZero() {
		return Loop{}
	}
	return p.fn.loop(p.x.Analysis().G, p.at.Loop)
}

// Depth returns the number of loops around p.
func (p Position) Depth() int {
	if p.IsZero() {
		return 0
	}
	return p.x.Analysis().G.Depth(p.at.Loop)
}

// Registers returns the number of general registers on the target.
func (p Position) Registers() int {
	if p.IsZero() {
		return 0
	}
	return p.x.Target.Registers
}

// Frequency estimates how often p is passed in one call, from branch weights where the function has them.
func (p Position) Frequency() (float64, error) {
	return askPosition(p, func() float64 { return p.x.Frequency(p.at) })
}

// Live returns the values that are live at p.
func (p Position) Live() ([]Value, error) {
	return askPosition(p, func() []Value { return mapped(p.x.Live(p.at), p.fn.value) })
}

// Pressure returns the most integers and pointers that are live at once in the loops between p and the use, counting
// what has been hoisted out of them already. It is 0 at the use. A step placed at p adds one.
func (p Position) Pressure() (int, error) {
	return askPosition(p, func() int { return p.x.Pressure(p.at, p.use) })
}

func askPosition[T any](p Position, question func() T) (answer T, err error) {
	defer guard(&err)
	if err := p.Err(); err != nil {
		return answer, err
	}
	return question(), nil
}

func (s *snapshot) position(plan *expand.Plan, at expand.Position) Position {
	if at.Block == 0 {
		return Position{}
	}
	return Position{s.fn, plan.Expander(), at, plan.Use, plan.Since}
}

func (s *snapshot) step(plan *expand.Plan, step *expand.Step) Step {
	operand := func(o expand.Operand) StepOperand {
		if i, ok := o.Step(); ok {
			return StepOperand{Step: i, Expr: s.expr(plan.ExprOf(o))}
		}
		return StepOperand{s.fn.value(plan.Value(o)), -1, s.expr(plan.ExprOf(o))}
	}
	return Step{
		Opcode: step.Opcode(), Type: s.fn.module.typ(step.Type), Expr: s.expr(step.Expr), Operands: mapped(step.Operands(), operand),
		Cost: step.Cost, CanTrap: step.CanTrap, Use: s.fn.value(plan.Request.Before), PostInc: len(plan.Request.PostInc) > 0,
		Position: s.position(plan, step.At),
		Refusals: mapped(step.Refusals, func(r expand.Refusal) Refusal {
			return Refusal{s.position(plan, r.At), string(r.Why), operand(r.Operand)}
		}),
	}
}

// hoistPolicy adapts a policy to plans on s. Nil stays nil.
func (s *snapshot) hoistPolicy(policy Policy) expand.Policy {
	if policy == nil {
		return nil
	}
	return func(plan *expand.Plan, step *expand.Step, legal []expand.Position) (choice int, err error) {
		positions := mapped(legal, func(at expand.Position) Position { return s.position(plan, at) })
		defer func(outer *snapshot) { s.fn.planning = outer }(s.fn.planning)
		s.fn.planning = s
		err = s.fn.module.readOnly(func() (err error) {
			choice, err = policy(s.step(plan, step), positions)
			return err
		})
		return choice, err
	}
}

// hoistPolicy adapts a policy to a pass over fn, which has an analysis of its own. Nil stays nil.
func (fn *function) hoistPolicy(policy Policy) expand.Policy {
	if policy == nil {
		return nil
	}
	var s *snapshot
	return func(plan *expand.Plan, step *expand.Step, legal []expand.Position) (int, error) {
		if a := plan.Expander().Analysis(); s == nil || s.Analysis != a {
			s = &snapshot{Analysis: a, fn: fn}
		}
		return s.hoistPolicy(policy)(plan, step, legal)
	}
}
