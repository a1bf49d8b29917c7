package engine

import (
	"fmt"

	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/irtext"
)

// A Value is an instruction, a parameter, or a constant or global as one function uses it.
type Value struct {
	fn *function
	id ir.Value
}

func (fn *function) value(id ir.Value) Value {
	if id == 0 {
		return Value{}
	}
	return Value{fn, id}
}

// own returns the id of v, which must be a live value of fn.
func (fn *function) own(v Value) (ir.Value, error) {
	if err := v.Err(); err != nil {
		return 0, err
	}
	return v.id, fn.owns(v.fn, v)
}

// ownInstruction is own for a value that must be an instruction.
func (fn *function) ownInstruction(v Value) (ir.Value, error) {
	id, err := fn.own(v)
	if err == nil && !fn.ir.IsInstr(id) {
		err = fmt.Errorf("%s is not an instruction", v)
	}
	return id, err
}

// IsZero reports whether v is no value.
func (v Value) IsZero() bool { return v.fn == nil }

func (v Value) live() bool { return !v.IsZero() && !v.fn.replaced() && !v.fn.ir.Erased(v.id) }

// Err returns nil if v is a value that still exists.
func (v Value) Err() error {
	switch {
	case v.live():
		return nil
	case v.IsZero():
		return errZero("value")
	}
	return fmt.Errorf("the instruction %s of %s was erased and %w", v, v.Function(), ErrErased)
}

// Function returns the function that v belongs to.
func (v Value) Function() Function { return Function{v.fn} }

// Name returns the name without sigil or quotes, or "" for a constant or an instruction with no
// result. An unnamed value goes by its number in the input.
func (v Value) Name() string {
	if v.IsZero() {
		return ""
	}
	return v.fn.ir.Name(v.id)
}

// SourceName returns the source variable that debug information says v holds, or "".
func (v Value) SourceName() string {
	if !v.live() {
		return ""
	}
	return v.fn.ir.SourceName(v.id)
}

// String returns v as an operand, such as %i.next or 42, or if it has no result, as [Value.Text].
func (v Value) String() string {
	switch {
	case v.IsZero():
		return none
	case v.fn.ir.Type(v.id) == ir.Void:
		return v.Text()
	}
	return irtext.Operand(v.fn.ir, v.id)
}

// Text returns a whole instruction as in IR text, and any other value as an operand.
func (v Value) Text() string {
	if v.IsZero() || !v.fn.ir.IsInstr(v.id) {
		return v.String()
	}
	return irtext.Instruction(v.fn.ir, v.id)
}

// Opcode returns an instruction's name in IR text, or else "param", "global" or "constant".
func (v Value) Opcode() string {
	if !v.live() {
		return ""
	}
	op := v.fn.ir.Op(v.id)
	if v.fn.ir.IsConst(v.id) && op != ir.OpGlobal {
		return "constant"
	}
	return op.String()
}

// Type returns the type of v, which is void for an instruction with no result.
func (v Value) Type() Type {
	if !v.live() {
		return Type{}
	}
	return v.fn.module.typ(v.fn.ir.Type(v.id))
}

// Operands returns the values that v uses, without blocks. A call's callee comes last.
func (v Value) Operands() []Value {
	if !v.live() {
		return nil
	}
	return mapped(v.fn.ir.Args(v.id), v.fn.value)
}

// Targets returns a terminator's successors, or the block that each operand of a phi comes from.
func (v Value) Targets() []Block {
	if !v.live() {
		return nil
	}
	return mapped(v.fn.ir.Targets(v.id), v.fn.block)
}

// Users returns the instructions that use v, each once, in the order of the text.
func (v Value) Users() []Value {
	if !v.live() {
		return nil
	}
	return mapped(v.fn.ir.AppendUsers(nil, v.id), v.fn.value)
}

// Block returns the block of an instruction.
func (v Value) Block() Block {
	if !v.live() {
		return Block{}
	}
	return v.fn.block(v.fn.ir.BlockOf(v.id))
}

// Location returns where debug information says that an instruction came from.
func (v Value) Location() Location {
	if v.Block().IsZero() {
		return Location{}
	}
	return Location(v.fn.ir.Location(v.id))
}

// Predicate returns the test of a comparison, such as "slt", or "".
func (v Value) Predicate() string {
	if op := v.Opcode(); op != "icmp" && op != "fcmp" {
		return ""
	}
	return v.fn.ir.Pred(v.id).String()
}

// Address returns the pointer that a load, store or atomic operation accesses.
func (v Value) Address() Value {
	if !v.live() {
		return Value{}
	}
	address, _ := v.fn.ir.Access(v.id)
	return v.fn.value(address)
}

// HasSideEffects reports whether the program may need v even if nothing uses its result.
func (v Value) HasSideEffects() bool { return !v.Block().IsZero() && !v.fn.ir.IsRemovable(v.id) }

// A Location is a place in a source file.
type Location struct {
	Directory, File string // File is relative to Directory unless it is absolute
	Line, Column    int
}

// IsZero reports whether the place is unknown.
func (l Location) IsZero() bool { return l.Line == 0 }

// String returns file:line:column, or "" if the place is unknown.
func (l Location) String() string { return ir.Location(l).String() }
