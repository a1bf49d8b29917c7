package bindings

import (
	"scevscript/engine"
)

func declareValue(r *registry) {
	handle[engine.Value](r, "value", "An instruction, parameter, global or constant. It prints as an operand, such as `%i.next` or `42`; "+
		"an instruction with no result prints whole.")
	field(r, "name", "Its name without `%` or quotes, or its number; empty if it has neither.", engine.Value.Name)
	field(r, "source_name", "The source variable that it holds, or None without debug information.",
		func(v engine.Value) any { return orNone(v.SourceName()) })
	field(r, "opcode", "An instruction's name in IR text, or else `param`, `global` or `constant`.", engine.Value.Opcode)
	field(r, "type", "Its type.", engine.Value.Type)
	field(r, "operands", "The values that it uses, without blocks. A call's callee comes last.", engine.Value.Operands)
	field(r, "targets", "A terminator's successors, or the block that each operand of a phi comes from.", engine.Value.Targets)
	field(r, "users", "The instructions that use it, each once, in the order of the text.", engine.Value.Users)
	field(r, "block", "The block of an instruction, or None.", engine.Value.Block)
	field(r, "function", "The function that it belongs to.", engine.Value.Function)
	declareLocation(r, engine.Value.Location)
	field(r, "predicate", "The test of a comparison, such as `slt`, or None.", func(v engine.Value) any { return orNone(v.Predicate()) })
	field(r, "address", "The pointer value that a load or store accesses, or None.", engine.Value.Address)
	field(r, "has_side_effects", "Whether the program may need it even if nothing uses its result.", engine.Value.HasSideEffects)
	method0(r, "text()", "The whole instruction as IR text.", func(v engine.Value) (string, error) { return v.Text(), nil })

	handle[engine.Type](r, "type", "An IR type. It prints as in IR text.")
	field(r, "bits", "The width of an integer or a float, or of a pointer's offsets; otherwise None.",
		func(t engine.Type) any { return orNone(t.Bits()) })
	field(r, "is_integer", "Whether it is a scalar integer.", engine.Type.IsInteger)
	field(r, "is_pointer", "Whether it is a scalar pointer.", engine.Type.IsPointer)
}
