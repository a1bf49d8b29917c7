package proof

import (
	"slices"

	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/ir"
)

// Comparison is "left pred right" on integers of one width.
type Comparison struct {
	Pred        ir.Predicate
	Left, Right expr.Expr
}

// Compare returns "left pred right".
func Compare(pred ir.Predicate, left, right expr.Expr) Comparison {
	return Comparison{Pred: pred, Left: left, Right: right}
}

// Swapped returns the same comparison with its sides exchanged.
func (c Comparison) Swapped() Comparison { return Comparison{c.Pred.Swapped(), c.Right, c.Left} }

// Inverse returns the comparison that holds when c does not.
func (c Comparison) Inverse() Comparison { return Comparison{c.Pred.Inverse(), c.Left, c.Right} }

// LessOrEqual returns the weak predicate of one signedness.
func LessOrEqual(signed bool) ir.Predicate {
	if signed {
		return ir.SLE
	}
	return ir.ULE
}

// Less returns the strict predicate of one signedness.
func Less(signed bool) ir.Predicate { return LessOrEqual(signed).Strict() }

// AsComparison returns the comparison that holds when the i1 cond has the wanted value. Its sides may be pointers.
func (kb *Base) AsComparison(cond expr.Expr, want bool) Comparison {
	x := kb.X
	c := Comparison{ir.NE, cond, x.Bool(false)}
	if x.Kind(cond) == expr.ICmp {
		c = Comparison{x.Pred(cond), x.Arg(cond, 0), x.Arg(cond, 1)}
	}
	if !want {
		return c.Inverse()
	}
	return c
}

// OnIntegers restates a comparison of pointers as one of addresses or, for equality on one base, of offsets. It fails for
// pointers that have no address.
func (kb *Base) OnIntegers(c Comparison) (Comparison, bool) {
	x := kb.X
	if x.IsPointer(c.Left) && x.IsPointer(c.Right) && c.Pred.IsEquality() && x.Base(c.Left) == x.Base(c.Right) {
		return Comparison{c.Pred, x.Offset(c.Left), x.Offset(c.Right)}, true
	}
	c.Left, c.Right = x.PtrToInt(c.Left), x.PtrToInt(c.Right)
	return c, c.Left != expr.None && c.Right != expr.None
}

// Narrowed drops an extension that both sides share. Either kind keeps the unsigned order, and after zext the signed order
// is the unsigned one.
func (kb *Base) Narrowed(c Comparison) Comparison {
	x := kb.X
	if x.Kind(c.Left) == expr.Constant {
		c = c.Swapped()
	}
	kind := x.Kind(c.Left)
	if !kind.IsExtension() {
		return c
	}
	left, wide := x.Arg(c.Left, 0), x.Bits(c.Left)
	if x.Kind(c.Right) != expr.Constant && (x.Kind(c.Right) != kind || x.Bits(x.Arg(c.Right, 0)) > x.Bits(left)) {
		return c
	}
	right := x.Trunc(c.Right, x.Bits(left))
	if x.Resize(right, wide, kind.IsSigned()) != c.Right {
		return c
	}
	if kind == expr.ZExt {
		c.Pred = c.Pred.Unsigned()
	}
	return Comparison{c.Pred, left, right}
}

// Negations returns conditions that together say that cond is false.
func (kb *Base) Negations(cond expr.Expr) []expr.Expr {
	x := kb.X
	cases := []expr.Expr{cond}
	if x.Kind(cond) == expr.UMax {
		cases = slices.Clone(x.Args(cond))
	}
	for i, c := range cases {
		cases[i] = kb.negation(c)
	}
	return cases
}

// negation is Not, moved inside an "and" or an "or".
func (kb *Base) negation(cond expr.Expr) expr.Expr {
	x, kind := kb.X, kb.X.Kind(cond)
	if kind != expr.UMin && kind != expr.UMax || x.Size(cond) > MaxSize {
		return x.Not(cond)
	}
	parts := slices.Clone(x.Args(cond))
	for i, part := range parts {
		parts[i] = kb.negation(part)
	}
	if kind == expr.UMin {
		return x.MinMax(expr.UMax, parts...)
	}
	return x.MinMax(expr.UMin, parts...)
}

// IsFalse reports whether an i1 expression is provably false at a point.
func (kb *Base) IsFalse(cond expr.Expr, at Point) bool { return kb.IsTrue(kb.negation(cond), at) }
