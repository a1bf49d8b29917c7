package ir

import (
	"math/bits"
	"slices"
)

// Layout answers questions about sizes and addresses under a module's data layout string.
type Layout struct {
	Text         string // the string itself
	BigEndian    bool
	NativeInts   []int // the widths of the target's integer registers; may be empty
	AllocaSpace  int
	ProgramSpace int
	GlobalSpace  int

	types                 *Types
	pointers              map[int]pointerSpec
	defaultPointer        pointerSpec
	ints, floats, vectors []alignSpec // ascending by width
	aggregateAlign        uint64
	nonIntegral           []int
}

type pointerSpec struct {
	bits, indexBits int
	align           uint64
}

type alignSpec struct {
	bits  int
	align uint64
}

// Size is a number of bytes, to be multiplied by vscale if Scalable.
type Size struct {
	Bytes    uint64
	Scalable bool
}

// extent is all that the layout says about one type.
type extent struct {
	sized, scalable bool
	bits            uint64
	store           uint64
	align           uint64
	offsets         []uint64
}

func (l *Layout) pointer(t Type) pointerSpec {
	if t != Ptr && len(l.pointers) > 0 {
		if spec, ok := l.pointers[l.types.AddrSpace(t)]; ok {
			return spec
		}
	}
	return l.defaultPointer
}

// PointerBits returns the width of the pointer type t.
func (l *Layout) PointerBits(t Type) int { return l.pointer(t).bits }

// IndexBits returns the width in which offsets from the pointer type t are computed.
func (l *Layout) IndexBits(t Type) int { return l.pointer(t).indexBits }

// IsNonIntegral reports whether t is a pointer that must not be turned into an integer or made of one.
func (l *Layout) IsNonIntegral(t Type) bool {
	return len(l.nonIntegral) > 0 && slices.Contains(l.nonIntegral, l.types.AddrSpace(t))
}

// IsNativeInt reports whether the target has integer registers of the given width.
func (l *Layout) IsNativeInt(bits int) bool { return slices.Contains(l.NativeInts, bits) }

// IsSized reports whether t has a size. The sizes of a type without one are 0.
func (l *Layout) IsSized(t Type) bool { return t.IsInt() || l.extent(t).sized }

// SizeInBits returns the bits in a value of type t, per unit of vscale if it is scalable.
func (l *Layout) SizeInBits(t Type) uint64 { return l.extent(t).bits }

// StoreSize returns how many bytes a load or store of t touches.
func (l *Layout) StoreSize(t Type) Size {
	e := l.extent(t)
	return Size{e.store, e.scalable}
}

// AllocSize returns the distance between neighbours in an array of t.
func (l *Layout) AllocSize(t Type) Size {
	e := l.extent(t)
	return Size{roundUp(e.store, e.align), e.scalable}
}

// Align returns the ABI alignment of t in bytes.
func (l *Layout) Align(t Type) uint64 { return l.extent(t).align }

// FieldOffset returns where field i of the sized struct t begins.
func (l *Layout) FieldOffset(t Type, i int) Size {
	e := l.extent(t)
	return Size{e.offsets[i], e.scalable}
}

func (l *Layout) extent(t Type) extent {
	switch t.Kind() {
	case KindInt:
		return scalarExtent(uint64(t.Bits()), l.intAlign(t.Bits()))
	case KindFloat:
		return scalarExtent(uint64(t.Bits()), exactAlign(l.floats, uint64(t.Bits())))
	case KindMachine:
		return scalarExtent(uint64(t.Bits()), min(64, uint64(t.Bits()/8)))
	case KindPointer, KindTypedPointer:
		spec := l.pointer(t)
		return scalarExtent(uint64(spec.bits), spec.align)
	case KindVector, KindArray, KindStruct:
		cache := &l.types.info(t).extent
		e := cache.Load()
		if e == nil {
			e = l.compoundExtent(t)
			cache.Store(e)
		}
		return *e
	}
	return extent{align: 1}
}

func scalarExtent(bits, align uint64) extent {
	return extent{sized: true, bits: bits, store: (bits + 7) / 8, align: align}
}

func (l *Layout) compoundExtent(t Type) *extent {
	info := l.types.info(t)
	switch t.Kind() {
	case KindVector:
		width := info.count * l.SizeInBits(info.elem)
		e := scalarExtent(width, exactAlign(l.vectors, width))
		e.scalable = info.mark
		return &e
	case KindArray:
		e := l.extent(info.elem)
		size := info.count * roundUp(e.store, e.align)
		return &extent{sized: e.sized, scalable: e.scalable, bits: 8 * size, store: size, align: e.align}
	}
	return l.structExtent(info)
}

func (l *Layout) structExtent(info *typeInfo) *extent {
	e := &extent{sized: !info.opaque, align: 1, offsets: make([]uint64, len(info.fields))}
	for i, t := range info.fields {
		field := l.extent(t)
		if !info.mark {
			e.store, e.align = roundUp(e.store, field.align), max(e.align, field.align)
		}
		e.offsets[i] = e.store
		e.store += roundUp(field.store, field.align)
		// A struct that mixes fixed and scalable fields has no size.
		e.sized = e.sized && field.sized && (i == 0 || e.scalable == field.scalable)
		e.scalable = field.scalable
	}
	e.store = roundUp(e.store, e.align)
	e.bits = 8 * e.store
	if !info.mark {
		e.align = max(e.align, l.aggregateAlign)
	}
	return e
}

// intAlign takes the narrowest listed integer that is wide enough, or else the widest.
func (l *Layout) intAlign(width int) uint64 {
	for _, spec := range l.ints {
		if spec.bits >= width {
			return spec.align
		}
	}
	return l.ints[len(l.ints)-1].align
}

// exactAlign takes the entry of the given width, or else the size rounded up to a power of two.
func exactAlign(specs []alignSpec, width uint64) uint64 {
	for _, spec := range specs {
		if uint64(spec.bits) == width {
			return spec.align
		}
	}
	return 1 << bits.Len64((max(width, 1)+7)/8-1)
}

func roundUp(n, align uint64) uint64 { return (n + align - 1) &^ (align - 1) }
