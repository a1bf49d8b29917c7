package scev_test

import (
	"testing"

	"scevscript/engine/internal/check/checktest"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/irtext/irtest"
)

// The shapes in which libraries leave their iterators once they are inlined.
func TestCountsOfIterators(t *testing.T) {
	for name, c := range map[string]struct {
		loop
		want string
	}{
		"inclusive, with a flag": {loop{guard: "icmp ule i8 %a, %n", phis: "%i = i8 %a, %j; %f = i8 0, %g",
			body: "%c = icmp ult i8 %i, %n; %one = zext i1 %c to i8; %j = add i8 %i, %one; %g = select i1 %c, i8 %f, i8 1;" +
				"%spent = trunc i8 %g to i1; %past = icmp ugt i8 %j, %n; %stop = select i1 %spent, i1 true, i1 %past; %more = xor i1 %stop, true"},
			"((-1 * %a) + %n) <= 255"},
		"inclusive, with the flag tested next time": {loop{phis: "%i = i8 0, %j; %f = i1 true, %c",
			body: "%c = icmp ult i8 %i, %n; %one = zext i1 %c to i8; %j = add i8 %i, %one; %more = and i1 %f, true"},
			"(1 + (zext i8 %n to i9)) <= 256"},
		"a first step that differs": {loop{guard: "icmp ult i8 %n, 100", phis: "%i = i8 0, %j; %skip = i8 0, 2",
			body: "%at = add i8 %i, %skip; %j = add i8 %at, 1; %more = icmp ult i8 %at, %n"},
			"((2 + %n) /u 3) <= 33"},
		"a checked step": {loop{guard: "icmp ne i8 %s, 0", phis: "%i = i8 %a, %j", body: "%j = add i8 %i, %s; %more = icmp ugt i8 %j, %i"},
			"((-1 + (-1 * %a)) /u %s) <= 255"},
		"a truth value in an integer": {loop{phis: "%i = i8 0, %j",
			body: "%j = add i8 %i, 1; %c = icmp uge i8 %i, %n; %wide = zext i1 %c to i32; %more = icmp eq i32 %wide, 0"},
			"%n <= 255"},
		"null for the end": {loop{before: "%base = alloca i8, i32 300", phis: "%i = i8 %n, %j; %q = ptr %base, %r",
			body: "%j = add i8 %i, -1; %r = getelementptr inbounds i8, ptr %q, i64 1; %c = icmp eq i8 %i, 0;" +
				"%item = select i1 %c, ptr null, ptr %q; %more = icmp ne ptr %item, null"},
			"%n <= 255"},
		"pointers that meet": {loop{before: "%end = getelementptr i8, ptr %p, i64 100", phis: "%lo = ptr %p, %up; %hi = ptr %end, %down",
			body: "%up = getelementptr inbounds i8, ptr %lo, i64 4; %down = getelementptr inbounds i8, ptr %hi, i64 -4; %more = icmp ult ptr %lo, %hi"},
			"select(((100 + (ptrtoint ptr %p to i64)) ugt (ptrtoint ptr %p to i64)), 13, 0) <= 13"},
	} {
		a := checktest.Analyze(t, c.parse(t))
		if got := summary(a, a.Count(1)); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestACountMayIgnoreTheExitsThatThrow(t *testing.T) {
	f := irtest.Func(t, `declare i1 @full()
declare void @fail() noreturn
define void @f(i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %latch ]
  %full = call i1 @full()
  br i1 %full, label %throw, label %latch
throw:
  call void @fail()
  unreachable
latch:
  %j = add i8 %i, 1
  %more = icmp ne i8 %i, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}`)
	a := checktest.Analyze(t, f)
	normal := a.CountIgnoring(1, func(exit flow.Edge) bool { return a.B.CannotReturn(exit.To) })
	if all := summary(a, a.Count(1)); all != "call-result <= 255" || a.String(normal) != "%n" {
		t.Errorf("all runs give %s, and those that return %s", all, a.String(normal))
	}
}
