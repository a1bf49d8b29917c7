package engine

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"scevscript/engine/internal/expand"
	"scevscript/engine/internal/ir"
)

// ErrStalePlan is returned for committing a plan after an edit other than a commit.
var ErrStalePlan = errors.New("the plan is stale: the function has been edited since it was made")

// A Plan is an expansion that has not changed the function yet.
type Plan struct {
	series *planSeries
	s      *snapshot
	plan   *expand.Plan
}

// A planSeries spans the states of a function between which nothing has happened but commits.
type planSeries struct {
	last     stamp
	s        *snapshot
	expander *expand.Expander // for s
	analyses int              // that it has had before s
	complete bool             // s is, and has been since before the expander was made
}

// Legal reports whether p can be committed.
func (p *Plan) Legal() bool { return p.plan.Why == "" }

// Why returns a short stable code for why p is not legal, or "".
func (p *Plan) Why() string { return string(p.plan.Why) }

// Cost returns the cost of p's steps on the target, in instructions.
func (p *Plan) Cost() int { return p.plan.Cost }

// Steps returns the instructions that p would add, operands first.
func (p *Plan) Steps() []Step {
	steps := make([]Step, len(p.plan.Steps))
	for i := range steps {
		steps[i] = p.s.step(p.plan, &p.plan.Steps[i])
	}
	return steps
}

// String sums p up.
func (p *Plan) String() string {
	if !p.Legal() {
		return "<plan: " + p.Why() + ">"
	}
	return fmt.Sprintf("<plan: steps %d, cost %d>", len(p.plan.Steps), p.Cost())
}

// Explain says why p is not legal, or else where each step goes and why it could go no further.
func (p *Plan) Explain() string {
	if !p.Legal() {
		return p.s.refusal(p.plan)
	}
	var lines []string
	for i, step := range p.Steps() {
		lines = append(lines, fmt.Sprintf("#%d = %s", i, step))
		for _, refusal := range step.Refusals {
			lines = append(lines, "    "+refusal.String())
		}
	}
	return cmp.Or(strings.Join(lines, "\n"), "nothing new is needed")
}

func (s *snapshot) refusal(p *expand.Plan) string {
	use := s.fn.value(p.Request.Before)
	switch p.Why {
	case expand.NotAvailable:
		return fmt.Sprintf("%s is not defined on every path to `%s`", s.fn.value(s.X.Value(p.Culprit)), use.Text())
	case expand.BeforeLoop:
		return fmt.Sprintf("the recurrence %s has no value before `%s`, which can be reached without entering its loop",
			s.expr(p.Culprit), use.Text())
	case expand.WrongType:
		m := s.fn.module
		return fmt.Sprintf("the expression has type %s, and no pointer cast gives %s", m.typ(s.X.Type(p.Culprit)), m.typ(p.Request.Type))
	case expand.UnsafeRead:
		return fmt.Sprintf("the program might not compute %s, so it may be undefined before `%s`", s.expr(p.Culprit), use.Text())
	case expand.TooDeep:
		return "the expression is nested too deeply"
	}
	return fmt.Sprintf("`%s` is unreachable, or its loop has no place for an increment", use.Text())
}

// Commit adds p's instructions and returns the value. A second commit returns it again. Committing one plan never
// invalidates another; after any other edit the error is [ErrStalePlan].
func (p *Plan) Commit() (Value, error) {
	fn := p.s.fn
	if !p.Legal() {
		return Value{}, fmt.Errorf("%s: %s", p.Why(), p.Explain())
	}
	if p.series.last != fn.now() {
		return Value{}, ErrStalePlan
	}
	var made ir.Value
	err := fn.edit(func(*ir.Func) error {
		made = p.plan.Commit()
		return nil
	})
	if err != nil {
		return Value{}, err
	}
	p.series.last = fn.now()
	return fn.value(made), nil
}
