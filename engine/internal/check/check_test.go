package check_test

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/check"
	"scevscript/engine/internal/check/checktest"
	"scevscript/engine/internal/claim"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/gen"
	"scevscript/engine/internal/interp"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/irtext/irtest"
	"scevscript/engine/internal/scev"
)

var (
	firstSeed = flag.Uint64("first", 0, "the first seed of the generated programs")
	seeds     = flag.Uint64("seeds", 200, "how many programs to generate")
)

func sweep(t *testing.T, s *claim.Set) *check.Report {
	return check.One(t.Context(), s, interp.Inputs(s.F, 64, 1), interp.Options{Steps: 3000})
}

func generated(t *testing.T, seed uint64) *ir.Func {
	opts := gen.Varied(seed)
	opts.Rare = seed%2 == 0
	return irtest.Func(t, gen.Program(seed, opts))
}

func TestTheAnalysisIsRightAboutGeneratedNests(t *testing.T) {
	tested := map[claim.Kind]bool{}
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		for _, finding := range sweep(t, claim.All(checktest.Analyze(t, generated(t, seed)))).Findings {
			if finding.Seen != "" {
				t.Fatalf("seed %d refutes that %s: on %v %s\n%s", seed, finding.Set.Describe(finding.Claim), finding.Args,
					finding.Seen, finding.Set.F.Module.Text)
			}
			tested[finding.Claim.Kind] = tested[finding.Claim.Kind] || finding.Tested
		}
	}
	for kind := claim.Count; kind <= claim.Relation; kind++ {
		if !tested[kind] {
			t.Errorf("no %v claim was tested", kind)
		}
	}
}

// Each broken rule is a mistake that is easy to make, and right on most loops.
func TestGeneratedNestsCatchBrokenRules(t *testing.T) {
	for name, broken := range map[string]func(a *scev.Analysis, l flow.Loop, phi ir.Value) claim.Claim{
		"a conditional count is exact": func(a *scev.Analysis, l flow.Loop, _ ir.Value) claim.Claim {
			return claim.Claim{Kind: claim.Count, Loop: l, Expr: a.Count(l).Conditional}
		},
		"the first exit's count is the loop's": func(a *scev.Analysis, l flow.Loop, _ ir.Value) claim.Claim {
			for _, exit := range a.Count(l).Exits {
				return claim.Claim{Kind: claim.Count, Loop: l, Expr: exit.Exact}
			}
			return claim.Claim{}
		},
		"an nsw increment means that the recurrence cannot wrap": func(a *scev.Analysis, l flow.Loop, phi ir.Value) claim.Claim {
			if next := a.F.Incoming(phi, a.G.Latches(l)[0]); !a.F.Flags(next).Has(ir.NSW) || !a.X.IsAffine(a.Of(phi), l) {
				return claim.Claim{}
			}
			return claim.Claim{Kind: claim.NoWrap, Flags: scev.NSW, At: a.F.FirstNonPhi(a.G.Header(l)), Expr: a.Of(phi)}
		},
		"a phi that lags leaves with its input's exit value": func(a *scev.Analysis, l flow.Loop, phi ir.Value) claim.Claim {
			next := a.F.Incoming(phi, a.G.Latches(l)[0])
			if a.F.Op(next) != ir.OpPhi {
				return claim.Claim{}
			}
			return claim.Claim{Kind: claim.ExitValue, Loop: l, Value: phi, Expr: a.ExitValue(next, l)}
		},
	} {
		caught := false
		for seed := uint64(0); seed < 1000 && !caught; seed++ {
			a := checktest.Analyze(t, generated(t, seed))
			set := &claim.Set{F: a.F, G: a.G, X: a.X}
			for l := flow.Loop(1); int(l) <= a.G.NumLoops(); l++ {
				for phi := range a.F.Phis(a.G.Header(l)) {
					if c := broken(a, l, phi); c.Expr != expr.None {
						set.Claims = append(set.Claims, c)
					}
				}
			}
			caught = set.Claims != nil && sweep(t, set).Refuted() != nil
		}
		if !caught {
			t.Errorf("nothing refutes that %s", name)
		}
	}
}

