package engine

import (
	"errors"
	"fmt"

	"scevscript/engine/internal/audit"
	"scevscript/engine/internal/claim"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/irtext"
	"scevscript/engine/internal/scev"
	"scevscript/engine/internal/smt"
)

// ParseExpr reads an expression in LLVM's notation, as [Expr.String] and opt print it, with f's names. Numbers take the
// width of what they are combined with, or else bits. If that is 0 too, a recurrence is as wide as the first integer phi
// of its loop, and anything else has 64 bits. No-wrap flags are skipped.
func (f Function) ParseExpr(text string, bits int) (_ Expr, err error) {
	defer guard(&err)
	if bits != 0 {
		if err := checkWidth(bits); err != nil {
			return Expr{}, err
		}
	}
	s, err := f.fn.analysis()
	if err != nil {
		return Expr{}, err
	}
	e, err := s.X.Parse(text, bits)
	if err != nil {
		return Expr{}, fmt.Errorf("in %.80q, %w", text, err)
	}
	return s.expr(e), nil
}

// Extract returns the text of a module that holds only f and what it needs, without debug information. Unless
// withCallees is set, other functions are only declared.
func (f Function) Extract(withCallees bool) (string, error) {
	if _, err := f.fn.body(); err != nil {
		return "", err
	}
	text, err := f.fn.module.Text(false)
	if err != nil {
		return "", err
	}
	return irtext.NewOutline(text).Extract(f.fn.ir.Global, withCallees), nil
}

// An Assertion is something that another tool says about a loop.
type Assertion struct {
	Loop Loop
	// Kind is "count" or "maximum" if Expr is that of the loop's backedges, or "nuw", "nsw" or "nw" if it is a recurrence
	// of the loop with that flag. A count whose Expr is zero says that the tool has none.
	Kind string
	Expr Expr
}

// An Audit is the verdict on an [Assertion].
type Audit struct {
	// Verdict is "agrees" with the analysis in meaning, "weaker", "stronger" and proved, "refuted" by a run, or "undecided".
	Verdict string
	Ours    Expr      // the count or bound that it was set against; may be zero
	Why     string    // what the refuting run did, or what stopped the decision
	Args    Arguments // of the run that contradicts the assertion, or Ours
}

// Audit judges assertions about f's loops by running f, by the analysis, and with a solver unless that is nil.
func (f Function) Audit(assertions []Assertion, solve Solver) (_ []Audit, err error) {
	defer guard(&err)
	if _, err := f.prepare(nil, InterpretOptions{}); err != nil {
		return nil, err
	}
	s, err := f.fn.analysis()
	if err != nil {
		return nil, err
	}
	claims := make([]claim.Claim, len(assertions))
	for i, a := range assertions {
		if claims[i], err = s.asserted(a); err != nil {
			return nil, err
		}
	}
	findings, err := audit.Judge(f.fn.module.ctx, s.Analysis, claims, smt.Solver(solve))
	return mapped(findings, func(found audit.Finding) Audit {
		result := Audit{Verdict: found.Verdict, Ours: s.expr(found.Ours), Why: found.Why}
		if found.Verdict == audit.Refuted || found.Args != nil {
			result.Args = f.formatArguments(found.Args)
		}
		return result
	}), errors.Join(err, f.fn.module.ctx.Err())
}

func (s *snapshot) asserted(a Assertion) (c claim.Claim, err error) {
	if c.Loop, err = s.loopOf(a.Loop); err != nil {
		return c, err
	}
	if a.Kind == "count" && a.Expr.IsZero() {
		return c, nil
	}
	if c.Expr, err = s.intern(a.Expr); err != nil {
		return c, err
	}
	flag, isFlag := map[string]scev.Flags{"nuw": scev.NUW, "nsw": scev.NSW, "nw": scev.NW}[a.Kind]
	switch {
	case isFlag && (s.X.Kind(c.Expr) != expr.AddRec || s.X.Loop(c.Expr) != c.Loop):
		return c, fmt.Errorf("%s is not a recurrence of %s", a.Expr, a.Loop)
	case isFlag:
		c.Kind, c.Flags, c.At = claim.NoWrap, flag, s.F.FirstNonPhi(s.G.Header(c.Loop))
	case a.Kind != "count" && a.Kind != "maximum":
		return c, fmt.Errorf("the kind of an assertion is count, maximum, nuw, nsw or nw, not %q", a.Kind)
	case s.X.IsPointer(c.Expr) || !s.X.Invariant(c.Expr, c.Loop):
		return c, fmt.Errorf("%s is not an integer that is known on entering %s", a.Expr, a.Loop)
	case a.Kind == "maximum":
		c.Kind = claim.Maximum
	}
	return c, nil
}
