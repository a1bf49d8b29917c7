package audit

import (
	"os/exec"
	"strings"
	"testing"

	"scevscript/engine/internal/claim"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/irtext/irtest"
	"scevscript/engine/internal/scev"
	"scevscript/engine/internal/smt"
)

const counting = `
define void @f(i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 1
  %more = icmp slt i8 %i, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}`

func judge(t *testing.T, text string, options scev.Options, kind claim.Kind, said string, solve smt.Solver) Finding {
	t.Helper()
	f := irtest.Func(t, text)
	a, err := scev.Analyze(t.Context(), f, flow.Analyze(f), options)
	c := claim.Claim{Kind: kind, Loop: 1}
	if err == nil && said != "" {
		c.Expr, err = a.X.Parse(said, 8)
	}
	if err != nil {
		t.Fatal(err)
	}
	findings, err := Judge(t.Context(), a, []claim.Claim{c}, solve)
	if err != nil {
		t.Fatal(err)
	}
	return findings[0]
}

func TestOurOwnFalseAnswerIsNotHidden(t *testing.T) {
	misled := scev.Options{Assume: func(x *expr.Arena) []expr.Expr {
		positive, _ := x.Parse("(%n sgt 0)", 0)
		return []expr.Expr{positive}
	}}
	for _, said := range []string{"(0 smax %n)", ""} {
		if found := judge(t, counting, misled, claim.Count, said, nil); found.Verdict != Undecided || !strings.Contains(found.Why, "our own answer") || found.Args == nil {
			t.Errorf("against %q: %+v", said, found)
		}
	}
}

func TestSayingMoreNeedsAProof(t *testing.T) {
	// The limit is n*n modulo 4, which is never above 1.
	text := strings.Replace(counting, "%more = icmp slt i8 %i, %n", "%square = mul i8 %n, %n\n%low = and i8 %square, 3\n%more = icmp slt i8 %i, %low", 1)
	if found := judge(t, text, scev.Options{}, claim.Maximum, "1", nil); found.Verdict != Undecided {
		t.Errorf("without a solver: %+v", found)
	}
	if _, err := exec.LookPath("z3"); err != nil {
		t.Skip("z3 is not installed")
	}
	z3 := func(script string) (string, error) {
		cmd := exec.CommandContext(t.Context(), "z3", "-in", "rlimit=300000")
		cmd.Stdin = strings.NewReader(script)
		out, _ := cmd.Output() // its status only repeats its output
		return string(out), nil
	}
	for said, want := range map[string]string{"0": Refuted, "1": Stronger, "3": Agrees, "4": Weaker} {
		if found := judge(t, text, scev.Options{}, claim.Maximum, said, z3); found.Verdict != want {
			t.Errorf("at most %s: %+v, want %s", said, found, want)
		}
	}
}
