package expand_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"scevscript/engine/internal/expand"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// inLoop is a function whose loop computes body, which must define %r.
func inLoop(before, body string) string {
	return `
define void @f(i32 noundef %a, i32 noundef %b, i32 noundef %c, i32 %maybe, ptr noundef %p) {
entry:
` + before + `
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %u = load volatile i32, ptr %p
` + body + `
  %i.next = add i32 %i, 1
  %more = icmp ne i32 %u, 0
  br i1 %more, label %loop, label %exit
exit:
  ret void
}`
}

func lines(text string) string { return strings.ReplaceAll(text, "; ", "\n") }

func TestArithmeticComesOutTidy(t *testing.T) {
	for _, test := range []struct{ name, body, want string }{
		{"difference", "%r = sub i32 %a, %b", "entry: %sub = sub i32 %a, %b"},
		{"from a constant", "%r = sub i32 7, %a", "entry: %sub = sub i32 7, %a"},
		{"common multiplier", "%d = sub i32 %a, %b; %r = mul i32 %d, 12", "entry: %sub = sub i32 %a, %b; entry: %mul = mul i32 %sub, 12"},
		{"invariants together", "%s = add i32 %a, %u; %t = add i32 %s, %b; %r = add i32 %t, 5",
			"entry: %add = add i32 %a, %b; entry: %add.1 = add i32 %add, 5; loop: %add.2 = add i32 %add.1, %u"},
		{"invariant factors", "%s = mul i32 %a, %u; %r = shl i32 %s, 2", "entry: %shl = shl i32 %a, 2; loop: %mul = mul i32 %shl, %u"},
		{"shift", "%r = udiv i32 %a, 8", "entry: %lshr = lshr i32 %a, 3"},
		{"low bits", "%s = add i32 %a, 3; %r = urem i32 %s, 8", "entry: %add = add i32 %a, 3; entry: %and = and i32 %add, 7"},
		{"high bits", "%s = udiv i32 %a, 8; %r = mul i32 %s, 8", "entry: %and = and i32 %a, -8"},
		{"remainder", "%s = urem i32 %a, 10; %r = sub i32 %b, %s", "entry: %urem = urem i32 %a, 10; entry: %sub = sub i32 %b, %urem"},
		{"power", "%s = mul i32 %a, %a; %r = mul i32 %s, %s", "entry: %mul = mul i32 %a, %a; entry: %mul.1 = mul i32 %mul, %mul"},
	} {
		t.Run(test.name, func(t *testing.T) {
			c := newFixture(t, inLoop("", lines(test.body)), expand.Options{})
			c.expect(expand.Request{Expr: c.of("r"), Before: c.value("r"), Fresh: true}, lines(test.want))
		})
	}
}

func TestModes(t *testing.T) {
	const body = "%s = mul i32 %i, %b; %r = add i32 %s, %a"
	for _, test := range []struct {
		name    string
		mode    expand.Mode
		postInc bool
		want    string
	}{
		{"canonical", expand.Canonical, false, "loop: %mul = mul i32 %i, %b; loop: %add = add i32 %a, %mul"},
		{"literal", expand.Literal, false,
			"loop: %iv = phi i32 [ %a, %entry ], [ %iv.next, %loop ]; loop: %iv.next = add i32 %iv, %b"},
		{"literal after the increment", expand.Literal, true,
			"entry: %sub = sub i32 %a, %b; loop: %iv = phi i32 [ %sub, %entry ], [ %iv.next, %loop ]; loop: %iv.next = add i32 %iv, %b"},
	} {
		t.Run(test.name, func(t *testing.T) {
			c := newFixture(t, inLoop("", lines(body)), expand.Options{})
			r := expand.Request{Expr: c.of("r"), Before: c.value("s"), Mode: test.mode}
			if test.postInc {
				r.PostInc = []flow.Loop{c.loop("loop")}
			}
			if v := c.expect(r, lines(test.want)); test.postInc && v != c.value("iv.next") {
				t.Errorf("got %s, want the increment", c.f.Ref(v))
			}
		})
	}
}

func TestLSRModeUsesAnIncrementOnlyWhereItDominates(t *testing.T) {
	c := newFixture(t, inLoop("", "%r = add i32 %i, %a"), expand.Options{})
	r := expand.Request{Expr: c.x.Add(c.of("i"), c.of("b")), Before: c.value("r"), Mode: expand.LSR}
	want := []string{"loop: %add = add i32 %b, %i"}
	c.expect(r, want...)

	r.Expr, r.PostInc, r.Before = c.x.Plus(c.of("i"), 5), []flow.Loop{c.loop("loop")}, c.value("more")
	want = append(want, "loop: %add.1 = add i32 %i.next, 4")
	c.expect(r, want...)

	r.Before = c.value("u")
	c.expect(r, slices.Insert(want, 0, "loop: %iv = phi i32 [ 4, %entry ], [ %iv.next, %loop ]", "loop: %iv.next = add i32 %iv, 1")...)
}

