package count

import (
	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/scev/evolution"
)

const carrying argument = "each iteration carries the lowest bit further up"

// boundCarrying handles a test on a phi that gains its own lowest bit, as in the update of a Fenwick tree:
//
//	for (x = a; x <= n; x += x & -x)
//	for (x = a; x < n; x |= x + 1)
//
// In the second, y = x + 1 does what y = x does in the first. Wrapping or not, y has k low zeros after k steps, so if it is
// positive and at most some top, k < bits(top). It is either proved to be positive, or the test is the only one of a loop
// that must end. Then a y that is not positive climbs to 0 within width steps, and stays. So if top is positive it has
// never been there, and if top is negative then bits(top) is the width. An extension of y keeps its low zeros, and
// the test shows that x and n are not poison.
func (rk *ranker) boundCarrying() {
	x, r, at := rk.X, rk.run, rk.Entry(rk.loop)
	for _, t := range rk.live {
		c, tested := t.test, t.operands[0]
		if t.sure() || t.bound != expr.None || c.Left == expr.None || tested == 0 || c.Pred.IsEquality() {
			continue
		}
		if c.Pred.IsGreater() {
			c, tested = c.Swapped(), t.operands[1]
		}
		phi := rk.phiBehind(rk.unextended(tested))
		if phi == nil {
			continue
		}
		plus, carries := rk.carries(phi)
		if !carries || plus > 0 && rk.unextended(tested) != tested || c.Left != rk.SeenFrom(tested, rk.B.Tail(rk.loop)) ||
			!x.DefinedBefore(c.Right, rk.loop) || !rk.B.EveryIteration(rk.G.Exits(rk.loop)[t.exit].From, rk.loop) || t.gate != expr.None {
			continue
		}
		staysAtTop := plus > 0 && c.Pred == ir.ULE // with all its bits set, x may still pass
		if mustFail := rk.finite && len(rk.live) == 1 && !rk.B.Stalls(rk.loop); !mustFail && (staysAtTop || !rk.withInvariants(func() bool {
			return rk.whileRound(1, func() bool { return r.Holds(r.Value(tested, 0, c.Pred.IsSigned()).Offset(plus - 1)) })
		})) {
			continue
		}
		if bound := rk.digits(x.Plus(c.Right, plus-int64(boolIndex(c.Pred.IsStrict()))), apint.New(2), at); bound != expr.None {
			t.bound, t.boundRule, t.boundBy = bound, carrying, rk.row
		}
	}
}

// unextended returns the operand of an extension, and any other value as it is.
func (cn *counter) unextended(v ir.Value) ir.Value {
	if op := cn.F.Op(v); op == ir.OpSExt || op == ir.OpZExt {
		return cn.F.Arg(v, 0)
	}
	return v
}

// phiBehind returns the header phi that v is, or is the next value of.
func (rk *ranker) phiBehind(v ir.Value) *evolution.Phi {
	phis := rk.HeaderPhis(rk.loop)
	for i := range phis[:min(len(phis), maxTraced)] {
		if v != 0 && (phis[i].Value == v || phis[i].Next == v) {
			return &phis[i]
		}
	}
	return nil
}

// carries reports whether a phi plus a constant gains its lowest bit in each iteration.
func (cn *counter) carries(phi *evolution.Phi) (plus int64, ok bool) {
	f, x, next := cn.F, cn.X, phi.Next
	if op := f.Op(next); op != ir.OpAdd && op != ir.OpOr || f.Arg(next, 0) != phi.Value && f.Arg(next, 1) != phi.Value {
		return 0, false
	}
	other, self := f.Arg(next, boolIndex(f.Arg(next, 0) == phi.Value)), x.Unknown(phi.Value)
	if f.Op(next) == ir.OpOr {
		return 1, cn.SeenFrom(other, f.BlockOf(next)) == x.Plus(self, 1)
	}
	return 0, cn.masks(other, self, x.Neg(self))
}
