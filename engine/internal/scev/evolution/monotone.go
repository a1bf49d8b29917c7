package evolution

import (
	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/scev/proof"
)

// boundPhis publishes what holds in every iteration for the phis that have no closed form: they are their start or come
// over a backedge, and one that moves only one way stays on that side of its start.
func (ev *Evolution) boundPhis(l flow.Loop) {
	header := ev.G.Header(l)
	for i := range ev.loops[l].phis {
		phi := &ev.loops[l].phis[i]
		if phi.Solved != expr.None || phi.First == expr.None {
			continue
		}
		bits, first := ev.Width(phi.Value), ev.RangeAt(phi.First, ev.Entry(l))
		r := apint.Full(bits)
		for _, signed := range [2]bool{true, false} {
			step, ok := ev.Stride(phi, signed)
			if !ok || step.Lo.Sign() < 0 && step.Hi.Sign() > 0 {
				continue
			}
			pred := proof.LessOrEqual(signed)
			if step.Lo.Sign() >= 0 {
				pred = pred.Swapped()
			}
			r = proof.Constrain(r, pred, first, bits)
			if ev.X.Kind(phi.First) != expr.Constant {
				ev.facts.Publish(proof.Compare(pred, ev.X.Unknown(phi.Value), phi.First), proof.AfterPhis(header))
			}
		}
		ev.facts.PublishLeaf(phi.Value, r, 0)
		if phi.Following != expr.None {
			r = first
			for _, latch := range ev.G.Latches(l) {
				r = r.Join(ev.RangeAt(phi.Following, proof.OnEdge(latch, header)))
			}
			ev.facts.PublishLeaf(phi.Value, r, min(ev.TrailingZeros(phi.First), ev.TrailingZeros(phi.Following)))
		}
	}
}

// carryTest moves a rotated loop's test to the top: what holds for the starts of some phis on entry, and for their next
// values on the backedge, holds for the phis.
func (ev *Evolution) carryTest(l flow.Loop) {
	latch, header := ev.G.Latch(l), ev.G.Header(l)
	if latch == 0 || ev.G.LoopOf(latch) != l {
		return
	}
	cond, yes, no := ev.F.CondBr(ev.F.Last(latch))
	if cond == 0 || yes == no {
		return
	}
	ev.B.Conjuncts(cond, yes == header, l, func(part ir.Value, want bool) {
		t, _ := ev.ComparisonOf(part, want, latch)
		now, first, carried := [2]expr.Expr{t.Left, t.Right}, [2]expr.Expr{t.Left, t.Right}, false
		for side, e := range now {
			if phi, next := ev.TestedPhi(e, l); next {
				now[side], first[side], carried = ev.X.Unknown(phi.Value), phi.First, true
			} else if !ev.X.DefinedBefore(e, l) {
				return
			}
		}
		if carried && ev.Holds(proof.Compare(t.Pred, first[0], first[1]), ev.Entry(l)) {
			ev.facts.Publish(proof.Compare(t.Pred, now[0], now[1]), proof.AfterPhis(header))
		}
	})
}
