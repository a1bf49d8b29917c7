package memory

import (
	"slices"
	"strings"
	"unique"

	"scevscript/engine/internal/ir"
)

// A typeTag is the type-based metadata of an access, as the path from the type of the whole through its members to the
// type accessed, and on through ever more general types to the root. A field "int n" of "struct s" has the path s, int,
// omnipotent char, root. Types go by name, so tags of different modules compare.
type typeTag struct {
	path     []member
	accessed int // the index of the accessed type in path
}

// A member says that the access lies at an offset into a type.
type member struct {
	name   unique.Handle[string]
	offset int64
}

// typesMeet reports whether the language lets two accesses overlap. A missing tag allows anything, and so do the tags of
// different languages.
func typesMeet(a, b *typeTag) bool {
	return a == nil || b == nil || a == b || a.path[len(a.path)-1] != b.path[len(b.path)-1] || a.passes(b) || b.passes(a)
}

// passes reports whether a's path leads through the whole that b is part of, at b's offset.
func (a *typeTag) passes(b *typeTag) bool {
	whole := b.path[0]
	return slices.ContainsFunc(a.path, func(m member) bool {
		return m.name == whole.name && (m.offset == whole.offset || b.accessed == 0)
	})
}

// mayBeOwnedBy reports whether an access may touch the library's errno, a plain int, or its streams, which are FILE
// structures and arrays of char.
func (a *typeTag) mayBeOwnedBy(kind objectKind) bool {
	if a == nil {
		return true
	}
	switch whole := a.path[0].name.Value(); {
	case a.accessed == 0 && len(a.path) <= 2: // char, which is next to the root
		return true
	case kind == errno:
		return whole == "int"
	default:
		return strings.Contains(whole, "FILE")
	}
}

// recentTags keeps the tags that one function has used, which spares most visits to the program's shared table.
type recentTags [8]struct {
	reference ir.Metadata
	tag       *typeTag
}

func (p *pointers) tagOf(program *Program, access ir.Value) *typeTag {
	reference := tagReference(p.f, access)
	if reference == "" {
		return nil
	}
	slot := &p.tags[int(reference[len(reference)-1])%len(p.tags)]
	if slot.reference != reference {
		key := tagKey{p.f.Module, reference}
		tag, known := program.tags.Load(key)
		if !known {
			tag, _ = program.tags.LoadOrStore(key, parseTag(key.module, reference))
		}
		slot.reference, slot.tag = reference, tag.(*typeTag)
	}
	return slot.tag
}

// tagReference returns the !tbaa of v as written.
func tagReference(f *ir.Func, v ir.Value) ir.Metadata {
	_, rest, found := strings.Cut(f.AttachmentText(v), ", !tbaa ")
	if !found || strings.HasPrefix(rest, "!{") {
		return f.Metadata(v, "tbaa")
	}
	reference, _, _ := strings.Cut(rest, ",")
	return ir.Metadata(reference)
}

// parseTag reads !{whole, accessed, offset}. It gives nil for any other format.
func parseTag(m *ir.Module, reference ir.Metadata) *typeTag {
	operands, fields := slices.AppendSeq(make([]ir.Metadata, 0, 4), m.Node(reference).Operands()), make([]ir.Metadata, 0, 16)
	if len(operands) < 3 {
		return nil
	}
	offset, ok := smallInt(operands[2])
	tag := &typeTag{path: make([]member, 0, 4), accessed: -1}
	for t := operands[0]; ok && len(tag.path) < maxTypeDepth; {
		fields = slices.AppendSeq(fields[:0], m.Node(t).Operands())
		if len(fields) == 0 || !strings.HasPrefix(string(fields[0]), `!"`) {
			return nil
		}
		if t == operands[1] && tag.accessed < 0 {
			tag.accessed = len(tag.path)
		}
		if tag.path = append(tag.path, member{unique.Make(fields[0].Text()), offset}); len(fields) > 1 {
			t, offset, ok = memberAt(fields[1:], offset)
		} else if tag.accessed >= 0 {
			return tag
		} else {
			return nil
		}
	}
	return nil
}

// memberAt finds the last member that begins at or before an offset, in a list of types and their offsets.
func memberAt(fields []ir.Metadata, offset int64) (t ir.Metadata, rest int64, ok bool) {
	if len(fields) == 1 {
		return fields[0], offset, true
	}
	for ; len(fields) >= 2; fields = fields[2:] {
		if start, isInt := smallInt(fields[1]); isInt && start <= offset {
			t, rest, ok = fields[0], offset-start, true
		}
	}
	return t, rest, ok
}

func smallInt(md ir.Metadata) (int64, bool) {
	n, ok := md.Int()
	small, fits := n.Int64()
	return small, ok && fits
}
