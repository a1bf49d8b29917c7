package scev

import (
	"slices"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/ir"
)

// rangeOf returns the range that e has wherever it is defined.
func (a *Analysis) rangeOf(e expr.Expr) apint.Range {
	x := a.X
	if c, ok := x.Constant(e); ok {
		return apint.Exactly(c, x.Bits(e))
	}
	if n := a.node(e); n.rangeSlot != 0 && (x.Kind(e) == expr.Unknown || a.upToDate(e, n.rangeTime)) {
		return a.ranges[n.rangeSlot-1]
	}
	var r apint.Range
	switch x.Kind(e) {
	case expr.Unknown:
		r = a.declaredRange(x.Value(e), x.Bits(e))
	case expr.AddRec:
		r = a.recurrenceRange(e)
	default:
		r = a.combineRanges(e, point{}, 0)
	}
	r = alignRange(r, a.trailingZeros(e), x.Bits(e))
	a.storeRange(e, r)
	return r
}

func (a *Analysis) storeRange(e expr.Expr, r apint.Range) {
	n := a.node(e)
	if n.rangeSlot == 0 {
		if len(a.ranges) == cap(a.ranges) {
			a.ranges = slices.Grow(a.ranges, max(8, len(a.ranges)))
		}
		a.ranges = append(a.ranges, r)
		n.rangeSlot = uint32(len(a.ranges))
	}
	a.ranges[n.rangeSlot-1], n.rangeTime = r, a.clock
}

// alignRange moves the ends of r inwards to multiples of 2^zeros.
func alignRange(r apint.Range, zeros, bits int) apint.Range {
	if zeros == 0 {
		return r
	}
	align := func(i apint.Interval) apint.Interval {
		return apint.Interval{Lo: i.Lo.Neg().Shr(zeros).Shl(zeros).Neg(), Hi: i.Hi.Shr(zeros).Shl(zeros)}
	}
	return r.Meet(apint.Range{U: align(r.U), S: align(r.S)}, bits)
}

// rangeAt returns e's range at a point.
func (a *Analysis) rangeAt(e expr.Expr, at point) apint.Range {
	return a.guardedRange(e, at, guardDepth)
}

// guardedRange narrows e's range by the guards on e and on its parts. The other side of a guard is itself narrowed by
// one guard fewer.
func (a *Analysis) guardedRange(e expr.Expr, at point, depth int) apint.Range {
	x := a.X
	if depth == 0 || at.block == 0 || x.Kind(e) == expr.Constant || x.Size(e) > guardedSize {
		return a.rangeOf(e)
	}
	kind := x.Kind(e)
	whole := kind == expr.Unknown || kind == expr.AddRec || kind == expr.VScale
	if !a.hasFacts(e) {
		return a.rangeOf(e)
	}
	if a.recent == nil {
		a.recent = make([]recentRange, recentRanges)
	}
	key := rangeKey{e, at, int32(depth), a.version}
	slot := &a.recent[(uint(e)*2+uint(depth))%recentRanges]
	if slot.key == key {
		return slot.r
	}
	var r apint.Range
	if whole {
		r = a.rangeOf(e)
	} else {
		r = alignRange(a.combineRanges(e, at, depth), a.trailingZeros(e), x.Bits(e))
	}
	r = a.applyGuards(r, e, at, func(other expr.Expr) apint.Range {
		const small = 12
		if x.Size(other) > small {
			return a.rangeOf(other)
		}
		return a.guardedRange(other, at, depth-1)
	})
	*slot = recentRange{key, r}
	return r
}

// hasFacts reports whether any fact mentions e, or a part that its range is built from.
func (a *Analysis) hasFacts(e expr.Expr) bool {
	kind := a.X.Kind(e)
	return kind != expr.Constant && (a.node(a.core(e)).about != 0 || kind != expr.AddRec && slices.ContainsFunc(a.X.Args(e), a.hasFacts))
}

const recentRanges = 32

