package engine

import (
	"errors"

	"scevscript/engine/internal/check"
	"scevscript/engine/internal/claim"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/smt"
)

// A Claim is one thing that the analysis says, and what came of testing or proving it.
type Claim struct {
	Function  Function
	Loop      Loop   // the loop that it is about, or in which it holds; may be zero
	Kind      string // such as "count", "maximum", "no-wrap", "range" or "exit-value"
	Statement string
	// Verdict is "refuted", "not refuted" or "not reached" from [Function.Check], and "refuted", "proved" or
	// "undecided" from [Function.Prove].
	Verdict string
	Why     string    // what the refuting run did, or what stopped the proof
	Args    Arguments // of the refuting run
	SMT     string    // from Prove, the queries in SMT-LIB; "" if the claim cannot be stated
}

func (fn *function) claim(set *claim.Set, c *claim.Claim) Claim {
	described := Claim{Function: Function{fn}, Kind: c.Kind.String(), Statement: set.Describe(c)}
	l := c.Loop
	if l == flow.NoLoop {
		l = set.G.LoopOfValue(c.At)
	}
	if l != flow.NoLoop {
		described.Loop = fn.loop(set.G, l)
	}
	return described
}

// A CheckReport is what running showed about the claims of the analysis.
type CheckReport struct {
	Claims     []Claim        // of every function that was called
	Runs       map[string]int // by [Execution.Status]
	Skipped    int            // runs that say nothing, since they were undefined or did not finish
	WhySkipped string         // how the first of those ended
}

// Check runs f on each input, and compares what happens in it and its callees with every count, bound, expression,
// range, no-wrap fact and exit value that the analysis gives. Facts that were assumed are not taken for granted, so
// an input that breaks them may refute what rests on them.
func (f Function) Check(inputs []Arguments, opts InterpretOptions) (_ CheckReport, err error) {
	defer guard(&err)
	parsed, err := f.prepare(inputs, opts)
	if err != nil {
		return CheckReport{}, err
	}
	m := f.fn.module
	owner := func(body *ir.Func) *function {
		if body == f.fn.ir {
			return f.fn
		}
		return m.functionOf(body)
	}
	var failed error
	found := check.Run(m.ctx, f.fn.ir, func(body *ir.Func) *claim.Set {
		s, err := owner(body).analysis()
		if failed = errors.Join(failed, err); err != nil {
			return nil
		}
		return claim.All(s.Analysis)
	}, parsed, opts.internal())

	report := CheckReport{Runs: map[string]int{}}
	for status, count := range found.Runs {
		if report.Runs[status.String()] = count; !status.Defined() {
			report.Skipped, report.WhySkipped = report.Skipped+count, m.ending(found.Skip).String()
		}
	}
	for _, finding := range found.Findings {
		c := owner(finding.Set.F).claim(finding.Set, finding.Claim)
		switch {
		case finding.Seen != "":
			c.Verdict, c.Why, c.Args = smt.Refuted.String(), finding.Seen, f.formatArguments(finding.Args)
		case finding.Tested:
			c.Verdict = "not refuted"
		default:
			c.Verdict = "not reached"
		}
		report.Claims = append(report.Claims, c)
	}
	return report, errors.Join(failed, m.ctx.Err())
}

// A Solver runs an SMT-LIB script and returns what it prints. Running out of time is an answer, not an error.
type Solver func(script string) (string, error)

// Prove puts the count or maxima, no-wrap facts and exit values of each of f's loops to a solver, which must know
// integers and bit-vectors. A proof holds at the real widths and for any number of iterations, and rests on the meaning
// of the IR alone. A claim is refuted only by arguments on which [Function.Check] refutes it too. With a nil solver,
// the claims are stated and left undecided.
func (f Function) Prove(solve Solver) (claims []Claim, err error) {
	defer guard(&err)
	if _, err := f.prepare(nil, InterpretOptions{}); err != nil {
		return nil, err
	}
	s, err := f.fn.analysis()
	if err != nil {
		return nil, err
	}
	set := claim.Main(s.Analysis)
	outcomes, err := smt.Prove(f.fn.module.ctx, s.Analysis, set, smt.Solver(solve))
	if err != nil {
		return nil, err
	}
	return mapped(outcomes, func(o smt.Outcome) Claim {
		c := f.fn.claim(set, o.Claim)
		c.Verdict, c.Why, c.SMT = o.Verdict.String(), o.Why, o.Script
		if o.Verdict == smt.Refuted {
			c.Args = f.formatArguments(o.Args)
		}
		return c
	}), nil
}
