package passes

import (
	"slices"
	"strings"
	"testing"

	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/gen"
	"scevscript/engine/internal/interp"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/irtext"
	"scevscript/engine/internal/irtext/irtest"
)

// memoryLoop runs one part in every iteration, and another in some. Semicolons separate instructions.
func memoryLoop(always, sometimes string) string {
	return strings.ReplaceAll(`
@global = global [4 x i32] zeroinitializer, align 4
declare void @anything()
declare void @mayThrow() memory(none) willreturn
declare i32 @reads(ptr) memory(argmem: read) nounwind willreturn
define void @f(ptr noalias %own, ptr %p, ptr %q, i32 %n) {
entry:
  %local = alloca i32, align 4
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  `+always+`
  %odd = trunc i32 %i to i1
  br i1 %odd, label %then, label %latch
then:
  `+sometimes+`
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}`, ";", "\n")
}

func TestLICMMovesAccessesOnlyWhereNothingCanTell(t *testing.T) {
	bump := func(address string) string {
		return "%a = load i32, ptr " + address + "; %b = add i32 %a, 1; store i32 %b, ptr " + address
	}
	for name, c := range map[string]struct {
		always, sometimes string
		left              int // loads, stores and calls in the loop
	}{
		"an invariant load":         {"%a = load i32, ptr %p", "", 0},
		"a chain of loads":          {"%a = load ptr, ptr %p; %b = load i32, ptr %a", "", 0},
		"a call that only reads":    {"%a = call i32 @reads(ptr %p)", "", 0},
		"a load that is written":    {"%a = load i32, ptr %p", "store i32 %i, ptr %q", 2},
		"a call that is written":    {"%a = call i32 @reads(ptr %p)", "store i32 %i, ptr %q", 2},
		"a volatile load":           {"%a = load volatile i32, ptr %p", "", 1},
		"an atomic load":            {"%a = load atomic i32, ptr %p monotonic, align 4", "", 1},
		"a load behind a test":      {"", "%a = load i32, ptr %p", 1},
		"a load behind a call":      {"call void @mayThrow(); %a = load i32, ptr %p", "", 2},
		"a global behind a test":    {"", "%a = load i32, ptr @global, align 4", 0},
		"more alignment than known": {"", "%a = load i32, ptr @global, align 16", 1},
		"past the end":              {"", "%a = load i32, ptr getelementptr (i8, ptr @global, i64 16), align 4", 1},
		"a counter":                 {bump("%p"), "", 0},
		"a counter behind a field":  {"%r = load ptr, ptr %own; %a = load i32, ptr %r; %s = load ptr, ptr %own; store i32 %i, ptr %s", "", 0},
		"beside another array":      {bump("%own"), "store i32 %i, ptr %q", 1},
		"beside an alias":           {bump("%p"), "%c = load i32, ptr %q", 3},
		"beside a part of itself":   {bump("%p"), "%c = load i8, ptr %p", 3},
		"before a throw":            {bump("%own"), "call void @mayThrow()", 3},
		"stored only sometimes":     {"", bump("@global"), 2},
		"private, sometimes":        {"call void @anything()", bump("%local"), 1},
		"escaped, sometimes":        {"store ptr %local, ptr %own; call void @anything()", bump("%local"), 4},
	} {
		f := irtest.Func(t, memoryLoop(c.always, c.sometimes))
		apply(t, f, defaults("licm"))
		g, left := flow.Analyze(f), 0
		for v := range ownInstrs(f, g, 1) {
			if op := f.Op(v); op == ir.OpLoad || op == ir.OpStore || op == ir.OpCall {
				left++
			}
		}
		if left != c.left {
			t.Errorf("%s: %d are left, want %d\n%s", name, left, c.left, irtext.Function(f))
		}
	}
}

func TestAHoistedLoadKeepsOnlyThePromisesThatStillHold(t *testing.T) {
	const promises = ", align 4, !noundef !0, !tbaa !1, !noalias !4, !range !7"
	f := irtest.Func(t, memoryLoop("%sure = load i32, ptr %p"+promises, "%early = load i32, ptr @global"+promises)+`
!0 = !{}
!1 = !{!2, !2, i64 0}
!2 = !{!"int", !3, i64 0}
!3 = !{!"root"}
!4 = !{!5}
!5 = distinct !{!5, !6}
!6 = distinct !{!6}
!7 = !{i32 0, i32 2}`)
	apply(t, f, defaults("licm"))
	if sure, early := f.AttachmentText(f.ValueNamed("sure")), f.AttachmentText(f.ValueNamed("early")); sure != ", !noundef !0, !tbaa !1, !range !7" || early != "" {
		t.Error(irtext.Function(f))
	}
}

func TestLICMMakesNoAccessThatASanitizerWouldReport(t *testing.T) {
	text := memoryLoop("%sure = load i32, ptr %p", "%rare = load i32, ptr @global, align 4")
	f := irtest.Func(t, strings.Replace(text, "%n) {", "%n) sanitize_thread {", 1))
	apply(t, f, defaults("licm"))
	if f.BlockOf(f.ValueNamed("sure")) != f.Entry() || f.BlockOf(f.ValueNamed("rare")) == f.Entry() {
		t.Error(irtext.Function(f))
	}
}

func TestLICMKeepsRandomProgramsWithMemoryRight(t *testing.T) {
	promoted := 0
	for seed := range uint64(400) {
		f := irtest.Func(t, gen.Program(seed, gen.Options{Memory: true}))
		f = f.Module.Func(gen.Entry)
		before := f.Module.Clone().Func(gen.Entry)
		if slices.Contains(apply(t, f, defaults("loop-rotate"), defaults("licm")), "promoted") {
			promoted++
		}
		if c := interp.Compare(t.Context(), before, f, interp.Inputs(f, 16, seed), interp.Options{Stubs: true, Steps: 1500}); c.Difference != "" {
			t.Fatalf("seed %d, on %v: %s", seed, c.Args, c.Difference)
		}
	}
	if promoted < 15 {
		t.Errorf("only %d programs had a place promoted", promoted)
	}
}
