package interp

import (
	"bytes"
	"slices"

	"scevscript/engine/internal/ir"
)

// libraryArity returns how many arguments a known function of the C or C++ library needs, or -1.
func libraryArity(name string) int {
	switch name {
	case "abort":
		return 0
	case "exit", "_exit", "malloc", "_Znwm", "_Znam", "free", "_ZdlPv", "_ZdaPv", "_ZdlPvm", "_ZdaPvm", "strlen",
		"abs", "labs", "putchar", "puts", "printf":
		return 1
	case "calloc", "realloc", "strcmp":
		return 2
	case "memcpy", "memmove", "memset", "memcmp", "bcmp":
		return 3
	}
	return -1
}

// library runs the few functions that small test programs need.
func (m *Machine) library(in *instr, name string, args []Value) (Value, bool) {
	if arity := libraryArity(name); arity < 0 || len(args) < arity || isCompound(in.typ) {
		return Value{}, false
	}
	m.undefinedIf(slices.ContainsFunc(args, Value.hasPoison), "poison is passed to the C library")
	switch name {
	case "abort", "exit", "_exit":
		if e := m.record("@"+name, args); m.opts.Observe {
			m.show(e, in, args)
		}
		m.halt(Exited, "it called @"+name+"("+list(args)+")")
	case "abs", "labs":
		return integer(args[0].Bits.Signed(in.from).Abs(), in.bits), true
	case "putchar":
		m.print([]byte{byte(args[0].Bits.Low64())})
		return integer(args[0].Bits.Unsigned(8), in.bits), true
	case "puts":
		return small(m.print(append(m.text(args[0]), '\n')), in.bits), true
	case "printf":
		return small(m.print(m.format(in, args)), in.bits), true
	case "strlen":
		return small(len(m.text(args[0])), in.bits), true
	case "strcmp":
		return small(bytes.Compare(m.text(args[0]), m.text(args[1])), in.bits), true
	case "memcmp", "bcmp":
		size := args[2].Bits.Low64()
		return small(bytes.Compare(m.readBytes(args[0], size), m.readBytes(args[1], size)), in.bits), true
	case "memcpy", "memmove":
		m.copyBytes(args[0], args[1], args[2].Bits.Low64())
		return args[0], true
	case "memset":
		m.setBytes(args[0], args[1], args[2].Bits.Low64())
		return args[0], true
	}
	return m.manageHeap(name, args), true
}

func (m *Machine) manageHeap(name string, args []Value) Value {
	var made *object
	switch name {
	case "malloc", "_Znwm", "_Znam":
		return m.allocate(&m.heap, args[0].Bits, 0).pointer()
	case "calloc":
		made = m.allocate(&m.heap, args[0].Bits.Mul(args[1].Bits), 0)
		clear(made.data)
		return made.pointer()
	case "realloc":
		made = m.allocate(&m.heap, args[1].Bits, 0)
	}
	if !args[0].Bits.IsZero() {
		old, at := m.locate(args[0], 0, 1)
		if made == nil && m.opts.Stubs && old.global == nil && m.isInput(old) { // the caller may have allocated it
			m.record("@"+name, args)
			return Value{}
		}
		if old.base < m.heap.start || old.base >= m.heap.end || at != 0 {
			m.halt(Undefined, "freeing what was not allocated")
		}
		if made != nil {
			m.copyBytes(made.pointer(), args[0], min(old.size, made.size))
		}
		m.release(old)
	}
	if made == nil {
		return Value{}
	}
	return made.pointer()
}

func (m *Machine) readBytes(p Value, size uint64) []byte {
	if size == 0 {
		return nil
	}
	o, at := m.locate(p, size, 1)
	m.undefinedIf(o.poison != nil && slices.Contains(o.poison[at:][:size], true), "the C library reads poison")
	return o.data[at:][:size]
}

// text returns a copy of the C string at p.
func (m *Machine) text(p Value) []byte {
	o, at := m.locate(p, 1, 1)
	for i := at; m.choose != nil && i < len(o.data); i++ {
		if m.discover(o, i, ir.I8); o.data[i] == 0 {
			break
		}
	}
	length := bytes.IndexByte(o.data[at:], 0)
	m.undefinedIf(length < 0, "an access out of bounds")
	return slices.Clone(m.readBytes(p, uint64(length)+1)[:length]) // the terminator must not be poison either
}

func (m *Machine) print(text []byte) int {
	if len(m.result.Output)+len(text) > maxOutput {
		m.halt(Stopped, "the output limit was reached")
	}
	m.changes++
	m.result.Output = append(m.result.Output, text...)
	return len(text)
}
