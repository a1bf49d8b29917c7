package interp

import (
	"bytes"
	"cmp"
	"slices"
	"sort"
	"strconv"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/ir"
)

// The buffer that pointer arguments point into, and where in it the offset 0 lies.
const (
	BufferSize   = 1 << 16
	BufferOrigin = 1 << 12
)

// How the names of objects begin.
const (
	bufferName = "buffer"
	heapName   = "heap object "
)

// gap separates objects, so that an address just past one lies in no other.
const gap = 64

// An object is a global, a buffer or an allocation.
type object struct {
	name       string // the same in every run that makes the same allocations
	base, size uint64
	origin     int  // the byte that counts as offset 0
	unshown    span // what has been written since a call outside the module last saw it
	global     *ir.Global
	dead       bool
	contents
}

// A span is the bytes from start up to end.
type span struct{ start, end int }

// contents are an object's bytes. A global or buffer shares data with initial until it is first written.
type contents struct {
	data, initial []byte
	poison        []bool // nil until some byte is
	dirty         bool
}

func (c *contents) poisonAt(i int) bool { return c.poison != nil && c.poison[i] }

func (c *contents) byteAt(i int) Value { return poisonIf(c.poisonAt(i), small(int(c.data[i]), 8)) }

// spans reports whether an address lies in o or just past it.
func (o *object) spans(address apint.Int) bool {
	n, ok := address.Uint64()
	return o != nil && ok && n-o.base <= o.size
}

// A region is a stretch of addresses that is handed out in order. Each kind of object has its own, so that removing
// an alloca moves no global or heap object.
type region struct {
	start, end uint64
	objects    []*object
}

func (r *region) add(size, align uint64) *object {
	base := r.start
	if n := len(r.objects); n > 0 {
		base = r.objects[n-1].base + r.objects[n-1].size
	}
	align = max(align, 16)
	if base = (base + gap + align - 1) / align * align; base > r.end || size > r.end-base {
		return nil
	}
	r.objects = append(r.objects, &object{base: base, size: size})
	return r.objects[len(r.objects)-1]
}

type memory struct {
	variables, functions, buffers, heap, stack region

	globals   map[*ir.Global]*object
	written   []*object // those with a name that this run has written
	allocated uint64
	staged    []byte // scratch for a store
}

func (m *Machine) regions() [5]*region {
	return [...]*region{&m.variables, &m.functions, &m.buffers, &m.heap, &m.stack}
}

func (m *Machine) layOutGlobals() {
	room := uint64(1) << max(0, min(m.module.Layout.IndexBits(ir.Ptr)-3, 40))
	for i, r := range m.regions() {
		r.start, r.end = uint64(i+1)*room, uint64(i+2)*room
	}
	if shift := uint64(m.opts.Filler) * 0x110; shift < room/2 {
		m.heap.start, m.stack.start = m.heap.start+shift, m.stack.start+shift
	}
	m.globals = map[*ir.Global]*object{}
	for _, g := range m.globalsInOrder() {
		var o *object
		layout := m.module.Layout
		if m.opts.Like != nil && m.module.Global(g.Name) == nil {
			layout = m.opts.Like.Layout
		}
		switch {
		case g.Kind == ir.Function && g.Intrinsic == ir.NotIntrinsic:
			o = m.functions.add(0, g.Align)
		case g.Kind == ir.Variable && !g.Defined:
			o = m.variables.add(min(BufferSize, room/8), g.Align)
		case g.Kind == ir.Variable && layout.IsSized(g.ValueType):
			o = m.variables.add(layout.AllocSize(g.ValueType).Bytes, max(g.Align, layout.Align(g.ValueType)))
		}
		if o != nil {
			o.name, o.global, m.globals[g] = "@"+g.Name, g, o
		}
	}
}

// globalsInOrder puts each global where Options.Like has the one of that name. One that only Like has keeps its room.
func (m *Machine) globalsInOrder() []*ir.Global {
	like := m.opts.Like
	if like == nil {
		return m.module.Globals
	}
	var order, added []*ir.Global
	for _, g := range like.Globals {
		order = append(order, cmp.Or(m.module.Global(g.Name), g))
	}
	for _, g := range m.module.Globals {
		if like.Global(g.Name) == nil {
			added = append(added, g)
		}
	}
	return append(order, added...)
}

func (m *Machine) addressOf(g *ir.Global) (Value, bool) {
	for range m.module.Globals { // aliases may form a cycle
		if g == nil || g.Kind != ir.Alias {
			break
		}
		target, err := m.module.Initializer(g)
		if err != nil {
			return Value{}, false
		}
		g = target.Pool.GlobalOf(target.Pool.StripPointerCasts(target.Value))
	}
	if o := m.globals[g]; o != nil {
		return o.pointer(), apint.FromUint64(o.base+o.size).Fits(m.width(g.Type), false)
	}
	return Value{}, g != nil && g.Intrinsic != ir.NotIntrinsic
}

