// Package interptest runs functions for the tests of other packages.
package interptest

import (
	"testing"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/interp"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/irtext"
)

// A sweep tries every input of a function with up to eight bits of parameters, and lets an 8-bit counter go round.
const (
	Inputs = 256
	Steps  = 10_000
)

// Args converts arguments to the interpreter's form.
func Args(args ...int64) []apint.Int {
	converted := make([]apint.Int, len(args))
	for i, arg := range args {
		converted[i] = apint.New(arg)
	}
	return converted
}

// Run calls f once.
func Run(t testing.TB, f *ir.Func, args ...int64) *interp.Result {
	return interp.New(t.Context(), f.Module, interp.Options{Stubs: true}).Run(f, Args(args...))
}

// Same fails the test unless after may replace before, on the given inputs or else on a sweep. It returns how many
// inputs could be compared, which is 0 if before is always undefined.
func Same(t testing.TB, before, after *ir.Func, inputs ...[]apint.Int) int {
	t.Helper()
	opts := interp.Options{Stubs: true}
	if inputs == nil {
		inputs, opts.Steps = interp.Inputs(before, Inputs, 1), Steps
	}
	c := interp.Compare(t.Context(), before, after, inputs, opts)
	if c.Difference != "" {
		t.Fatalf("on %v: %s\n%s\n%s", c.Args, c.Difference, irtext.Function(before), irtext.Function(after))
	}
	if c.Same == 0 && c.Skip.Status == interp.Unsupported {
		t.Fatalf("cannot run @%s: %v", before.Global.Name, c.Skip)
	}
	return c.Same
}
