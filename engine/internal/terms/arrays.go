package terms

import (
	"slices"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// C and C++ promise that s->a[i] stays inside a, which the IR does not. So a loop that accesses a[start + k*step]
// in each iteration k that takes a backedge can take no more of them than a has such elements. The subscript cannot
// come back by wrapping, since it would first have to leave the array.

// arrayBound returns the least bound on l's backedges that the declared size of an array gives.
func (a *Analysis) arrayBound(l flow.Loop) (least apint.Int, found bool) {
	f, x := a.scev.F, a.scev.X
	if !a.Source.HasLines() || a.Source.IsRust() {
		return least, false
	}
	for _, v := range a.scev.M.Accesses(l) {
		address, _ := f.Access(v)
		if b := f.BlockOf(v); address == 0 || a.scev.G.LoopOf(b) != l || !a.scev.B.EveryIteration(b, l) {
			continue
		}
		for ; f.IsInstr(address) && isMember(f, address); address = f.Arg(address, 0) {
			length, index := subscript(f, address)
			if index == 0 || a.scev.Of(index) == expr.None {
				continue
			}
			e := a.scev.OfAt(index, f.BlockOf(v))
			if x.Kind(e) != expr.AddRec || x.Loop(e) != l || x.Bits(e) < intBits {
				continue
			}
			step, constant := x.Constant(x.Step(e))
			if !constant {
				continue
			}
			starts := a.scev.RangeAt(x.Start(e), v).S.Meet(apint.Interval{Hi: length.Plus(-1)})
			room := length.Sub(starts.Lo)
			if step.Sign() < 0 {
				room = starts.Hi.Plus(1)
			}
			if most := room.CeilDiv(step.Abs()); !starts.Empty() && (!found || most.Less(least)) {
				least, found = most, true
			}
		}
	}
	return least, found
}

// isMember reports whether v selects a field or an element of what its base points to.
func isMember(f *ir.Func, v ir.Value) bool {
	if f.Op(v) != ir.OpGEP || len(f.Args(v)) != 3 || !f.Flags(v).Has(ir.InBounds) {
		return false
	}
	first, constant := f.Int64(f.Arg(v, 1))
	return constant && first == 0
}

// subscript returns the length of the array whose element the member v is, and the index, or none. An array that
// ends a struct is often allocated longer than it is declared, and one behind a bare pointer may be such an array.
func subscript(f *ir.Func, v ir.Value) (length apint.Int, index ir.Value) {
	types, t, base := f.Module.Types, f.SourceType(v), f.Arg(v, 0)
	if t.Kind() != ir.KindArray || types.Len(t) < 2 {
		return length, 0
	}
	whole := false
	switch global := f.GlobalOf(base); {
	case global != nil:
		whole = global.ValueType == t
	case f.Op(base) == ir.OpAlloca:
		whole = f.SourceType(base) == t && len(f.Args(base)) == 0
	case isMember(f, base) && f.SourceType(base).Kind() == ir.KindArray:
		whole = types.Elem(f.SourceType(base)) == t
	case isMember(f, base) && f.SourceType(base).Kind() == ir.KindStruct:
		field, _ := f.Int64(f.Arg(base, 2))
		fields := types.Fields(f.SourceType(base))
		isData := func(t ir.Type) bool {
			return types.Scalar(t) != ir.I8 && (t.Kind() != ir.KindArray || types.Elem(t) != ir.I8)
		} // and no padding
		whole = fields[field] == t && (int(field) < len(fields)-2 || slices.ContainsFunc(fields[field+1:], isData))
	}
	if !whole {
		return length, 0
	}
	return apint.FromUint64(types.Len(t)), f.Arg(v, 2)
}
