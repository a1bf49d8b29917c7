package interp

import (
	"fmt"
	"hash/fnv"
	"maps"
	"slices"

	"scevscript/engine/internal/ir"
)

// Status says how a run ended.
type Status uint8

// The ways to end.
const (
	Returned    Status = iota
	Exited             // it called exit, abort or another function that does not return
	Threw              // an exception left it
	Endless            // it provably repeats for ever, and may
	Undefined          // it had undefined behaviour
	Stopped            // it reached a limit
	Unsupported        // it needs something that the interpreter lacks
)

// String returns the status as one lower-case word.
func (s Status) String() string {
	return [...]string{"returned", "exited", "threw", "endless", "undefined", "stopped", "unsupported"}[s]
}

// Defined reports whether the whole run is known, and free of undefined behaviour.
func (s Status) Defined() bool { return s <= Endless }

// Result is what a run did.
type Result struct {
	Status Status
	Value  Value // what was returned
	Steps  int   // instructions executed, not counting phis
	Output []byte

	// Unless it returned:
	Why  string
	Func *ir.Func // nil if the run never began
	At   ir.Value

	// Repeats is the header of the loop in Func whose backedge an Endless run takes for ever, if that is known.
	Repeats ir.Block

	// Stubbed names the unknown functions that it called.
	Stubbed []string

	module      *ir.Module
	resultType  ir.Type
	events      []event
	written     map[string]contents
	allocations int
}

// String describes the ending in a few words.
func (r *Result) String() string {
	if r.Status == Returned {
		return "returned " + r.Value.String()
	}
	return r.Status.String() + ": " + r.Why
}

// ending is String, with a number spelled as its type says.
func (r *Result) ending() string {
	switch t := r.resultType; {
	case r.Status != Returned || r.Value.Poison:
	case t == ir.Void:
		return "returned"
	case t.IsInt() || t.IsFloat():
		return "returned " + FormatNumber(r.Value.Bits, t)
	}
	return r.String()
}

// Digest summarises the globals, buffers and heap objects that the run changed.
func (r *Result) Digest() uint64 {
	h := fnv.New64a()
	for _, name := range slices.Sorted(maps.Keys(r.written)) {
		c := r.written[name]
		for i := range c.data {
			if poison := c.poisonAt(i); poison || c.initial == nil || c.data[i] != c.initial[i] {
				_, _ = h.Write(fmt.Appendf(nil, "%s+%d=%s;", name, i, c.byteAt(i))) // hashing cannot fail
			}
		}
	}
	return h.Sum64()
}
