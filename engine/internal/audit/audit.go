// Package audit judges what another tool says about a function's loops, by meaning and not by text. A statement is
// refuted only by a run. Otherwise it is set against what our analysis says, with z3 where the analysis cannot tell.
// Where it says more than ours, it has to be proved.
package audit

import (
	"context"
	"slices"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/check"
	"scevscript/engine/internal/claim"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/interp"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/scev"
	"scevscript/engine/internal/smt"
)

const (
	trialInputs = 128
	trialSteps  = 20_000
)

// The verdicts, which speak of the other tool's statement.
const (
	Agrees    = "agrees"
	Weaker    = "weaker"
	Stronger  = "stronger"
	Refuted   = "refuted"
	Undecided = "undecided"
)

// A Finding is the verdict on one statement.
type Finding struct {
	Verdict string
	Ours    expr.Expr   // the count or bound that it was set against, or None
	Why     string      // what the refuting run did, or what stopped the decision
	Args    []apint.Int // of the run that contradicts the statement, or our own answer
}

// A question is a statement that needs the solver, with the claims that decide it.
type question struct {
	*Finding
	claim.Claim
	own          claim.Claim // what we say instead, if Ours is set
	above, below relation    // it is at least, and at most, what we say
}

// A relation is a comparison on entering a loop.
type relation struct {
	claim.Claim
	verdict smt.Verdict
}

// Judge decides claims of the kinds Count, Maximum and NoWrap. A count of None says that the other tool has none. The
// solver may be nil.
func Judge(ctx context.Context, a *scev.Analysis, claims []claim.Claim, solve smt.Solver) ([]Finding, error) {
	findings, questions := make([]Finding, len(claims)), make([]question, len(claims))
	var theirs, ours []*question
	for i, c := range claims {
		questions[i] = compare(a, c, &findings[i])
		q := &questions[i]
		if q.Ours != expr.None {
			ours = append(ours, q)
		}
		if c.Expr != expr.None && !mentionsEndedLoop(a, c) {
			theirs = append(theirs, q)
		} else if q.Verdict == "" {
			q.Verdict, q.Why = Undecided, "it speaks of a recurrence of a loop that has ended"
		}
	}
	for q, run := range contradicted(ctx, a, ours, a.Assumed(), func(q *question) claim.Claim { return q.own }) {
		q.Verdict, q.Why, q.Args = Undecided, "a run contradicts our own answer, which is a fault in this engine: "+run.Seen, run.Args
	}
	for q, run := range contradicted(ctx, a, theirs, nil, func(q *question) claim.Claim { return q.Claim }) {
		q.Verdict, q.Why, q.Args = Refuted, run.Seen, run.Args
	}
	err := decide(ctx, a, slices.DeleteFunc(questions, func(q question) bool { return q.Verdict != "" }), solve)
	if usesUndef(a.F) {
		for i, f := range findings {
			if f.Args != nil || f.Verdict == Refuted {
				findings[i] = Finding{Verdict: Undecided, Ours: f.Ours, Why: "a run disagrees, but the function uses undef, which may be read another way"}
			}
		}
	}
	return findings, err
}

// contradicted runs the function on generated arguments, and returns the questions for which one claim fails.
func contradicted(ctx context.Context, a *scev.Analysis, questions []*question, assumed []expr.Expr, of func(*question) claim.Claim) map[*question]*check.Finding {
	set, failed := &claim.Set{F: a.F, G: a.G, X: a.X, Assumed: assumed}, map[*question]*check.Finding{}
	if len(questions) == 0 {
		return failed
	}
	for _, q := range questions {
		set.Claims = append(set.Claims, of(q))
	}
	for i, run := range check.One(ctx, set, interp.Inputs(a.F, trialInputs, 1), interp.Options{Steps: trialSteps, Stubs: true}).Findings {
		if run.Seen != "" {
			failed[questions[i]] = run
		}
	}
	return failed
}

// mentionsEndedLoop finds LLVM's way to name a value that an earlier loop left behind, which a run does not evaluate.
func mentionsEndedLoop(a *scev.Analysis, c claim.Claim) bool {
	return a.X.Any(c.Expr, func(e expr.Expr) bool { return a.X.Kind(e) == expr.AddRec && !a.G.Contains(a.X.Loop(e), c.Loop) })
}

