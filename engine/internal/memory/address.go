package memory

import (
	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/ir"
)

// A span is the bytes from lo up to but not including hi, counted from some pointer. An end that is unknown is infinite.
type span struct{ lo, hi int64 }

// infinite is beyond every offset that is tracked, and two of them add without overflow.
const infinite = 1 << 61

func anywhere() span { return span{-infinite, infinite} }

func onwards() span { return span{0, infinite} }

func (s span) overlaps(t span) bool { return s.lo < t.hi && t.lo < s.hi }

// shifted returns s for a pointer that has moved by any amount from least to most.
func (s span) shifted(least, most int64) span {
	moved := span{min(s.lo+least, infinite/2), max(s.hi+most, -infinite/2)}
	if s.lo == -infinite || least == -infinite || moved.lo < -infinite/2 {
		moved.lo = -infinite
	}
	if s.hi == infinite || most == infinite || moved.hi > infinite/2 {
		moved.hi = infinite
	}
	return moved
}

// An offset says that a pointer lies from least to most bytes beyond base.
type offset struct {
	base        ir.Value
	least, most int64
}

// split takes a pointer apart three times: over the constant steps before it, over one variable step as well, and over all
// steps. The first tells two fields of a[i] apart, the second a[i].b[j] from a[i].n, and the third s->b[j][k] from s->n.
func (p *pointers) split(pointer ir.Value) (near, middle, far offset) {
	f := p.f
	far = offset{base: f.StripPointerCasts(pointer)}
	near, middle = far, far
	// Offsets below this cannot wrap round to meet each other.
	limit := int64(1) << (min(f.Module.Layout.IndexBits(f.Type(pointer)), 60) - 2)
	moved, variable := span{}, 0
	for steps := 0; steps < maxSteps && f.Op(far.base) == ir.OpGEP; steps++ {
		least, most := p.reach(far.base)
		if moved = moved.shifted(least, most); least != most {
			variable++
		}
		if moved.lo < -limit {
			moved.lo = -infinite
		}
		if moved.hi > limit {
			moved.hi = infinite
		}
		if !f.Flags(far.base).Has(ir.NUSW) && (moved.lo == -infinite || moved.hi == infinite) {
			moved = anywhere()
		}
		if far = (offset{f.StripPointerCasts(f.Arg(far.base, 0)), moved.lo, moved.hi}); far.least == far.most {
			near = far
		}
		if variable <= 1 {
			middle = far
		}
	}
	return near, middle, far
}

// reach bounds the bytes by which a getelementptr moves its base.
func (p *pointers) reach(gep ir.Value) (least, most int64) {
	f := p.f
	bits, exact := f.Module.Layout.IndexBits(f.Type(gep)), f.Flags(gep).Has(ir.NUSW)
	var buffer [4]ir.GEPTerm
	constant, terms := f.DecomposeGEP(gep, buffer[:0])
	total := apint.Point(constant)
	for _, term := range terms {
		if term.Scalable || f.Type(term.Index).Bits() > bits {
			return -infinite, infinite
		}
		total = total.Add(signedBounds(f, term.Index, maxDepth).Scale(apint.FromUint64(term.Scale)))
	}
	if !exact && !total.Within(apint.Domain(bits, true)) {
		return -infinite, infinite
	}
	if exact && f.Flags(gep).Has(ir.NUW) {
		total.Lo = apint.Max(total.Lo, apint.Int{})
	}
	least, most = -infinite, infinite
	if n, ok := total.Lo.Int64(); ok && n > -infinite/2 {
		least = min(n, infinite/2)
	}
	if n, ok := total.Hi.Int64(); ok && n < infinite/2 {
		most = max(n, -infinite/2)
	}
	return least, most
}

// A Location is the memory that one access, or one effect of a call, may touch.
type Location struct {
	kind              objectKind
	object            ir.Value   // none for what a callee reaches by itself
	global            *ir.Global // of a variable
	since             ir.Value   // escapes up to this value can have led to it
	near, middle, far place
	tag               *typeTag
	access            ir.Value // the instruction whose scopes apply, or none
}

// A place is a span from a base, which is none for the location's global variable.
type place struct {
	base ir.Value
	span
}

func (a *Location) sameObject(b *Location) bool {
	return a.object != 0 && a.object == b.object || a.global != nil && a.global == b.global
}

// Around returns the whole object that a pointer leads to.
func (m *Function) Around(pointer ir.Value) Location { return m.through(pointer, anywhere()) }

// Bytes returns the location of size bytes at a pointer, whatever their type.
func (m *Function) Bytes(pointer ir.Value, size int64) Location {
	return m.through(pointer, span{0, min(size, infinite)})
}

// Onwards returns the bytes from a pointer to the end of its object, as a string function may read them.
func (m *Function) Onwards(pointer ir.Value) Location { return m.through(pointer, onwards()) }

// Of returns the location of a load, a store or an atomic operation.
func (m *Function) Of(access ir.Value) Location {
	pointer, t := m.f.Access(access)
	loc := m.through(pointer, spanOf(m.f, t))
	loc.tag, loc.access = m.tagOf(m.view.program, access), access
	return loc
}

func spanOf(f *ir.Func, t ir.Type) span {
	if size := f.Module.Layout.StoreSize(t); !size.Scalable && size.Bytes < infinite/2 {
		return span{0, int64(size.Bytes)}
	}
	return onwards()
}

func (m *Function) through(pointer ir.Value, bytes span) Location {
	at := m.addressOf(pointer)
	loc := Location{
		kind: at.kind, object: at.object, since: at.object,
		near: place{at.near.base, bytes.shifted(at.near.least, at.near.most)},
		far:  place{at.far.base, bytes.shifted(at.far.least, at.far.most)},
	}
	if at.middle.base != at.far.base {
		loc.middle = place{at.middle.base, bytes.shifted(at.middle.least, at.middle.most)}
	}
	if at.kind == variable {
		loc.global = m.view.canonical(m.f.GlobalOf(at.object))
		if loc.far.base == at.object {
			loc.far.base = 0
		}
	}
	return loc
}

// A store is what is remembered of one, since every read in its loop asks about it.
type store struct {
	Location
	pointer ir.Value // a pass may replace it
}

func (m *Function) ofStore(v ir.Value) *Location {
	if i, pointer := m.value(v).store, m.f.Arg(v, 1); i == 0 || m.stores[i-1].pointer != pointer {
		m.stores = append(m.stores, store{m.Of(v), pointer})
		m.value(v).store = int32(len(m.stores))
	}
	return &m.stores[m.values[v].store-1].Location
}

// An address is what is remembered of a pointer.
type address struct {
	kind              objectKind
	object            ir.Value
	near, middle, far offset
}

func (m *Function) addressOf(pointer ir.Value) *address {
	state := m.value(pointer)
	if state.address == 0 {
		at := address{object: m.object(pointer)}
		at.kind = m.kindOf(at.object)
		at.near, at.middle, at.far = m.split(pointer)
		m.addresses = append(m.addresses, at)
		state.address = int32(len(m.addresses))
	}
	return &m.addresses[state.address-1]
}
