package flow

import (
	"math/bits"

	"scevscript/engine/internal/ir"
)

// Peak returns the most integers and pointers that are live at once anywhere
// in l, its inner loops and the values that merely pass Through it included.
func (lv *Liveness) Peak(l Loop) int { return lv.peaks[l] }

func (lv *Liveness) findPeaks() {
	g := lv.g
	c := peakCounter{
		lv: lv, scalars: make([]uint64, len(lv.lasting)/64+1), out: make([]uint64, len(lv.lasting)/64+1),
		index: make([]int32, len(g.values)), seenIn: make([]ir.Block, len(g.values)),
	}
	for i, v := range lv.lasting {
		c.index[v] = int32(i + 1)
		if lv.scalar[v] {
			c.scalars[i/64] |= 1 << (i % 64)
		}
	}
	lv.peaks = make([]int, len(g.loops))
	for _, b := range g.order {
		l := g.LoopOf(b)
		lv.peaks[l] = max(lv.peaks[l], c.peakIn(b))
	}
	for l := Loop(g.NumLoops()); l > NoLoop; l-- {
		lv.peaks[g.Parent(l)] = max(lv.peaks[g.Parent(l)], lv.peaks[l])
	}
}

type peakCounter struct {
	lv           *Liveness
	scalars, out []uint64   // sets over lasting; out is that of the current block
	index        []int32    // by value: 1 + its index in lasting, or 0
	seenIn       []ir.Block // by value: the last block in which a use was met
}

// peakIn walks b backwards: a value comes alive at its last use.
func (c *peakCounter) peakIn(b ir.Block) int {
	lv, live := c.lv, 0
	for w := lv.words[lv.liveOut[b]]; w.mask != 0; w = lv.words[w.next] {
		c.out[w.first/64] = w.mask
		live += bits.OnesCount64(w.mask & c.scalars[w.first/64])
	}
	peak, instrs := live, lv.instrs.at(int(b))
	for i := len(instrs) - 1; i >= 0 && !lv.isPhi[instrs[i]]; i-- {
		if v := instrs[i]; lv.scalar[v] && c.isLive(v, b) {
			live--
		}
		for _, arg := range lv.operands.at(int(instrs[i])) {
			if lv.scalar[arg] && !c.isLive(arg, b) {
				c.seenIn[arg] = b
				live++
			}
		}
		peak = max(peak, live)
	}
	for w := lv.words[lv.liveOut[b]]; w.mask != 0; w = lv.words[w.next] {
		c.out[w.first/64] = 0
	}
	return peak
}

func (c *peakCounter) isLive(v ir.Value, b ir.Block) bool {
	i := c.index[v] - 1
	return c.seenIn[v] == b || i >= 0 && c.out[i/64]>>(i%64)&1 != 0
}
