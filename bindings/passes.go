package bindings

import (
	"fmt"

	"go.starlark.net/starlark"

	"scevscript/engine"
)

func declarePasses(r *registry) {
	r.module("passes", "Transformations, and orders of them. A pipeline is a list whose items are configured passes, functions "+
		"that are called for each function of the module, and strings in the notation of `passes.parse`. One item may stand alone.")
	r.function("passes.run(subject, pipeline, target = None, verify_each = False, print_changed = False, time_passes = False, "+
		"limit = None, after = None, remarks = True)",
		"Runs a pipeline on a module or a function, and returns the remarks, unless `remarks` is False. A pass that fails or is "+
			"interrupted is rolled back. `print_changed` and `time_passes` write diffs and times to standard error. `limit` allows only "+
			"the first so many transformations, and lists them there. `after` is called with each `pass_result`.", runPasses)
	r.function("passes.parse(text, hoist = None, opt = None, before = None)",
		"The passes of a text such as `licm,repeat(indvars,dce),opt(instcombine),loop-data-prefetch<distance=400>,mine.star`. "+
			"A file defines `transform(f)` or `run(m)`, whose further parameters are its options. LLVM's adaptors, such as `loop(...)`, are accepted. "+
			"`hoist` goes to every pass that takes a policy. `opt(text, args)` stands in for the installed `opt`, and returns the new text. "+
			"`before(name, options)` sees each built-in pass with a dict of its options, and returns a pipeline to put before it.", parsePasses)
	r.function(fmt.Sprintf("passes.repeat(pipeline, rounds = %d)", engine.DefaultRounds),
		"A pass that repeats a pipeline until it changes nothing, or leaves the remark `not-stable` when the rounds are spent.", repeatPasses)
	function1(r, "passes.opt(pipeline)", "A pass that hands the module to the installed `opt`, with this text for `-passes`, "+
		"and reads the result back. Words that begin with `-` are flags of `opt`. Older handles into the module then fail.",
		func(pipeline string) (any, error) { return r.host.optPass(pipeline, nil), nil })
	function1(r, "passes.on_module(function)", "A pass that calls `function` once, with the whole module.",
		func(fn starlark.Callable) (any, error) { return r.host.modulePass(fn.Name(), fn), nil })
	r.function("passes.bisect(module, pipeline, good, target = None)",
		"Finds the first transformation after which `good(copy)` is False, on copies of the module. Returns a struct of its "+
			"`number`, the `total` and its `remark`, or None if the whole pipeline is good.", bisectPasses)
	declarePassRecords(r)
}

func declarePassRecords(r *registry) {
	handle[engine.Pass](r, "pass", "One step of a pipeline.")
	field(r, "name", "Its name in remarks and errors.", engine.Pass.Name)

	record[engine.Remark](r, "remark", "What a pass did to a loop or a function, or why it did nothing. It prints as one line.")
	field(r, "pass_name", "The pass that left it.", func(x engine.Remark) string { return x.Pass })
	field(r, "function", "The function's name, or None.", func(x engine.Remark) any { return orNone(x.Function) })
	field(r, "loop", "The name of the loop's header, or None.", func(x engine.Remark) any { return orNone(x.Loop) })
	field(r, "location", "Where that is in the source, or None.", func(x engine.Remark) any { return orNone(x.Location) })
	field(r, "changed", "Whether the pass changed something.", func(x engine.Remark) bool { return x.Changed })
	field(r, "code", "A short, stable code for the change or the reason.", func(x engine.Remark) string { return x.Code })
	field(r, "message", "The same in words.", func(x engine.Remark) string { return x.Message })

	record[engine.PassResult](r, "pass_result", "One run of one pass.")
	field(r, "name", "The pass's name.", func(x engine.PassResult) string { return x.Pass })
	field(r, "seconds", "The time it took.", func(x engine.PassResult) float64 { return x.Time.Seconds() })
	field(r, "changed", "The names of the functions that it edited.", changedFunctions)
	field(r, "diff", "Its edits, as a unified diff of each function.", passDiff)
}