func TestACounterIsAlwaysNewAndStepsWhereItIsTold(t *testing.T) {
	c := newFixture(t, inLoop("", ""), expand.Options{})
	phi, increment := c.Counter(c.of("i"), c.value("more"), "mine")
	if c.verify(); phi != c.value("mine") || c.f.Next(increment) != c.value("more") {
		t.Errorf("it added %q", c.added())
	}
}

func TestAnAvoidedValueIsMadeAgainOnce(t *testing.T) {
	c := newFixture(t, inLoop("%r = add i32 %a, %b", ""), expand.Options{Avoid: func(ir.Value) bool { return true }})
	for range 2 {
		c.expect(expand.Request{Expr: c.of("r"), Before: c.value("u")}, "entry: %add = add i32 %a, %b")
	}
}

func TestFreshPlansShareOneCounter(t *testing.T) {
	c := newFixture(t, inLoop("", lines("%r = mul i32 %i, 3; %s = trunc i32 %i to i8")), expand.Options{})
	narrow := c.Plan(expand.Request{Expr: c.of("s"), Before: c.value("s"), Fresh: true})
	wide := c.Plan(expand.Request{Expr: c.of("r"), Before: c.value("r"), Fresh: true})
	narrow.Commit()
	wide.Commit()
	c.expect(expand.Request{Expr: c.of("i"), Before: c.value("u"), Fresh: true},
		"loop: %counter = phi i32 [ 0, %entry ], [ %counter.next, %loop ]",
		"loop: %mul = mul i32 %counter, 3", "loop: %trunc = trunc i32 %counter to i8", "loop: %counter.next = add i32 %counter, 1")
}

func TestReuseAddsNoPoison(t *testing.T) {
	for _, test := range []struct {
		name, before      string
		dropFlags, reused bool
	}{
		{"plain", "%r = add i32 %a, %maybe", false, true},
		{"flagged", "%r = add nsw i32 %a, %b", false, false},
		{"flags dropped", "%r = add nsw i32 %a, %b", true, true},
		{"flags proved", "%s = lshr i32 %a, 4; %r = add nuw nsw i32 %s, 1", false, true},
		{"poison would trap", "%r = add nsw i32 %a, %b; %q = getelementptr i8, ptr %p, i32 %r; store i8 0, ptr %q", false, true},
		{"disjoint", "%r = or disjoint i32 %a, 1", true, false},
		{"flags under an extension", "%s = add nsw i32 %a, %b; %r = sext i32 %s to i64", true, false},
		{"a leaf that cancels", "%s = add i32 %a, %maybe; %t = sub i32 %s, %maybe; %r = mul i32 %t, %b", true, false},
	} {
		t.Run(test.name, func(t *testing.T) {
			c := newFixture(t, inLoop(lines(test.before), ""), expand.Options{DropFlags: test.dropFlags})
			v := c.Expand(expand.Request{Expr: c.of("r"), Before: c.value("u")})
			if c.verify(); (v == c.value("r")) != test.reused {
				t.Errorf("got %s", c.f.Ref(v))
			}
			if test.reused && test.dropFlags && c.f.Flags(v) != 0 {
				t.Error("the flags are still there")
			}
		})
	}
}

// Once its operand has lost nsw the extension is never poison, but it is no longer the sum of two extensions.
func TestAChangedValueIsNotReused(t *testing.T) {
	c := newFixture(t, inLoop(lines("%t = add i32 %a, %b; %s = add nsw i32 %a, %b; %r = sext i32 %s to i64"), ""), expand.Options{})
	sum := c.x.Add(c.x.SExt(c.of("a"), 64), c.x.SExt(c.of("b"), 64))
	if c.of("r") != sum {
		t.Fatalf("%%r is %s", c.a.String(c.of("r")))
	}
	c.f.ReplaceUses(c.value("s"), c.value("t"))
	if c.Expand(expand.Request{Expr: sum, Before: c.value("u")}) == c.value("r") {
		t.Error("the extension was reused")
	}
}

