package scev_test

import (
	"fmt"
	"strings"
	"testing"

	"scevscript/engine/internal/check/checktest"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/irtext/irtest"
	"scevscript/engine/internal/scev"
)

// loop is a one-block loop that goes on while %more. Instructions are separated by semicolons, and a phi is written
// "%i = i8 START, NEXT".
type loop struct{ attributes, before, guard, phis, body string }

func (l loop) parse(t *testing.T) *ir.Func {
	t.Helper()
	var text strings.Builder
	fmt.Fprintf(&text, `@table = constant [6 x i8] c"\05\04\09\00\07\01"
@cells = global [10 x i16] zeroinitializer
declare void @work()
declare i8 @next()
declare i8 @llvm.umin.i8(i8, i8)
define void @f(i8 noundef %%a, i8 noundef %%n, i8 noundef %%s, ptr %%p) %s {
entry:
%s
%%enter = %s
br i1 %%enter, label %%loop, label %%exit
loop:
`, l.attributes, strings.ReplaceAll(l.before, ";", "\n"), map[bool]string{true: "icmp eq i8 0, 0", false: l.guard}[l.guard == ""])
	for phi := range strings.SplitSeq(l.phis, ";") {
		w := strings.Fields(strings.ReplaceAll(phi, ",", ""))
		fmt.Fprintf(&text, "%s = phi %s [ %s, %%entry ], [ %s, %%loop ]\n", w[0], w[2], w[3], w[4])
	}
	fmt.Fprintf(&text, "%s\nbr i1 %%more, label %%loop, label %%exit\nexit:\nret void\n}", strings.ReplaceAll(l.body, ";", "\n"))
	return irtest.Func(t, text.String())
}

// summary is the exact count or the reason for none, then the constant maximum.
func summary(a *scev.Analysis, count *scev.Count) string {
	text := string(count.Why)
	if count.Exact != expr.None {
		text = a.String(count.Exact)
	}
	if count.Bounded {
		text += " <= " + count.ConstantMax.String()
	}
	return text
}

