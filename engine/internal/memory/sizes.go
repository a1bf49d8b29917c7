package memory

import (
	"slices"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/ir"
)

// An access lies inside the object that its pointer is based on, so the size of that object bounds a walk through it. These
// are the sizes of the objects that are neither variables nor stack slots of the function itself.

// Allocated returns the size in bytes of the new object that a call gives, as a term over its arguments, or nil.
func (m *Function) Allocated(call ir.Value) *Term {
	if !m.f.Op(call).IsCall() {
		return nil
	}
	if s := m.summaryAt(call); s.allocates {
		return s.size
	}
	return requested(m.f, call)
}

// requested is Allocated for the library's allocators. The attribute allocsize would not do: it promises a least size.
func requested(f *ir.Func, call ir.Value) *Term {
	argument := func(i int) *Term { return &Term{Op: ir.OpParam, Type: f.Type(f.Arg(call, i)), Number: int64(i)} }
	r, known := libraryRoutine(f, call)
	if !known || r.traits&returnsNew == 0 ||
		slices.ContainsFunc(f.CallArgs(call), func(v ir.Value) bool {
			return !f.Type(v).IsPointer() && f.Type(v) != ir.Int(f.Module.Layout.IndexBits(f.Type(call)))
		}) {
		return nil
	}
	switch f.CalledFunc(call).Name {
	case "malloc":
		return argument(0)
	case "realloc", "aligned_alloc":
		return argument(1)
	case "calloc": // if the product wraps there is no object
		return &Term{Op: ir.OpMul, Type: argument(0).Type, Args: []*Term{argument(0), argument(1)}}
	}
	return nil
}

// maxSizeArguments is the most that a function may take and still be looked at as an allocator.
const maxSizeArguments = 6

// operandTerms returns the integer arguments of a call as terms over the caller's parameters, with nil for the others.
func (d *digester) operandTerms(call ir.Value) (terms []*Term) {
	args := d.f.CallArgs(call)
	for i := 0; i < len(args) && len(args) <= maxSizeArguments; i++ {
		if fuel := maxTermSize; isSmallInt(d.f.Type(args[i])) {
			if t := d.termOf(args[i], nil, &fuel); t != nil {
				terms = append(append(terms, make([]*Term, i-len(terms))...), t)
			}
		}
	}
	return terms
}

// sizeOfResult restates the size that a callee allocates for the caller's parameters, or gives nil.
func (call *site) sizeOfResult(callee *summary) *Term {
	if !callee.allocates {
		return nil
	}
	return callee.size.given(call.operands)
}

// given returns t with its parameters replaced, or nil if one is missing or the result is too large.
func (t *Term) given(arguments []*Term) *Term {
	fuel := maxTermSize
	return t.substituted(arguments, true, &fuel)
}

func (t *Term) substituted(arguments []*Term, replace bool, fuel *int) *Term {
	switch *fuel--; {
	case t == nil || *fuel < 0:
		return nil
	case t.Op == ir.OpParam && replace && int(t.Number) >= len(arguments):
		return nil
	case t.Op == ir.OpParam && replace:
		return arguments[t.Number].substituted(nil, false, fuel)
	}
	result := *t
	result.Args = make([]*Term, len(t.Args))
	for i, arg := range t.Args {
		if result.Args[i] = arg.substituted(arguments, replace, fuel); result.Args[i] == nil {
			return nil
		}
	}
	return &result
}

// bytes returns a size that is a positive constant, or else 0.
func (t *Term) bytes() int64 {
	switch {
	case t == nil:
	case t.Op == ir.OpConstInt && t.Number > 0:
		return t.Number
	case t.Op == ir.OpMul:
		if product := apint.New(t.Args[0].bytes()).Mul(apint.New(t.Args[1].bytes())); product.Fits(t.Type.Bits(), true) {
			return int64(product.Low64())
		}
	}
	return 0
}

// sizeOf returns the size of an object that the body shows to be a constant, or else 0.
func (d *digester) sizeOf(object ir.Value) int64 {
	if d.f.Op(object).IsCall() {
		return d.requestedHere(object).bytes()
	}
	size, known := d.f.ObjectSize(object)
	if n, small := size.Int64(); known && small {
		return n
	}
	return 0
}

// requestedHere is requested, over the parameters of the caller.
func (d *digester) requestedHere(call ir.Value) *Term {
	if size := requested(d.f, call); size != nil {
		return size.given(d.operandTerms(call))
	}
	return nil
}
