package expr

import (
	"cmp"

	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// An entry leaf stands for a value that no instruction before its loop computes. It behaves like an instruction on the edge
// into the loop: it keeps the value that it had when the loop was last entered, exists wherever the header dominates, is
// invariant in the loop and varies in the loop around it. It has no operands, so no rewrite can move it in time.
type entry struct {
	loop    flow.Loop
	address Expr     // of a Load or a StrLen
	value   ir.Value // of a Hoisted
}

// Load returns what a load of type t from an address, which is invariant in l, reads on entering l. It is poison if that
// memory cannot be read.
func (x *Arena) Load(address Expr, t ir.Type, l flow.Loop) Expr {
	return x.entryLeaf(Load, t, entry{loop: l, address: address})
}

// StrLen returns the length of the C string at an address on entering l. It is poison if there is no terminator.
func (x *Arena) StrLen(address Expr, l flow.Loop) Expr {
	return x.entryLeaf(StrLen, ir.Int(x.Bits(address)), entry{loop: l, address: address})
}

// Hoisted returns the one value that the instruction v, inside l, gives whenever it runs during an entry of l.
func (x *Arena) Hoisted(v ir.Value, l flow.Loop) Expr {
	return x.entryLeaf(Hoisted, x.f.Type(v), entry{loop: l, value: v})
}

func (x *Arena) entryLeaf(kind Kind, t ir.Type, at entry) Expr {
	index, known := x.entryIndex[at]
	if !known {
		if x.entryIndex == nil {
			x.entryIndex = map[entry]uint32{}
		}
		index = uint32(len(x.entries))
		x.entries, x.entryIndex[at] = append(x.entries, at), index
	}
	bits := t.Bits()
	if t.IsPointer() {
		bits = x.f.Module.Layout.IndexBits(t)
	}
	return x.intern(kind, t, bits, index)
}

func (x *Arena) entryOf(e Expr) entry {
	if n := &x.nodes[e]; n.kind.IsEntry() {
		return x.entries[n.aux]
	}
	return entry{}
}

// HasEntries reports whether any entry leaf has been made.
func (x *Arena) HasEntries() bool { return len(x.entries) > 0 }

// EntryOf returns the loop on whose entry an entry leaf is taken, or none for another kind.
func (x *Arena) EntryOf(e Expr) flow.Loop { return x.entryOf(e).loop }

// Address returns the pointer that a Load or a StrLen reads through, or None for another kind.
func (x *Arena) Address(e Expr) Expr { return x.entryOf(e).address }

// Instruction returns the instruction that a Hoisted stands for, or none for another kind.
func (x *Arena) Instruction(e Expr) ir.Value { return x.entryOf(e).value }

// Entries calls visit for each entry leaf in e or in their addresses, those that another needs first. It may repeat one.
func (x *Arena) Entries(e Expr, visit func(leaf Expr)) {
	x.Any(e, func(part Expr) bool {
		if x.Kind(part).IsEntry() {
			if address := x.Address(part); address != None {
				x.Entries(address, visit)
			}
			visit(part)
		}
		return false
	})
}

// Has reports whether e, or an address in it, has a part of the given kind.
func (x *Arena) Has(e Expr, kind Kind) bool {
	return x.Any(e, func(part Expr) bool {
		return x.Kind(part) == kind || x.Address(part) != None && x.Has(x.Address(part), kind)
	})
}

func (x *Arena) compareEntries(a, b Expr) int {
	p, q := x.entryOf(a), x.entryOf(b)
	if order := cmp.Or(cmp.Compare(p.loop, q.loop), cmp.Compare(x.g.Position(p.value), x.g.Position(q.value))); order != 0 {
		return order
	}
	return cmp.Or(x.Compare(p.address, q.address), cmp.Compare(x.typeText(a), x.typeText(b)))
}

// importEntry is Import for an entry leaf, whose loop is l in this arena.
func (x *Arena) importEntry(from *Arena, e Expr, l flow.Loop, done map[Expr]Expr) Expr {
	switch v := from.Instruction(e); {
	case v != 0 && x.f.Erased(v):
		return None
	case v != 0 && !x.g.InLoop(l, x.f.BlockOf(v)):
		return x.Unknown(v)
	case v != 0:
		return x.Hoisted(v, l)
	}
	address := x.importPart(from, from.Address(e), done)
	if address == None {
		return None
	}
	return x.entryLeaf(from.Kind(e), from.Type(e), entry{loop: l, address: address})
}

func (p *printer) entry(e Expr) {
	x := p.x
	switch p.text(x.Kind(e).String(), "("); x.Kind(e) {
	case Hoisted:
		p.text(x.leafText(x.Instruction(e)))
	case Load:
		p.text(x.typeText(e), ", ")
		fallthrough
	default:
		p.operand(x.Address(e))
	}
	p.text(")<", x.f.BlockRef(x.g.Header(x.EntryOf(e))), ">")
}
