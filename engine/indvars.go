package engine

import (
	"scevscript/engine/internal/indvars"
	"scevscript/engine/internal/pass"
	"scevscript/engine/internal/scev"
)

// IndVarsOptions configure [IndVars]. The zero value does everything, by the default rules.
type IndVarsOptions struct {
	// Each of these switches off one part of the pass.
	NoFloatCounters bool // making floating-point counters integer
	NoExitValues    bool // putting closed forms in place of values that are used after a loop
	NoFlags         bool // adding nuw and nsw
	NoFolding       bool // folding comparisons and operations, and removing exits that are never taken
	NoExitTests     bool // rewriting exit tests against the count
	NoWidening      bool // widening the variables that a loop extends
	NoMerging       bool // merging equal variables
	NoDeletion      bool // deleting loops that end and have no effect

	// ExitValueRule says whether to replace one exit value, in place of [ExitValue.Worthwhile]. It
	// may not edit the module.
	ExitValueRule func(ExitValue) (bool, error)
	// Hoist places what the pass computes outside a loop. Nil takes it as far out as is legal.
	Hoist Policy
}

// An ExitValue is a value that is used after its loop, and could be computed without the loop.
type ExitValue struct {
	Loop       Loop
	Value      Value
	ClosedForm Expr
	Cost       int  // of the new instructions, in the target's units
	Divides    bool // the closed form has a division that no shift can do
	FreesLoop  bool // the loop can be deleted if all its exit values are replaced
	StillUsed  bool // the loop computes the value anyway, for a store or a call
	Worthwhile bool // what the default rule says
}

// IndVars returns the pass that simplifies induction variables.
func IndVars(options IndVarsOptions) Pass {
	var skip indvars.Parts
	for part, off := range map[indvars.Parts]bool{
		indvars.FloatCounters: options.NoFloatCounters, indvars.ExitValues: options.NoExitValues,
		indvars.Flags: options.NoFlags, indvars.Fold: options.NoFolding, indvars.ExitTests: options.NoExitTests,
		indvars.Widen: options.NoWidening, indvars.Merge: options.NoMerging, indvars.DeleteLoops: options.NoDeletion,
	} {
		if off {
			skip |= part
		}
	}
	return newPassFor(func(fn *function) pass.Pass {
		return indvars.Pass(indvars.Options{
			Skip: skip, ReplaceExitValue: fn.exitValueRule(options.ExitValueRule), Hoist: fn.hoistPolicy(options.Hoist),
		})
	})
}

// exitValueRule adapts a rule to a pass over fn. Nil stays nil.
func (fn *function) exitValueRule(rule func(ExitValue) (bool, error)) func(*scev.Analysis, indvars.ExitValue) (bool, error) {
	if rule == nil {
		return nil
	}
	return func(a *scev.Analysis, v indvars.ExitValue) (replace bool, err error) {
		s := &snapshot{Analysis: a, fn: fn}
		err = fn.module.readOnly(func() (err error) {
			replace, err = rule(ExitValue{
				Loop: fn.loop(a.G, v.Loop), Value: fn.value(v.Value), ClosedForm: s.expr(v.ClosedForm),
				Cost: v.Cost, Divides: v.Divides, FreesLoop: v.FreesLoop, StillUsed: v.StillUsed, Worthwhile: v.Worthwhile(),
			})
			return err
		})
		return replace, err
	}
}
