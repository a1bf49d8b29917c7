package interp

import (
	"slices"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/ir"
)

// access executes an instruction that allocates, reads or writes memory.
func (m *Machine) access(f *ir.Func, in *instr, args []Value) Value {
	if in.flags&(ir.Volatile|ir.Atomic) != 0 || in.op >= ir.OpFence {
		m.progress++
	}
	m.recordVolatile(in, args)
	_, t := f.Access(in.id)
	align := f.Align(in.id)
	switch in.op {
	case ir.OpAlloca:
		return m.alloca(f.SourceType(in.id), args, align)
	case ir.OpLoad:
		return m.keep(&in.promised, m.load(args[0], t, align), t)
	case ir.OpStore:
		m.store(args[1], args[0], t, align)
	case ir.OpAtomicRMW:
		old := m.load(args[0], t, align)
		m.store(args[0], m.combine(f.RMWOp(in.id).String(), old, args[1], in.bits), t, align)
		return old
	case ir.OpCmpXchg:
		old := m.load(args[0], t, align)
		m.undefinedIf(old.Poison || args[1].Poison, "a branch on poison")
		same := old.Bits.Eq(args[1].Bits)
		if same {
			m.store(args[0], args[2], t, align)
		}
		return compound(old, boolean(same))
	default:
	}
	return Value{}
}

func (m *Machine) alloca(t ir.Type, count []Value, align uint64) Value {
	size := m.module.Layout.AllocSize(t)
	if size.Scalable {
		m.halt(Unsupported, "a scalable vector")
	}
	bytes := apint.FromUint64(size.Bytes)
	if len(count) > 0 {
		m.undefinedIf(count[0].Poison, "an allocation of poison size")
		bytes = bytes.Mul(count[0].Bits)
	}
	return m.allocate(&m.stack, bytes, align).pointer()
}

func (m *Machine) copyToStack(p Value, attrs *ir.Attrs) Value {
	private := m.alloca(attrs.ByVal, nil, attrs.Align)
	m.copyBytes(private, p, private.object.size)
	return private
}

func (m *Machine) copyBytes(to, from Value, size uint64) {
	if size == 0 {
		return
	}
	source, start := m.locate(from, size, 1)
	target, at := m.locate(to, size, 1)
	if m.choose != nil {
		m.touch(source, start, size)
	}
	var tainted []bool
	if source.poison != nil {
		tainted = source.poison[start:][:size]
	}
	m.write(target, at, source.data[start:][:size], tainted)
}

func (m *Machine) setBytes(to, value Value, size uint64) {
	if size > 0 {
		o, at := m.locate(to, size, 1)
		m.write(o, at, slices.Repeat([]byte{byte(value.Bits.Low64())}, int(size)), slices.Repeat([]bool{value.Poison}, int(size)))
	}
}

func (m *Machine) load(p Value, t ir.Type, align uint64) Value {
	o, at := m.locate(p, m.module.Layout.StoreSize(t).Bytes, align)
	if m.choose != nil {
		m.discover(o, at, t)
	}
	return m.decode(&o.contents, at, t)
}

func (m *Machine) store(p, v Value, t ir.Type, align uint64) {
	size := m.module.Layout.StoreSize(t).Bytes
	o, at := m.locate(p, size, align)
	m.staged = append(m.staged[:0], make([]byte, size)...)
	encoded := contents{data: m.staged}
	if v.hasPoison() {
		encoded.poison = make([]bool, size)
	}
	m.encode(&encoded, 0, v, t)
	m.write(o, at, encoded.data, encoded.poison)
}

func (m *Machine) partOffset(t ir.Type, i int) int {
	switch layout := m.module.Layout; t.Kind() {
	case ir.KindStruct:
		return int(layout.FieldOffset(t, i).Bytes)
	case ir.KindArray:
		return i * int(layout.AllocSize(m.partType(t, i)).Bytes)
	default:
		return i * m.width(t) / 8
	}
}

// packedAs returns the integer type that a vector of odd-sized lanes is stored as.
func (m *Machine) packedAs(t ir.Type) (ir.Type, bool) {
	if !t.IsVector() || m.width(t)%8 == 0 {
		return 0, false
	}
	return ir.Int(m.width(t) * m.numParts(t)), true
}

func (m *Machine) encode(c *contents, at int, v Value, t ir.Type) {
	if packed, ok := m.packedAs(t); ok {
		v, t = m.reinterpret(v, t, packed), packed
	}
	if isCompound(t) {
		for i, part := range v.Parts() {
			m.encode(c, at+m.partOffset(t, i), part, m.partType(t, i))
		}
		return
	}
	size := (m.width(t) + 7) / 8
	m.putScalar(c.data[at:at+size], v.Bits)
	for i := 0; v.Poison && c.poison != nil && i < size; i++ {
		c.poison[at+i] = true
	}
}

func (m *Machine) putScalar(data []byte, n apint.Int) {
	for i := range data {
		if i > 0 && i%8 == 0 {
			n = n.Shr(64)
		}
		data[i] = byte(n.Low64() >> (8 * (i % 8)))
	}
	if m.module.Layout.BigEndian {
		slices.Reverse(data)
	}
}

func (m *Machine) decode(c *contents, at int, t ir.Type) Value {
	if packed, ok := m.packedAs(t); ok {
		return m.reinterpret(m.decode(c, at, packed), packed, t)
	}
	if isCompound(t) {
		parts := make([]Value, m.numParts(t))
		for i := range parts {
			parts[i] = m.decode(c, at+m.partOffset(t, i), m.partType(t, i))
		}
		return compound(parts...)
	}
	bits := m.width(t)
	size := (bits + 7) / 8
	if c.poison != nil && slices.Contains(c.poison[at:at+size], true) {
		return poison()
	}
	var n apint.Int
	var word uint64
	for i := size - 1; i >= 0; i-- {
		position := i
		if m.module.Layout.BigEndian {
			position = size - 1 - i
		}
		if word = word<<8 | uint64(c.data[at+position]); i%8 == 0 {
			if !n.IsZero() {
				n = n.Shl(64)
			}
			n, word = n.Or(apint.FromUint64(word)), 0
		}
	}
	return integer(n, bits)
}
