package indvars_test

import (
	"errors"
	"os"
	"regexp"
	"strings"
	"testing"

	"scevscript/engine/internal/expand"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/indvars"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/irtext"
	"scevscript/engine/internal/irtext/irtest"
	"scevscript/engine/internal/pass"
	"scevscript/engine/internal/scev"
	"scevscript/engine/internal/target"
)

func (r result) loops() int { return flow.Analyze(r.after).NumLoops() }

const checkedIndexing = `
define void @f(i4 %n, i4 %len) {
entry:
  %some = icmp ne i4 %n, 0
  br i1 %some, label %check, label %exit
check:
  %fits = icmp ule i4 %n, %len
  br i1 %fits, label %loop, label %exit
loop:
  %i = phi i4 [ 0, %check ], [ %next, %body ]
  %inside = icmp ult i4 %i, %len
  br i1 %inside, label %body, label %panic
body:
  %index = zext i4 %i to i64
  call void @use64(i64 %index)
  %next = add i4 %i, 1
  %more = icmp ult i4 %next, %n
  br i1 %more, label %loop, label %exit
panic:
  call void @use4(i4 %i)
  ret void
exit:
  ret void
}` + useDeclarations

func TestBoundsCheckAndExtensionLeaveTheLoop(t *testing.T) {
	r := simplify(t, checkedIndexing, indvars.Options{})
	r.expect(t, r.after.BlockNamed("panic") == 0, "no failure block")
	r.expect(t, r.inLoops(ir.OpZExt, ir.OpTrunc) == 0 && r.inLoops(ir.OpPhi) == 1, "one wide counter")
	r.expect(t, strings.Contains(r.String(), "icmp ne i64"), "a wide test against the limit")
}

func TestPartsCanBeSwitchedOff(t *testing.T) {
	for part, words := range map[indvars.Parts]string{
		indvars.Fold: "untaken exit", indvars.Widen: "widened", indvars.Flags: "no-wrap flags", indvars.ExitTests: "rewrote",
	} {
		if !simplify(t, checkedIndexing, indvars.Options{Skip: ^part}).says(words) || simplify(t, checkedIndexing, indvars.Options{Skip: part}).says(words) {
			t.Errorf("part %b does not control %q", part, words)
		}
	}
	r := simplify(t, checkedIndexing, indvars.Options{Skip: ^indvars.Parts(0)})
	r.expect(t, r.says("nothing-to-do") && r.inLoops(ir.OpZExt) == 1, "no change")
}

// A call may end the run, so the count for runs that leave by an exit does not bound the counter.
func TestACallMayEndAnEndlessLoop(t *testing.T) {
	r := simplify(t, `
define void @f(i4 %n) {
entry:
  br label %loop
loop:
  %i = phi i4 [ 0, %entry ], [ %next, %loop ]
  %wide = zext i4 %i to i8
  call void @use8(i8 %wide)
  %next = add i4 %i, 2
  %more = icmp ne i4 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}`+useDeclarations, indvars.Options{})
	r.expect(t, r.says("may-wrap") && !strings.Contains(r.String(), "nuw"), "a counter that still wraps")
}

const stepsOfFive = `
define i8 @f(i8 %start) {
entry:
  br label %loop
loop:
  %x = phi i8 [ %start, %entry ], [ %next, %loop ]
  %next = add nsw i8 %x, 5
  %more = icmp slt i8 %next, 100
  br i1 %more, label %loop, label %exit
exit:
  ret i8 %next
}`

func TestTheCostRuleDecidesAboutDivisions(t *testing.T) {
	r := simplify(t, stepsOfFive, indvars.Options{})
	r.expect(t, r.loops() == 1 && r.says("costly-exit-value"), "the loop, by default")

	var offered []indvars.ExitValue
	r = simplify(t, stepsOfFive, indvars.Options{ReplaceExitValue: func(_ *scev.Analysis, v indvars.ExitValue) (bool, error) {
		offered = append(offered, v)
		return true, nil
	}})
	r.expect(t, r.loops() == 0 && strings.Contains(r.String(), "udiv"), "a division in place of the loop")
	if len(offered) != 1 || !offered[0].Divides || !offered[0].FreesLoop || offered[0].StillUsed || offered[0].Cost == 0 {
		t.Errorf("the rule was offered %+v", offered)
	}
}

