package bindings

import (
	"errors"
	"fmt"
	"slices"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"scevscript/engine"
)

const reduceParameters = "target = None, weights = None, trips = 12, order = None, solutions = 4, candidates = None, choose = None, hoist = None"

// orderedSolutions is how many solutions an order ranks, unless the script says.
const orderedSolutions = 16

func declareReduction(r *registry) {
	r.function("passes.loop_reduce("+reduceParameters+")", "Strength reduction, configured. `weights` is a dict that changes some of "+
		"`lsr.weights`. `trips` is the number of iterations expected of a loop with an unknown count. `candidates(plan)` returns the "+
		"candidates to allow, and may add affine recurrences of the loop to the list. `choose(plan)` returns one of `plan.solutions`, "+
		"of which there are `solutions` besides the untouched loop. `order` chooses by a key instead: it is a function of a solution, "+
		"or a file that defines `rank(solution)` and perhaps `weights`, or one of the bundled `llvm` and `fewest-registers`. "+
		"`hoist` places the code that runs before each loop.", func(c *call) (any, error) {
		options, err := c.reduceOptions()
		if err != nil {
			return nil, err
		}
		return engine.LoopReduce(options)
	})

	r.module("lsr", "What strength reduction would do, and why. Nothing here changes the module.")
	r.variable("lsr.weights", "The default weights of the parts of a `cost`.", func() any {
		weights := engine.DefaultReduceWeights()
		return settingsOf(&weights, weightSettings())
	})
	r.function("lsr.plan(loop, "+reduceParameters+")", "The `reduction` that `passes.loop_reduce` with these options would make of "+
		"a loop. It runs the pass on the whole function, so use `lsr.plans` for many loops.", planLoop)
	r.function("lsr.plans(function, "+reduceParameters+")", "A `reduction` for each of `function.loops`.", func(c *call) (any, error) {
		var f engine.Function
		options, err := c.reduceOptions(&f)
		if err != nil {
			return nil, err
		}
		return f.Reductions(options)
	})
	declareReductionPlan(r)
	declareReductionParts(r)
	declareReductionCost(r)
}

func planLoop(c *call) (any, error) {
	var l engine.Loop
	options, err := c.reduceOptions(&l)
	if err != nil {
		return nil, err
	}
	all, err := l.Function().Reductions(options)
	if err != nil {
		return nil, err
	}
	return all[slices.IndexFunc(all, func(r *engine.Reduction) bool { return r.Loop == l })], nil
}

func weightSettings() []setting[engine.ReduceWeights] {
	type T = engine.ReduceWeights
	return []setting[T]{
		{name: "instructions", at: func(w *T) any { return &w.Instructions }},
		{name: "multiplies", at: func(w *T) any { return &w.Multiplies }},
		{name: "fused", at: func(w *T) any { return &w.Fused }},
		{name: "indexed", at: func(w *T) any { return &w.Indexed }},
		{name: "spills", at: func(w *T) any { return &w.Spills }},
		{name: "registers", at: func(w *T) any { return &w.Registers }},
		{name: "variables", at: func(w *T) any { return &w.Variables }},
		{name: "setup", at: func(w *T) any { return &w.Setup }},
	}
}

// reduceOptions unpacks reduceParameters, after the given leading ones.
func (c *call) reduceOptions(leading ...any) (o engine.ReduceOptions, err error) {
	var target, order, hoist starlark.Value
	var changes map[string]starlark.Value
	var candidates, choose starlark.Callable
	if err := c.unpack(append(leading, &target, &changes, &o.Trips, &order, &o.Solutions, &candidates, &choose, &hoist)...); err != nil {
		return o, err
	}
	weights := engine.DefaultReduceWeights()
	o.Weights = &weights
	switch {
	case order != nil && choose != nil:
		return o, errors.New("give either order or choose, not both")
	case order != nil:
		err = c.applyOrder(&o, order)
	case choose != nil:
		o.Choose = c.chooseHook(choose)
	}
	if err != nil {
		return o, err
	}
	if candidates != nil {
		o.Candidates = c.candidatesHook(candidates)
	}
	if o.Target, err = c.target(target); err != nil {
		return o, err
	}
	if o.Hoist, err = c.policy(hoist); err != nil {
		return o, err
	}
	return o, configure(c.Host, o.Weights, weightSettings(), "weight", changes)
}

func (c *call) applyOrder(o *engine.ReduceOptions, order starlark.Value) error {
	rank, ok := order.(starlark.Callable)
	if !ok {
		name, ok := starlark.AsString(order)
		if !ok {
			return wrongType(order, "an order: a function, a bundled name or a file")
		}
		globals, err := c.loadBundled("order", "orders", name)
		if err != nil {
			return err
		}
		if rank, ok = globals["rank"].(starlark.Callable); !ok {
			return fmt.Errorf("%s does not define rank(solution)", name)
		}
		var weights map[string]starlark.Value
		if given := globals["weights"]; given != nil {
			err = c.fromValue(given, &weights)
		}
		if err = errors.Join(err, configure(c.Host, o.Weights, weightSettings(), "weight", weights)); err != nil {
			return fmt.Errorf("the weights of %s: %w", name, err)
		}
	}
	if o.Choose = c.rankHook(rank); o.Solutions == 0 {
		o.Solutions = orderedSolutions
	}
	return nil
}

// rankHook chooses the first solution with the least key.
func (h *Host) rankHook(rank starlark.Callable) func(*engine.Reduction) (int, error) {
	return func(r *engine.Reduction) (best int, err error) {
		keys := make([]starlark.Value, len(r.Solutions))
		for i, s := range r.Solutions {
			if err := h.callback(rank, &keys[i], s); err != nil {
				return 0, err
			}
			if less, err := starlark.Compare(syntax.LT, keys[i], keys[best]); err != nil {
				return 0, fmt.Errorf("%s must return keys that can be ordered: %w", describeCallable(rank), err)
			} else if less {
				best = i
			}
		}
		return best, nil
	}
}

func (h *Host) chooseHook(choose starlark.Callable) func(*engine.Reduction) (int, error) {
	return func(r *engine.Reduction) (int, error) {
		var chosen *engine.ReductionSolution
		if err := h.callback(choose, &chosen, r); err != nil {
			return 0, err
		}
		if i := slices.Index(r.Solutions, chosen); i >= 0 {
			return i, nil
		}
		return 0, fmt.Errorf("%s returned a solution of another loop", describeCallable(choose))
	}
}

func (h *Host) candidatesHook(candidates starlark.Callable) func(*engine.Reduction) ([]int, []engine.Expr, error) {
	return func(r *engine.Reduction) (veto []int, add []engine.Expr, err error) {
		var allowed []starlark.Value
		if err := h.callback(candidates, &allowed, r); err != nil {
			return nil, nil, err
		}
		kept := make([]bool, len(r.Candidates))
		for _, v := range allowed {
			if e, ok := as[engine.Expr](v); ok {
				add = append(add, e)
			} else if c, ok := as[engine.ReductionCandidate](v); ok && slices.Contains(r.Candidates, c) {
				kept[c.Index] = true
			} else {
				return nil, nil, fmt.Errorf("%s returned %s, which is neither one of the plan's candidates nor an expression",
					describeCallable(candidates), v)
			}
		}
		for i := range kept {
			if !kept[i] {
				veto = append(veto, i)
			}
		}
		return veto, add, nil
	}
}
