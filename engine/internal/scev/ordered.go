package scev

import (
	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/ir"
)

// chase is a test "low < high" or "low <= high" in which one side moves. A falling high is the mirror image of a rising
// low, so the rules speak of a counter that moves towards a bound, and of the edge of the type beyond that bound.
type chase struct {
	a              *Analysis
	at             point
	pred           ir.Predicate // of low and high
	start, bound   expr.Expr
	speed          expr.Expr // towards the bound, modulo 2^bits
	rising, signed bool
	bits           int
}

// before returns "p pred q" for a rising counter, and its mirror image for a falling one.
func (c *chase) before(pred ir.Predicate, p, q expr.Expr) comparison {
	if c.rising {
		return comparison{pred, p, q}
	}
	return comparison{pred, q, p}
}

func (c *chase) condition(pred ir.Predicate, p, q expr.Expr) expr.Expr {
	ordered := c.before(pred, p, q)
	return c.a.X.ICmp(ordered.pred, ordered.left, ordered.right)
}

// forward returns from, moved by a distance in the direction of the bound.
func (c *chase) forward(from, distance expr.Expr) expr.Expr {
	if c.rising {
		return c.a.X.Add(from, distance)
	}
	return c.a.X.Sub(from, distance)
}

func (c *chase) back(from, distance expr.Expr) expr.Expr { return c.forward(from, c.a.X.Neg(distance)) }

// distance returns how far to lies ahead of from.
func (c *chase) distance(from, to expr.Expr) expr.Expr {
	ordered := c.before(c.pred, from, to)
	return c.a.X.Sub(ordered.right, ordered.left)
}

// edge returns the end of the type that lies ahead, or the one behind.
func (c *chase) edge(ahead bool) expr.Expr {
	domain := apint.Domain(c.bits, c.signed)
	if ahead == c.rising {
		return c.a.X.Const(domain.Hi, c.bits)
	}
	return c.a.X.Const(domain.Lo, c.bits)
}

func (c *chase) one() expr.Expr { return c.a.X.Int(1, c.bits) }

func (c *chase) enters() expr.Expr { return c.condition(c.pred, c.start, c.bound) }

// solveOrdered handles an affine counter compared by order with an invariant bound.
func (a *Analysis) solveOrdered(t test) limit {
	x := a.X
	c := chase{
		a: a, at: a.entry(t.loop), pred: t.pred, start: x.Start(t.left), bound: t.right, speed: x.Step(t.left),
		rising: t.pred.IsLess(), signed: t.pred.IsSigned(), bits: x.Bits(t.left),
	}
	towards, away := NUW, NoUnderflow
	if !c.rising {
		c.pred, c.speed, towards, away = t.pred.Swapped(), x.Neg(c.speed), away, towards
	}
	flags, step := a.flagsOf(&t, 0), a.rangeAt(x.Step(t.left), c.at).S
	if !c.rising {
		step = step.Neg()
	}
	var result limit
	switch {
	case c.signed && flags.Has(NSW) && step.Hi.Sign() <= 0, !c.signed && flags.Has(away) && !flags.Has(towards):
		result = c.recedes()
	case c.signed && flags.Has(NSW), !c.signed && flags.Has(towards):
		result = c.approaches(a.followsExactStep(t, c.signed))
		// The speed may be zero or, under nsw, point the wrong way. Then a test that passes once passes for good.
		idle := x.ICmp(ir.EQ, c.speed, x.Int(0, c.bits))
		if c.signed && step.Lo.Sign() < 0 {
			idle = c.condition(ir.SLE, x.Step(t.left), x.Int(0, c.bits))
		}
		if step.Lo.Sign() <= 0 {
			a.orUnless(&result, x.MinMax(expr.UMin, c.enters(), idle), strideSign)
		}
	default:
		return c.mayWrap(step)
	}
	result.ends, result.sticks = a.rangeAt(c.speed, c.at).NonZero(), result.rule == ordering
	return result
}

// followsExactStep reports whether the tested value is a counter's increment, so that one step before its start is the
// counter's start, without wrapping.
func (a *Analysis) followsExactStep(t test, signed bool) bool {
	for i := range a.loops[t.loop].phis {
		if phi := &a.loops[t.loop].phis[i]; phi.next == t.values[0] && phi.flags != 0 && a.X.PostInc(phi.solved) == t.left {
			return phi.flags.exactIn(signed)
		}
	}
	return false
}

// recedes: a counter that moves away from its bound without wrapping fails the test at once or never.
func (c *chase) recedes() limit {
	result := limit{count: c.a.X.Int(0, c.bits), rule: unchanging}
	c.a.orUnless(&result, c.enters(), wrongWay)
	return result
}

