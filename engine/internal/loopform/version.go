package loopform

import (
	"slices"

	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// A Copy maps original blocks and instructions to their copies.
type Copy struct {
	Blocks map[ir.Block]ir.Block
	Values map[ir.Value]ir.Value
}

// Value returns the copy of v, or v itself if it was not copied.
func (c Copy) Value(v ir.Value) ir.Value {
	if copied, ok := c.Values[v]; ok {
		return copied
	}
	return v
}

// CanDuplicate reports whether the instruction v may have a copy on another
// path, with a phi to merge the two results.
func CanDuplicate(f *ir.Func, v ir.Value) bool {
	switch f.Op(v) {
	case ir.OpIndirectBr, ir.OpCallBr, ir.OpAlloca:
		return false
	}
	return f.Type(v) != ir.Token && !f.Effects(v).Any(ir.IsConvergent|ir.CannotDuplicate)
}

// Obstacle returns an instruction that keeps l from being copied, or none.
func Obstacle(f *ir.Func, g *flow.Graph, l flow.Loop) ir.Value {
	for _, b := range g.Blocks(l) {
		for v := range f.Instrs(b) {
			if !CanDuplicate(f, v) {
				return v
			}
		}
	}
	return 0
}

// Version copies l, and enters the copy when cond is true and the original
// when it is false. Each gets a preheader; they share their exit blocks.
//
// l must have a preheader and no Obstacle, and be in LCSSA form. cond must be
// available at the end of the preheader, and must not be poison there. No edge
// into, in or out of l may have changed since g was taken.
func Version(f *ir.Func, g *flow.Graph, l flow.Loop, cond ir.Value) Copy {
	const suffix = "guarded"
	header, test := g.Header(l), g.Preheader(l)
	fallback := SplitPreds(f, g, header, []ir.Block{test}, "fallback")
	blocks := append([]ir.Block{fallback}, g.Blocks(l)...)
	c := copyBlocks(f, blocks, fallback, suffix)
	for _, exit := range g.ExitBlocks(l) {
		for phi := range f.Phis(exit) {
			for i, pred := range f.Targets(phi) {
				if copied := c.Blocks[pred]; copied != 0 {
					f.AddIncoming(phi, c.Value(f.Arg(phi, i)), copied)
				}
			}
		}
	}
	f.SetOperands(f.Last(test), []ir.Value{cond}, []ir.Block{c.Blocks[fallback], fallback})
	return c
}

// copyBlocks copies a region that is entered only at its first block, which has no phis.
func copyBlocks(f *ir.Func, blocks []ir.Block, before ir.Block, suffix string) Copy {
	c := Copy{map[ir.Block]ir.Block{}, map[ir.Value]ir.Value{}}
	for i, b := range blocks {
		hint := f.BlockHint(b, suffix)
		if i == 0 {
			hint = f.BlockHint(blocks[1], suffix+".preheader")
		}
		c.Blocks[b] = f.NewBlock(hint, before)
		for v := range f.Instrs(b) {
			c.Values[v] = f.Duplicate(v, ir.Position{Block: c.Blocks[b]}, f.Hint(v, suffix))
		}
	}
	inside := map[ir.Record]bool{}
	for _, b := range blocks {
		for v := range f.Instrs(b) {
			c.Remap(f, c.Values[v])
			for _, r := range c.CopyRecords(f, v, c.Values[v]) {
				inside[r] = true
			}
		}
	}
	// After the region, a record that names an original would be wrong whenever the copy ran.
	for _, b := range blocks {
		for v := range f.Instrs(b) {
			for _, r := range f.DebugUses(v) {
				if !inside[r] {
					ReplaceInRecord(f, r, v, f.Poison(f.Type(v)))
				}
			}
		}
	}
	return c
}

// Remap makes the instruction v refer to copies instead of originals. A phi
// loses its entries from blocks that were not copied.
func (c Copy) Remap(f *ir.Func, v ir.Value) {
	for i, arg := range f.Args(v) {
		f.SetArg(v, i, c.Value(arg))
	}
	for i := len(f.Targets(v)) - 1; i >= 0; i-- {
		if copied := c.Blocks[f.Targets(v)[i]]; copied != 0 {
			f.SetTarget(v, i, copied)
		} else if f.Op(v) == ir.OpPhi {
			f.RemoveIncoming(v, i)
		}
	}
}

// CopyRecords repeats the debug records before one instruction before another,
// in terms of the copies. It returns the original records.
func (c Copy) CopyRecords(f *ir.Func, from, to ir.Value) []ir.Record {
	records := f.AppendRecords(nil, from)
	for _, r := range records {
		f.AddDebug(to, mapRecord(f.Debug(r), c.Value))
	}
	return records
}

// ReplaceInRecord makes one debug record mention v instead of old.
func ReplaceInRecord(f *ir.Func, r ir.Record, old, v ir.Value) {
	f.SetDebug(r, mapRecord(f.Debug(r), Copy{Values: map[ir.Value]ir.Value{old: v}}.Value))
}

func mapRecord(d ir.Debug, replace func(ir.Value) ir.Value) ir.Debug {
	d.Args, d.Address = slices.Clone(d.Args), replace(d.Address)
	for i, arg := range d.Args {
		d.Args[i] = replace(arg)
	}
	return d
}
