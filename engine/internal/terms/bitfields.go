package terms

import (
	"slices"

	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/source"
)

// renameBitField names some bits of a load by the bit-field that they are, or gives None.
func (n *namer) renameBitField(e expr.Expr) expr.Expr {
	x := n.x
	unit, bits := n.bitsOf(e)
	if !n.Source.HasNames() || unit == expr.None {
		return expr.None
	}
	phrase, ok := n.spellBits(unit, bits)
	if !ok {
		return expr.None
	}
	// A term needs a leaf of its own, and the instruction that extracts the field gives one.
	load, field := n.loadOf(unit), x.Trunc(e, bits.Width)
	users := []ir.Value{load}
	if n.loop != flow.NoLoop { // the loop may read the same bits again, for another field
		accesses := n.scev.M.Accesses(n.loop)
		users = append(users, slices.DeleteFunc(slices.Clone(accesses[:min(len(accesses), maxTerms)]), func(v ir.Value) bool {
			return v == load || n.f.Op(v) != ir.OpLoad || n.evolution(v) != unit
		})...)
	}
	for i := 0; i < min(len(users), maxTries); i++ {
		v := users[i]
		if value := n.evolution(v); value != expr.None && x.Bits(value) >= bits.Width &&
			(value == x.Resize(field, x.Bits(value), phrase.Signed) || !phrase.Signed && value == x.Resize(e, x.Bits(value), false)) {
			leaf := n.use(holder{Holder: source.Holder{Phrase: phrase}, leaf: x.Unknown(v), value: value})
			if x.Bits(e) == bits.Width {
				return x.Trunc(leaf, bits.Width)
			}
			return x.Resize(x.Trunc(leaf, bits.Width), x.Bits(e), false)
		}
		for use := range n.f.Uses(v) {
			if op := n.f.Op(use.User); (op.IsIntBinary() || op.IsCast()) && n.f.Type(use.User).IsInt() {
				users = append(users, use.User)
			}
		}
	}
	return expr.None
}

// spellSignedField writes an ashr that extends the sign of a bit-field, perhaps after a shl has brought that to the top.
func (n *namer) spellSignedField(v ir.Value) (source.Phrase, bool) {
	f := n.f
	amount := func(shift ir.Value) (int, bool) {
		c, ok := f.Int(f.Arg(shift, 1))
		return int(c.Low64()), ok && c.Sign() >= 0 && c.BitLen() < 16
	}
	down, ok := amount(v)
	unit, up := f.Arg(v, 0), 0
	if f.Op(unit) == ir.OpShl && ok {
		up, ok = amount(unit)
		unit = f.Arg(unit, 0)
	}
	bits := source.BitRange{Shift: down - up, Width: f.Type(v).Bits() - down}
	if e := n.evolution(unit); ok && f.Op(v) == ir.OpAShr && bits.Shift >= 0 && bits.Width > 0 && e != expr.None && n.isLeaf(e) {
		phrase, ok := n.spellBits(e, bits)
		return phrase, ok && phrase.Signed
	}
	return source.Phrase{}, false
}

// spellBits writes the bit-field that is some bits of a leaf which has been read from memory.
func (n *namer) spellBits(unit expr.Expr, bits source.BitRange) (source.Phrase, bool) {
	// Most loads are of none, and the search is costly. Clang gives the load of a bit-field no type.
	if load := n.loadOf(unit); n.f.Op(load) != ir.OpLoad || n.f.Metadata(load, "tbaa") != "" || n.depth > maxFieldDepth {
		return source.Phrase{}, false
	}
	n.field = bits
	defer func() { n.field = source.BitRange{} }()
	return n.spellLeaf(unit)
}

func (n *namer) loadOf(unit expr.Expr) ir.Value {
	if n.x.Kind(unit) == expr.Load {
		return n.scev.Witness(unit)
	}
	return n.instruction(unit)
}

// bitsOf returns the leaf that e is some bits of, and which they are; or None.
func (n *namer) bitsOf(e expr.Expr) (unit expr.Expr, bits source.BitRange) {
	x := n.x
	if unit, bits.Width = e, x.Bits(e); x.Kind(unit) == expr.Trunc {
		unit = x.Arg(unit, 0)
	}
	if x.Kind(unit) == expr.UDiv {
		divisor, constant := x.Unsigned(x.Arg(unit, 1))
		shift, isPower := divisor.Log2()
		if !constant || !isPower {
			return expr.None, bits
		}
		unit, bits.Shift = x.Arg(unit, 0), shift
	}
	if x.Kind(unit) == expr.ZExt {
		unit = x.Arg(unit, 0)
	}
	if bits.Width = min(bits.Width, x.Bits(unit)-bits.Shift); unit == e || !n.isLeaf(unit) || bits.Width <= 0 {
		return expr.None, bits
	}
	return unit, bits
}
