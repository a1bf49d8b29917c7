package interp

import (
	"slices"
	"strings"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/ir"
)

// Exceptions follow the Itanium C++ ABI. While Machine.thrown is set, each frame returns at once unless it is at an
// invoke whose landing pad wants the exception.

// An exception is one that __cxa_throw threw, or if it has no type, one from an unknown function.
type exception struct {
	object, typeInfo, destructor Value
	handlers                     int // begun and not ended
	rethrown                     bool
}

type exceptions struct {
	thrown   *exception
	landed   []*exception // those that a landing pad has seen, which the program knows by their objects
	caught   []*exception // innermost last
	selector int          // for the landing pad that is about to run
}

// lands reports whether the pad of a block takes the exception in flight.
func (m *Machine) lands(fr *Frame, b ir.Block) bool {
	pad := &fr.code.blocks[b].instrs[0]
	if pad.op != ir.OpLandingPad || pad.unsupported != "" {
		m.halt(Unsupported, "unwinding to a "+pad.op.String())
	}
	for _, clause := range fr.gather(pad.args) {
		catches := func(typeInfo Value) bool { return typeInfo.Bits.IsZero() || m.isA(m.thrown.typeInfo, typeInfo) }
		switch {
		case clause.parts != nil && !slices.ContainsFunc(clause.Parts(), catches): // a filter
			m.selector = -1
			return true
		case clause.parts == nil && catches(clause):
			m.selector = m.typeID(clause)
			return true
		}
	}
	m.selector = 0
	return pad.flags.Has(ir.Cleanup)
}

// typeID numbers a type by the address of its description.
func (m *Machine) typeID(typeInfo Value) int { return 1 + int(typeInfo.Bits.Low64()>>4&(1<<30-1)) }

// isA reports whether a thrown type is the caught one, or derives from it by single inheritance.
func (m *Machine) isA(thrown, caught Value) bool {
	for range m.module.Globals {
		o := m.ownerOf(thrown)
		switch {
		case thrown.Bits.Eq(caught.Bits):
			return true
		case o == nil || o.global == nil:
			return false
		case !o.global.Defined:
			if len(o.global.Name) == len("_ZTIi") { // a fundamental type has no bases
				return false
			}
			m.halt(Unsupported, "the base classes of "+o.name)
		}
		switch kind := m.ownerOf(m.load(thrown, ir.Ptr, 1)); {
		case kind != nil && strings.Contains(kind.name, "__si_class_type_info"):
			thrown = m.load(Value{Bits: thrown.Bits.Plus(int64(m.width(ir.Ptr) / 4)), object: o}, ir.Ptr, 1)
		case kind != nil && strings.Contains(kind.name, "__class_type_info"):
			return false
		default:
			m.halt(Unsupported, "the base classes of "+o.name)
		}
	}
	return false
}

func (m *Machine) land(in *instr) Value {
	e := m.thrown
	if !isCompound(in.typ) || m.numParts(in.typ) != 2 {
		m.halt(Unsupported, "a landing pad of type "+m.module.Types.String(in.typ))
	}
	if e.object.Bits.IsZero() {
		e.object = m.allocate(&m.heap, apint.New(gap), 0).pointer()
	}
	if m.thrown = nil; !slices.Contains(m.landed, e) {
		m.landed = append(m.landed, e)
	}
	return compound(e.object, small(m.selector, 32))
}

func (m *Machine) exceptionAt(p Value) *exception {
	i := slices.IndexFunc(m.landed, func(e *exception) bool { return e.object.Bits.Eq(p.Bits) })
	m.undefinedIf(i < 0 || p.Poison, "something that is no exception is treated as one")
	return m.landed[i]
}

// cxxRuntime runs the functions that throw and catch.
func (m *Machine) cxxRuntime(name string, args []Value) (Value, bool) {
	switch {
	case name == "__cxa_allocate_exception" && len(args) == 1:
		return m.allocate(&m.heap, args[0].Bits, 0).pointer(), true
	case name == "__cxa_free_exception" && len(args) == 1:
		return m.manageHeap("free", args), true
	case name == "__cxa_throw" && len(args) == 3:
		m.thrown = &exception{object: args[0], typeInfo: args[1], destructor: args[2]}
	case name == "__cxa_get_exception_ptr" && len(args) == 1:
		return m.exceptionAt(args[0]).object, true
	case name == "__cxa_begin_catch" && len(args) == 1:
		e := m.exceptionAt(args[0])
		m.caught, e.handlers, e.rethrown = append(m.caught, e), e.handlers+1, false
		return e.object, true
	case (name == "__cxa_rethrow" || name == "__cxa_end_catch") && len(m.caught) == 0:
		m.halt(Unsupported, "a call of @"+name+" outside a handler")
	case name == "__cxa_rethrow":
		m.thrown = m.caught[len(m.caught)-1]
		m.thrown.rethrown = true
	case name == "__cxa_end_catch":
		m.endCatch()
	default:
		return Value{}, false
	}
	m.changes++
	return Value{}, true
}

func (m *Machine) endCatch() {
	e := m.caught[len(m.caught)-1]
	m.caught = m.caught[:len(m.caught)-1]
	if e.handlers--; e.handlers > 0 || e.rethrown {
		return
	}
	if o := m.ownerOf(e.destructor); o != nil {
		if f := m.module.FuncOf(o.global); f != nil && len(m.decoded(f).Params()) == 1 {
			m.invoke(m.decoded(f), []Value{e.object}, nil)
		}
	}
	m.manageHeap("free", []Value{e.object})
	m.landed = slices.DeleteFunc(m.landed, func(other *exception) bool { return other == e })
}
