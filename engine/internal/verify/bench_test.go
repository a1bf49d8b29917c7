package verify_test

import (
	"testing"

	"scevscript/engine/internal/gen"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/irtext/irtest"
)

// BenchmarkVerify includes the analysis of control flow that verifying needs.
func BenchmarkVerify(b *testing.B) {
	var functions []*ir.Func
	for seed := range uint64(100) {
		functions = append(functions, irtest.Func(b, gen.Program(seed, gen.Options{Depth: 3})))
	}
	b.ReportAllocs()
	for b.Loop() {
		for _, f := range functions {
			if err := check(f); err != nil {
				b.Fatal(err)
			}
		}
	}
}
