package bindings

import (
	"scevscript/engine"
)

func declareFunction(r *registry) {
	handle[engine.Function](r, "function", "A function with a body. It prints as `@name`.")
	field(r, "name", "Its symbol, without `@` or quotes.", engine.Function.Name)
	field(r, "demangled", "The C++ or Rust name that the symbol stands for, or else the symbol.", engine.Function.Demangled)
	field(r, "short_name", "That name without parameters and template arguments.", engine.Function.ShortName)
	method1(r, "matches(name)", "Whether `name` is its symbol or its source name, with or without parameters and scopes.",
		func(f engine.Function, name string) (bool, error) { return f.Matches(name), nil })
	field(r, "module", "The module that holds it.", engine.Function.Module)
	declareLocation(r, engine.Function.Location)
	field(r, "is_system", "Whether it is defined in a system header or in one of Rust's libraries.", engine.Function.IsSystem)
	query(r, "params", "Its parameters.", engine.Function.Params)
	query(r, "blocks", "Its blocks, in the order of the text.", engine.Function.Blocks)
	query(r, "instructions", "Its instructions, in the order of the text, without debug records.", engine.Function.Instructions)
	query(r, "loops", "Its natural loops at every depth, in program order, outer before inner.", engine.Function.Loops)
	query(r, "irreducible_cycles", "The blocks of each cycle that has several entries, and so is not a loop.", engine.Function.IrreducibleCycles)
	method1(r, "block(name)", "The block with this name or number.", engine.Function.Block)
	method1(r, "value(name)", "The parameter or instruction with this name or number.", engine.Function.Value)
	method1(r, "loop(header)", "The loop whose header has this name or number.", engine.Function.Loop)
	method0(r, "text()", "The function as IR text.", engine.Function.Text)
	method0(r, "checkpoint()", "Marks the state of this function alone, for `m.rollback`.", engine.Function.Checkpoint)
}

func declareBlock(r *registry) {
	handle[engine.Block](r, "block", "A basic block. It prints as `%name`.")
	field(r, "name", "Its label without `%` or quotes, or its number.", engine.Block.Name)
	field(r, "function", "The function that holds it.", engine.Block.Function)
	field(r, "instructions", "Its instructions, in order.", engine.Block.Instructions)
	field(r, "terminator", "Its last instruction.", engine.Block.Terminator)
	field(r, "loop", "The innermost loop that holds it, or None.", engine.Block.Loop)
	field(r, "predecessors", "The blocks that branch to it, each once.", engine.Block.Predecessors)
	field(r, "successors", "The blocks that it branches to, each once.", engine.Block.Successors)
	method1(r, "dominates(other)", "Whether every path to the other block passes through this one.",
		func(b, other engine.Block) (bool, error) { return b.Dominates(other), nil })
}

// declareLocation gives T the attributes for its place in the source.
func declareLocation[T any](r *registry, locate func(T) engine.Location) {
	field(r, "location", "Its place in the source as `file:line:column`, or None without debug information.",
		func(x T) any { return orNone(locate(x).String()) })
	field(r, "source", "The same place as a struct of `path`, `line` and `column`, or None.", func(x T) any {
		at := locate(x)
		if at.IsZero() {
			return nil
		}
		return fields{"path": pathOf(at), "line": at.Line, "column": at.Column}
	})
}
