package count

import (
	"slices"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/scev/evolution"
)

const settling argument = "after that the tests no longer change, and going on for ever would be undefined"

// boundSettling handles a loop that must end, whose tests all depend only on phis that shift their bits out:
//
//	while (room < needed) room *= 2;
//	while ((x & 1) == 0) x >>= 1;
//
// Wrapping is what makes this work. A multiple of 2^j has j more low zeros after each step, and a quotient has fewer digits,
// so after some k steps every such phi has stopped at 0 or -1. If iteration k went round, all later ones would.
func (cn *counter) boundSettling(l flow.Loop, s *Solution) limit {
	x, steps := cn.X, 0
	if cn.B.Stalls(l) || !s.Finite {
		return limit{}
	}
	var settles func(e expr.Expr, depth int) bool
	settles = func(e expr.Expr, depth int) bool {
		return e != expr.None && x.Innermost(e) < l && !x.Any(e, func(part expr.Expr) bool {
			v := x.Value(part)
			if !x.Kind(part).IsLeaf() || x.DefinedBefore(part, l) {
				return false
			}
			if v == 0 || cn.G.LoopOfValue(v) != l {
				return true
			}
			if phi := cn.HeaderPhi(v); phi != nil {
				n := cn.stepsToSettle(phi)
				steps = max(steps, n)
				return n == 0
			}
			return depth == 0 || !cn.F.Op(v).IsIntBinary() || !settles(cn.Operand(v, 0), depth-1) || !settles(cn.Operand(v, 1), depth-1)
		})
	}
	if slices.ContainsFunc(s.live(), func(t *limit) bool {
		return !cn.B.EveryIteration(cn.G.Exits(l)[t.exit].From, l) || !settles(t.test.Left, 2) || !settles(t.test.Right, 2)
	}) || steps == 0 {
		return limit{}
	}
	most := apint.New(int64(steps))
	return limit{bound: x.Const(most, most.BitLen()+1), boundRule: settling}
}

// stepsToSettle returns how many steps leave a phi at a value that it keeps, or 0 if it need not come to one.
func (cn *counter) stepsToSettle(phi *evolution.Phi) int {
	x, bits := cn.X, cn.Width(phi.Value)
	if phi.Following == expr.None || x.IsPointer(phi.Following) {
		return 0
	}
	each := 0
	if s, ok := cn.asShrinking(phi); ok {
		each = s.divisor.BitLen() - 1
	} else if factor, rest := x.SplitFactor(phi.Following); x.Value(rest) == phi.Value {
		each = factor.TrailingZeros(bits)
	}
	if each == 0 {
		return 0
	}
	return (bits + each - 1) / each
}
