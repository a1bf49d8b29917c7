package source

import (
	"slices"
	"strings"

	"scevscript/engine/internal/ir"
)

// An Offset is a number of bytes: a constant, and integers that are each scaled by one.
type Offset struct {
	Constant int64
	Addends  []Addend
}

// split takes from o a subscript for elements of a size, and leaves an offset within one element.
func (o Offset) split(size int64) (subscript Phrase, rest Offset) {
	var addends []Addend
	for _, a := range o.Addends {
		if a.Scale%size == 0 {
			addends = append(addends, Addend{a.Phrase, a.Scale / size})
		} else {
			rest.Addends = append(rest.Addends, a)
		}
	}
	rest.Constant = (o.Constant%size + size) % size
	return Add(addends, (o.Constant-rest.Constant)/size), rest
}

func (o Offset) isZero() bool { return o.Constant == 0 && len(o.Addends) == 0 }

// A place is an object in the source: a phrase, or what a phrase points to.
type place struct {
	Phrase
	behind   bool // the object is *Phrase
	language language
	implicit func(member string) bool // whether a member of *this may be written without it
}

// placeOf returns the place that a phrase is. In a lambda the members of a captured this are written in full, since the
// function around it may hide them.
func (sc *Scope) placeOf(base Phrase) place {
	ofCapturedThis := base.IsPointer() && !isClosure(sc.element(base.typ)) && isClosure(sc.typeOf(sc.owner()))
	return place{Phrase: base, language: sc.language, implicit: func(name string) bool { return !ofCapturedThis && !sc.declares(name) }}
}

func (p place) object() Phrase {
	if p.behind {
		return Phrase{Text: "*" + p.Operand(Prefix), Binding: Prefix}
	}
	return p.Phrase
}

func (p place) member(name string) string {
	switch {
	case p.language == rust:
		return p.Operand(Postfix) + "." + strings.TrimPrefix(name, "__") // a tuple's fields are __0 and so on
	case p.behind && p.Text == "this" && p.language == cpp && p.implicit(name):
		return name
	case p.behind:
		return p.Operand(Postfix) + "->" + name
	}
	return p.Operand(Postfix) + "." + name
}

func (p place) to(text string) place {
	p.Phrase, p.behind = Phrase{Text: text}, false
	return p
}

// A walk looks for a scalar within an object, by the object's type.
type walk struct {
	*Func
	want  ir.Type  // of the scalar; none to stop at the first array, or else at the scalar
	bits  BitRange // of that scalar, if it is a bit-field that is looked for
	steps int
	whole bool // it stops at the first standard container

	container *place // the outermost standard container that it has entered
	layout    layout
	field     string // the last that it has entered
}

// Read writes the scalar of a type that lies at an offset from a pointer. For no type, it writes the address.
func (sc *Scope) Read(base Phrase, offset Offset, t ir.Type) (Phrase, bool) {
	return sc.ReadBits(base, offset, t, BitRange{})
}

// ReadBits is Read for the bit-field that is exactly some bits of the integer there.
func (sc *Scope) ReadBits(base Phrase, offset Offset, t ir.Type, bits BitRange) (Phrase, bool) {
	if base.typ == nil || bits.Width > 0 && sc.m.Layout.BigEndian {
		return Phrase{}, false
	}
	w := walk{Func: sc.Func, want: t, bits: bits}
	at := sc.placeOf(base)
	if base.isObject {
		return w.descend(at, base.typ, offset)
	}
	if !base.IsPointer() || base.role == end || base.role == head {
		return Phrase{}, false
	}
	target := sc.element(base.typ)
	if at.behind = base.typ.kind == pointer; base.role != first && (target.kind != array || target.size == 0 || !at.behind) {
		// An offset past the end of a struct is in its last member, if that is an array of no fixed size.
		if found, ok := w.descend(at, target, offset); ok && (target.kind != record || target.size == 0 || len(offset.Addends) == 0 ||
			slices.ContainsFunc(offset.Addends, func(a Addend) bool { return a.Scale%target.size != 0 })) {
			return found, true
		}
	}
	if target.size == 0 || !at.behind {
		return Phrase{}, false
	}
	subscript, rest := offset.split(target.size)
	indexed := base.Operand(Postfix)
	if base.role == first {
		indexed = base.container
	}
	w = walk{Func: sc.Func, want: t, bits: bits}
	return w.descend(at.to(indexed+"["+subscript.Text+"]"), target, rest)
}

