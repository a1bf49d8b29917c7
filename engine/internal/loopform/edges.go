package loopform

import (
	"slices"
	"strconv"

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

// RemoveEdge removes every edge from a block that ends in br or switch to one
// of its successors, which must never be taken. It is otherwise as FoldBranch.
func RemoveEdge(f *ir.Func, g *flow.Graph, from, to ir.Block) {
	term := f.Last(from)
	others := slices.DeleteFunc(slices.Clone(f.Targets(term)), func(b ir.Block) bool { return b == to })
	switch {
	case len(others) == 0:
		for range f.Targets(term) {
			forgetEdge(f, from, to)
		}
		endInUnreachable(f, from)
	case len(slices.Compact(others)) == 1:
		FoldBranch(f, g, from, others[0])
	default:
		removeCases(f, term, to)
	}
}

// removeCases drops a successor from a switch. If it is the default, the first
// remaining case takes that part.
func removeCases(f *ir.Func, term ir.Value, to ir.Block) {
	tested, oldWeights := f.Arg(term, 0), f.BranchWeights(term)
	var args []ir.Value
	var targets []ir.Block
	weights := []ir.Metadata{`!"branch_weights"`}
	for i, b := range f.Targets(term) {
		if b == to {
			forgetEdge(f, f.BlockOf(term), to)
			continue
		}
		args, targets = append(args, f.Arg(term, i)), append(targets, b)
		if oldWeights != nil {
			weights = append(weights, ir.Metadata("i32 "+strconv.Itoa(int(int32(oldWeights[i])))))
		}
	}
	args[0] = tested
	f.SetOperands(term, args, targets)
	if oldWeights != nil {
		f.SetMetadata(term, "prof", ir.Tuple(weights...))
	}
}

// forgetEdge drops one entry for from in each phi of to.
func forgetEdge(f *ir.Func, from, to ir.Block) {
	for phi := range f.Phis(to) {
		f.RemoveIncoming(phi, slices.Index(f.Targets(phi), from))
	}
}

func endInUnreachable(f *ir.Func, b ir.Block) {
	old := f.Last(b)
	f.Insert(f.After(old), ir.Instr{Op: ir.OpUnreachable, Type: ir.Void})
	f.Erase(old)
}

// RemoveUnreachable erases the blocks that g, the current graph, cannot reach,
// and reports whether there were any. One whose address is taken is emptied
// instead. Phis are left standing, even with one entry, so LCSSA form survives.
func RemoveUnreachable(f *ir.Func, g *flow.Graph) bool {
	var doomed []ir.Block
	for b := range f.Blocks() {
		if !g.Reachable(b) && (!f.AddressTaken(b) || f.Op(f.First(b)) != ir.OpUnreachable) {
			doomed = append(doomed, b)
		}
	}
	if len(doomed) == 0 {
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
	for _, b := range doomed {
		if !f.AddressTaken(b) {
			f.EraseBlock(b)
			continue
		}
		endInUnreachable(f, b)
		for f.First(b) != f.Last(b) {
			f.Erase(f.Prev(f.Last(b)))
		}
	}
	return true
}
