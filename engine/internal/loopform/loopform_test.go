package loopform_test

import (
	"slices"
	"strings"
	"testing"

	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/gen"
	"scevscript/engine/internal/interp"
	"scevscript/engine/internal/interp/interptest"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/irtext"
	"scevscript/engine/internal/irtext/irtest"
	"scevscript/engine/internal/loopform"
	"scevscript/engine/internal/ssa"
	"scevscript/engine/internal/verify"
)

// verified returns the graph of f, which must be valid.
func verified(t *testing.T, f *ir.Func) *flow.Graph {
	t.Helper()
	g := flow.Analyze(f)
	if err := verify.Func(f, g); err != nil {
		t.Fatalf("%v\n%s", err, irtext.Function(f))
	}
	return g
}

// eachTangle edits functions of arbitrary shape, which must stay valid and compute the same.
func eachTangle(t *testing.T, edit func(f *ir.Func, g *flow.Graph)) {
	compared := 0
	for seed := range uint64(250) {
		f := irtest.Func(t, gen.Tangle(seed))
		ssa.Promote(f, flow.Analyze(f))
		before := f.Module.Clone().Func(gen.Entry)
		edit(f, verified(t, f))
		verified(t, f)
		c := interp.Compare(t.Context(), before, f, interp.Inputs(f, 12, seed), interp.Options{Steps: 500})
		if compared += c.Same; c.Difference != "" {
			t.Fatalf("seed %d, on %v: %s", seed, c.Args, c.Difference)
		}
	}
	if compared < 500 {
		t.Errorf("only %d runs were compared", compared)
	}
}

func requireClosed(t *testing.T, f *ir.Func, g *flow.Graph) {
	t.Helper()
	for v := range f.AllInstrs() {
		for use := range f.Uses(v) {
			if b := f.UseBlock(use); g.Reachable(b) && !g.InLoop(g.LoopOf(f.BlockOf(v)), b) {
				t.Fatalf("%s escapes its loop\n%s", f.Ref(v), irtext.Function(f))
			}
		}
	}
}

func TestSimplifyMakesEveryLoopSimpleAtOnce(t *testing.T) {
	eachTangle(t, func(f *ir.Func, before *flow.Graph) {
		loopform.LCSSA(f, before)
		g := loopform.Simplify(f, before)
		if g.NumLoops() != before.NumLoops() || loopform.Simplify(f, g) != g {
			t.Fatalf("the loops changed, or are not yet simple\n%s", irtext.Function(f))
		}
		for l := flow.Loop(1); int(l) <= g.NumLoops(); l++ {
			if !loopform.IsSimple(g, l) || len(f.Preds(g.Header(l))) != 2 || !before.IsHeader(g.Header(l)) {
				t.Fatalf("%s is not simple\n%s", f.BlockRef(g.Header(l)), irtext.Function(f))
			}
		}
		requireClosed(t, f, g)
	})
}

func TestLCSSAClosesEveryLoopAtOnce(t *testing.T) {
	eachTangle(t, func(f *ir.Func, g *flow.Graph) {
		loopform.LCSSA(f, g)
		requireClosed(t, f, g)
		if loopform.LCSSA(f, g) {
			t.Fatal("a second run changed something")
		}
	})
}

func TestSplittingEveryEdge(t *testing.T) {
	eachTangle(t, func(f *ir.Func, g *flow.Graph) {
		loopform.LCSSA(f, g)
		for _, from := range g.Order() {
			for _, to := range g.Succs(from) {
				if split := loopform.SplitPreds(f, g, to, []ir.Block{from}, "split"); (split == 0) != (f.BlockName(to) == "pad") {
					t.Fatalf("wrong about splitting the edge to %s", f.BlockRef(to))
				}
			}
		}
		requireClosed(t, f, verified(t, f))
	})
}

func TestVersionedLoopsComputeTheSame(t *testing.T) {
	eachTangle(t, func(f *ir.Func, g *flow.Graph) {
		if g = loopform.Simplify(f, g); g.NumLoops() == 0 {
			return
		}
		loopform.LCSSA(f, g)
		l := flow.Loop(1 + f.NumValues()%g.NumLoops())
		cond := f.Builder(f.AtEnd(g.Preheader(l))).ICmp(ir.ULT, f.Params()[0], f.Params()[1], "choice")
		copied := loopform.Version(f, g, l, cond).Blocks[g.Header(l)]
		after := verified(t, f)
		_, ifTrue, _ := f.CondBr(f.Last(g.Preheader(l)))
		if after.Preheader(after.LoopOf(copied)) != ifTrue || len(after.Blocks(after.LoopOf(copied))) != len(g.Blocks(l)) {
			t.Fatalf("the copy is not a loop behind the condition\n%s", irtext.Function(f))
		}
		requireClosed(t, f, after)
	})
}

