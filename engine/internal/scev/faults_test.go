package scev_test

import (
	"testing"

	"scevscript/engine/internal/check/checktest"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/irtext/irtest"
)

func TestAnArithmeticShiftDoesNotHalveAnUnsignedNumber(t *testing.T) {
	a := checktest.Analyze(t, loop{phis: "%i = i8 %a, %j", body: "%j = ashr i8 %i, 1; %more = icmp ugt i8 %i, 3"}.parse(t))
	if got := summary(a, a.Count(1)); got != "irregular-counter" || a.Finite(1) {
		t.Errorf("a negative start never ends, but got %q", got)
	}
}

func TestAGatedTestBoundsNothing(t *testing.T) {
	f := irtest.Func(t, `define void @f(i8 %a, i1 noundef %strict) {
entry:
  br label %loop
loop:
  %i = phi i8 [ %a, %entry ], [ %j, %latch ]
  %negative = icmp slt i8 %i, 0
  br i1 %negative, label %exit, label %body
body:
  %j = ashr i8 %i, 1
  %small = icmp eq i8 %i, 0
  br i1 %small, label %gate, label %latch
gate:
  br i1 %strict, label %exit, label %latch
latch:
  br label %loop
exit:
  ret void
}`)
	if a := checktest.Analyze(t, f); a.Count(1).Bounded {
		t.Error(summary(a, a.Count(1)))
	}
}

func TestACountUsesOnlyValuesThatDominateItsLoop(t *testing.T) {
	f := irtest.Func(t, `define void @f(i1 %first, i8 %a, i8 %b) {
entry:
  br i1 %first, label %right, label %join
right:
  %x = xor i8 %a, %b
  %second = icmp ult i8 %x, 50
  br label %join
join:
  %both = phi i1 [ false, %entry ], [ %second, %right ]
  br label %loop
loop:
  %i = phi i8 [ 0, %join ], [ %j, %latch ]
  br i1 %both, label %latch, label %exit
latch:
  %j = add i8 %i, 1
  %more = icmp ne i8 %j, 9
  br i1 %more, label %loop, label %exit
exit:
  ret void
}`)
	a := checktest.Analyze(t, f)
	if got, want := summary(a, a.Count(1)), "(8 umin select(%both, -1, 0)) <= 8"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	checktest.Claims(t, f)
}

func TestAnIndexAloneDoesNotOrderWiderPointers(t *testing.T) {
	f := irtest.Func(t, `target datalayout = "p:64:64:64:32"
define i1 @f(ptr align 8 %p) {
  %edge = getelementptr i8, ptr null, i32 -1
  %below = icmp ult ptr %p, %edge
  ret i1 %below
}`)
	a := checktest.Analyze(t, f)
	if value, constant := a.Range(a.Of(f.ValueNamed("below"))).Constant(); constant {
		t.Errorf("the comparison is said to be %v for every address", value)
	}
}

func TestNoConditionalCountRestsOnUndef(t *testing.T) {
	for bound, want := range map[string]bool{"%n": true, "undef": false, "poison": false} {
		a := checktest.Analyze(t, loop{phis: "%i = i8 %a, %j", body: "%j = add i8 %i, 3; %more = icmp ult i8 %i, " + bound}.parse(t))
		if count := a.Count(1); (count.Conditional != expr.None) != want || (len(count.Conditions) > 0) != want {
			t.Errorf("up to %s: %s", bound, a.Explain(1))
		}
	}
}

func TestSubtractingARecurrenceTooLargeToFold(t *testing.T) {
	f := loop{phis: "%i = i8 0, %j", body: "%j = add i8 %i, 1; %more = icmp ne i8 %i, %n"}.parse(t)
	a := checktest.Analyze(t, f)
	x, n := a.X, a.Of(f.ValueNamed("n"))
	start := n
	for range 12 {
		start = x.UDiv(start, start)
	}
	large := x.AddRec(1, start, n)
	if x.Add(x.Sub(n, large), large) != n {
		t.Error("(n - large) + large is not n")
	}
}
