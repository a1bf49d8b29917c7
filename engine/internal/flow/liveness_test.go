package flow_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/gen"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/irtext/irtest"
)

// isNeeded searches forwards from an instruction for a use of v that no new definition precedes.
func isNeeded(f *ir.Func, v, from ir.Value, seen map[ir.Block]bool) bool {
	b := f.BlockOf(from)
	for at := from; at != 0; at = f.Next(at) {
		if slices.Contains(f.Args(at), v) || at == v {
			return at != v
		}
	}
	for _, to := range f.Succs(b) {
		for phi := range f.Phis(to) {
			if f.Incoming(phi, b) == v {
				return true
			}
		}
		if redefined := f.Op(v) == ir.OpPhi && f.BlockOf(v) == to; !seen[to] && !redefined {
			if seen[to] = true; isNeeded(f, v, f.FirstNonPhi(to), seen) {
				return true
			}
		}
	}
	return false
}

func checkLiveness(t *testing.T, f *ir.Func) {
	t.Helper()
	g := flow.Analyze(f)
	lv, peaks := flow.AnalyzeLiveness(f, g), make([]int, g.NumLoops()+1)
	values := slices.AppendSeq(slices.Clone(f.Params()), f.AllInstrs())
	slices.SortFunc(values, func(a, b ir.Value) int { return g.Position(a) - g.Position(b) })
	for _, b := range g.Order() {
		for at := f.FirstNonPhi(b); at != 0; at = f.Next(at) {
			want := slices.DeleteFunc(slices.Clone(values), func(v ir.Value) bool { return !isNeeded(f, v, at, map[ir.Block]bool{}) })
			if got := lv.Before(at); !slices.Equal(got, want) {
				t.Fatalf("live before instruction %d of %s: got %v, want %v", at, f.BlockRef(b), got, want)
			}
			scalars := slices.DeleteFunc(want, func(v ir.Value) bool { return !f.Type(v).IsInt() && !f.Type(v).IsPointer() })
			for l := g.LoopOf(b); l != flow.NoLoop; l = g.Parent(l) {
				peaks[l] = max(peaks[l], len(scalars))
			}
		}
	}
	for l := flow.Loop(1); int(l) <= g.NumLoops(); l++ {
		if lv.Peak(l) != peaks[l] {
			t.Fatalf("loop %d peaks at %d, want %d", l, lv.Peak(l), peaks[l])
		}
	}
}

func TestLivenessMatchesItsDefinition(t *testing.T) {
	for seed := range uint64(40) {
		checkLiveness(t, irtest.Func(t, gen.Program(seed, gen.Varied(seed))))
	}
}

func TestLivenessAcrossSeveralWords(t *testing.T) {
	const n = 150
	var defs, uses strings.Builder
	for i := range n {
		fmt.Fprintf(&defs, "  %%x%d = add i8 %%a, %[1]d\n", i)
		fmt.Fprintf(&uses, "  %%y%d = add i8 %%x%[1]d, 1\n", i)
	}
	f := irtest.Func(t, "define void @f(i8 %a, i1 %c) {\n"+defs.String()+
		"  br label %loop\nloop:\n  br i1 %c, label %loop, label %exit\nexit:\n"+uses.String()+"  ret void\n}")
	checkLiveness(t, f)
	lv := flow.AnalyzeLiveness(f, flow.Analyze(f))
	if through, used := lv.Through(1), lv.UsedInvariants(1); len(through) != n+1 || !slices.Equal(used, f.Params()[1:]) {
		t.Errorf("%d values pass through and %v are used, want %d and only %%c", len(through), used, n+1)
	}
}
