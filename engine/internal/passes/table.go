// Package passes lists the built-in passes, and holds those that are too small
// for a package of their own: the loop forms, dead-code removal, hoisting of
// invariants, promotion of variables, loop rotation, prefetching and the marks
// for strided loads.
//
// Each pass establishes the form that it needs, plans on one snapshot of the
// function, and keeps nothing afterwards. So a pipeline gives what its passes
// give when each runs on the printed output of the one before.
package passes

import (
	"scevscript/engine/internal/expand"
	"scevscript/engine/internal/indvars"
	"scevscript/engine/internal/lsr"
	"scevscript/engine/internal/pass"
)

// An Entry is a built-in pass.
type Entry struct {
	New     func(*Options) pass.Pass
	Summary string
}

// Table returns the built-in passes, in an order in which they could usefully run.
func Table() []Entry {
	return []Entry{
		{fixed(Mem2Reg()), "move local variables from memory into SSA values"},
		{fixed(LoopSimplify()), "give each loop a preheader, one backedge and exit blocks of its own"},
		{fixed(LCSSA()), "pass the values that leave a loop through phis in its exit blocks"},
		{LoopRotate, "move a loop's exit test from its top to its bottom, behind a guard"},
		{fixed(LICM(nil)), "hoist what does not vary out of loops, and keep their counters in registers"},
		{fixed(indvars.Pass(indvars.Options{})), "widen, merge and fold induction variables, and replace exit values"},
		{fixed(expand.Pass(expand.PassOptions{})), "rebuild recurrences with the expander, in a chosen mode and under a hoisting policy"},
		{fixed(Prefetch(DefaultPrefetchOptions())), "fetch the strided accesses of innermost loops some iterations ahead"},
		{fixed(MarkStrided()), "mark the strided loads of innermost loops, for the Falkor back end"},
		{fixed(lsr.Pass(lsr.Options{})), "choose induction variables and addresses for the target"},
		{SimplifyCFG, "fold constants and decided branches, and merge or delete the blocks that this frees"},
		{fixed(DCE()), "delete the instructions that nothing needs, cycles of phis included"},
	}
}

// fixed is the constructor of a pass that has no options, or whose options include hooks and so need
// a constructor of their own in the public API.
func fixed(p pass.Pass) func(*Options) pass.Pass { return func(*Options) pass.Pass { return p } }
