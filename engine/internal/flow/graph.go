// Package flow analyses a function's control flow: dominators, natural loops,
// irreducible cycles and, on demand, block frequency and liveness.
//
// Analyze takes five steps, none of them recursive. It copies the edges,
// searches them depth first, finds dominators (Lengauer and Tarjan, 1979, with
// path compression), finds the natural loops innermost first by walking back
// from their latches, and reorders the reverse postorder so that every loop is
// contiguous. Both trees are numbered in preorder, which makes dominance and
// loop containment two comparisons each.
//
// Every list is ordered by the shape of the program, never by ids, so an
// edited function and its reparsed text give the same answers.
package flow

import (
	"sync"

	"scevscript/engine/internal/ir"
)

// A Graph is an immutable snapshot of a function's control flow. It stays
// readable after the function is edited and then still describes the function
// as it was: blocks added since count as unreachable. The slices that its
// methods return are shared and must not be changed.
type Graph struct {
	order  []ir.Block
	blocks []blockInfo // by block id
	values []valueInfo // by value id
	starts []int32     // by index in order: the position just before the block's first instruction
	loops  []loopInfo  // by Loop; the first entry stands for the function

	succs, preds lists[ir.Block] // by block id
	children     lists[Loop]     // by Loop
	latches      lists[ir.Block] // by Loop

	// Many snapshots are never asked for these, so they are listed on first use.
	dominatedOnce, exitsOnce sync.Once
	dominated                lists[ir.Block] // by block id
	exits                    lists[Edge]     // by Loop
	exitBlocks               lists[ir.Block] // by Loop

	cycles [][]ir.Block
}

type blockInfo struct {
	rank int32 // 1 + the index in order; 0 if unreachable
	idom ir.Block
	// The block dominates those whose first lies in [first, first+size).
	first, size uint32
	loop        Loop
	jumps       bool // it ends in an unconditional branch
	onCycle     bool
}

// An Edge leads from a block to one of its successors.
type Edge struct{ From, To ir.Block }

// Analyze takes a snapshot of f. It asks only that f has an entry block, so it
// can serve the verifier.
func Analyze(f *ir.Func) *Graph {
	g := &Graph{blocks: make([]blockInfo, f.NumBlocks())}
	g.copySuccessors(f)
	s := g.search(f.Entry())
	g.invertEdges(f)
	g.findDominators(s)
	g.findLoops(s)
	g.findCycles(s)
	g.numberValues(f)
	return g
}

// Renumbered returns what Analyze would for a function whose blocks and edges
// are as they were when g was taken. It shares g's tables for those.
func (g *Graph) Renumbered(f *ir.Func) *Graph {
	fresh := &Graph{
		order: g.order, blocks: g.blocks, loops: g.loops, cycles: g.cycles,
		succs: g.succs, preds: g.preds, children: g.children, latches: g.latches,
	}
	fresh.numberValues(f)
	return fresh
}

func (g *Graph) copySuccessors(f *ir.Func) {
	g.succs = newLists[ir.Block](len(g.blocks), 2*len(g.blocks))
	lastSource := make([]ir.Block, len(g.blocks))
	for b := range f.Blocks() {
		for _, to := range f.Succs(b) {
			if lastSource[to] != b {
				lastSource[to] = b
				g.succs.items = append(g.succs.items, to)
			}
		}
		g.succs.seal(int(b))
		g.blocks[b].jumps = len(f.Succs(b)) == 1 && f.Op(f.Last(b)) == ir.OpBr
	}
}

func (g *Graph) invertEdges(f *ir.Func) {
	g.preds = group(len(g.blocks), func(add func(int, ir.Block)) {
		for b := range f.Blocks() {
			if g.Reachable(b) {
				for _, to := range g.Succs(b) {
					add(int(to), b)
				}
			}
		}
	})
}

func (g *Graph) info(b ir.Block) *blockInfo {
	if int(b) >= len(g.blocks) {
		b = 0
	}
	return &g.blocks[b]
}

// Order returns the reachable blocks in a reverse postorder in which each loop
// is contiguous and starts with its header.
func (g *Graph) Order() []ir.Block { return g.order }

// Index returns b's index in Order, or -1 if b is unreachable.
func (g *Graph) Index(b ir.Block) int { return int(g.info(b).rank) - 1 }

// Reachable reports whether some path leads from the entry to b.
func (g *Graph) Reachable(b ir.Block) bool { return g.info(b).rank != 0 }

// Preds returns b's reachable predecessors, each once, in program order.
func (g *Graph) Preds(b ir.Block) []ir.Block { return g.preds.at(int(b)) }

// Succs returns b's successors, each once, in the terminator's order.
func (g *Graph) Succs(b ir.Block) []ir.Block { return g.succs.at(int(b)) }
