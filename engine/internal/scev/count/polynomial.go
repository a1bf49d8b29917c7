package count

import (
	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/ir"
)

const polynomial argument = "the counter is a polynomial of constants, and this is where it first fails"

// parabola is start + first*k + second*k(k-1)/2 in exact integers.
type parabola struct{ start, first, second apint.Int }

func (p parabola) at(k apint.Int) apint.Int {
	return p.start.Add(p.first.Mul(k)).Add(p.second.Mul(k.Mul(k.Plus(-1)).Shr(1)))
}

// staysIn reports whether p is inside an interval for all of from..to. Its extremes are at the ends or at its turn.
func (p parabola) staysIn(window apint.Interval, from, to apint.Int) bool {
	if !p.second.IsZero() {
		turn := p.first.Neg().CeilDiv(p.second) // the first k whose step has the sign of second, or is zero
		if (apint.Interval{Lo: from, Hi: to}).Has(turn) && !window.Has(p.at(turn)) {
			return false
		}
	}
	return window.Has(p.at(from)) && window.Has(p.at(to))
}

// solveConstant accepts a recurrence of constants, of degree one or two, against a constant:
//
//	for (i = 0, d = 1; i < 1000; i += d, d += 2)
//
// The passing values form one window that repeats every 2^bits. Bisection finds where the exact value leaves its window;
// if it has landed in another, the search goes on from there. All of it is in exact integers, so wrapping is followed and
// not assumed away.
func (cn *counter) solveConstant(t test) limit {
	const maxWindows = 64
	x, bits := cn.X, cn.X.Bits(t.Left)
	if t.Pred.IsEquality() {
		t.Left, t.Right = x.Sub(t.Left, t.Right), x.Int(0, bits)
	}
	bound, constant := x.Constant(t.Right)
	if !constant || x.Loop(t.Left) != t.loop || len(x.Args(t.Left)) > 3 {
		return limit{}
	}
	var coefficients [3]apint.Int
	for i, operand := range x.Args(t.Left) {
		if coefficients[i], constant = x.Constant(operand); !constant {
			return limit{}
		}
	}
	passing, last := passingWindow(t.Pred, bound, bits), apint.MaxUnsigned(bits)
	p := parabola{coefficients[0].Sub(passing.Lo), coefficients[1], coefficients[2]}
	var k apint.Int
	for range maxWindows {
		base := p.at(k).Sub(p.at(k).Unsigned(bits))
		window := apint.Interval{Lo: base, Hi: base.Add(passing.Hi).Sub(passing.Lo)}
		if !window.Has(p.at(k)) {
			return limit{count: x.Const(k, bits), rule: polynomial}
		}
		if p.staysIn(window, k, last) {
			break
		}
		inside, outside := k, last
		for inside.Plus(1).Less(outside) {
			if middle := inside.Add(outside).Shr(1); p.staysIn(window, k, middle) {
				inside = middle
			} else {
				outside = middle
			}
		}
		k = outside
	}
	return limit{}
}

// passingWindow returns the values v for which "v pred bound" holds, as one interval modulo 2^bits.
func passingWindow(pred ir.Predicate, bound apint.Int, bits int) apint.Interval {
	bound = bound.Wrap(bits, pred.IsSigned())
	window, slack := apint.Domain(bits, pred.IsSigned()), int64(0)
	if pred.IsStrict() {
		slack = 1
	}
	switch {
	case pred == ir.EQ:
		return apint.Point(bound)
	case pred == ir.NE:
		return apint.Interval{Lo: bound.Plus(1), Hi: bound.Add(apint.MaxUnsigned(bits))}
	case pred.IsLess():
		window.Hi = bound.Plus(-slack)
	default:
		window.Lo = bound.Plus(slack)
	}
	return window
}
