// Package loopform reshapes control flow without changing what a function
// computes. It gives loops their canonical forms, and holds the edits that
// several passes share: splitting and removing edges, deleting dead code, and
// copying a loop under a condition.
//
// A simple loop has a preheader, one backedge, and exit blocks that are reached
// only from inside it. Simplify gets there in one sweep, by sorting the edges
// into each block by the loop that they leave and giving each kind a block of
// its own. In LCSSA form, a value reaches the code after its loop only through
// a phi in an exit block.
//
// Each function here costs one scan, and edits nothing, if its form holds
// already. Loop metadata and branch weights survive.
package loopform

import (
	"slices"

	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// IsSimple reports whether l has a preheader, a single latch and dedicated
// exits. After Simplify, each phi in such a loop's header has exactly two
// entries. Only computed jumps and some exception pads keep a loop from it.
func IsSimple(g *flow.Graph, l flow.Loop) bool {
	if g.Preheader(l) == 0 || g.Latch(l) == 0 {
		return false
	}
	return !slices.ContainsFunc(g.ExitBlocks(l), func(exit ir.Block) bool {
		return slices.ContainsFunc(g.Preds(exit), func(pred ir.Block) bool { return !g.InLoop(l, pred) })
	})
}

// Simplify makes every loop simple that can be, and deletes the unreachable
// blocks of a function that has loops. It takes the current graph, and returns
// the graph that is current afterwards. Headers stay headers.
func Simplify(f *ir.Func, g *flow.Graph) *flow.Graph {
	if g.NumLoops() == 0 {
		return g
	}
	version := f.Version()
	RemoveUnreachable(f, g)
	for _, b := range g.Order() {
		preds := dedicateExit(f, g, b)
		if g.IsHeader(b) {
			funnelHeader(f, g, b, preds)
		}
	}
	if f.Version() == version {
		return g
	}
	return flow.Analyze(f)
}

// An arrival is a predecessor of a block, which may be newer than the graph.
type arrival struct {
	from     ir.Block
	backedge bool
}

// leftLoop returns the innermost loop that an edge leaves, if it leaves any.
func leftLoop(g *flow.Graph, from, to ir.Block) flow.Loop {
	if l := g.LoopOf(from); !g.InLoop(l, to) {
		return l
	}
	return flow.NoLoop
}

// dedicateExit gives the edges that reach b from each loop a block of their
// own, unless they are the only ones. It returns b's predecessors if it has
// changed them.
func dedicateExit(f *ir.Func, g *flow.Graph, b ir.Block) []arrival {
	preds := g.Preds(b)
	if !slices.ContainsFunc(preds, func(p ir.Block) bool { return leftLoop(g, p, b) != leftLoop(g, preds[0], b) }) {
		return nil
	}
	pad := f.FirstNonPhi(b)
	isPad := f.Op(pad).IsPad()
	if isPad && (f.Op(pad) != ir.OpLandingPad || f.Type(pad) == ir.Token || g.IsHeader(b)) {
		return nil
	}
	var funnels []funnel
	var arrivals []arrival
	index := map[flow.Loop]int{}
	for _, pred := range preds {
		l, backedge := leftLoop(g, pred, b), g.Dominates(b, pred)
		if !isPad && (l == flow.NoLoop || !CanRedirect(f, pred)) {
			arrivals = append(arrivals, arrival{pred, backedge})
			continue
		}
		i, known := index[l]
		if !known {
			i, index[l] = len(funnels), len(funnels)
			funnels = append(funnels, funnel{suffix: exitSuffix(l), backedge: backedge})
		}
		funnels[i].preds = append(funnels[i].preds, pred)
	}
	if len(funnels) == 0 {
		return nil
	}
	insertFunnels(f, g, b, funnels)
	if isPad {
		spreadLandingPad(f, pad, funnels)
	}
	for _, fn := range funnels {
		arrivals = append(arrivals, arrival{fn.block, fn.backedge})
	}
	slices.SortFunc(arrivals, func(a, b arrival) int { return f.CompareBlocks(a.from, b.from) })
	return arrivals
}

func exitSuffix(left flow.Loop) string {
	if left == flow.NoLoop {
		return "split"
	}
	return "loopexit"
}

// funnelHeader leaves one edge into the header from outside and one from
// inside. Without arrivals, its predecessors are still those of g.
func funnelHeader(f *ir.Func, g *flow.Graph, header ir.Block, arrivals []arrival) {
	if arrivals == nil {
		l := g.LoopOf(header)
		if g.Preheader(l) != 0 && g.Latch(l) != 0 && countEdges(f, g.Latch(l), header) == 1 {
			return
		}
		for _, pred := range g.Preds(header) {
			arrivals = append(arrivals, arrival{pred, g.InLoop(l, pred)})
		}
	}
	funnels := []funnel{{suffix: "preheader"}, {suffix: "backedge", backedge: true}}
	for _, a := range arrivals {
		fn := &funnels[0]
		if a.backedge {
			fn = &funnels[1]
		}
		fn.preds = append(fn.preds, a.from)
	}
	funnels = slices.DeleteFunc(funnels, func(fn funnel) bool {
		first := fn.preds[0]
		fine := isJump(f, first) || fn.backedge && countEdges(f, first, header) == 1
		return len(fn.preds) == 1 && fine ||
			slices.ContainsFunc(fn.preds, func(pred ir.Block) bool { return !canSplit(f, pred, header) })
	})
	if len(funnels) > 0 {
		insertFunnels(f, g, header, funnels)
	}
}

func isJump(f *ir.Func, b ir.Block) bool { return f.Op(f.Last(b)) == ir.OpBr && len(f.Succs(b)) == 1 }

func countEdges(f *ir.Func, from, to ir.Block) int {
	n := 0
	for _, succ := range f.Succs(from) {
		if succ == to {
			n++
		}
	}
	return n
}

// InsertPreheader returns l's preheader, making one if need be, or none if an
// edge into l cannot be split. No edge into l may have changed since g was taken.
func InsertPreheader(f *ir.Func, g *flow.Graph, l flow.Loop) ir.Block {
	if b := g.Preheader(l); b != 0 {
		return b
	}
	outside := slices.DeleteFunc(slices.Clone(g.Preds(g.Header(l))), func(pred ir.Block) bool { return g.InLoop(l, pred) })
	return SplitPreds(f, g, g.Header(l), outside, "preheader")
}
