package engine

import (
	"scevscript/engine/internal/expand"
	"scevscript/engine/internal/pass"
)

// ExpandRecurrences returns the pass that replaces each recurrence in a loop by its own expansion. Of the options it
// reads Mode, Fresh and Hoist.
func ExpandRecurrences(options ExpandOptions) Pass {
	return newPassFor(func(fn *function) pass.Pass {
		return expand.Pass(expand.PassOptions{Mode: options.Mode, Fresh: options.Fresh, Policy: fn.hoistPolicy(options.Hoist)})
	})
}
