package count

import (
	"slices"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/memory"
	"scevscript/engine/internal/scev/evolution"
)

// A footprint holds all that a write touches in one run of a loop: length bytes from first on, modulo the address space.
// The length is an exact sum of a few parts, each of which is below a 64th of that space.
type footprint struct {
	first, length expr.Expr
	writer        ir.Value
}

const (
	spareBits = 6
	maxNested = 8 // loops around a write, so that the parts of its length cannot wrap
)

// footprints returns the footprints of the writers of a load, with neighbours joined.
func (sup *supposition) footprints(load supposedLoad, count *Count) (all []footprint, ok bool) {
	for _, w := range load.writers {
		targets, known := sup.M.Targets(w, load.read.Where, sup.loop)
		if !known {
			return nil, false
		}
		for _, target := range targets {
			span, ok := sup.footprint(w, target, count)
			if !ok {
				return nil, false
			}
			if len(all) == 0 || !sup.join(&all[len(all)-1], span) {
				all = append(all, span)
			}
		}
	}
	return all, true
}

// join widens a to cover b, if the two lie and end a few bytes apart.
func (sup *supposition) join(a *footprint, b footprint) bool {
	const near = 8 // bits
	x := sup.X
	ahead, fixed := x.Constant(x.Sub(b.first, a.first))
	longer, alike := x.Constant(x.Sub(b.length, a.length))
	if !fixed || !alike || !ahead.Fits(near, true) || !longer.Fits(near, true) {
		return false
	}
	before, after := apint.Min(ahead, apint.Int{}), apint.Max(ahead.Add(longer), apint.Int{})
	a.first, a.length = x.Add(a.first, x.Const(before, x.Bits(a.first))), x.Add(a.length, x.Const(after.Sub(before), x.Bits(a.first)))
	return true
}

func (sup *supposition) footprint(w ir.Value, target memory.Target, count *Count) (footprint, bool) {
	x, g, b := sup.X, sup.G, sup.G.BlockOf(w)
	first := x.PtrToInt(sup.restated(sup.SeenFrom(target.Pointer, b)))
	if first == expr.None || sup.F.Module.Types.AddrSpace(sup.F.Type(target.Pointer)) != 0 ||
		g.Depth(g.LoopOf(b))-g.Depth(sup.loop) >= maxNested || x.Bits(first) < 4*spareBits {
		return footprint{}, false
	}
	bits := x.Bits(first)
	span := footprint{x.Plus(first, target.Offset), x.Int(target.Size, bits), w}
	if target.Length != 0 {
		span.length = sup.restated(sup.SeenFrom(target.Length, b))
	}
	if span.length = sup.small(span.length, apint.New(1), bits, count); span.length == expr.None {
		return span, false
	}
	for l := g.LoopOf(b); l != g.Parent(sup.loop); l = g.Parent(l) {
		if !x.DefinedBefore(span.first, l) && !sup.sweep(&span, l, count) && !sup.spread(&span) {
			return span, false
		}
	}
	return span, true
}

// sweep extends a footprint over the iterations of l, in which it moves by a constant.
func (sup *supposition) sweep(span *footprint, l flow.Loop, count *Count) bool {
	x, bits := sup.X, sup.X.Bits(span.first)
	if !x.IsAffine(span.first, l) {
		return false
	}
	step, constant := x.Constant(x.Step(span.first))
	if !constant {
		return false
	}
	moves := sup.small(sup.backedges(l), step.Abs(), bits, count)
	if moves == expr.None {
		return false
	}
	travel := x.Scale(moves, step.Abs())
	if span.first = x.Start(span.first); step.Sign() < 0 {
		span.first = x.Sub(span.first, travel)
	}
	// A write that comes after every test is not made in the last iteration.
	size, fixed := x.Unsigned(span.length)
	if b := sup.G.BlockOf(span.writer); fixed && !slices.ContainsFunc(sup.G.Exits(l), func(exit flow.Edge) bool {
		return exit.From == b || !sup.G.Dominates(exit.From, b) || sup.G.LoopOf(exit.From) != l
	}) {
		spared := x.Const(apint.Min(size, step.Abs()), bits)
		if span.length = x.Sub(span.length, spared); step.Sign() < 0 {
			span.first = x.Add(span.first, spared)
		}
	}
	span.length = x.Add(span.length, travel)
	return true
}

// spread extends a footprint over the range of the part of its address that varies, as in counts[byte]++.
func (sup *supposition) spread(span *footprint) bool {
	x, bits := sup.X, sup.X.Bits(span.first)
	if x.Kind(span.first) != expr.Add {
		return false
	}
	varying := x.Add(slices.DeleteFunc(slices.Clone(x.Args(span.first)), func(e expr.Expr) bool { return x.DefinedBefore(e, sup.loop) })...)
	// The range must not be one that holds only because the loop is taken to end.
	reach := sup.RangeOf(varying).S
	if x.Innermost(varying) != flow.NoLoop || !reach.Hi.Sub(reach.Lo).Fits(min(bits-spareBits, 24), false) {
		return false
	}
	span.first = x.Add(x.Sub(span.first, varying), x.Const(reach.Lo, bits))
	span.length = x.Add(span.length, x.Const(reach.Hi.Sub(reach.Lo), bits))
	return true
}

// backedges returns a bound on those of the loop or of one inside it, under the supposition; or None.
func (sup *supposition) backedges(l flow.Loop) expr.Expr {
	most, known := sup.counts[l]
	if !known {
		_, live := sup.limits(l)
		if i := slices.IndexFunc(live, func(t *limit) bool { return t.sure() && t.runsToBound() }); i >= 0 {
			most = live[i].count
		}
		sup.counts[l] = most
	}
	return most
}

// small returns n in the width of an address, on condition that n*scale is a small part of the address space. It gives None
// if n is None or varies.
func (sup *supposition) small(n expr.Expr, scale apint.Int, bits int, count *Count) expr.Expr {
	x, entry := sup.X, sup.Entry(sup.loop)
	if n == expr.None || !x.DefinedBefore(n, sup.loop) || x.Bits(n) > bits {
		return expr.None
	}
	n = sup.Extend(n, bits, false, entry)
	sup.demand(count, x.ICmp(ir.ULE, n, x.Const(apint.Pow2(bits-spareBits).Div(scale), bits)))
	return n
}

// misses returns the condition that a read lies outside a footprint. Counted from just before the footprint, so that one
// comparison does for both sides, the read's last byte must lie beyond it.
func (sup *supposition) misses(span footprint, read evolution.Read) expr.Expr {
	x := sup.X
	address := x.PtrToInt(read.Address)
	if address == expr.None || x.Bits(address) != x.Bits(span.first) || sup.F.Module.Types.AddrSpace(x.Type(read.Address)) != 0 {
		return expr.None
	}
	last := int64(sup.F.Module.Layout.StoreSize(read.Type).Bytes) - 1
	return x.ICmp(ir.UGE, x.Sub(x.Plus(address, last), span.first), x.Plus(span.length, last))
}