// byTwos counts from 0 until it meets %n, which an odd %n makes it do for ever, or until it overflows.
const byTwos = `
define i4 @f(i4 %%n) {
entry:
  br label %%loop
loop:
  %%i = phi i4 [ 0, %%entry ], [ %%next, %%loop ]
  %%next = add %s i4 %%i, 2
  %%more = icmp ne i4 %%i, %%n
  br i1 %%more, label %%loop, label %%exit
exit:
  ret i4 %%i
}`

func TestEachKindOfFalseClaimIsRefuted(t *testing.T) {
	f := irtest.Func(t, fmt.Sprintf(byTwos, ""))
	a := checktest.Analyze(t, f)
	x, i, at, exit := a.X, f.ValueNamed("i"), f.ValueNamed("next"), a.G.Exits(1)[0]
	n, rec := x.Unknown(f.ValueNamed("n")), a.Of(i)
	half := x.UDiv(n, x.Int(2, 4))
	for _, test := range []struct {
		claim claim.Claim
		want  string
	}{
		{claim.Claim{Kind: claim.Count, Expr: half}, "[1] it never ends"},
		{claim.Claim{Kind: claim.Count, Expr: half, Given: []expr.Expr{x.Not(x.Trunc(n, 1))}}, ""},
		{claim.Claim{Kind: claim.Count, Expr: n, Given: []expr.Expr{x.Bool(true)}}, "[2] it takes 1, and the claim gives 2"},
		{claim.Claim{Kind: claim.Count, Expr: x.UDiv(n, n)}, "[0] it takes 0, and the claim gives a division by zero"},
		{claim.Claim{Kind: claim.Maximum, Strict: true, Expr: x.Int(7, 4)}, "[1] it takes 8, and the claim gives 7"},
		{claim.Claim{Kind: claim.ExitCount, Exit: exit, Expr: n}, "[2] it takes 1, and the claim gives 2"},
		{claim.Claim{Kind: claim.ExitMaximum, Exit: exit, Expr: x.Int(6, 4)}, "[-2] it takes 7, and the claim gives 6"},
		{claim.Claim{Kind: claim.NeverTaken, Exit: exit}, "[0] it is, after 0 backedges"},
		{claim.Claim{Kind: claim.Ends}, "[1] it never ends"},
		{claim.Claim{Kind: claim.TripMultiple, Expr: x.Int(2, 4)}, "[0] it makes 1 trips"},
		{claim.Claim{Kind: claim.ExitValue, Value: at, Expr: n}, "[0] it is 2, and the claim gives 0"},
		{claim.Claim{Kind: claim.Value, Value: i, At: at, Expr: x.Counter(1, 4)}, "[1] it is 2, and the claim gives 1"},
		{claim.Claim{Kind: claim.Value, Value: i, At: f.Terminator(exit.To), Expr: rec}, "[0] it is 0, and the claim gives a recurrence of a loop that is not running"},
		{claim.Claim{Kind: claim.Range, At: at, Expr: rec, Range: apint.HalfOpen(apint.New(0), apint.New(14), 4)}, "[1] it is 14"},
		{claim.Claim{Kind: claim.NoWrap, At: at, Expr: rec, Flags: scev.NSW}, "[1] without wrapping it reaches 8"},
		{claim.Claim{Kind: claim.NoWrap, At: at, Expr: rec, Flags: scev.NUW}, "[1] without wrapping it reaches 16"},
		{claim.Claim{Kind: claim.NoWrap, At: at, Expr: rec, Flags: scev.NW}, "[1] without wrapping it reaches 16"},
		{claim.Claim{Kind: claim.Relation, At: at, Pred: ir.ULE, Expr: rec, Other: n}, "[1] they are 2 and 1"},
	} {
		test.claim.Loop = 1
		set, got := &claim.Set{F: f, G: a.G, X: x, Claims: []claim.Claim{test.claim}}, ""
		for _, finding := range sweep(t, set).Refuted() {
			got = fmt.Sprint(finding.Args, " ", finding.Seen)
		}
		if got != test.want {
			t.Errorf("%s:\n got %q\nwant %q", set.Describe(&test.claim), got, test.want)
		}
	}
}