// recentRange remembers one result of guardedRange under everything that it depends on.
type recentRange struct {
	key rangeKey
	r   apint.Range
}

type rangeKey struct {
	e       expr.Expr
	at      point
	depth   int32
	version uint32
}

// applyGuards narrows r, a range of e, by the facts that compare e plus a constant, perhaps extended, with something.
func (a *Analysis) applyGuards(r apint.Range, e expr.Expr, at point, rangeOfOther func(expr.Expr) apint.Range) apint.Range {
	x, core, bits := a.X, a.core(e), a.X.Bits(e)
	var buffer [nearUsed + firstFacts]factID
	found := a.factsAbout(buffer[:0], core, at)
	// The farthest fact comes first, so that "n != 0" can trim what an earlier "n >= 0" left.
	for i := len(found) - 1; i >= 0; i-- {
		for _, c := range [2]comparison{a.facts[found[i]].comparison, a.facts[found[i]].swapped()} {
			side, kind := c.left, x.Kind(c.left)
			if kind.IsExtension() && x.Bits(side) != bits {
				side = x.Arg(side, 0)
			}
			if a.core(side) != core {
				continue
			}
			offset := x.ConstantTerm(e).Sub(x.ConstantTerm(side))
			if offset.IsZero() && side == c.left {
				r = constrain(r, c.pred, rangeOfOther(c.right), bits)
				continue
			}
			own := shiftRange(r, offset.Neg(), bits)
			if side != c.left {
				own = apint.Wrapped(own.View(kind.IsSigned()), x.Bits(c.left))
			}
			own = constrain(own, c.pred, rangeOfOther(c.right), x.Bits(c.left))
			r = r.Meet(shiftRange(own, offset, bits), bits)
		}
	}
	return r
}

// shiftRange adds an offset to a range, and reduces the sums to a width no larger than the range's own.
func shiftRange(r apint.Range, offset apint.Int, bits int) apint.Range {
	if !offset.IsZero() {
		r = apint.Range{U: r.U.Add(apint.Point(offset)), S: r.S.Add(apint.Point(offset))}
	}
	if r.U == r.S {
		return apint.Wrapped(r.U, bits)
	}
	return apint.Wrapped(r.U, bits).Meet(apint.Wrapped(r.S, bits), bits)
}

// constrain returns the values of r that stand in the relation pred to some value of other.
func constrain(r apint.Range, pred ir.Predicate, other apint.Range, bits int) apint.Range {
	switch c, constant := other.Constant(); {
	case pred == ir.EQ:
		return r.Meet(other, bits)
	case pred == ir.NE && constant:
		return r.Without(c, bits)
	case pred == ir.NE:
		return r
	}
	signed, slack := pred.IsSigned(), int64(0)
	if pred.IsStrict() {
		slack = 1
	}
	allowed := r.View(signed)
	if pred.IsLess() {
		allowed.Hi = other.View(signed).Hi.Plus(-slack)
	} else {
		allowed.Lo = other.View(signed).Lo.Plus(slack)
	}
	return r.Clamp(allowed, bits, signed)
}

// compareRanges decides a comparison from the ranges of its sides.
func compareRanges(pred ir.Predicate, left, right apint.Range) Verdict {
	if pred.IsEquality() {
		l, leftConstant := left.Constant()
		r, rightConstant := right.Constant()
		if leftConstant && rightConstant && l.Eq(r) {
			return verdictOf(pred == ir.EQ)
		}
		if left.U.Meet(right.U).Empty() || left.S.Meet(right.S).Empty() {
			return verdictOf(pred == ir.NE)
		}
		return Unknown
	}
	l, r := left.View(pred.IsSigned()), right.View(pred.IsSigned())
	if holds := pred.HoldsFor(l.Lo.Cmp(r.Hi)); holds == pred.HoldsFor(l.Hi.Cmp(r.Lo)) {
		return verdictOf(holds)
	}
	return Unknown
}
