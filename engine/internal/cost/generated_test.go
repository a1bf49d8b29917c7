package cost

import (
	"context"
	"flag"
	"testing"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/gen"
	"scevscript/engine/internal/interp"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/irtext"
	"scevscript/engine/internal/irtext/irtest"
	"scevscript/engine/internal/memory"
	"scevscript/engine/internal/poly"
	"scevscript/engine/internal/scev"
	"scevscript/engine/internal/ssa"
)

var (
	firstSeed = flag.Uint64("seed", 0, "the first random program")
	programs  = flag.Uint64("programs", 200, "how many random programs to try")
)

// A module is a Program whose bodies have all been parsed.
type module struct {
	*memory.Program
	ctx context.Context
}

func (module) Load(f *ir.Func) (bool, error) { return flow.Analyze(f).NumLoops() > 0, nil }

func (m module) Evolution(f *ir.Func) (*scev.Analysis, error) {
	return scev.Analyze(m.ctx, f, flow.Analyze(f), scev.Options{Program: m.Program, Trust: memory.Informed})
}

// costOf returns the module of some text, with its variables promoted, and the cost of one function.
func costOf(t *testing.T, text, function string) (*ir.Module, *Cost) {
	t.Helper()
	m := irtest.Parse(t, text)
	for _, f := range m.Funcs {
		ssa.Promote(f, flow.Analyze(f))
	}
	c, err := New(module{memory.NewProgram(m, func(*ir.Func) error { return nil }), t.Context()}).Of(m.Func(function))
	if err != nil {
		t.Fatal(err)
	}
	return m, c
}

// The programs count their own steps. The only memory that their bounds can read is @m, which starts as the second argument.
func TestNoRunTakesMoreStepsThanItsBound(t *testing.T) {
	var bounded, recursive, reading, reached uint64
	for seed := *firstSeed; seed < *firstSeed+*programs; seed++ {
		m, c := costOf(t, gen.CShaped(seed, seed%3 == 0), "f")
		if !c.Steps.Named {
			continue
		}
		machine, isRecursive, reads, isReached := interp.New(t.Context(), m, interp.Options{Steps: 20_000}), uint64(0), uint64(0), uint64(0)
		for _, link := range c.Steps.Chain {
			if link.Callee == "f" {
				isRecursive = 1
			}
		}
		for _, a := range []int64{-3, -1, 0, 1, 2, 3, 5, 8, 13, 127} {
			for _, b := range []int64{-2, 0, 1, 2, 5, 8, 21} {
				args := []apint.Int{apint.New(a), apint.New(b)}
				run := machine.Run(m.Func("run"), args)
				bound, ok := c.Steps.Written.Eval(func(v *poly.Atom) (apint.Int, bool) {
					input := termOf(v)
					if input.kind == load {
						reads = 1
						return args[1].Wrap(input.bits, input.signed), !input.isPointer()
					}
					return args[input.param].Wrap(input.bits, input.signed), true
				})
				if run.Status != interp.Returned || !ok {
					continue
				}
				if bound.Less(run.Value.Bits) {
					t.Fatalf("seed %d: f(%d, %d) takes %s steps, but %s is %s\n%s%s", seed, a, b, run.Value.Bits,
						c.Steps.Written.Format(Name), bound, irtext.Function(m.Func("f")), irtext.Function(m.Func("g")))
				} else if bound.Eq(run.Value.Bits) && bound.BitLen() > 2 {
					isReached = 1
				}
			}
		}
		bounded, recursive, reading, reached = bounded+1, recursive+isRecursive, reading+reads, reached+isReached
	}
	t.Logf("%d programs have a bound: %d recursive, %d that read memory, %d that a run reaches", bounded, recursive, reading, reached)
	if bounded < *programs/4 || min(recursive, reading, reached) < *programs/100 {
		t.Error("too few bounds were put to the test")
	}
}
