package ir

import (
	"iter"

	"scevscript/engine/internal/apint"
)

// GEPTerm is Index * Scale bytes, times vscale if Scalable. Index is sign-extended or truncated to
// the index width first; if it is none it stands for 1, and Scale is the offset of a field.
type GEPTerm struct {
	Index    Value
	Scale    uint64
	Scalable bool
}

// GEPSteps yields one term for each index of a verified getelementptr, in order. The no-wrap flags
// speak of exactly these products and their running sums.
func (f *Func) GEPSteps(v Value) iter.Seq[GEPTerm] {
	return func(yield func(GEPTerm) bool) {
		types, layout := f.Module.Types, f.Module.Layout
		t := f.SourceType(v)
		for i, index := range f.Args(v)[1:] {
			var size Size
			switch {
			case i == 0:
				size = layout.AllocSize(t)
			case t.Kind() == KindStruct:
				field, _ := f.fieldIndex(index)
				size, t, index = layout.FieldOffset(t, int(field)), types.Member(t, field), 0
			case t.IsVector(): // its elements are not padded
				t = types.Elem(t)
				size = layout.StoreSize(t)
			default:
				t = types.Elem(t)
				size = layout.AllocSize(t)
			}
			if !yield(GEPTerm{index, size.Bytes, size.Scalable}) {
				return
			}
		}
	}
}

// DecomposeGEP splits the byte offset of a getelementptr, instruction or constant, into a constant,
// wrapped to the index width as signed, and the remaining terms, which it appends to buf.
func (f *Func) DecomposeGEP(v Value, buf []GEPTerm) (constant apint.Int, terms []GEPTerm) {
	for term := range f.GEPSteps(v) {
		n, isConst := apint.New(1), true
		if term.Index != 0 {
			n, isConst = f.Int(term.Index)
		}
		switch {
		case term.Scale == 0 || isConst && n.Sign() == 0:
		case isConst && !term.Scalable:
			constant = constant.Add(n.Mul(apint.FromUint64(term.Scale)))
		default:
			buf = append(buf, term)
		}
	}
	return constant.Signed(f.Module.Layout.IndexBits(f.Type(v))), buf
}

// fieldIndex returns the field that an i32 constant, or a vector of copies of one, selects.
func (f *Func) fieldIndex(v Value) (uint64, bool) {
	if f.Module.Types.Scalar(f.Type(v)) != I32 {
		return 0, false
	}
	switch f.Op(v) {
	case OpZero:
		return 0, true
	case OpSplat, OpAggregate:
		args := f.Args(v)
		for _, arg := range args {
			if arg != args[0] {
				return 0, false
			}
		}
		v = args[0]
	}
	n, ok := f.Int64(v)
	return uint64(n), ok
}

// GEPType returns the type of a getelementptr through source with the given base and indices, or
// none if the indices do not fit source.
func (f *Func) GEPType(source Type, args []Value) Type {
	types := f.Module.Types
	shape, t := f.Type(args[0]), source
	for i, index := range args[1:] {
		if !shape.IsVector() && f.Type(index).IsVector() {
			shape = f.Type(index)
		}
		switch {
		case i == 0:
		case t.Kind() == KindStruct:
			field, ok := f.fieldIndex(index)
			if t = types.Member(t, field); !ok || t == 0 {
				return 0
			}
		case t.Kind() == KindArray || t.IsVector():
			t = types.Elem(t)
		default:
			return 0
		}
	}
	return types.WithScalar(shape, f.Module.PointerTo(t, types.AddrSpace(f.Type(args[0]))))
}

// InRangeOperand returns which operand of a constant getelementptr is marked inrange in the spelling
// of LLVM 18 and earlier, or -1.
func (f *Func) InRangeOperand(v Value) int { return int(f.values[v].aux>>32) - 1 }

// StripPointerCasts looks through bitcasts between pointers, which change no address.
func (f *Func) StripPointerCasts(v Value) Value {
	// Unreachable code may cast a value to itself, so the walk is bounded.
	for range f.values {
		if f.Op(v) != OpBitCast || !f.Type(v).IsPointer() || !f.Type(f.Arg(v, 0)).IsPointer() {
			break
		}
		v = f.Arg(v, 0)
	}
	return v
}
