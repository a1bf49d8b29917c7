package proof

import (
	"slices"

	"scevscript/engine/internal/behaviour"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// Transform rewrites e, and rebuilds what changed with the folds that the facts at a point allow.
func (kb *Base) Transform(e expr.Expr, at Point, replace func(expr.Expr) (expr.Expr, bool)) expr.Expr {
	return kb.X.Transform(e, replace, func(old expr.Expr, operands []expr.Expr) expr.Expr { return kb.rebuild(old, operands, at) })
}

func (kb *Base) rebuild(old expr.Expr, operands []expr.Expr, at Point) expr.Expr {
	x := kb.X
	switch kind := x.Kind(old); {
	case kind.IsExtension():
		return kb.Extend(operands[0], x.Bits(old), kind.IsSigned(), at)
	case kind == expr.UDiv:
		return kb.Divide(operands[0], operands[1], at)
	}
	return x.Rebuild(old, operands)
}

// Simplify returns an expression that equals e at a point, using proofs as well as ranges.
func (kb *Base) Simplify(e expr.Expr, at Point) expr.Expr {
	x := kb.X
	if x.Size(e) > MaxSize || len(x.Args(e)) == 0 {
		return e
	}
	operands := make([]expr.Expr, len(x.Args(e)))
	for i, operand := range x.Args(e) {
		operands[i] = kb.Simplify(operand, at)
	}
	simpler := kb.rebuild(e, operands, at)
	switch kind := x.Kind(simpler); {
	case simpler == expr.None:
		return e
	case kind == expr.ICmp:
		return kb.SimplifyCondition(simpler, at)
	case kind.IsMinMax() && len(x.Args(simpler)) == 2:
		return kb.ExtremeOf(kind, x.Arg(simpler, 0), x.Arg(simpler, 1), at)
	}
	return simpler
}

// SimplifyCondition folds a comparison that can be decided at a point.
func (kb *Base) SimplifyCondition(cond expr.Expr, at Point) expr.Expr {
	if kb.X.Kind(cond) == expr.ICmp {
		if verdict := kb.Decide(kb.AsComparison(cond, true), at); verdict != Unknown {
			return kb.X.Bool(verdict == True)
		}
	}
	return cond
}

// ExtremeOf returns the minimum or maximum of two values, or just the one that provably is it.
func (kb *Base) ExtremeOf(kind expr.Kind, first, second expr.Expr, at Point) expr.Expr {
	wins := LessOrEqual(kind.IsSigned())
	if kind.IsMax() {
		wins = wins.Swapped()
	}
	switch {
	case kb.Holds(Comparison{wins, first, second}, at):
		return first
	case kind != expr.SeqUMin && kb.Holds(Comparison{wins, second, first}, at):
		return second
	}
	return kb.X.MinMax(kind, first, second)
}

// NonZero returns e, or 1 where e is 0.
func (kb *Base) NonZero(e expr.Expr, at Point) expr.Expr {
	if kb.RangeAt(e, at).NonZero() {
		return e
	}
	return kb.X.MinMax(expr.UMax, e, kb.X.Int(1, kb.X.Bits(e)))
}

// Totalize guards the divisions in a count, which must have a value whenever the loop is entered. A division from inside the
// loop matters only if it runs, and then its divisor is not zero.
func (kb *Base) Totalize(e expr.Expr, at Point) expr.Expr {
	x := kb.X
	if e == expr.None {
		return e
	}
	var guard func(expr.Expr) (expr.Expr, bool)
	guard = func(part expr.Expr) (expr.Expr, bool) {
		if x.Kind(part) != expr.UDiv || x.Kind(x.Arg(part, 1)) == expr.Constant && !x.Is(x.Arg(part, 1), 0) {
			return part, false
		}
		return x.UDiv(x.Rewrite(x.Arg(part, 0), guard), kb.NonZero(x.Rewrite(x.Arg(part, 1), guard), at)), true
	}
	return x.Rewrite(e, guard)
}

// MayBePoison reports whether e has a leaf that may be poison on entry to l. One that a branch has tested is not.
func (kb *Base) MayBePoison(e expr.Expr, l flow.Loop) bool {
	var buffer [nearUsed + firstFacts]factID
	return kb.X.Any(e, func(part expr.Expr) bool {
		v := kb.X.Value(part)
		return (kb.X.Kind(part).IsEntry() || v != 0 && !behaviour.IsDefined(kb.F, v)) &&
			!slices.ContainsFunc(kb.factsAbout(buffer[:0], part, kb.Entry(l)), func(id factID) bool { return kb.facts[id].tested })
	})
}

// Magnitude returns |e|, which as an unsigned number is right even for the least signed value.
func (kb *Base) Magnitude(e expr.Expr, at Point) expr.Expr {
	if kb.RangeAt(e, at).NonNegative() {
		return e
	}
	return kb.X.MinMax(expr.SMax, e, kb.X.Neg(e))
}

// HasUndef reports whether e rests on undef or poison. Each use may see another value, so no test of one says anything of the next.
func (kb *Base) HasUndef(e expr.Expr) bool {
	return kb.X.Any(e, func(part expr.Expr) bool {
		op := kb.F.Op(kb.X.Value(part))
		return op == ir.OpUndef || op == ir.OpPoison
	})
}
