package source

import "strconv"

// A Phrase is an expression of the source language.
type Phrase struct {
	Text    string
	Binding Binding

	// An integer has the value of the IR's, read with this signedness. Bits is the width of its type, or 0 if
	// it is no integer. If Untyped, only the width is known, as for a variable that another file defines.
	Bits    int
	Signed  bool
	Untyped bool

	IsLength bool // of a container of C++, and so below 2^(Bits-1)

	typ       *Type
	isObject  bool   // it names the variable that lies at the IR's address, and not the address
	role      role   // of a pointer that a container holds
	container string // which one
	length    string // and how its length is written
	links     *Links // if it is a head
}

// Binding says how tightly a phrase holds together.
type Binding uint8

// The bindings, tightest first.
const (
	Postfix Binding = iota // a name, a call, a field or an element
	Prefix                 // *p
	Product
	Sum
	Loose // a shift or a bitwise operation
)

// Operand returns p's text, in parentheses unless it holds together at least as tightly as asked.
func (p Phrase) Operand(loosest Binding) string {
	if p.Binding > loosest {
		return "(" + p.Text + ")"
	}
	return p.Text
}

// IsPointer reports whether p is a pointer or a reference.
func (p Phrase) IsPointer() bool {
	return p.typ != nil && (p.typ.kind == pointer || p.typ.kind == reference)
}

func typed(text string, binding Binding, t *Type) Phrase {
	p := Phrase{Text: text, Binding: binding, typ: t}
	if t.kind == integer {
		p.Bits, p.Signed, p.Untyped = int(8*t.size), t.signed, t.untyped
	}
	return p
}

// An Addend is a phrase times a constant.
type Addend struct {
	Phrase Phrase
	Scale  int64
}

// Add writes a sum, starting with a positive term if it has one. The result has no type.
func Add(addends []Addend, constant int64) Phrase {
	if len(addends) == 1 && addends[0].Scale == 1 && constant == 0 {
		return addends[0].Phrase
	}
	var added, subtracted string
	put := func(scale int64, text string) {
		if scale > 0 {
			added += " + " + text
		} else {
			subtracted += " - " + text
		}
	}
	for _, a := range addends {
		if size := max(a.Scale, -a.Scale); size == 1 {
			put(a.Scale, a.Phrase.Operand(Product))
		} else {
			put(a.Scale, strconv.FormatInt(size, 10)+" * "+a.Phrase.Operand(Prefix))
		}
	}
	switch {
	case len(addends) == 0:
		return Phrase{Text: strconv.FormatInt(constant, 10), Binding: Prefix}
	case constant != 0:
		put(constant, strconv.FormatInt(max(constant, -constant), 10))
	}
	if added == "" {
		return Phrase{Text: "-" + subtracted[len(" - "):], Binding: Sum}
	}
	return Phrase{Text: added[len(" + "):] + subtracted, Binding: Sum}
}
