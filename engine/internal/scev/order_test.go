package scev_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"scevscript/engine/internal/check/checktest"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/gen"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/irtext/irtest"
	"scevscript/engine/internal/scev"
)

// questions returns everything worth asking about f, each as a function of its own.
func questions(f *ir.Func, a *scev.Analysis) (all []func() string) {
	for l := flow.Loop(1); int(l) <= a.G.NumLoops(); l++ {
		all = append(all, func() string { return summary(a, a.Count(l)) }, func() string { return a.Explain(l) })
	}
	for v := range f.AllInstrs() {
		if !f.Type(v).IsInt() {
			continue
		}
		all = append(all,
			func() string { return fmt.Sprint(a.String(a.Of(v)), a.Range(a.Of(v)), a.NoWrap(a.Of(v))) },
			func() string { return fmt.Sprint(a.RangeAt(a.X.Plus(a.Of(v), 1), v)) },
			func() string { return a.String(a.Extend(a.Of(v), 200, false, v)) },
			func() string { return fmt.Sprint(a.Prove(ir.SLT, a.Of(v), a.X.Plus(a.Of(v), 2), v)) },
			func() string {
				if l := a.G.LoopOfValue(v); l != flow.NoLoop && a.ExitValue(v, l) != expr.None {
					return a.String(a.ExitValue(v, l))
				}
				return ""
			})
	}
	return all
}

func TestAnswersDoNotDependOnEarlierQuestions(t *testing.T) {
	for seed := range uint64(120) {
		shape := gen.Varied(seed)
		shape.Memory = seed%4 == 3
		f := irtest.Func(t, gen.Program(seed, shape))
		var want []string
		for _, ask := range questions(f, checktest.Analyze(t, f)) {
			want = append(want, ask())
		}
		shuffled, got := questions(f, checktest.Analyze(t, f)), make([]string, len(want))
		for _, i := range rand.New(rand.NewPCG(seed, 0)).Perm(len(want)) {
			got[i] = shuffled[i]()
		}
		for i := range want {
			if got[i] != want[i] {
				t.Fatalf("seed %d: %q became %q", seed, want[i], got[i])
			}
		}
		if !slices.ContainsFunc(want, func(answer string) bool { return answer != "" }) {
			t.Fatalf("seed %d: nothing was asked", seed)
		}
	}
}

func BenchmarkAnalyze(b *testing.B) {
	var functions []*ir.Func
	var graphs []*flow.Graph
	for seed := range uint64(100) {
		f := irtest.Func(b, gen.Program(seed, gen.Options{Bits: 32, Depth: 3, Arrays: true}))
		functions, graphs = append(functions, f), append(graphs, flow.Analyze(f))
	}
	for _, phase := range []string{"counts", "values"} {
		b.Run(phase, func(b *testing.B) {
			for b.Loop() {
				for i, f := range functions {
					a, err := scev.Analyze(b.Context(), f, graphs[i], scev.Options{})
					if err != nil {
						b.Fatal(err)
					}
					if phase == "values" {
						a.Complete()
					}
				}
			}
		})
	}
}
