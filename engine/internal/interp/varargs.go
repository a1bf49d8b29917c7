package interp

import (
	"strings"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/ir"
)

// Front ends expand va_arg into code that reads the target's own va_list. So va_start fills one in that says that the
// registers are used up, and puts all the extra arguments where those on the stack would be.

// A vaList is the layout of a target's va_list.
type vaList struct {
	size, next int         // next is the offset of the pointer to the next argument
	usedUp     map[int]int // the 32-bit fields that count registers, and their values once none is left
}

func (m *Machine) vaList() vaList {
	is := func(part string) bool { return strings.Contains(m.module.Triple, part) }
	switch pointer := m.width(ir.Ptr) / 8; {
	case is("windows"), is("i386"), is("i686"), is("riscv"), is("wasm"), is("arm64-apple"), m.module.Triple == "":
		return vaList{size: pointer}
	case is("x86_64") && pointer == 8:
		return vaList{size: 24, next: 8, usedUp: map[int]int{0: 48, 4: 176}}
	case is("aarch64-"):
		return vaList{size: 32, usedUp: map[int]int{24: 0, 28: 0}}
	}
	m.halt(Unsupported, "variable arguments on "+m.module.Triple)
	return vaList{}
}

func offsetBy(p Value, bytes int) Value {
	return poisonIf(p.Poison, Value{Bits: p.Bits.Plus(int64(bytes)), object: p.object})
}

// slot returns where an argument of a type goes in an area that is filled up to an address, and where the next may.
func (m *Machine) slot(filled uint64, t ir.Type) (start, end uint64) {
	layout := m.module.Layout
	word := uint64(m.width(ir.Ptr) / 8)
	align := max(word, layout.Align(t))
	start = (filled + align - 1) / align * align
	return start, start + (layout.AllocSize(t).Bytes+word-1)/word*word
}

// spill copies the arguments of a call, from the first that the callee has no parameter for, to the stack.
func (m *Machine) spill(call *instr, args []Value, first int) Value {
	typeOf := func(i int) (t ir.Type, byValue bool) {
		if t = call.f.ArgAttrs(call.id, i).ByVal; t != 0 {
			return t, true
		}
		return call.f.Type(call.args[i]), false
	}
	var size uint64
	for i := first; i < len(args); i++ {
		t, _ := typeOf(i)
		_, size = m.slot(size, t)
	}
	area := m.allocate(&m.stack, apint.FromUint64(size), gap).pointer()
	for i, filled := first, uint64(0); i < len(args); i++ {
		t, byValue := typeOf(i)
		start, end := m.slot(filled, t)
		if filled = end; byValue {
			m.copyBytes(offsetBy(area, int(start)), args[i], m.module.Layout.AllocSize(t).Bytes)
		} else {
			m.store(offsetBy(area, int(start)), args[i], t, 1)
		}
	}
	return area
}

// variadic runs the intrinsics for variable arguments.
func (m *Machine) variadic(stem string, args []Value) {
	switch list := m.vaList(); {
	case stem == "va_start" && m.frame.extras.object == nil:
		m.halt(Unsupported, "variable arguments of the function that was called first")
	case stem == "va_start":
		m.setBytes(args[0], Value{}, uint64(list.size))
		m.store(offsetBy(args[0], list.next), m.frame.extras, ir.Ptr, 1)
		for offset, n := range list.usedUp {
			m.store(offsetBy(args[0], offset), small(n, 32), ir.I32, 1)
		}
	case stem == "va_copy":
		m.copyBytes(args[0], args[1], uint64(list.size))
	}
}

func (m *Machine) nextArgument(list Value, t ir.Type) Value {
	cursor := offsetBy(list, m.vaList().next)
	start, end := m.slot(m.load(cursor, ir.Ptr, 1).Bits.Low64(), t)
	m.store(cursor, Value{Bits: apint.FromUint64(end)}, ir.Ptr, 1)
	return m.load(Value{Bits: apint.FromUint64(start)}, t, 1)
}
