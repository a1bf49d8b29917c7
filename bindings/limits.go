package bindings

// Limits on what a script may ask of the builtins. Each is far above what real scripts need.
const (
	maxScriptBytes    = 1 << 24 // one .star file
	maxSyntaxDepth    = 10_000  // nesting of its expressions
	maxFileBytes      = 1 << 30 // any other file that is read
	maxListArgument   = 1 << 24 // elements of a list passed to a builtin
	maxConditionBytes = 1 << 12 // the text of an assumption
	maxColumnWidth    = 1 << 16 // padding, in columns
	maxDecimals       = 100     // digits after the point
	maxFrames         = 20      // frames shown in a backtrace; the middle of a longer one is left out
)
