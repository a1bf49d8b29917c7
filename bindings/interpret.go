package bindings

import (
	"cmp"
	"math/big"
	"strconv"

	"go.starlark.net/starlark"

	"scevscript/engine"
)

// What a script gets when it leaves the inputs to the engine.
const (
	defaultInputs    = 256
	defaultScenarios = 64
	sweepSteps       = 100_000
)

func declareRunning(r *registry) {
	method(r, "interpret(args = [], steps = 10000000, stubs = False)",
		"Runs one call, with a number for each parameter. A pointer is a byte offset into a buffer of small "+
			"numbers, which all but `noalias` parameters share. With `stubs`, an unknown function without a body "+
			"changes no memory and returns a small number. Returns an `execution`.", runFunction)
	method(r, "inputs(count = 256, seed = 1)",
		"Up to `count` argument lists: all that there are, or else a sample that favours edge cases.", makeInputs)
	method(r, "compare(replacement, inputs = None, steps = None, stubs = True, scenarios = None)",
		"Runs this function and a replacement, usually from a transformed clone, and returns a `comparison`. Poison here "+
			"allows any value there, and undefined behaviour allows anything. Without `inputs`, it tries `inputs()`, "+
			"for 100,000 steps each. Then come `scenarios`, which also vary memory, poison and what unknown functions do: by default "+
			"128, or none if `inputs` are given.", compareFunctions)

	record[engine.Execution](r, "execution", "What one run of a function did.")
	field(r, "status", "One of `returned`, `exited`, `threw`, `endless` (it provably repeats for ever), `undefined`, `stopped` "+
		"(at a limit) and `unsupported`.", func(e engine.Execution) string { return e.Status })
	field(r, "result", "The signed int or the float that was returned, a string for `poison` or an aggregate, or None.",
		func(e engine.Execution) any { return toNumber(e.Result) })
	field(r, "why", "What ended it, or None if it returned.", func(e engine.Execution) any { return orNone(e.Why) })
	field(r, "at", "The instruction that ended it, or None.", func(e engine.Execution) engine.Value { return e.At })
	field(r, "instructions", "How many were executed, not counting phis.", func(e engine.Execution) int { return e.Instructions })
	field(r, "output", "What it printed.", func(e engine.Execution) string { return e.Output })
	field(r, "memory", "A digest of the globals, buffers and heap objects that it changed.",
		func(e engine.Execution) string { return strconv.FormatUint(e.Memory, 16) })

	record[engine.Comparison](r, "comparison", "Whether one function may replace another, on the inputs that were tried.")
	field(r, "difference", "What the replacement did that the original may not, or None.",
		func(c engine.Comparison) any { return orNone(c.Difference) })
	field(r, "args", "The arguments on which they differ, or None.", func(c engine.Comparison) any { return toNumbers(c.Args) })
	field(r, "given", "All that they differ on, where that is more than `args`: poison, memory, and what calls do.",
		func(c engine.Comparison) []string { return c.Given })
	field(r, "reached", "The blocks, of both functions and all that they call, that runs which agree reached.",
		func(c engine.Comparison) []engine.Block { return c.Reached })
	field(r, "unreached", "The blocks of the two functions that have no like in the other, and that no such run reached.",
		func(c engine.Comparison) []engine.Block { return c.Unreached })
	field(r, "same", "On how many inputs the original is defined and they agree.", func(c engine.Comparison) int { return c.Same })
	field(r, "skipped", "How many inputs say nothing, since the original is undefined or did not finish.",
		func(c engine.Comparison) int { return c.Skipped })
	field(r, "why_skipped", "How the first of those ended, or None.", func(c engine.Comparison) any { return orNone(c.WhySkipped) })
	field(r, "before", "The instructions that the original executed on the inputs where they agree.",
		func(c engine.Comparison) int { return c.Before })
	field(r, "after", "Those that the replacement executed.", func(c engine.Comparison) int { return c.After })
}

func runFunction(c *call, f engine.Function) (any, error) {
	var args []starlark.Value
	var opts engine.InterpretOptions
	if err := c.unpack(&args, &opts.Steps, &opts.Stubs); err != nil {
		return nil, err
	}
	return f.Interpret(toArguments(args), opts)
}

func makeInputs(c *call, f engine.Function) (any, error) {
	count, seed := defaultInputs, 1
	if err := c.unpack(&count, &seed); err != nil {
		return nil, err
	}
	inputs, err := f.Inputs(count, uint64(seed))
	lists := make([]any, len(inputs))
	for i, args := range inputs {
		lists[i] = toNumbers(args)
	}
	return lists, err
}

func compareFunctions(c *call, f engine.Function) (any, error) {
	var replacement engine.Function
	var given [][]starlark.Value
	opts, scenarios := engine.InterpretOptions{Stubs: true}, -1
	if err := c.unpack(&replacement, &given, &opts.Steps, &opts.Stubs, &scenarios); err != nil {
		return nil, err
	}
	t, err := newTrials(f, given, opts)
	if err != nil {
		return nil, err
	}
	if scenarios == -1 {
		scenarios = t.scenarios
	}
	return f.Test(replacement, t.inputs, scenarios, t.opts)
}

// trials are the runs that a script asks for.
type trials struct {
	inputs    []engine.Arguments
	scenarios int
	opts      engine.InterpretOptions
}

// unpackTrials reads the parameters inputs, steps and stubs.
func unpackTrials(c *call, f engine.Function) (trials, error) {
	var given [][]starlark.Value
	opts := engine.InterpretOptions{Stubs: true}
	if err := c.unpack(&given, &opts.Steps, &opts.Stubs); err != nil {
		return trials{}, err
	}
	return newTrials(f, given, opts)
}

func newTrials(f engine.Function, given [][]starlark.Value, opts engine.InterpretOptions) (t trials, err error) {
	t.opts = opts
	for _, args := range given {
		t.inputs = append(t.inputs, toArguments(args))
	}
	if given == nil {
		t.opts.Steps, t.scenarios = cmp.Or(t.opts.Steps, sweepSteps), defaultScenarios
		t.inputs, err = f.Inputs(defaultInputs, 1)
	}
	return t, err
}

// toArguments takes numbers, or strings that spell them.
func toArguments(values []starlark.Value) engine.Arguments {
	args := make(engine.Arguments, len(values))
	for i, v := range values {
		if text, ok := starlark.AsString(v); ok {
			args[i] = text
		} else {
			args[i] = v.String()
		}
	}
	return args
}

func toNumber(text string) any {
	if n, ok := new(big.Int).SetString(text, 10); ok {
		return n
	}
	if x, err := strconv.ParseFloat(text, 64); err == nil {
		return x
	}
	return orNone(text)
}

func toNumbers(args engine.Arguments) any {
	if args == nil {
		return nil
	}
	numbers := make([]any, len(args))
	for i, arg := range args {
		numbers[i] = toNumber(arg)
	}
	return numbers
}
