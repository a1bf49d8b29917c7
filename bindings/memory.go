package bindings

import (
	"scevscript/engine"
)

func declareMemory(r *registry) {
	method1(r, "may_alias(other)", "Whether the two may touch a common byte during one call of the function, in any iterations. An access "+
		"stands for its bytes, and any other pointer for its whole object. False is a proof; None says that one is neither.",
		func(v, other engine.Value) (any, error) {
			if other.Err() == nil && (!v.TouchesMemory() || !other.TouchesMemory()) {
				return nil, nil
			}
			return v.MayAlias(other)
		})
	field(r, "callee", "The function that a call names, if it has a body; otherwise None.", engine.Value.Callee)
	field(r, "callee_name", "The symbol that a call names, with or without a body; None if it is indirect.",
		func(v engine.Value) any { return orNone(v.CalleeName()) })
	field(r, "arguments", "What a call passes; empty for any other value.", engine.Value.Arguments)

	field(r, "instructions", "Its instructions and those of its inner loops.", engine.Loop.Instructions)
	method1(r, "writers(reader)", "Its instructions, at any depth, that may change what a load or a call reads.", engine.Loop.Writers)

	query(r, "calls", "Its calls, other than those of intrinsics, in the order of the text.", engine.Function.Calls)
	query(r, "callers", "The functions that call it by name, each once.", engine.Function.Callers)

	field(r, "is_whole_program", "Whether it was given to `ir.whole_program`.", (*engine.Module).IsWholeProgram)
}
