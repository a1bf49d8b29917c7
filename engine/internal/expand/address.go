package expand

import (
	"slices"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/ir"
)

// address lowers a sum that is a pointer: always a getelementptr from its base, and never inbounds.
func (p *planner) address(e expr.Expr, at Position) Operand {
	x := p.x
	if rest := p.withoutConstant(e); rest != e {
		if o := p.known(rest, at); o != 0 {
			return p.advance(o, x.Arg(e, 0), at)
		}
	}
	var buffer [8]expr.Expr
	base, offsets := p.splitInvariant(e, at, buffer[:0])
	if !x.IsPointer(base) {
		offsets = append(offsets[:0], x.Args(e)...)
		i := slices.IndexFunc(offsets, x.IsPointer)
		base = offsets[i]
		offsets = slices.Delete(offsets, i, i+1)
	}
	return p.advance(p.value(base, at), x.Add(offsets...), at)
}

// advance adds a number of bytes to a pointer.
func (p *planner) advance(base Operand, bytes expr.Expr, at Position) Operand {
	if p.Why != "" || p.x.Is(bytes, 0) {
		return base
	}
	element, count := p.inElements(p.typeOf(base), bytes)
	return p.gep(element, base, p.value(count, at), at)
}

// inElements converts bytes to a number of what a typed pointer points to, if that size divides. Otherwise, and for an
// opaque pointer, the element is i8.
func (p *planner) inElements(pointer ir.Type, bytes expr.Expr) (element ir.Type, count expr.Expr) {
	m := p.f.Module
	if !m.TypedPointers {
		return ir.I8, bytes
	}
	if element = m.Types.Elem(pointer); element != 0 && m.Layout.IsSized(element) {
		if size := m.Layout.AllocSize(element); size.Bytes > 0 && !size.Scalable {
			if count = p.exactQuotient(bytes, apint.FromUint64(size.Bytes)); count != expr.None {
				return element, count
			}
		}
	}
	return ir.I8, bytes
}

// pointTo casts a typed pointer so that it points to element.
func (p *planner) pointTo(element ir.Type, o Operand, at Position) Operand {
	if p.Why != "" {
		return 0
	}
	m := p.f.Module
	return p.pointerCast(o, m.PointerTo(element, m.Types.AddrSpace(p.typeOf(o))), at)
}

func (p *planner) gep(element ir.Type, base, count Operand, at Position) Operand {
	if base = p.pointTo(element, base, at); p.Why != "" {
		return 0
	}
	return p.emit(instruction{Op: ir.OpGEP, Type: p.typeOf(base), source: element}, at, base, count)
}
