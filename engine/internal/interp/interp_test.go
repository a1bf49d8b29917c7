package interp_test

import (
	"context"
	"strings"
	"testing"

	"scevscript/engine/internal/gen"
	"scevscript/engine/internal/interp"
	"scevscript/engine/internal/interp/interptest"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/irtext/irtest"
)

const declarations = `
@g = global [4 x i8] c"\01\02\03\04", align 4
@k = constant i8 1
@link = global ptr getelementptr (i8, ptr @g, i64 2)
declare void @llvm.assume(i1)
declare i8 @llvm.abs.i8(i8, i1)
declare i8 @llvm.cttz.i8(i8, i1)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare ptr @malloc(i64)
declare void @free(ptr)
declare void @exit(i32)
declare i8 @unknown(i8)
define i8 @ranged(i8 range(i8 -2, 3) %x) { ret i8 %x }
define i8 @strict(i8 noundef %x) { ret i8 %x }
define i8 @deep(i8 %x) { %r = call i8 @deep(i8 %x)
  ret i8 %r }
!0 = distinct !{!0, !{!"llvm.loop.mustprogress"}}
`

// function wraps instructions, separated by semicolons, that leave an i8 in %r.
func function(t *testing.T, body string) *ir.Func {
	t.Helper()
	text := "define i8 @f(i8 %a) {\nentry:\n" + strings.ReplaceAll(body, ";", "\n") + "\nret i8 %r\n}\n"
	return irtest.Func(t, text+declarations)
}

func TestPoisonAndUndefinedBehaviour(t *testing.T) {
	const spin = "br label %l; l: %r = phi i8 [ 0, %entry ], [ %n, %l ]; %n = add i8 %r, 2; %c = icmp ne i8 %n, 7; "
	for body, want := range map[string]string{
		"%r = add nsw i8 126, 1":        "returned 127",
		"%r = add nsw i8 127, 1":        "returned poison",
		"%r = add nuw i8 -1, 1":         "returned poison",
		"%r = sub nuw i8 0, 1":          "returned poison",
		"%r = sub nsw i8 -1, -128":      "returned 127",
		"%r = sub nsw i8 0, -128":       "returned poison",
		"%r = mul nsw i8 -64, 2":        "returned 128",
		"%r = mul nuw i8 -64, 2":        "returned poison",
		"%r = shl nsw i8 -1, 7":         "returned 128",
		"%r = shl nsw i8 1, 7":          "returned poison",
		"%r = lshr i8 1, 8":             "returned poison",
		"%r = ashr exact i8 -3, 1":      "returned poison",
		"%r = udiv exact i8 7, 2":       "returned poison",
		"%r = or disjoint i8 3, 1":      "returned poison",
		"%r = and i8 poison, 0":         "returned poison",
		"%r = trunc nuw i16 256 to i8":  "returned poison",
		"%r = trunc nsw i16 -128 to i8": "returned 128",
		"%r = zext nneg i4 -1 to i8":    "returned poison",
		"%r = fptosi float 128.0 to i8": "returned poison",
		"%r = udiv i8 poison, 1":        "returned poison",
		"%r = udiv i8 1, poison":        "undefined: a division by poison",
		"%r = urem i8 1, 0":             "undefined: a division by zero",
		"%r = srem i8 -128, -1":         "undefined: a division overflows",

		"%r = select i1 true, i8 1, i8 poison":                               "returned 1",
		"%r = select i1 poison, i8 1, i8 1":                                  "returned poison",
		"%f = freeze i8 poison; %r = sub i8 %f, %f":                          "returned 0",
		"%c = icmp samesign ult i8 1, -1; %r = zext i1 %c to i8":             "returned poison",
		"%r = call i8 @llvm.abs.i8(i8 -128, i1 true)":                        "returned poison",
		"%r = call i8 @llvm.cttz.i8(i8 0, i1 true)":                          "returned poison",
		"%r = call i8 @ranged(i8 -2)":                                        "returned 254",
		"%r = call i8 @ranged(i8 3)":                                         "returned poison",
		"%r = call i8 @strict(i8 poison)":                                    "undefined: a noundef value is poison",
		"call void @llvm.assume(i1 false); %r = add i8 0, 0":                 "undefined: an assumption is false",
		"br i1 poison, label %x, label %x; x: %r = add i8 0, 0":              "undefined: a branch on poison",
		"%r = extractelement <2 x i8> <i8 poison, i8 4>, i32 1":              "returned 4",
		"%r = bitcast <2 x i4> <i4 poison, i4 4> to i8":                      "returned poison",
		"%r = load i8, ptr @g, !range !{i8 2, i8 9}":                         "returned poison",
		"%p = load ptr, ptr @link; %r = load i8, ptr %p":                     "returned 3",
		"store i8 poison, ptr @g; %r = load i8, ptr @g":                      "returned poison",
		"store i8 0, ptr @k; %r = add i8 0, 0":                               "undefined: a write to a constant",
		"%r = load i8, ptr null":                                             "undefined: an access out of bounds",
		"%p = getelementptr i8, ptr @g, i8 4; %r = load i8, ptr %p":          "undefined: an access out of bounds",
		"%p = getelementptr i8, ptr @g, i8 1; %r = load i8, ptr %p, align 2": "undefined: a misaligned access",

		"%p = getelementptr i8, ptr @g, i8 9; %q = getelementptr i8, ptr %p, i8 -8; %r = load i8, ptr %q":                                  "returned 2",
		"%p = getelementptr inbounds i8, ptr @g, i8 4; %q = getelementptr i8, ptr %p, i8 -1; %r = load i8, ptr %q":                         "returned 4",
		"%p = getelementptr inbounds i8, ptr @g, i8 5; %r = ptrtoint ptr %p to i8":                                                         "returned poison",
		"%p = getelementptr nuw i8, ptr @g, i8 -1; %r = ptrtoint ptr %p to i8":                                                             "returned poison",
		"%p = call ptr @malloc(i64 1); call void @free(ptr %p); %r = load i8, ptr %p":                                                      "undefined: an access to freed memory",
		"%p = alloca i8; store i8 poison, ptr %p; call void @llvm.memcpy.p0.p0.i64(ptr @g, ptr %p, i64 1, i1 false); %r = load i8, ptr @g": "returned poison",

		"call void @exit(i32 3); %r = add i8 0, 0": "exited: it called @exit(3)",
		"%r = call i8 @unknown(i8 1)":              "unsupported: a call of @unknown, which has no body",
		"%r = fptosi half 1.0 to i8":               "unsupported: the type half",
		"%r = call i8 @deep(i8 1)":                 "stopped: calls are nested too deeply",
		"%p = alloca i8, i64 -1; %r = add i8 0, 0": "stopped: the memory limit was reached",

		spin + "br i1 %c, label %l, label %x; x:":                                               "endless: it repeats itself for ever",
		spin + "br i1 %c, label %l, label %x, !llvm.loop !0; x:":                                "undefined: a mustprogress loop never ends",
		spin + "%v = load volatile i8, ptr @g; br i1 %c, label %l, label %x, !llvm.loop !0; x:": "endless: it repeats itself for ever",
		spin + "store i8 %n, ptr @g; br i1 %c, label %l, label %x; x:":                          "stopped: the step limit was reached",
	} {
		f := function(t, body)
		if got := interp.New(t.Context(), f.Module, interp.Options{Steps: 50_000}).Run(f, interptest.Args(0)); got.String() != want {
			t.Errorf("%s\n got %v\nwant %s", body, got, want)
		}
	}
}