func usesUndef(f *ir.Func) bool {
	for v := range f.AllInstrs() {
		if slices.ContainsFunc(f.Args(v), func(arg ir.Value) bool { return f.Op(arg) == ir.OpUndef }) {
			return true
		}
	}
	return false
}

// compare gives the verdict if the analysis can.
func compare(a *scev.Analysis, c claim.Claim, found *Finding) question {
	x, q := a.X, question{Finding: found, Claim: c}
	if c.Kind == claim.NoWrap {
		if known := a.NoWrap(c.Expr); known.Has(c.Flags) || c.Flags == scev.NW && known != 0 {
			found.Verdict = Agrees
		}
		return q
	}
	count := a.Count(c.Loop)
	q.own = claim.Claim{Kind: claim.Maximum, Loop: c.Loop}
	switch _, constant := x.Constant(c.Expr); {
	case c.Kind == claim.Maximum && constant && count.Bounded:
		found.Ours = x.Const(count.ConstantMax, count.ConstantMax.BitLen()+1)
	case c.Kind == claim.Maximum && count.Exact == expr.None:
		found.Ours = count.Max
	default:
		found.Ours, q.own.Kind = count.Exact, claim.Count
	}
	if q.own.Expr = found.Ours; c.Expr == expr.None {
		found.Verdict = map[bool]string{true: Agrees, false: Weaker}[found.Ours == expr.None]
	}
	if found.Ours == expr.None || c.Expr == expr.None {
		return q
	}
	bits, top := max(x.Bits(c.Expr), x.Bits(found.Ours)), a.F.FirstNonPhi(a.G.Header(c.Loop))
	relate := func(pred ir.Predicate) relation {
		r := relation{Claim: claim.Claim{Kind: claim.Relation, Loop: c.Loop, At: top, Pred: pred, Expr: x.ZExt(c.Expr, bits), Other: x.ZExt(found.Ours, bits)}}
		if a.Shows(pred, r.Expr, r.Other, top) {
			r.verdict = smt.Proved
		} else if a.Shows(pred.Inverse(), r.Expr, r.Other, top) {
			r.verdict = smt.Refuted
		}
		return r
	}
	if q.above, q.below = relate(ir.UGE), relate(ir.ULE); q.above.verdict == smt.Proved &&
		(q.below.verdict == smt.Proved || q.below.verdict == smt.Refuted && c.Kind == claim.Maximum) {
		q.conclude(smt.Outcome{})
	}
	return q
}

func decide(ctx context.Context, a *scev.Analysis, questions []question, solve smt.Solver) error {
	var claims []claim.Claim
	var relations []*relation
	for _, q := range questions {
		claims = append(claims, q.Claim)
	}
	for i := range questions {
		for _, r := range []*relation{&questions[i].above, &questions[i].below} {
			if r.Kind == claim.Relation && r.verdict == smt.Undecided && questions[i].Kind == claim.Maximum {
				claims, relations = append(claims, r.Claim), append(relations, r)
			}
		}
	}
	outcomes, err := smt.Prove(ctx, a, &claim.Set{F: a.F, G: a.G, X: a.X, Claims: claims}, solve)
	for i, r := range relations {
		r.verdict = outcomes[len(questions)+i].Verdict
	}
	for i := range questions {
		questions[i].conclude(outcomes[i])
	}
	return err
}

// conclude gives the verdict, from what became of the statement itself and of its relations to ours.
func (q *question) conclude(itself smt.Outcome) {
	above, below, proved := q.above.verdict == smt.Proved, q.below.verdict == smt.Proved, itself.Verdict == smt.Proved
	switch {
	case itself.Verdict == smt.Refuted:
		q.Verdict, q.Why, q.Args = Refuted, itself.Why, itself.Args
	case above && below, q.Kind == claim.Count && proved && q.Ours != expr.None:
		q.Verdict = Agrees
	case above && q.Kind == claim.Maximum:
		q.Verdict = Weaker
	case proved && (q.Ours == expr.None || q.above.verdict == smt.Refuted):
		q.Verdict = Stronger
	case proved:
		q.Verdict, q.Why = Undecided, "it is true, but which bound is the lower is not known"
	default:
		q.Verdict, q.Why = Undecided, itself.Why
	}
}
