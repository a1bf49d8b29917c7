package memory_test

import (
	"fmt"
	"strings"
	"testing"

	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/irtext/irtest"
	"scevscript/engine/internal/memory"
)

// loop has a preheader, a body that must define the load %n, an exit block, and other definitions, in that order.
const loop = `
%%s = type { i32, [4 x i32], i32, float }
@a = global i32 0
@b = global i32 0
@own = internal global i32 0
@listed = internal global i32 0
@list = global ptr @listed
@other_name = alias i32, ptr @a
@constant = external constant i32
@plain = private constant [4 x i8] c"%%d\0A\00"
@storing = private constant [5 x i8] c"%%lln\00"
define void @f(ptr %%p, ptr %%q, ptr noalias %%r, i64 %%k, i1 %%c) personality ptr @unknown {
entry:
  %%slot = alloca i32
  %s
  br label %%loop
loop:
  %%i = phi i64 [ 0, %%entry ], [ %%next, %%latch ]
  %s
  br label %%latch
latch:
  %%next = add nsw i64 %%i, 1
  br i1 %%c, label %%loop, label %%exit
exit:
  %s
  ret void
}
declare void @unknown(...)
declare ptr @malloc(i64)
declare void @free(ptr)
declare ptr @strcpy(ptr, ptr)
declare void @qsort(ptr, i64, i64, ptr)
declare i32 @printf(ptr, ...)
declare i32 @setjmp(ptr) returns_twice
declare void @abort() noreturn
declare void @llvm.experimental.noalias.scope.decl(metadata)
%s
!0 = !{!"root"}
!1 = !{!"omnipotent char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!4 = !{!"s", !2, i64 0, !1, i64 4, !2, i64 20, !3, i64 24}
!5 = !{!"outer", !3, i64 0, !4, i64 4}
!6 = !{!"another language"}
!7 = !{!"real", !6, i64 0}
!8 = distinct !{!8}
!9 = distinct !{!9, !8}
!10 = !{!9}
!11 = !{!1, !1, i64 0}
!12 = !{!2, !2, i64 0}
!13 = !{!3, !3, i64 0}
!14 = !{!4, !2, i64 0}
!15 = !{!4, !2, i64 20}
!16 = !{!5, !2, i64 4}
!17 = !{!7, !7, i64 0}
`

// abbreviations keep each case on a line or two.
func abbreviations() *strings.Replacer {
	return strings.NewReplacer("; ", "\n", "READ ", "%n = load i32, ptr ", "WRITE ", "store i32 0, ptr ", "GEP ", "getelementptr inbounds ",
		":char", ", !tbaa !11", ":int", ", !tbaa !12", ":float", ", !tbaa !13", ":s.first", ", !tbaa !14", ":s.last", ", !tbaa !15",
		":outer.s.first", ", !tbaa !16", ":foreign", ", !tbaa !17", "DECLARE", "call void @llvm.experimental.noalias.scope.decl(metadata !10)",
		"UNKNOWN", "call void (...) @unknown")
}

// Who knows that the loop leaves the load alone.
const (
	nobody = iota
	informed
	everybody
)