func TestFoldingBranchesKeepsFunctionsValid(t *testing.T) {
	for seed := range uint64(200) {
		f := irtest.Func(t, gen.Tangle(seed))
		g := flow.Analyze(f)
		ssa.Promote(f, g)
		for i, from := range g.Order() {
			if succs := g.Succs(from); i%3 == 2 && len(succs) > 0 && f.Op(f.Last(from)) != ir.OpInvoke {
				to := succs[int(seed)%len(succs)]
				if loopform.FoldBranch(f, g, from, to); !slices.Equal(f.Succs(from), []ir.Block{to}) {
					t.Fatalf("seed %d: other edges are still there", seed)
				}
			}
		}
		loopform.RemoveUnreachable(f, verified(t, f))
		if g = verified(t, f); len(g.Order()) != len(slices.Collect(f.Blocks())) {
			t.Fatalf("seed %d: unreachable blocks remain", seed)
		}
	}
}

func TestDeletingFromCandidatesIsAsCompleteAsDeletingAll(t *testing.T) {
	deleted := 0
	eachTangle(t, func(f *ir.Func, _ *flow.Graph) {
		other := f.Module.Clone().Func(gen.Entry)
		deleted += loopform.DeleteDead(f, slices.Collect(f.AllInstrs())...)
		if loopform.DeleteAllDead(other); irtext.Function(f) != irtext.Function(other) {
			t.Fatalf("they differ:\n%s\n%s", irtext.Function(f), irtext.Function(other))
		}
	})
	if deleted == 0 {
		t.Error("nothing was dead")
	}
}

func TestDeleteDeadFollowsCyclesAndSparesTheRest(t *testing.T) {
	f := irtest.Func(t, `
define i8 @f(i8 %n) {
entry:
  %unrelated = add i8 %n, 9
  %start = mul i8 %n, 3
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %i.next, %loop ]
  %j = phi i8 [ %start, %entry ], [ %j.next, %loop ]
  %j.next = add i8 %j, %i
  %i.next = add i8 %i, 1
  %more = icmp ult i8 %i.next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i8 %i
}`)
	before := f.Module.Clone().Func("f")
	if n := loopform.DeleteDead(f, f.ValueNamed("j.next"), f.ValueNamed("i"), f.ValueNamed("n")); n != 3 || f.ValueNamed("unrelated") == 0 {
		t.Errorf("deleted %d, want only %%j, %%j.next and %%start\n%s", n, irtext.Function(f))
	}
	interptest.Same(t, before, f)
}

const twoLatches = `
define void @f(i1 %c, i8 %x) {
entry:
  br i1 %c, label %loop, label %exit, !prof !2
loop:
  br i1 %c, label %loop, label %second, !llvm.loop !0
second:
  switch i8 %x, label %exit [ i8 1, label %loop  i8 2, label %other ], !llvm.loop SECOND, !prof !3
other:
  br label %exit
exit:
  ret void
}
!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
!2 = !{!"branch_weights", i32 7, i32 1}
!3 = !{!"branch_weights", i32 10, i32 20, i32 30}
!4 = distinct !{!4}`

func TestLoopMetadataMovesOnlyIfTheLatchesAgree(t *testing.T) {
	for second, want := range map[string]ir.Metadata{"!0": "!0", "!4": ""} {
		f := irtest.Func(t, strings.Replace(twoLatches, "SECOND", second, 1))
		g := loopform.Simplify(f, flow.Analyze(f))
		if got := f.Metadata(f.Last(g.Latch(1)), "llvm.loop"); got != want {
			t.Errorf("with %s, the new latch has %q, want %q", second, got, want)
		}
		if got := f.BranchWeights(f.Last(f.Entry())); !slices.Equal(got, []uint32{7, 1}) {
			t.Errorf("the weights became %v", got)
		}
	}
}

func TestOnlyABackedgeKeepsLoopMetadata(t *testing.T) {
	for keep, want := range map[string]ir.Metadata{"loop": "!0", "exit": ""} {
		f := irtest.Func(t, strings.Replace(twoLatches, "SECOND", "!0", 1))
		second := f.BlockNamed("second")
		loopform.FoldBranch(f, flow.Analyze(f), second, f.BlockNamed(keep))
		if got := f.Metadata(f.Last(second), "llvm.loop"); got != want || f.Metadata(f.Last(second), "prof") != "" {
			t.Errorf("going to %%%s leaves %q", keep, f.AttachmentText(f.Last(second)))
		}
	}
}

func TestComputedJumpsAreLeftAlone(t *testing.T) {
	f := irtest.Func(t, `
define void @f(ptr %p) {
entry:
  indirectbr ptr %p, [ label %loop, label %exit ]
loop:
  indirectbr ptr blockaddress(@f, %dead), [ label %loop, label %exit ]
dead:
  %x = load i8, ptr %p
  br label %loop
exit:
  ret void
}`)
	g := loopform.Simplify(f, flow.Analyze(f))
	verified(t, f)
	if loopform.IsSimple(g, 1) || loopform.InsertPreheader(f, g, 1) != 0 || loopform.Obstacle(f, g.Blocks(1)...) == 0 {
		t.Error("an indirectbr was taken for an ordinary branch")
	}
	if dead := f.BlockNamed("dead"); dead == 0 || f.Op(f.First(dead)) != ir.OpUnreachable {
		t.Error("a block whose address is taken must stay, empty")
	}
}
