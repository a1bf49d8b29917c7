package scev

import (
	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// boundPhis publishes what holds in every iteration for the phis that have no closed form: they are their start or come
// over a backedge, and one that drifts only one way stays on that side of its start.
func (a *Analysis) boundPhis(l flow.Loop) {
	header := a.G.Header(l)
	for i := range a.loops[l].phis {
		phi := &a.loops[l].phis[i]
		if phi.solved != expr.None || phi.first == expr.None {
			continue
		}
		bits, first := a.bits(phi.value), a.rangeAt(phi.first, a.entry(l))
		r := apint.Full(bits)
		for _, signed := range [2]bool{true, false} {
			step, ok := a.stride(phi, signed)
			if !ok || step.Lo.Sign() < 0 && step.Hi.Sign() > 0 {
				continue
			}
			pred := lessOrEqual(signed)
			if step.Lo.Sign() >= 0 {
				pred = pred.Swapped()
			}
			r = constrain(r, pred, first, bits)
			if a.X.Kind(phi.first) != expr.Constant {
				a.publish(comparison{pred, a.X.Unknown(phi.value), phi.first}, point{block: header, position: 1})
			}
		}
		a.opaque(phi.value, r, 0)
		if phi.following != expr.None {
			r = first
			for _, latch := range a.G.Latches(l) {
				r = r.Join(a.rangeAt(phi.following, onEdge(latch, header)))
			}
			a.opaque(phi.value, r, min(a.trailingZeros(phi.first), a.trailingZeros(phi.following)))
		}
	}
}

// carryTest moves a rotated loop's test to the top: what holds for the starts of some phis on entry, and for their next
// values on the backedge, holds for the phis.
func (a *Analysis) carryTest(l flow.Loop) {
	latch, header := a.G.Latch(l), a.G.Header(l)
	if latch == 0 || a.G.LoopOf(latch) != l {
		return
	}
	cond, yes, no := a.F.CondBr(a.F.Last(latch))
	if cond == 0 || yes == no {
		return
	}
	a.conjuncts(cond, yes == header, l, func(part ir.Value, want bool) {
		t := a.testOf(part, want, latch, l)
		now, first, carried := [2]expr.Expr{t.left, t.right}, [2]expr.Expr{t.left, t.right}, false
		for side, e := range now {
			if phi, next := a.testedPhi(e, &t); next {
				now[side], first[side], carried = a.X.Unknown(phi.value), phi.first, true
			} else if !a.X.DefinedBefore(e, l) {
				return
			}
		}
		if carried && a.holds(comparison{t.pred, first[0], first[1]}, a.entry(l)) {
			a.publish(comparison{t.pred, now[0], now[1]}, point{block: header, position: 1})
		}
	})
}
