package engine

import "scevscript/engine/internal/ir"

// Limits on what can be built through the API. The reader and the analysis have their own.
const (
	maxBits      = ir.MaxIntBits // the width of an integer
	maxExprDepth = 10_000        // the nesting of an expression, which bounds the stack that a walk needs
)
