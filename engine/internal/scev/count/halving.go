package count

import (
	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
)

const halving argument = "every path takes a share of"

// maxRounding is how far a step may miss its ratio.
const maxRounding = 8

// A ratio p/q, with p = q + 1, doubles or halves a number within q steps. The weakest comes first.
type ratio struct{ p, q int64 }

func ratios() [3]ratio { return [...]ratio{{4, 3}, {3, 2}, {2, 1}} }

// boundHalving handles a test whose gap shrinks by a factor, as in a binary or ternary search or a climb up a heap:
//
//	while (lo < hi) { mid = lo + (hi - lo)/2; if (...) lo = mid + 1; else hi = mid; }
//
// With c = m + 1 >= 1 it needs p*c' <= q*c + k on every path. Then c - k halves within q steps, so it is not positive after
// q*bits(c0) of them, and as c also falls at most k more follow. A division by 2^j takes j bits at a time. The
// inequality is proved of exact integers, so a midpoint whose sum may wrap has no bound.
func (rk *ranker) boundHalving() { rk.eachGap(rk.byHalving) }

func (rk *ranker) byHalving(g *gap) limit {
	if !rk.scales(g.Terms[0].Value) && !rk.scales(g.Terms[1].Value) || !rk.falls(g) {
		return limit{}
	}
	var best ratio
	var rounding apint.Int
	shrinks := func(by ratio, need apint.Int) bool {
		return rk.whileRound(2, func() bool {
			now, next := rk.run.At(g.Measure, 0).Offset(1), rk.run.At(g.Measure, 1).Offset(1)
			least, ok := rk.run.Least(now.Times(by.q).Minus(next.Times(by.p)), need, apint.Int{})
			if ok {
				best, rounding = by, least.Neg()
			}
			return ok
		})
	}
	for _, by := range ratios() {
		if !shrinks(by, apint.New(-maxRounding)) {
			break
		}
	}
	for best.q == 1 && rounding.IsZero() && best.p < 256 && shrinks(ratio{2 * best.p, 1}, apint.Int{}) {
		continue
	}
	if best.q == 0 {
		return limit{}
	}
	bound := rk.logarithm(g, best, rounding, rounding.IsZero() && best.q == 1 && rk.shrunkBeforeTest(g, best))
	return limit{bound: bound, boundRule: halving, descents: rk.descent(g.Measure, best.p, best.q, rounding.Plus(best.q-best.p))}
}

// shrunkBeforeTest reports whether the first test sees the gap after a whole step.
func (rk *ranker) shrunkBeforeTest(g *gap, by ratio) bool {
	start, moved := g.atOrigins()
	return moved && rk.inFirst(func() bool {
		return rk.run.Holds(rk.run.At(start, 0).Offset(1).Minus(rk.run.At(g.Measure, 0).Offset(1).Times(by.p)))
	})
}

// logarithm returns how many steps of a ratio use up a gap, plus some, or None if counting its steps one by one is as good.
func (rk *ranker) logarithm(g *gap, by ratio, plus apint.Int, ahead bool) expr.Expr {
	room, _ := rk.room(g, apint.Int{})
	if room == expr.None {
		return expr.None
	}
	at, base := rk.Entry(rk.loop), apint.New(2)
	if by.q == 1 {
		base = apint.Min(apint.New(by.p), apint.Pow2(rk.X.Bits(room)))
	}
	digits := rk.digits(room, base, at)
	if digits == expr.None {
		return expr.None
	}
	bound := rk.sum(rk.product(rk.skipFirst(digits, ahead, at), rk.natural(apint.New(by.q))), rk.natural(plus))
	if !rk.largest(bound).Less(rk.largest(room).CeilDiv(g.fall)) {
		return expr.None
	}
	return bound
}
