package scev

import (
	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// objectBounds bounds a loop by the size of the objects that it walks through. An access must lie inside the object that
// its pointer is based on, and one that dominates the latches runs in every iteration that goes round.
func (a *Analysis) objectBounds(l flow.Loop) (limits []limit) {
	x, f := a.X, a.F
	for b := range a.G.OwnBlocks(l) {
		for v := f.First(b); v != 0 && a.G.Dominates(b, a.loops[l].tail); v = f.Next(v) {
			pointer, accessed := f.Access(v)
			if pointer == 0 || f.Flags(v).Has(ir.Volatile) {
				continue
			}
			address := a.seenFrom(pointer, b)
			size, sized := f.ObjectSize(x.Value(x.Base(address)))
			if !sized || !x.IsAffine(address, l) {
				continue
			}
			step, constant := x.Constant(x.Step(address))
			room := size.Sub(apint.FromUint64(f.Module.Layout.StoreSize(accessed).Bytes))
			if !constant || room.Eq(size) || room.Sign() < 0 || !room.Add(step.Abs()).Fits(x.Bits(address), true) {
				continue
			}
			first := a.rangeAt(x.Offset(x.Start(address)), a.entry(l)).S
			if step.Sign() > 0 {
				room = room.Sub(apint.Max(first.Lo, apint.Int{}))
			} else {
				room = apint.Min(room, first.Hi)
			}
			most := apint.Max(room.Div(step.Abs()), apint.Int{})
			if a.G.Position(v) > a.loops[l].certain {
				most = most.Plus(1) // the last iteration may leave before the access
			}
			limits = append(limits, limit{test: comparison{left: address}, bound: x.Const(most, x.Bits(address)), rule: objectSize})
		}
	}
	return limits
}

// publishIndexSigns states that an index is not negative where an address that is both nusw and nuw, and is used, shows it.
func (a *Analysis) publishIndexSigns(l flow.Loop) (published bool) {
	f, latch := a.F, a.G.Latch(l)
	for b := range a.G.OwnBlocks(l) {
		for v := f.First(b); v != 0 && latch != 0; v = f.Next(v) {
			if f.Op(v) != ir.OpGEP || a.values[v].used == 0 || !f.Flags(v).Has(ir.NUSW|ir.NUW) || !f.Type(v).IsPointer() {
				continue
			}
			for step := range f.GEPSteps(v) {
				if step.Index != 0 && step.Scale != 0 && a.bits(step.Index) == a.bits(v) && a.X.IsAffine(a.seenFrom(step.Index, b), l) {
					a.publish(comparison{ir.SGE, a.seenFrom(step.Index, b), a.X.Int(0, a.bits(v))}, onEdge(latch, a.G.Header(l)))
					published = true
				}
			}
		}
	}
	return published
}
