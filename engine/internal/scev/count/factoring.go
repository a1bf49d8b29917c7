package count

import (
	"slices"

	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/ir"
)

const factoring argument = "the counter runs up to the square root of a bound that is only ever divided"

// boundFactoring handles trial division that takes out each factor as it finds it:
//
//	for (d = 2; d*d <= n; d++) while (n % d == 0) n /= d;
//
// Every path must keep n, or divide it by something positive. That cannot wrap, and never raises max(n, 0), so the test has
// failed by the time that it would with n's start. The first test reads that start, which is therefore not poison.
func (cn *counter) boundFactoring(t test) limit {
	if t.Pred.IsGreater() {
		t = t.swapped()
	}
	phi := cn.HeaderPhi(t.values[1])
	if phi == nil || cn.G.LoopOfValue(phi.Value) != t.loop || t.Right != cn.X.Unknown(phi.Value) || phi.First == expr.None ||
		cn.F.Op(t.values[0]) != ir.OpMul || !cn.onlyDivided(phi.Value, t.Pred.IsSigned()) {
		return limit{}
	}
	t.Right = phi.First
	return limit{bound: cn.solveSquare(t).count, boundRule: factoring}
}

// onlyDivided reports whether all that reaches a header phi over a backedge comes from it by merges and divisions.
func (cn *counter) onlyDivided(phi ir.Value, signed bool) bool {
	f, l := cn.F, cn.G.LoopOfValue(phi)
	pending := slices.Clone(cn.B.BackedgeInputs(phi, l))
	for i := 0; i < len(pending); i++ {
		v := pending[i]
		var inputs []ir.Value
		switch op := f.Op(v); {
		case v == phi:
		case len(pending) > maxTraced || !cn.G.InLoop(l, cn.G.BlockOf(v)):
			return false
		case op == ir.OpPhi && cn.G.BlockOf(v) != cn.G.Header(l):
			inputs = f.Args(v)
		case op == ir.OpSelect:
			inputs = f.Args(v)[1:]
		case !signed && op == ir.OpUDiv, signed && op == ir.OpSDiv && cn.RangeOf(cn.SeenFrom(f.Arg(v, 1), cn.G.BlockOf(v))).NonNegative():
			inputs = f.Args(v)[:1]
		default:
			return false
		}
		for _, input := range inputs {
			if !slices.Contains(pending, input) {
				pending = append(pending, input)
			}
		}
	}
	return true
}