// approaches counts the steps of a counter that does not wrap up to and including the iteration in which the test fails.
// That iteration is ceil(gap / speed), where the gap to the first failing value is below 2^bits.
func (c *chase) approaches(followsStep bool) limit {
	a, x := c.a, c.a.X
	result := limit{rule: ordering}
	start, bound, strict := c.start, c.bound, c.pred.Strict()
	if !c.pred.IsStrict() {
		// The gap is one larger. Either end can be moved to make it so, if it is not at the edge of the type.
		switch atEdge := c.condition(c.pred, c.edge(true), bound); {
		case a.isFalse(atEdge, c.at):
			bound = c.forward(bound, c.one())
		case a.holds(c.before(strict, c.edge(false), start), c.at):
			start, followsStep = c.back(start, c.one()), false
		default:
			bound = c.forward(bound, c.one())
			a.orUnless(&result, atEdge, mayWrap)
		}
	}
	speed := a.nonZero(c.speed, c.at)
	previous := c.back(start, speed)
	switch {
	case x.Is(speed, 1) && (a.holds(c.before(strict, previous, bound), c.at) || a.holds(c.before(strict.OrEqual(), start, bound), c.at)):
		result.count = c.distance(start, bound)
	case !x.Is(speed, 1) && (followsStep && speed == c.speed || a.holds(c.before(strict, previous, start), c.at)) && a.holds(c.before(strict, previous, bound), c.at):
		// A rotated loop's guard: the value one step before the start passed the test.
		result.count = a.divide(x.Plus(c.distance(previous, bound), -1), speed, c.at)
	default:
		kind := expr.MaxKind(c.signed)
		if !c.rising {
			kind = expr.MinKind(c.signed)
		}
		far := x.MinMax(kind, bound, start)
		if !x.Is(speed, 1) || a.holds(c.before(strict.OrEqual(), bound, start), c.at) {
			far = a.extremeOf(kind, bound, start, c.at)
		}
		if gap := c.distance(start, far); far == bound || a.roundsUpSafely(gap, speed, c.at) {
			result.count = a.ceilDivide(gap, speed, c.at)
		} else {
			steps := x.Plus(a.divide(x.Plus(c.distance(start, bound), -1), speed, c.at), 1)
			result.count = x.Select(c.condition(strict, start, bound), steps, x.Int(0, c.bits))
		}
	}
	ends := c.before(c.pred, c.start, c.bound)
	gap := a.rangeAt(ends.right, c.at).View(c.signed).Hi.Sub(a.rangeAt(ends.left, c.at).View(c.signed).Lo)
	if !c.pred.IsStrict() {
		gap = gap.Plus(1)
	}
	result.capAt(gap.CeilDiv(apint.Max(a.rangeAt(speed, c.at).U.Lo, apint.New(1))))
	return result
}

// ceilDivide returns n / d rounded up, for a d that is not zero, without an intermediate sum that could wrap.
func (a *Analysis) ceilDivide(n, d expr.Expr, at point) expr.Expr {
	x, zero := a.X, a.X.Int(0, a.X.Bits(n))
	if a.roundsUpSafely(n, d, at) {
		return a.divide(x.Add(n, x.Plus(d, -1)), d, at)
	}
	return x.Select(a.simplifyCondition(x.ICmp(ir.NE, n, zero), at), x.Plus(a.divide(x.Plus(n, -1), d, at), 1), zero)
}

// roundsUpSafely reports whether n + d - 1 fits.
func (a *Analysis) roundsUpSafely(n, d expr.Expr, at point) bool {
	return a.X.Is(d, 1) || a.largest(n, at).Add(a.rangeAt(d, at).U.Hi).Plus(-1).Fits(a.X.Bits(n), false)
}

// mayWrap handles a counter without flags. Its step lies in the given interval, signed and towards the bound.
func (c *chase) mayWrap(step apint.Interval) limit {
	a, x := c.a, c.a.X
	speed, constant := x.Unsigned(c.speed)
	if constant && step.Hi.Sign() < 0 && speed.Cmp(apint.Pow2(c.bits-1)) > 0 {
		return c.wrapsBehind(step.Hi.Neg())
	}
	result := c.approaches(false)
	// The last passing value is short of the bound, or on it. One more step from there must stay within the type.
	room := c.speed
	if c.pred.IsStrict() {
		room = x.Plus(room, -1)
	}
	safe := c.condition(c.pred.OrEqual(), c.bound, c.back(c.edge(true), room))
	if !constant {
		a.require(&result, x.ICmp(ir.NE, c.speed, x.Int(0, c.bits)), c.a.G.LoopOf(c.at.block), strideSign)
	}
	if a.isTrue(safe, c.at) || constant && c.pred.IsStrict() && a.isMultiple(c.distance(c.start, c.bound), speed, c.at) {
		return result
	}
	// The farthest value that the counter can have before it wraps. If that passes the test the counter does wrap, and
	// with a power of two as its step it then meets only values that it has already passed or that lie behind them.
	farthest := c.back(c.edge(true), x.URem(c.distance(c.start, c.edge(true)), a.nonZero(c.speed, c.at)))
	wraps := c.condition(c.pred, farthest, c.bound)
	if _, isPower := speed.Log2(); constant && isPower {
		a.orUnless(&result, wraps, mayWrap)
		return result
	}
	if x.Kind(farthest) == expr.Constant {
		safe = x.Not(wraps)
	}
	a.require(&result, safe, c.a.G.LoopOf(c.at.block), mayWrap)
	return result
}

// wrapsBehind handles a counter that moves away from its bound by a constant, as in "for (i = n - 1; i < n; i--)" on
// unsigned numbers. It passes the test until it wraps, and then lands within one step of the far edge.
func (c *chase) wrapsBehind(speed apint.Int) limit {
	a, x := c.a, c.a.X
	step, behind := x.Const(speed, c.bits), c.distance(c.edge(false), c.start)
	steps := x.Plus(a.divide(behind, step, c.at), 1)
	result := limit{count: x.Select(a.simplifyCondition(c.enters(), c.at), steps, x.Int(0, c.bits)), rule: wrapping}
	passesAgain := c.condition(c.pred, c.back(c.start, x.Scale(steps, speed)), c.bound)
	if a.holds(c.before(c.pred, c.back(c.edge(true), x.Plus(step, -1)), c.bound).inverse(), c.at) {
		return result
	}
	if _, isPower := speed.Log2(); isPower {
		a.orUnless(&result, passesAgain, mayWrap)
	} else {
		a.require(&result, x.Not(passesAgain), c.a.G.LoopOf(c.at.block), mayWrap)
	}
	return result
}
