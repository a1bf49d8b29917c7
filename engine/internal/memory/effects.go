package memory

import (
	"strings"

	"scevscript/engine/internal/ir"
)

// An effect is one access by an instruction or a function, in terms of its arguments.
type effect struct {
	kind   objectKind // variable or above; foreign is through arg, or with no arg through a pointer that it found itself
	mode   mode
	arg    int32
	global *ir.Global
	span   span // from the argument or the global
	tag    *typeTag
}

const noArg = -1

type mode uint8

const (
	reads mode = 1 << iota
	writes
	frees   // it ends the object's life, so nothing reads what it leaves
	leaving // it happens only on the way to an exception, a longjmp or the program's end
	moves   // it is one of the summary's moves
)

func throughArg(i int, how mode, bytes span) effect {
	return effect{kind: foreign, mode: how, arg: int32(i), span: bytes}
}

func touching(kind objectKind, how mode) effect { return effect{kind: kind, mode: how, arg: noArg} }

// effectsOf appends the effects of an instruction, where arg counts operands. For a call it goes by the declaration alone.
func (p *pointers) effectsOf(list []effect, program *Program, in ir.Value) []effect {
	f, op := p.f, p.f.Op(in)
	if op.IsCall() {
		return declaredEffects(list, f, in)
	}
	if pointer, t := f.Access(in); pointer != 0 {
		e := throughArg(0, reads|writes, spanOf(f, t))
		switch {
		case op == ir.OpStore:
			e.arg, e.mode = 1, writes
		case op == ir.OpLoad && !f.Flags(in).Has(ir.Volatile):
			e.mode = reads
		}
		e.tag = p.tagOf(program, in)
		list = append(list, e)
		if !f.Flags(in).Has(ir.Atomic) || strings.HasSuffix(f.Ordering(in), "unordered") {
			return list
		}
	}
	switch {
	case op == ir.OpVAArg:
		return append(list, throughArg(0, reads|writes, anywhere()), touching(foreign, reads))
	case f.Effects(in).Any(ir.Reads | ir.Writes): // it may let in the writes of another thread
		return append(list, touching(shared, reads|writes))
	}
	return list
}

func declaredEffects(list []effect, f *ir.Func, call ir.Value) []effect {
	args := f.CallArgs(call)
	switch id := f.Intrinsic(call); id {
	case ir.Assume, ir.Prefetch, ir.InvariantStart, ir.InvariantEnd, ir.StackSave, ir.NoAliasScopeDecl:
		return list
	case ir.StackRestore:
		return append(list, touching(everything, frees))
	case ir.LifetimeStart:
		return append(list, throughArg(len(args)-1, writes, anywhere()))
	case ir.LifetimeEnd:
		return append(list, throughArg(len(args)-1, frees, anywhere()))
	case ir.MemSet, ir.MemCpy, ir.MemMove:
		if len(args) == 4 {
			bytes := onwards()
			if n, constant := f.Int64(args[2]); constant && n >= 0 && n < infinite/2 {
				bytes.hi = n
			}
			if id != ir.MemSet {
				list = append(list, throughArg(1, reads, bytes))
			}
			return append(list, throughArg(0, writes, bytes))
		}
	}
	if reenters(f, call) {
		return append(list, touching(everything, reads|writes))
	}
	if r, known := libraryRoutine(f, call); known {
		return r.effects(list, len(args))
	}
	return attributeEffects(list, f, call)
}

// reenters reports whether the function's own later code, or its owner, may run before a call returns: setjmp returns
// again, and a coroutine is resumed.
func reenters(f *ir.Func, call ir.Value) bool {
	g := f.CalledFunc(call)
	return f.CallAttrs(call)&ir.ReturnsTwice != 0 || g != nil && g.Intrinsic != ir.NotIntrinsic &&
		(strings.HasPrefix(g.Name, "llvm.coro.") || strings.HasPrefix(g.Name, "llvm.eh.sjlj."))
}

