package engine

import (
	"fmt"
	"slices"

	"scevscript/engine/internal/expand"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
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

// patientAnalyses is how many analyses a series takes that can be revised, before it takes a complete one.
const patientAnalyses = 3

// seriesFor returns the series that the function is in, with an analysis that knows es and at. A short series, as between
// other edits, has the analysis revised after each commit. A long one completes it: commits only add, so it will then
// do for what it knew. Either way a run of expansions is linear.
func (fn *function) seriesFor(es []Expr, at ir.Value) (*planSeries, error) {
	series := fn.plans
	continues := series != nil && series.last == fn.now()
	if continues && series.complete && series.s.G.Position(at) != 0 && !slices.ContainsFunc(es, series.s.isNewTo) {
		return series, nil
	}
	s, err := fn.analysis()
	switch {
	case err != nil:
		return nil, err
	case !continues:
		var earlier *expand.Expander
		if series != nil {
			earlier = series.expander
		}
		fn.plans = &planSeries{last: fn.now(), s: s, expander: expand.NewUntilEdit(s.Analysis, fn.expandOptions(), earlier)}
	case s != series.s:
		if series.analyses++; series.analyses >= patientAnalyses {
			s.Complete()
			series.complete = true
		}
		series.s, series.expander = s, series.expander.Successor(s.Analysis)
	}
	return fn.plans, nil
}

// isNewTo reports whether e speaks of an instruction that was added after s was complete, or of another function.
func (s *snapshot) isNewTo(e Expr) bool {
	if e.s == s || e.IsZero() {
		return false
	}
	return e.s.fn.ir != s.F || e.s.X.Depth(e.id) > maxExprDepth || e.s.X.Any(e.id, func(part expr.Expr) bool {
		v := e.s.X.Value(part)
		return s.F.IsInstr(v) && s.G.Position(v) == 0
	})
}

func (fn *function) expandOptions() expand.Options {
	t, _ := target.ForTriple(fn.ir.Module.Triple)
	return expand.Options{Target: t, ProveFlags: true, MayCall: true}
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
	if r.PostInc, err = s.loopsOf(options.PostInc); err != nil {
		return nil, r, err
	}
	ids = make([]expr.Expr, len(es))
	for i, e := range es {
		if ids[i], err = s.intern(e); err != nil {
			return nil, r, err
		}
	}
	return ids, r, nil
}

func (s *snapshot) loopsOf(loops []Loop) (ids []flow.Loop, err error) {
	ids = make([]flow.Loop, len(loops))
	for i, l := range loops {
		if ids[i], err = s.loopOf(l); err != nil {
			return nil, err
		}
	}
	return ids, nil
}

// Normalize returns e with the recurrences of the given loops one iteration back: what their phis must hold for e to
// come from their increments.
func (e Expr) Normalize(loops ...Loop) (Expr, error) { return e.shift(loops, expand.Normalize) }

// Denormalize is the inverse of [Expr.Normalize].
func (e Expr) Denormalize(loops ...Loop) (Expr, error) { return e.shift(loops, expand.Denormalize) }

func (e Expr) shift(loops []Loop, move func(*expr.Arena, expr.Expr, []flow.Loop) expr.Expr) (Expr, error) {
	return askExpr(e, func(s *snapshot, id expr.Expr) (Expr, error) {
		ids, err := s.loopsOf(loops)
		if err != nil {
			return Expr{}, err
		}
		return s.expr(move(s.X, id, ids)), nil
	})
}
