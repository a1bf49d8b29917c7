package bindings

import (
	"scevscript/engine"
)

func declareCounts(r *registry) {
	declareIterations(r)
	query(r, "backedges", "How many times a backedge is taken between entering it and leaving by an exit, as an unsigned "+
		"expression, or None. It holds in every run without undefined behaviour.", engine.Loop.Backedges)
	query(r, "max_backedges", "An upper bound on `backedges`, which is the count itself if that is known; or None.", engine.Loop.MaxBackedges)
	query(r, "constant_max", "An upper bound on `backedges` as an int, or None.", engine.Loop.ConstantMax)
	query(r, "strict_backedges", "`backedges`, if it also bounds the runs that never leave, because they end inside a call or in an "+
		"endless inner loop; otherwise None. A transformation may rely only on the strict counts.", engine.Loop.StrictBackedges)
	query(r, "strict_max_backedges", "A number of backedges that no run exceeds, as an expression; or None.", engine.Loop.StrictMaxBackedges)
	query(r, "strict_constant_max", "The same as an int, or None.", engine.Loop.StrictConstantMax)
	query(r, "always_ends", "Whether neither it nor any cycle in it can go round for ever.", engine.Loop.AlwaysEnds)
	query(r, "why", "A stable code for why `backedges` is None; otherwise None.", func(l engine.Loop) (any, error) {
		why, err := l.Why()
		return orNone(why), err
	})
	method0(r, "explain()", "The derivation of the count in words, or what stopped it and what would help.", engine.Loop.Explain)
	query(r, "conditional", "Where `backedges` is None, a count that holds under conditions; or None.", engine.Loop.Conditional)
	query(r, "conditional_apart", "The pairs of a store and a load that share no byte where the conditions of `conditional` hold, "+
		"for `editor.promise_apart`.", engine.Loop.ConditionalApart)
	query(r, "exits", "The edges that leave it.", engine.Loop.Exits)
	query(r, "trips", "How many times the header runs: `backedges + 1`, wide enough not to wrap; or None.", engine.Loop.Trips)
	query(r, "trip_multiple", "An int that divides the number of trips.", engine.Loop.TripMultiple)
	query(r, "ivs", "The phis of its header that are its recurrences.", engine.Loop.InductionVariables)

	query(r, "scev", "The expression that it equals unless it is poison; None unless it is an integer or a pointer.", engine.Value.SCEV)
	method1(r, "exit_value(loop)", "Its expression once the loop has ended, or None.", engine.Value.ExitValue)
	query(r, "stride", "The bytes by which an access moves in each iteration of its innermost loop, as an expression; or None.", engine.Value.Stride)

	record[engine.Exit](r, "loop_exit", "An edge that leaves a loop.")
	field(r, "block", "The block that it leaves.", func(e engine.Exit) engine.Block { return e.Block })
	field(r, "target", "The block that it reaches.", func(e engine.Exit) engine.Block { return e.Target })
	field(r, "backedges", "The loop's count if no other exit is taken first, or None.", func(e engine.Exit) engine.Expr { return e.Backedges })
	field(r, "max_backedges", "An upper bound on that, or None.", func(e engine.Exit) engine.Expr { return e.MaxBackedges })
	field(r, "never", "Whether it is known never to be taken.", func(e engine.Exit) bool { return e.Never })
	field(r, "why", "A stable code for why `backedges` is None; otherwise None.", func(e engine.Exit) any { return orNone(e.Why) })

	record[*engine.Conditional](r, "conditional", "A count that holds only if its conditions do on entry to the loop.")
	field(r, "backedges", "The count.", func(c *engine.Conditional) engine.Expr { return c.Backedges })
	field(r, "conditions", "Expressions of type `i1`, all of which must hold.", func(c *engine.Conditional) []engine.Expr { return c.Conditions })
	field(r, "iterations", "The count as the loop's `iterations` would give it, or None.", func(c *engine.Conditional) *engine.Formula { return c.Iterations })
	field(r, "needs", "The conditions as strings, in the source's terms.", func(c *engine.Conditional) []string { return c.Needs })
}
