package engine

import (
	"fmt"
	"slices"

	"scevscript/engine/internal/ir"
)

// A Block is a basic block.
type Block struct {
	fn *function
	id ir.Block
}

func (fn *function) block(id ir.Block) Block {
	if id == 0 {
		return Block{}
	}
	return Block{fn, id}
}

// IsZero reports whether b is no block.
func (b Block) IsZero() bool { return b.fn == nil }

func (b Block) live() bool { return !b.IsZero() && !b.fn.replaced() && !b.fn.ir.BlockErased(b.id) }

// Err returns nil if b is a block that still exists.
func (b Block) Err() error {
	switch {
	case b.live():
		return nil
	case b.IsZero():
		return errZero("block")
	}
	return fmt.Errorf("the block %s of %s %w", b, b.Function(), ErrErased)
}

// Function returns the function that holds b.
func (b Block) Function() Function { return Function{b.fn} }

// Name returns the label without % or quotes. An unnamed block goes by its number in the input.
func (b Block) Name() string {
	if b.IsZero() {
		return ""
	}
	return b.fn.ir.BlockName(b.id)
}

// String returns the label as an operand: %name.
func (b Block) String() string {
	if b.IsZero() {
		return none
	}
	return b.fn.ir.BlockRef(b.id)
}

// Instructions returns the instructions in order.
func (b Block) Instructions() []Value {
	if !b.live() {
		return nil
	}
	return mapped(slices.Collect(b.fn.ir.Instrs(b.id)), b.fn.value)
}

// Terminator returns the last instruction.
func (b Block) Terminator() Value {
	if !b.live() {
		return Value{}
	}
	return b.fn.value(b.fn.ir.Terminator(b.id))
}

// Loop returns the innermost loop that holds b, if there is one.
func (b Block) Loop() Loop {
	if !b.live() {
		return Loop{}
	}
	g := b.fn.shape()
	return b.fn.loop(g, g.LoopOf(b.id))
}

// Predecessors returns the blocks that branch to b, each once, in the order of the text.
func (b Block) Predecessors() []Block {
	if !b.live() {
		return nil
	}
	return slices.Compact(mapped(b.fn.ir.Preds(b.id), b.fn.block))
}

// Successors returns the blocks that b branches to, each once, in the terminator's order.
func (b Block) Successors() []Block {
	if !b.live() {
		return nil
	}
	if b.fn.editor == nil {
		return mapped(b.fn.shape().Succs(b.id), b.fn.block)
	}
	seen := map[Block]bool{}
	return slices.DeleteFunc(mapped(b.fn.ir.Succs(b.id), b.fn.block), func(to Block) (again bool) {
		again, seen[to] = seen[to], true
		return again
	})
}

// Dominates reports whether every path from the entry to other passes through b.
func (b Block) Dominates(other Block) bool {
	return b.live() && other.live() && b.fn.ir == other.fn.ir && b.fn.shape().Dominates(b.id, other.id)
}
