package indvars

import (
	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/scev"
)

// exactEverywhere reports whether v's wide copy is exact wherever it is defined, given exact operands.
//
// Bitwise operations, choices and phis commute with either extension, and a right shift with its
// own. Arithmetic commutes when its true result fits the narrow type; a no-wrap flag says that it
// does or that v is poison, which is all that exactness asks.
func (w *widening) exactEverywhere(v ir.Value) bool {
	n := w.node(v)
	if n.exactness == notAsked {
		n.exactness = notEverywhere
		if !mayWrap(w.f.Op(v)) || w.f.Flags(v).Has(noWrapFlag(w.signed)) || w.fitsAt(v, v) {
			n.exactness = everywhere
		}
	}
	return n.exactness == everywhere
}

// exactAt reports whether v's wide copy is exact just before the instruction at. A test between the two
// may rule out wrapping, as in "while (n--) use(n)".
func (w *widening) exactAt(v, at ir.Value) bool {
	if w.exactEverywhere(v) {
		return true
	}
	block := w.f.BlockOf(at)
	return mayWrap(w.f.Op(v)) && block != w.f.BlockOf(v) && w.g.InLoop(w.loopOf(v), block) && w.fitsAt(v, at)
}

func mayWrap(op ir.Op) bool {
	return op == ir.OpTrunc || isArithmetic(op)
}

// fitsAt reports whether the true result of v, arithmetic or a truncation, fits its type at a point.
func (w *widening) fitsAt(v, at ir.Value) bool {
	f := w.f
	switch {
	case f.Op(v) == ir.OpTrunc:
		return w.truncationFits(v, at)
	case w.falls(v):
		return w.a.Fits(ir.OpSub, w.of(f.Arg(v, 0)), w.x.Neg(w.of(f.Arg(v, 1))), false, w.known(at))
	}
	return w.fits(v, w.signed, at)
}

// falls reports whether v adds a negative constant to an unsigned number. Its wide copy subtracts.
func (w *widening) falls(v ir.Value) bool {
	if w.signed || w.f.Op(v) != ir.OpAdd || w.f.Flags(v).Has(ir.NUW) {
		return false
	}
	n, ok := w.f.Int(w.f.Arg(v, 1))
	return ok && n.Sign() < 0
}

func (w *widening) truncationFits(v, at ir.Value) bool {
	if t, ours := w.truncations[v]; ours {
		return t.flag.Has(noWrapFlag(w.signed)) || t.flag != 0 && w.nonNegative(v, at)
	}
	values := w.a.RangeAt(w.of(w.f.Arg(v, 0)), w.known(at))
	return values.View(w.signed).Within(apint.Domain(w.f.Type(v).Bits(), w.signed))
}

// stepsWithoutWrap reports whether next is the increment of a recurrence that does not wrap. The
// last increment may wrap all the same, but the phi never receives that one.
func (w *widening) stepsWithoutWrap(phi, next ir.Value) bool {
	l := w.loopOf(phi)
	if w.g.Header(l) != w.f.BlockOf(phi) || w.f.Op(next) != ir.OpAdd || w.f.Arg(next, 0) != phi {
		return false
	}
	rec := w.of(phi)
	if !w.x.IsAffine(rec, l) || w.x.Step(rec) != w.of(w.f.Arg(next, 1)) {
		return false
	}
	want := scev.NUW
	if w.signed {
		want = scev.NSW
	} else if w.falls(next) {
		want = scev.NoUnderflow
	}
	return w.a.NoWrap(rec).Has(want)
}

// wideFlags returns the flags of the wide copy of v, a binary operation on exact operands. None of them
// makes the wide copy poison unless v is.
func (w *widening) wideFlags(v ir.Value) ir.Flags {
	op, flags := w.f.Op(v), w.f.Flags(v)
	switch exact := w.exactEverywhere(v); {
	case !isArithmetic(op):
		return flags // disjoint and exact speak of bits that the extension only repeats
	case !exact && (op == ir.OpAdd || op == ir.OpSub) && w.wide.Bits() >= w.f.Type(v).Bits()+2:
		return ir.NSW // a carry and a sign fit in the new bits
	case !exact:
		return 0
	case w.falls(v):
		return ir.NSW
	case w.signed:
		return ir.NSW | flags&ir.NUW // sign extension keeps the unsigned order
	}
	return ir.NSW | ir.NUW // operands and result are below half the wide range
}
