package expr

import "scevscript/engine/internal/ir"

// Resize truncates or extends an integer to a width.
func (x *Arena) Resize(e Expr, bits int, signed bool) Expr {
	switch {
	case bits < x.Bits(e):
		return x.Trunc(e, bits)
	case signed:
		return x.SExt(e, bits)
	}
	return x.ZExt(e, bits)
}

// Trunc returns the low bits of an integer that has at least so many.
func (x *Arena) Trunc(e Expr, bits int) Expr {
	if x.Bits(e) == bits {
		return e
	}
	switch kind := x.Kind(e); kind {
	case Constant:
		c, _ := x.Constant(e)
		return x.Const(c, bits)
	case Trunc, ZExt, SExt:
		return x.Resize(x.Arg(e, 0), bits, kind == SExt)
	case Select:
		if cond, yes, no := x.Arg(e, 0), x.Arg(e, 1), x.Arg(e, 2); x.Kind(yes) == Constant && x.Kind(no) == Constant {
			return x.Select(cond, x.Trunc(yes, bits), x.Trunc(no, bits))
		}
	case Add, Mul, AddRec:
		if x.Size(e) <= foldSize {
			var buffer [8]Expr
			operands := buffer[:0]
			for _, operand := range x.Args(e) {
				operands = append(operands, x.Trunc(operand, bits))
			}
			return x.Rebuild(e, operands)
		}
	}
	return x.intern(Trunc, ir.Int(bits), bits, 0, e)
}

// ZExt widens an integer with zeros.
func (x *Arena) ZExt(e Expr, bits int) Expr {
	if c, ok := x.Unsigned(e); ok {
		return x.Const(c, bits)
	}
	if x.Kind(e) == ZExt {
		e = x.Arg(e, 0)
	}
	return x.extension(ZExt, e, bits)
}

// SExt widens an integer with its sign.
func (x *Arena) SExt(e Expr, bits int) Expr {
	if c, ok := x.Constant(e); ok {
		return x.Const(c, bits)
	}
	if kind := x.Kind(e); kind.IsExtension() {
		return x.extension(kind, x.Arg(e, 0), bits)
	}
	return x.extension(SExt, e, bits)
}

func (x *Arena) extension(kind Kind, e Expr, bits int) Expr {
	if x.Bits(e) == bits {
		return e
	}
	return x.intern(kind, ir.Int(bits), bits, 0, e)
}

// Base returns the part of a pointer that is not an offset: an Unknown or a Select.
func (x *Arena) Base(e Expr) Expr {
	if kind := x.Kind(e); kind == Add || kind == AddRec {
		for _, operand := range x.Args(e) {
			if x.IsPointer(operand) {
				return x.Base(operand)
			}
		}
	}
	return e
}

// Offset returns a pointer's distance in bytes from its base.
func (x *Arena) Offset(e Expr) Expr { return x.withBase(e, x.Int(0, x.Bits(e))) }

func (x *Arena) withBase(e, base Expr) Expr {
	if kind := x.Kind(e); kind != Add && kind != AddRec {
		return base
	}
	var buffer [8]Expr
	operands := buffer[:0]
	for _, operand := range x.Args(e) {
		if x.IsPointer(operand) {
			operand = x.withBase(operand, base)
		}
		operands = append(operands, operand)
	}
	return x.Rebuild(e, operands)
}

// PtrToInt returns a pointer's address, and an integer unchanged. It gives None where an address is not a stable
// number of index width: for non-integral pointers, and for those with bits beyond their index.
func (x *Arena) PtrToInt(e Expr) Expr {
	if !x.IsPointer(e) {
		return e
	}
	layout, typ, bits := x.f.Module.Layout, x.Type(e), x.Bits(e)
	if layout.IsNonIntegral(typ) || layout.PointerBits(typ) != bits {
		return None
	}
	base := x.Base(e)
	if x.Kind(base) == Unknown && x.f.Op(x.Value(base)) == ir.OpNull {
		return x.Offset(e)
	}
	return x.withBase(e, x.intern(PtrToInt, ir.Int(bits), bits, 0, base))
}

// Count returns the Ctlz, Cttz, Ctpop or Sqrt of an integer.
func (x *Arena) Count(kind Kind, e Expr) Expr {
	bits := x.Bits(e)
	if c, ok := x.Constant(e); ok {
		return x.Const(countBits(kind, c, bits), bits)
	}
	return x.intern(kind, ir.Int(bits), bits, 0, e)
}
