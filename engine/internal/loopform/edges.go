package loopform

import (
	"slices"

	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// FoldBranch makes a block that ends in br or switch go straight to one of its
// successors. The old condition is left for DeleteDead, and blocks that lose
// their last edge for RemoveUnreachable. g may be stale; it says whether the
// edge that stays is a backedge, and so keeps the loop's metadata.
func FoldBranch(f *ir.Func, g *flow.Graph, b, keep ir.Block) {
	old, kept := f.Last(b), false
	for _, to := range f.Targets(old) {
		if to == keep && !kept {
			kept = true
		} else {
			forgetEdge(f, b, to)
		}
	}
	br := f.Builder(f.After(old)).Br(keep)
	f.SetMetadata(br, "dbg", f.Metadata(old, "dbg"))
	if g.Dominates(keep, b) {
		f.SetMetadata(br, loopMetadata, f.Metadata(old, loopMetadata))
	}
	f.Erase(old)
}

// EndInUnreachable takes its edges from a block that is not run to its end.
func EndInUnreachable(f *ir.Func, b ir.Block) {
	old := f.Last(b)
	for _, to := range f.Targets(old) {
		forgetEdge(f, b, to)
	}
	f.Insert(f.After(old), ir.Instr{Op: ir.OpUnreachable, Type: ir.Void})
	if f.Type(old) != ir.Void {
		f.ReplaceUses(old, f.Poison(f.Type(old)))
	}
	f.Erase(old)
}

// CanSkip reports whether b only jumps, and no phi needs it to tell two edges apart.
func CanSkip(f *ir.Func, b ir.Block) bool {
	if b == f.Entry() || f.First(b) != f.Last(b) || !isJump(f, b) || f.Succs(b)[0] == b {
		return false
	}
	to := f.Succs(b)[0]
	return !slices.ContainsFunc(f.Preds(b), func(pred ir.Block) bool {
		if slices.Contains(f.Succs(pred), to) {
			for phi := range f.Phis(to) {
				if f.Incoming(phi, pred) != f.Incoming(phi, b) {
					return true
				}
			}
		}
		return !CanRedirect(f, pred)
	})
}

// Skip leads the predecessors of a block that CanSkip to its successor.
func Skip(f *ir.Func, b ir.Block) {
	to, preds := f.Succs(b)[0], f.Preds(b)
	for phi := range f.Phis(to) {
		v := f.Incoming(phi, b)
		for _, pred := range preds {
			f.AddIncoming(phi, v, pred)
		}
	}
	for _, pred := range preds {
		f.ReplaceTarget(f.Last(pred), b, to)
	}
}

// forgetEdge drops one entry for from in each phi of to.
func forgetEdge(f *ir.Func, from, to ir.Block) {
	for phi := range f.Phis(to) {
		f.RemoveIncoming(phi, slices.Index(f.Targets(phi), from))
	}
}

// RemoveUnreachable erases the blocks that g, the current graph, cannot reach,
// and reports whether there were any. One whose address is taken is emptied
// instead. Phis are left standing, even with one entry, so LCSSA form survives.
func RemoveUnreachable(f *ir.Func, g *flow.Graph) bool {
	var unreachable []ir.Block
	for b := range f.Blocks() {
		if !g.Reachable(b) && (!f.AddressTaken(b) || f.Op(f.First(b)) != ir.OpUnreachable) {
			unreachable = append(unreachable, b)
		}
	}
	if len(unreachable) == 0 {
		return false
	}
	for _, b := range g.Order() {
		for phi := range f.Phis(b) {
			for i := len(f.Targets(phi)) - 1; i >= 0; i-- {
				if !g.Reachable(f.Targets(phi)[i]) {
					f.RemoveIncoming(phi, i)
				}
			}
		}
	}
	for _, b := range unreachable {
		if !f.AddressTaken(b) {
			f.EraseBlock(b)
			continue
		}
		f.Insert(ir.Position{Block: b}, ir.Instr{Op: ir.OpUnreachable, Type: ir.Void})
		for f.First(b) != f.Last(b) {
			f.Erase(f.Prev(f.Last(b)))
		}
	}
	return true
}
