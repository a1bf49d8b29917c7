package nest

import (
	"slices"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/poly"
)

// gap returns y's address less x's, as an exact integer, for executions that
// touch a common byte. The difference of the offsets is right only modulo
// 2^bits, so one of three arguments has to show that it is not off by a multiple.
// The last two use the rule that no object fills half of the address space.
func (m *meeting) gap() (poly.Poly, bool) {
	x, y := m.x, m.y
	whole, sizes := apint.Pow2(x.bits), x.size.Add(y.size)
	small := func(p poly.Poly, limit apint.Int) bool {
		return m.facts.Range(p).Inside(apint.Interval{Lo: limit.Neg(), Hi: limit})
	}

	// The difference is too small to go round.
	if gap := m.less(y.offset(), x.offset()); small(gap, whole.Sub(sizes)) {
		return gap, true
	}

	// Each access moves through its object without wrapping, and both start in that object.
	if startX, ok := m.steadyStart(x); ok {
		if startY, ok := m.steadyStart(y); ok {
			moved := m.less(y.offset().Sub(startY), x.offset().Sub(startX))
			return moved.Add(m.facts.Wrap(startY.Sub(startX), x.bits, true)), true
		}
	}

	// The inbounds steps end in one object, so less than half of the way round
	// from each other, and what follows is too small to go the other half.
	beyond := m.less(y.beyond, x.beyond)
	return m.less(y.inside, x.inside).Add(beyond), small(beyond, whole.Shr(1).Sub(sizes))
}

// steadyStart returns a's offset in the first iteration of the scope's loops, if
// from there on the address changes by exactly what the offset does.
//
// Two executions touch the same object, so their addresses differ by less than
// 2^(bits-1). If the offsets differ by no more than that, the differences are
// congruent and less than 2^bits apart, and so equal. It remains to link every
// execution to the first by such steps: back through the innermost loop to its
// iteration 0, then back through the next.
func (m *meeting) steadyStart(a access) (poly.Poly, bool) {
	loops := m.around(a.block, m.scope)
	offset, points, vars := a.offset(), a.known, m.iterations(loops)
	if len(m.data(offset.AppendVariables(nil), m.scope)) > 0 {
		return offset, false
	}
	exact := len(loops) == 0 || a.loose < m.g.Depth(loops[0]) && len(m.varying(a, m.scope)) == len(loops)
	half := apint.Pow2(a.bits - 1)
	var swept poly.Facts // what follows from the inner loop having run to its end
	for i, k := range slices.Backward(vars) {
		before := k.Poly().Plus(-1)
		later, earlier := points.With(poly.AtLeast(before, poly.Poly{})), points.Substitute(k, before)
		ranBefore := i == len(vars)-1 && m.everyIteration(a.block) || exact && later.ImpliesAll(earlier)
		if !ranBefore {
			return offset, false
		}
		step := offset.Sub(offset.Substitute(k, before))
		if !later.With(a.implied...).With(swept.Substitute(k, before)...).Range(step).Inside(apint.Interval{Lo: half.Neg(), Hi: half}) {
			return offset, false
		}
		first := offset.Substitute(k, poly.Poly{})
		swept = nil
		if far, ok := points.Greatest(offset.Sub(first), vars[i:i+1]); ok && far.Tight && exact {
			swept = poly.Facts{poly.Below(far.Add(poly.Const(a.size)), poly.Const(half))}
		}
		offset, points = first, points.Substitute(k, poly.Poly{})
	}
	return offset, true
}