func TestRunsStartAfresh(t *testing.T) {
	f := function(t, "%r = load i8, ptr @g; store i8 %a, ptr @g")
	m := interp.New(t.Context(), f.Module, interp.Options{})
	first, second, again := m.Run(f, interptest.Args(7)), m.Run(f, interptest.Args(8)), m.Run(f, interptest.Args(7))
	if second.String() != "returned 1" || second.Steps != 3 {
		t.Errorf("the second run %v in %d steps", second, second.Steps)
	}
	if first.Digest() == second.Digest() || first.Digest() != again.Digest() {
		t.Errorf("digests: %x, %x, %x", first.Digest(), second.Digest(), again.Digest())
	}
}

func TestCancellationStopsARun(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	f := function(t, "%r = add i8 0, 0")
	if got := interp.New(ctx, f.Module, interp.Options{}).Run(f, interptest.Args(0)); got.Status != interp.Stopped {
		t.Errorf("got %v", got)
	}
}

func TestCompareIsRefinement(t *testing.T) {
	const forever = "%r = add i8 0, 0; br label %l; l: br label %l; x:"
	for _, test := range []struct{ before, after, want string }{
		{"%r = add nsw i8 %a, 1", "%r = add i8 %a, 1", ""},
		{"%r = add i8 %a, 1", "%r = add nsw i8 %a, 1", "before: returned -128; after: returned poison"},
		{"%r = udiv i8 %a, %a", "%r = add i8 1, 0", ""},
		{"%r = add i8 1, 0", "%r = udiv i8 %a, %a", "before: returned 1; after: undefined: a division by zero"},
		{"%r = freeze i8 poison", "%r = add i8 5, 0", ""},
		{"%r = add i8 0, 0; store i8 poison, ptr @g", "%r = add i8 0, 0", ""},
		{"%r = add i8 0, 0", "%r = add i8 0, 0; store i8 9, ptr @g", "the byte at @g is 1 before, and 9 after"},
		{"%r = call i8 @unknown(i8 1)", "%r = call i8 @unknown(i8 2)", "call or volatile access 1 is @unknown(1) before, and @unknown(2) after"},
		{forever, "%r = add i8 0, 0", "before: endless: it repeats itself for ever; after: returned 0"},
		{"%r = add i8 0, 0", forever, "before: returned 0; after: endless: it repeats itself for ever"},
	} {
		before, after := function(t, test.before), function(t, test.after)
		c := interp.Compare(t.Context(), before, after, interp.Inputs(before, 256, 1), interp.Options{Stubs: true})
		if c.Difference != test.want {
			t.Errorf("%s => %s\n got %q\nwant %q", test.before, test.after, c.Difference, test.want)
		}
	}
}

func BenchmarkSweep(b *testing.B) {
	steps := 0
	for seed := uint64(0); b.Loop(); seed = (seed + 1) % 200 {
		f := irtest.Func(b, gen.Program(seed, gen.Varied(seed)))
		m := interp.New(b.Context(), f.Module, interp.Options{Steps: interptest.Steps})
		for _, args := range interp.Inputs(f, interptest.Inputs, 1) {
			steps += m.Run(f, args).Steps
		}
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(steps), "ns/step")
}
