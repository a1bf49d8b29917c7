package behaviour

import (
	"slices"

	"scevscript/engine/internal/ir"
)

// maxDeadEndBlocks limits the blocks that are searched for a return.
const maxDeadEndBlocks = 16

// CannotReturn reports whether every path from a block ends in unreachable or unwinds out of the function.
func (b *Loops) CannotReturn(block ir.Block) bool {
	seen := []ir.Block{block}
	for i := 0; i < len(seen); i++ {
		if b.f.Op(b.f.Last(seen[i])) == ir.OpRet || len(seen) > maxDeadEndBlocks || b.g.IsHeader(seen[i]) {
			return false
		}
		for _, next := range b.g.Succs(seen[i]) {
			if !slices.Contains(seen, next) {
				seen = append(seen, next)
			}
		}
	}
	return true
}