func TestErrorsOfHooksAreReturned(t *testing.T) {
	refusal := errors.New("refused")
	for name, options := range map[string]indvars.Options{
		"rule":   {ReplaceExitValue: func(*scev.Analysis, indvars.ExitValue) (bool, error) { return true, refusal }},
		"policy": {Hoist: func(*expand.Plan, *expand.Step, []expand.Position) (int, error) { return 0, refusal }},
	} {
		unit := &pass.Unit{Ctx: t.Context(), F: irtest.Func(t, guardedStep), Target: target.X86()}
		if err := indvars.Pass(options).Run(unit); !errors.Is(err, refusal) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

// The inner step is a quotient behind a test in the outer loop, and the inner start is a parameter.
const guardedStep = `
define i4 @f(i4 %a, i4 %d) {
entry:
  br label %outer
outer:
  %i = phi i4 [ 0, %entry ], [ %i.next, %latch ]
  %zero = icmp eq i4 %d, 0
  br i1 %zero, label %latch, label %divide
divide:
  %step = udiv i4 3, %d
  br label %inner
inner:
  %x = phi i4 [ %a, %divide ], [ %x.next, %inner ]
  %j = phi i4 [ 0, %divide ], [ %j.next, %inner ]
  %wide = sext i4 %x to i64
  call void @use64(i64 %wide)
  %x.next = add nsw i4 %x, %step
  %j.next = add i4 %j, 1
  %more = icmp ne i4 %j.next, 2
  br i1 %more, label %inner, label %latch
latch:
  %i.next = add i4 %i, 1
  %again = icmp ne i4 %i.next, 3
  br i1 %again, label %outer, label %exit
exit:
  ret i4 %i.next
}` + useDeclarations

func TestExtensionsAreHoistedUnderThePolicy(t *testing.T) {
	r := simplify(t, guardedStep, indvars.Options{})
	r.expect(t, r.inLoops(ir.OpSExt) == 1 && r.inLoops(ir.OpUDiv) == 1, "only the step's extension, behind the test")
	r.expect(t, strings.Contains(r.String(), "ret i4 3"), "a constant result")

	latest := func(_ *expand.Plan, _ *expand.Step, legal []expand.Position) (int, error) { return len(legal) - 1, nil }
	r = simplify(t, guardedStep, indvars.Options{Hoist: latest})
	r.expect(t, r.inLoops(ir.OpSExt) == 2, "both extensions in the outer loop")
}

func TestIdleNestsAreDeletedOnlyIfEveryLoopEnds(t *testing.T) {
	const nest = `
define i4 @f(i4 %n, i4 %m) {
entry:
  br label %outer
outer:
  %i = phi i4 [ 0, %entry ], [ %i.next, %latch ]
  br label %inner
inner:
  %j = phi i4 [ 0, %outer ], [ %j.next, %inner ]
  %j.next = add i4 %j, «1|2»
  %more = icmp ne i4 %j.next, %m
  br i1 %more, label %inner, label %latch
latch:
  %i.next = add i4 %i, 1
  %again = icmp ult i4 %i.next, %n
  br i1 %again, label %outer, label %exit
exit:
  ret i4 %i.next
}`
	for i, want := range []int{0, 2} {
		r := simplify(t, variants(nest)[i], indvars.Options{})
		r.expect(t, r.loops() == want && r.says("may-not-end") == (want > 0), "the loops to go only if the inner one ends")
	}
}

func TestAnInvariantExitHandsOnTheStart(t *testing.T) {
	r := simplify(t, `
define i4 @f(i4 %start, i1 %stop) {
entry:
  br label %loop
loop:
  %x = phi i4 [ %start, %entry ], [ %next, %body ]
  br i1 %stop, label %exit, label %body
body:
  call void @use4(i4 %x)
  %next = mul i4 %x, %x
  br label %loop
exit:
  ret i4 %x
}`+useDeclarations, indvars.Options{})
	r.expect(t, strings.Contains(r.String(), "ret i4 %start"), "the start as the result")
}

func TestALoopThatRunsOnceLosesItsBackedge(t *testing.T) {
	r := simplify(t, `
define void @f(i4 %start) {
entry:
  %end = add i4 %start, 1
  br label %loop
loop:
  %i = phi i4 [ %start, %entry ], [ %next, %loop ]
  call void @use4(i4 %i)
  %next = add i4 %i, 1
  %more = icmp ne i4 %next, %end
  br i1 %more, label %loop, label %exit
exit:
  ret void
}`+useDeclarations, indvars.Options{})
	r.expect(t, r.loops() == 0 && r.says("runs-once"), "no loop")
}

func TestAGateCanRefuseEveryChange(t *testing.T) {
	for _, text := range []string{checkedIndexing, guardedStep, stepsOfFive} {
		unit := &pass.Unit{Ctx: t.Context(), F: irtest.Func(t, text), Target: target.X86(), Gate: func(pass.Remark) bool { return false }}
		unit.CanonicalizeLoops()
		before := irtext.Function(unit.F)
		if err := indvars.Pass(indvars.Options{}).Run(unit); err != nil || irtext.Function(unit.F) != before {
			t.Errorf("%v: changed\n%s\ninto\n%s", err, before, irtext.Function(unit.F))
		}
	}
}

func example(t testing.TB, name string) *ir.Module {
	t.Helper()
	text, err := os.ReadFile("../../../testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return irtest.Parse(t, string(text))
}

func runOnAll(t testing.TB, m *ir.Module) {
	t.Helper()
	for _, f := range m.Funcs {
		if err := indvars.Pass(indvars.Options{}).Run(&pass.Unit{Ctx: t.Context(), F: f, Target: target.X86()}); err != nil {
			t.Fatal(err)
		}
	}
}

func eraseDebugRecords(m *ir.Module) {
	for _, f := range m.Funcs {
		for v := range f.AllInstrs() {
			for _, r := range f.AppendRecords(nil, v) {
				f.EraseDebug(r)
			}
		}
	}
}

func TestDebugRecordsChangeNothing(t *testing.T) {
	for _, name := range []string{"kernels.ll", "matrix.ll", "search.ll", "nests.ll"} {
		with, without := example(t, name), example(t, name)
		eraseDebugRecords(without)
		runOnAll(t, with)
		runOnAll(t, without)
		eraseDebugRecords(with)
		if irtext.Print(with, true) != irtext.Print(without, true) {
			t.Errorf("%s: the result depends on debug records", name)
		}
	}
}

func TestAWidenedVariableStaysVisibleToADebugger(t *testing.T) {
	m := example(t, "kernels.ll")
	runOnAll(t, m)
	text := irtext.Function(m.Func("sum"))
	if !regexp.MustCompile(`dbg_value\(i64 %i\S*\.wide, .*DW_OP_LLVM_convert, 32`).MatchString(text) || strings.Contains(text, "poison") {
		t.Errorf("the wide counter does not describe i in\n%s", text)
	}
}

func BenchmarkExamples(b *testing.B) {
	original := example(b, "matrix.ll")
	for b.Loop() {
		runOnAll(b, original.Clone())
	}
}

// The narrow counter comes round again before a count of 16 or more, so the test cannot move to it.
func TestATestMovesOnlyToACounterThatCanHoldTheCount(t *testing.T) {
	const twoCounters = `
define void @f() {
entry:
  br label %loop
loop:
  %left = phi i8 [ «15|16|17|20», %entry ], [ %left.next, %loop ]
  %i = phi i4 [ 0, %entry ], [ %next, %loop ]
  call void @use4(i4 %i)
  %next = add i4 %i, 1
  %left.next = add i8 %left, -1
  %more = icmp ne i8 %left.next, 0
  br i1 %more, label %loop, label %exit
exit:
  ret void
}` + useDeclarations
	for i, want := range []int{1, 1, 2, 2} {
		r := simplify(t, variants(twoCounters)[i], indvars.Options{})
		r.expect(t, r.inLoops(ir.OpPhi) == want, "one counter only for up to 16 iterations")
	}
}
