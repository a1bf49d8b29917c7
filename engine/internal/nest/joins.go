package nest

import (
	"slices"

	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// joins holds post-dominators within one iteration. Seen from a loop, each loop
// directly inside it is a single node that goes by its header, and what is left
// has no cycle.
type joins struct {
	g          *flow.Graph
	afterBlock []ir.Block // the first node that every path from a block must meet, or none
	afterLoop  []ir.Block // the same for a whole loop, in the loop around it
}

func findJoins(n *Analysis) *joins {
	g := n.g
	j := &joins{g, make([]ir.Block, n.f.NumBlocks()), make([]ir.Block, g.NumLoops()+1)}
	if n.tangled {
		return j
	}
	for _, b := range slices.Backward(g.Order()) {
		l := g.LoopOf(b)
		j.afterBlock[b] = j.meet(l, g.Succs(b))
		if g.IsHeader(b) && g.Depth(l) <= maxDepth {
			var targets []ir.Block
			for _, exit := range n.scev.StrictCount(l).Exits {
				if !exit.Never {
					targets = append(targets, exit.To)
				}
			}
			j.afterLoop[l] = j.meet(g.Parent(l), targets)
		}
	}
	return j
}

// node returns the node of region that holds b.
func (j *joins) node(region flow.Loop, b ir.Block) ir.Block {
	for l := j.g.LoopOf(b); l != region; l = j.g.Parent(l) {
		b = j.g.Header(l)
	}
	return b
}

func (j *joins) after(region flow.Loop, node ir.Block) ir.Block {
	if l := j.g.LoopOf(node); l != region {
		return j.afterLoop[l]
	}
	return j.afterBlock[node]
}

// meet returns the first node that every path from any of targets must meet.
func (j *joins) meet(region flow.Loop, targets []ir.Block) ir.Block {
	var common ir.Block
	for i, b := range targets {
		if b == j.g.Header(region) || !j.g.InLoop(region, b) {
			return 0
		}
		if i == 0 {
			common = b
		}
		for common != b {
			if j.g.Index(b) < j.g.Index(common) {
				common, b = b, common
			}
			if common = j.after(region, common); common == 0 {
				return 0
			}
		}
	}
	return common
}
