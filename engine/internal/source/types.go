package source

import (
	"slices"
	"strings"

	"scevscript/engine/internal/ir"
)

// A Type is a type of the source, without its typedefs and qualifiers.
type Type struct {
	kind    typeKind
	size    int64 // in bytes; 0 if unknown
	signed  bool
	untyped bool // an integer that may be signed or not
	name    string
	node    ir.Node

	counts  []int64 // of an array, outermost first; 0 if unknown
	members []member
	read    bool // members is set
}

type typeKind uint8

const (
	opaque typeKind = iota
	integer
	float
	pointer
	reference // of C++, which is written as the object itself
	array
	record
)

type member struct {
	name   string // empty for a base class and for an anonymous struct or union
	offset int64
	typ    *Type
	bits   BitRange // of a bit-field, from its offset
}

// A BitRange is some bits of an integer, from the least significant. The zero range is all of it.
type BitRange struct{ Shift, Width int }

// typeOf reads a type. None, which is void, and whatever it does not know are opaque.
func (s *Func) typeOf(md ir.Metadata) *Type {
	t, ok := s.types[md]
	if !ok {
		t = &Type{}
		s.types[md] = t // first, so that a cycle ends
		*t = s.readType(s.m.Node(md))
	}
	return t
}

func (s *Func) readType(node ir.Node) Type {
	t := Type{size: number(node.Field("size")) / 8, name: node.Field("name").Text(), node: node}
	if node.Kind == "DIBasicType" {
		switch node.Field("encoding") {
		case "DW_ATE_signed", "DW_ATE_signed_char":
			t.kind, t.signed = integer, true
		case "DW_ATE_unsigned", "DW_ATE_unsigned_char", "DW_ATE_boolean", "DW_ATE_UTF":
			t.kind = integer
		case "DW_ATE_float":
			t.kind = float
		}
		return t
	}
	switch strings.TrimPrefix(string(node.Field("tag")), "DW_TAG_") {
	case "typedef", "const_type", "volatile_type", "restrict_type", "atomic_type", "enumeration_type":
		return *s.typeOf(node.Field("baseType"))
	case "pointer_type":
		t.kind = pointer
	case "reference_type", "rvalue_reference_type":
		t.kind = reference
	case "structure_type", "class_type", "union_type":
		t.kind = record
	case "array_type":
		for subrange := range s.m.Node(node.Field("elements")).Operands() {
			t.kind, t.counts = array, append(t.counts, max(0, number(s.m.Node(subrange).Field("count"))))
		}
	}
	return t
}

// element returns what a pointer points to, or one element or row of an array.
func (s *Func) element(t *Type) *Type {
	element := s.typeOf(t.node.Field("baseType"))
	if len(t.counts) < 2 {
		return element
	}
	row := &Type{kind: array, size: element.size, node: t.node, counts: t.counts[1:]}
	for _, count := range row.counts {
		row.size *= count
	}
	return row
}

// members returns the fields and base classes of a record, except those that have no fixed bytes of their own.
func (s *Func) members(t *Type) []member {
	if t.read {
		return t.members
	}
	t.read = true
	for md := range s.m.Node(t.node.Field("elements")).Operands() {
		node := s.m.Node(md)
		tag, flags := node.Field("tag"), string(node.Field("flags"))
		unplaced := func(flag string) bool { return strings.Contains(flags, flag) }
		if tag != "DW_TAG_member" && tag != "DW_TAG_inheritance" || slices.ContainsFunc([]string{"StaticMember", "Virtual"}, unplaced) {
			continue
		}
		m := member{name: node.Field("name").Text(), offset: number(node.Field("offset")) / 8, typ: s.typeOf(node.Field("baseType"))}
		if strings.Contains(flags, "BitField") {
			m.bits = BitRange{int(number(node.Field("offset")) % 8), int(number(node.Field("size")))}
		}
		t.members = append(t.members, m)
	}
	return t.members
}

// holds reports whether a value of an IR type is a whole scalar of type t.
func (s *Func) holds(t *Type, value ir.Type) bool {
	switch {
	case t.kind == pointer || t.kind == reference:
		return value.IsPointer()
	case t.kind == integer && value.IsInt(), t.kind == float && value.IsFloat():
		return int64(s.m.Layout.AllocSize(value).Bytes) == t.size
	}
	return false
}
