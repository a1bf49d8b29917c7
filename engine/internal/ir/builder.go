package ir

// Builder makes instructions at one position, one after another. It folds nothing, drops flags that
// are newer than the input, and spells pointers in the module's style. Names are hints.
type Builder struct {
	F   *Func
	At  Position
	Loc Metadata // the !dbg of what it makes, if any
}

// Builder returns a builder for a position, with the source location of the instruction there.
func (f *Func) Builder(at Position) Builder {
	return Builder{F: f, At: at, Loc: f.Metadata(at.Before, "dbg")}
}

// Insert makes any instruction.
func (b Builder) Insert(in Instr) Value {
	in.Flags = b.F.Module.expressible(in.Op, in.Flags, 0)
	v := b.F.Insert(b.At, in)
	if b.Loc != "" && in.Op != OpPhi {
		b.F.SetMetadata(v, "dbg", b.Loc)
	}
	return v
}

// expressible drops the flags that the LLVM which wrote the input might not read on op, unless they
// are among those that the instruction has already.
func (m *Module) expressible(op Op, flags, has Flags) Flags {
	var newer Flags
	if m.Version < 18 {
		newer |= Disjoint | NNeg
	}
	if m.Version < 19 && (op == OpTrunc || op == OpGEP || op == OpUIToFP) {
		newer |= NUW | NSW | NUSW | NNeg
	}
	if m.Version < 20 {
		newer |= SameSign
	}
	if flags &^= newer &^ has; flags.Has(InBounds) {
		flags |= NUSW
	} else if has.Has(InBounds) {
		flags &^= newer & NUSW // it was only implied
	}
	return flags
}

// Binary makes x op y.
func (b Builder) Binary(op Op, flags Flags, x, y Value, name string) Value {
	return b.Insert(Instr{Op: op, Type: b.F.Type(x), Flags: flags, Args: []Value{x, y}, Name: name})
}

// Cast converts x to type t.
func (b Builder) Cast(op Op, flags Flags, x Value, t Type, name string) Value {
	return b.Insert(Instr{Op: op, Type: t, Flags: flags, Args: []Value{x}, Name: name})
}

// PointerCast returns the pointer x as type t of the same address space. With opaque pointers that
// is always x itself.
func (b Builder) PointerCast(x Value, t Type, name string) Value {
	if b.F.Type(x) == t {
		return x
	}
	return b.Cast(OpBitCast, 0, x, t, name)
}

// ICmp compares two integers or pointers of one type.
func (b Builder) ICmp(p Predicate, x, y Value, name string) Value {
	t := b.F.Module.Types.WithScalar(b.F.Type(x), I1)
	return b.Insert(Instr{Op: OpICmp, Type: t, Pred: p, Args: []Value{x, y}, Name: name})
}

// Select chooses x if cond holds, and otherwise y.
func (b Builder) Select(cond, x, y Value, name string) Value {
	return b.Insert(Instr{Op: OpSelect, Type: b.F.Type(x), Args: []Value{cond, x, y}, Name: name})
}

// Freeze makes freeze x.
func (b Builder) Freeze(x Value, name string) Value {
	return b.Insert(Instr{Op: OpFreeze, Type: b.F.Type(x), Args: []Value{x}, Name: name})
}

// Phi makes a phi without entries at the top of block; see AddIncoming.
func (f *Func) Phi(block Block, t Type, name string) Value {
	return f.Insert(Position{block, f.First(block)}, Instr{Op: OpPhi, Type: t, Name: name})
}

// GEP makes a getelementptr through source. A typed base is first cast to point to source.
func (b Builder) GEP(source Type, flags Flags, base Value, indices []Value, name string) Value {
	m := b.F.Module
	base = b.PointerCast(base, m.PointerTo(source, m.Types.AddrSpace(b.F.Type(base))), name)
	args := append(append(make([]Value, 0, 4), base), indices...)
	return b.Insert(Instr{Op: OpGEP, Type: b.F.GEPType(source, args), Flags: flags, Source: source, Args: args, Name: name})
}

// PtrAdd adds a number of bytes to a pointer. With typed pointers the result is an i8*.
func (b Builder) PtrAdd(flags Flags, base, offset Value, name string) Value {
	return b.GEP(I8, flags, base, []Value{offset}, name)
}

// Br makes an unconditional branch.
func (b Builder) Br(to Block) Value {
	return b.Insert(Instr{Op: OpBr, Type: Void, Targets: []Block{to}})
}

// CondBr makes a conditional branch.
func (b Builder) CondBr(cond Value, ifTrue, ifFalse Block) Value {
	return b.Insert(Instr{Op: OpBr, Type: Void, Args: []Value{cond}, Targets: []Block{ifTrue, ifFalse}})
}

// Intrinsic calls an intrinsic, and declares it if need be. Prefetch's address is cast to i8* as necessary.
func (b Builder) Intrinsic(id Intrinsic, result Type, args []Value, name string) Value {
	f, m := b.F, b.F.Module
	args = append(make([]Value, 0, len(args)+1), args...)
	if id == Prefetch {
		args[0] = b.PointerCast(args[0], m.PointerTo(I8, m.Types.AddrSpace(f.Type(args[0]))), name)
	}
	params := make([]Type, len(args))
	for i, arg := range args {
		params[i] = f.Type(arg)
	}
	site := CallSite{Type: m.Types.Func(result, params, false), NumArgs: len(args)}
	return b.call(f.declare(m.Overloaded(id.String(), site.Type), site.Type), site, args, name)
}

func (b Builder) call(callee *Global, site CallSite, args []Value, name string) Value {
	if b.F.Attrs().Has(StrictFP) { // every call in such a function must say so
		site.Fn = &Attrs{Text: "strictfp", Set: StrictFP}
	}
	result, _, _ := b.F.Module.Types.Signature(site.Type)
	return b.Insert(Instr{Op: OpCall, Type: result, Args: append(args, b.F.GlobalValue(callee)), Call: &site, Name: name})
}
