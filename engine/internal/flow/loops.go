package flow

import (
	"iter"

	"scevscript/engine/internal/ir"
)

// A Loop is a natural loop: a header, and the blocks that reach one of the
// header's backedges without passing the header. A backedge leads to a block
// that dominates its source, and all backedges to one header make one loop.
//
// Loops are numbered from 1 to NumLoops as their headers appear in Order, so a
// loop's descendants follow it directly.
type Loop uint32

// NoLoop stands for the whole function, the root of the loop tree.
const NoLoop Loop = 0

type loopInfo struct {
	start, size int32 // its blocks in order
	parent      Loop
	last        Loop // its last descendant, or itself
	depth       int32
	irreducible bool
}

// NumLoops returns the number of natural loops at every depth.
func (g *Graph) NumLoops() int { return len(g.loops) - 1 }

// LoopOf returns the innermost loop that holds b.
func (g *Graph) LoopOf(b ir.Block) Loop { return g.info(b).loop }

// Contains reports whether inner is outer or lies inside it. NoLoop contains
// every loop.
func (g *Graph) Contains(outer, inner Loop) bool {
	return outer <= inner && inner <= g.loops[outer].last
}

// InLoop reports whether b lies in l, at any depth.
func (g *Graph) InLoop(l Loop, b ir.Block) bool { return g.Contains(l, g.LoopOf(b)) }

// CommonLoop returns the innermost loop that contains a and b.
func (g *Graph) CommonLoop(a, b Loop) Loop {
	for !g.Contains(a, b) {
		a = g.Parent(a)
	}
	return a
}

// Header returns the block through which l is entered; for NoLoop, the entry.
func (g *Graph) Header(l Loop) ir.Block { return g.order[g.loops[l].start] }

// IsHeader reports whether b is the header of a loop.
func (g *Graph) IsHeader(b ir.Block) bool {
	l := g.LoopOf(b)
	return l != NoLoop && g.Header(l) == b
}

// Parent returns the loop directly around l.
func (g *Graph) Parent(l Loop) Loop { return g.loops[l].parent }

// Children returns the loops directly inside l; for NoLoop, the outermost.
func (g *Graph) Children(l Loop) []Loop { return g.children.at(int(l)) }

// Innermost reports whether l holds no other loop.
func (g *Graph) Innermost(l Loop) bool { return g.loops[l].last == l }

// LastInside returns the last of l's descendants, or l itself.
func (g *Graph) LastInside(l Loop) Loop { return g.loops[l].last }

// Outermost returns the loop of depth 1 that contains l, or NoLoop for NoLoop.
func (g *Graph) Outermost(l Loop) Loop {
	for g.Depth(l) > 1 {
		l = g.Parent(l)
	}
	return l
}

// Depth is 1 for an outermost loop, and 0 for NoLoop.
func (g *Graph) Depth(l Loop) int { return int(g.loops[l].depth) }

// Blocks returns the blocks of l and of its inner loops, as a part of Order.
func (g *Graph) Blocks(l Loop) []ir.Block {
	start, end := g.loops[l].start, g.loops[l].start+g.loops[l].size
	return g.order[start:end:end]
}

// OwnBlocks yields, in Order, the blocks of l that lie in no inner loop.
// Visiting every loop so takes linear time however deep the nest is.
func (g *Graph) OwnBlocks(l Loop) iter.Seq[ir.Block] {
	return func(yield func(ir.Block) bool) {
		for rest := g.Blocks(l); len(rest) > 0; {
			if inner := g.LoopOf(rest[0]); inner != l {
				rest = rest[g.loops[inner].size:]
			} else if yield(rest[0]) {
				rest = rest[1:]
			} else {
				return
			}
		}
	}
}

// Latches returns the sources of l's backedges, in program order.
func (g *Graph) Latches(l Loop) []ir.Block { return g.latches.at(int(l)) }

// Latch returns l's only latch, or none if it has several.
func (g *Graph) Latch(l Loop) ir.Block {
	if latches := g.Latches(l); len(latches) == 1 {
		return latches[0]
	}
	return 0
}

// Entering returns the only reachable block outside l that leads into it, or
// none if there are several.
func (g *Graph) Entering(l Loop) ir.Block {
	if preds := g.Preds(g.Header(l)); len(preds) == len(g.Latches(l))+1 {
		return g.Idom(g.Header(l))
	}
	return 0
}

// Preheader returns the entering block if it ends in an unconditional branch,
// so that code before that branch runs exactly when l is entered. Otherwise it
// returns none.
func (g *Graph) Preheader(l Loop) ir.Block {
	if b := g.Entering(l); g.info(b).jumps {
		return b
	}
	return 0
}
