package flow

import (
	"math/bits"
	"slices"

	"scevscript/engine/internal/ir"
)

// Liveness says which parameters and instructions are still needed at each
// point of a function's reachable code. It is exact. A phi uses its operands
// at the ends of the incoming blocks.
//
// The values that outlive their block are numbered by position and followed
// backwards from their uses, 64 at a time, so that time and memory are those
// of the live ranges and not blocks times values.
//
// Liveness describes the function as it was analysed, and keeps its own copy
// of the uses, so it too stays readable after edits.
type Liveness struct {
	g        *Graph
	instrs   lists[ir.Value] // by block
	operands lists[ir.Value] // by value, without constants; empty for a phi
	scalar   []bool          // by value: an integer or a pointer
	isPhi    []bool

	lasting []ir.Value // the values that outlive their block
	words   []liveWord // the first is unused
	liveOut []int32    // by block: the first of its words

	peaks []int // by loop; see Peak
}

// liveWord is a part of the set of values that are live at a block's end.
type liveWord struct {
	mask  uint64
	first int32 // the index in lasting that bit 0 stands for
	next  int32
}

// A farUse needs its value at the start of a block, or for a phi at its end.
type farUse struct {
	value ir.Value
	block ir.Block
	atEnd bool
}

// AnalyzeLiveness computes liveness. g must be a current snapshot of f.
func AnalyzeLiveness(f *ir.Func, g *Graph) *Liveness {
	lv := &Liveness{g: g, words: make([]liveWord, 1), liveOut: make([]int32, len(g.blocks))}
	far := lv.copyInstructions(f)
	uses := group(len(g.values), func(add func(int, farUse)) {
		for _, use := range far {
			add(int(use.value), use)
		}
	})
	keep := func(v ir.Value) {
		if len(uses.at(int(v))) > 0 {
			lv.lasting = append(lv.lasting, v)
		}
	}
	for _, v := range f.Params() {
		keep(v)
	}
	for _, v := range lv.instrs.items {
		keep(v)
	}
	p := propagation{g: g, blocks: make([]liveMasks, len(g.blocks))}
	for first := 0; first < len(lv.lasting); first += 64 {
		p.run(lv.lasting[first:min(first+64, len(lv.lasting))], &uses)
		for _, b := range p.touched {
			if mask := p.blocks[b].out; mask != 0 {
				lv.words = append(lv.words, liveWord{mask, int32(first), lv.liveOut[b]})
				lv.liveOut[b] = int32(len(lv.words) - 1)
			}
			p.blocks[b] = liveMasks{}
		}
	}
	lv.findPeaks()
	return lv
}

// copyInstructions returns the uses that are not in their value's own block.
func (lv *Liveness) copyInstructions(f *ir.Func) []farUse {
	g, n := lv.g, len(lv.g.values)
	lv.instrs, lv.operands = newLists[ir.Value](len(g.blocks), n), newLists[ir.Value](n, 3*n/2)
	lv.scalar, lv.isPhi = make([]bool, n), make([]bool, n)
	isScalar := func(v ir.Value) bool { t := f.Type(v); return t.IsInt() || t.IsPointer() }
	for _, v := range f.Params() {
		lv.scalar[v] = isScalar(v)
	}
	far := make([]farUse, 0, n/2)
	for _, b := range g.order {
		for v := f.First(b); v != 0; v = f.Next(v) {
			lv.instrs.items = append(lv.instrs.items, v)
			lv.scalar[v], lv.isPhi[v] = isScalar(v), f.Op(v) == ir.OpPhi
			for i, arg := range f.Args(v) {
				switch info := g.value(arg); {
				case info.position == 0: // a constant
				case !lv.isPhi[v]:
					lv.operands.items = append(lv.operands.items, arg)
					if info.block != b {
						far = append(far, farUse{arg, b, false})
					}
				case g.Reachable(f.Targets(v)[i]):
					far = append(far, farUse{arg, f.Targets(v)[i], true})
				}
			}
			lv.operands.seal(int(v))
		}
		lv.instrs.seal(int(b))
	}
	return far
}

