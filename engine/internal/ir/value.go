package ir

import "slices"

// Op returns what v is.
func (f *Func) Op(v Value) Op { return f.values[v].op }

// Type returns the type of v, which is Void for an instruction without a result.
func (f *Func) Type(v Value) Type { return f.values[v].typ }

// Args returns the operands of v, without blocks. The slice is the function's own: do not change
// it, and do not rely on it after an edit.
func (f *Func) Args(v Value) []Value {
	s := f.values[v].args
	return f.args[s.start:s.end():s.end()]
}

// Arg returns operand i of v.
func (f *Func) Arg(v Value, i int) Value { return f.Args(v)[i] }

// Targets returns the successors of a terminator or the incoming blocks of a phi, on the terms of Args.
func (f *Func) Targets(v Value) []Block {
	s := f.values[v].targets
	return f.targets[s.start:s.end():s.end()]
}

// Flags returns the keywords that qualify v.
func (f *Func) Flags(v Value) Flags { return f.values[v].flags }

// Pred returns the predicate of an icmp or fcmp.
func (f *Func) Pred(v Value) Predicate { return f.values[v].pred }

// BlockOf returns the block of a live instruction, and none for any other value.
func (f *Func) BlockOf(v Value) Block { return f.values[v].block }

// IsInstr reports whether v is an instruction, live or erased.
func (f *Func) IsInstr(v Value) bool { return f.values[v].class&classInstr != 0 }

// IsConst reports whether v is a constant of any kind, including a global or a constant expression.
func (f *Func) IsConst(v Value) bool { return f.values[v].class&classConst != 0 }

// Erased reports whether v is an instruction that is no longer in the function.
func (f *Func) Erased(v Value) bool { return f.IsInstr(v) && f.BlockOf(v) == 0 }

// Offset returns where an instruction or parameter begins in Module.Text. A duplicate has the offset
// of its original, and whatever else an edit made has 0.
func (f *Func) Offset(v Value) int { return int(f.values[v].offset) }

// ParamIndex returns the position of the parameter v.
func (f *Func) ParamIndex(v Value) int { return int(f.values[v].aux) }

// GlobalOf returns the global that v is the address of, or nil.
func (f *Func) GlobalOf(v Value) *Global {
	if f.Op(v) != OpGlobal {
		return nil
	}
	return f.Module.symbols.all.at(uint32(f.values[v].aux))
}

// Incoming returns what phi takes when entered from b, or none.
func (f *Func) Incoming(phi Value, b Block) Value {
	if i := slices.Index(f.Targets(phi), b); i >= 0 {
		return f.Arg(phi, i)
	}
	return 0
}

// CondBr takes a conditional branch apart; cond is none if v is anything else.
func (f *Func) CondBr(v Value) (cond Value, ifTrue, ifFalse Block) {
	if f.Op(v) != OpBr || len(f.Args(v)) == 0 {
		return 0, 0, 0
	}
	targets := f.Targets(v)
	return f.Arg(v, 0), targets[0], targets[1]
}

// Cases returns the cases of a switch and where each goes, without the default.
func (f *Func) Cases(v Value) ([]Value, []Block) { return f.Args(v)[1:], f.Targets(v)[1:] }

// SourceType returns the type that a getelementptr steps through or that an alloca allocates.
func (f *Func) SourceType(v Value) Type { return Type(f.values[v].aux) }

// Align returns the alignment written on an access or alloca, in bytes, or 0.
func (f *Func) Align(v Value) uint64 { return 1 << f.values[v].align >> 1 }

// Access returns the address that a load, store, atomicrmw or cmpxchg touches and the type that it
// moves. The address is none for any other value.
func (f *Func) Access(v Value) (address Value, t Type) {
	switch args := f.Args(v); f.Op(v) {
	case OpLoad:
		return args[0], f.Type(v)
	case OpStore:
		return args[1], f.Type(args[0])
	case OpAtomicRMW, OpCmpXchg:
		return args[0], f.Type(args[1])
	}
	return 0, 0
}

// Ordering returns the scope and orderings of an instruction that is Atomic, as written.
func (f *Func) Ordering(v Value) string {
	if !f.Flags(v).Has(Atomic) {
		return ""
	}
	return f.str(text(unpack(f.values[v].aux)))
}

// Indices returns the constant indices of an extractvalue or insertvalue.
func (f *Func) Indices(v Value) []uint32 {
	s := unpack(f.values[v].aux)
	return f.indices[s.start:s.end():s.end()]
}

// RMWOp is the operation of an atomicrmw.
type RMWOp uint8

var rmwNames = [...]string{
	"xchg", "add", "sub", "and", "nand", "or", "xor", "max", "min", "umax", "umin", "fadd", "fsub",
	"fmax", "fmin", "fmaximum", "fminimum", "uinc_wrap", "udec_wrap", "usub_cond", "usub_sat",
}

// ParseRMWOp returns the operation with the given name.
func ParseRMWOp(name string) (RMWOp, bool) {
	i := slices.Index(rmwNames[:], name)
	return RMWOp(i), i >= 0
}

// String returns the operation's name in IR text.
func (op RMWOp) String() string { return rmwNames[op] }

// RMWOp returns the operation of the atomicrmw v.
func (f *Func) RMWOp(v Value) RMWOp { return RMWOp(f.values[v].pred) }

func (s span) end() uint32 { return s.start + s.len }

func (s span) pack() uint64 { return uint64(s.start)<<32 | uint64(s.len) }

func unpack(word uint64) span { return span{uint32(word >> 32), uint32(word)} }
