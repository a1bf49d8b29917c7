package loopform

import (
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// Version copies l, and enters the copy when cond is true and the original
// when it is false. Each gets a preheader; they share their exit blocks.
//
// l must have a preheader and no Obstacle, and be in LCSSA form. cond must be
// available at the end of the preheader, and must not be poison there. No edge
// into, in or out of l may have changed since g was taken.
func Version(f *ir.Func, g *flow.Graph, l flow.Loop, cond ir.Value) Copy {
	header, test := g.Header(l), g.Preheader(l)
	fallback := SplitPreds(f, g, header, []ir.Block{test}, "fallback")
	c := CopyBlocks(f, g.Blocks(l), fallback, "guarded")
	preheader := f.NewBlock(f.BlockHint(header, "guarded.preheader"), c.Blocks[header])
	f.Duplicate(f.Last(fallback), ir.Position{Block: preheader}, "")
	f.SetTarget(f.Last(preheader), 0, c.Blocks[header])
	for phi := range f.Phis(header) {
		f.AddIncoming(c.Values[phi], f.Incoming(phi, fallback), preheader)
	}
	for _, exit := range g.ExitBlocks(l) {
		for phi := range f.Phis(exit) {
			for i, pred := range f.Targets(phi) {
				if copied := c.Blocks[pred]; copied != 0 {
					f.AddIncoming(phi, c.Value(f.Arg(phi, i)), copied)
				}
			}
		}
	}
	f.SetOperands(f.Last(test), []ir.Value{cond}, []ir.Block{preheader, fallback})
	return c
}
