package count

import (
	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/scev/proof"
)

const (
	ordering argument = "the counter closes the gap to its bound by its stride, without wrapping"
	wrapping argument = "the counter moves away from its bound until it wraps round"
)

// solveOrdered accepts an affine counter that is compared by order with an invariant bound:
//
//	for (i = a; i < n; i += s)
//
// The count is ceil((n - a) / s) if the first test passes, and else 0; falling counters and <= are mirror images. It needs
// the step from the last passing value not to wrap. A flag shows that, since a wrapped counter would make the test poison;
// so does a bound at least s - 1 from the edge of the type, or a distance that s divides. Otherwise that is the condition
// of the count.
func (cn *counter) solveOrdered(t test) limit {
	x := cn.X
	if t.Pred.IsEquality() || !x.IsAffine(t.Left, t.loop) || !x.DefinedBefore(t.Right, t.loop) {
		return limit{}
	}
	result := cn.solveTowardsBound(t)
	// "i > 0" on unsigned numbers fails for one value only, which a counter that wraps may still meet.
	if bound, constant := x.Constant(t.Right); constant && !result.sure() && !result.ends {
		if window := passingWindow(t.Pred, bound, x.Bits(t.Left)); window.Hi.Sub(window.Lo).Plus(1).Eq(apint.MaxUnsigned(x.Bits(t.Left))) {
			t.Pred, t.Right = ir.NE, x.Const(window.Hi.Plus(1), x.Bits(t.Left))
			if other := cn.solveEquality(t); other.sure() {
				return other
			}
		}
	}
	return result
}

func (cn *counter) solveTowardsBound(t test) limit {
	x := cn.X
	c := approach{
		cn: cn, at: cn.Entry(t.loop), pred: t.Pred, start: x.Start(t.Left), bound: t.Right, speed: x.Step(t.Left),
		rising: t.Pred.IsLess(), signed: t.Pred.IsSigned(), bits: x.Bits(t.Left),
	}
	towards, away := proof.NUW, proof.NoUnderflow
	if !c.rising {
		c.pred, c.speed, towards, away = t.Pred.Swapped(), x.Neg(c.speed), away, towards
	}
	flags, step := cn.flagsOf(&t, 0), cn.RangeAt(x.Step(t.Left), c.at).S
	if !c.rising {
		step = step.Neg()
	}
	var result limit
	switch {
	case c.signed && flags.Has(proof.NSW) && step.Hi.Sign() <= 0, !c.signed && flags.Has(away) && !flags.Has(towards):
		result = c.recedes()
	case c.signed && flags.Has(proof.NSW), !c.signed && flags.Has(towards):
		result = c.approaches(cn.followsExactStep(t, c.signed))
		// The speed may be zero or, under nsw, point the wrong way. Then a test that passes once passes for good.
		idle := x.ICmp(ir.EQ, c.speed, x.Int(0, c.bits))
		if c.signed && step.Lo.Sign() < 0 {
			idle = c.condition(ir.SLE, x.Step(t.Left), x.Int(0, c.bits))
		}
		if step.Lo.Sign() <= 0 {
			cn.orUnless(&result, x.MinMax(expr.UMin, c.enters(), idle), strideSign)
		}
	default:
		// Past the largest signed value a counter is negative and passes, until it breaks its promise as unsigned.
		doomed := c.signed && c.rising && flags.Has(proof.NUW) && step.Lo.Sign() > 0 && cn.RangeAt(c.start, c.at).NonNegative()
		result = c.mayWrap(step, doomed)
		result.ends = result.ends || doomed
		return result
	}
	result.ends, result.sticks = cn.RangeAt(c.speed, c.at).NonZero(), result.rule == ordering
	return result
}

