package flow_test

import (
	"reflect"
	"slices"
	"testing"

	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/gen"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/irtext/irtest"
)

// reach returns the blocks that can be reached from start along the edges that follow accepts.
func reach(f *ir.Func, start ir.Block, follow func(from, to ir.Block) bool) map[ir.Block]bool {
	seen := map[ir.Block]bool{}
	for work := []ir.Block{start}; len(work) > 0; work = work[1:] {
		for _, to := range f.Succs(work[0]) {
			if !seen[to] && follow(work[0], to) {
				seen[to] = true
				work = append(work, to)
			}
		}
	}
	return seen
}

func eachTangle(t *testing.T, check func(f *ir.Func, g *flow.Graph, fail func(format string, args ...any))) {
	for seed := range uint64(400) {
		f := irtest.Func(t, gen.Tangle(seed))
		check(f, flow.Analyze(f), func(format string, args ...any) {
			t.Helper()
			t.Fatalf("seed %d: "+format, append([]any{seed}, args...)...)
		})
	}
}

func TestDominanceMatchesItsDefinition(t *testing.T) {
	eachTangle(t, func(f *ir.Func, g *flow.Graph, fail func(string, ...any)) {
		reachable := reach(f, f.Entry(), func(_, _ ir.Block) bool { return true })
		reachable[f.Entry()] = true
		for a := range f.Blocks() {
			avoiding := reach(f, f.Entry(), func(from, _ ir.Block) bool { return from != a })
			avoiding[f.Entry()] = true
			for b := range f.Blocks() {
				want := reachable[a] && reachable[b] && (a == b || !avoiding[b])
				if g.Dominates(a, b) != want || want && g.Index(a) > g.Index(b) {
					fail("%s dominates %s should be %v", f.BlockRef(a), f.BlockRef(b), want)
				}
				if want && a != b && !g.Dominates(a, g.Idom(b)) {
					fail("%s is a nearer dominator of %s", f.BlockRef(a), f.BlockRef(b))
				}
			}
		}
	})
}

func TestEdgeDominanceMatchesItsDefinition(t *testing.T) {
	eachTangle(t, func(f *ir.Func, g *flow.Graph, fail func(string, ...any)) {
		for _, from := range g.Order() {
			for _, to := range g.Succs(from) {
				avoiding := reach(f, f.Entry(), func(a, b ir.Block) bool { return a != from || b != to })
				for _, b := range g.Order()[1:] {
					if g.EdgeDominates(flow.Edge{From: from, To: to}, b) == avoiding[b] {
						fail("wrong about the edge %s to %s and %s", f.BlockRef(from), f.BlockRef(to), f.BlockRef(b))
					}
				}
			}
		}
	})
}

func TestLoopsMatchTheirDefinition(t *testing.T) {
	nested := 0
	eachTangle(t, func(f *ir.Func, g *flow.Graph, fail func(string, ...any)) {
		for _, header := range g.Order() {
			var blocks []ir.Block
			for _, b := range g.Order() {
				if g.Dominates(header, b) && reach(f, b, func(_, to ir.Block) bool { return g.Dominates(header, to) })[header] {
					blocks = append(blocks, b)
				}
			}
			if g.IsHeader(header) != (blocks != nil) {
				fail("wrong about whether %s is a header", f.BlockRef(header))
			}
			if l := g.LoopOf(header); blocks != nil {
				if !slices.Equal(g.Blocks(l), blocks) || !slices.Equal(g.Exits(l), exitsOf(g, blocks)) {
					fail("wrong blocks or exits for %s", f.BlockRef(header))
				}
				checkNesting(f, g, l, fail)
				nested += g.Depth(l) - 1
			}
		}
	})
	if nested < 100 {
		t.Errorf("only %d loops were nested", nested)
	}
}

func exitsOf(g *flow.Graph, blocks []ir.Block) (exits []flow.Edge) {
	for _, from := range blocks {
		for _, to := range g.Succs(from) {
			if !slices.Contains(blocks, to) {
				exits = append(exits, flow.Edge{From: from, To: to})
			}
		}
	}
	return exits
}

