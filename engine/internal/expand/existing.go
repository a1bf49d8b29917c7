package expand

import (
	"fmt"

	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// maxUsers is the number of users beyond which a value is taken to be needed in any loop.
const maxUsers = 64

// Choose asks the policy where an existing instruction should stand, as if it were a step. The caller vouches for the
// positions, which are ordered outermost first and end at the use.
func (x *Expander) Choose(v ir.Value, legal []ir.Position) (int, error) {
	f := x.f
	positions := make([]Position, len(legal))
	for i, at := range legal {
		positions[i] = x.position(at.Before)
	}
	use := positions[len(positions)-1]
	step := Step{
		instruction: instruction{Op: f.Op(v), Intrinsic: f.Intrinsic(v), Type: f.Type(v)},
		Cost:        InstructionCost(x.Target, f, v), Expr: x.a.Of(v),
	}
	for i, operand := range f.Args(v)[:min(len(f.Args(v)), len(step.Args))] {
		if step.Op != ir.OpCall || i < len(f.CallArgs(v)) {
			step.Args[i] = existing(operand)
		}
	}
	plan := Plan{Request: Request{Expr: step.Expr, Before: use.Before}, Use: use, Since: f.Checkpoint(), owner: x}
	x.countLive(v, use.Loop, -1) // pressure leaves out the step itself
	defer x.countLive(v, use.Loop, 1)
	choice, err := x.Policy(&plan, &step, positions)
	if err == nil && (choice < 0 || choice >= len(legal)) {
		err = fmt.Errorf("the policy chose position %d of %d", choice, len(legal))
	}
	return choice, err
}

// Move moves an instruction whose use is in the loop l, and keeps the pressure up to date.
func (x *Expander) Move(v ir.Value, to ir.Position, l flow.Loop) {
	count := func(change int) {
		x.countLive(v, l, change)
		for _, operand := range x.f.Args(v) {
			x.countLive(operand, l, change)
		}
	}
	count(-1)
	x.f.Move(v, to)
	count(1)
}

// countLive changes the pressure of the outermost loop around l that needs v from outside, if there is one.
func (x *Expander) countLive(v ir.Value, l flow.Loop, change int) {
	f, e := x.f, x.estimated()
	if t := f.Type(v); f.IsConst(v) || !t.IsInt() && !t.IsPointer() {
		return
	}
	entered := x.entered(x.g.LoopOf(f.BlockOf(v)), l)
	if entered == flow.NoLoop {
		return
	}
	needed := f.NumUses(v) > maxUsers
	for use := range f.Uses(v) {
		if needed = needed || x.g.InLoop(entered, f.UseBlock(use)); needed {
			e.carried[entered] += change
			return
		}
	}
}
