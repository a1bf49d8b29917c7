package terms

import (
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// steppedRange returns how many items a for over (first..=last).step_by(step) has, and whether the body begins for each of them.
// They are (last - first)/step + 1 if first <= last. The difference then fits the unsigned type, and the rest is done in a wider one.
func (a *Analysis) steppedRange(l flow.Loop) (limits []limit, exact bool) {
	const wide = 128
	r, ok := a.Source.SteppedRange(l)
	if !ok {
		return nil, false
	}
	x, header := a.scev.X, a.scev.G.Header(l)
	first, last, skip := a.scev.OfAt(r.First, header), a.scev.OfAt(r.Last, header), a.scev.OfAt(r.Skip, header)
	if first == expr.None || last == expr.None || skip == expr.None || x.Bits(first) >= wide {
		return nil, false
	}
	order := ir.ULE
	if r.Signed {
		order = ir.SLE
	}
	step := x.Add(skip, x.Int(1, x.Bits(skip))) // step_by has checked that it is not 0
	steps := x.UDiv(x.Resize(x.Sub(last, first), wide, false), x.Resize(step, wide, false))
	return []limit{{count: x.Select(x.ICmp(order, first, last), x.Add(steps, x.Int(1, wide)), x.Int(0, wide))}}, r.Whole
}
