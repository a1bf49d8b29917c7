package cost

import (
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/poly"
)

// branching bounds a tree in which the number of calls that one makes depends on its inputs, as for permutations:
//
//	for (i = k; i < n; i++) permute(k + 1, n);
//
// If no call makes more than w, and a measure m leaves at most m levels, there are at most 2*w^m <= 2*2^(m*bits(w)) calls.
func (b *body) branching(level poly.Bound, calls []ir.Value) (trees []tree) {
	var width poly.Bound
	r := b.recursiveCall()
	rest := level.Extract(func(size poly.Poly) bool { return size.Mentions(r) }, func(size poly.Poly, factor poly.Bound) bool {
		width = width.Plus(factor)
		return size.Equal(r.Poly())
	})
	if rest.Poly().Mentions(r) {
		return nil
	}
	for _, m := range b.depths(calls) {
		one := tree{calls: poly.Units(1), measure: m, hasMeasure: true, total: poly.SizeOf(m)}
		if most, ok := b.sumOver(one, width, calls); ok && most.Poly().Integral() {
			all := poly.SizeOf(poly.Power(2, poly.Positive(m).Mul(poly.BitLength(most.Poly())))).Times(poly.Units(2))
			trees = append(trees, tree{calls: all, measure: m, hasMeasure: true, total: poly.SizeOf(m).Times(all)})
		}
	}
	return trees
}

// depths returns measures that are positive wherever a call is made, and lower in the callee. The test of a loop around the call
// can give one, as it is in the first iteration.
func (b *body) depths(calls []ir.Value) (measures []poly.Poly) {
	margins := b.nest.Guards(b.placeOf(calls[0])).Margins()
	for _, margin := range margins[:min(len(margins), maxMeasures)] {
		for l := b.scev.G.LoopOfValue(calls[0]); l != flow.NoLoop; l = b.scev.G.Parent(l) {
			k, _ := b.nest.Iteration(l)
			margin = poly.Facts{}.Settle(margin.Substitute(k, poly.Poly{}))
		}
		if t, ok := b.ranked(margin.WithoutConstant(), calls, 1); ok {
			measures = append(measures, t.measure)
		}
	}
	if len(measures) > 0 {
		return measures
	}
	for _, t := range b.trees(calls, 1) {
		if t.hasMeasure {
			measures = append(measures, t.measure)
		}
	}
	return measures
}
