package loopform

import (
	"slices"

	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// canSplit reports whether a block can be put on the edges from one block to
// another. A computed jump cannot be redirected, nor can an unwind edge by itself.
func canSplit(f *ir.Func, from, to ir.Block) bool {
	return CanRedirect(f, from) && !f.Op(f.FirstNonPhi(to)).IsPad()
}

// CanRedirect reports whether the edges out of a block can be made to lead elsewhere.
func CanRedirect(f *ir.Func, from ir.Block) bool {
	op := f.Op(f.Last(from))
	return op != ir.OpIndirectBr && op != ir.OpCallBr
}

// SplitPreds puts one new block, named after b and the suffix, on the edges to
// b from distinct predecessors. It returns that block, or none if an edge cannot
// be split. It keeps LCSSA form and loop metadata, for which g must know the
// given blocks; it may be stale otherwise.
func SplitPreds(f *ir.Func, g *flow.Graph, b ir.Block, preds []ir.Block, suffix string) ir.Block {
	if slices.ContainsFunc(preds, func(pred ir.Block) bool { return !canSplit(f, pred, b) }) {
		return 0
	}
	funnels := []funnel{{preds: preds, suffix: suffix, backedge: g.Dominates(b, preds[0])}}
	insertFunnels(f, g, b, funnels)
	return funnels[0].block
}

// A funnel is a new block that takes over some of the edges into another.
type funnel struct {
	preds    []ir.Block // distinct
	suffix   string
	backedge bool

	block ir.Block
	// The entries that it takes over from the phi at hand:
	args []ir.Value
	from []ir.Block
}

// insertFunnels makes all the funnels of b at once, so that each phi is
// rewritten once however many there are.
func insertFunnels(f *ir.Func, g *flow.Graph, b ir.Block, funnels []funnel) {
	byPred := map[ir.Block]*funnel{}
	for i := range funnels {
		fn := &funnels[i]
		fn.connect(f, g, b)
		for _, pred := range fn.preds {
			byPred[pred] = fn
		}
	}
	var args []ir.Value
	var from []ir.Block
	for phi := range f.Phis(b) {
		args, from = args[:0], from[:0]
		for i, pred := range f.Targets(phi) {
			fn := byPred[pred]
			if fn == nil || len(fn.args) == 0 {
				args, from = append(args, f.Arg(phi, i)), append(from, pred)
			}
			if fn != nil {
				fn.args, fn.from = append(fn.args, f.Arg(phi, i)), append(fn.from, pred)
			}
		}
		for i, pred := range from {
			if fn := byPred[pred]; fn != nil {
				args[i], from[i] = fn.merge(f, g, phi), fn.block
			}
		}
		f.SetOperands(phi, args, from)
	}
}

func (fn *funnel) connect(f *ir.Func, g *flow.Graph, b ir.Block) {
	before := b
	if fn.backedge {
		before = f.NextBlock(fn.preds[len(fn.preds)-1])
	}
	fn.block = f.NewBlock(f.BlockHint(b, fn.suffix), before)
	br := ir.Builder{F: f, At: f.AtEnd(fn.block), Loc: f.Metadata(f.Last(fn.preds[0]), "dbg")}.Br(b)
	for _, pred := range fn.preds {
		f.ReplaceTarget(f.Last(pred), b, fn.block)
	}
	if fn.backedge {
		moveLoopMetadata(f, g, fn.preds, br)
	}
}

// merge returns the one value that the funnel passes on to phi.
func (fn *funnel) merge(f *ir.Func, g *flow.Graph, phi ir.Value) ir.Value {
	v := fn.args[0]
	leavesLoop := !g.InLoop(g.LoopOf(f.BlockOf(v)), f.BlockOf(phi))
	if leavesLoop || slices.ContainsFunc(fn.args, func(arg ir.Value) bool { return arg != v }) {
		v = f.Insert(f.AtEnd(fn.block), ir.Instr{
			Op: ir.OpPhi, Type: f.Type(phi), Args: fn.args, Targets: fn.from, Name: f.Hint(phi, fn.suffix),
		})
	}
	fn.args, fn.from = fn.args[:0], fn.from[:0]
	return v
}

const loopMetadata = "llvm.loop"

// moveLoopMetadata hands the !llvm.loop of former latches to the new one. It
// describes the loop only if all of them agree: otherwise a promise such as
// mustprogress, made for one way round, would come to cover the others.
func moveLoopMetadata(f *ir.Func, g *flow.Graph, latches []ir.Block, br ir.Value) {
	node := f.Metadata(f.Last(latches[0]), loopMetadata)
	for _, latch := range latches {
		if f.Metadata(f.Last(latch), loopMetadata) != node {
			return
		}
	}
	f.SetMetadata(br, loopMetadata, node)
	for _, latch := range latches {
		if !slices.ContainsFunc(f.Succs(latch), func(to ir.Block) bool { return g.Dominates(to, latch) }) {
			f.SetMetadata(f.Last(latch), loopMetadata, "")
		}
	}
}

// spreadLandingPad finishes the funnels of a landing pad, which must have taken
// all of its edges: each gets a copy of the pad, and a phi stands for the old one.
func spreadLandingPad(f *ir.Func, pad ir.Value, funnels []funnel) {
	merged := ir.Instr{Op: ir.OpPhi, Type: f.Type(pad), Name: f.Hint(pad, "merged")}
	for _, fn := range funnels {
		merged.Args = append(merged.Args, f.Duplicate(pad, f.AtEnd(fn.block), f.Hint(pad, fn.suffix)))
		merged.Targets = append(merged.Targets, fn.block)
	}
	if f.NumUses(pad) > 0 {
		f.ReplaceUses(pad, f.Insert(f.Before(pad), merged))
	}
	f.Erase(pad)
}
