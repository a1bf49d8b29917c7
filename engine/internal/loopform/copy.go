package loopform

import (
	"slices"
	"strings"

	"scevscript/engine/internal/ir"
)

// A Copy maps original blocks and instructions to their copies. Every pass that duplicates code does
// so through CopyBlocks or CopyInto, which see to all that a copy must not share with its original.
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

// WhyNotCopy says why the instruction v may not have a copy on another path, with a phi to merge the
// two results. It returns "" if it may.
func WhyNotCopy(f *ir.Func, v ir.Value) string {
	op, effects := f.Op(v), f.Effects(v)
	switch callee := f.CalledFunc(v); {
	case op == ir.OpIndirectBr, op == ir.OpCallBr:
		return "it jumps to addresses, which would lead back into the original"
	case op == ir.OpAlloca:
		return "a stack slot cannot pass through a phi to the markers of its lifetime"
	case f.Type(v) == ir.Token:
		return "a token cannot pass through a phi"
	case effects.Any(ir.IsConvergent):
		return "it is convergent, and threads that took different copies would not meet"
	case effects.Any(ir.CannotDuplicate):
		return "it is marked noduplicate"
	case callee != nil && strings.HasPrefix(callee.Name, "llvm.coro."):
		return "it gives a coroutine its shape"
	}
	return ""
}

// Obstacle returns an instruction that keeps the blocks from being copied, or none.
func Obstacle(f *ir.Func, blocks ...ir.Block) ir.Value {
	for _, b := range blocks {
		for v := range f.Instrs(b) {
			if WhyNotCopy(f, v) != "" {
				return v
			}
		}
	}
	return 0
}

// CopyBlocks copies blocks that have no Obstacle, and places the copies before another block. They
// refer to each other where the originals do, and otherwise to what the originals refer to. Their
// phis have entries only for edges among the copies, and the phis of other blocks get no new ones.
//
// Branch weights are relative, and so stay right. A loop among the copies has an identity of its own.
func CopyBlocks(f *ir.Func, blocks []ir.Block, before ir.Block, suffix string) Copy {
	c := Copy{map[ir.Block]ir.Block{}, map[ir.Value]ir.Value{}}
	var originals []ir.Value
	for _, b := range blocks {
		c.Blocks[b] = f.NewBlock(f.BlockHint(b, suffix), before)
		for v := range f.Instrs(b) {
			originals = append(originals, v)
			c.Values[v] = f.Duplicate(v, ir.Position{Block: c.Blocks[b]}, f.Hint(v, suffix))
		}
	}
	inside := c.complete(f, originals)
	// After the region, a record that names an original would be wrong whenever the copy ran.
	for _, v := range originals {
		for _, r := range f.DebugUses(v) {
			if !inside[r] {
				ReplaceInRecord(f, r, v, f.Poison(f.Type(v)))
			}
		}
	}
	return c
}

// CopyInto copies what follows the phis of b, which has no Obstacle, to the end of its predecessor.
// The phis stand for what they take from there.
func CopyInto(f *ir.Func, b, pred ir.Block, suffix string) Copy {
	c := Copy{Values: map[ir.Value]ir.Value{}}
	var originals []ir.Value
	for v := range f.Instrs(b) {
		if f.Op(v) == ir.OpPhi {
			c.Values[v] = f.Incoming(v, pred)
			continue
		}
		originals = append(originals, v)
		c.Values[v] = f.Duplicate(v, ir.Position{Block: pred}, f.Hint(v, suffix))
	}
	c.complete(f, originals)
	return c
}

// complete turns plain duplicates into a copy that stands by itself. It returns the debug records
// among the originals.
func (c Copy) complete(f *ir.Func, originals []ir.Value) map[ir.Record]bool {
	records, loops := map[ir.Record]bool{}, map[ir.Metadata]ir.Metadata{}
	for _, v := range originals {
		copied := c.Values[v]
		c.remap(f, copied)
		for _, r := range c.CopyRecords(f, v, copied) {
			records[r] = true
		}
		if id := f.Metadata(v, loopMetadata); id != "" {
			if loops[id] == "" && c.Blocks != nil {
				loops[id] = f.DistinctNode(afterFirst(f, id)...)
			}
			f.SetMetadata(copied, loopMetadata, loops[id])
		}
	}
	c.renewScopes(f, originals)
	return records
}

// afterFirst returns the operands of a node that begins with itself, without that one.
func afterFirst(f *ir.Func, node ir.Metadata) []ir.Metadata {
	operands := slices.Collect(f.Module.Node(node).Operands())
	return operands[min(1, len(operands)):]
}

// remap makes the instruction v refer to copies instead of originals. A phi loses its entries from
// blocks that were not copied.
func (c Copy) remap(f *ir.Func, v ir.Value) {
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
