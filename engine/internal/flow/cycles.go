package flow

import (
	"slices"

	"scevscript/engine/internal/ir"
)

// Irreducible reports whether l, or for NoLoop the function, holds at any
// depth a cycle that is no natural loop. A block on such a cycle can run many
// times in one iteration of its innermost loop.
func (g *Graph) Irreducible(l Loop) bool { return g.loops[l].irreducible }

// Cycles returns the irreducible cycles: the largest sets of blocks that all
// reach each other without taking a natural loop's backedge. Each is in Order,
// and they are ordered by their first blocks.
func (g *Graph) Cycles() [][]ir.Block { return g.cycles }

// OnCycle reports whether b belongs to one of Cycles.
func (g *Graph) OnCycle(b ir.Block) bool { return g.info(b).onCycle }

// findCycles finds the strongly connected components of the graph without its
// backedges, by the second half of Kosaraju's algorithm. The search serves as
// the first half, since it never followed a backedge.
func (g *Graph) findCycles(s *search) {
	if !g.hasRetreatingEdge() {
		return
	}
	seen := make([]bool, len(g.blocks))
	for _, root := range s.rpo {
		if seen[root] {
			continue
		}
		seen[root] = true
		component := []ir.Block{root}
		for i := 0; i < len(component); i++ {
			for _, pred := range g.Preds(component[i]) {
				if !seen[pred] && !g.Dominates(component[i], pred) {
					seen[pred] = true
					component = append(component, pred)
				}
			}
		}
		if len(component) > 1 {
			g.addCycle(component)
		}
	}
	slices.SortFunc(g.cycles, func(a, b []ir.Block) int { return g.compare(a[0], b[0]) })
}

// hasRetreatingEdge reports whether an edge other than a backedge goes
// against the order.
func (g *Graph) hasRetreatingEdge() bool {
	for _, from := range g.order {
		for _, to := range g.Succs(from) {
			if g.compare(to, from) < 0 && !g.Dominates(to, from) {
				return true
			}
		}
	}
	return false
}

func (g *Graph) addCycle(blocks []ir.Block) {
	slices.SortFunc(blocks, g.compare)
	g.cycles = append(g.cycles, blocks)
	for _, from := range blocks {
		g.blocks[from].onCycle = true
	}
	// A component can span several levels of the loop tree, so each edge that
	// closes a cycle marks the loops around itself.
	for _, from := range blocks {
		for _, to := range g.Succs(from) {
			if g.compare(to, from) < 0 && !g.Dominates(to, from) {
				g.markIrreducible(g.CommonLoop(g.LoopOf(from), g.LoopOf(to)))
			}
		}
	}
}

func (g *Graph) markIrreducible(l Loop) {
	for ; !g.loops[l].irreducible; l = g.Parent(l) {
		g.loops[l].irreducible = true
	}
}

func (g *Graph) compare(a, b ir.Block) int { return int(g.blocks[a].rank - g.blocks[b].rank) }
