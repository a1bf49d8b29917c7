package smt

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"scevscript/engine/internal/scev/paths"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/check"
	"scevscript/engine/internal/check/checktest"
	"scevscript/engine/internal/claim"
	"scevscript/engine/internal/interp"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/irtext/irtest"
	"scevscript/engine/internal/scev"
)

// z3 limits work and not time, so that a busy machine gets the same answers.
func z3(t *testing.T) Solver {
	if _, err := exec.LookPath("z3"); err != nil {
		t.Skip("z3 is not installed")
	}
	return func(script string) (string, error) {
		cmd := exec.CommandContext(t.Context(), "z3", "-in", "rlimit=3000000")
		cmd.Stdin = strings.NewReader(script)
		out, err := cmd.Output()
		if len(out) > 0 {
			err = nil
		}
		return string(out), err
	}
}

// counting returns a loop from %start that goes on while a test of %i holds.
func counting(t *testing.T, step, test string) *scev.Analysis {
	return checktest.Analyze(t, irtest.Func(t, fmt.Sprintf(`
define i32 @f(i32 %%start, i32 %%n) {
entry:
  br label %%loop
loop:
  %%i = phi i32 [ %%start, %%entry ], [ %%next, %%loop ]
  %%next = %s
  %%more = %s
  br i1 %%more, label %%loop, label %%exit
exit:
  ret i32 %%next
}`, step, test)))
}

func prove(t *testing.T, a *scev.Analysis, solve Solver, claims ...claim.Claim) []Outcome {
	t.Helper()
	outcomes, err := Prove(t.Context(), a, claim.Main(a).With(claims...), solve)
	if err != nil {
		t.Fatal(err)
	}
	return outcomes
}

func TestTrueClaimsAreProved(t *testing.T) {
	for step, test := range map[string]string{
		"add i32 %i, 1":      "icmp ne i32 %next, %n",
		"add nsw i32 %i, 3":  "icmp slt i32 %next, %n",
		"add nsw i32 %i, -2": "icmp sge i32 %i, %n",
		"lshr i32 %i, 1":     "icmp ne i32 %i, 0",
	} {
		a := counting(t, step, test)
		set := claim.Main(a)
		if set.Claims[0].Kind != claim.Count {
			t.Fatalf("%s, %s has no count", step, test)
		}
		for _, outcome := range prove(t, a, z3(t), set.Claims...) {
			if outcome.Verdict != Proved {
				t.Errorf("%s, %s: that %s is %v: %s", step, test, set.Describe(outcome.Claim), outcome.Verdict, outcome.Why)
			}
		}
	}
}

func TestFalseClaimsAreRefutedByArgumentsThatReproduce(t *testing.T) {
	a := counting(t, "add i32 %i, 1", "icmp ne i32 %i, %n")
	x, i := a.X, a.F.ValueNamed("i")
	count, n := a.Count(1).Exact, a.Of(a.F.ValueNamed("n"))
	// No generated argument is likely to hit this, so the solver has to find it.
	rare := x.ICmp(ir.EQ, x.Scale(n, apint.New(7)), x.Int(123456789, 32))
	outcomes := prove(t, a, z3(t),
		claim.Claim{Kind: claim.Count, Loop: 1, Expr: x.Plus(count, 1)},
		claim.Claim{Kind: claim.Count, Loop: 1, Expr: x.Select(rare, x.Int(77, 32), count)},
		claim.Claim{Kind: claim.Maximum, Loop: 1, Expr: x.Int(500, 32)},
		claim.Claim{Kind: claim.NoWrap, Loop: 1, Flags: scev.NSW, At: a.F.Next(i), Expr: a.Of(i)},
		claim.Claim{Kind: claim.ExitValue, Loop: 1, Value: a.F.Next(i), Expr: n})
	for _, outcome := range outcomes {
		set := claim.Main(a).With(*outcome.Claim)
		if outcome.Verdict != Refuted {
			t.Errorf("that %s is %v: %s", set.Describe(outcome.Claim), outcome.Verdict, outcome.Why)
		} else if check.One(t.Context(), set, [][]apint.Int{outcome.Args}, interp.Options{}).Refuted() == nil {
			t.Errorf("%v does not refute that %s", outcome.Args, set.Describe(outcome.Claim))
		}
	}
}

func TestAClaimThatFailsOnlyLateIsNotProved(t *testing.T) {
	a := counting(t, "add i32 %i, 1", "icmp ne i32 %i, %n")
	almost := claim.Claim{Kind: claim.Maximum, Loop: 1, Expr: a.X.Int(-2, 32)}
	if outcome := prove(t, a, z3(t), almost)[0]; outcome.Verdict != Undecided {
		t.Errorf("a bound that only the longest run breaks is %v", outcome.Verdict)
	}
}

func TestACountNeedsTheLoopToEnd(t *testing.T) {
	a := counting(t, "add i32 %i, 0", "icmp ne i32 %i, %n")
	if outcome := prove(t, a, z3(t), claim.Claim{Kind: claim.Count, Loop: 1, Expr: a.X.Int(0, 32)})[0]; outcome.Why != "it never ends" {
		t.Errorf("got %v: %s", outcome.Verdict, outcome.Why)
	}
}

