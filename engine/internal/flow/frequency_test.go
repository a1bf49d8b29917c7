package flow_test

import (
	"math"
	"testing"

	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/irtext/irtest"
)

const weighted = `
define void @f(i1 %c) {
entry:
  br label %outer
outer:
  br i1 %c, label %inner, label %latch, !prof !{!"branch_weights", i32 1, i32 3}
inner:
  br i1 %c, label %inner, label %check
check:
  br i1 %c, label %trap, label %latch
trap:
  unreachable
latch:
  br i1 %c, label %outer, label %exit, !prof !{!"branch_weights", i32 9, i32 1}
exit:
  ret void
}`

func near(got, want float64) bool { return math.Abs(got-want) <= 1e-4*max(1, want) }

func TestFrequenciesFollowWeightsAndGuesses(t *testing.T) {
	f := irtest.Func(t, weighted)
	g := flow.Analyze(f)
	fr := flow.EstimateFrequencies(f, g)
	for name, want := range map[string]float64{"entry": 1, "outer": 10, "inner": 80, "check": 2.5, "trap": 0, "latch": 10, "exit": 1} {
		if got := fr.Of(f.BlockNamed(name)); !near(got, want) {
			t.Errorf("%%%s runs %g times, want %g", name, got, want)
		}
	}
	if got := fr.PerIteration(1, f.BlockNamed("inner")); !near(got, 8) {
		t.Errorf("the inner loop runs %g times an iteration, want 8", got)
	}
}

func TestEachCallEndsOnce(t *testing.T) {
	eachTangle(t, func(f *ir.Func, g *flow.Graph, fail func(string, ...any)) {
		fr, ends, endless := flow.EstimateFrequencies(f, g), 0.0, false
		for _, b := range g.Order() {
			if runs := fr.Of(b); !(runs >= 0) || math.IsInf(runs, 0) {
				fail("%s runs %g times", f.BlockRef(b), runs)
			} else if len(g.Succs(b)) == 0 {
				ends += runs
			}
			endless = endless || g.IsHeader(b) && len(g.Exits(g.LoopOf(b))) == 0
		}
		if !endless && !g.Irreducible(flow.NoLoop) && !near(ends, 1) {
			fail("the function ends %g times a call", ends)
		}
	})
}