func checkNesting(f *ir.Func, g *flow.Graph, l flow.Loop, fail func(string, ...any)) {
	for b := range f.Blocks() {
		inside := slices.Contains(g.Blocks(l), b)
		if g.InLoop(l, b) != inside || slices.Contains(g.Latches(l), b) != (inside && slices.Contains(f.Succs(b), g.Header(l))) ||
			slices.Contains(slices.Collect(g.OwnBlocks(l)), b) != (g.LoopOf(b) == l) {
			fail("wrong about %s in loop %d", f.BlockRef(b), l)
		}
	}
	if parent := g.Parent(l); parent >= l || !slices.Contains(g.Children(parent), l) || g.Depth(l) != g.Depth(parent)+1 {
		fail("loop %d is misplaced in the tree", l)
	}
}

func TestIrreducibleCyclesMatchTheirDefinition(t *testing.T) {
	found := 0
	eachTangle(t, func(f *ir.Func, g *flow.Graph, fail func(string, ...any)) {
		found += len(g.Cycles())
		for l := range flow.Loop(g.NumLoops() + 1) {
			holds := false
			for _, b := range g.Blocks(l) {
				cyclic := reach(f, b, func(from, to ir.Block) bool { return g.InLoop(l, to) && !g.Dominates(to, from) })[b]
				if l == flow.NoLoop && cyclic != g.OnCycle(b) {
					fail("wrong about whether %s is on a cycle", f.BlockRef(b))
				}
				holds = holds || cyclic
			}
			if g.Irreducible(l) != holds {
				fail("loop %d: irreducible should be %v", l, holds)
			}
		}
	})
	if found < 20 {
		t.Errorf("only %d cycles were tried", found)
	}
}

func TestInvokeResultExistsOnlyOnTheNormalSide(t *testing.T) {
	f := irtest.Func(t, `
define void @f(i1 %c) personality ptr @f {
entry:
  %x = invoke i8 @g() to label %normal unwind label %pad
normal:
  br i1 %c, label %again, label %shared
again:
  %y = invoke i8 @g() to label %shared unwind label %pad
shared:
  ret void
pad:
  %p = landingpad i8 cleanup
  ret void
}
declare i8 @g()`)
	g := flow.Analyze(f)
	for _, c := range []struct {
		value, block string
		want         bool
	}{{"x", "normal", true}, {"x", "shared", true}, {"x", "pad", false}, {"x", "entry", false}, {"y", "shared", false}, {"c", "pad", true}} {
		v, at := f.ValueNamed(c.value), f.Last(f.BlockNamed(c.block))
		if g.DefDominates(v, at) != c.want || g.Available(f, v, f.Before(at)) != c.want {
			t.Errorf("%%%s in %%%s: want %v", c.value, c.block, c.want)
		}
	}
}

func TestRenumberedEqualsAFreshSnapshot(t *testing.T) {
	eachTangle(t, func(f *ir.Func, g *flow.Graph, fail func(string, ...any)) {
		for b := range f.Blocks() {
			f.Builder(f.AtEnd(b)).Freeze(f.Params()[0], "added")
		}
		if !reflect.DeepEqual(g.Renumbered(f), flow.Analyze(f)) {
			fail("they differ")
		}
	})
}

func TestSnapshotOutlivesEdits(t *testing.T) {
	f := irtest.Func(t, weighted)
	g, header := flow.Analyze(f), f.BlockNamed("inner")
	added := f.NewBlock("added", 0)
	jump := f.Builder(f.AtEnd(added)).Br(header)
	f.EraseBlock(header)
	if g.Header(2) != header || len(g.Preds(header)) != 2 {
		t.Error("the snapshot changed")
	}
	if g.Reachable(added) || g.LoopOf(added) != flow.NoLoop || g.Preds(added) != nil || g.Position(jump) != 0 {
		t.Error("the snapshot knows what came after it")
	}
}
