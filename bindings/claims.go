package bindings

import "scevscript/engine"

// The seconds that z3 gets for one query.
const (
	defaultSolverSeconds = 2
	maxSolverSeconds     = 24 * 60 * 60
)

func declareClaims(r *registry) {
	method(r, "check(inputs = None, steps = None, stubs = True)",
		"Runs the function, and compares what happens in it and its callees with all that the analysis says. Returns a "+
			"`check_report`. Without `inputs`, it tries `inputs()`, for 100,000 steps each.", checkFunction)
	method(r, "prove(timeout = 2, solve = True)",
		"Puts the counts, no-wrap facts and exit values of the function's loops to z3, with `timeout` seconds for each "+
			"query, and returns a list of `claim`. Without `solve` they are only stated, which needs no z3.", proveFunction)

	record[engine.CheckReport](r, "check_report", "What running showed about the claims of the analysis.")
	field(r, "claims", "Those of every function that was called.", func(c engine.CheckReport) []engine.Claim { return c.Claims })
	field(r, "runs", "How many runs had each status.", func(c engine.CheckReport) map[string]int { return c.Runs })
	field(r, "skipped", "How many runs say nothing, since they were undefined or did not finish.",
		func(c engine.CheckReport) int { return c.Skipped })
	field(r, "why_skipped", "How the first of those ended, or None.", func(c engine.CheckReport) any { return orNone(c.WhySkipped) })

	record[engine.Claim](r, "claim", "One thing that the analysis says, and what came of testing or proving it.")
	field(r, "function", "The function that it is about.", func(c engine.Claim) engine.Function { return c.Function })
	field(r, "loop", "The loop that it is about or in which it holds, or None.", func(c engine.Claim) engine.Loop { return c.Loop })
	field(r, "kind", "Such as `count`, `maximum`, `no-wrap`, `range` or `exit-value`.", func(c engine.Claim) string { return c.Kind })
	field(r, "statement", "The claim in words.", func(c engine.Claim) string { return c.Statement })
	field(r, "verdict", "From `check`: `refuted`, `not refuted` or `not reached`. From `prove`: `refuted`, `proved` or `undecided`.",
		func(c engine.Claim) string { return c.Verdict })
	field(r, "why", "What the refuting run did, or what stopped the proof, or None.", func(c engine.Claim) any { return orNone(c.Why) })
	field(r, "args", "The arguments of the refuting run, or None.", func(c engine.Claim) any { return toNumbers(c.Args) })
	field(r, "smt", "From `prove`, the queries in SMT-LIB, or None if it cannot be stated.", func(c engine.Claim) any { return orNone(c.SMT) })
}

func checkFunction(c *call, f engine.Function) (any, error) {
	t, err := unpackTrials(c, f)
	if err != nil {
		return nil, err
	}
	return f.Check(t.inputs, t.opts)
}

func proveFunction(c *call, f engine.Function) (any, error) {
	seconds, solve := defaultSolverSeconds, true
	if err := c.unpack(&seconds, &solve); err != nil {
		return nil, err
	}
	solver, err := c.solver(seconds, solve)
	if err != nil {
		return nil, err
	}
	return f.Prove(solver)
}

// solver returns z3 with a time limit for each query, or nil if it is not wanted.
func (h *Host) solver(seconds int, wanted bool) (engine.Solver, error) {
	if err := checkSolverSeconds(seconds); err != nil || !wanted {
		return nil, err
	}
	if _, err := h.findTool("z3"); err != nil {
		return nil, err
	}
	return func(script string) (string, error) { return h.runSolver(script, seconds) }, nil
}