// A propagation follows up to 64 values, one to a bit.
type propagation struct {
	g             *Graph
	blocks        []liveMasks
	touched, work []ir.Block
}

type liveMasks struct{ in, out, defined uint64 }

func (p *propagation) touch(b ir.Block) *liveMasks {
	if p.blocks[b] == (liveMasks{}) {
		p.touched = append(p.touched, b)
	}
	return &p.blocks[b]
}

func (p *propagation) run(values []ir.Value, uses *lists[farUse]) {
	p.touched = p.touched[:0]
	for i, v := range values {
		p.touch(p.g.BlockOf(v)).defined |= 1 << i
	}
	for i, v := range values {
		for _, use := range uses.at(int(v)) {
			p.need(use, 1<<i)
		}
	}
	// With the latest block on top, the bits of several values travel together.
	slices.SortFunc(p.work, p.g.compare)
	for len(p.work) > 0 {
		b := p.work[len(p.work)-1]
		p.work = p.work[:len(p.work)-1]
		for _, pred := range p.g.Preds(b) {
			p.need(farUse{block: pred, atEnd: true}, p.blocks[b].in)
		}
	}
}

func (p *propagation) need(use farUse, mask uint64) {
	m := p.touch(use.block)
	if use.atEnd {
		m.out |= mask
	}
	if mask &^= m.defined | m.in; mask != 0 {
		m.in |= mask
		p.work = append(p.work, use.block)
	}
}

// appendLiveOut appends, in no particular order, what is live after b's terminator.
func (lv *Liveness) appendLiveOut(buf []ir.Value, b ir.Block) []ir.Value {
	for w := lv.words[lv.liveOut[b]]; w.mask != 0; w = lv.words[w.next] {
		for mask := w.mask; mask != 0; mask &= mask - 1 {
			buf = append(buf, lv.lasting[int(w.first)+bits.TrailingZeros64(mask)])
		}
	}
	return buf
}

// Before returns the values that are live just before a reachable instruction,
// by position. A block's phis count as defined together, before the first.
func (lv *Liveness) Before(at ir.Value) []ir.Value {
	g, b := lv.g, lv.g.BlockOf(at)
	live := lv.appendLiveOut(nil, b)
	instrs := lv.instrs.at(int(b))
	for _, v := range instrs[max(0, slices.Index(instrs, at)):] {
		live = append(live, lv.operands.at(int(v))...)
	}
	live = slices.DeleteFunc(live, func(v ir.Value) bool {
		return g.BlockOf(v) == b && !lv.isPhi[v] && g.Position(v) >= g.Position(at)
	})
	return g.distinct(live)
}

// distinct sorts values by position and drops repetitions.
func (g *Graph) distinct(values []ir.Value) []ir.Value {
	slices.SortFunc(values, func(a, b ir.Value) int { return g.Position(a) - g.Position(b) })
	return slices.Compact(values)
}

// Through returns the values from outside l that are live throughout it, by
// position: those that it uses, and those that are used after it.
func (lv *Liveness) Through(l Loop) []ir.Value {
	live := lv.Before(lv.instrs.at(int(lv.g.Header(l)))[0])
	return slices.DeleteFunc(live, func(v ir.Value) bool { return lv.g.Contains(l, lv.g.LoopOfValue(v)) })
}

// UsedInvariants returns the values from outside l that its instructions,
// other than phis, use, by position. It takes time in proportion to l's size.
func (lv *Liveness) UsedInvariants(l Loop) []ir.Value {
	var used []ir.Value
	for _, b := range lv.g.Blocks(l) {
		for _, v := range lv.instrs.at(int(b)) {
			for _, arg := range lv.operands.at(int(v)) {
				if !lv.g.Contains(l, lv.g.LoopOfValue(arg)) {
					used = append(used, arg)
				}
			}
		}
	}
	return lv.g.distinct(used)
}