func TestCounts(t *testing.T) {
	const up, down = "%i = i8 0, %j", "%i = i8 %n, %j"
	for name, c := range map[string]struct {
		loop
		want string
	}{
		"below":         {loop{phis: up, body: "%j = add nsw i8 %i, 1; %more = icmp slt i8 %i, %n"}, "(0 smax %n) <= 127"},
		"rotated":       {loop{guard: "icmp sgt i8 %n, 0", phis: up, body: "%j = add nsw i8 %i, 1; %more = icmp slt i8 %j, %n"}, "(-1 + %n) <= 126"},
		"rotated by 4":  {loop{guard: "icmp sgt i8 %n, 0", phis: up, body: "%j = add nsw i8 %i, 4; %more = icmp slt i8 %j, %n"}, "((-1 + %n) /u 4) <= 31"},
		"down by s":     {loop{guard: "icmp sgt i8 %s, 0", phis: down, body: "%j = sub nsw i8 %i, %s; %more = icmp sge i8 %i, 0"}, "select((%n sgt -1), (1 + (%n /u %s)), 0) <= 128"},
		"congruence":    {loop{phis: up, body: "%j = add i8 %i, 3; %more = icmp ne i8 %i, %n"}, "(-85 * %n) <= 255"},
		"exact by nsw":  {loop{phis: up, body: "%j = add nsw i8 %i, 6; %more = icmp ne i8 %i, %n"}, "(%n /u 6) <= 42"},
		"steps over":    {loop{phis: up, body: "%j = add i8 %i, 2; %more = icmp ne i8 %i, %n"}, "may-step-over"},
		"must progress": {loop{attributes: "mustprogress", phis: up, body: "%j = add i8 %i, 2; %more = icmp ne i8 %i, %n"}, "(%n /u 2) <= 127"},
		"progresses":    {loop{attributes: "mustprogress", phis: up, body: "call void @work(); %j = add i8 %i, 2; %more = icmp ne i8 %i, %n"}, "may-step-over"},
		"may wrap":      {loop{phis: "%i = i8 1, %j", body: "%j = add i8 %i, 3; %more = icmp ult i8 %i, %n"}, "may-wrap"},
		"wraps behind":  {loop{phis: "%i = i8 %a, %j", guard: "icmp ult i8 %a, %n", body: "%j = add i8 %i, -1; %more = icmp ult i8 %i, %n"}, "(1 + %a) <= 255"},
		"meeting":       {loop{phis: up + "; %h = i8 100, %g", body: "%j = add nsw i8 %i, 3; %g = add nsw i8 %h, -1; %more = icmp slt i8 %i, %h"}, "25 <= 25"},
		"quadratic":     {loop{phis: "%i = i32 0, %j; %d = i32 1, %e", body: "%j = add i32 %i, %d; %e = add i32 %d, 2; %more = icmp ult i32 %i, 1000000"}, "1000 <= 1000"},
		"shifts":        {loop{phis: down, body: "%j = lshr i8 %i, 1; %more = icmp ne i8 %i, 0"}, "(8 + (-1 * ctlz(%n))) <= 8"},
		"digits":        {loop{phis: down, body: "%j = udiv i8 %i, 10; %more = icmp ugt i8 %i, 9"}, "((zext i1 (%n uge 10) to i8) + (zext i1 (%n uge 100) to i8)) <= 2"},
		"doubling":      {loop{phis: "%i = i8 1, %j", body: "%j = shl nuw i8 %i, 1; %more = icmp ult i8 %i, %n"}, "select((%n ugt 1), (8 + (-1 * ctlz((-1 + %n)))), 0) <= 8"},
		"bits":          {loop{phis: down, body: "%k = add i8 %i, -1; %j = and i8 %i, %k; %more = icmp ne i8 %i, 0"}, "ctpop(%n) <= 8"},
		"chunks":        {loop{guard: "icmp ult i8 %n, 200", phis: down, body: "%k = call i8 @llvm.umin.i8(i8 %i, i8 16); %j = sub i8 %i, %k; %more = icmp ne i8 %i, 0"}, "((15 + %n) /u 16) <= 13"},
		"ring":          {loop{before: "%h = and i8 %a, 15; %t = and i8 %n, 15", phis: "%i = i8 %h, %j", body: "%k = add i8 %i, 1; %j = and i8 %k, 15; %more = icmp ne i8 %i, %t"}, "((trunc i8 %n to i4) + (-1 * (trunc i8 %a to i4))) <= 15"},
		"table":         {loop{phis: "%i = i64 0, %j", body: "%q = getelementptr i8, ptr @table, i64 %i; %v = load i8, ptr %q; %j = add i64 %i, 1; %more = icmp ne i8 %v, 0"}, "3 <= 3"},
		"object":        {loop{phis: "%i = i64 0, %j", body: "%q = getelementptr i16, ptr @cells, i64 %i; %v = load i16, ptr %q; %j = add i64 %i, 1; %more = icmp ne i16 %v, 0"}, "loaded-value <= 9"},
		"float":         {loop{phis: "%x = double 0.0, %y", body: "%y = fadd double %x, 0.25; %more = fcmp olt double %y, 2.0"}, "7 <= 7"},
		"idle cast":     {loop{phis: down, body: "%k = bitcast i8 %i to i8; %j = sub i8 %k, 1; %more = icmp ne i8 %i, 0"}, "%n <= 255"},
		"call":          {loop{phis: up, body: "%j = call i8 @next(); %more = icmp ne i8 %j, 0"}, "call-result"},
		"invariant":     {loop{phis: up, body: "%j = add i8 %i, 1; %more = icmp ne i8 %a, %n"}, "invariant-test"},
		"drift": {loop{guard: "icmp sgt i8 %n, 0", phis: up, body: "%v = load volatile i1, ptr %p; %k = select i1 %v, i8 1, i8 2; %j = add nsw i8 %i, %k; %more = icmp slt i8 %j, %n"},
			"loaded-value <= 126"},
		"binary search": {loop{guard: "icmp ne i8 %n, 0", phis: "%l = i8 0, %l2; %h = i8 %n, %h2", body: "%d = sub i8 %h, %l; %e = lshr i8 %d, 1; %m = add i8 %l, %e; " +
			"%v = load volatile i1, ptr %p; %m1 = add i8 %m, 1; %l2 = select i1 %v, i8 %m1, i8 %l; %h2 = select i1 %v, i8 %h, i8 %m; %more = icmp ult i8 %l2, %h2"}, "loaded-value <= 7"},
		"signed search": {loop{guard: "icmp sgt i8 %n, 0", phis: "%l = i8 0, %l2; %h = i8 %n, %h2", body: "%d = add nsw i8 %h, %l; %m = sdiv i8 %d, 2; " +
			"%v = load volatile i1, ptr %p; %m1 = add nsw i8 %m, 1; %l2 = select i1 %v, i8 %m1, i8 %l; %h2 = select i1 %v, i8 %h, i8 %m; %more = icmp slt i8 %l2, %h2"}, "loaded-value <= 6"},
		"pointer walk": {loop{before: "%w = zext i8 %n to i64; %end = getelementptr inbounds [3 x i32], ptr %p, i64 %w", guard: "icmp ne i8 %n, 0", phis: "%q = ptr %p, %r",
			body: "%r = getelementptr inbounds i8, ptr %q, i64 12; %more = icmp ne ptr %r, %end"}, "(-1 + (zext i8 %n to i64)) <= 254"},
		"doubles until it wraps": {loop{attributes: "mustprogress", phis: "%i = i8 %a, %j", body: "%j = shl i8 %i, 1; %more = icmp ult i8 %i, %n"}, "stride-sign <= 8"},
		"may double for ever":    {loop{phis: "%i = i8 %a, %j", body: "%j = shl i8 %i, 1; %more = icmp ult i8 %i, %n"}, "stride-sign"},
		"a multiple of the step": {loop{guard: "icmp ne i8 %s, 0", before: "%q = udiv i8 %n, %s; %last = mul i8 %q, %s", phis: up,
			body: "%j = add i8 %i, %s; %more = icmp ne i8 %i, %last"}, "(%n /u %s) <= 255"},
		"truncated exactly": {loop{guard: "icmp sgt i8 %n, 0", phis: "%i = i16 0, %j",
			body: "%j = add nuw i16 %i, 3; %k = trunc nuw i16 %j to i8; %more = icmp slt i8 %k, %n"}, "((-1 + %n) /u 3) <= 42"},
		"checked in a wider type": {loop{guard: "icmp slt i8 %a, %n", before: "%w = sext i8 %a to i16", phis: "%i = i16 %w, %j",
			body: "%j = add nsw i16 %i, 3; %k = trunc i16 %j to i8; %fits = icmp slt i16 %i, 125; %on = icmp slt i8 %k, %n; %more = and i1 %fits, %on"},
			"((zext i8 select(((3 + %a) slt %n), (1 + ((-4 + (-1 * %a) + %n) /u 3)), 0) to i16) umin ((127 + (-1 * (sext i8 %a to i16))) /u 3)) <= 85"},
		"uneven steps in memory": {loop{phis: up, body: "%j = add i8 %i, 1; %v = load i8, ptr %p; %odd = and i8 %i, 1; %by = add i8 %odd, 2; " +
			"%w = add nuw i8 %v, %by; store i8 %w, ptr %p; %more = icmp ult i8 %v, 100"}, "loaded-value <= 50"},
		"a long constant loop": {loop{phis: "%i = i32 0, %j", body: "%k = udiv i32 %i, 128; %l = add i32 %k, 1; %j = add i32 %i, %l; %more = icmp ult i32 %i, 16384"},
			"698 <= 698"},
		"low zeros": {loop{guard: "icmp ne i8 %n, 0", phis: down, body: "%j = ashr i8 %i, 1; %k = and i8 %i, 1; %more = icmp eq i8 %k, 0"}, "cttz(%n) <= 7"},
		"too wide":  {loop{phis: "%i = i2000 0, %j", body: "%j = add i2000 %i, 1; %more = icmp ne i2000 %j, 9"}, "width-limit"},
	} {
		t.Run(name, func(t *testing.T) {
			f := c.parse(t)
			a := checktest.Analyze(t, f)
			if got := summary(a, a.Count(1)); got != c.want {
				t.Errorf("got %q, want %q\n%s", got, c.want, a.Explain(1))
			}
			checktest.Claims(t, f)
		})
	}
}

