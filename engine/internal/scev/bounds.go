package scev

import (
	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/ir"
)

// addBound looks for an iteration by which a test without a count must have failed.
func (a *Analysis) addBound(result *limit, t test) {
	if bound := a.halvingBound(t); bound != expr.None {
		result.bound, result.boundRule = bound, halving
		return
	}
	if t.pred == ir.NE && a.X.Is(t.right, 0) {
		t.pred = ir.UGT
	}
	if t.pred.IsGreater() {
		t = t.swapped()
	}
	if t.pred.IsEquality() {
		return
	}
	// The gap between the sides starts no wider than from one origin to the other, and closes by at least both speeds.
	low, high := a.trendOf(&t, 0), a.trendOf(&t, 1)
	speed, bits := low.speed.Add(high.speed), a.X.Bits(t.left)
	if speed.IsZero() || !speed.Fits(bits, false) {
		return
	}
	c := chase{
		a: a, at: a.entry(t.loop), pred: t.pred, start: low.origin, bound: high.origin, speed: a.X.Const(speed, bits),
		rising: true, signed: t.pred.IsSigned(), bits: bits,
	}
	if weaker := c.approaches(false); weaker.sure() && result.count == expr.None {
		result.bound, result.boundRule = a.skipFirst(weaker.count, low.ahead && high.ahead, c.at), drifting
		result.capAt(apint.Min(weaker.most, a.rangeAt(result.bound, c.at).U.Hi))
		if low.anywhere || high.anywhere {
			// A bound that only the width of a type gives should not pass for a symbolic one.
			result.bound, result.boundRule = a.X.Const(result.most, bits), rangeOfBound
		}
	}
}

// trend says that in iteration k one side of a test has come at least k*speed from its origin towards the other.
type trend struct {
	origin   expr.Expr
	speed    apint.Int
	ahead    bool // it has even come (k+1)*speed
	anywhere bool // the origin is just the end of its range, and far away
}

func (a *Analysis) trendOf(t *test, side int) trend {
	x, l, signed, rising := a.X, t.loop, t.pred.IsSigned(), side == 0
	e := [2]expr.Expr{t.left, t.right}[side]
	towards := func(i apint.Interval) apint.Int {
		if rising {
			return i.Lo
		}
		return i.Hi.Neg()
	}
	switch kind := x.Kind(e); {
	case x.DefinedBefore(e, l):
		return trend{origin: e, ahead: true}
	case x.IsAffine(e, l):
		flags, step := a.flagsOf(t, side), a.rangeAt(x.Step(e), a.entry(l))
		if speed := towards(step.S); speed.Sign() >= 0 && (signed && flags.Has(NSW) || !signed && flags&unsignedFlagFor(step) != 0 ||
			speed.Is(1) && step.S.Lo.Eq(step.S.Hi) && t.pred.IsStrict()) { // a single step from a passing value cannot wrap
			return trend{origin: x.Start(e), speed: speed}
		}
	case kind == expr.MaxKind(signed) && rising, kind == expr.MinKind(signed) && !rising:
		for _, operand := range x.Args(e) {
			if x.DefinedBefore(operand, l) {
				return trend{origin: operand, ahead: true}
			}
		}
	}
	for i := range a.loops[l].phis[:min(len(a.loops[l].phis), maxConjuncts)] {
		phi := &a.loops[l].phis[i]
		if phi.first == expr.None || phi.solved != expr.None || t.values[side] == 0 || a.bits(t.values[side]) != x.Bits(e) || t.rebased {
			continue
		}
		offset, related := a.drift(t.values[side], phi.value, signed)
		if !related || towards(offset).Sign() < 0 {
			continue
		}
		origin := x.PtrToInt(phi.first)
		if step, ok := a.stride(phi, signed); ok && towards(step).Sign() >= 0 && origin != expr.None && x.Bits(origin) <= x.Bits(e) {
			return trend{origin: a.extend(origin, x.Bits(e), signed, a.entry(l)), speed: towards(step), ahead: !towards(offset).Less(towards(step))}
		}
	}
	reach := a.rangeAt(e, atEnd(t.block)).View(signed)
	end := reach.Hi
	if rising {
		end = reach.Lo
	}
	return trend{origin: x.Const(end, x.Bits(e)), ahead: true, anywhere: end.BitLen() > 24 || !signed && !rising && end.Eq(apint.MaxUnsigned(x.Bits(e)))}
}
