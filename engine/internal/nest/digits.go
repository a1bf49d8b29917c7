package nest

import (
	"slices"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/poly"
)

// digits finds, among the terms of the sum e, those that count the digits of a number:
//
//	(n >= c) + (n >= c*b) + (n >= c*b^2) + ...
//
// If n is below the next power of the series, they add up to digits(n/c, b). Taken one
// by one, each would double the cases of every question. The other terms are returned.
func (l *lifter) digits(e expr.Expr) (count poly.Poly, others []expr.Expr, ok bool) {
	if l.x.Kind(e) != expr.Add {
		return count, nil, false
	}
	var number expr.Expr
	var powers []apint.Int
	for _, arg := range l.x.Args(e) {
		if n, least, ok := l.threshold(arg); ok && (len(powers) == 0 || n == number) {
			number, powers = n, append(powers, least)
		} else {
			others = append(others, arg)
		}
	}
	if len(powers) < 2 {
		return count, nil, false
	}
	slices.SortFunc(powers, apint.Int.Cmp)
	base, next := powers[1].Div(powers[0]), powers[0]
	for _, power := range powers {
		if !power.Eq(next) {
			return count, nil, false
		}
		next = next.Mul(base)
	}
	b, _ := base.Int64()
	if b < 2 || base.BitLen() > 16 || !apint.New(int64(len(powers))).Fits(l.x.Bits(e), true) || !l.scev.RangeAt(number, l.at).U.Hi.Less(next) {
		return count, nil, false
	}
	n := l.exact(number, false)
	if powers[0].Eq(base) {
		return l.facts.Max(poly.Digits(n, int(b)), poly.Int(1)).Plus(-1), others, true
	}
	return poly.Digits(poly.Floor(n, poly.Const(powers[0])), int(b)), others, true
}

// threshold takes apart an expression that is 1 if n is at least a positive constant, and else 0.
func (l *lifter) threshold(e expr.Expr) (n expr.Expr, least apint.Int, ok bool) {
	x := l.x
	if x.Kind(e) != expr.ZExt || x.Kind(x.Arg(e, 0)) != expr.ICmp {
		return n, least, false
	}
	test := x.Arg(e, 0)
	least, ok = x.Unsigned(x.Arg(test, 1))
	switch pred := x.Pred(test); {
	case pred == ir.UGT || pred == ir.NE && least.IsZero():
		least = least.Plus(1)
	case pred != ir.UGE:
		ok = false
	}
	return x.Arg(test, 0), least, ok && least.Sign() > 0
}
