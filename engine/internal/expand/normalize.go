package expand

import (
	"slices"

	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
)

// Normalize moves the recurrences of the given loops one iteration back. Where e is used after their increments, that
// is what the phis must hold.
func Normalize(x *expr.Arena, e expr.Expr, loops []flow.Loop) expr.Expr {
	return shift(x, e, loops, x.PreInc, map[expr.Expr]expr.Expr{})
}

// Denormalize is the inverse of Normalize.
func Denormalize(x *expr.Arena, e expr.Expr, loops []flow.Loop) expr.Expr {
	return shift(x, e, loops, x.PostInc, map[expr.Expr]expr.Expr{})
}

func shift(x *expr.Arena, e expr.Expr, loops []flow.Loop, move func(expr.Expr) expr.Expr, done map[expr.Expr]expr.Expr) expr.Expr {
	if x.Innermost(e) == flow.NoLoop {
		return e
	}
	if done[e] == expr.None {
		operands := slices.Clone(x.Args(e))
		for i, operand := range operands {
			operands[i] = shift(x, operand, loops, move, done)
		}
		shifted := x.Rebuild(e, operands)
		if l := x.Loop(e); x.Loop(shifted) == l && slices.Contains(loops, l) {
			shifted = move(shifted)
		}
		done[e] = shifted
	}
	return done[e]
}
