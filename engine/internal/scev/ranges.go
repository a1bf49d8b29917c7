package scev

import (
	"iter"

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
	if depth == 0 || at.block == 0 || x.Kind(e) == expr.Constant || x.Size(e) > maxSize {
		return a.rangeOf(e)
	}
	kind := x.Kind(e)
	whole := kind == expr.Unknown || kind == expr.AddRec || kind == expr.VScale
	if whole && a.node(a.core(e)).about == 0 {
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

const recentRanges = 64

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

// terms yields a sum or product as factor * rest, with factors read as signed. The constant term has no rest.
func (a *Analysis) terms(e expr.Expr) iter.Seq2[apint.Int, expr.Expr] {
	return func(yield func(apint.Int, expr.Expr) bool) {
		count := 1
		if a.X.Kind(e) == expr.Add {
			count = len(a.X.Args(e))
		}
		for i := range count {
			if !yield(a.term(e, i)) {
				return
			}
		}
	}
}

func (a *Analysis) term(e expr.Expr, i int) (factor apint.Int, rest expr.Expr) {
	if a.X.Kind(e) == expr.Add {
		e = a.X.Arg(e, i)
	}
	if c, ok := a.X.Constant(e); ok {
		return c, expr.None
	}
	return a.X.SplitFactor(e)
}

// exactSum bounds the unwrapped sum of e's terms, each read as signed or each as unsigned.
func (a *Analysis) exactSum(e expr.Expr, signed bool, at point) apint.Interval {
	sums := a.exactSums(e, at, guardDepth)
	return sums.View(signed)
}

// exactSums is exactSum for both readings. The intervals are not reduced to any width.
func (a *Analysis) exactSums(e expr.Expr, at point, depth int) (sums apint.Range) {
	for factor, rest := range a.terms(e) {
		part := apint.Range{U: apint.Point(factor), S: apint.Point(factor)}
		if rest == e {
			return a.exactProducts(e, at, depth)
		} else if rest != expr.None {
			r := a.guardedRange(rest, at, depth)
			part = apint.Range{U: r.U.Scale(factor), S: r.S.Scale(factor)}
		}
		sums = apint.Range{U: sums.U.Add(part.U), S: sums.S.Add(part.S)}
	}
	return sums
}

// exactProducts bounds the unwrapped product of e's factors. Once a product is too large to say anything about e, it is
// replaced by a smaller one that is still too large.
func (a *Analysis) exactProducts(e expr.Expr, at point, depth int) apint.Range {
	one, beyond := apint.Point(apint.New(1)), apint.Pow2(a.X.Bits(e)+1)
	limit := func(i apint.Interval) apint.Interval {
		if all := (apint.Interval{Lo: beyond.Neg(), Hi: beyond}); !i.Within(all) {
			return all
		}
		return i
	}
	products := apint.Range{U: one, S: one}
	for _, factor := range a.X.Args(e) {
		r := a.guardedRange(factor, at, depth)
		products = apint.Range{U: limit(products.U.Mul(r.U)), S: limit(products.S.Mul(r.S))}
	}
	return products
}

// fitsExactly reports whether the ranges of its operands keep a sum or product from wrapping.
func (a *Analysis) fitsExactly(e expr.Expr, signed bool, at point) bool {
	x := a.X
	var exact apint.Interval
	if x.Kind(e) == expr.Mul {
		exact = a.exactProducts(e, at, guardDepth).View(signed)
	} else {
		for _, operand := range x.Args(e) {
			exact = exact.Add(a.rangeAt(operand, at).View(signed))
		}
	}
	return exact.Within(apint.Domain(x.Bits(e), signed))
}

// combineRanges returns the range that follows from the ranges of e's operands.
func (a *Analysis) combineRanges(e expr.Expr, at point, depth int) apint.Range {
	x, bits := a.X, a.X.Bits(e)
	operand := func(i int) apint.Range { return a.guardedRange(x.Arg(e, i), at, depth) }
	switch kind := x.Kind(e); kind {
	case expr.VScale:
		return a.vscaleRange(bits)
	case expr.Trunc:
		return shiftRange(operand(0), apint.Int{}, bits)
	case expr.ZExt, expr.SExt:
		return apint.Wrapped(operand(0).View(kind.IsSigned()), bits)
	case expr.PtrToInt:
		return operand(0)
	case expr.Add, expr.Mul:
		r := shiftRange(a.exactSums(e, at, depth), apint.Int{}, bits)
		if dividend, divisor := a.asRemainder(e); divisor != expr.None {
			most := apint.Min(a.guardedRange(divisor, at, depth).U.Hi.Plus(-1), a.guardedRange(dividend, at, depth).U.Hi)
			r = r.Clamp(apint.Interval{Hi: most}, bits, false)
		}
		return r
	case expr.UDiv:
		dividend, divisor, one := operand(0).U, operand(1).U, apint.New(1)
		return apint.Wrapped(apint.Interval{Lo: dividend.Lo.Div(apint.Max(divisor.Hi, one)), Hi: dividend.Hi.Div(apint.Max(divisor.Lo, one))}, bits)
	case expr.Select:
		return a.armRange(e, true, at, depth).Join(a.armRange(e, false, at, depth))
	case expr.ICmp:
		if verdict := compareRanges(x.Pred(e), operand(0), operand(1)); verdict != Unknown {
			return a.rangeOf(x.Bool(verdict == True))
		}
		return apint.Full(1)
	case expr.Ctlz, expr.Cttz, expr.Ctpop:
		return apint.Wrapped(bitCounts(kind, operand(0).U, x.Bits(e)), bits)
	default:
		return a.extremeRange(e, at, depth)
	}
}

// armRange bounds one arm of a select, which may be a side of the comparison that chooses it.
func (a *Analysis) armRange(choice expr.Expr, yes bool, at point, depth int) apint.Range {
	arm, known := a.X.Arg(choice, 2-boolIndex(yes)), a.asComparison(a.X.Arg(choice, 0), yes)
	r := a.guardedRange(arm, at, depth)
	for _, c := range [2]comparison{known, known.swapped()} {
		if c.left == arm {
			r = constrain(r, c.pred, a.rangeOf(c.right), a.X.Bits(arm))
		}
	}
	return r
}

// extremeRange bounds a minimum or maximum, which is also one of its operands.
func (a *Analysis) extremeRange(e expr.Expr, at point, depth int) apint.Range {
	x, kind := a.X, a.X.Kind(e)
	pick := apint.Min
	if kind.IsMax() {
		pick = apint.Max
	}
	all := a.guardedRange(x.Arg(e, 0), at, depth)
	extreme := all.View(kind.IsSigned())
	for _, operand := range x.Args(e)[1:] {
		r := a.guardedRange(operand, at, depth)
		next := r.View(kind.IsSigned())
		all, extreme = all.Join(r), apint.Interval{Lo: pick(extreme.Lo, next.Lo), Hi: pick(extreme.Hi, next.Hi)}
	}
	if kind == expr.SMax && len(x.Args(e)) == 2 && x.Is(x.Add(x.Args(e)...), 0) {
		all = all.Clamp(apint.Interval{Hi: apint.Pow2(x.Bits(e) - 1)}, x.Bits(e), false) // an absolute value
	}
	return all.Clamp(extreme, x.Bits(e), kind.IsSigned())
}

func bitCounts(kind expr.Kind, of apint.Interval, bits int) apint.Interval {
	count := func(n int) apint.Int { return apint.New(int64(n)) }
	switch {
	case kind == expr.Ctlz:
		return apint.Interval{Lo: count(of.Hi.LeadingZeros(bits)), Hi: count(of.Lo.LeadingZeros(bits))}
	case kind == expr.Ctpop:
		return apint.Interval{Lo: count(of.Lo.Sign()), Hi: count(of.Hi.BitLen())}
	case of.Lo.IsZero():
		return apint.Interval{Hi: count(bits)}
	}
	return apint.Interval{Hi: count(of.Hi.BitLen() - 1)}
}

// asRemainder recognises dividend - divisor * (dividend /u divisor).
func (a *Analysis) asRemainder(e expr.Expr) (dividend, divisor expr.Expr) {
	x := a.X
	if x.Kind(e) != expr.Add || x.Size(e) > maxSize {
		return expr.None, expr.None
	}
	for _, operand := range x.Args(e) {
		if x.Kind(operand) != expr.Mul {
			continue
		}
		for _, factor := range x.Args(operand) {
			if x.Kind(factor) == expr.ZExt {
				factor = x.Arg(factor, 0)
			}
			if x.Kind(factor) == expr.UDiv {
				dividend, divisor = x.ZExt(x.Arg(factor, 0), x.Bits(e)), x.ZExt(x.Arg(factor, 1), x.Bits(e))
				if x.URem(dividend, divisor) == e {
					return dividend, divisor
				}
			}
		}
	}
	return expr.None, expr.None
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