func TestStepsThatMayBePoisonAreFrozen(t *testing.T) {
	c := newFixture(t, inLoop("", ""), expand.Options{})
	rec := c.x.AddRec(c.loop("loop"), c.x.Int(0, 32), c.of("maybe"))
	c.expect(expand.Request{Expr: rec, Before: c.value("u")}, "entry: %freeze = freeze i32 %maybe", "loop: %mul = mul i32 %i, %freeze")
}

func TestAnExitValueIgnoresAPoisonStepThatWasNeverTaken(t *testing.T) {
	c := newFixture(t, `
define i4 @f(i4 noundef %amount, i4 noundef %n) {
entry:
  %stride = shl i4 3, %amount
  br label %loop
loop:
  %i = phi i4 [ 0, %entry ], [ %i.next, %loop ]
  %at = phi i4 [ 5, %entry ], [ %at.next, %loop ]
  %at.next = add i4 %at, %stride
  %i.next = add i4 %i, 1
  %more = icmp ne i4 %i, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i4 %at
}`, expand.Options{})
	ret := c.endOf("exit")
	c.f.SetArg(ret, 0, c.Expand(expand.Request{Expr: c.a.ExitValue(c.value("at"), c.loop("loop")), Before: ret}))
	if c.verify(); c.same(256) != 256 {
		t.Error("not every input was compared")
	}
}

const guardedDivision = `
define void @f(i32 noundef %a, i32 ATTRIBUTE %b, ptr %p) {
entry:
  br label %outer
outer:
  %zero = icmp eq i32 %b, 0
  br i1 %zero, label %latch, label %guarded
guarded:
  br label %inner
inner:
  %u = load volatile i1, ptr %p
  br i1 %u, label %inner, label %latch
latch:
  %w = load volatile i1, ptr %p
  br i1 %w, label %outer, label %exit
exit:
  ret void
}`

func TestADivisionStaysBehindItsTest(t *testing.T) {
	c := newFixture(t, strings.Replace(guardedDivision, "ATTRIBUTE", "", 1), expand.Options{})
	e := c.x.SExt(c.x.UDiv(c.x.Plus(c.of("a"), 1), c.of("b")), 64)
	r := expand.Request{Expr: e, Before: c.value("u"), Explain: true}
	if s := c.Plan(r).Steps[1]; !s.CanTrap || len(s.Refusals) != 1 || s.Refusals[0].Why != expand.Unguarded {
		t.Errorf("the division is planned as %+v", s)
	}
	c.expect(r, "entry: %add = add i32 %a, 1", "guarded: %udiv = udiv i32 %add, %b", "guarded: %sext = sext i32 %udiv to i64")
}

func TestAnUntestedDivisorIsMadeSafe(t *testing.T) {
	for attribute, want := range map[string]string{
		"noundef": "entry: %umax = call i32 @llvm.umax.i32(i32 %b, i32 1); entry: %udiv = udiv i32 %a, %umax",
		"": "entry: %freeze = freeze i32 %b; entry: %umax = call i32 @llvm.umax.i32(i32 %freeze, i32 1); " +
			"entry: %udiv = udiv i32 %a, %umax",
	} {
		c := newFixture(t, strings.Replace(guardedDivision, "ATTRIBUTE", attribute, 1), expand.Options{})
		for _, divisor := range []expr.Expr{c.of("b"), c.x.MinMax(expr.UMax, c.of("b"), c.x.Int(1, 32))} {
			c.expect(expand.Request{Expr: c.x.UDiv(c.of("a"), divisor), Before: c.endOf("entry")}, lines(want))
		}
	}
}

func TestTheExtensionOfAnExistingDivisionHoists(t *testing.T) {
	c := newFixture(t, inLoop("%q = udiv i32 %a, %maybe", ""), expand.Options{})
	c.expect(expand.Request{Expr: c.x.SExt(c.of("q"), 64), Before: c.value("u")}, "entry: %sext = sext i32 %q to i64")
}

func TestAValueLeavesItsLoopThroughAPhi(t *testing.T) {
	c := newFixture(t, inLoop("", ""), expand.Options{})
	if v := c.expect(expand.Request{Expr: c.of("u"), Before: c.endOf("exit")}, "exit: %u.lcssa = phi i32 [ %u, %loop ]"); v != c.value("u.lcssa") {
		t.Errorf("got %s", c.f.Ref(v))
	}
}

