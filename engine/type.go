package engine

import (
	"fmt"
	"strconv"
	"strings"

	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/irtext"
)

// A Type is an IR type. Within a module and its clones, equal types have equal handles.
type Type struct {
	types  *ir.Types
	layout *ir.Layout
	id     ir.Type
}

func (m *Module) typ(id ir.Type) Type {
	if id == 0 {
		return Type{}
	}
	return Type{m.ir.Types, m.ir.Layout, id}
}

// ownType returns the id of t, which must be a type of m.
func (m *Module) ownType(t Type) (ir.Type, error) {
	switch {
	case t.IsZero():
		return 0, errZero("type")
	case t.types != m.ir.Types:
		return 0, fmt.Errorf("the type %s belongs to another module", t)
	}
	return t.id, nil
}

// Type returns a type from its IR text, such as "i32", "double" or "<4 x float>". Among typed pointers, "ptr" is i8*.
func (m *Module) Type(name string) (_ Type, err error) {
	defer guard(&err)
	if name == "ptr" {
		return m.typ(m.ir.PointerTo(ir.I8, 0)), nil
	}
	digits, isInt := strings.CutPrefix(name, "i")
	if bits, err := strconv.Atoi(digits); isInt && err == nil {
		if err := checkWidth(bits); err != nil {
			return Type{}, err
		}
		return m.typ(ir.Int(bits)), nil
	}
	id, err := irtext.ParseType(m.ir, name)
	if err != nil {
		return Type{}, fmt.Errorf("%q is not an integer type or any other: %w", name, err)
	}
	return m.typ(id), nil
}

func checkWidth(bits int) error {
	if bits < 1 || bits > maxBits {
		return fmt.Errorf("a width must be from 1 to %d bits, not %d", maxBits, bits)
	}
	return nil
}

// IsZero reports whether t is no type.
func (t Type) IsZero() bool { return t.id == 0 }

// String returns t as in IR text.
func (t Type) String() string {
	if t.IsZero() {
		return none
	}
	return t.types.String(t.id)
}

// IsInteger reports whether t is a scalar integer.
func (t Type) IsInteger() bool { return t.id.IsInt() }

// IsPointer reports whether t is a scalar pointer, opaque or typed.
func (t Type) IsPointer() bool { return t.id.IsPointer() }

// Bits returns the width of an integer or a float, or of a pointer's offsets; for other types, 0.
func (t Type) Bits() int {
	if t.IsPointer() {
		return t.layout.IndexBits(t.id)
	}
	return t.id.Bits()
}
