package bindings

import (
	"fmt"
	"slices"
	"strings"

	"go.starlark.net/starlark"

	"scevscript/engine"
)

// policyCalls counts the questions put to a host's policies, and those that had more than one answer.
type policyCalls struct{ asked, choices int }

// policy returns the hoisting policy that a script's argument names. An absent argument gives nil.
func (c *call) policy(v starlark.Value) (engine.Policy, error) {
	if v == nil {
		return nil, nil
	}
	hoist, err := c.policyFunction(v)
	if err != nil {
		return nil, err
	}
	host := c.Host
	return func(step engine.Step, positions []engine.Position) (int, error) {
		host.policyCalls.asked++
		if len(positions) > 1 {
			host.policyCalls.choices++
		}
		var returned starlark.Value
		if err := host.callback(hoist, &returned, step, positions); err != nil {
			return 0, err
		}
		chosen, _ := as[engine.Position](returned)
		if i := slices.Index(positions, chosen); i >= 0 {
			return i, nil
		}
		return 0, fmt.Errorf("%s returned %s for the step `%s`, but must return one of its positions", describeCallable(hoist), returned, step)
	}, nil
}

func (c *call) policyFunction(v starlark.Value) (starlark.Callable, error) {
	if hoist, ok := v.(starlark.Callable); ok {
		return hoist, nil
	}
	path, ok := starlark.AsString(v)
	if !ok {
		return nil, wrongType(v, "a policy: a function, a bundled name or a file")
	}
	if policy := c.options.Policies[path]; policy != nil {
		return c.goPolicy(identifier(path), policy), nil
	}
	globals, err := c.loadBundled("policy", "policies", path)
	if err != nil {
		return nil, err
	}
	if hoist, ok := globals["hoist"].(starlark.Callable); ok {
		return hoist, nil
	}
	return nil, fmt.Errorf("%s must define hoist(step, positions)", path)
}

// loadBundled loads a file, or for a bare name the bundled one of that name in folder.
func (c *call) loadBundled(what, folder, path string) (starlark.StringDict, error) {
	if !strings.ContainsAny(path, "./") {
		if err := checkChoice(what, path, c.libraryNames(folder)); err != nil {
			return nil, err
		}
		path = folder + "/" + path + ".star"
	}
	return c.loadFile(path)
}

func declareStep(r *registry) {
	r.function("expander.policy_calls()", "A struct of how often policies have been `asked` so far, and in how many of those calls "+
		"they had `choices`: more than one position.", func(c *call) (any, error) {
		return fields{"asked": c.policyCalls.asked, "choices": c.policyCalls.choices}, c.unpack()
	})

	type step = engine.Step
	record[step](r, "step", "One new instruction of a plan.")
	field(r, "opcode", "Its operation, as in IR text; for an intrinsic the short name, such as `umin`.", func(s step) string { return s.Opcode })
	field(r, "type", "The type of its result.", func(s step) engine.Type { return s.Type })
	field(r, "expr", "The expression that it computes.", func(s step) engine.Expr { return s.Expr })
	field(r, "operands", "Its operands, each an `operand`. A phi has its start and its step.", func(s step) []engine.StepOperand { return s.Operands })
	field(r, "cost", "What it costs on the target, in instructions.", func(s step) int { return s.Cost })
	field(r, "can_trap", "Whether it divides, and is safe only because of what is known at its legal positions.",
		func(s step) bool { return s.CanTrap })
	field(r, "use", "The instruction before which the whole expression is wanted.", func(s step) engine.Value { return s.Use })
	field(r, "post_inc", "Whether that use is post-increment.", func(s step) bool { return s.PostInc })
	field(r, "position", "Where it goes. None while the policy is being asked.", func(s step) engine.Position { return s.Position })
	field(r, "refusals", "The positions that were not legal for it, outermost first.", func(s step) []engine.Refusal { return s.Refusals })

	type operand = engine.StepOperand
	record[operand](r, "operand", "What a step computes from: an existing value, or the result of an earlier step.")
	field(r, "value", "The existing value, or None.", func(o operand) engine.Value { return o.Value })
	field(r, "step", "The index of the earlier step, or None.", func(o operand) any {
		if o.Step < 0 {
			return nil
		}
		return o.Step
	})
	field(r, "expr", "Its expression.", func(o operand) engine.Expr { return o.Expr })

	type refusal = engine.Refusal
	record[refusal](r, "refusal", "A position that was not legal for a step.")
	field(r, "position", "The position.", func(f refusal) engine.Position { return f.Position })
	field(r, "why", "`operand-later`, or `unguarded` for a division that would pass its test.", func(f refusal) string { return f.Why })
	field(r, "operand", "The operand that does not exist there, or the divisor.", func(f refusal) operand { return f.Operand })
	method0(r, "explain()", "The reason in words.", func(f refusal) (string, error) { return f.String(), nil })
}

func declarePosition(r *registry) {
	type position = engine.Position
	handle[position](r, "position", "A place for a step: at the use, or at the end of the block before one of the loops around it.")
	field(r, "block", "Its block.", position.Block)
	field(r, "before", "The instruction that follows it.", position.Before)
	field(r, "loop", "The innermost loop around it, or None.", position.Loop)
	field(r, "depth", "The number of loops around it.", position.Depth)
	query(r, "frequency", "An estimate of how often it is passed in one call, from branch weights where there are any.", position.Frequency)
	query(r, "live", "The values that are live there.", position.Live)
	query(r, "pressure", "The most integers and pointers that are live at once in the loops between it and the use, counting what has "+
		"been hoisted already. It is 0 at the use. A step placed here adds one.", position.Pressure)
	field(r, "registers", "The number of general registers on the target.", position.Registers)
}
