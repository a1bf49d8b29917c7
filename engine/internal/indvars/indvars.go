// Package indvars simplifies the induction variables of a function's loops.
//
// After making floating-point counters integer, it analyses the function once, and then:
//
//  1. puts closed forms in place of the values that loops hand on (exitvalues.go);
//  2. adds no-wrap flags, and folds what the analysis decides (flags.go, fold.go, intrinsics.go);
//  3. removes exits that are never taken, and rewrites the others (exits.go, exittest.go);
//  4. widens the variables that loops extend (widenable.go, exact.go, widen.go);
//  5. merges equal variables (congruent.go);
//  6. deletes the loops that do nothing, then dead edges and instructions (deletion.go).
//
// One argument covers all of it. Every fact is about the runs of the function as it was analysed
// that have no undefined behaviour. The edited function follows such a run step for step: each old
// value is what it was, or was poison, and each branch goes where it went. So a fact stays true when
// the test or flag that proved it is removed, and no fact rests on an edit. What each step must show
// is only that its new values add no poison and no undefined behaviour. Step 6 alone leaves the run,
// and comes last.
package indvars

import (
	"scevscript/engine/internal/expand"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/pass"
	"scevscript/engine/internal/scev"
)

// The limits. Costs are in the target's unit, one simple instruction.
const (
	maxCheapCost      = 4   // of what is added before or after a loop to simplify it
	maxDeletionCost   = 32  // of one closed form, when the loop goes away in return
	maxClosedFormSize = 256 // nodes in an exit value that is worth pricing
	maxUndecided      = 24  // failed proofs of comparisons in one loop, after which no more are tried
	maxRivalExits     = 4   // exits on each side that one exit's count is compared with
)

// Parts is a set of transformations.
type Parts uint8

// The parts of the pass.
const (
	FloatCounters Parts = 1 << iota
	ExitValues
	Flags
	Fold
	ExitTests
	Widen
	Merge
	DeleteLoops
)

// Options configure the pass. The zero value does everything, by the default rules.
type Options struct {
	Skip Parts
	// ReplaceExitValue stands in for ExitValue.Worthwhile. All calls for a function come before
	// the first edit that uses the analysis.
	ReplaceExitValue func(*scev.Analysis, ExitValue) (bool, error)
	// Hoist places what is computed outside a loop; nil takes it as far out as is legal.
	Hoist expand.Policy
}

// Pass returns the pass.
func Pass(options Options) pass.Pass {
	return pass.Pass{
		Name: "indvars", NeedsLoops: true, Serial: options.ReplaceExitValue != nil || options.Hoist != nil,
		Run: func(u *pass.Unit) error { return run(u, options) },
	}
}

func run(u *pass.Unit, options Options) error {
	s := newSimplifier(u, options)
	for l := range s.loopsFor(FloatCounters) {
		s.convertFloatCounters(l)
	}
	if err := s.analyze(); err != nil {
		return err
	}
	s.survey()
	s.replaceExitValues(s.chooseExitValues())
	s.foreseeDeletions()
	for l := range s.loopsFor(Flags | Fold) {
		s.simplifyInstructions(l)
	}
	for l := range s.loopsFor(Fold) {
		s.simplifyExits(l)
	}
	for l := range s.loopsFor(ExitTests) {
		s.rewriteExitTests(l)
	}
	if s.does(Widen) {
		s.widen()
	}
	for l := range s.loopsFor(Merge) {
		s.mergeCongruent(l)
	}
	s.finish()
	return s.failure()
}

// simplifyInstructions visits the instructions of l's own blocks, operands before their users.
func (s *simplifier) simplifyInstructions(l flow.Loop) {
	f := s.f
	s.state[l].soleBound = s.soleBound(l)
	for b := range s.g.OwnBlocks(l) {
		for v := range f.Instrs(b) {
			if s.isNew(v) || f.NumUses(v) == 0 || s.does(Fold) && s.fold(l, v) {
				continue
			}
			if s.does(Flags) && isArithmetic(f.Op(v)) && s.isInductive(v) {
				s.strengthenFlags(l, v)
			}
		}
	}
}
