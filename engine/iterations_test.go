package engine_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"scevscript/engine"
)

// inTerms returns all that a loop says in the source's terms.
func inTerms(l engine.Loop) string {
	return fmt.Sprint(must(l.Iterations()), must(l.MaxIterations()), must(l.Terms()), must(l.Obstacle()))
}

func loopsOfExample(tb testing.TB, path string) (loops []engine.Loop) {
	for _, f := range must(engine.ReadFile(tb.Context(), path)).Functions() {
		loops = append(loops, must(f.Loops())...)
	}
	return loops
}

func TestIterationsDoNotDependOnTheOrderOfQuestions(t *testing.T) {
	for _, path := range must(filepath.Glob("../testdata/*.ll")) {
		var want []string
		for _, l := range loopsOfExample(t, path) {
			want = append(want, inTerms(l))
		}
		for i, l := range slices.Backward(loopsOfExample(t, path)) {
			for _, access := range l.Accesses() {
				must(access.SourceText())
			}
			if got := inTerms(l); got != want[i] {
				t.Errorf("%s, %s: %s when asked last, and else %s", path, l, got, want[i])
			}
		}
	}
}

func BenchmarkIterations(b *testing.B) {
	loops := loopsOfExample(b, "../testdata/nests.ll")
	for b.Loop() {
		for _, l := range loops {
			inTerms(l)
		}
	}
}
