package count

import (
	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/scev/proof"
)

const meeting argument = "the two counters close the gap between them by the difference of their strides"

// solveMeeting accepts two counters with constant steps:
//
//	for (i = a, j = b; i < j; i += s, j -= t)
//
// While neither wraps the gap falls by s + t, so the count is ceil((b - a) / (s + t)) if the first test passes. A side is
// kept from wrapping by a flag, or by the other side, if that only approaches it and starts at least one step from the
// edge of the type.
func (cn *counter) solveMeeting(t test) limit {
	x := cn.X
	if t.Pred.IsEquality() || !x.IsAffine(t.Left, t.loop) || !x.IsAffine(t.Right, t.loop) {
		return limit{}
	}
	if t.Pred.IsGreater() {
		t = t.swapped()
	}
	c := approach{
		cn: cn, at: cn.Entry(t.loop), pred: t.Pred, start: x.Start(t.Left), bound: x.Start(t.Right),
		rising: true, signed: t.Pred.IsSigned(), bits: x.Bits(t.Left),
	}
	lowStep, lowExact, ok := cn.exactStepOf(&t, 0, c.signed)
	highStep, highExact, also := cn.exactStepOf(&t, 1, c.signed)
	speed := lowStep.Sub(highStep)
	if !ok || !also || speed.Sign() > 0 && !speed.Fits(c.bits, false) {
		return limit{}
	}
	result := c.recedes()
	if speed.Sign() > 0 {
		c.speed = x.Const(speed, c.bits)
		// The bound moves too, so being at the edge of the type does not make the test pass for ever.
		switch result = c.approaches(false); {
		case result.unless == expr.None:
		case speed.Is(1):
			cn.require(&result, x.Not(result.unless), t.loop, mayWrap)
			result.unless = expr.None
		default: // one more than gap / speed, which fits
			steps := x.Plus(cn.Divide(c.distance(c.start, c.bound), c.speed, c.at), 1)
			result = limit{count: x.Select(c.enters(), steps, x.Int(0, c.bits))}
		}
	}
	result.ends = lowExact && !lowStep.IsZero() || highExact && !highStep.IsZero()
	// A side without a flag is safe while the other, which does not recede, keeps it a step away from the edge.
	slack := int64(0)
	if t.Pred.IsStrict() {
		slack = 1
	}
	domain := apint.Domain(c.bits, c.signed)
	if (!lowExact || !highExact) && (lowStep.Sign() < 0 || highStep.Sign() > 0) {
		return limit{why: mayWrap}
	}
	if !lowExact {
		cn.require(&result, x.ICmp(t.Pred.OrEqual(), c.bound, x.Const(domain.Hi.Sub(lowStep).Plus(slack), c.bits)), t.loop, mayWrap)
	}
	if !highExact {
		cn.require(&result, x.ICmp(t.Pred.OrEqual(), x.Const(domain.Lo.Sub(highStep).Plus(-slack), c.bits), c.start), t.loop, mayWrap)
	}
	result.rule = meeting
	return result
}

// exactStepOf returns the constant step of one side of a test, and whether a flag makes it the exact change.
func (cn *counter) exactStepOf(t *test, side int, signed bool) (step apint.Int, exact, constant bool) {
	x, flags := cn.X, cn.flagsOf(t, side)
	rec := [2]expr.Expr{t.Left, t.Right}[side]
	step, constant = x.Constant(x.Step(rec))
	return proof.StepUnder(step, flags, signed, x.Bits(rec)), flags.ExactIn(signed), constant
}
