package count

import (
	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/scev/paths"
	"scevscript/engine/internal/scev/proof"
)

// This file writes exact sums and products as expressions, in a type that is wide enough for them not to wrap.

// above returns max(0, m + 1) as an unsigned number, for a measure whose terms are at their origins, or None.
func (rk *ranker) above(m paths.Measure, origins []origin) expr.Expr {
	x, at, plus := rk.X, rk.Entry(rk.loop), m.Constant.Plus(1)
	if m.Modular {
		if x.Bits(origins[0].first) != x.Bits(origins[1].first) {
			return expr.None
		}
		return rk.sum(x.Sub(origins[0].first, origins[1].first), rk.natural(plus))
	}
	if narrow := rk.distance(m, origins); narrow != expr.None {
		return narrow
	}
	values, bits := apint.Point(plus), 1
	for i, o := range origins {
		values = values.Add(rk.RangeAt(o.first, at).View(o.signed).Scale(apint.New(m.Terms[i].Factor)))
		bits = max(bits, x.Bits(o.first))
	}
	for !values.Within(apint.Domain(bits, true)) {
		bits *= 2
	}
	total := x.Const(plus, bits)
	for i, o := range origins {
		total = x.Add(total, x.Scale(rk.Extend(o.first, bits, o.signed, at), apint.New(m.Terms[i].Factor)))
	}
	return rk.ExtremeOf(expr.SMax, total, x.Int(0, bits), at)
}

// distance is above for the gap of an ordinary test, in the test's own type.
func (rk *ranker) distance(m paths.Measure, origins []origin) expr.Expr {
	x := rk.X
	if len(origins) != 2 || m.Terms[0].Factor != 1 || m.Terms[1].Factor != -1 || !m.Constant.IsZero() && !m.Constant.Is(-1) {
		return expr.None
	}
	high, low := origins[0], origins[1]
	if high.signed != low.signed || x.Bits(high.first) != x.Bits(low.first) {
		return expr.None
	}
	var pred ir.Predicate
	if pred = proof.LessOrEqual(high.signed); m.Constant.Is(-1) {
		pred = pred.Strict()
	}
	bits := x.Bits(high.first)
	c := approach{
		cn: rk.counter, at: rk.Entry(rk.loop), pred: pred, start: low.first, bound: high.first, speed: x.Int(1, bits),
		rising: true, signed: high.signed, bits: bits,
	}
	if steps := c.approaches(false); steps.sure() {
		return steps.count
	}
	return expr.None
}

func (rk *ranker) largest(e expr.Expr) apint.Int { return rk.Largest(e, rk.Entry(rk.loop)) }

// widened returns unsigned numbers in one type that also holds most.
func (rk *ranker) widened(a, b expr.Expr, most apint.Int) (expr.Expr, expr.Expr) {
	bits, at := max(rk.X.Bits(a), rk.X.Bits(b)), rk.Entry(rk.loop)
	for !most.Fits(bits, false) {
		bits *= 2
	}
	return rk.Extend(a, bits, false, at), rk.Extend(b, bits, false, at)
}

func (rk *ranker) sum(a, b expr.Expr) expr.Expr {
	return rk.X.Add(rk.widened(a, b, rk.largest(a).Add(rk.largest(b))))
}

func (rk *ranker) product(a, b expr.Expr) expr.Expr {
	return rk.X.Mul(rk.widened(a, b, rk.largest(a).Mul(rk.largest(b))))
}

// natural returns a constant that is not negative, in as few bits as it needs.
func (rk *ranker) natural(c apint.Int) expr.Expr { return rk.X.Const(c, max(c.BitLen(), 1)) }
