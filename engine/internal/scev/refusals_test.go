package scev_test

import (
	"slices"
	"testing"

	"scevscript/engine/internal/check/checktest"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/irtext/irtest"
	"scevscript/engine/internal/scev"
)

// Each loop is one that a rule would get wrong without one of its conditions, and that a sampled sweep seldom draws.
func TestRulesKeepTheirConditions(t *testing.T) {
	const up = "%i = i8 0, %j"
	for name, c := range map[string]struct {
		loop
		want string
	}{
		"an even step misses odd bounds": {loop{phis: up, body: "%j = add i8 %i, 6; %more = icmp ne i8 %i, %n"}, "may-step-over"},
		"a falling side may wrap past the other": {loop{phis: "%i = i8 %a, %j; %h = i8 %n, %g",
			body: "%j = add nuw i8 %i, 1; %g = add i8 %h, -4; %more = icmp ult i8 %i, %h"}, "may-wrap"},
		"a later count may be poison": {loop{before: "%m = add nsw i8 %s, 1; %shaky = xor i8 %m, %a", phis: up,
			body: "%j = add i8 %i, 1; %c = icmp ne i8 %i, %n; %d = icmp ne i8 %i, %shaky; %more = select i1 %c, i1 %d, i1 false"}, "(%n umin_seq %shaky) <= 255"},
		"a later test that may be poison decides no earlier one": {loop{before: "%m = add nsw i8 %s, 1; %shaky = and i8 %m, 5",
			phis: "%i = i8 %a, %j", body: "%j = add i8 %i, 1; %any = call i8 @next(); %k = and i8 %any, 3; %v = add i8 %i, %k;" +
				"%c = icmp ult i8 %v, 50; %d = icmp ult i8 %i, %shaky; %more = select i1 %c, i1 %d, i1 false"}, "call-result <= 5"},
		"the last iteration may leave before its access": {loop{phis: "%q = ptr @cells, %r",
			body: "%r = getelementptr i16, ptr %q, i64 1; %v = call i8 @next(); store i16 0, ptr %q; %more = icmp ne i8 %v, 0"}, "call-result <= 10"},
		"subtracting the least value adds": {loop{phis: "%i = i8 %a, %j", body: "%j = sub nsw i8 %i, -128; %more = icmp slt i8 %j, %n"}, "may-wrap"},
		"a plain step may reach null": {loop{before: "%base = alloca i8", phis: "%i = i8 %n, %j; %q = ptr %base, %r",
			body: "%j = add i8 %i, -1; %r = getelementptr i8, ptr %q, i8 %i; %c = icmp eq i8 %i, 0;" +
				"%item = select i1 %c, ptr null, ptr %q; %more = icmp ne ptr %item, null"}, "irregular-counter <= 255"},
		"a dividend may have wrapped": {loop{before: "%bytes = shl i8 %n, 2", phis: "%i = i8 %bytes, %j",
			body: "%j = add i8 %i, -4; %left = lshr i8 %i, 2; %more = icmp ugt i8 %left, %s"}, "non-linear <= 255"},
	} {
		f := c.parse(t)
		checktest.Claims(t, f)
		a := checktest.Analyze(t, f)
		if got := summary(a, a.Count(1)); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestAStepThatMayBePoisonIsNotNamedBeforeItIsTaken(t *testing.T) {
	f := loop{before: "%m = add nsw i8 %s, 1; %shaky = xor i8 %m, %a", phis: "%i = i8 0, %j; %skip = i8 %shaky, 2",
		body: "%j = add i8 %i, %skip; %more = icmp ult i8 %i, %n"}.parse(t)
	a := checktest.Analyze(t, f)
	if got := a.String(a.Of(f.ValueNamed("i"))); got != "%i" {
		t.Errorf("%%i starts at 0 whatever %%shaky is, but is given as %s", got)
	}
}

func TestACounterMayWrapInTheIterationThatLeavesBeforeUsingIt(t *testing.T) {
	f := irtest.Func(t, `declare i1 @stop()
define void @f(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %latch ]
  %stop = call i1 @stop()
  br i1 %stop, label %exit, label %latch
latch:
  %cell = getelementptr i8, ptr %p, i8 %i
  store i8 0, ptr %cell
  %j = add nsw i8 %i, 1
  br label %loop
exit:
  ret void
}`)
	if a := checktest.Analyze(t, f); a.NoWrap(a.Of(f.ValueNamed("i"))).Has(scev.NSW) {
		t.Error("the loop may leave in iteration 128, where the counter has wrapped unnoticed")
	}
}

func TestTheFirstProductMayWrap(t *testing.T) {
	a := checktest.Analyze(t, loop{phis: "%i = i8 %a, %j", body: "%j = mul i8 %i, 3; %more = icmp ult i8 %j, 40"}.parse(t))
	if !slices.ContainsFunc(a.Count(1).Conditions, func(cond expr.Expr) bool { return a.String(cond) == "(%a ule 85)" }) {
		t.Error(a.Explain(1))
	}
}
