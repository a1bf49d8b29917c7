package interp

import (
	"slices"
	"strconv"
	"strings"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/ir"
)

// Value is a scalar, or a vector or aggregate of Parts. Only scalars are ever Poison.
type Value struct {
	Bits   apint.Int // an unsigned integer, an address, or the encoding of a float; 0 if Poison
	parts  *[]Value  // never changed once made
	object *object   // what a pointer was derived from; nil for whatever lies at its address
	Poison bool
}

func poison() Value { return Value{Poison: true} }

func integer(n apint.Int, bits int) Value { return Value{Bits: n.Unsigned(bits)} }

func small(n, bits int) Value { return integer(apint.New(int64(n)), bits) }

func boolean(b bool) Value {
	if b {
		return Value{Bits: apint.New(1)}
	}
	return Value{}
}

func compound(parts ...Value) Value { return Value{parts: &parts} }

func poisonIf(broken bool, v Value) Value {
	if broken {
		return poison()
	}
	return v
}

// Parts returns the elements of a vector or aggregate, and nil for a scalar.
func (v Value) Parts() []Value {
	if v.parts == nil {
		return nil
	}
	return *v.parts
}

// lane returns an element of a vector. A scalar stands for all lanes.
func (v Value) lane(i int) Value {
	if v.parts == nil {
		return v
	}
	return (*v.parts)[i]
}

func (v Value) hasPoison() bool { return v.Poison || slices.ContainsFunc(v.Parts(), Value.hasPoison) }

func (v Value) equal(w Value) bool {
	return v.Poison == w.Poison && v.Bits.Eq(w.Bits) && v.object == w.object &&
		slices.EqualFunc(v.Parts(), w.Parts(), Value.equal)
}

// allows reports whether w may stand in for v: they agree wherever v is not poison.
func (v Value) allows(w Value) bool {
	return v.Poison || !w.Poison && v.Bits.Eq(w.Bits) && slices.EqualFunc(v.Parts(), w.Parts(), Value.allows)
}

// String returns the bits as an unsigned number, or "poison".
func (v Value) String() string {
	switch {
	case v.Poison:
		return "poison"
	case v.parts == nil:
		return v.Bits.String()
	}
	return "{" + list(v.Parts()) + "}"
}

// FormatNumber spells the bits of a scalar: a float as one, and an integer as signed unless it has one bit.
func FormatNumber(n apint.Int, t ir.Type) string {
	switch {
	case t.IsFloat():
		text := strconv.FormatFloat(Value{Bits: n}.Float(t.Bits()), 'g', -1, 64)
		if !strings.ContainsAny(text, ".eIN") {
			text += ".0"
		}
		return text
	case t.IsInt():
		n = n.Wrap(t.Bits(), t != ir.I1)
	}
	return n.String()
}

func list(values []Value) string {
	texts := make([]string, len(values))
	for i, v := range values {
		texts[i] = v.String()
	}
	return strings.Join(texts, ", ")
}

func isCompound(t ir.Type) bool { return t.IsVector() || t.IsAggregate() }

func (m *Machine) numParts(t ir.Type) int {
	if t.Kind() == ir.KindStruct {
		return len(m.module.Types.Fields(t))
	}
	return int(m.module.Types.Len(t))
}

func (m *Machine) partType(t ir.Type, i int) ir.Type {
	if t.Kind() == ir.KindStruct {
		return m.module.Types.Fields(t)[i]
	}
	return m.module.Types.Elem(t)
}

// fill builds a value of type t from one call of leaf for each scalar in it.
func (m *Machine) fill(t ir.Type, leaf func(ir.Type) Value) Value {
	if !isCompound(t) {
		return leaf(t)
	}
	parts := make([]Value, m.numParts(t))
	for i := range parts {
		parts[i] = m.fill(m.partType(t, i), leaf)
	}
	return compound(parts...)
}

// width returns the bits of a scalar type, or of one lane of a vector.
func (m *Machine) width(t ir.Type) int {
	if t = m.module.Types.Scalar(t); t.IsPointer() {
		return m.module.Layout.PointerBits(t)
	}
	return t.Bits()
}

// supports reports whether a Value can have type t.
func (m *Machine) supports(t ir.Type) bool { return m.countScalars(t) <= maxParts }

// countScalars returns more than maxParts for a type that is too large, scalable or exotic.
func (m *Machine) countScalars(t ir.Type) int {
	types := m.module.Types
	switch t.Kind() {
	case ir.KindInt, ir.KindPointer, ir.KindTypedPointer, ir.KindVoid, ir.KindMetadata:
		return 1
	case ir.KindFloat:
		if t == ir.Float || t == ir.Double {
			return 1
		}
	case ir.KindVector, ir.KindArray:
		if !types.IsScalable(t) && types.Len(t) <= maxParts {
			return min(1+int(types.Len(t))*m.countScalars(types.Elem(t)), maxParts+1)
		}
	case ir.KindStruct:
		count := 1
		for _, field := range types.Fields(t) {
			if count += m.countScalars(field); count > maxParts {
				break
			}
		}
		return count
	default:
	}
	return maxParts + 1
}

// arbitrary returns the scalar that stands for undef.
func (m *Machine) arbitrary(t ir.Type) Value {
	bits := m.width(t)
	ones := apint.MaxUnsigned((bits + 7) &^ 7).Div(apint.New(0xff))
	return integer(ones.Mul(apint.New(int64(m.filler))), bits)
}

func (m *Machine) freeze(v Value, t ir.Type) Value {
	switch {
	case v.Poison:
		return m.arbitrary(t)
	case !v.hasPoison():
		return v
	}
	parts := slices.Clone(v.Parts())
	for i := range parts {
		parts[i] = m.freeze(parts[i], m.partType(t, i))
	}
	return compound(parts...)
}

// replaced returns v with the part at a path of indices replaced.
func replaced(v Value, path []uint32, part Value) Value {
	if len(path) == 0 {
		return part
	}
	parts := slices.Clone(v.Parts())
	parts[path[0]] = replaced(parts[path[0]], path[1:], part)
	return compound(parts...)
}
