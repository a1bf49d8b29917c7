package flow

import "scevscript/engine/internal/ir"

// Exits returns the distinct edges that leave l, in the Order of their sources.
func (g *Graph) Exits(l Loop) []Edge {
	g.exitsOnce.Do(g.listExits)
	return g.exits.at(int(l))
}

// ExitBlocks returns the distinct targets of Exits, in the same order.
func (g *Graph) ExitBlocks(l Loop) []ir.Block {
	g.exitsOnce.Do(g.listExits)
	return g.exitBlocks.at(int(l))
}

// MaxExits bounds the Exits of all of a function's loops together. An edge
// counts for each loop that it leaves, so in a deep nest they can be quadratic.
const MaxExits = 1 << 21

// TooManyExits reports whether the loops have more than MaxExits, without
// listing them. The verifier refuses such a function.
func (g *Graph) TooManyExits() bool {
	if g.NumLoops()*len(g.succs.items) <= MaxExits {
		return false
	}
	n := 0
	for range g.allExits {
		if n++; n > MaxExits {
			return true
		}
	}
	return false
}

func (g *Graph) allExits(yield func(Loop, Edge) bool) {
	for _, from := range g.order {
		for _, to := range g.Succs(from) {
			for l := g.LoopOf(from); !g.InLoop(l, to); l = g.Parent(l) {
				if !yield(l, Edge{from, to}) {
					return
				}
			}
		}
	}
}

func (g *Graph) listExits() {
	g.exits = group(len(g.loops), func(add func(int, Edge)) {
		for l, e := range g.allExits {
			add(int(l), e)
		}
	})
	g.exitBlocks = newLists[ir.Block](len(g.loops), len(g.exits.items))
	listedFor := make([]Loop, len(g.blocks))
	for l := Loop(1); int(l) < len(g.loops); l++ {
		for _, e := range g.exits.at(int(l)) {
			if listedFor[e.To] != l {
				listedFor[e.To] = l
				g.exitBlocks.items = append(g.exitBlocks.items, e.To)
			}
		}
		g.exitBlocks.seal(int(l))
	}
}
