package cost

import (
	"math/bits"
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
	constant, ok := factor.Constant()
	width, _ := constant.Int64()
	if !linear || !ok || width < 1 || constant.BitLen() > 16 || len(calls) > maxRecursiveCalls {
		return failure
	}
	own := level.Bound.Map(func(v *poly.Atom) poly.Poly {
		if v.Is(r) {
			return poly.Poly{}
		}
		return v.Poly()
	})
	best := failure
	for _, t := range b.trees(calls, int(width)) {
		if bound, ok := b.sumOver(t, own, calls); ok && (best.Why != "" || (nest.Work{Bound: bound}).IsBelow(best)) {
			best = nest.Work{Bound: bound, Call: calls[0]}
		}
	}
	return best
}

// trees returns the ways to bound a tree in which each call makes at most width others.
func (b *body) trees(calls []ir.Value, width int) (trees []tree) {
	margins := b.nest.Guards(b.placeOf(calls[0])).Margins()
	for _, margin := range margins[:min(len(margins), maxMeasures)] {
		if t, ok := b.ranked(margin.WithoutConstant(), calls, width); ok {
			trees = append(trees, t)
		}
	}
	if nodes, ok := b.descended(calls, width); ok {
		trees = append(trees, tree{calls: nodes.Times(poly.Units(int64(width))).Plus(poly.Units(1))})
	}
	return trees
}

// ranked bounds the tree by a size that the guards of all calls keep above some constant. Less that constant,
// it is a measure m that is at least 1 wherever a call is made, and at most m - 1 in the callee:
//
//	each callee gets     depth      calls                       sum of the measures
//	at most m - 1        m          width^(m + 1)               m for each call
//	at most m/2          bits(m)    width^(bits(m) + 1)         2*m, if width is 1
//	and together m                  1 + width*2*m               m for each level
//
// By induction, fewer than 2*m calls of the last kind make any, and at most m if their callees get m - 1 together.
func (b *body) ranked(size poly.Poly, calls []ir.Value, width int) (t tree, ok bool) {
	if !b.nest.OfInputs(size) {
		return t, false
	}
	var least apint.Int
	for i, call := range calls {
		most, ok := b.nest.Excess(size.Neg(), b.placeOf(call))
		if !ok {
			return t, false
		} else if i == 0 || most.Neg().Less(least) {
			least = most.Neg()
		}
	}
	m := size.Sub(poly.Const(least)).Plus(1)
	if !b.always(calls, m, func(next poly.Poly) poly.Poly { return next.Sub(m).Plus(1) }) {
		return t, false
	}
	t = tree{measure: m, hasMeasure: true}
	first, depth, one := poly.SizeOf(m), poly.SizeOf(m), poly.Units(1)
	halves := b.always(calls, m, func(next poly.Poly) poly.Poly { return next.Add(next).Sub(m) })
	if halves {
		depth = poly.SizeOf(poly.BitLength(poly.Positive(m)))
	}
	gain, shared := b.shared(m, calls, width)
	switch {
	case width == 1 && halves:
		t.calls, t.total = depth.Plus(one), first.Plus(first)
	case width == 1:
		t.calls, t.total = depth.Plus(one), first.Times(depth)
	case shared && gain.Sign() < 0:
		t.calls, t.total = first.Times(poly.Units(int64(width))).Plus(one), first.Times(depth)
	case shared:
		t.calls, t.total = first.Times(poly.Units(2*int64(width))).Plus(one), first.Times(depth)
	case halves: // width^bits(m) <= (2*m)^ceil(log2(width))
		t.calls = poly.Units(2)
		for range bits.Len(uint(width - 1)) {
			t.calls = t.calls.Times(first.Plus(first))
		}
		t.calls = t.calls.Plus(one)
		t.total = first.Times(t.calls)
	default:
		t.calls = poly.SizeOf(poly.Power(width, poly.Positive(m))).Times(poly.Units(2))
		t.total = first.Times(t.calls)
	}
	return t, true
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

// shared reports whether the callees' measures together exceed m by at most gain <= 0. Each call must come after the
// one before and outside all loops. With two, a negative measure only leaves the other, which is below m.
func (b *body) shared(m poly.Poly, calls []ir.Value, width int) (gain apint.Int, ok bool) {
	g, sum := b.scev.G, m.Neg()
	for i, call := range calls {
		next, ok := b.next(m, call)
		if !ok || g.Depth(g.LoopOfValue(call)) > 0 || i > 0 && !g.DefDominates(calls[i-1], call) {
			return gain, false
		}
		if len(calls) > 2 && !b.always(calls[i:i+1], m, poly.Poly.Neg) {
			return gain, false
		}
		if sum = sum.Add(next); i > 0 {
			most, ok := b.nest.Excess(sum, b.placeOf(call))
			if !ok || most.Sign() > 0 {
				return gain, false
			} else if i == 1 || gain.Less(most) {
				gain = most
			}
		}
	}
	return gain, width > 1 && len(calls) > 1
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