func TestLaterUndefinedBehaviourExcusesAClaim(t *testing.T) {
	// An odd %n is passed long before the counter overflows.
	a := checktest.Analyze(t, irtest.Func(t, fmt.Sprintf(byTwos, "nuw")))
	set := &claim.Set{F: a.F, G: a.G, X: a.X, Claims: []claim.Claim{{
		Kind: claim.Relation, Pred: ir.ULE, At: a.F.ValueNamed("next"), Expr: a.Of(a.F.ValueNamed("i")), Other: a.Of(a.F.ValueNamed("n")),
	}}}
	report := sweep(t, set)
	if report.Refuted() != nil || !report.Findings[0].Tested || report.Runs[interp.Undefined] != 8 {
		t.Errorf("got %+v after %v", report.Findings[0], report.Runs)
	}
}

func TestAStepThatIsNeverTakenMayBePoison(t *testing.T) {
	a := checktest.Analyze(t, irtest.Func(t, `define i2 @f(i2 %n, i2 range(i2 0, 2) %step) {
entry:
  br label %loop
loop:
  %i = phi i2 [ 0, %entry ], [ %i.next, %loop ]
  %sum = phi i2 [ 0, %entry ], [ %sum.next, %loop ]
  %i.next = add i2 %i, 1
  %sum.next = add i2 %sum, %step
  %more = icmp ne i2 %i, %n
  br i1 %more, label %loop, label %exit
exit:
  %r = phi i2 [ %sum, %loop ]
  ret i2 %r
}`))
	n, step, r := a.Of(a.F.Params()[0]), a.Of(a.F.Params()[1]), a.F.ValueNamed("r")
	if a.Of(r) != a.X.Mul(n, step) {
		t.Fatalf("the sum leaves as %s", a.String(a.Of(r)))
	}
	// With n = 0 the sum is 0 even if the step is poison. Only a product with zero is excused so.
	for e, holds := range map[expr.Expr]bool{a.Of(r): true, a.X.Add(a.Of(r), a.X.UDiv(step, a.X.Int(2, 2))): false} {
		set := &claim.Set{F: a.F, G: a.G, X: a.X, Claims: []claim.Claim{{Kind: claim.Value, Value: r, At: a.F.Next(r), Expr: e}}}
		if refuted := sweep(t, set).Refuted(); (len(refuted) == 0) != holds {
			t.Errorf("that it is %s is refuted %d times", a.String(e), len(refuted))
		}
	}
}

func TestACountMayDivideByAStepThatIsNeverTaken(t *testing.T) {
	a := checktest.Analyze(t, irtest.Func(t, `define void @f(i3 %from, i3 %to, i3 %amount) mustprogress {
entry:
  %step = shl i3 3, %amount
  br label %loop
loop:
  %i = phi i3 [ %from, %entry ], [ %i.next, %loop ]
  %i.next = add nsw i3 %i, %step
  %more = icmp ne i3 %i, %to
  br i1 %more, label %loop, label %exit
exit:
  ret void
}`))
	count, step := a.Count(1).Exact, a.Of(a.F.ValueNamed("step"))
	for e, holds := range map[expr.Expr]bool{count: true, a.X.Add(count, a.X.UDiv(step, step)): false} {
		set := &claim.Set{F: a.F, G: a.G, X: a.X, Claims: []claim.Claim{{Kind: claim.Count, Loop: 1, Expr: e}}}
		if refuted := sweep(t, set).Refuted(); (len(refuted) == 0) != holds {
			t.Errorf("that it takes %s is refuted %d times", a.String(e), len(refuted))
		}
	}
}

func TestCalleesAreCheckedToo(t *testing.T) {
	m := irtest.Parse(t, fmt.Sprintf(byTwos, "nuw")+"\ndefine i4 @main() {\n%r = call i4 @f(i4 6)\nret i4 %r\n}")
	claimsOf := func(f *ir.Func) *claim.Set { return claim.All(checktest.Analyze(t, f)) }
	report := check.Run(t.Context(), m.Func("main"), claimsOf, [][]apint.Int{nil}, interp.Options{})
	if !slices.ContainsFunc(report.Findings, func(f *check.Finding) bool {
		return f.Tested && strings.HasPrefix(f.Set.Describe(f.Claim), "%loop takes ")
	}) {
		t.Error("the count in @f was not tested")
	}
}