// followsExactStep reports whether the tested value is a counter's increment, so that one step before its start is the
// counter's start, without wrapping.
func (cn *counter) followsExactStep(t test, signed bool) bool {
	for i := range cn.HeaderPhis(t.loop) {
		if phi := &cn.HeaderPhis(t.loop)[i]; phi.Next == t.values[0] && phi.Flags != 0 && cn.X.PostInc(phi.Solved) == t.Left {
			return phi.Flags.ExactIn(signed)
		}
	}
	return false
}

// mayWrap handles a counter without flags. Its step lies in the given interval, signed and towards the bound. If it is
// doomed, the test never fails once it has wrapped.
func (c *approach) mayWrap(step apint.Interval, doomed bool) limit {
	cn, x := c.cn, c.cn.X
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
	// If the bound is exactly as far from the edge as that, a zero speed puts it on the far edge, and nothing passes.
	if exactRoom := c.pred.IsStrict() && c.bound == c.back(c.edge(true), room); !constant && !exactRoom {
		cn.require(&result, x.ICmp(ir.NE, c.speed, x.Int(0, c.bits)), c.cn.G.LoopOf(c.at.Block()), strideSign)
	}
	if cn.IsTrue(safe, c.at) || constant && (c.pred.IsStrict() && cn.IsMultiple(c.distance(c.start, c.bound), speed, c.at) || c.alignedRoom(speed)) {
		return result
	}
	// The farthest value that the counter can have before it wraps. If that passes the test the counter does wrap, and
	// with a power of two as its step it then meets only values that it has already passed or that lie behind them.
	farthest := c.back(c.edge(true), x.URem(c.distance(c.start, c.edge(true)), cn.NonZero(c.speed, c.at)))
	wraps := c.condition(c.pred, farthest, c.bound)
	if _, isPower := speed.Log2(); constant && isPower || doomed {
		cn.orUnless(&result, wraps, mayWrap)
		return result
	}
	if x.Kind(farthest) == expr.Constant {
		safe = x.Not(wraps)
	}
	cn.require(&result, safe, c.cn.G.LoopOf(c.at.Block()), mayWrap)
	return result
}

// wrapsBehind handles a counter that moves away from its bound by a constant, as in "for (i = n - 1; i < n; i--)" on
// unsigned numbers. It passes the test until it wraps, and then lands within one step of the far edge.
func (c *approach) wrapsBehind(speed apint.Int) limit {
	cn, x := c.cn, c.cn.X
	step, behind := x.Const(speed, c.bits), c.distance(c.edge(false), c.start)
	steps := x.Plus(cn.Divide(behind, step, c.at), 1)
	result := limit{count: x.Select(cn.SimplifyCondition(c.enters(), c.at), steps, x.Int(0, c.bits)), rule: wrapping}
	passesAgain := c.condition(c.pred, c.back(c.start, x.Scale(steps, speed)), c.bound)
	if cn.Holds(c.before(c.pred, c.back(c.edge(true), x.Plus(step, -1)), c.bound).Inverse(), c.at) {
		return result
	}
	if _, isPower := speed.Log2(); isPower {
		cn.orUnless(&result, passesAgain, mayWrap)
	} else {
		cn.require(&result, x.Not(passesAgain), c.cn.G.LoopOf(c.at.Block()), mayWrap)
	}
	return result
}

// alignedRoom reports whether a step from the last passing value fits, given that the counter's low bits are always zero.
func (c *approach) alignedRoom(speed apint.Int) bool {
	bound, constant := c.cn.X.Constant(c.bound)
	if !constant {
		return false
	}
	zeros, slack := min(c.cn.TrailingZeros(c.start), speed.TrailingZeros(c.bits), c.bits-1), int64(boolIndex(c.pred.IsStrict()))
	domain, bound := apint.Domain(c.bits, c.signed), bound.Wrap(c.bits, c.signed)
	if c.rising {
		return domain.Has(bound.Plus(-slack).Shr(zeros).Shl(zeros).Add(speed))
	}
	return domain.Has(bound.Plus(slack).Neg().Shr(zeros).Shl(zeros).Neg().Sub(speed))
}
