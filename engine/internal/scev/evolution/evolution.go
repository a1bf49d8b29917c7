// Package evolution maps integers and pointers to expressions: v is poison or equals its expression. It solves the phis
// of loop headers as recurrences, and publishes what branches, assumes and flags then say about those expressions.
//
// It does not know how a count is found. A Builder, which only the schedule holds, tells it the counts and the order in
// which to work; counting rules get the Evolution, which answers questions.
package evolution

import (
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/scev/proof"
)

// Limits. Reaching one costs only precision.
const (
	maxExitSize   = 48    // tree size of an exit value that feeds later code, where sizes would add up from loop to loop
	MaxValueDepth = 6     // instructions followed from one value, for its flags
	maxNesting    = 256   // calls of Of, beyond which earlier values are mapped in order
	maxPhiRounds  = 8     // header phis solved one from another
	maxSimulated  = 128   // iterations of a constant loop that are run
	simulatorFuel = 20000 // instructions run for that
	OffsetFuel    = 96    // instructions followed from a phi's next value back to the phi
)

// Evolution is the values of one function as expressions, with all that is known about those.
type Evolution struct {
	*proof.Base
	facts proof.Publisher

	values []valueInfo // by ir.Value
	blocks []blockInfo // by index in the graph's order
	loops  []loopInfo  // by flow.Loop
	spare  []Phi       // room for the phis of the next loops

	staying  stayingMemo
	frozen   bool
	caseless bool
	open     flow.Loop  // the nest being worked on; nothing more is published about any other
	current  flow.Loop  // the loop being entered or left
	mapped   []ir.Value // the values mapped inside the current nest, in order
	pending  []ir.Value // the stack of the walk that maps operands first
	nesting  int        // the calls of Of that are under way
	settled  int        // the schedule is done with the blocks before this index in the graph's order
	inOrder  int        // and all the values of those before this one are mapped
}

type valueInfo struct {
	expr         expr.Expr
	phi          uint32      // 1 + its index among its loop's phis
	counterFlags proof.Flags // of a load of a counter
	oversized    bool        // its expression outgrew the limit
}

type blockInfo struct {
	guarded uint32 // the generation of its loop in which its guards were published
	exit    uint32 // 1 + the index of its first edge among the exits of its own loop
}

type loopState uint8

const (
	unvisited loopState = iota
	active
	finished
)

type loopInfo struct {
	state      loopState
	phis       []Phi
	generation uint32      // counts how often its values were forgotten, from 1
	firstValue int         // where its values begin in Evolution.mapped
	waited     bool        // it asked for the result of an inner loop too early
	exact      expr.Expr   // its count, or None
	ifTaken    []expr.Expr // for each exit, the count of the runs that leave that way, or None
}

// Reached reports whether the schedule has come to l. If not, the current loop is noted as waiting for it.
func (ev *Evolution) Reached(l flow.Loop) bool {
	if ev.loops[l].state == unvisited {
		ev.loops[ev.current].waited = true
		return false
	}
	return true
}

// SplitsCases reports whether reasoning by cases is wanted.
func (ev *Evolution) SplitsCases() bool { return !ev.caseless }

// HeaderPhis returns the integer and pointer phis of l's header, which must not be changed.
func (ev *Evolution) HeaderPhis(l flow.Loop) []Phi { return ev.loops[l].phis }

// Oversized reports whether v is a leaf because its expression was too large.
func (ev *Evolution) Oversized(v ir.Value) bool { return ev.values[v].oversized }