func TestALoopThatMustEndMayBeCountedForTheRunsThatDo(t *testing.T) {
	text := counting(t, "add i32 %i, 4", "icmp ne i32 %i, %n").F.Module.Text
	a := checktest.Analyze(t, irtest.Func(t, strings.Replace(text, "{", "mustprogress {", 1)))
	if outcome := prove(t, a, z3(t), claim.Claim{Kind: claim.Count, Loop: 1, Expr: a.Count(1).Exact})[0]; outcome.Verdict != Proved {
		t.Errorf("got %v: %s", outcome.Verdict, outcome.Why)
	}
}

func TestWithoutASolverClaimsAreOnlyStated(t *testing.T) {
	a := counting(t, "add i32 %i, 1", "icmp ne i32 %i, %n")
	outcomes := prove(t, a, nil, claim.Main(a).Claims[0], claim.Claim{Kind: claim.Count, Loop: 1, Expr: a.X.VScale(32)})
	if o := outcomes[0]; o.Verdict != Undecided || !strings.Contains(o.Script, "; Goal: after a backedge, %i is {%start,+,1}") {
		t.Errorf("got %v with\n%s", o.Verdict, o.Script)
	}
	if o := outcomes[1]; o.Verdict != Undecided || o.Script != "" {
		t.Errorf("a claim about vscale is %v with\n%s", o.Verdict, o.Script)
	}
}

func TestTheScriptOfAProofStandsAlone(t *testing.T) {
	a := counting(t, "add nsw i32 %i, 3", "icmp slt i32 %next, %n")
	script := prove(t, a, z3(t), claim.Main(a).Claims[0])[0].Script
	out, err := z3(t)(script)
	if want := strings.Repeat("unsat\n", strings.Count(script, "(check-sat)")); err != nil || out != want || len(want) < 18 {
		t.Errorf("z3 prints %q, %v for\n%s", out, err, script)
	}
}

// verdicts proves the main claims of a function, and returns what became of the first of each kind.
func verdicts(t *testing.T, text string) map[claim.Kind]Outcome {
	a, first := checktest.Analyze(t, irtest.Func(t, text)), map[claim.Kind]Outcome{}
	for _, outcome := range slices.Backward(prove(t, a, z3(t), claim.Main(a).Claims...)) {
		first[outcome.Claim.Kind] = outcome
	}
	return first
}

func TestCountsOverMemoryAreProvedOrDeclined(t *testing.T) {
	const text = `
define void @f(ptr %n, ptr noalias %out) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 1
  WRITE
  %limit = load i8, ptr %n
  %more = icmp ult i8 %i, %limit
  br i1 %more, label %loop, label %exit
exit:
  ret void
}`
	if o := verdicts(t, strings.Replace(text, "WRITE", "", 1))[claim.Count]; o.Verdict != Proved {
		t.Errorf("without a write the count is %v: %s", o.Verdict, o.Why)
	}
	if o := verdicts(t, strings.Replace(text, "WRITE", "store i8 0, ptr %out", 1))[claim.Count]; o.Verdict != Undecided || !strings.Contains(o.Why, "writes in a loop") {
		t.Errorf("with a write the count is %v: %s", o.Verdict, o.Why)
	}
}

func TestAMeasureIsProvedToFall(t *testing.T) {
	const text = `
declare i1 @either()
define void @f(i8 %n) {
entry:
  br label %loop
loop:
  %lo = phi i8 [ 0, %entry ], [ %lo.next, %body ]
  %hi = phi i8 [ %n, %entry ], [ %hi.next, %body ]
  %apart = icmp slt i8 %lo, %hi
  br i1 %apart, label %body, label %exit
body:
  %left = call i1 @either()
  %up = add i8 %lo, 1
  %down = add i8 %hi, -1
  %lo.next = select i1 %left, i8 %up, i8 %lo
  %hi.next = select i1 %left, i8 %hi, i8 %down
  br label %loop
exit:
  ret void
}`
	o, found := verdicts(t, text)[claim.Descent]
	if !found || o.Verdict != Proved {
		t.Fatalf("the measure is %v: %s", o.Verdict, o.Why)
	}
	wrong, steeper := *o.Claim, *o.Claim.Descent
	steeper.Plus, wrong.Descent = steeper.Plus.Plus(-1), &steeper
	if o := prove(t, checktest.Analyze(t, irtest.Func(t, text)), z3(t), wrong)[0]; o.Verdict != Refuted {
		t.Errorf("that it falls by two is %v: %s", o.Verdict, o.Why)
	}
}

func TestMemoryIsNotTakenToStayFromOneEntryOfAQuietLoopToTheNext(t *testing.T) {
	a := checktest.Analyze(t, irtest.Func(t, `
define void @f(ptr %p, i1 %inner.again) {
entry:
  br label %outer
outer:
  br label %inner
inner:
  %v = load i8, ptr %p
  br i1 %inner.again, label %inner, label %latch
latch:
  %more = add i8 %v, 1
  store i8 %more, ptr %p
  %again = icmp ult i8 %v, 200
  br i1 %again, label %outer, label %exit
exit:
  ret void
}`))
	neverRises := &paths.Descent{Measure: paths.Measure{Terms: []paths.Term{{Value: a.F.ValueNamed("v"), Factor: 1}}}, Next: 1, Now: 1}
	if o := prove(t, a, z3(t), claim.Claim{Kind: claim.Descent, Loop: 1, Descent: neverRises})[0]; o.Verdict != Refuted {
		t.Errorf("that the byte never rises is %v: %s", o.Verdict, o.Why)
	}
}
