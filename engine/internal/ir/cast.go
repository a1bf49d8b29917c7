package ir

// CanCast reports whether the cast op may convert from one type to the other.
func (ts *Types) CanCast(op Op, from, to Type) bool {
	a, b := ts.Scalar(from), ts.Scalar(to)
	if op == OpBitCast && !a.IsPointer() && !b.IsPointer() {
		return a.Bits() > 0 && ts.totalBits(from) == ts.totalBits(to) && ts.IsScalable(from) == ts.IsScalable(to)
	}
	sameShape := ts.WithScalar(from, b) == to
	switch op {
	case OpTrunc:
		return sameShape && a.IsInt() && b.IsInt() && a.Bits() > b.Bits()
	case OpZExt, OpSExt:
		return sameShape && a.IsInt() && b.IsInt() && a.Bits() < b.Bits()
	case OpFPTrunc:
		return sameShape && a.IsFloat() && b.IsFloat() && a.Bits() > b.Bits()
	case OpFPExt:
		return sameShape && a.IsFloat() && b.IsFloat() && a.Bits() < b.Bits()
	case OpFPToUI, OpFPToSI:
		return sameShape && a.IsFloat() && b.IsInt()
	case OpUIToFP, OpSIToFP:
		return sameShape && a.IsInt() && b.IsFloat()
	case OpPtrToInt, OpPtrToAddr:
		return sameShape && a.IsPointer() && b.IsInt()
	case OpIntToPtr:
		return sameShape && a.IsInt() && b.IsPointer()
	case OpAddrSpaceCast:
		return sameShape && a.IsPointer() && b.IsPointer() && ts.AddrSpace(a) != ts.AddrSpace(b)
	}
	// A pointer and a vector of one pointer may be cast to each other.
	return a.IsPointer() && b.IsPointer() && ts.AddrSpace(a) == ts.AddrSpace(b) &&
		(sameShape || from.IsVector() != to.IsVector() && ts.Len(from)+ts.Len(to) == 1)
}

func (ts *Types) totalBits(t Type) uint64 { return max(1, ts.Len(t)) * uint64(ts.Scalar(t).Bits()) }
