package engine

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"github.com/rogpeppe/go-internal/diff"

	"scevscript/engine/internal/gen"
	"scevscript/engine/internal/interp"
	"scevscript/engine/internal/irtext"
)

func everyPass() []Pass {
	return mapped(BuiltinPasses(), func(info PassInfo) Pass { return noError(PassNamed(info.Name)) })
}

// transformed reads a text afresh, as a new process would, and prints what the passes make of it.
func transformed(t *testing.T, text string, pipeline ...Pass) string {
	t.Helper()
	m := noError(Parse(t.Context(), "input.ll", text))
	if _, err := m.Run(RunOptions{VerifyEach: true, NoRemarks: true}, pipeline...); err != nil {
		t.Fatalf("%v: %v", pipeline, err)
	}
	return noError(m.Text(false))
}

func TestEveryPairOfPassesEqualsSeparateRuns(t *testing.T) {
	inputs := map[string]string{}
	for _, name := range []string{"search.ll", "matrix.O2.ll", "kernels.typed.ll"} {
		inputs[name] = noError(readExample(t, name).Text(false))
	}
	for seed := range uint64(6) {
		inputs[fmt.Sprint("program ", seed)] = gen.Program(seed, gen.Varied(seed))
		inputs[fmt.Sprint("tangle ", seed)] = gen.Tangle(seed)
	}
	for name, text := range inputs {
		for _, first := range everyPass() {
			between := transformed(t, text, first)
			for _, second := range everyPass() {
				if together, apart := transformed(t, text, first, second), transformed(t, between, second); together != apart {
					t.Fatalf("%s,%s on %s:\n%s", first, second, name, diff.Diff("together", []byte(together), "apart", []byte(apart)))
				}
			}
		}
	}
}

// checkRandomOrder runs random passes on a random program, and returns how many runs of it could be compared.
func checkRandomOrder(t *testing.T, seed uint64) int {
	text := gen.Program(seed, gen.Varied(seed))
	rng, all := rand.New(rand.NewPCG(seed, 0)), everyPass()
	var pipeline []Pass
	if seed%4 == 0 {
		text, pipeline = gen.Tangle(seed), []Pass{noError(PassNamed("mem2reg"))}
	}
	for range 2 + rng.IntN(5) {
		pipeline = append(pipeline, all[rng.IntN(len(all))])
	}
	m := noError(Parse(t.Context(), fmt.Sprint("seed ", seed), text))
	original := m.Clone()
	if _, err := m.Run(RunOptions{VerifyEach: true}, pipeline...); err != nil {
		t.Fatalf("seed %d, %v: %v", seed, pipeline, err)
	}
	apart := text
	for _, p := range pipeline {
		apart = transformed(t, apart, p)
	}
	if together := noError(m.Text(false)); together != apart {
		t.Fatalf("seed %d, %v:\n%s", seed, pipeline, diff.Diff("together", []byte(together), "apart", []byte(apart)))
	}
	before, after := noError(original.functions[0].body()), m.functions[0].ir
	c := interp.Compare(t.Context(), before, after, interp.Inputs(before, 24, seed), interp.Options{Stubs: true, Steps: 3000})
	if c.Difference != "" {
		t.Fatalf("seed %d, %v on %v: %s\n%s\n%s", seed, pipeline, c.Args, c.Difference, irtext.Function(before), irtext.Function(after))
	}
	return c.Same
}

func TestPassesInRandomOrders(t *testing.T) {
	const programs = 400
	compared := 0
	for seed := range uint64(programs) {
		compared += checkRandomOrder(t, seed)
	}
	if compared < 5*programs {
		t.Errorf("only %d runs were compared", compared)
	}
}

func FuzzPassOrders(f *testing.F) {
	f.Add(uint64(1000))
	f.Fuzz(func(t *testing.T, seed uint64) { checkRandomOrder(t, seed) })
}

func TestAllCoresGiveWhatOneGives(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, path := range noError(filepath.Glob("../testdata/*.ll")) {
		run := func(cores int) (string, []Remark) {
			runtime.GOMAXPROCS(cores)
			m := readExample(t, filepath.Base(path))
			remarks := noError(m.Run(RunOptions{}, everyPass()...))
			return noError(m.Text(false)), remarks
		}
		text, remarks := run(1)
		if parallelText, parallelRemarks := run(8); text != parallelText || !slices.Equal(remarks, parallelRemarks) {
			t.Errorf("%s differs", path)
		}
	}
}
