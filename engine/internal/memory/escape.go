package memory

import (
	"slices"

	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// A pointer escapes when it is used in any way after which Object could miss it: stored, converted, merged with a pointer to
// another object, or given to a call that may keep it. So whatever leads to an object that has not escaped is based on it.

// leaks reports whether an instruction lets its operand i, a pointer, escape. For a call it goes by the declaration alone.
func (p *pointers) leaks(user ir.Value, i int) bool {
	f := p.f
	switch op := f.Op(user); op {
	case ir.OpLoad, ir.OpICmp, ir.OpVAArg:
		return false
	case ir.OpStore:
		return i == 0
	case ir.OpAtomicRMW, ir.OpCmpXchg:
		return i != 0
	case ir.OpGEP, ir.OpBitCast, ir.OpPhi, ir.OpSelect:
		return p.object(user) != p.object(f.Arg(user, i))
	case ir.OpCall, ir.OpInvoke:
		return p.passesOn(user, i)
	}
	return true
}

func (p *pointers) passesOn(call ir.Value, i int) bool {
	f := p.f
	switch id := f.Intrinsic(call); {
	case i == len(f.Args(call))-1:
		return false
	case i >= len(f.CallArgs(call)):
		return id != ir.Assume
	case id == ir.MemSet, id == ir.MemCpy, id == ir.MemMove, id == ir.LifetimeStart, id == ir.LifetimeEnd, id == ir.Prefetch,
		id == ir.ObjectSize, id == ir.ThreadLocalAddress, id == ir.PtrMask && f.Type(call).IsPointer():
		return false
	}
	if r, known := libraryRoutine(f, call); known {
		// A pointer that is printed can be read back, and a stream is touched as the library's memory.
		return r.use(i) == 'k' || r.use(i) == 's' || r.isExtra(i)
	}
	attrs := f.ArgAttrs(call, i)
	return !attrs.Has(ir.NoCapture) && attrs.ByVal == 0
}

// A moment is an instruction, or with none the top of a block. The zero moment never comes.
type moment struct {
	block ir.Block
	at    ir.Value
}

func (m *Function) hasCome(when moment, v ir.Value) bool {
	if b := m.g.BlockOf(v); when.block != b {
		return when.block != 0 && m.g.Index(when.block) < m.g.Index(b)
	}
	return m.g.Position(when.at) <= m.g.Position(v)
}

// escapedBy reports whether an exclusive object may have escaped when v is computed. In the graph's order an instruction
// can run after a later one only within a loop, so an escape there counts from the top of the nest.
func (m *Function) escapedBy(object, v ir.Value) bool {
	f, g := m.f, m.g
	if !f.IsInstr(v) {
		return false
	}
	if !g.Reachable(g.BlockOf(v)) || g.Irreducible(flow.NoLoop) && !m.precedesCycles(g.BlockOf(v)) {
		return true
	}
	for m.scanned <= g.Index(g.BlockOf(v)) {
		blocks := g.Order()[m.scanned : m.scanned+1]
		nest := g.LoopOf(blocks[0])
		if nest != flow.NoLoop {
			blocks = g.Blocks(nest)
		}
		for _, b := range blocks {
			for user := f.First(b); user != 0; user = f.Next(user) {
				if nest == flow.NoLoop {
					m.noteEscapes(user, moment{b, user})
				} else {
					m.noteEscapes(user, moment{block: blocks[0]})
				}
			}
		}
		m.scanned += len(blocks)
	}
	return m.hasCome(m.reentry, v) || m.hasCome(m.value(object).escape, v)
}

// heldBeforeEscape reports whether v loads a pointer that has lain in private memory since before the nest in which an
// object first escapes, as with s = z->s in a loop that hands a new buffer to a callback. It cannot lead to that object.
func (m *Function) heldBeforeEscape(v, object ir.Value) bool {
	nest := m.g.Outermost(m.g.LoopOfValue(v))
	if m.f.Op(v) != ir.OpLoad || nest == flow.NoLoop || m.value(object).escape != (moment{block: m.g.Header(nest)}) {
		return false
	}
	if m.value(v).held == unasked {
		held := no
		if m.staysPrivate(v, nest) {
			held = yes
		}
		m.value(v).held = held
	}
	return m.value(v).held == yes
}

// staysPrivate reports whether a load reads one place of an object that has not escaped, and the nest does not write it.
// Only writes based on that object can, so this needs no rule that would lead back here.
func (m *Function) staysPrivate(load ir.Value, nest flow.Loop) bool {
	g, loc, all := m.g, m.Of(load), m.inLoop(&m.writes, nest)
	if !IsPlain(m.f, load) || len(all) > maxWrites || g.InLoop(nest, g.BlockOf(loc.object)) || loc.far.base != loc.object ||
		g.Irreducible(flow.NoLoop) && !m.precedesCycles(g.BlockOf(load)) || m.hasCome(m.reentry, load) ||
		(loc.kind > allocation || m.escapedBy(loc.object, load)) && !m.isSole(loc.object) {
		return false
	}
	return !slices.ContainsFunc(all, func(w ir.Value) bool {
		return m.touches(w, writes, func(other Location, _ effect) bool {
			meant := other.far.hi-other.far.lo <= maxScalar || typesMeet(loc.tag, other.tag)
			return other.kind == everything || loc.sameObject(&other) && (other.far.base != loc.object || loc.far.overlaps(other.far.span) && meant)
		})
	})
}

// precedesCycles reports whether b, and the nest around it, come before every cycle that is no loop.
func (m *Function) precedesCycles(b ir.Block) bool {
	if nest := m.g.Outermost(m.g.LoopOf(b)); nest != flow.NoLoop {
		b = m.g.Blocks(nest)[len(m.g.Blocks(nest))-1]
	}
	return m.g.Index(b) < m.g.Index(m.g.Cycles()[0][0])
}

func (m *Function) noteEscapes(user ir.Value, when moment) {
	f := m.f
	isCall := f.Op(user).IsCall()
	if isCall && m.reentry.block == 0 && reenters(f, user) {
		m.reentry = when
	}
	for i, operand := range f.Args(user) {
		if !f.Type(operand).IsPointer() || f.IsConst(operand) || f.Op(user) == ir.OpRet || !m.leaks(user, i) {
			continue
		}
		object := m.object(operand)
		if m.value(object).escape.block != 0 || !m.kindOf(object).exclusive() {
			continue
		}
		if !isCall || i >= len(f.CallArgs(user)) || m.summaryAt(user).keeps(i) {
			m.value(object).escape, m.escaped = when, append(m.escaped, object)
		}
	}
}

// IsPrivate reports whether a pointer leads to a stack slot or a new allocation that no other thread and no callee can
// know of when the instruction at runs.
func (m *Function) IsPrivate(pointer, at ir.Value) bool {
	loc := m.Around(pointer)
	return loc.kind <= allocation && !m.escapedBy(loc.object, at)
}
