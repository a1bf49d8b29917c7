package bindings

import (
	"scevscript/engine"
)

func declareLoop(r *registry) {
	handle[engine.Loop](r, "loop", "A natural loop. It prints as its header, and outlasts edits while that block heads a loop.")
	field(r, "function", "The function that holds it.", engine.Loop.Function)
	field(r, "header", "The block through which it is entered.", engine.Loop.Header)
	field(r, "preheader", "The only block that leads into it, if that leads nowhere else; otherwise None.", engine.Loop.Preheader)
	field(r, "latches", "The blocks that branch back to the header.", engine.Loop.Latches)
	field(r, "blocks", "Its blocks and those of its inner loops, each after its dominators.", engine.Loop.Blocks)
	field(r, "exit_blocks", "The blocks outside it that it branches to, each once.", engine.Loop.ExitBlocks)
	field(r, "depth", "1 for an outermost loop.", engine.Loop.Depth)
	field(r, "parent", "The loop directly around it, or None.", engine.Loop.Parent)
	field(r, "children", "The loops directly inside it.", engine.Loop.Children)
	declareLocation(r, engine.Loop.Location)
	field(r, "is_system", "Whether its location is in a system header or in one of Rust's libraries.", engine.Loop.IsSystem)
	field(r, "accesses", "Its loads and stores, without those of inner loops. Each has an `address` and a `stride`.", engine.Loop.Accesses)
	method1(r, "contains(block)", "Whether a block lies in it, at any depth.",
		func(l engine.Loop, b engine.Block) (bool, error) { return l.Contains(b), nil })
}
