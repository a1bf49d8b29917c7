package memory

import "scevscript/engine/internal/ir"

// These are the locations of reads that a function does not contain, but one of its callees does. Each has the type-based
// metadata of like, which may be another function's. A negative size stands for all bytes to the end of the object.

func reaching(offset, size int64) span {
	if size < 0 {
		return onwards().shifted(offset, offset)
	}
	return span{0, size}.shifted(offset, offset)
}

// Beside returns the location of size bytes at an offset from a pointer.
func (m *Function) Beside(pointer ir.Value, offset, size int64, like Location) Location {
	loc := m.through(pointer, reaching(offset, size))
	loc.tag = like.tag
	return loc
}

// InGlobal returns the location of size bytes at an offset into a global variable.
func (m *Function) InGlobal(g *ir.Global, offset, size int64, like Location) Location {
	if g.Kind != ir.Variable {
		return Location{kind: everything}
	}
	return Location{kind: variable, global: m.view.canonical(g), far: place{span: reaching(offset, size)}, tag: like.tag}
}

// Somewhere returns the location of a read through a pointer that came out of memory before the instruction at.
func (m *Function) Somewhere(at ir.Value, like Location) Location {
	return Location{kind: foreign, since: at, far: place{span: anywhere()}, tag: like.tag}
}
