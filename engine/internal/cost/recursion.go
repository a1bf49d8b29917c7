package cost

import (
	"slices"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/nest"
	"scevscript/engine/internal/poly"
)

const (
	maxRecursiveCalls = 16 // in one function
	maxSlope          = 4  // of a size, as a multiple of the measure
	maxRest           = 64 // by which it may exceed that
	maxMeasures       = 6  // guards that are tried as one
)

// A tree bounds the calls that one outermost call of a recursive function leads to, itself included.
type tree struct {
	calls poly.Bound
	// The measure, if there is one, never rises from a call to those that it makes. Its positive values add up to at most total.
	measure    poly.Poly
	hasMeasure bool
	total      poly.Bound
}

// solved is given the work of one level as own + width*R, where R is the cost of a recursive call.
// It returns the sum of own over the tree of all calls.
func (b *body) solved(level nest.Work) nest.Work {
	var calls []ir.Value
	for _, s := range b.calls {
		if slices.Contains(s.targets, b.f) && b.scev.G.Reachable(b.f.BlockOf(s.call)) {
			calls = append(calls, s.call)
		}
	}
	slices.SortFunc(calls, func(x, y ir.Value) int { return b.scev.G.Position(x) - b.scev.G.Position(y) })
	failure := nest.Work{Why: Recursion, Call: calls[0]}
	b.leads[calls[0]] = b.f

	r := b.recursiveCall()
	factor, _, linear := level.Bound.Poly().Linear(r)
	if !linear || len(calls) > maxRecursiveCalls {
		return failure
	}
	trees := b.descending(calls)
	if constant, ok := factor.Constant(); ok && constant.Sign() > 0 && constant.BitLen() <= 16 {
		width, _ := constant.Int64()
		trees = append(trees, b.trees(calls, int(width))...)
	} else if !ok && len(trees) == 0 {
		trees = b.branching(level.Bound, calls)
	}
	own, best := b.withoutRecursion(level.Bound), failure
	for _, t := range trees {
		if bound, ok := b.sumOver(t, own, calls); ok && (best.Why != "" || (nest.Work{Bound: bound}).IsBelow(best)) {
			best = nest.Work{Bound: bound, Call: calls[0]}
		}
	}
	return best
}

// withoutRecursion returns the work of one level if its recursive calls cost nothing.
func (b *body) withoutRecursion(level poly.Bound) poly.Bound {
	return level.Map(func(v *poly.Atom) poly.Poly {
		if v.Is(b.recursiveCall()) {
			return poly.Poly{}
		}
		return v.Poly()
	})
}

// next returns what p, which is over the inputs, is for the callee of a recursive call.
func (b *body) next(p poly.Poly, call ir.Value) (poly.Poly, bool) {
	values, lost := b.arguments(p, call)
	return b.nest.Guards(b.placeOf(call)).Settle(p.Map(values)), len(lost) == 0
}

// always reports whether change is never positive for what any of the calls makes of p.
func (b *body) always(calls []ir.Value, p poly.Poly, change func(next poly.Poly) poly.Poly) bool {
	return !slices.ContainsFunc(calls, func(call ir.Value) bool {
		next, ok := b.next(p, call)
		if !ok {
			return true
		}
		most, ok := b.nest.Excess(change(next), b.placeOf(call))
		return !ok || most.Sign() > 0
	})
}

// sumOver bounds the sum of one level's own work over a tree. Each size in that work must not rise
// from a call to those that it makes, or else stay below a multiple of the measure.
func (b *body) sumOver(t tree, own poly.Bound, calls []ir.Value) (poly.Bound, bool) {
	stand := b.placeholder("measure")
	own, ok := own.Resize(func(size poly.Poly) (poly.Bound, bool) {
		keeps := func(call ir.Value) bool { next, ok := b.next(size, call); return ok && next.Equal(size) }
		if onlyPeaks(size) || !slices.ContainsFunc(calls, func(call ir.Value) bool { return !keeps(call) }) {
			return poly.SizeOf(size), true
		}
		for slope := int64(1); t.hasMeasure && slope <= maxSlope; slope++ {
			// Where the size is positive, and so counts, it is at most slope*max(measure, 0) + rest.
			beyond := size.Sub(poly.Positive(t.measure).Scale(apint.New(slope)))
			if rest, ok := (poly.Facts{poly.AtLeast(size, poly.Int(1))}).Constantly(beyond, true); ok && (nest.Work{Bound: poly.SizeOf(rest)}).IsBelow(nest.Work{Bound: poly.Units(maxRest)}) {
				return poly.SizeOf(stand.Poly().Scale(apint.New(slope))).Plus(poly.SizeOf(rest)), true
			}
		}
		return poly.SizeOf(size), b.always(calls, size, func(next poly.Poly) poly.Poly { return next.Sub(size) })
	})
	var total poly.Bound
	each := own.Extract(func(size poly.Poly) bool { return size.Mentions(stand) }, func(_ poly.Poly, factor poly.Bound) bool {
		total = total.Plus(factor.Times(t.total))
		return true
	})
	each = each.Map(func(v *poly.Atom) poly.Poly {
		if v.Is(stand) {
			return t.measure
		}
		return v.Poly()
	})
	return total.Plus(each.Times(t.calls)), ok
}
