package scev

import (
	"scevscript/engine/internal/scev/count"
	"scevscript/engine/internal/scev/proof"
)

// The types of the layers below that queries speak in.
type (
	// Flags say in which ways a recurrence never wraps.
	Flags = proof.Flags
	// Verdict is the answer to a question that may be undecidable.
	Verdict = proof.Verdict
	// Count says how often a loop takes a backedge.
	Count = count.Count
	// Exit is one edge out of a loop.
	Exit = count.Exit
	// Clash is a condition that a store misses a load.
	Clash = count.Clash
	// Blame says which test keeps a loop from having a count.
	Blame = count.Blame
	// Reason is a stable code for why there is no exact count.
	Reason = count.Reason
)

// The flags.
const (
	NUW         = proof.NUW
	NSW         = proof.NSW
	NW          = proof.NW
	NoUnderflow = proof.NoUnderflow
)

// The verdicts.
const (
	Unknown = proof.Unknown
	True    = proof.True
	False   = proof.False
)
