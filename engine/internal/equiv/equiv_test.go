package equiv

import (
	"context"
	"os/exec"
	"strings"
	"testing"

	"scevscript/engine/internal/interp"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/irtext/irtest"
)

type solver = func(context.Context, string) (string, error)

func z3(t *testing.T) solver {
	if _, err := exec.LookPath("z3"); err != nil {
		t.Skip("z3 is not installed")
	}
	return func(ctx context.Context, script string) (string, error) {
		cmd := exec.CommandContext(ctx, "z3", "-in", "-T:60")
		cmd.Stdin = strings.NewReader(script)
		out, _ := cmd.Output() // its status only repeats its output
		return string(out), nil
	}
}

func pairOf(t *testing.T, before, after string) (*Modules, *ir.Func, *ir.Func) {
	t.Helper()
	f, g := irtest.Func(t, before), irtest.Func(t, after)
	return NewModules(f.Module, g.Module), f, g
}

func check(t *testing.T, before, after string, opts Options) *Report {
	t.Helper()
	m, f, g := pairOf(t, before, after)
	opts.Interpreter.Stubs = true
	report, err := m.Check(t.Context(), f, g, opts)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// proves asks for a proof alone, so that no test can hide a false one.
func proves(t *testing.T, before, after string, solve solver) bool {
	t.Helper()
	m, f, g := pairOf(t, before, after)
	c := m.newChecker(t.Context(), f, g, Options{Solve: solve})
	c.report.Verdict = Tested // a hint is then not run
	if err := c.prove(); err != nil {
		t.Fatal(err)
	}
	return c.report.Verdict == Proved
}

const around = `
@g = global i32 0
declare void @use(ptr)
declare i32 @next()
declare i64 @strlen(ptr)
declare i32 @personality(...)
define i32 @f(i32 %n, ptr %p, ptr %q) personality ptr @personality {
entry:
BODY
ret i32 %r
}
!0 = distinct !{!0, !{!"llvm.loop.mustprogress"}}
!1 = !{!"root"}
!2 = !{!{!"int", !1, i64 0}, !{!"int", !1, i64 0}, i64 0}
!3 = !{!{!"short", !1, i64 0}, !{!"short", !1, i64 0}, i64 0}
`

// rewritten returns a function whose instructions are separated by semicolons, with each «old|new» read one way and the other.
func rewritten(body string) (before, after string) {
	var sides [2]string
	for i, part := range strings.Split(strings.ReplaceAll(body, "»", "«"), "«") {
		old, updated, _ := strings.Cut(part, "|")
		if i%2 == 0 {
			updated = part
		}
		sides[0], sides[1] = sides[0]+old, sides[1]+updated
	}
	whole := func(side string) string {
		return strings.Replace(around, "BODY", strings.ReplaceAll(side, ";", "\n"), 1)
	}
	return whole(sides[0]), whole(sides[1])
}

const (
	enter    = "br label %loop; loop: %i = phi i32 [ 0, %entry ], [ %j, %loop ]; "
	repeat   = "%j = add nsw i32 %i, 1; %c = icmp slt i32 %j, %n; br i1 %c, label %loop, label %exit; exit: "
	zero     = "%r = add i32 0, 0"
	elements = "%a = getelementptr inbounds i32, ptr %p, i32 %i; "
)

func TestWrongRewritesAreRefutedAndNeverProved(t *testing.T) {
	for body, want := range map[string]string{
		"%v = load i8, ptr %p; %r = «sext|zext» i8 %v to i32":                                               "returned",
		"%a = load i32, ptr %p; %b = load i32, ptr %q; %r = add «|nsw» i32 %a, %b":                          "after: returned poison",
		"%r = «freeze i32 %n|add i32 %n, 0»":                                                                "after: returned poison",
		"%v = load i32, ptr @g; %r = «sdiv|udiv» i32 %v, 2":                                                 "returned",
		"%r = «add i32 0, 0|udiv i32 0, %n»":                                                                "undefined",
		"«|%v = load i32, ptr %p;»" + zero:                                                                  "undefined",
		"%r = add i32 «0|undef», 0":                                                                         "returned",
		"%m = mul i32 %n, 7; %c = icmp eq i32 %m, 123456789; %r = select i1 %c, i32 «0|1», i32 0":           "after: returned 1",
		"store volatile i32 1, ptr %p; «store volatile i32 1, ptr %p;|»" + zero:                             "and nothing after",
		"«store i32 77, ptr %p;|» call void @use(ptr %q); store i32 2, ptr %p;" + zero:                      "at call 1, of @use",
		"«|%r = load i32, ptr @g;» call void @use(ptr %p); «%r = load i32, ptr @g|»":                        "returned",
		"%v = call i32 @next(); %c = icmp eq i32 %v, 4242; %r = select i1 %c, i32 «0|1», i32 0":             "after: returned 1",
		"%v = load ptr, ptr %p; %w = load ptr, ptr %v; store i8 «1|2», ptr %w;" + zero:                      "is 1 before, and 2 after",
		"«store i8 1, ptr %p; store i8 2, ptr %q|store i8 2, ptr %q; store i8 1, ptr %p»;" + zero:           "is 2 before, and 1 after",
		enter + elements + "store i32 «%i|0», ptr %a;" + repeat + zero:                                      "the byte at buffer",
		enter + "%t = trunc «|nuw» i32 %i to i16;" + repeat + "%r = zext i16 %t to i32":                     "after: returned poison",
		"«br label %l; l: %c = icmp eq i32 %n, 5; br i1 %c, label %l, label %x; x:|»" + zero:                "before: endless",
		"br label %l; l: %c = icmp eq i32 %n, 5; br i1 %c, label %l, label %x«|, !llvm.loop !0»; x:" + zero: "mustprogress",
		"invoke void @use(ptr %p) to label %x unwind label %pad; pad: %e = landingpad { ptr, i32 } cleanup; " +
			"«store i32 99, ptr @g;|» resume { ptr, i32 } %e; x:" + zero: "the byte at @g",
	} {
		before, after := rewritten(body)
		if r := check(t, before, after, Options{Solve: z3(t), Scenarios: 64}); r.Verdict != Refuted || !strings.Contains(r.Difference, want) {
			t.Errorf("%s\nis %v: %s%s; want %q", body, r.Verdict, r.Difference, r.Why, want)
		}
		if proves(t, before, after, z3(t)) {
			t.Errorf("%s\nis proved", body)
		}
	}
}

func TestRightRewritesAreProved(t *testing.T) {
	for name, body := range map[string]string{
		"a flag dropped": "%r = add «nsw|» i32 %n, 1",
		"poison stored":  "%v = add «nsw|» i32 %n, 1; store i32 %v, ptr %p;" + zero,
		"frozen in both": "%v = freeze i32 %n; %r = «mul i32 %v, 2|add i32 %v, %v»",
		"exit value":     "«" + enter + repeat + "%r = add i32 %j, 0|%c = icmp sgt i32 %n, 1; %r = select i1 %c, i32 %n, i32 1»",
		"hoisted load":   "«|%r = load i32, ptr %p;»" + enter + "«%r = load i32, ptr %p;|»" + repeat,
		"pointer walk": enter + "«" + elements + "|%a = phi ptr [ %p, %entry ], [ %b, %loop ]; %b = getelementptr i8, ptr %a, i64 4;» " +
			"call void @use(ptr %q); store i32 %i, ptr %a;" + repeat + zero,
		"rotated": "«br label %loop; loop: %i = phi i32 [ 0, %entry ], [ %j, %body ]; %c = icmp slt i32 %i, %n; br i1 %c, label %body, label %exit; body:" +
			"|%any = icmp sgt i32 %n, 0; br i1 %any, label %loop, label %exit; loop: %i = phi i32 [ 0, %entry ], [ %j, %loop ];» " +
			elements + "store i32 %i, ptr %a; «%j = add nsw i32 %i, 1; br label %loop; exit:|" + repeat + "»" + zero,
		"peeled": "«" + enter + "|call void @use(ptr %p); %any = icmp sgt i32 %n, 1; br i1 %any, label %loop, label %exit; " +
			"loop: %i = phi i32 [ 1, %entry ], [ %j, %loop ];» call void @use(ptr %p);" + repeat + zero,
		"unrolled": enter + "call void @use(ptr %p); %«j|h» = add nsw i32 %i, 1; «|%d = icmp slt i32 %h, %n; br i1 %d, label %half, label %exit; " +
			"half: call void @use(ptr %p); %j = add nsw i32 %h, 1;» %c = icmp slt i32 %j, %n; br i1 %c, label %loop, label %exit; exit:" + zero,
	} {
		before, after := rewritten(body)
		if name == "unrolled" {
			after = strings.Replace(after, "[ %j, %loop ]", "[ %j, %half ]", 1)
		}
		if r := check(t, before, after, Options{Solve: z3(t), Scenarios: 16}); r.Verdict != Proved {
			t.Errorf("%s is %v: %s%s", name, r.Verdict, r.Difference, r.Why)
		}
	}
}

func TestWhatIsLeftOpenRefutesNothing(t *testing.T) {
	for name, body := range map[string]string{
		"frozen poison":   "%r = «freeze i32 poison|add i32 5, 0»",
		"fresh memory":    "%s = alloca i32; «%r = load i32, ptr %s|%r = add i32 5, 0»",
		"a moved local":   "«%unused = alloca i64;|» %s = alloca i32; store i32 1, ptr %s; call void @use(ptr %s); store ptr %s, ptr %p;" + zero,
		"a poison string": "«%v = call i64 @strlen(ptr %p);|%v = load i8, ptr %p; switch i8 %v, label %x []; x:»" + zero,
		"types apart":     "store i32 1, ptr %p, !tbaa !2; store i16 2, ptr %q, !tbaa !3; %r = «load i32, ptr %p, !tbaa !2|add i32 1, 0»",
	} {
		before, after := rewritten(body)
		if r := check(t, before, after, Options{Scenarios: 256}); r.Verdict == Refuted {
			t.Errorf("%s is refuted: %s", name, r.Difference)
		}
	}
}

func TestCodeThatNoRunReachedIsNotTested(t *testing.T) {
	before, after := rewritten("%m = mul i32 %n, 7; %c = icmp eq i32 %m, 123456789; br i1 %c, label %rare, label %x; " +
		"rare: %s = alloca i32; «store i32 1, ptr %s;|» br label %x; x:" + zero)
	if r := check(t, before, after, Options{Scenarios: 64}); r.Verdict != Unchecked || !strings.Contains(r.Why, "such as %rare") {
		t.Errorf("without a solver it is %v: %s", r.Verdict, r.Why)
	}
	if r := check(t, before, after, Options{Scenarios: 64, Solve: z3(t)}); r.Verdict != Tested {
		t.Errorf("with a solver to choose the input it is %v: %s", r.Verdict, r.Why)
	}
}

func TestAReplacementThatIsFarSlowerIsWaitedFor(t *testing.T) {
	before, after := rewritten("%t = trunc i32 %n to i16; %w = «sext|zext» i16 %t to i32; %bit = and i32 %w, -32768;" + enter +
		strings.Replace(repeat, "%n", "%bit", 1) + "%r = add i32 %j, 0")
	if r := check(t, before, after, Options{Scenarios: 32}); r.Verdict != Refuted || !strings.Contains(r.Difference, "after: returned 32768") {
		t.Errorf("it is %v: %s%s", r.Verdict, r.Difference, r.Why)
	}
}

func TestShrinkKeepsTheDifference(t *testing.T) {
	before, after := rewritten("%c = icmp eq i32 %n, 77; br i1 %c, label %other, label %x; other: call void @use(ptr %q); br label %x; " +
		"x: store i32 3, ptr @g; %r = add i32 %n, «1|2»")
	m, f, g := pairOf(t, before, after)
	texts := m.Shrink(t.Context(), f, g, check(t, before, after, Options{Scenarios: 8}).Scenario, interp.Options{Stubs: true})
	if all := texts[0] + texts[1]; strings.Contains(all, "@use") || strings.Contains(all, "@g") {
		t.Errorf("too much is left of\n%s", all)
	}
	if r := check(t, texts[0], texts[1], Options{Scenarios: 8}); r.Verdict != Refuted {
		t.Errorf("the small case is %v", r.Verdict)
	}
}
