package interp

import (
	"slices"

	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// firstSnapshot spares short loops the cost of copying their frame.
const firstSnapshot = 8

// repeats holds a snapshot of a frame, retaken whenever the number of backward jumps has doubled.
type repeats struct {
	jumps     int
	block     ir.Block
	registers []Value
	changes   int
	progress  int
	loop      flow.Loop // the innermost loop around every backward jump since
}

func (r *repeats) reset() { r.jumps, r.block = 0, 0 }

// lookForRepeat ends the run if, on jumping back to b, it is in the state of the snapshot again.
func (m *Machine) lookForRepeat(fr *Frame, b ir.Block) {
	r, g := &fr.repeats, fr.code.graph
	r.loop = g.CommonLoop(r.loop, g.LoopOf(b))
	if b == r.block && m.changes == r.changes && fr.matchesSnapshot() {
		m.undefinedIf(fr.Func.Attrs().Has(ir.WillReturn), "a willreturn function never returns")
		m.undefinedIf(m.progress == r.progress && MustProgress(fr.Func, g, r.loop), "a mustprogress loop never ends")
		if r.loop != flow.NoLoop && !g.Irreducible(r.loop) {
			m.result.Repeats = g.Header(r.loop)
		}
		m.halt(Endless, "it repeats itself for ever")
	}
	if r.jumps++; r.jumps >= firstSnapshot && r.jumps&(r.jumps-1) == 0 {
		r.block, r.changes, r.progress, r.loop = b, m.changes, m.progress, g.LoopOf(b)
		r.registers = append(r.registers[:0], fr.registers...)
	}
}

func (fr *Frame) matchesSnapshot() bool {
	for _, phi := range fr.code.blocks[fr.repeats.block].phis { // the likeliest to differ
		if !fr.registers[phi].equal(fr.repeats.registers[phi]) {
			return false
		}
	}
	return slices.EqualFunc(fr.registers, fr.repeats.registers, Value.equal)
}

// MustProgress reports whether staying in l for ever, unobserved, breaks a promise.
func MustProgress(f *ir.Func, g *flow.Graph, l flow.Loop) bool {
	for ; l != flow.NoLoop; l = g.Parent(l) {
		for _, latch := range g.Latches(l) {
			if _, ok := f.LoopProperty(f.Terminator(latch), "llvm.loop.mustprogress"); ok {
				return true
			}
		}
	}
	return f.Attrs().Has(ir.MustProgress)
}
