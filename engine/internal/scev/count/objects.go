package count

import (
	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/scev/proof"
)

const objectSize argument = "one more iteration would take it outside its object"

// objectBounds bounds a loop by the size of the objects that it walks through. An access must lie inside the object that
// its pointer is based on, and one that dominates the latches runs in every iteration that goes round.
func (cn *counter) objectBounds(l flow.Loop) (limits []limit) {
	x, f := cn.X, cn.F
	for b := range cn.G.OwnBlocks(l) {
		for v := f.First(b); v != 0 && cn.B.EveryIteration(b, l); v = f.Next(v) {
			pointer, accessed := f.Access(v)
			if pointer == 0 || f.Flags(v).Has(ir.Volatile) {
				continue
			}
			address := cn.SeenFrom(pointer, b)
			size, sized := f.ObjectSize(x.Value(x.Base(address)))
			if !sized || !x.IsAffine(address, l) {
				continue
			}
			step, constant := x.Constant(x.Step(address))
			room := size.Sub(apint.FromUint64(f.Module.Layout.StoreSize(accessed).Bytes))
			if !constant || room.Eq(size) || room.Sign() < 0 || !room.Add(step.Abs()).Fits(x.Bits(address), true) {
				continue
			}
			first := cn.RangeAt(x.Offset(x.Start(address)), cn.Entry(l)).S
			if step.Sign() > 0 {
				room = room.Sub(apint.Max(first.Lo, apint.Int{}))
			} else {
				room = apint.Min(room, first.Hi)
			}
			most := apint.Max(room.Div(step.Abs()), apint.Int{})
			if !cn.B.Certain(v) {
				most = most.Plus(1) // the last iteration may leave before the access
			}
			limits = append(limits, limit{test: proof.Comparison{Left: address}, bound: x.Const(most, x.Bits(address)), boundRule: objectSize})
		}
	}
	return limits
}
