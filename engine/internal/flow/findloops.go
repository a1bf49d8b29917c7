package flow

import "scevscript/engine/internal/ir"

// A draft is a loop as first found, numbered in the order of discovery, which
// has inner loops before the loops around them. Draft 0 is the function.
type draft struct {
	header    ir.Block
	parent    Loop
	outermost Loop  // a step towards the outermost draft around it so far
	size      int32 // blocks, those of inner loops included
	next      int32 // where its next block or inner loop goes in the order
}

func (g *Graph) findLoops(s *search) {
	drafts := g.draftLoops(s.rpo)
	g.loops = make([]loopInfo, 1, len(drafts))
	g.loops[NoLoop].size = int32(len(s.rpo))
	if len(drafts) > 1 {
		g.makeLoopsContiguous(s.rpo, drafts)
		g.numberLoops(drafts)
		g.listLoopParts()
	}
}

// draftLoops labels each block with its innermost draft. A header follows the
// headers around it in reverse postorder, so going backwards finds inner loops
// first, and the walk from an outer latch can step over each of them at once.
func (g *Graph) draftLoops(rpo []ir.Block) []draft {
	drafts := make([]draft, 1, 8)
	var work []ir.Block
	for i := len(rpo) - 1; i >= 0; i-- {
		header := rpo[i]
		for _, pred := range g.Preds(header) {
			if g.Dominates(header, pred) {
				work = append(work, pred)
			}
		}
		if len(work) == 0 {
			continue
		}
		l := Loop(len(drafts))
		drafts = append(drafts, draft{header: header, outermost: l, size: 1})
		g.blocks[header].loop = l
		for len(work) > 0 {
			b := work[len(work)-1]
			work = work[:len(work)-1]
			if g.blocks[b].loop == NoLoop {
				g.blocks[b].loop = l
				drafts[l].size++
				work = append(work, g.Preds(b)...)
			} else if inner := outermostDraft(drafts, g.blocks[b].loop); inner != l {
				drafts[inner].parent, drafts[inner].outermost = l, l
				drafts[l].size += drafts[inner].size
				work = append(work, g.Preds(drafts[inner].header)...)
			}
		}
	}
	return drafts
}

func outermostDraft(drafts []draft, l Loop) Loop {
	for drafts[l].outermost != l {
		above := drafts[drafts[l].outermost].outermost
		drafts[l].outermost, l = above, above
	}
	return l
}

// makeLoopsContiguous moves the blocks of each loop up to its header. Forward
// edges stay forward, because a loop is entered only at its header.
func (g *Graph) makeLoopsContiguous(rpo []ir.Block, drafts []draft) {
	order := make([]ir.Block, len(rpo))
	for _, b := range rpo {
		d := &drafts[g.blocks[b].loop]
		if d.header == b {
			d.next = drafts[d.parent].next
			drafts[d.parent].next += d.size
		}
		order[d.next] = b
		d.next++
	}
	g.setOrder(order)
}

// numberLoops turns the drafts into loops, numbered along the order.
func (g *Graph) numberLoops(drafts []draft) {
	final := make([]Loop, len(drafts))
	for i, b := range g.order {
		drafted := g.blocks[b].loop
		if d := &drafts[drafted]; d.header == b {
			l, parent := Loop(len(g.loops)), final[d.parent]
			final[drafted] = l
			g.loops = append(g.loops, loopInfo{
				start: int32(i), size: d.size, parent: parent, last: l, depth: g.loops[parent].depth + 1,
			})
		}
		g.blocks[b].loop = final[drafted]
	}
	for l := len(g.loops) - 1; l > 0; l-- {
		parent := &g.loops[g.loops[l].parent]
		parent.last = max(parent.last, g.loops[l].last)
	}
}

func (g *Graph) listLoopParts() {
	n := len(g.loops)
	g.children = group(n, func(add func(int, Loop)) {
		for l := Loop(1); int(l) < n; l++ {
			add(int(g.Parent(l)), l)
		}
	})
	g.latches = group(n, func(add func(int, ir.Block)) {
		for l := Loop(1); int(l) < n; l++ {
			for _, pred := range g.Preds(g.Header(l)) {
				if g.InLoop(l, pred) {
					add(int(l), pred)
				}
			}
		}
	})
}
