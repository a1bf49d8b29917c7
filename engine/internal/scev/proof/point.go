package proof

import (
	"math"

	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// Point is a place in a block, or on one of the edges that leave it. The zero point is nowhere: no guard holds there.
type Point struct {
	block    ir.Block
	position int32 // 0 on arrival, then one more than the position of the next instruction
	to       ir.Block
	supposed uint32 // not 0 while Base.supposed hold there too; no two suppositions share a number
}

// Before returns the point just before an instruction.
func (kb *Base) Before(v ir.Value) Point {
	return Point{block: kb.G.BlockOf(v), position: int32(kb.G.Position(v)) + 1}
}

// After returns the point just after an instruction.
func (kb *Base) After(v ir.Value) Point {
	return Point{block: kb.G.BlockOf(v), position: int32(kb.G.Position(v)) + 2}
}

// AtStart returns the point of arrival in b, where its phis have not yet been given their values.
func AtStart(b ir.Block) Point { return Point{block: b} }

// AfterPhis returns the first point of b at which facts about its phis may be used.
func AfterPhis(b ir.Block) Point { return Point{block: b, position: 1} }

// Entry returns the point at which every iteration of l begins, where all that guards the loop holds.
func (kb *Base) Entry(l flow.Loop) Point { return Point{block: kb.G.Header(l)} }

// AtEnd returns the point before b's terminator takes an edge.
func AtEnd(b ir.Block) Point { return Point{block: b, position: math.MaxInt32} }

// OnEdge returns the point between two blocks.
func OnEdge(from, to ir.Block) Point { return Point{block: from, position: math.MaxInt32, to: to} }

// Block returns the block that p is in, or none for nowhere.
func (p Point) Block() ir.Block { return p.block }

// ScopeOf returns the first point of all that an edge dominates.
func (kb *Base) ScopeOf(from, to ir.Block) Point {
	if len(kb.G.Preds(to)) == 1 || kb.G.IsHeader(to) && kb.G.Entering(kb.G.LoopOf(to)) == from {
		return AtStart(to)
	}
	return OnEdge(from, to)
}

// place returns the index in the graph's order by which the schedule has passed a point. Facts are listed by it, so that
// those which later code publishes never come between a point and the facts before it.
func (kb *Base) place(p Point) int32 {
	if p.to != 0 {
		return int32(max(kb.G.Index(p.block), kb.G.Index(p.to)))
	}
	return int32(kb.G.Index(p.block))
}
