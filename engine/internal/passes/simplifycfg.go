package passes

import (
	"slices"

	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/loopform"
	"scevscript/engine/internal/pass"
)

// maxCFGRounds bounds the sweeps of simplifycfg. Each follows whole chains, so few are ever needed.
const maxCFGRounds = 8

// SimplifyCFG returns the pass simplifycfg. Until nothing changes, it folds constants and the branches
// that they decide, deletes what cannot be reached, joins a block to its only predecessor, and leads
// branches past blocks that only jump.
func SimplifyCFG(o *Options) pass.Pass {
	keepLoops := o.Bool("keep_loops", true, "keep the empty blocks that are a loop's preheader, latch or exit")
	return pass.Pass{Name: "simplifycfg", Run: func(u *pass.Unit) error {
		before := countBlocks(u.F)
		changed, err := attempt(u, "simplified", func() { simplifyCFG(u, keepLoops) })
		if changed {
			u.Changed(0, "simplified", func() string { return "removed " + counted(before-countBlocks(u.F), "block") })
		}
		return err
	}}
}

func countBlocks(f *ir.Func) (n int) {
	for range f.Blocks() {
		n++
	}
	return n
}

func simplifyCFG(u *pass.Unit, keepLoops bool) {
	f := u.F
	for round, version := 0, ^uint64(0); round < maxCFGRounds && version != f.Version(); round++ {
		version = f.Version()
		g := u.Graph()
		loopform.RemoveUnreachable(f, g)
		dead := foldBranches(f, g)
		g = u.Graph()
		loopform.RemoveUnreachable(f, g)
		loopform.DeleteDead(f, dead...)
		for _, b := range g.Order() {
			for !f.BlockErased(b) && joinSuccessor(f, b) {
			}
		}
		g = u.Graph()
		for _, b := range g.Order() {
			if !keepLoops || !shapesLoop(g, b) {
				skipEmpty(f, g, b)
			}
		}
	}
}

// foldBranches visits definitions before their uses, and returns the values that may have died. A block
// that has lost its last edge gives up its own at once, so that a chain of decisions falls in one sweep.
func foldBranches(f *ir.Func, g *flow.Graph) (dead []ir.Value) {
	for _, b := range g.Order() {
		if !isEntered(f, g, b) {
			loopform.EndInUnreachable(f, b)
			continue
		}
		for v := range f.Instrs(b) {
			// What a pending backedge or dead edge brings may be v's own user, or v.
			if simpler := foldConstants(f, v); simpler != 0 && simpler != v {
				f.ReplaceUses(v, simpler)
				dead = append(dead, f.Args(v)...)
				f.Erase(v)
			}
		}
		last := f.Last(b)
		if keep := decidedTarget(f, last); keep != 0 {
			dead = append(dead, f.Arg(last, 0))
			loopform.FoldBranch(f, g, b, keep)
		}
	}
	return dead
}

// isEntered reports whether an edge other than a backedge still leads to b.
func isEntered(f *ir.Func, g *flow.Graph, b ir.Block) bool {
	return b == f.Entry() || slices.ContainsFunc(f.Preds(b), func(pred ir.Block) bool { return !g.Dominates(b, pred) })
}

// decidedTarget returns the one block to which a conditional branch or a switch can go, or none. A run
// that arrives at an unreachable is undefined, so that way need not be kept.
func decidedTarget(f *ir.Func, branch ir.Value) ir.Block {
	op, args, targets := f.Op(branch), f.Args(branch), f.Targets(branch)
	if op != ir.OpBr && op != ir.OpSwitch || len(args) == 0 {
		return 0
	}
	isConstant := f.Op(args[0]) == ir.OpConstInt
	switch {
	case isConstant && op == ir.OpSwitch:
		return targets[1+slices.Index(args[1:], args[0])]
	case isConstant && args[0] == f.ConstBool(true):
		return targets[0]
	case isConstant:
		return targets[1]
	}
	var only ir.Block
	for _, to := range targets {
		if f.Op(f.FirstNonPhi(to)) != ir.OpUnreachable {
			if only != 0 && only != to {
				return 0
			}
			only = to
		}
	}
	return only
}

// joinSuccessor appends to b the block that it jumps to, if nothing else leads there.
func joinSuccessor(f *ir.Func, b ir.Block) bool {
	jump := f.Last(b)
	if f.Op(jump) != ir.OpBr || len(f.Targets(jump)) != 1 {
		return false
	}
	next := f.Targets(jump)[0]
	if next == b || f.NumPreds(next) != 1 || f.AddressTaken(next) {
		return false
	}
	for phi := range f.Phis(next) {
		f.ReplaceUses(phi, f.Arg(phi, 0))
		f.Erase(phi)
	}
	f.MoveTail(f.First(next), b)
	f.Erase(jump)
	f.EraseBlock(next)
	for _, to := range f.Succs(b) {
		for phi := range f.Phis(to) {
			f.ReplaceTarget(phi, next, b)
		}
	}
	return true
}

// shapesLoop reports whether b leads to a loop's header, or is where a loop is left for.
func shapesLoop(g *flow.Graph, b ir.Block) bool {
	return slices.ContainsFunc(g.Succs(b), g.IsHeader) ||
		slices.ContainsFunc(g.Preds(b), func(pred ir.Block) bool { return !g.InLoop(g.LoopOf(pred), b) })
}

// skipEmpty leads the predecessors of a block that only jumps to where it goes. A header stays, lest two
// loops become one, and so does a latch with metadata, which speaks of that one way round.
func skipEmpty(f *ir.Func, g *flow.Graph, b ir.Block) {
	if loopform.CanSkip(f, b) && !g.IsHeader(b) && !f.AddressTaken(b) && f.Metadata(f.Last(b), "llvm.loop") == "" &&
		!slices.ContainsFunc(f.Preds(b), func(pred ir.Block) bool {
			return f.Metadata(f.Last(pred), "llvm.loop") != "" && g.IsHeader(f.Succs(b)[0])
		}) {
		loopform.Skip(f, b)
		loopform.EndInUnreachable(f, b)
		f.EraseBlock(b)
	}
}
