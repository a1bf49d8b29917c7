package proof

import (
	"slices"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/ir"
)

// RangeOf returns the range that e has wherever it is defined.
func (kb *Base) RangeOf(e expr.Expr) apint.Range {
	x := kb.X
	if c, ok := x.Constant(e); ok {
		return apint.Exactly(c, x.Bits(e))
	}
	if n := kb.node(e); n.rangeSlot != 0 && (x.Kind(e).IsLeaf() || kb.upToDate(e, n.rangeTime)) {
		return kb.ranges[n.rangeSlot-1]
	}
	var r apint.Range
	switch x.Kind(e) {
	case expr.Unknown:
		r = kb.declaredRange(x.Value(e), x.Bits(e))
	case expr.Load, expr.Hoisted:
		r = apint.Full(x.Bits(e))
	case expr.StrLen:
		r = StringLengths(x.Bits(e))
	case expr.AddRec:
		r = kb.recurrenceRange(e)
	default:
		r = kb.combineRanges(e, Point{}, 0)
	}
	r = alignRange(r, kb.TrailingZeros(e), x.Bits(e))
	kb.storeRange(e, r)
	return r
}

func (kb *Base) storeRange(e expr.Expr, r apint.Range) {
	n := kb.node(e)
	if n.rangeSlot == 0 {
		if len(kb.ranges) == cap(kb.ranges) {
			kb.ranges = slices.Grow(kb.ranges, max(8, len(kb.ranges)))
		}
		kb.ranges = append(kb.ranges, r)
		n.rangeSlot = uint32(len(kb.ranges))
	}
	kb.ranges[n.rangeSlot-1], n.rangeTime = r, kb.clock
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

// RangeAt returns e's range at a point.
func (kb *Base) RangeAt(e expr.Expr, at Point) apint.Range {
	return kb.guardedRange(e, at, guardDepth)
}

// guardedRange narrows e's range by the guards on e and on its parts. The other side of a guard is itself narrowed by
// one guard fewer.
func (kb *Base) guardedRange(e expr.Expr, at Point, depth int) apint.Range {
	x := kb.X
	if depth == 0 || at.block == 0 || x.Kind(e) == expr.Constant || x.Size(e) > guardedSize {
		return kb.RangeOf(e)
	}
	kind := x.Kind(e)
	whole := kind.IsLeaf() || kind == expr.AddRec || kind == expr.VScale
	if at.supposed == 0 && !kb.hasFacts(e, kb.place(at)) {
		return kb.RangeOf(e)
	}
	if kb.recent == nil {
		kb.recent = make([]recentRange, recentRanges)
	}
	key := rangeKey{e, at, int32(depth), kb.version}
	slot := &kb.recent[(uint(e)*2+uint(depth))%recentRanges]
	if slot.key == key {
		return slot.r
	}
	var r apint.Range
	if whole {
		r = kb.RangeOf(e)
	} else {
		r = alignRange(kb.combineRanges(e, at, depth), kb.TrailingZeros(e), x.Bits(e))
	}
	r = kb.applyGuards(r, e, at, func(other expr.Expr) apint.Range {
		const small = 12
		if x.Size(other) > small {
			return kb.RangeOf(other)
		}
		return kb.guardedRange(other, at, depth-1)
	})
	*slot = recentRange{key, r}
	return r
}

// hasFacts reports whether any fact up to a place mentions e, or a part that its range is built from.
func (kb *Base) hasFacts(e expr.Expr, place int32) bool {
	kind := kb.X.Kind(e)
	if kind == expr.Constant {
		return false
	}
	if about := kb.node(kb.core(e)).about; about != 0 && len(kb.about[about-1]) > 0 && kb.facts[kb.about[about-1][0]].place <= place {
		return true
	}
	return kind != expr.AddRec && slices.ContainsFunc(kb.X.Args(e), func(operand expr.Expr) bool { return kb.hasFacts(operand, place) })
}

const recentRanges = 32

// recentRange remembers one result of guardedRange under everything that it depends on.
type recentRange struct {
	key rangeKey
	r   apint.Range
}

type rangeKey struct {
	e       expr.Expr
	at      Point
	depth   int32
	version uint32
}

// applyGuards narrows r, a range of e, by the facts that compare e plus a constant, perhaps extended, with something.
func (kb *Base) applyGuards(r apint.Range, e expr.Expr, at Point, rangeOfOther func(expr.Expr) apint.Range) apint.Range {
	x, core, bits := kb.X, kb.core(e), kb.X.Bits(e)
	var buffer [nearUsed + firstFacts]factID
	found := kb.factsAbout(buffer[:0], core, at)
	// The farthest fact comes first, so that "n != 0" can trim what an earlier "n >= 0" left.
	for i := len(found) - 1; i >= 0; i-- {
		for _, c := range [2]Comparison{kb.facts[found[i]].Comparison, kb.facts[found[i]].Swapped()} {
			side, kind := c.Left, x.Kind(c.Left)
			if kind.IsExtension() && x.Bits(side) != bits {
				side = x.Arg(side, 0)
			}
			if kb.core(side) != core {
				continue
			}
			offset := x.ConstantTerm(e).Sub(x.ConstantTerm(side))
			if offset.IsZero() && side == c.Left {
				r = Constrain(r, c.Pred, rangeOfOther(c.Right), bits)
				continue
			}
			own := shiftRange(r, offset.Neg(), bits)
			if side != c.Left {
				own = apint.Wrapped(own.View(kind.IsSigned()), x.Bits(c.Left))
			}
			own = Constrain(own, c.Pred, rangeOfOther(c.Right), x.Bits(c.Left))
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

// Constrain returns the values of r that stand in the relation pred to some value of other.
func Constrain(r apint.Range, pred ir.Predicate, other apint.Range, bits int) apint.Range {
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

// CompareRanges decides a comparison from the ranges of its sides.
func CompareRanges(pred ir.Predicate, left, right apint.Range) Verdict {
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
