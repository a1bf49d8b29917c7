package scev

import (
	"slices"

	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// transform rewrites e, and rebuilds what changed with the folds that the facts at a point allow.
func (a *Analysis) transform(e expr.Expr, at point, replace func(expr.Expr) (expr.Expr, bool)) expr.Expr {
	return a.X.Transform(e, replace, func(old expr.Expr, operands []expr.Expr) expr.Expr { return a.rebuild(old, operands, at) })
}

func (a *Analysis) rebuild(old expr.Expr, operands []expr.Expr, at point) expr.Expr {
	x := a.X
	switch kind := x.Kind(old); {
	case kind.IsExtension():
		return a.extend(operands[0], x.Bits(old), kind.IsSigned(), at)
	case kind == expr.UDiv:
		return a.divide(operands[0], operands[1], at)
	}
	return x.Rebuild(old, operands)
}

// simplify returns an expression that equals e at a point, using proofs as well as ranges.
func (a *Analysis) simplify(e expr.Expr, at point) expr.Expr {
	x := a.X
	if x.Size(e) > maxSize || len(x.Args(e)) == 0 {
		return e
	}
	operands := make([]expr.Expr, len(x.Args(e)))
	for i, operand := range x.Args(e) {
		operands[i] = a.simplify(operand, at)
	}
	simpler := a.rebuild(e, operands, at)
	switch kind := x.Kind(simpler); {
	case simpler == expr.None:
		return e
	case kind == expr.ICmp:
		return a.simplifyCondition(simpler, at)
	case kind.IsMinMax() && len(x.Args(simpler)) == 2:
		return a.extremeOf(kind, x.Arg(simpler, 0), x.Arg(simpler, 1), at)
	}
	return simpler
}

func (a *Analysis) simplifyCondition(cond expr.Expr, at point) expr.Expr {
	if a.X.Kind(cond) == expr.ICmp {
		if verdict := a.decide(a.asComparison(cond, true), at); verdict != Unknown {
			return a.X.Bool(verdict == True)
		}
	}
	return cond
}

// extremeOf returns the minimum or maximum of two values, or just the one that provably is it.
func (a *Analysis) extremeOf(kind expr.Kind, first, second expr.Expr, at point) expr.Expr {
	wins := lessOrEqual(kind.IsSigned())
	if kind.IsMax() {
		wins = wins.Swapped()
	}
	switch {
	case a.holds(comparison{wins, first, second}, at):
		return first
	case kind != expr.SeqUMin && a.holds(comparison{wins, second, first}, at):
		return second
	}
	return a.X.MinMax(kind, first, second)
}

// nonZero returns e, or 1 where e is 0.
func (a *Analysis) nonZero(e expr.Expr, at point) expr.Expr {
	if a.rangeAt(e, at).NonZero() {
		return e
	}
	return a.X.MinMax(expr.UMax, e, a.X.Int(1, a.X.Bits(e)))
}

// total guards the divisions in a count, which must have a value whenever the loop is entered. A division from inside the
// loop matters only if it runs, and then its divisor is not zero.
func (a *Analysis) total(e expr.Expr, at point) expr.Expr {
	x := a.X
	if e == expr.None {
		return e
	}
	var guard func(expr.Expr) (expr.Expr, bool)
	guard = func(part expr.Expr) (expr.Expr, bool) {
		if x.Kind(part) != expr.UDiv || x.Kind(x.Arg(part, 1)) == expr.Constant && !x.Is(x.Arg(part, 1), 0) {
			return part, false
		}
		return x.UDiv(x.Rewrite(x.Arg(part, 0), guard), a.nonZero(x.Rewrite(x.Arg(part, 1), guard), at)), true
	}
	return x.Rewrite(e, guard)
}

// mayBePoison reports whether e has a leaf that may be poison on entry to l. One that a branch has tested is not.
func (a *Analysis) mayBePoison(e expr.Expr, l flow.Loop) bool {
	var buffer [nearUsed + firstFacts]factID
	return a.X.Any(e, func(part expr.Expr) bool {
		v := a.X.Value(part)
		return v != 0 && !a.F.IsNoUndef(v) && a.F.Op(v) != ir.OpFreeze && a.F.Op(v) != ir.OpGlobal &&
			!slices.ContainsFunc(a.factsAbout(buffer[:0], part, a.entry(l)), func(id factID) bool { return a.facts[id].tested })
	})
}
