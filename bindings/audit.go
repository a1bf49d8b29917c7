package bindings

import (
	"fmt"

	"go.starlark.net/starlark"

	"scevscript/engine"
)

func declareAudit(r *registry) {
	r.function("scev.parse(text, f, bits = None)",
		"Reads an expression in LLVM's notation, with the names of the function `f`. Numbers take the width of what they are "+
			"combined with, or else `bits`, or else that of the first integer phi of a recurrence's loop, or else 64. Flags are skipped.",
		func(c *call) (any, error) {
			var text string
			var f engine.Function
			var bits int
			if err := c.unpack(&text, &f, &bits); err != nil {
				return nil, err
			}
			return f.ParseExpr(text, bits)
		})
	method(r, "extract(callees = False)",
		"The text of a module with only this function and what it needs, without debug information. Without `callees`, other functions are only declared.",
		func(c *call, f engine.Function) (any, error) {
			var callees bool
			if err := c.unpack(&callees); err != nil {
				return nil, err
			}
			return f.Extract(callees)
		})
	method(r, "audit(assertions, timeout = 2, solve = True)",
		"Judges what another tool says, and returns an `audit` for each tuple `(loop, kind, expr)`. The kind is `count` or `maximum` "+
			"for the loop's backedges, or `nuw`, `nsw` or `nw` for one of its recurrences. A count of None says that the tool has none. z3 gets `timeout` seconds for each query.", auditFunction)

	record[engine.Audit](r, "audit", "The verdict on what another tool says about a loop.")
	field(r, "verdict", "`agrees` with the analysis in meaning, `weaker`, `stronger` and proved, `refuted` by a run, or `undecided`.",
		func(a engine.Audit) string { return a.Verdict })
	field(r, "ours", "The count or bound that it was set against, or None.", func(a engine.Audit) engine.Expr { return a.Ours })
	field(r, "why", "What the refuting run did, or what stopped the decision, or None.", func(a engine.Audit) any { return orNone(a.Why) })
	field(r, "args", "The arguments of the run that contradicts it, or `ours`; or None.", func(a engine.Audit) any { return toNumbers(a.Args) })
}

func auditFunction(c *call, f engine.Function) (any, error) {
	var given [][]starlark.Value
	seconds, solve := defaultSolverSeconds, true
	if err := c.unpack(&given, &seconds, &solve); err != nil {
		return nil, err
	}
	assertions := make([]engine.Assertion, len(given))
	for i, parts := range given {
		a := &assertions[i]
		if len(parts) != 3 {
			return nil, fmt.Errorf("assertion %d has %d parts, not the three of (loop, kind, expr)", i+1, len(parts))
		}
		for j, target := range []any{&a.Loop, &a.Kind, &a.Expr} {
			if j == 2 && parts[j] == starlark.None {
				continue
			}
			if err := c.fromValue(parts[j], target); err != nil {
				return nil, fmt.Errorf("in assertion %d: %w", i+1, err)
			}
		}
	}
	solver, err := c.solver(seconds, solve)
	if err != nil {
		return nil, err
	}
	return f.Audit(assertions, solver)
}
