// Package memory says which object a pointer is in, which accesses may touch the same bytes, and what a call does. It
// knows nothing of expressions.
//
// A Function answers for one body. Two accesses are apart if they lie in different objects (object.go), if one object
// has not escaped yet (escape.go), if their offsets from one pointer differ (address.go), or if metadata says so
// (tbaa.go, scopes.go). On that rest the writes of a loop (loop.go), what a read finds when it looks back (history.go),
// and the counters that live in memory (counter.go).
//
// A Program answers for the other functions. Each body is reduced to a digest, which mentions none of its values and so
// may be read while the body is edited (digest.go). Summaries of callees (summary.go, cycles.go), facts about callers and
// globals (callers.go, pointees.go) and the sizes of objects (sizes.go) are worked out from digests on first need. Calls without a body
// have their attributes, or a row in the table of the C library (library.go).
//
// Every answer speaks of executions without undefined behaviour, which rules out data races, and none depends on what
// was asked before.
package memory

// Limits. Reaching one costs only precision.
const (
	maxMerged     = 32  // phis and selects followed to find a pointer's object
	maxSteps      = 16  // getelementptrs followed to find its offset
	maxDepth      = 6   // instructions followed to bound an integer, or to compare two values
	maxEffects    = 96  // distinct accesses in a summary, before they are merged
	maxWrites     = 512 // writes of a loop that are examined
	maxLookBack   = 160 // accesses and blocks that a read looks back over
	maxTermSize   = 32  // instructions of a function whose result is restated at its calls
	maxParameters = 64  // through which an argument is followed up to the callers
	maxTypeDepth  = 32  // nesting of type-based metadata
)
