package passes

import (
	"fmt"
	"testing"

	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/interp/interptest"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/irtext"
	"scevscript/engine/internal/irtext/irtest"
	"scevscript/engine/internal/loopform"
)

func TestFoldingAgreesWithTheInterpreter(t *testing.T) {
	for op := ir.OpAdd; op <= ir.OpXor; op++ {
		folded := 0
		for n := range 64 {
			f := irtest.Func(t, fmt.Sprintf("define i8 @f() {\n%%v = %s i3 %d, %d\n%%s = sext i3 %%v to i5\n%%z = zext i5 %%s to i8\nret i8 %%z\n}", op, n/8-4, n%8-4))
			before := f.Module.Clone().Func("f")
			apply(t, f, defaults("simplifycfg"))
			interptest.Same(t, before, f)
			if f.First(f.Entry()) == f.Last(f.Entry()) {
				folded++
			}
		}
		if folded < 24 {
			t.Errorf("%s folds for only %d pairs", op, folded)
		}
	}
}

const decided = `
define i4 @f(i4 %a) {
entry:
  switch i4 2, label %never [ i4 2, label %once ]
never:
  br label %once
once:
  %x = phi i4 [ 1, %entry ], [ 2, %never ], [ %y, %once ]
  %y = add i4 %x, %a
  br i1 false, label %once, label %test
test:
  %sane = icmp ne i4 %a, 7
  br i1 %sane, label %choose, label %undefined
undefined:
  unreachable
choose:
  %small = icmp ult i4 %a, 3
  br i1 %small, label %left, label %right
left:
  br label %join
right:
  br label %join
join:
  %z = phi i4 [ %y, %left ], [ 5, %right ]
  br i1 %small, label %preheader, label %end
preheader:
  br label %loop
loop:
  %i = phi i4 [ %z, %preheader ], [ %next, %loop ]
  %next = add i4 %i, 1
  %more = icmp ne i4 %next, 0
  br i1 %more, label %loop, label %exit
exit:
  br label %end
end:
  ret i4 %z
}`

func TestSimplifyCFGLeavesOnlyTheBlocksThatMatter(t *testing.T) {
	for keepLoops, want := range map[bool]string{true: "[entry right join preheader loop exit end]", false: "[entry right join loop end]"} {
		f := irtest.Func(t, decided)
		before := f.Module.Clone().Func("f")
		apply(t, f, SimplifyCFG(&Options{Given: map[string]any{"keep_loops": keepLoops}}))
		var names []string
		for b := range f.Blocks() {
			names = append(names, f.BlockName(b))
		}
		if g := flow.Analyze(f); fmt.Sprint(names) != want || g.NumLoops() != 1 || loopform.IsSimple(g, 1) != keepLoops {
			t.Errorf("with keep_loops %v:\n%s", keepLoops, irtext.Function(f))
		}
		interptest.Same(t, before, f)
		if codes := apply(t, f, SimplifyCFG(&Options{Given: map[string]any{"keep_loops": keepLoops}})); codes != nil {
			t.Errorf("a second run says %v", codes)
		}
	}
}
