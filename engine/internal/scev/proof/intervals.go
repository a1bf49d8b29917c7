package proof

import (
	"iter"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
)

// Terms yields a sum or product as factor * rest, with factors read as signed. The constant term has no rest.
func (kb *Base) Terms(e expr.Expr) iter.Seq2[apint.Int, expr.Expr] {
	return func(yield func(apint.Int, expr.Expr) bool) {
		count := 1
		if kb.X.Kind(e) == expr.Add {
			count = len(kb.X.Args(e))
		}
		for i := range count {
			if !yield(kb.term(e, i)) {
				return
			}
		}
	}
}

func (kb *Base) term(e expr.Expr, i int) (factor apint.Int, rest expr.Expr) {
	if kb.X.Kind(e) == expr.Add {
		e = kb.X.Arg(e, i)
	}
	if c, ok := kb.X.Constant(e); ok {
		return c, expr.None
	}
	return kb.X.SplitFactor(e)
}

// exactSum bounds the unwrapped sum of e's terms, each read as signed or each as unsigned.
func (kb *Base) exactSum(e expr.Expr, signed bool, at Point) apint.Interval {
	sums := kb.exactSums(e, at, guardDepth)
	return sums.View(signed)
}

// exactSums is exactSum for both readings. The intervals are not reduced to any width.
func (kb *Base) exactSums(e expr.Expr, at Point, depth int) (sums apint.Range) {
	for factor, rest := range kb.Terms(e) {
		part := apint.Range{U: apint.Point(factor), S: apint.Point(factor)}
		if rest == e {
			return kb.exactProducts(e, at, depth)
		} else if rest != expr.None {
			r := kb.guardedRange(rest, at, depth)
			part = apint.Range{U: r.U.Scale(factor), S: r.S.Scale(factor)}
		}
		sums = apint.Range{U: sums.U.Add(part.U), S: sums.S.Add(part.S)}
	}
	return sums
}

// exactProducts bounds the unwrapped product of e's factors. Once a product is too large to say anything about e, it is
// replaced by a smaller one that is still too large.
func (kb *Base) exactProducts(e expr.Expr, at Point, depth int) apint.Range {
	one, beyond := apint.Point(apint.New(1)), apint.Pow2(kb.X.Bits(e)+1)
	limit := func(i apint.Interval) apint.Interval {
		if all := (apint.Interval{Lo: beyond.Neg(), Hi: beyond}); !i.Within(all) {
			return all
		}
		return i
	}
	products := apint.Range{U: one, S: one}
	for _, factor := range kb.X.Args(e) {
		r := kb.guardedRange(factor, at, depth)
		products = apint.Range{U: limit(products.U.Mul(r.U)), S: limit(products.S.Mul(r.S))}
	}
	return products
}

// FitsExactly reports whether the ranges of its operands keep a sum or product from wrapping.
func (kb *Base) FitsExactly(e expr.Expr, signed bool, at Point) bool {
	x := kb.X
	var exact apint.Interval
	if x.Kind(e) == expr.Mul {
		exact = kb.exactProducts(e, at, guardDepth).View(signed)
	} else {
		for _, operand := range x.Args(e) {
			exact = exact.Add(kb.RangeAt(operand, at).View(signed))
		}
	}
	return exact.Within(apint.Domain(x.Bits(e), signed))
}

// combineRanges returns the range that follows from the ranges of e's operands.
func (kb *Base) combineRanges(e expr.Expr, at Point, depth int) apint.Range {
	x, bits := kb.X, kb.X.Bits(e)
	operand := func(i int) apint.Range { return kb.guardedRange(x.Arg(e, i), at, depth) }
	switch kind := x.Kind(e); kind {
	case expr.VScale:
		return kb.vscaleRange(bits)
	case expr.Trunc:
		return shiftRange(operand(0), apint.Int{}, bits)
	case expr.ZExt, expr.SExt:
		return apint.Wrapped(operand(0).View(kind.IsSigned()), bits)
	case expr.PtrToInt:
		return operand(0)
	case expr.Add, expr.Mul:
		r := shiftRange(kb.exactSums(e, at, depth), apint.Int{}, bits)
		if dividend, divisor := kb.asRemainder(e); divisor != expr.None {
			most := apint.Min(kb.guardedRange(divisor, at, depth).U.Hi.Plus(-1), kb.guardedRange(dividend, at, depth).U.Hi)
			r = r.Clamp(apint.Interval{Hi: most}, bits, false)
		}
		return r
	case expr.UDiv:
		dividend, divisor, one := operand(0).U, operand(1).U, apint.New(1)
		return apint.Wrapped(apint.Interval{Lo: dividend.Lo.Div(apint.Max(divisor.Hi, one)), Hi: dividend.Hi.Div(apint.Max(divisor.Lo, one))}, bits)
	case expr.Select:
		return kb.armRange(e, true, at, depth).Join(kb.armRange(e, false, at, depth))
	case expr.ICmp:
		if verdict := CompareRanges(x.Pred(e), operand(0), operand(1)); verdict != Unknown && kb.isWhole(x.Arg(e, 0)) {
			return kb.RangeOf(x.Bool(verdict == True))
		}
		return apint.Full(1)
	case expr.Sqrt:
		of := operand(0).U
		return apint.Wrapped(apint.Interval{Lo: of.Lo.Sqrt(), Hi: of.Hi.Sqrt()}, bits)
	case expr.Ctlz, expr.Cttz, expr.Ctpop:
		return apint.Wrapped(bitCounts(kind, operand(0).U, x.Bits(e)), bits)
	default:
		return kb.extremeRange(e, at, depth)
	}
}

// isWhole reports whether e's range covers every bit that a comparison sees. A pointer may have more than its index.
func (kb *Base) isWhole(e expr.Expr) bool {
	return !kb.X.IsPointer(e) || kb.F.Module.Layout.PointerBits(kb.X.Type(e)) == kb.X.Bits(e)
}

// armRange bounds one arm of a select, which may be a side of the comparison that chooses it.
func (kb *Base) armRange(choice expr.Expr, yes bool, at Point, depth int) apint.Range {
	arm, known := kb.X.Arg(choice, 2), kb.AsComparison(kb.X.Arg(choice, 0), yes)
	if yes {
		arm = kb.X.Arg(choice, 1)
	}
	r := kb.guardedRange(arm, at, depth)
	for _, c := range [2]Comparison{known, known.Swapped()} {
		if c.Left == arm && kb.isWhole(arm) {
			r = Constrain(r, c.Pred, kb.RangeOf(c.Right), kb.X.Bits(arm))
		}
	}
	return r
}

// extremeRange bounds a minimum or maximum, which is also one of its operands.
func (kb *Base) extremeRange(e expr.Expr, at Point, depth int) apint.Range {
	x, kind := kb.X, kb.X.Kind(e)
	pick := apint.Min
	if kind.IsMax() {
		pick = apint.Max
	}
	all := kb.guardedRange(x.Arg(e, 0), at, depth)
	extreme := all.View(kind.IsSigned())
	for _, operand := range x.Args(e)[1:] {
		r := kb.guardedRange(operand, at, depth)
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
func (kb *Base) asRemainder(e expr.Expr) (dividend, divisor expr.Expr) {
	x := kb.X
	if x.Kind(e) != expr.Add || x.Size(e) > MaxSize {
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
