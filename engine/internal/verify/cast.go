package verify

import "scevscript/engine/internal/ir"

func (c *checker) cast(v ir.Value) bool {
	from, to := c.f.Type(c.f.Arg(v, 0)), c.f.Type(v)
	return c.canCast(c.f.Op(v), from, to) ||
		c.fail(v, "cannot %s %s to %s", c.f.Op(v), c.types.String(from), c.types.String(to))
}

func (c *checker) canCast(op ir.Op, from, to ir.Type) bool {
	if op == ir.OpBitCast {
		return c.canBitCast(from, to)
	}
	if !c.sameShape(from, to) {
		return false
	}
	switch from, to = c.types.Scalar(from), c.types.Scalar(to); op {
	case ir.OpTrunc:
		return from.IsInt() && to.IsInt() && from.Bits() > to.Bits()
	case ir.OpZExt, ir.OpSExt:
		return from.IsInt() && to.IsInt() && from.Bits() < to.Bits()
	case ir.OpFPTrunc:
		return from.IsFloat() && to.IsFloat() && from.Bits() > to.Bits()
	case ir.OpFPExt:
		return from.IsFloat() && to.IsFloat() && from.Bits() < to.Bits()
	case ir.OpFPToUI, ir.OpFPToSI:
		return from.IsFloat() && to.IsInt()
	case ir.OpUIToFP, ir.OpSIToFP:
		return from.IsInt() && to.IsFloat()
	case ir.OpPtrToInt, ir.OpPtrToAddr:
		return from.IsPointer() && to.IsInt()
	case ir.OpIntToPtr:
		return from.IsInt() && to.IsPointer()
	default:
		return from.IsPointer() && to.IsPointer() && c.types.AddrSpace(from) != c.types.AddrSpace(to)
	}
}

func (c *checker) canBitCast(from, to ir.Type) bool {
	ts := c.types
	if from == to {
		return from.IsFirstClass() && !from.IsAggregate()
	}
	if ts.IsScalable(from) != ts.IsScalable(to) {
		return false
	}
	lanes := func(t ir.Type) uint64 { return max(1, ts.Len(t)) }
	if x, y := ts.Scalar(from), ts.Scalar(to); x.IsPointer() || y.IsPointer() {
		return x.IsPointer() && y.IsPointer() && ts.AddrSpace(x) == ts.AddrSpace(y) && lanes(from) == lanes(to)
	}
	bits := func(t ir.Type) uint64 { return lanes(t) * uint64(ts.Scalar(t).Bits()) }
	return bits(from) == bits(to) && bits(from) != 0
}

// sameShape reports whether both types are scalars, or vectors of one length.
func (c *checker) sameShape(a, b ir.Type) bool {
	if !a.IsVector() || !b.IsVector() {
		return a.IsVector() == b.IsVector()
	}
	return c.types.Len(a) == c.types.Len(b) && c.types.IsScalable(a) == c.types.IsScalable(b)
}