func (o *object) pointer() Value { return Value{Bits: apint.FromUint64(o.base), object: o} }

// buffer returns nil if the address space is too small.
func (m *Machine) buffer(index int) *object {
	for len(m.buffers.objects) <= index {
		o := m.buffers.add(BufferSize, BufferOrigin)
		if o == nil {
			return nil
		}
		if o.name, o.origin = bufferName, BufferOrigin; len(m.buffers.objects) > 1 {
			o.name += strconv.Itoa(len(m.buffers.objects))
		}
	}
	return m.buffers.objects[index]
}

func (m *Machine) intoBuffer(index int, offset apint.Int, t ir.Type) Value {
	o := m.buffer(index)
	if o == nil {
		m.halt(Unsupported, "a pointer argument in so small an address space")
	}
	if !apint.FromUint64(o.base+o.size).Fits(m.width(t), false) {
		m.halt(Unsupported, "a pointer of type "+m.module.Types.String(t))
	}
	return Value{Bits: offset.Add(apint.FromUint64(o.base + BufferOrigin)).Unsigned(m.width(t)), object: o}
}

func (m *Machine) resetMemory() {
	for _, o := range m.written {
		o.contents, o.unshown = contents{data: o.initial, initial: o.initial}, span{}
	}
	m.written, m.heap.objects, m.stack.objects, m.allocated = m.written[:0], nil, nil, 0
}

func (m *Machine) writtenMemory() map[string]contents {
	written := make(map[string]contents, len(m.written))
	for _, o := range m.written {
		if !o.dead {
			written[o.name] = o.contents
		}
	}
	return written
}

func (m *Machine) allocate(r *region, size apint.Int, align uint64) *object {
	var o *object
	if n, ok := size.Uint64(); ok && n < maxMemory && m.allocated+n < maxMemory {
		o = r.add(n, align)
	}
	if o == nil {
		m.halt(Stopped, "the memory limit was reached")
		return nil
	}
	m.changes++
	m.allocated += o.size + gap
	o.data, o.dirty = bytes.Repeat([]byte{m.filler}, int(o.size)), true
	if o.name = stackObject; r == &m.heap {
		o.name = heapName + strconv.Itoa(len(r.objects))
		m.written = append(m.written, o)
	}
	return o
}

func (m *Machine) release(o *object) {
	m.changes++
	m.allocated -= o.size
	o.dead, o.contents = true, contents{}
}

func (m *Machine) popStack(height int) {
	for _, o := range m.stack.objects[height:] {
		m.release(o)
		m.allocated -= gap
	}
	m.stack.objects = m.stack.objects[:height]
}

// ownerOf returns the object that a pointer may access, or nil.
func (m *Machine) ownerOf(p Value) *object {
	if p.object != nil {
		return p.object
	}
	for _, r := range m.regions() {
		if address := p.Bits.Low64(); r.start <= address && address < r.end {
			i := sort.Search(len(r.objects), func(i int) bool { return r.objects[i].base > address })
			if i > 0 && r.objects[i-1].spans(p.Bits) {
				return r.objects[i-1]
			}
		}
	}
	return nil
}

// locate returns where an access lands, and ends the run if it is undefined.
func (m *Machine) locate(p Value, size, align uint64) (*object, int) {
	m.undefinedIf(p.Poison, "an access through poison")
	o := m.ownerOf(p)
	m.undefinedIf(!o.spans(p.Bits) || size > o.base+o.size-p.Bits.Low64(), "an access out of bounds")
	m.undefinedIf(o.dead, "an access to freed memory")
	m.undefinedIf(align > 1 && p.Bits.Low64()%align != 0, "a misaligned access")
	if o.data == nil {
		m.initialize(o)
	}
	return o, int(p.Bits.Low64() - o.base)
}

// write replaces bytes of o. Their poison is nil if there is none.
func (m *Machine) write(o *object, at int, data []byte, poison []bool) {
	m.undefinedIf(o.global != nil && o.global.Constant, "a write to a constant")
	if !o.dirty {
		o.data, o.dirty = slices.Clone(o.initial), true
		m.written = append(m.written, o)
	}
	if m.choose != nil {
		m.touch(o, at, uint64(len(data)))
	}
	if o.unshown.end == 0 {
		o.unshown.start = at
	}
	o.unshown = span{min(o.unshown.start, at), max(o.unshown.end, at+len(data))}
	if o.poison == nil && slices.Contains(poison, true) {
		o.poison = make([]bool, o.size)
	}
	if o.poison != nil {
		if poison == nil {
			poison = make([]bool, len(data))
		}
		if !slices.Equal(o.poison[at:at+len(data)], poison) {
			m.changes++
		}
		copy(o.poison[at:], poison)
	}
	if !bytes.Equal(o.data[at:at+len(data)], data) {
		m.changes++
	}
	copy(o.data[at:], data)
}