// StrLen writes the length of the string that a pointer leads to. A struct has the address of its first member.
// It is "" where the function has given the name strlen to something else.
func (sc *Scope) StrLen(pointer Phrase) string {
	if sc.declares("strlen") {
		return ""
	}
	if pointer.IsPointer() && sc.language != rust {
		if target := sc.element(pointer.typ); target.kind != opaque && (target.kind != integer || target.size != 1) {
			first, ok := sc.Read(pointer, Offset{}, ir.I8)
			if array, indexed := strings.CutSuffix(first.Text, "[0]"); ok && indexed {
				return "strlen(" + array + ")"
			} else if pointer.typ.kind == reference {
				return "strlen((const char *)&" + pointer.Operand(Prefix) + ")"
			}
			return "strlen((const char *)" + pointer.Operand(Prefix) + ")"
		}
	}
	return "strlen(" + pointer.Text + ")"
}

// Container writes the standard container that holds the byte at an offset from a pointer.
func (sc *Scope) Container(base Phrase, offset int64) (Phrase, bool) {
	if base.typ == nil || !base.isObject && (!base.IsPointer() || base.role != noRole) {
		return Phrase{}, false
	}
	w, t := walk{Func: sc.Func, want: ir.I1, whole: true}, base.typ
	at := sc.placeOf(base)
	if !base.isObject {
		at.behind, t = t.kind == pointer && sc.language != rust, sc.element(t)
	}
	found, ok := w.descend(at, t, Offset{Constant: offset})
	return found, ok && found.Bits == 0
}

func (w *walk) descend(at place, t *Type, offset Offset) (Phrase, bool) {
	if w.steps++; w.steps > maxSearch || offset.Constant < 0 && t.kind != array {
		return Phrase{}, false
	}
	switch t.kind {
	case record:
		return w.inRecord(at, t, offset)
	case array:
		if w.want == ir.Void && offset.isZero() && w.container == nil {
			return at.object(), true
		}
		element := w.element(t)
		if element.size <= 0 {
			return Phrase{}, false
		}
		subscript, rest := offset.split(element.size)
		return w.descend(at.to(at.object().Operand(Postfix)+"["+subscript.Text+"]"), element, rest)
	}
	object := at.object()
	switch {
	case !offset.isZero() || w.bits.Width > 0:
	case w.want == ir.Void && w.container == nil:
		return Phrase{Text: "&" + object.Operand(Prefix), Binding: Prefix}, true
	case !w.holds(t, w.want):
	case w.container != nil:
		return w.layout.phrase(*w.container, w.field, t)
	default:
		return typed(object.Text, object.Binding, t), true
	}
	return Phrase{}, false
}

// inRecord tries the members that hold the offset. Those of a union are all the same bytes, so any will do.
func (w *walk) inRecord(at place, t *Type, offset Offset) (Phrase, bool) {
	if l, ok := w.layoutOf(t); ok && w.whole {
		return at.object(), true
	} else if ok && w.container == nil {
		w.container, w.layout = &at, l
		defer func() { w.container = nil }()
	}
	members := w.members(t)
	for i, m := range members {
		if m.bits.Width > 0 {
			if w.isBitField(m, offset) {
				return Phrase{Text: at.member(m.name), Bits: m.bits.Width, Signed: m.typ.signed}, true
			}
			continue
		}
		open := m.typ.kind == array && i == len(members)-1 && m.typ.counts[0] <= 1
		if offset.Constant < m.offset || offset.Constant >= m.offset+m.typ.size && !open {
			continue
		}
		inner := at
		if m.name != "" {
			if w.container == nil && w.language == cpp && isReserved(m.name) {
				continue
			}
			inner, w.field = at.to(at.member(m.name)), m.name
			if isClosure(t) {
				var named bool
				if inner, named = at.captured(m); !named {
					continue
				}
			}
		}
		if found, ok := w.descend(inner, m.typ, Offset{offset.Constant - m.offset, offset.Addends}); ok {
			return found, true
		}
	}
	return Phrase{}, false
}

// isBitField reports whether a member is the bit-field that is looked for.
func (w *walk) isBitField(m member, offset Offset) bool {
	return m.bits.Width == w.bits.Width && 8*m.offset+int64(m.bits.Shift) == 8*offset.Constant+int64(w.bits.Shift) &&
		len(offset.Addends) == 0 && m.name != "" && m.typ.kind == integer && w.container == nil && (w.language != cpp || !isReserved(m.name))
}

// isReserved reports whether a name is one of a C++ library's own, which a user cannot write.
func isReserved(name string) bool {
	return strings.HasPrefix(name, "_M_") || strings.HasPrefix(name, "__")
}
