package engine

import (
	"scevscript/engine/internal/pass"
	"scevscript/engine/internal/passes"
)

// LICMOptions configures [LICM]. The zero value is the default.
type LICMOptions struct {
	// Hoist places each instruction that could stand at several depths of a loop nest. It may also sink one that is
	// outside a loop towards its users. Without it, everything is hoisted as far as is legal.
	Hoist Policy
}

// LICM returns the pass licm, which moves invariant instructions out of loops.
func LICM(options LICMOptions) Pass {
	return newPassFor(func(fn *function) pass.Pass { return passes.LICM(fn.hoistPolicy(options.Hoist)) })
}
