package ir

import "strings"

// Effects is what an instruction may do besides computing its result and having undefined behaviour.
type Effects uint8

// The effects.
const (
	Reads Effects = 1 << iota
	Writes
	MayThrow     // it may unwind, to its caller or, for an invoke, to its own pad
	MayNotReturn // it may run for ever or end the program
	Synchronizes // it is or may perform a volatile or atomic access
	IsConvergent
	CannotDuplicate

	// SideEffects keep an unused instruction alive.
	SideEffects = Writes | MayThrow | MayNotReturn | Synchronizes
	// MayNotContinue says that the next instruction is not certain to run.
	MayNotContinue = MayThrow | MayNotReturn
)

// Any reports whether one of want is present.
func (e Effects) Any(want Effects) bool { return e&want != 0 }

// Effects returns what v may do. Branching is not an effect.
func (f *Func) Effects(v Value) Effects {
	switch f.Op(v) {
	case OpLoad:
		return Reads | f.accessEffects(v)
	case OpStore:
		return Writes | f.accessEffects(v)
	case OpAtomicRMW, OpCmpXchg, OpFence, OpVAArg:
		return Reads | Writes | f.accessEffects(v)
	case OpCall, OpInvoke, OpCallBr:
		return f.callEffects(v)
	case OpResume, OpCleanupRet, OpCatchSwitch:
		return MayThrow
	case OpCatchPad, OpCleanupPad, OpCatchRet:
		return Reads | Writes | MayNotContinue
	}
	return 0
}

func (f *Func) accessEffects(v Value) Effects {
	switch flags := f.Flags(v); {
	case flags.Has(Volatile) && f.Op(v) == OpLoad:
		return Reads | Writes | Synchronizes
	case flags.Has(Volatile): // a write to a device may stop the machine
		return Reads | Writes | Synchronizes | MayNotReturn
	case flags.Has(Atomic) && !strings.HasSuffix(f.Ordering(v), "unordered"):
		return Reads | Writes | Synchronizes
	}
	return 0
}

func (f *Func) callEffects(v Value) Effects {
	attrs := f.CallAttrs(v)
	var e Effects
	for _, rule := range [...]struct {
		unless Attr
		effect Effects
	}{{NoRead, Reads}, {NoWrite, Writes}, {NoUnwind, MayThrow}, {WillReturn, MayNotReturn}, {NoSync | NoWrite, Synchronizes}} {
		if attrs&rule.unless == 0 {
			e |= rule.effect
		}
	}
	if attrs&Convergent != 0 {
		e |= IsConvergent
	}
	if attrs&NoDuplicate != 0 {
		e |= CannotDuplicate
	}
	if callee := f.Callee(v); f.Op(callee) == OpInlineAsm && strings.HasPrefix(f.Literal(callee), "asm sideeffect") {
		e |= Reads | Writes | Synchronizes
	}
	if id := f.Intrinsic(v); id == MemCpy || id == MemMove || id == MemSet {
		args := f.CallArgs(v)
		if len(args) == 4 {
			if volatile, ok := f.Int64(args[3]); ok && volatile == 0 {
				return e &^ Synchronizes
			}
		}
		e |= Synchronizes | MayNotReturn
	}
	return e
}

// IsRemovable reports whether the instruction v may be erased once nothing uses it.
func (f *Func) IsRemovable(v Value) bool {
	op := f.Op(v)
	return !op.IsTerminator() && !op.IsPad() && !f.Effects(v).Any(SideEffects) && !f.Flags(v).Has(MustTail)
}