func (r routine) effects(list []effect, args int) []effect {
	for i := range args {
		switch r.use(i) {
		case 'r', 'k', 'p':
			list = append(list, throughArg(i, reads, onwards()))
		case 'w':
			list = append(list, throughArg(i, writes, onwards()))
		case 'm':
			list = append(list, throughArg(i, reads|writes, onwards()))
		case 'f':
			list = append(list, throughArg(i, reads|frees, anywhere()))
		}
	}
	if r.traits&setsErrno != 0 {
		list = append(list, touching(errno, writes))
	}
	if r.traits&usesStreams != 0 {
		list = append(list, touching(streams, reads|writes))
	}
	return list
}

func attributeEffects(list []effect, f *ir.Func, call ir.Value) []effect {
	attrs, all := f.CallAttrs(call), reads|writes
	if callee := f.Callee(call); f.Op(callee) == ir.OpInlineAsm && f.Effects(call).Any(ir.Writes) {
		attrs = 0
	}
	all &^= excluded(attrs)
	elsewhere := all
	switch {
	case all&writes != 0 && attrs&ir.NoSync == 0 && f.Intrinsic(call) == ir.NotIntrinsic:
		// A lock touches only its own word, and yet lets in what other threads wrote.
	case all == 0:
		return list
	case attrs&ir.InaccessibleMemOnly != 0:
		return append(list, touching(hidden, all))
	case attrs&ir.ArgMemOnly != 0:
		elsewhere = 0
	case attrs&ir.WritesArgMemOnly != 0 && all&writes != 0:
		list, elsewhere = append(list, touching(errno, writes), touching(hidden, writes)), elsewhere&^writes
	}
	if elsewhere != 0 {
		list = append(list, touching(shared, elsewhere))
	}
	for i, arg := range f.CallArgs(call) {
		if !f.Module.Types.Scalar(f.Type(arg)).IsPointer() {
			continue
		}
		own := f.ArgAttrs(call, i)
		switch how := all &^ excluded(own.Set); {
		case own.ByVal != 0:
			list = append(list, throughArg(i, reads, onwards()))
		case how != 0:
			list = append(list, throughArg(i, how, anywhere()))
		}
	}
	return list
}

func excluded(attrs ir.Attr) (how mode) {
	if attrs&ir.NoRead != 0 {
		how |= reads
	}
	if attrs&ir.NoWrite != 0 {
		how |= writes
	}
	return how
}

// touches reports whether test holds for any location that an instruction accesses in one of the given ways.
func (m *Function) touches(in ir.Value, how mode, test func(Location, effect) bool) bool {
	f := m.f
	var buffer [6]effect
	var list []effect
	if s := m.summaryAt(in); s.precise {
		if list, how = s.effects, how&^excluded(f.CallAttrs(in)); s.kept != 0 || len(f.CallArgs(in)) > min(s.params, 64) {
			list = s.withUntracked(attributeEffects(buffer[:0], f, in), func(i int) bool { return m.leaks(in, i) })
		}
	} else {
		list = m.effectsOf(buffer[:0], m.view.program, in)
	}
	for _, e := range list {
		// Only an invoke goes on after its callee has left by an exception.
		if e.mode&leaving != 0 && f.Op(in) == ir.OpCall {
			e.mode &^= writes | frees
		}
		if e.mode&how != 0 {
			if loc, real := m.locate(in, e); real && test(loc, e) {
				return true
			}
		}
	}
	return false
}

// locate restates an effect for the operands of an instruction, and reports whether it can happen.
func (m *Function) locate(in ir.Value, e effect) (Location, bool) {
	loc := Location{kind: e.kind, global: e.global, since: in, far: place{span: e.span}}
	if e.kind == streams && (m.view.program.makesStreams || !m.view.presumes()) {
		loc.kind = shared
	}
	if e.kind == variable {
		loc.global = m.view.canonical(e.global)
	}
	if e.arg != noArg {
		switch pointer := m.f.Arg(in, int(e.arg)); {
		case m.f.Type(pointer).IsPointer() && !leadsNowhere(m.f, pointer):
			loc = m.through(pointer, e.span)
		case !m.f.Type(pointer).IsVector():
			return loc, false
		default:
			loc.kind = shared
		}
	}
	loc.tag, loc.access = e.tag, in
	return loc, true
}
