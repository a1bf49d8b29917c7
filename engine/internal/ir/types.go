package ir

import (
	"encoding/binary"
	"slices"
	"sync"
	"sync/atomic"
)

// Types holds the compound types of a module. It only grows, is shared with the module's clones,
// and is safe for parallel use.
type Types struct {
	infos table[*typeInfo]

	mu     sync.Mutex
	shapes map[shape]Type
}

// shape is what makes a compound type the type it is.
type shape struct {
	kind  Kind
	mark  bool   // a scalable vector, a packed struct or a variadic function
	named bool   // an identified struct
	elem  Type   // element, pointee or result
	count uint64 // length or address space
	key   string // the packed ids of fields or parameters, a struct's name or a target type's text
}

type typeInfo struct {
	shape
	fields []Type
	opaque bool
	extent atomic.Pointer[extent]
}

func (ts *Types) info(t Type) *typeInfo { return ts.infos.at(t.payload()) }

func (ts *Types) intern(s shape, fields []Type) Type {
	if len(fields) > 0 {
		key := make([]byte, 0, 64)
		for _, field := range fields {
			key = binary.LittleEndian.AppendUint32(key, uint32(field))
		}
		s.key = string(key)
	}
	ts.mu.Lock()
	defer ts.mu.Unlock()
	t, ok := ts.shapes[s]
	if !ok {
		t = makeType(s.kind, ts.infos.add(&typeInfo{shape: s, fields: slices.Clone(fields), opaque: s.named}))
		ts.shapes[s] = t
	}
	return t
}

// Array returns [n x elem].
func (ts *Types) Array(n uint64, elem Type) Type {
	return ts.intern(shape{kind: KindArray, elem: elem, count: n}, nil)
}

// Vector returns <n x elem> or <vscale x n x elem>.
func (ts *Types) Vector(n uint64, elem Type, scalable bool) Type {
	return ts.intern(shape{kind: KindVector, elem: elem, count: n, mark: scalable}, nil)
}

// Struct returns the literal struct with the given fields.
func (ts *Types) Struct(fields []Type, packed bool) Type {
	return ts.intern(shape{kind: KindStruct, mark: packed}, fields)
}

// Func returns a function type.
func (ts *Types) Func(result Type, params []Type, variadic bool) Type {
	return ts.intern(shape{kind: KindFunc, elem: result, mark: variadic}, params)
}

// TypedPointer returns elem addrspace(n)*.
func (ts *Types) TypedPointer(elem Type, addrSpace int) Type {
	return ts.intern(shape{kind: KindTypedPointer, elem: elem, count: uint64(addrSpace)}, nil)
}

// Target returns the target extension type with the given spelling.
func (ts *Types) Target(text string) Type {
	return ts.intern(shape{kind: KindTarget, key: text}, nil)
}

// Named returns the identified struct that is spelled name, sigil and quotes included. It is opaque
// until SetBody is called.
func (ts *Types) Named(name string) Type {
	return ts.intern(shape{kind: KindStruct, named: true, key: name}, nil)
}

// SetBody gives an identified struct its fields. Only the reader calls it, before the module is used.
func (ts *Types) SetBody(t Type, fields []Type, packed bool) {
	info := ts.info(t)
	info.fields, info.mark, info.opaque = slices.Clone(fields), packed, false
}

// Elem returns the element of an array or vector, the pointee of a typed pointer, and otherwise none.
func (ts *Types) Elem(t Type) Type {
	if !t.inTable() || t.Kind() == KindFunc {
		return 0
	}
	return ts.info(t).elem
}

// Scalar returns the element of a vector, and any other type itself.
func (ts *Types) Scalar(t Type) Type {
	if t.IsVector() {
		return ts.info(t).elem
	}
	return t
}

// WithScalar returns elem, or a vector of elem as long as t if t is a vector.
func (ts *Types) WithScalar(t, elem Type) Type {
	if t.IsVector() {
		return ts.Vector(ts.Len(t), elem, ts.IsScalable(t))
	}
	return elem
}

// Len returns the number of elements of an array, struct or vector (per unit of vscale), else 0.
func (ts *Types) Len(t Type) uint64 {
	switch t.Kind() {
	case KindArray, KindVector:
		return ts.info(t).count
	case KindStruct:
		return uint64(len(ts.info(t).fields))
	}
	return 0
}

// Member returns the type of element i of an array, struct or vector, or none if there is no such.
func (ts *Types) Member(t Type, i uint64) Type {
	switch {
	case i >= ts.Len(t):
		return 0
	case t.Kind() == KindStruct:
		return ts.info(t).fields[i]
	}
	return ts.info(t).elem
}

// Fields returns the fields of a struct type. The caller must not change them.
func (ts *Types) Fields(t Type) []Type { return ts.info(t).fields }

// Signature takes a function type apart. The caller must not change params.
func (ts *Types) Signature(t Type) (result Type, params []Type, variadic bool) {
	info := ts.info(t)
	return info.elem, info.fields, info.mark
}

// IsScalable reports whether t is a scalable vector.
func (ts *Types) IsScalable(t Type) bool { return t.IsVector() && ts.info(t).mark }

// IsPacked reports whether t is a packed struct.
func (ts *Types) IsPacked(t Type) bool { return t.Kind() == KindStruct && ts.info(t).mark }

// IsOpaque reports whether t is a struct without a body.
func (ts *Types) IsOpaque(t Type) bool { return t.Kind() == KindStruct && ts.info(t).opaque }

// AddrSpace returns the address space of a pointer or a vector of pointers.
func (ts *Types) AddrSpace(t Type) int {
	switch t = ts.Scalar(t); t.Kind() {
	case KindPointer:
		return int(t.payload())
	case KindTypedPointer:
		return int(ts.info(t).count)
	}
	return 0
}

// WithoutPointee returns the opaque pointer for a typed one, and any other type itself.
func (ts *Types) WithoutPointee(t Type) Type {
	if t.Kind() == KindTypedPointer {
		return Pointer(ts.AddrSpace(t))
	}
	return t
}
