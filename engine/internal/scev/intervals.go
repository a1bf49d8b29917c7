package scev

import (
	"iter"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
)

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
		if verdict := compareRanges(x.Pred(e), operand(0), operand(1)); verdict != Unknown && a.isWhole(x.Arg(e, 0)) {
			return a.rangeOf(x.Bool(verdict == True))
		}
		return apint.Full(1)
	case expr.Ctlz, expr.Cttz, expr.Ctpop:
		return apint.Wrapped(bitCounts(kind, operand(0).U, x.Bits(e)), bits)
	default:
		return a.extremeRange(e, at, depth)
	}
}

// isWhole reports whether e's range covers every bit that a comparison sees. A pointer may have more than its index.
func (a *Analysis) isWhole(e expr.Expr) bool {
	return !a.X.IsPointer(e) || a.F.Module.Layout.PointerBits(a.X.Type(e)) == a.X.Bits(e)
}

// armRange bounds one arm of a select, which may be a side of the comparison that chooses it.
func (a *Analysis) armRange(choice expr.Expr, yes bool, at point, depth int) apint.Range {
	arm, known := a.X.Arg(choice, 2-boolIndex(yes)), a.asComparison(a.X.Arg(choice, 0), yes)
	r := a.guardedRange(arm, at, depth)
	for _, c := range [2]comparison{known, known.swapped()} {
		if c.left == arm && a.isWhole(arm) {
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
