package bindings

import (
	"errors"
	"slices"

	"go.starlark.net/starlark"

	"scevscript/engine"
)

const expansionParameters = `before, mode = "canonical", post_inc = [], reuse = True, hoist = None, type = None, name = "", target = None)`

func declareExpander(r *registry) {
	r.module("expander", "Turns expressions into instructions: plan, then commit. Whatever a policy chooses, the function stays "+
		"valid and computes the same.")
	r.function("expander.plan(e, "+expansionParameters,
		"A `plan` for computing `e` just before the instruction `before`; for a phi or an exception pad, at the nearest point that "+
			"dominates it. `mode` is `\"canonical\"` (from one counter for each loop), `\"literal\"` (a phi for each recurrence) or "+
			"`\"lsr\"` (literal, but from an existing phi with the same step). Recurrences of the loops in `post_inc` come from an "+
			"increment. Without `reuse`, everything is built anew from the leaves. `hoist` is a policy: a function "+
			"`(step, positions)`, a bundled name, or a file that defines `hoist`. `type` is what a typed pointer is cast to, `name` "+
			"a hint for the result, and `target` prices the steps. Planning never edits.",
		func(c *call) (any, error) { return c.plan() })
	r.function("expander.expand(e, "+expansionParameters, "Plans and commits, and returns the value. It fails with the plan's `why`.",
		func(c *call) (any, error) {
			p, err := c.plan()
			if err != nil {
				return nil, err
			}
			return p.Commit()
		})
	r.function("expander.check(conditions, "+expansionParameters,
		"A `plan` for an `i1` that is true when all of a list of `i1` expressions are. It is never poison, so it is safe to branch on.",
		func(c *call) (any, error) {
			var conditions []engine.Expr
			before, options, err := c.expansion(&conditions)
			if err != nil {
				return nil, err
			}
			return engine.PlanCheck(conditions, before, options)
		})
	r.function(`passes.expand_recurrences(mode = "canonical", reuse = True, hoist = None)`, "The pass that replaces each recurrence "+
		"in a loop by its own expansion. It is a quick way to see what a policy does. The parameters are as for `expander.plan`.",
		expandRecurrences)
	method1(r, "normalize(loops)", "The expression with the recurrences of these loops one iteration back: what their phis must hold "+
		"for it to come from their increments.", func(e engine.Expr, loops []engine.Loop) (engine.Expr, error) { return e.Normalize(loops...) })
	method1(r, "denormalize(loops)", "The inverse of `normalize`.",
		func(e engine.Expr, loops []engine.Loop) (engine.Expr, error) { return e.Denormalize(loops...) })
	declarePlan(r)
	declareStep(r)
	declarePosition(r)
	declareVersions(r)
}

func (c *call) plan() (*engine.Plan, error) {
	var e engine.Expr
	before, options, err := c.expansion(&e)
	if err != nil {
		return nil, err
	}
	return e.Plan(before, options)
}

// expansion unpacks what is to be expanded, and then expansionParameters.
func (c *call) expansion(what any) (before engine.Value, options engine.ExpandOptions, err error) {
	mode, reuse := "canonical", true
	var hoist, typ, target starlark.Value
	if err = c.unpack(what, &before, &mode, &options.PostInc, &reuse, &hoist, &typ, &options.Name, &target); err != nil {
		return before, options, err
	}
	options.Fresh = !reuse
	if options.Type, err = toType(before.Function().Module(), typ); err != nil {
		return before, options, err
	}
	if options.Mode, err = expandMode(mode); err != nil {
		return before, options, err
	}
	if options.Target, err = c.target(target); err != nil {
		return before, options, err
	}
	options.Hoist, err = c.policy(hoist)
	return before, options, err
}

func expandRecurrences(c *call) (_ any, err error) {
	mode, reuse := "canonical", true
	var hoist starlark.Value
	if err := c.unpack(&mode, &reuse, &hoist); err != nil {
		return nil, err
	}
	options := engine.ExpandOptions{Fresh: !reuse}
	if options.Mode, err = expandMode(mode); err != nil {
		return nil, err
	}
	if options.Hoist, err = c.policy(hoist); err != nil {
		return nil, err
	}
	return engine.ExpandRecurrences(options), nil
}

func expandMode(name string) (engine.ExpandMode, error) {
	names := []string{engine.Canonical: "canonical", engine.Literal: "literal", engine.LSRMode: "lsr"}
	return engine.ExpandMode(max(0, slices.Index(names, name))), checkChoice("mode", name, names)
}

func declarePlan(r *registry) {
	handle[*engine.Plan](r, "plan", "An expansion that has not changed the function yet.")
	field(r, "legal", "Whether it can be committed.", (*engine.Plan).Legal)
	field(r, "why", "If it cannot, a stable code: `not-available`, `outside-loop`, `no-position`, `unsafe-read`, `wrong-type` or `too-deep`. Else None.",
		func(p *engine.Plan) any { return orNone(p.Why()) })
	field(r, "cost", "What its steps cost on the target, in instructions.", (*engine.Plan).Cost)
	field(r, "steps", "The instructions that it would add, operands first.", (*engine.Plan).Steps)
	method0(r, "explain()", "Why it is not legal, or else where each step goes and why it could go no further.",
		func(p *engine.Plan) (string, error) { return p.Explain(), nil })
	method0(r, "commit()", "Adds the instructions, and returns the value. Committing one plan never invalidates another; after any "+
		"other edit it fails.", (*engine.Plan).Commit)
}

func declareVersions(r *registry) {
	method(r, "version(conditions = None, hoist = None)", "Copies the loop, and runs the copy when all of a list of `i1` expressions "+
		"hold on entry. They default to those of `conditional`, whose count the copy then has exactly. Returns `versions`.", versionLoop)
	record[engine.Versions](r, "versions", "The two copies of a versioned loop.")
	field(r, "check", "The `i1` that chooses between them.", func(v engine.Versions) engine.Value { return v.Check })
	field(r, "guarded", "The loop that runs when the conditions hold.", func(v engine.Versions) engine.Loop { return v.Guarded })
	field(r, "fallback", "The original loop, which runs otherwise.", func(v engine.Versions) engine.Loop { return v.Fallback })
}

func versionLoop(c *call, l engine.Loop) (any, error) {
	var given *[]engine.Expr
	var hoist starlark.Value
	if err := c.unpack(&given, &hoist); err != nil {
		return nil, err
	}
	if given == nil {
		conditional, err := l.Conditional()
		if err != nil {
			return nil, err
		}
		if conditional == nil {
			return nil, errors.New(l.String() + " has no conditional count; give the conditions to test")
		}
		given = &conditional.Conditions
	}
	policy, err := c.policy(hoist)
	if err != nil {
		return nil, err
	}
	return l.Version(*given, engine.ExpandOptions{Hoist: policy, Name: "check"})
}
