package lsr

import (
	"flag"
	"os"
	"testing"

	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/irtext/irtest"
	"scevscript/engine/internal/pass"
	"scevscript/engine/internal/target"
)

var benchInput = flag.String("input", "../../../testdata/matrix.O2.ll", "the module that BenchmarkReduce reduces")

// BenchmarkReduce times the whole pass, its analysis included.
func BenchmarkReduce(b *testing.B) {
	text, err := os.ReadFile(*benchInput)
	if err != nil {
		b.Fatal(err)
	}
	original, machine, reduce := irtest.Parse(b, string(text)), target.X86(), Pass(Options{})
	loops := 0
	b.ReportAllocs()
	for b.Loop() {
		b.StopTimer()
		m := original.Clone()
		b.StartTimer()
		for _, f := range m.Funcs {
			unit := &pass.Unit{Ctx: b.Context(), F: f, Target: machine}
			if unit.SetGraph(flow.Analyze(f)); unit.Graph().NumLoops() == 0 {
				continue
			}
			loops += unit.Graph().NumLoops()
			if err := reduce.Run(unit); err != nil {
				b.Fatal(err)
			}
		}
	}
	b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(loops), "µs/loop")
}
