// Package checktest tests the analysis of a function against the interpreter, for the tests of other packages.
package checktest

import (
	"testing"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/check"
	"scevscript/engine/internal/claim"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/interp"
	"scevscript/engine/internal/interp/interptest"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/irtext"
	"scevscript/engine/internal/memory"
	"scevscript/engine/internal/scev"
)

// Analyze analyses f or fails the test.
func Analyze(t testing.TB, f *ir.Func) *scev.Analysis {
	t.Helper()
	a, err := scev.Analyze(t.Context(), f, flow.Analyze(f), scev.Options{Program: memory.NewProgram(f.Module, (*ir.Func).Load)})
	if err != nil {
		t.Fatal(err)
	}
	return a
}

// Claims fails the test if anything that the analysis says of f is refuted, on the given inputs or else on a sweep.
// It returns how many claims the runs tested, which is 0 if f is always undefined.
func Claims(t testing.TB, f *ir.Func, inputs ...[]apint.Int) int {
	t.Helper()
	opts := interp.Options{Stubs: true}
	if inputs == nil {
		inputs, opts.Steps = interp.Inputs(f, interptest.Inputs, 1), interptest.Steps
	}
	report := check.One(t.Context(), claim.All(Analyze(t, f)), inputs, opts)
	if refuted := report.Refuted(); refuted != nil {
		first := refuted[0]
		t.Fatalf("%d claims are refuted; first, that %s: on %v %s\n%s",
			len(refuted), first.Set.Describe(first.Claim), first.Args, first.Seen, irtext.Function(f))
	}
	if report.Runs[interp.Unsupported] == len(inputs) {
		t.Fatalf("cannot run @%s: %v", f.Global.Name, report.Skip)
	}
	tested := 0
	for _, finding := range report.Findings {
		if finding.Tested {
			tested++
		}
	}
	return tested
}
