package memory

import (
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// oneIteration stands in for a loop where two accesses see the same instance of every value that both use.
const oneIteration = ^flow.Loop(0)

// overlap reports whether two locations may share a byte in any iterations of one run of a loop.
func (m *Function) overlap(a, b *Location, across flow.Loop, written bool) bool {
	if a.kind == everything || b.kind == everything {
		return true
	}
	if a.kind == hidden || b.kind == hidden {
		return a.kind >= hidden && b.kind >= hidden
	}
	// Offsets from one pointer come first: where they prove an overlap, the program means it, whatever its types say.
	if m.sameBase(a, b, a.near.base, b.near.base, across) && a.near.base != 0 {
		if !a.near.overlaps(b.near.span) {
			return false
		}
		if a.near.hi-a.near.lo <= maxScalar && b.near.hi-b.near.lo <= maxScalar {
			return true
		}
	}
	switch {
	case m.sameBase(a, b, a.far.base, b.far.base, across) && !a.far.overlaps(b.far.span):
	case !typesMeet(a.tag, b.tag):
	case m.apart(a.near, b.middle, across), m.apart(a.middle, b.near, across), m.apart(a.middle, b.middle, across):
	case (a.kind == errno || a.kind == streams) && !b.mayBeOwnedBy(a.kind):
	case (b.kind == errno || b.kind == streams) && !a.mayBeOwnedBy(b.kind):
	case m.separate(*a, *b, written):
	case a.access != 0 && b.access != 0 && m.scopesExclude(a.access, b.access, across):
	default:
		return true
	}
	return false
}

// apart reports whether two places lie at different offsets from one pointer.
func (m *Function) apart(a, b place, across flow.Loop) bool {
	return a.base != 0 && b.base != 0 && !a.overlaps(b.span) && m.sameBase(nil, nil, a.base, b.base, across)
}

// maxScalar is the size of the largest value that programs read as another type.
const maxScalar = 16

func (a *Location) mayBeOwnedBy(kind objectKind) bool {
	const intSize = 4
	if size := a.near.hi - a.near.lo; kind == errno && a.near.base != 0 && size > intSize && size <= maxScalar {
		return false
	}
	return a.tag.mayBeOwnedBy(kind)
}

// sameBase reports whether x, a base of a, and y, a base of b, are one pointer whenever they are used.
func (m *Function) sameBase(a, b *Location, x, y ir.Value, across flow.Loop) bool {
	switch {
	case x == 0 || y == 0:
		return x == y && a.global != nil && a.global == b.global
	case across == oneIteration:
		return x == y
	}
	return m.congruent(x, y, across, maxDepth) && m.Invariant(x, across)
}

// congruent reports whether y is x, or is computed in l in the same way. If x does not change in l, the two are equal.
func (m *Function) congruent(x, y ir.Value, l flow.Loop, depth int) bool {
	f := m.f
	if x == y {
		return true
	}
	if op := f.Op(x); depth == 0 || l == flow.NoLoop || op != f.Op(y) || f.Type(x) != f.Type(y) || f.Flags(x) != f.Flags(y) ||
		len(f.Args(x)) != len(f.Args(y)) || !m.g.InLoop(l, m.g.BlockOf(x)) || !m.g.InLoop(l, m.g.BlockOf(y)) {
		return false
	}
	switch op := f.Op(x); {
	case op == ir.OpLoad && tagReference(f, x) == tagReference(f, y):
	case op == ir.OpGEP && f.SourceType(x) == f.SourceType(y):
	case op.IsCast(), op.IsIntBinary():
	default:
		return false
	}
	for i, operand := range f.Args(x) {
		if !m.congruent(operand, f.Arg(y, i), l, depth-1) {
			return false
		}
	}
	return true
}

// MayAlias reports whether two locations may share a byte in any iterations of one run of l, or for NoLoop in one call of
// the function. Unless written says that one of them is written, noalias proves nothing.
func (m *Function) MayAlias(a, b Location, l flow.Loop, written bool) bool {
	return m.overlap(&a, &b, l, written)
}

// MayAliasAtOnce is MayAlias within one iteration of all loops around both.
func (m *Function) MayAliasAtOnce(a, b Location, written bool) bool {
	return m.overlap(&a, &b, oneIteration, written)
}

// SameAddress reports whether two pointers are equal throughout one run of l.
func (m *Function) SameAddress(p, q ir.Value, l flow.Loop) bool {
	a, b := m.addressOf(p).near, m.addressOf(q).near
	return a.least == b.least && m.congruent(a.base, b.base, l, maxDepth) && m.Invariant(a.base, l)
}

// Distance returns q - p, if constant steps lead to both from the same pointer.
func (m *Function) Distance(p, q ir.Value) (int64, bool) {
	a, b := m.addressOf(p).near, m.addressOf(q).near
	return b.least - a.least, a.base == b.base
}

// MayWrite reports whether an instruction may write or free a location, in any iterations of one run of l.
func (m *Function) MayWrite(in ir.Value, loc Location, l flow.Loop) bool {
	return m.affects(in, &loc, l, writes|frees)
}

// MayRead reports whether an instruction may read a location that is written, in any iterations of one run of l.
func (m *Function) MayRead(in ir.Value, loc Location, l flow.Loop) bool {
	return m.affects(in, &loc, l, reads)
}

func (m *Function) affects(in ir.Value, loc *Location, across flow.Loop, how mode) bool {
	if m.f.Op(in) == ir.OpStore && IsPlain(m.f, in) && !leadsNowhere(m.f, m.f.Arg(in, 1)) { // by far the commonest
		return how&writes != 0 && m.overlap(loc, m.ofStore(in), across, true)
	}
	return m.touches(in, how, func(other Location, _ effect) bool { return m.overlap(loc, &other, across, true) })
}

// isConstant reports whether nothing writes a location while the function runs.
func (m *Function) isConstant(loc *Location) bool {
	switch {
	case loc.kind == variable:
		return loc.global.Constant || m.view.usage(loc.global).unwritten
	case loc.kind == restricted && m.f.ValueAttrs(loc.object).Has(ir.NoWrite) && !m.f.IsCoroutine():
		return true
	}
	return m.f.Op(loc.access) == ir.OpLoad && m.f.Metadata(loc.access, "invariant.load") != ""
}

// Dereferenceable reports whether size bytes at a pointer can be read wherever in the function the pointer exists.
func (m *Function) Dereferenceable(pointer ir.Value, size int64) bool {
	at := m.addressOf(pointer).near
	return at.least >= 0 && size >= 0 && at.least+size <= m.Extent(at.base)
}

// Extent returns how many bytes from v on can be read throughout the function: those of a global variable, of a stack slot
// that is never ended, or of a parameter that says so. A sanitizer would report such a read, so under one there are none.
func (m *Function) Extent(v ir.Value) int64 {
	f := m.f
	if f.Attrs().Has(ir.Sanitized) {
		return 0
	}
	if f.Op(v) == ir.OpParam && !f.IsCoroutine() {
		return int64(min(f.ValueAttrs(v).Dereferenceable, infinite))
	}
	// Reading a slot outside its lifetime gives poison, but a slot that is made in a loop may be gone altogether.
	if size, ok := f.ObjectSize(v); ok && (f.IsConst(v) || f.BlockOf(v) == f.Entry()) {
		if n, small := size.Int64(); small {
			return n
		}
	}
	return 0
}