func TestWhichLoopsLeaveALoadAlone(t *testing.T) {
	const failing = "(ptr %x, i1 %c) {; br i1 %c, label %bad, label %good; bad:; WRITE %x; UNKNOWN(); unreachable; good:; ret void; }"
	const holding = "%holder = alloca ptr; store ptr %p, ptr %holder; %x = call ptr @malloc(i64 4)"
	const choosing = "(ptr captures(none) %x, ptr captures(none) %y, i1 %c) {; %z = select i1 %c, ptr %x, ptr %y; WRITE %z; ret void; }"
	for _, test := range []struct {
		name                       string
		known                      int
		before, body, after, other string
	}{
		{name: "two parameters", body: "READ %p; WRITE %q"},
		{name: "restrict", known: everybody, body: "READ %p; WRITE %r"},
		{name: "restrict, stored and read back", before: "store ptr %r, ptr %q; %x = load ptr, ptr %p", body: "READ %x; WRITE %r"},
		{name: "two globals", known: everybody, body: "READ @a; WRITE @b"},
		{name: "an alias", body: "READ @a; WRITE @other_name"},
		{name: "a global and a parameter", body: "READ @a; WRITE %p"},
		{name: "a global whose address stays put", known: informed, body: "READ @own; WRITE %p", after: "WRITE @own"},
		{name: "a global that an initialiser points to", body: "READ @listed; WRITE %p"},
		{name: "a global whose address another function takes", body: "READ @own; WRITE %p", other: "define ptr @g() {; ret ptr @own; }"},
		{name: "a global in a constant expression", body: "READ @own; WRITE %p", other: "define i64 @g() {; ret i64 ptrtoint (ptr @own to i64); }"},
		{name: "a global that a callback may write", body: "READ @own; UNKNOWN()", after: "WRITE @own"},
		{name: "a global that nothing writes", known: informed, body: "READ @own; UNKNOWN()"},
		{name: "a constant", known: everybody, body: "READ @constant; UNKNOWN()"},

		{name: "a local", known: everybody, body: "READ %slot; UNKNOWN()"},
		{name: "a local that has escaped", before: "UNKNOWN(ptr %slot)", body: "READ %slot; UNKNOWN()"},
		{name: "a local that escapes afterwards", known: everybody, body: "READ %slot; UNKNOWN()", after: "UNKNOWN(ptr %slot)"},
		{name: "a local that escapes later in the loop", body: "READ %slot; %x = load ptr, ptr %p; WRITE %x; store ptr %slot, ptr %r"},
		{name: "a local as a number", before: "%x = ptrtoint ptr %slot to i64; %y = inttoptr i64 %x to ptr", body: "READ %slot; WRITE %y"},
		{name: "a local in a select", before: "%x = select i1 %c, ptr %slot, ptr %p", body: "READ %slot; WRITE %x"},
		{name: "a local and setjmp", body: "READ %slot; %x = call i32 @setjmp(ptr %p)"},
		{name: "new memory", known: everybody, before: "%x = call ptr @malloc(i64 4); %y = load ptr, ptr %p", body: "READ %y; WRITE %x"},
		{name: "new memory from a wrapper", known: everybody, before: "%x = call ptr @g()", body: "READ %p; WRITE %x",
			other: "define ptr @g() {; %x = call ptr @malloc(i64 4); ret ptr %x; }"},
		{name: "new memory that the wrapper keeps", before: "%x = call ptr @g(); %y = load ptr, ptr @list", body: "READ %y; WRITE %x",
			other: "define ptr @g() {; %x = call ptr @malloc(i64 4); store ptr %x, ptr @list; ret ptr %x; }"},

		{name: "the next field", known: everybody, body: "READ %p; %x = GEP i8, ptr %p, i64 4; WRITE %x"},
		{name: "an overlapping field", body: "READ %p; %x = GEP i8, ptr %p, i64 3; WRITE %x"},
		{name: "an array after it", known: everybody, body: "READ %p; %x = GEP %s, ptr %p, i64 0, i32 1, i64 %i; WRITE %x"},
		{name: "an array at any index", body: "READ %p; %x = GEP %s, ptr %p, i64 0, i32 1, i64 %k; WRITE %x"},
		{name: "an index that may wrap the address", body: "READ %p; %x = getelementptr %s, ptr %p, i64 0, i32 1, i64 %i; WRITE %x"},
		{name: "an array before it", body: "%y = GEP %s, ptr %p, i64 0, i32 2; READ %y; %x = GEP %s, ptr %p, i64 0, i32 1, i64 %i; WRITE %x"},
		{name: "the next element, which the next iteration reads", body: "%y = GEP i32, ptr %p, i64 %i; READ %y; %x = GEP i32, ptr %y, i64 1; WRITE %x"},

		{name: "another type", known: everybody, body: "READ %p:int; WRITE %q:float"},
		{name: "another type at the same address", body: "READ %p:int; WRITE %p:float"},
		{name: "char", body: "READ %p:s.first; WRITE %q:char"},
		{name: "another field", known: everybody, body: "READ %p:s.first; WRITE %q:s.last"},
		{name: "a field and its type", body: "READ %p:s.last; WRITE %q:int"},
		{name: "a field inside another structure", body: "READ %p:s.first; WRITE %q:outer.s.first"},
		{name: "another field inside another structure", known: everybody, body: "READ %p:s.last; WRITE %q:outer.s.first"},
		{name: "another language", body: "READ %p:int; WRITE %q:foreign"},
		{name: "a scope", known: everybody, before: "DECLARE", body: "READ %p, !alias.scope !10; WRITE %q, !noalias !10"},
		{name: "a scope of one iteration", body: "DECLARE; READ %p, !alias.scope !10; WRITE %q, !noalias !10"},

		{name: "a fence", body: "READ %p; fence acquire"},
		{name: "an acquiring load", body: "READ %p; %x = load atomic i32, ptr %r acquire, align 4"},
		{name: "a lock", body: "READ %p; call void @g(ptr %r)", other: "declare void @g(ptr) memory(argmem: readwrite)"},
		{name: "only its arguments", known: everybody, body: "READ %p; call void @g(ptr %r)",
			other: "declare void @g(ptr captures(none)) nosync memory(argmem: readwrite)"},
		{name: "strcpy elsewhere", known: everybody, body: "READ %p; %x = call ptr @strcpy(ptr %slot, ptr %p)"},
		{name: "the result of strcpy", before: "%x = call ptr @strcpy(ptr %slot, ptr %p)", body: "READ %slot; WRITE %x"},
		{name: "strcpy under nobuiltin", body: "READ %p; %x = call ptr @strcpy(ptr %slot, ptr %p) nobuiltin"},
		{name: "errno", body: "READ %p:int; %x = call ptr @malloc(i64 4)"},
		{name: "a field is not errno", known: everybody, body: "READ %p:s.first; %x = call ptr @malloc(i64 4); call void @free(ptr %q)"},
		{name: "qsort calls back", body: "READ @a; call void @qsort(ptr %slot, i64 1, i64 4, ptr %q)"},
		{name: "printf", known: informed, body: "READ %p:s.first; %x = call i32 (ptr, ...) @printf(ptr @plain, ptr %q)"},
		{name: "printf that stores", body: "READ %p:s.first; %x = call i32 (ptr, ...) @printf(ptr @storing, ptr %q)"},

		{name: "a callee that writes its argument", known: everybody, body: "READ %p; call void @g(ptr %slot)",
			other: "define void @g(ptr %x) {; WRITE %x; ret void; }"},
		{name: "a callee that writes the next field", known: everybody, body: "READ %p; call void @g(ptr %p)",
			other: "define void @g(ptr %x) {; %y = GEP i8, ptr %x, i64 4; call void @h(ptr %y); ret void; }; define void @h(ptr %x) {; WRITE %x; ret void; }"},
		{name: "a callee's callee", body: "READ @a; call void @g()", other: "define void @g() {; call void @h(); ret void; }; define void @h() {; WRITE @a; ret void; }"},
		{name: "a callee that keeps its argument", before: "call void @g(ptr %slot)", body: "READ %slot; UNKNOWN()",
			other: "define void @g(ptr %x) {; store ptr %x, ptr @list; ret void; }"},
		{name: "a callee that walks on by recursion", body: "%y = GEP i8, ptr %slot, i64 8; READ %y; call void @g(ptr %slot)",
			other: "define void @g(ptr %x) {; WRITE %x; %y = GEP i8, ptr %x, i64 4; call void @g(ptr %y); ret void; }"},
		{name: "a cycle that writes another type", known: everybody, body: "READ %p:int; call void @g(ptr %q)",
			other: "define void @g(ptr %x) {; call void @h(ptr %x); ret void; }; define void @h(ptr %x) {; WRITE %x:float; call void @g(ptr %x); ret void; }"},
		{name: "a callee that chooses among arguments which it does not capture", body: "READ %slot; call void @g(ptr %slot, ptr %p, i1 %c)",
			other: "define void @g" + choosing},
		{name: "a caller of such a callee", body: "READ %slot; call void @h(ptr %slot)",
			other: "define void @h(ptr %x) {; call void @g(ptr %x, ptr @a, i1 true); ret void; }; define void @g" + choosing},
		{name: "a recursion that stays in its field", known: everybody, body: "READ %p; call void @g(ptr %p)",
			other: "define void @g(ptr %x) {; %y = GEP i8, ptr %x, i64 4; WRITE %y; call void @g(ptr %x); ret void; }"},
		{name: "a recursion that swaps its arguments", body: "READ %slot; call void @g(ptr %r, ptr %slot)",
			other: "define void @g(ptr %x, ptr %y) {; WRITE %x; call void @g(ptr %y, ptr %x); ret void; }"},
		{name: "a recursion that walks back", body: "READ %slot; %y = GEP i8, ptr %slot, i64 8; call void @g(ptr %y)",
			other: "define void @g(ptr %x) {; WRITE %x; %y = GEP i8, ptr %x, i64 -4; call void @g(ptr %y); ret void; }"},
		{name: "an array in an element, after the field", known: everybody,
			body: "%e = GEP %s, ptr %p, i64 %k; READ %e; %x = GEP %s, ptr %e, i64 0, i32 1, i64 %i; WRITE %x"},
		{name: "an array in another element",
			body: "%e = GEP %s, ptr %p, i64 %k; READ %e; %d = GEP %s, ptr %p, i64 %i; %x = GEP %s, ptr %d, i64 0, i32 1, i64 %i; WRITE %x"},
		{name: "a stream", known: informed, body: "READ %p:s.first; %x = call i32 @fgetc(ptr %q)", other: "declare i32 @fgetc(ptr)"},
		{name: "a stream in memory", body: "READ %p:s.first; %x = call i32 @fgetc(ptr %q)",
			other: "declare i32 @fgetc(ptr); declare ptr @open_memstream(ptr, ptr)"},
		{name: "a pointer kept in a local since before new memory escapes", known: everybody, before: holding,
			body: "%y = load ptr, ptr %holder; READ %y; WRITE %x; store ptr %x, ptr %r"},
		{name: "a pointer that may be replaced by new memory", before: holding,
			body: "%y = load ptr, ptr %holder; READ %y; WRITE %x; store ptr %x, ptr %holder"},
		{name: "a pointer kept in a local since after new memory escapes", before: holding + "; store ptr %x, ptr %holder",
			body: "%y = load ptr, ptr %holder; READ %y; WRITE %x; store ptr %x, ptr %r"},
		{name: "a pointer kept in a local that has escaped", before: holding + "; UNKNOWN(ptr %holder)",
			body: "%y = load ptr, ptr %holder; READ %y; WRITE %x; store ptr %x, ptr %r"},
		{name: "a weak body", body: "READ %p; call void @g()", other: "define weak void @g() {; ret void; }"},
		{name: "a body that may be exchanged", known: informed, body: "READ %p; call void @g()", other: "define linkonce_odr void @g() {; ret void; }"},
		{name: "writes on the way out", known: everybody, body: "READ %p; call void @g(ptr %p, i1 %c)", other: "define void @g" + failing},
		{name: "writes on the way to a handler", other: "define void @g" + failing,
			body: "READ %p; invoke void @g(ptr %p, i1 %c) to label %latch unwind label %pad; pad:; %x = landingpad i32 cleanup"},
	} {
		t.Run(test.name, func(t *testing.T) {
			spell := abbreviations().Replace
			f := irtest.Func(t, fmt.Sprintf(loop, spell(test.before), spell(test.body), spell(test.after), spell(test.other)))
			program := memory.NewProgram(f.Module, (*ir.Func).Load)
			for trust, needed := range map[memory.Trust]int{memory.Strict: everybody, memory.Informed: informed} {
				view := program.View(trust)
				m := memory.New(f, flow.Analyze(f), view)
				if alone := !m.Written(m.Of(f.ValueNamed("n")), 1); alone != (test.known >= needed) {
					t.Errorf("under trust %d it is left alone: %v", trust, alone)
				}
				if trust == memory.Informed && test.known == informed && !view.Presumed() {
					t.Error("the view does not admit what it presumed")
				}
			}
		})
	}
}

func TestASummaryWithTooManyEffectsStillCoversThem(t *testing.T) {
	var callee, globals strings.Builder
	for i := range 300 {
		fmt.Fprintf(&callee, "WRITE @g%d:int; ", i)
		fmt.Fprintf(&globals, "@g%d = internal global i32 0; ", i)
	}
	for _, i := range []int{0, 150, 299} {
		spell := abbreviations().Replace
		f := irtest.Func(t, fmt.Sprintf(loop, "", spell(fmt.Sprintf("READ @g%d:int; call void @g()", i)), "",
			spell(globals.String()+"define void @g() {; "+callee.String()+"ret void; }")))
		m := memory.New(f, flow.Analyze(f), memory.NewProgram(f.Module, (*ir.Func).Load).View(memory.Informed))
		if !m.Written(m.Of(f.ValueNamed("n")), 1) {
			t.Errorf("the write of @g%d is lost", i)
		}
	}
}
