package flow

import "scevscript/engine/internal/ir"

// Idom returns b's immediate dominator, or none for the entry and for an
// unreachable block.
func (g *Graph) Idom(b ir.Block) ir.Block { return g.info(b).idom }

// Dominated returns the blocks whose immediate dominator is b, in Order.
func (g *Graph) Dominated(b ir.Block) []ir.Block {
	g.dominatedOnce.Do(g.listDominated)
	return g.dominated.at(int(b))
}

// Dominates reports whether every path from the entry to b passes through a.
// A reachable block dominates itself. An unreachable block neither dominates
// nor is dominated.
func (g *Graph) Dominates(a, b ir.Block) bool {
	above := g.info(a)
	return g.info(b).first-above.first < above.size
}

// EdgeDominates reports whether every path from the entry to b takes e. A
// terminator that names e.To several times still makes one edge, so a caller
// that reasons from a branch condition must rule that out itself.
func (g *Graph) EdgeDominates(e Edge, b ir.Block) bool {
	if g.Idom(e.To) != e.From || !g.Dominates(e.To, b) {
		return false
	}
	for _, pred := range g.Preds(e.To) {
		if pred != e.From && !g.Dominates(e.To, pred) {
			return false
		}
	}
	return true
}

// CommonDominator returns the nearest block that dominates the reachable
// blocks a and b. It takes time in proportion to the distance from a.
func (g *Graph) CommonDominator(a, b ir.Block) ir.Block {
	for a != 0 && !g.Dominates(a, b) {
		a = g.Idom(a)
	}
	return a
}

func (g *Graph) findDominators(s *search) {
	nodes := s.nodes
	var path []int32
	for w := int32(len(nodes) - 1); w > 1; w-- {
		n := &nodes[w]
		for _, pred := range g.Preds(n.block) {
			n.semi = min(n.semi, nodes[s.leastAbove(s.number[pred], &path)].semi)
		}
		n.next, nodes[n.semi].bucket = nodes[n.semi].bucket, w
		n.ancestor = n.parent
		for v := nodes[n.parent].bucket; v != 0; v = nodes[v].next {
			nodes[v].idom = n.parent
			if u := s.leastAbove(v, &path); nodes[u].semi < nodes[v].semi {
				nodes[v].idom = u // v shares u's dominator, which is not yet known
			}
		}
		nodes[n.parent].bucket = 0
	}
	for w := 2; w < len(nodes); w++ {
		n := &nodes[w]
		if n.idom != n.semi {
			n.idom = nodes[n.idom].idom
		}
		g.blocks[n.block].idom = nodes[n.idom].block
	}
	g.numberDominatorTree()
}

// leastAbove returns the node with the least semidominator on the forest's
// path from v up to, but without, its root, and shortens that path.
func (s *search) leastAbove(v int32, scratch *[]int32) int32 {
	nodes, path := s.nodes, (*scratch)[:0]
	for at := v; nodes[nodes[at].ancestor].ancestor != 0; at = nodes[at].ancestor {
		path = append(path, at)
	}
	for i := len(path) - 1; i >= 0; i-- {
		n := &nodes[path[i]]
		above := &nodes[n.ancestor]
		if nodes[above.least].semi < nodes[n.least].semi {
			n.least = above.least
		}
		n.ancestor = above.ancestor
	}
	*scratch = path
	return nodes[v].least
}

// numberDominatorTree needs no traversal: a block follows its dominators in
// the order, so sizes add up backwards and intervals are dealt out forwards.
func (g *Graph) numberDominatorTree() {
	for i := len(g.order) - 1; i > 0; i-- {
		b := &g.blocks[g.order[i]]
		idom := &g.blocks[b.idom]
		b.size++
		b.first = 1 + idom.size // relative to the dominator's, for now
		idom.size += b.size
	}
	entry := &g.blocks[g.order[0]]
	entry.first = 1
	entry.size++
	for _, b := range g.order[1:] {
		g.blocks[b].first += g.blocks[g.blocks[b].idom].first
	}
}

func (g *Graph) listDominated() {
	g.dominated = group(len(g.blocks), func(add func(int, ir.Block)) {
		for _, b := range g.order[1:] {
			add(int(g.blocks[b].idom), b)
		}
	})
}

// TreeIndex returns b's place in a preorder of the dominator tree, from 1. The
// blocks that b dominates come directly after it.
func (g *Graph) TreeIndex(b ir.Block) int { return int(g.info(b).first) }