// pipeline converts a script's list of passes, or a single one.
func (c *call) pipeline(v starlark.Value) ([]engine.Pass, error) {
	items := []starlark.Value{v}
	if iterable, ok := v.(starlark.Iterable); ok {
		if err := c.fromValue(iterable, &items); err != nil {
			return nil, err
		}
	}
	var pipeline []engine.Pass
	for _, item := range items {
		if p, ok := as[engine.Pass](item); ok {
			pipeline = append(pipeline, p)
		} else if text, ok := starlark.AsString(item); ok {
			parsed, err := pipelineParser{call: c}.list(text, 0)
			if err != nil {
				return nil, err
			}
			pipeline = append(pipeline, parsed...)
		} else if fn, ok := item.(starlark.Callable); ok {
			pipeline = append(pipeline, c.functionPass(fn.Name(), fn))
		} else {
			return nil, wrongType(item, "a pass, its name or a function")
		}
	}
	return pipeline, nil
}

func (h *Host) functionPass(name string, fn starlark.Callable) engine.Pass {
	return engine.FunctionPass(name, func(f engine.Function) error { return h.callback(fn, nil, f) })
}

func (h *Host) modulePass(name string, fn starlark.Callable) engine.Pass {
	return engine.ModulePass(name, func(m *engine.Module) error { return h.callback(fn, nil, m) })
}

func parsePasses(c *call) (any, error) {
	p := pipelineParser{call: c}
	var text string
	if err := c.unpack(&text, &p.hoist, &p.opt, &p.before); err != nil {
		return nil, err
	}
	if _, err := c.policy(p.hoist); err != nil { // even if no pass would use it
		return nil, err
	}
	return p.list(text, 0)
}

func repeatPasses(c *call) (any, error) {
	var items starlark.Value
	rounds := engine.DefaultRounds
	if err := c.unpack(&items, &rounds); err != nil {
		return nil, err
	}
	if rounds < 1 {
		return nil, fmt.Errorf("rounds must be at least 1, not %d", rounds)
	}
	pipeline, err := c.pipeline(items)
	return engine.Repeat(rounds, pipeline...), err
}

func runPasses(c *call) (any, error) {
	var subject, items, target starlark.Value
	var options engine.RunOptions
	watch, remarks := passWatcher{Host: c.Host}, true
	err := c.unpack(&subject, &items, &target, &options.VerifyEach, &watch.printChanged, &watch.timePasses, &watch.limit, &watch.after, &remarks)
	if err != nil {
		return nil, err
	}
	pipeline, err := c.pipeline(items)
	if err != nil {
		return nil, err
	}
	if options.Target, err = c.target(target); err != nil {
		return nil, err
	}
	if watch.limit != nil && *watch.limit < 0 {
		return nil, fmt.Errorf("limit must not be negative, but is %d", *watch.limit)
	}
	options.NoRemarks = !remarks
	watch.install(&options)
	defer watch.printTimes()
	if m, ok := as[*engine.Module](subject); ok {
		return m.Run(options, pipeline...)
	}
	if f, ok := as[engine.Function](subject); ok {
		return f.Run(options, pipeline...)
	}
	return nil, fmt.Errorf("for parameter subject: %w", wrongType(subject, "a module or a function"))
}

func bisectPasses(c *call) (any, error) {
	var m *engine.Module
	var items, target starlark.Value
	var good starlark.Callable
	if err := c.unpack(&m, &items, &good, &target); err != nil {
		return nil, err
	}
	pipeline, err := c.pipeline(items)
	if err != nil {
		return nil, err
	}
	var options engine.RunOptions
	if options.Target, err = c.target(target); err != nil {
		return nil, err
	}
	culprit, err := m.Bisect(options, func(m *engine.Module) (ok bool, err error) {
		err = c.callback(good, &ok, m)
		return ok, err
	}, pipeline...)
	if culprit == nil {
		return nil, err
	}
	return fields{"number": culprit.Number, "total": culprit.Total, "remark": culprit.Remark}, nil
}