func TestACountThatNeedsTheLoopToBeLeftIsNotStrict(t *testing.T) {
	f := loop{phis: "%i = i8 0, %j", body: "call void @work(); %j = add nsw i8 %i, 2; %more = icmp ne i8 %i, %n"}.parse(t)
	a := checktest.Analyze(t, f)
	if got := summary(a, a.Count(1)) + ", " + summary(a, a.StrictCount(1)); got != "(%n /u 2) <= 127, may-stop-inside" {
		t.Error(got)
	}
}

func TestAssumingItsConditionsMakesAConditionalCountExact(t *testing.T) {
	f := loop{phis: "%i = i8 1, %j", body: "%j = add i8 %i, 3; %more = icmp ult i8 %i, %n"}.parse(t)
	plain := checktest.Analyze(t, f)
	count := plain.Count(1)
	if count.Exact != expr.None || len(count.Conditions) != 1 || plain.String(count.Conditions[0]) != "(%n ule -3)" {
		t.Fatal(plain.Explain(1))
	}
	assume := func(x *expr.Arena) []expr.Expr { return []expr.Expr{x.Import(plain.X, count.Conditions[0])} }
	a, err := scev.Analyze(t.Context(), f, flow.Analyze(f), scev.Options{Assume: assume})
	if err != nil || a.Count(1).Exact == expr.None || a.Count(1).ConstantMax.String() != "84" {
		t.Fatal(err, a.Explain(1))
	}
}