func TestRefusalsEditNothing(t *testing.T) {
	c := newFixture(t, inLoop("", ""), expand.Options{})
	failure := errors.New("no")
	sum, thrice := c.x.Add(c.of("a"), c.of("b")), c.x.Mul(c.of("i"), c.x.Int(3, 32))
	for want, r := range map[expand.Reason]expand.Request{
		expand.NotAvailable: {Expr: c.x.Mul(sum, c.of("u")), Before: c.value("u")},
		expand.BeforeLoop:   {Expr: thrice, Before: c.value("i")},
		expand.NeedsPhi:     {Expr: thrice, Before: c.value("u"), Mode: expand.Literal, NoPhis: true},
		expand.WrongType:    {Expr: sum, Before: c.value("u"), Type: ir.I8},
		expand.PolicyFailed: {Expr: sum, Before: c.value("u"), Policy: func(*expand.Plan, *expand.Step, []expand.Position) (int, error) {
			return 0, failure
		}},
	} {
		if p := c.Plan(r); p.Why != want || p.Commit() != 0 || len(p.Steps) > 0 || c.f.Edited() {
			t.Errorf("got %q, want %q and no edit", p.Why, want)
		}
	}
	outOfRange := func(*expand.Plan, *expand.Step, []expand.Position) (int, error) { return 2, nil }
	if c.Expand(expand.Request{Expr: sum, Before: c.value("u"), Policy: outOfRange}) != 0 || c.Err() == nil {
		t.Error("a choice out of range was accepted")
	}
}

func TestTypedPointersStepByElements(t *testing.T) {
	c := newFixture(t, `
define void @f(i32 addrspace(1)* %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %q = getelementptr i32, i32 addrspace(1)* %p, i64 %i
  %i.next = add i64 %i, 1
  br label %loop
}`, expand.Options{})
	q := c.value("q")
	phi := "loop: %iv = phi i32 addrspace(1)* [ %p, %entry ], [ %iv.next, %loop ]"
	increment := "loop: %iv.next = getelementptr i32, i32 addrspace(1)* %iv, i64 1"
	c.expect(expand.Request{Expr: c.of("q"), Before: q, Mode: expand.Literal, Type: c.f.Type(q)}, phi, increment)
	c.expect(expand.Request{Expr: c.x.Add(c.of("p"), c.of("n")), Before: q, Type: c.f.Type(q)},
		"entry: %bitcast = bitcast i32 addrspace(1)* %p to i8 addrspace(1)*",
		"entry: %addr = getelementptr i8, i8 addrspace(1)* %bitcast, i64 %n",
		"entry: %bitcast.1 = bitcast i8 addrspace(1)* %addr to i32 addrspace(1)*", phi, increment)
}

// Every expression is expanded before every instruction of a function in which few places can take one.
func TestAwkwardPlaces(t *testing.T) {
	const text = `
declare i32 @g(i32)
declare i32 @personality(...)
define i32 @f(i32 %a) personality ptr @personality {
entry:
  %start = invoke i32 @g(i32 %a) to label %loop unwind label %pad
loop:
  %i = phi i32 [ %start, %entry ], [ %i.next, %latch ], [ %i.next, %latch ], [ 0, %dead ]
  %scaled = mul i32 %i, 6
  %result = invoke i32 @g(i32 %scaled) to label %latch unwind label %dispatch
latch:
  %i.next = add i32 %i, 1
  %mixed = add i32 %result, %scaled
  switch i32 %mixed, label %loop [ i32 0, label %loop  i32 1, label %exit ]
dispatch:
  %cs = catchswitch within none [label %catch] unwind label %pad
catch:
  %caught = catchpad within %cs []
  catchret from %caught to label %exit
pad:
  %cleanup = cleanuppad within none []
  cleanupret from %cleanup unwind to caller
dead:
  br label %loop
exit:
  %last = musttail call i32 @f(i32 %a)
  ret i32 %last
}`
	for mode := range expand.LSR + 1 {
		c := newFixture(t, text, expand.Options{})
		l, legal := c.loop("loop"), 0
		counter := c.x.AddRec(l, c.of("a"), c.of("a"), c.of("a"))
		for _, before := range slices.Collect(c.f.AllInstrs()) {
			for _, e := range []expr.Expr{c.of("scaled"), c.of("mixed"), counter, c.x.Plus(c.of("a"), 1)} {
				for _, postInc := range [][]flow.Loop{nil, {l}} {
					if c.Expand(expand.Request{Expr: e, Before: before, Mode: mode, PostInc: postInc, Fresh: true}) != 0 {
						legal++
					}
				}
			}
		}
		if c.verify(); legal < 60 {
			t.Errorf("only %d expansions were legal", legal)
		}
	}
}
