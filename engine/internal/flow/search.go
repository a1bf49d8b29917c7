package flow

import "scevscript/engine/internal/ir"

// A search is a depth-first search of the reachable blocks. Nodes are numbered
// in preorder from 1, so that 0 can mean none.
type search struct {
	number []int32    // by block id
	nodes  []node     // by number
	rpo    []ir.Block // reverse postorder
}

type node struct {
	block  ir.Block
	parent int32
	unseen int32 // how many successors the search has still to try

	// The rest belongs to the dominator algorithm.
	semi, idom      int32
	ancestor, least int32 // link in the forest; least semidominator on the way there
	bucket, next    int32 // the nodes that this one semidominates, as a linked list
}

// search tries successors from last to first, so that the reverse postorder
// has a branch's true side before its false side. It marks the reachable
// blocks with their rank in that order.
func (g *Graph) search(entry ir.Block) *search {
	s := &search{number: make([]int32, len(g.blocks)), nodes: make([]node, 1, len(g.blocks))}
	enter := func(b ir.Block, parent int32) int32 {
		n := int32(len(s.nodes))
		s.number[b] = n
		s.nodes = append(s.nodes, node{block: b, parent: parent, unseen: int32(len(g.Succs(b))), semi: n, least: n})
		return n
	}
	finished := make([]ir.Block, len(g.blocks))
	free := len(finished)
	for n := enter(entry, 0); n != 0; {
		at := &s.nodes[n]
		if at.unseen == 0 {
			free--
			finished[free] = at.block
			n = at.parent
			continue
		}
		at.unseen--
		if to := g.Succs(at.block)[at.unseen]; s.number[to] == 0 {
			n = enter(to, n)
		}
	}
	s.rpo = finished[free:]
	g.setOrder(s.rpo)
	return s
}

func (g *Graph) setOrder(order []ir.Block) {
	g.order = order
	for i, b := range order {
		g.blocks[b].rank = int32(i + 1)
	}
}
