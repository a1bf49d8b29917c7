package bindings

import (
	"go.starlark.net/starlark"

	"scevscript/engine"
)

func declareIndVars(r *registry) {
	r.function("passes.indvars(exit_values = True, exit_value_rule = None, widen = True, fold = True, flags = True, "+
		"exit_tests = True, merge = True, float_counters = True, delete_loops = True, hoist = None)",
		"The pass that simplifies induction variables. Each switch turns off one part. `exit_value_rule(candidate)` gets an "+
			"`exit_value` and returns whether to replace it. `hoist` is a policy, as for `expander.plan`.", indVars)

	record[engine.ExitValue](r, "exit_value", "A value that is used after its loop, and could be computed without the loop.")
	field(r, "loop", "The loop that is left.", func(v engine.ExitValue) engine.Loop { return v.Loop })
	field(r, "value", "The value in the loop.", func(v engine.ExitValue) engine.Value { return v.Value })
	field(r, "closed_form", "The expression that would replace it.", func(v engine.ExitValue) engine.Expr { return v.ClosedForm })
	field(r, "cost", "What the new instructions cost on the target.", func(v engine.ExitValue) int { return v.Cost })
	field(r, "divides", "Whether the closed form has a division that no shift can do.", func(v engine.ExitValue) bool { return v.Divides })
	field(r, "frees_loop", "Whether the loop can be deleted if all its exit values are replaced.",
		func(v engine.ExitValue) bool { return v.FreesLoop })
	field(r, "still_used", "Whether the loop computes the value anyway, for a store or a call.",
		func(v engine.ExitValue) bool { return v.StillUsed })
	field(r, "worthwhile", "What the default rule says.", func(v engine.ExitValue) bool { return v.Worthwhile })
}

func indVars(c *call) (any, error) {
	exitValues, widen, fold, flags, exitTests, merge, floatCounters, deleteLoops := true, true, true, true, true, true, true, true
	var rule starlark.Callable
	var hoist starlark.Value
	if err := c.unpack(&exitValues, &rule, &widen, &fold, &flags, &exitTests, &merge, &floatCounters, &deleteLoops, &hoist); err != nil {
		return nil, err
	}
	policy, err := c.policy(hoist)
	if err != nil {
		return nil, err
	}
	options := engine.IndVarsOptions{
		NoExitValues: !exitValues, NoWidening: !widen, NoFolding: !fold, NoFlags: !flags, NoExitTests: !exitTests,
		NoMerging: !merge, NoFloatCounters: !floatCounters, NoDeletion: !deleteLoops, Hoist: policy,
	}
	if host := c.Host; rule != nil {
		options.ExitValueRule = func(v engine.ExitValue) (replace bool, err error) {
			err = host.callback(rule, &replace, v)
			return replace, err
		}
	}
	return engine.IndVars(options), nil
}
