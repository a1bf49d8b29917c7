package count

import (
	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/behaviour"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/scev/proof"
)

const (
	rangeOfBound argument = "the counter cannot pass the largest value of the other side"
	closing      argument = "the gap between the two sides shrinks in every iteration"
)

// typeSized is the number of bits above which a constant bound only restates a type.
const typeSized = 24

// boundClosing bounds a test whose sides only ever move towards each other.
func (cn *counter) boundClosing(t test) (result limit) {
	if t.Pred == ir.NE && cn.X.Is(t.Right, 0) {
		t.Pred = ir.UGT
	}
	if t.Pred.IsGreater() {
		t = t.swapped()
	}
	if t.Pred.IsEquality() {
		return result
	}
	// The gap between the sides starts no wider than from one origin to the other, and closes by at least both speeds.
	low, high := cn.trendOf(&t, 0), cn.trendOf(&t, 1)
	speed, bits := low.speed.Add(high.speed), cn.X.Bits(t.Left)
	if speed.IsZero() || !speed.Fits(bits, false) {
		return result
	}
	c := approach{
		cn: cn, at: cn.Entry(t.loop), pred: t.Pred, start: low.origin, bound: high.origin, speed: cn.X.Const(speed, bits),
		rising: true, signed: t.Pred.IsSigned(), bits: bits,
	}
	if weaker := c.approaches(false); weaker.sure() {
		result.bound, result.boundRule = cn.skipFirst(weaker.count, low.ahead && high.ahead, c.at), closing
		result.capAt(apint.Min(weaker.most, cn.RangeAt(result.bound, c.at).U.Hi))
		if low.anywhere || high.anywhere {
			// A bound that only the width of a type gives should not pass for a symbolic one.
			result.bound, result.boundRule = cn.X.Const(result.most, bits), rangeOfBound
		}
	}
	return result
}

// trend says that in iteration k one side of a test has come at least k*speed from its origin towards the other.
type trend struct {
	origin   expr.Expr
	speed    apint.Int
	ahead    bool // it has even come (k+1)*speed
	anywhere bool // the origin is just the end of its range, and far away
}

func (cn *counter) trendOf(t *test, side int) trend {
	x, l, signed, rising := cn.X, t.loop, t.Pred.IsSigned(), side == 0
	e := [2]expr.Expr{t.Left, t.Right}[side]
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
		flags, step := cn.flagsOf(t, side), cn.RangeAt(x.Step(e), cn.Entry(l))
		if speed := towards(step.S); speed.Sign() >= 0 && (signed && flags.Has(proof.NSW) || !signed && flags&proof.UnsignedFlagFor(step) != 0 ||
			speed.Is(1) && step.S.Lo.Eq(step.S.Hi) && t.Pred.IsStrict()) { // a single step from a passing value cannot wrap
			return trend{origin: x.Start(e), speed: speed}
		}
	case kind == expr.MaxKind(signed) && rising, kind == expr.MinKind(signed) && !rising:
		for _, operand := range x.Args(e) {
			if x.DefinedBefore(operand, l) {
				return trend{origin: operand, ahead: true}
			}
		}
	}
	for i := range cn.HeaderPhis(l)[:min(len(cn.HeaderPhis(l)), behaviour.MaxConjuncts)] {
		phi := &cn.HeaderPhis(l)[i]
		if phi.First == expr.None || phi.Solved != expr.None || t.values[side] == 0 || cn.Width(t.values[side]) != x.Bits(e) || t.rebased {
			continue
		}
		offset, related := cn.OffsetFrom(t.values[side], phi.Value, signed)
		if !related || towards(offset).Sign() < 0 {
			continue
		}
		origin := x.PtrToInt(phi.First)
		if step, ok := cn.Stride(phi, signed); ok && towards(step).Sign() >= 0 && origin != expr.None && x.Bits(origin) <= x.Bits(e) {
			return trend{origin: cn.Extend(origin, x.Bits(e), signed, cn.Entry(l)), speed: towards(step), ahead: !towards(offset).Less(towards(step))}
		}
	}
	if drifting, ok := cn.trendInMemory(t, side); ok {
		return drifting
	}
	reach := cn.RangeAt(e, proof.AtEnd(t.block)).View(signed)
	end := reach.Hi
	if rising {
		end = reach.Lo
	}
	return trend{origin: x.Const(end, x.Bits(e)), ahead: true, anywhere: end.BitLen() > typeSized || !signed && !rising && end.Eq(apint.MaxUnsigned(x.Bits(e)))}
}

// trendInMemory is trendOf for a side that is an exact step, or none, from a load of a place that moves only one way.
func (cn *counter) trendInMemory(t *test, side int) (none trend, ok bool) {
	x, l, signed, e := cn.X, t.loop, t.Pred.IsSigned(), [2]expr.Expr{t.Left, t.Right}[side]
	load := cn.varyingLeaf(test{Comparison: proof.Compare(t.Pred, e, e), loop: l})
	if cn.F.Op(load) != ir.OpLoad || cn.G.LoopOfValue(load) != l || t.values[side] == 0 || t.rebased ||
		cn.Width(t.values[side]) != x.Bits(e) || cn.Width(load) != x.Bits(e) {
		return none, false
	}
	read, plain := cn.ReadOf(load)
	if !plain || !x.DefinedBefore(read.Address, l) {
		return none, false
	}
	offset, related := cn.OffsetFrom(t.values[side], load, signed)
	if side == 1 {
		offset = offset.Neg()
	}
	if !related {
		return none, false
	}
	each, before, drifts := cn.Drift(load, l, signed, side == 0)
	if lead := before.Add(offset.Lo); drifts && lead.Sign() >= 0 {
		origin := x.PtrToInt(cn.OnEntry(read, l))
		return trend{origin: origin, speed: each, ahead: !lead.Less(each)}, origin != expr.None
	}
	return none, false
}