func TestExitValues(t *testing.T) {
	f := loop{
		phis: "%i = i8 0, %j; %lag = i8 %a, %i; %sum = i8 0, %total; %flip = i8 %a, %flop",
		body: "%j = add i8 %i, 1; %total = add i8 %sum, %i; %flop = sub i8 0, %flip; %more = icmp ne i8 %i, %n",
	}.parse(t)
	a := checktest.Analyze(t, f)
	for name, want := range map[string]string{
		"j":    "(1 + %n)",
		"lag":  "select((%n eq 0), %a, (-1 + %n))",
		"sum":  "(trunc i9 (((zext i8 %n to i9) * (-1 + (zext i8 %n to i9))) /u 2) to i8)",
		"flip": "select((trunc i8 %n to i1), (-1 * %a), %a)",
	} {
		if got := a.String(a.ExitValue(f.ValueNamed(name), 1)); got != want {
			t.Errorf("%%%s leaves with %q, want %q", name, got, want)
		}
	}
	checktest.Claims(t, f)
}

func TestAnInnerExitValueFeedsTheOuterRecurrence(t *testing.T) {
	f := irtest.Func(t, `define i8 @f(i8 %n) {
entry:
  br label %outer
outer:
  %k = phi i8 [ 0, %entry ], [ %at.next, %done ]
  br label %inner
inner:
  %at = phi i8 [ %k, %outer ], [ %at.next, %inner ]
  %j = phi i8 [ 0, %outer ], [ %j.next, %inner ]
  %at.next = add i8 %at, 2
  %j.next = add i8 %j, 1
  %more = icmp ne i8 %j.next, 5
  br i1 %more, label %inner, label %done
done:
  %again = icmp ult i8 %at.next, 100
  br i1 %again, label %outer, label %exit
exit:
  ret i8 %at.next
dead:
  %self = add i8 %self, 1
  br label %dead
}`)
	a := checktest.Analyze(t, f)
	got := summary(a, a.Count(1)) + " " + a.String(a.Of(f.ValueNamed("at"))) + " " + a.String(a.Of(f.ValueNamed("self")))
	if want := "9 <= 9 {{0,+,10}<nuw><nsw><%outer>,+,2}<nuw><nsw><%inner> %self"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAPhiIgnoresItsInputFromAnUnreachableBlock(t *testing.T) {
	f := irtest.Func(t, `define i8 @f() {
entry:
  br label %join
join:
  %x = phi i8 [ 7, %entry ], [ %y, %never ]
  %y = add i8 %x, 1
  ret i8 %y
never:
  br label %join
}`)
	if a := checktest.Analyze(t, f); a.String(a.Of(f.ValueNamed("y"))) != "8" {
		t.Error(a.String(a.Of(f.ValueNamed("y"))))
	}
}
