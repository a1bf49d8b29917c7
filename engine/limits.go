package engine

import "scevscript/engine/internal/ir"

// Limits on what can be built through the API. The reader and the analysis have their own.
const (
	maxBits        = ir.MaxIntBits // the width of an integer
	maxInlineDepth = 256           // inlined calls followed for a source location, in case they form a cycle
	maxExprDepth   = 10_000        // the nesting of an expression, which bounds the stack that a walk needs
)
