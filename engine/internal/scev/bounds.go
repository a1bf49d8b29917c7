package scev

import (
	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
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

// objectBounds bounds a loop by the size of the objects that it walks through. An access must lie inside the object that
// its pointer is based on, and one that dominates the latches runs in every iteration that goes round.
func (a *Analysis) objectBounds(l flow.Loop) (limits []limit) {
	x, f := a.X, a.F
	for b := range a.G.OwnBlocks(l) {
		for v := f.First(b); v != 0 && a.G.Dominates(b, a.loops[l].tail); v = f.Next(v) {
			pointer, accessed := f.Access(v)
			if pointer == 0 || f.Flags(v).Has(ir.Volatile) {
				continue
			}
			address := a.seenFrom(pointer, b)
			size, sized := a.objectSize(x.Value(x.Base(address)))
			if !sized || !x.IsAffine(address, l) {
				continue
			}
			step, constant := x.Constant(x.Step(address))
			room := size.Sub(apint.FromUint64(f.Module.Layout.StoreSize(accessed).Bytes))
			if !constant || room.Sign() < 0 || !room.Add(step.Abs()).Fits(x.Bits(address), true) {
				continue
			}
			first := a.rangeAt(x.Offset(x.Start(address)), a.entry(l)).S
			if step.Sign() > 0 {
				room = room.Sub(apint.Max(first.Lo, apint.Int{}))
			} else {
				room = apint.Min(room, first.Hi)
			}
			most := apint.Max(room.Div(step.Abs()), apint.Int{})
			if a.G.Position(v) > a.loops[l].certain {
				most = most.Plus(1) // the last iteration may leave before the access
			}
			limits = append(limits, limit{test: comparison{left: address}, bound: x.Const(most, x.Bits(address)), rule: objectSize})
		}
	}
	return limits
}

// objectSize returns the size of a global whose definition is final, or of a fixed stack slot.
func (a *Analysis) objectSize(v ir.Value) (apint.Int, bool) {
	f := a.F
	if global := f.GlobalOf(v); global != nil {
		size, ok := f.Module.SizeOf(global)
		return apint.FromUint64(size), ok
	}
	if f.Op(v) != ir.OpAlloca {
		return apint.Int{}, false
	}
	size, count, constant := f.Module.Layout.AllocSize(f.SourceType(v)), apint.New(1), true
	if len(f.Args(v)) > 0 {
		count, constant = f.Int(f.Arg(v, 0))
	}
	return apint.FromUint64(size.Bytes).Mul(count), constant && !size.Scalable && count.Sign() > 0
}

// publishIndexSigns states that an index is not negative where an address that is both nusw and nuw, and is used, shows it.
func (a *Analysis) publishIndexSigns(l flow.Loop) (published bool) {
	f, latch := a.F, a.G.Latch(l)
	for b := range a.G.OwnBlocks(l) {
		for v := f.First(b); v != 0 && latch != 0; v = f.Next(v) {
			if f.Op(v) != ir.OpGEP || a.values[v].used == 0 || !f.Flags(v).Has(ir.NUSW|ir.NUW) || !f.Type(v).IsPointer() {
				continue
			}
			for step := range f.GEPSteps(v) {
				if step.Index != 0 && step.Scale != 0 && a.bits(step.Index) == a.bits(v) && a.X.IsAffine(a.seenFrom(step.Index, b), l) {
					a.publish(comparison{ir.SGE, a.seenFrom(step.Index, b), a.X.Int(0, a.bits(v))}, onEdge(latch, a.G.Header(l)))
					published = true
				}
			}
		}
	}
	return published
}
