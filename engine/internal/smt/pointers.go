package smt

import (
	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/ir"
)

// An extent is where an object begins and how long it is. No object takes half of the address space, or wraps round it.
type extent struct{ start, size number }

// origin returns the value that p is derived from on every path, by offsets and casts alone.
func (m *model) origin(p ir.Value) ir.Value {
	var found ir.Value
	seen := map[ir.Value]bool{}
	for pending := []ir.Value{p}; len(pending) > 0; {
		v := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		switch op := m.f.Op(v); {
		case seen[v]:
		case op == ir.OpGEP || op == ir.OpBitCast && m.f.Type(m.f.Arg(v, 0)).IsPointer():
			pending = append(pending, m.f.Arg(v, 0))
		case op == ir.OpPhi:
			pending = append(pending, m.f.Args(v)...)
		case found != 0 || op == ir.OpUndef:
			return p
		default:
			found = v
		}
		seen[v] = true
	}
	if found == 0 {
		return p
	}
	return found
}

func (m *model) objectOf(p ir.Value) extent {
	if m.surroundings != nil {
		return m.objectBehind(p)
	}
	root, bits := m.origin(p), m.bits(p)
	e, known := m.objects[root]
	if known {
		return e
	}
	if size, ok := m.sizeOf(root); ok {
		e = extent{m.wrap(m.of(root).number, bits, false), literal(apint.FromUint64(size))}
	} else {
		e = extent{m.unknown(bits, false, "the start of an object"), m.unknown(bits-1, false, "its size")}
	}
	m.objects[root] = e
	return e
}

func (m *model) sizeOf(root ir.Value) (uint64, bool) {
	if g := m.f.GlobalOf(root); g != nil {
		return m.f.Module.SizeOf(g)
	}
	if m.f.Op(root) != ir.OpAlloca || len(m.f.Args(root)) > 0 {
		return 0, false
	}
	size := m.f.Module.Layout.AllocSize(m.f.SourceType(root))
	return size.Bytes, !size.Scalable
}

// holds says that some bytes from an unsigned address on lie in the object.
func (m *model) holds(e extent, address number, bytes uint64) formula {
	return m.and(m.atMost(e.start, address), m.atMost(m.add(address, literal(apint.FromUint64(bytes))), m.add(e.start, e.size)))
}

func (m *model) requireAccessible(v ir.Value) {
	address, t := m.f.Access(v)
	if address == 0 {
		return
	}
	p, size := m.of(address), m.f.Module.Layout.StoreSize(t).Bytes
	m.require(m.not(p.poison), false)
	if size > 0 && !m.f.Flags(v).Has(ir.Volatile) { // a volatile access may go to a device
		at := m.wrap(p.number, m.bits(address), false)
		m.require(m.holds(m.objectOf(address), at, size), false)
	}
}

// offsetPointer gives the meaning of a getelementptr, whose flags speak of each index, product and running sum.
func (m *model) offsetPointer(v ir.Value, operands []value) value {
	bits, flags := m.bits(v), m.f.Flags(v)
	start := m.wrap(operands[0].number, bits, false)
	offset, unsignedOffset := small(0), small(0)
	signedOK, unsignedOK, moved := truth, truth, falsehood
	object := m.objectOf(v)
	inBounds := m.holds(object, start, 0)
	i := 0
	for term := range m.f.GEPSteps(v) {
		if i++; term.Scalable {
			return m.anyValue(v)
		}
		index, from, scale := small(1), bits, literal(apint.FromUint64(term.Scale))
		if term.Index != 0 {
			from = m.bits(term.Index)
			index = m.wrap(operands[i].number, from, true)
		}
		moved = m.or(moved, m.not(m.same(operands[i].number, small(0), m.bits(m.f.Arg(v, i)))))
		product := m.mul(index, scale)
		offset, unsignedOffset = m.add(offset, product), m.add(unsignedOffset, m.mul(m.wrap(index, max(from, bits), false), scale))
		signedOK = m.and(signedOK, m.fits(index, bits, true), m.fits(product, bits, true), m.fits(offset, bits, true),
			m.fits(m.add(start, offset), bits, false))
		unsignedOK = m.and(unsignedOK, m.fits(m.add(start, unsignedOffset), bits, false))
		inBounds = m.and(inBounds, m.holds(object, m.add(start, offset), 0))
	}
	result := value{m.add(start, offset), onlyIf(flags.Has(ir.NUW), func() formula { return m.not(unsignedOK) })}
	if flags.Has(ir.NUSW) {
		result = value{m.within(result.number, apint.Domain(bits, false)), m.or(result.poison, m.not(signedOK))}
	}
	if flags.Has(ir.InBounds) {
		result.poison = m.or(result.poison, m.and(moved, m.not(inBounds)))
	}
	return result
}
