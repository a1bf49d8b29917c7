package engine

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"scevscript/engine/internal/expand"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/pass"
	"scevscript/engine/internal/target"
)

// An ExpandMode says how recurrences become instructions.
type ExpandMode = expand.Mode

// The modes.
const (
	Canonical ExpandMode = expand.Canonical // from one counter 0, 1, 2, ... for each loop
	Literal   ExpandMode = expand.Literal   // by a phi each
	LSRMode   ExpandMode = expand.LSR       // as Literal, but from an existing phi with the same step where there is one
)

// ExpandOptions shape an expansion. The zero value is canonical, reuses what exists and hoists as far as is legal.
type ExpandOptions struct {
	Mode ExpandMode
	// PostInc lists the loops whose recurrences are to come from an increment and not from a phi. The value is the same.
	PostInc []Loop
	// Fresh builds every operation and recurrence anew from the expression's leaves.
	Fresh  bool
	Hoist  Policy
	Type   Type    // the type of the result, if a typed pointer needs a cast
	Name   string  // a hint for the result's name
	Target *Target // prices the steps; by default the module's
}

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
}

// Plan works out how to compute e just before an instruction; for a phi or an exception pad, at the nearest point that
// dominates it. It edits nothing. An expression that cannot be placed there gives a plan that is not legal, not an error.
func (e Expr) Plan(before Value, options ExpandOptions) (_ *Plan, err error) {
	defer guard(&err)
	return planAt(before, []Expr{e}, options, func(_ *snapshot, ids []expr.Expr, r *expand.Request) error {
		r.Expr = ids[0]
		return nil
	})
}

// Expand plans and commits.
func (e Expr) Expand(before Value, options ExpandOptions) (Value, error) {
	p, err := e.Plan(before, options)
	if err != nil {
		return Value{}, err
	}
	return p.Commit()
}

// PlanCheck plans an i1 that is true when all the i1 conditions are. It is never poison, so it may be branched on.
func PlanCheck(conditions []Expr, before Value, options ExpandOptions) (_ *Plan, err error) {
	defer guard(&err)
	return planAt(before, conditions, options, func(s *snapshot, ids []expr.Expr, r *expand.Request) (err error) {
		r.Defined = true
		r.Expr, err = s.conjunction(ids)
		return err
	})
}

func (s *snapshot) conjunction(conditions []expr.Expr) (expr.Expr, error) {
	for _, c := range conditions {
		if s.X.Type(c) != ir.I1 {
			return expr.None, fmt.Errorf("a condition must be an i1, which %s is not", s.String(c))
		}
	}
	return expand.All(s.X, conditions), nil
}

func planAt(before Value, es []Expr, options ExpandOptions, complete func(*snapshot, []expr.Expr, *expand.Request) error) (*Plan, error) {
	if err := before.Err(); err != nil {
		return nil, err
	}
	at, err := before.fn.ownInstruction(before)
	if err != nil {
		return nil, err
	}
	series, err := before.fn.seriesFor(es, at)
	if err != nil {
		return nil, err
	}
	s, x := series.s, series.expander
	ids, r, err := s.request(es, options)
	if err == nil {
		err = complete(s, ids, &r)
	}
	if err != nil {
		return nil, err
	}
	r.Before = at
	defer func(outer *Target) { x.Target = outer }(x.Target) // a policy may itself plan
	if options.Target != nil {
		x.Target = options.Target
	}
	plan := x.Plan(r)
	if plan.Err != nil {
		return nil, plan.Err
	}
	return &Plan{series: series, s: s, plan: plan}, nil
}

// seriesFor returns the series that the function is in, with an analysis that knows es and at. Commits only add, so
// the analysis that a series has will do for what it knew, which keeps a run of expansions linear.
func (fn *function) seriesFor(es []Expr, at ir.Value) (*planSeries, error) {
	series := fn.plans
	continues := series != nil && series.last == fn.now()
	if continues && len(es) == 1 && es[0].s == series.s && series.s.G.Position(at) != 0 {
		return series, nil
	}
	s, err := fn.analysis()
	switch {
	case err != nil:
		return nil, err
	case !continues:
		fn.plans = &planSeries{fn.now(), s, fn.newExpander(s)}
	case s != series.s:
		series.s, series.expander = s, series.expander.Successor(s.Analysis)
	}
	return fn.plans, nil
}

func (fn *function) newExpander(s *snapshot) *expand.Expander {
	t, _ := target.ForTriple(fn.ir.Module.Triple)
	return expand.New(s.Analysis, expand.Options{Target: t, ProveFlags: true})
}

// request converts all but the expression and the place.
func (s *snapshot) request(es []Expr, options ExpandOptions) (ids []expr.Expr, r expand.Request, err error) {
	r = expand.Request{Mode: options.Mode, Fresh: options.Fresh, Name: options.Name, Policy: s.hoistPolicy(options.Hoist), Explain: true}
	if r.Mode > LSRMode {
		return nil, r, fmt.Errorf("there is no expansion mode %d", r.Mode)
	}
	if options.Target != nil {
		if err := options.Target.Validate(); err != nil {
			return nil, r, err
		}
	}
	if !options.Type.IsZero() {
		if r.Type, err = s.fn.module.ownType(options.Type); err != nil {
			return nil, r, err
		}
	}
	for _, l := range options.PostInc {
		id, err := s.loopOf(l)
		if err != nil {
			return nil, r, err
		}
		r.PostInc = append(r.PostInc, id)
	}
	ids = make([]expr.Expr, len(es))
	for i, e := range es {
		if ids[i], err = s.intern(e); err != nil {
			return nil, r, err
		}
	}
	return ids, r, nil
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
			s.String(p.Culprit), use.Text())
	case expand.WrongType:
		m := s.fn.module
		return fmt.Sprintf("the expression has type %s, and no pointer cast gives %s", m.typ(s.X.Type(p.Culprit)), m.typ(p.Request.Type))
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

// ExpandRecurrences returns the pass that replaces each recurrence in a loop by its own expansion. Of the options it
// reads Mode, Fresh and Hoist.
func ExpandRecurrences(options ExpandOptions) Pass {
	return newPassFor(func(fn *function) pass.Pass {
		return expand.Pass(expand.PassOptions{Mode: options.Mode, Fresh: options.Fresh, Policy: fn.hoistPolicy(options.Hoist)})
	})
}
