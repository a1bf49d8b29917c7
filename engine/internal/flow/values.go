package flow

import "scevscript/engine/internal/ir"

type valueInfo struct {
	position int32
	block    ir.Block // none unless it is an instruction
	// from dominates exactly the other blocks in which the value exists. It is
	// the value's own block, except for an invoke.
	from ir.Block
}

// spareRoom is how many instructions each block can gain, besides doubling, and still be renumbered alone.
const spareRoom = 64

func (g *Graph) numberValues(f *ir.Func) {
	g.values, g.starts = make([]valueInfo, f.NumValues()), make([]int32, len(g.order)+1)
	position := int32(0)
	for _, v := range f.Params() {
		position++
		g.values[v].position = position
	}
	for i, b := range g.order {
		g.starts[i] = position
		position += 2*g.numberBlock(f, b, position) + spareRoom
	}
	g.starts[len(g.order)] = position
	for b := range f.Blocks() {
		if !g.Reachable(b) {
			position += g.numberBlock(f, b, position)
		}
	}
}

// numberBlock numbers the instructions of b from just after start, and returns how many there are.
func (g *Graph) numberBlock(f *ir.Func, b ir.Block, start int32) (count int32) {
	for v := f.First(b); v != 0; v = f.Next(v) {
		count++
		g.values[v] = valueInfo{start + count, b, b}
	}
	if last := f.Last(b); f.Op(last) == ir.OpInvoke {
		g.values[last].from = g.normalSide(f, last)
	}
	return count
}

// Renumber brings g up to date with edits that left the blocks and edges alone, in time proportional to the touched
// blocks. It changes g, so it is only for an owner that has lent g to nobody. If it fails, g's positions are of no use.
func (g *Graph) Renumber(f *ir.Func, touched ir.Touched) bool {
	g.values = append(g.values, make([]valueInfo, f.NumValues()-len(g.values))...)
	for _, v := range touched.Instrs {
		g.values[v] = valueInfo{}
	}
	for _, b := range touched.Blocks {
		if i := g.Index(b); i < 0 || g.starts[i]+g.numberBlock(f, b, g.starts[i]) > g.starts[i+1] {
			return false
		}
	}
	return true
}

// normalSide returns the block from which on an invoke's result exists, or
// none if its normal destination can be reached in another way too.
func (g *Graph) normalSide(f *ir.Func, invoke ir.Value) ir.Block {
	targets := f.Targets(invoke)
	if normal := targets[0]; normal != targets[1] && g.EdgeDominates(Edge{f.BlockOf(invoke), normal}, normal) {
		return normal
	}
	return 0
}

func (g *Graph) value(v ir.Value) *valueInfo {
	if int(v) >= len(g.values) {
		v = 0
	}
	return &g.values[v]
}

// Position numbers the parameters from 1, then the instructions along Order,
// then the unreachable instructions, with gaps between blocks. It is 0 for a constant and for a value
// made after the snapshot.
func (g *Graph) Position(v ir.Value) int { return int(g.value(v).position) }

// BlockOf returns the block that held the instruction v at the snapshot, and
// none for any other value.
func (g *Graph) BlockOf(v ir.Value) ir.Block { return g.value(v).block }

// LoopOfValue returns the innermost loop that held v at the snapshot.
func (g *Graph) LoopOfValue(v ir.Value) Loop { return g.LoopOf(g.BlockOf(v)) }

// DefDominates reports whether def exists just before the instruction at. A
// parameter or a constant exists everywhere, an invoke's result only beyond
// its normal edge, and no instruction exists in another block that is
// unreachable. Neither may be an instruction made after the snapshot; see
// Available for those.
func (g *Graph) DefDominates(def, at ir.Value) bool {
	d, a := g.value(def), g.value(at)
	switch d.block {
	case 0:
		return true
	case a.block:
		return d.position < a.position
	}
	return g.Dominates(d.from, a.block)
}

// Available is DefDominates for the function as it is now. Instructions may
// have been added, moved or erased since the snapshot, but no edge changed.
func (g *Graph) Available(f *ir.Func, def ir.Value, at ir.Position) bool {
	from := f.BlockOf(def)
	switch {
	case !f.IsInstr(def):
		return true
	case f.Op(def) == ir.OpInvoke:
		return from != at.Block && g.Dominates(g.value(def).from, at.Block)
	case from == at.Block:
		return at.Before == 0 || f.Precedes(def, at.Before)
	}
	return g.Dominates(from, at.Block)
}

// DominatesUse reports whether def could stand as the given operand, on the
// terms of Available. A phi uses its operand on the incoming edge, and anything
// goes in unreachable code.
func (g *Graph) DominatesUse(f *ir.Func, def ir.Value, use ir.Use) bool {
	b := f.UseBlock(use)
	switch {
	case !g.Reachable(b):
		return true
	case f.Op(use.User) != ir.OpPhi:
		return g.Available(f, def, f.Before(use.User))
	case f.Op(def) == ir.OpInvoke && f.BlockOf(def) == b:
		return f.Targets(def)[0] == f.BlockOf(use.User)
	}
	return g.Available(f, def, ir.Position{Block: b})
}
