package engine

import "scevscript/engine/internal/ir"

// Limits of the API. The reader and the analysis have their own.
const (
	maxBits      = ir.MaxIntBits // the width of an integer
	maxExprDepth = 10_000        // the nesting of an expression, which bounds the stack that a walk needs

	maxRetainedWeight = 1 << 19 // of the first analyses that a module keeps; see analysisWeight
	maxWindow         = 512     // functions analysed ahead of a question
)
