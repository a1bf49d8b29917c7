package scev

import (
	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
)

// solveMeeting handles two counters with constant steps. While neither wraps, the gap between them is a counter too.
func (a *Analysis) solveMeeting(t test) limit {
	x := a.X
	if t.pred.IsGreater() {
		t = t.swapped()
	}
	c := chase{
		a: a, at: a.entry(t.loop), pred: t.pred, start: x.Start(t.left), bound: x.Start(t.right),
		rising: true, signed: t.pred.IsSigned(), bits: x.Bits(t.left),
	}
	lowStep, lowExact, ok := a.exactStepOf(&t, 0, c.signed)
	highStep, highExact, also := a.exactStepOf(&t, 1, c.signed)
	speed := lowStep.Sub(highStep)
	if !ok || !also || speed.Sign() > 0 && !speed.Fits(c.bits, false) {
		return limit{}
	}
	result := c.recedes()
	if speed.Sign() > 0 {
		c.speed = x.Const(speed, c.bits)
		if result = c.approaches(false); result.unless != expr.None {
			// The bound moves too, so being at the edge of the type does not make the test pass for ever.
			a.require(&result, x.Not(result.unless), t.loop, mayWrap)
			result.unless = expr.None
		}
	}
	result.ends = lowExact && !lowStep.IsZero() || highExact && !highStep.IsZero()
	// A side without a flag is safe while the other, which does not recede, keeps it a step away from the edge.
	slack := int64(0)
	if t.pred.IsStrict() {
		slack = 1
	}
	domain := apint.Domain(c.bits, c.signed)
	if (!lowExact || !highExact) && (lowStep.Sign() < 0 || highStep.Sign() > 0) {
		return limit{why: mayWrap}
	}
	if !lowExact {
		a.require(&result, x.ICmp(t.pred.OrEqual(), c.bound, x.Const(domain.Hi.Sub(lowStep).Plus(slack), c.bits)), t.loop, mayWrap)
	}
	if !highExact {
		a.require(&result, x.ICmp(t.pred.OrEqual(), x.Const(domain.Lo.Sub(highStep).Plus(-slack), c.bits), c.start), t.loop, mayWrap)
	}
	result.rule = meeting
	return result
}

// exactStepOf returns the constant step of one side of a test, and whether a flag makes it the exact change.
func (a *Analysis) exactStepOf(t *test, side int, signed bool) (step apint.Int, exact, constant bool) {
	x, flags := a.X, a.flagsOf(t, side)
	rec := [2]expr.Expr{t.left, t.right}[side]
	step, constant = x.Constant(x.Step(rec))
	return stepUnder(step, flags, signed, x.Bits(rec)), flags.exactIn(signed), constant
}

// stepUnder reads a constant step as the flags of its recurrence do.
func stepUnder(step apint.Int, flags Flags, signed bool, bits int) apint.Int {
	switch {
	case !signed && flags.Has(NUW):
		return step.Unsigned(bits)
	case !signed && flags.Has(NoUnderflow):
		return step.Neg().Unsigned(bits).Neg()
	}
	return step
}
