package bindings

import "scevscript/engine"

func declareReductionPlan(r *registry) {
	type R = *engine.Reduction
	record[R](r, "reduction", "What strength reduction knows of one loop. Its expressions treat values from before the loop as unknowns.")
	field(r, "loop", "The loop.", func(p R) engine.Loop { return p.Loop })
	field(r, "trips", "The iterations over which setup is spread.", func(p R) float64 { return p.Trips })
	field(r, "uses", "Where the program needs values that are linear in the iteration.", func(p R) []engine.ReductionUse { return p.Uses })
	field(r, "candidates", "The induction variables that the loop could have.", func(p R) []engine.ReductionCandidate { return p.Candidates })
	field(r, "solutions", "The cheapest solutions in order, among them the untouched loop. Empty in a `candidates` hook.",
		func(p R) []*engine.ReductionSolution { return p.Solutions })
	field(r, "complete", "Whether the search ended within its budget.", func(p R) bool { return p.Complete })
	field(r, "chosen", "The solution that the pass applies. None in a hook, and for a loop that it declines.", R.Choice)
	field(r, "second", "The cheapest solution besides that, or None.", R.Second)
	field(r, "why", "The code of the pass's remark, such as `reduced`, `already-best` or `no-variables`. None in a hook.",
		func(p R) any { return orNone(p.Why) })
	method0(r, "explain()", "What was chosen, what came second, and why.", func(p R) (string, error) { return p.Explain(), nil })
}

func declareReductionParts(r *registry) {
	type U = engine.ReductionUse
	record[U](r, "use", "A place where the program needs a value that is linear in a loop's iteration.")
	field(r, "kind", "`address` (accesses in one block at constant offsets), `exit` (a test that leaves the loop), `compare` "+
		"(another test for equality), `outside` (needed after the loop) or `value`.", func(u U) string { return u.Kind })
	field(r, "value", "The linear value, or the comparison.", func(u U) engine.Value { return u.Value })
	field(r, "scev", "Its recurrence.", func(u U) engine.Expr { return u.Expr })
	field(r, "text", "Both as text, which outlasts the values that the pass made.", func(u U) string { return u.Text })
	field(r, "users", "The instructions that need it.", func(u U) []engine.Value { return u.Users })
	field(r, "offsets", "For an address, the bytes from `scev` to each user's.", func(u U) []int64 { return u.Offsets })
	field(r, "frequency", "How often it runs in one iteration.", func(u U) float64 { return u.Frequency })

	type C = engine.ReductionCandidate
	record[C](r, "candidate", "An induction variable that a loop could have.")
	field(r, "index", "Its place among the candidates. Formulas call it `iv` and this number.", func(c C) int { return c.Index })
	field(r, "scev", "Its recurrence.", func(c C) engine.Expr { return c.Expr })
	field(r, "text", "That as text.", func(c C) string { return c.Text })
	field(r, "origin", "`existing`, `use` (it equals one), `from-zero`, `to-zero` (it is zero at an exit) or `added`.",
		func(c C) string { return c.Origin })
	field(r, "phi", "The phi, if the loop has it already.", func(c C) engine.Value { return c.Phi })
	field(r, "vetoed", "Whether no new formula may use it.", func(c C) bool { return c.Vetoed })

	type S = *engine.ReductionSolution
	record[S](r, "solution", "A set of induction variables, with a formula for each use.")
	field(r, "variables", "The candidates that it takes.", func(s S) []C { return s.Variables })
	field(r, "formulas", "For each use, how it is computed, as text.", func(s S) []string { return s.Formulas })
	field(r, "untouched", "Whether it leaves the loop as it is.", func(s S) bool { return s.Untouched })
	field(r, "cost", "Its price.", func(s S) engine.ReductionCost { return s.Cost })
}

func declareReductionCost(r *registry) {
	type C = engine.ReductionCost
	record[C](r, "cost", "The estimated price of a loop's linear values, leaving out the rest of the loop.")
	field(r, "instructions", "Instructions in each iteration, weighted by how often their blocks run.", func(c C) float64 { return c.Instructions })
	field(r, "multiplies", "Those of them that multiply.", func(c C) float64 { return c.Multiplies })
	field(r, "fused", "Those of them that need no execution unit: fused compares and renamed copies.", func(c C) float64 { return c.Fused })
	field(r, "indexed", "Groups of accesses whose address has two registers.", func(c C) float64 { return c.Indexed })
	field(r, "spills", "Instructions in each iteration for want of registers.", func(c C) float64 { return c.Spills })
	field(r, "setup", "Instructions each time that the loop is entered.", func(c C) float64 { return c.Setup })
	field(r, "registers", "Registers held for the whole loop.", func(c C) int { return c.Registers })
	field(r, "variables", "Those of them that are induction variables.", func(c C) int { return c.Variables })
	field(r, "total", "The weighted sum, with `setup` divided by the expected trips.", func(c C) float64 { return c.Total })
}
