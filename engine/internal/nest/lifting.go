package nest

import (
	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/poly"
	"scevscript/engine/internal/scev"
)

// A Lifter restates expressions without recurrences as exact integers, over variables that its user provides.
type Lifter struct{ n *Analysis }

// Leaves gives the polynomial for a leaf, or for the address of one, and says in which reading they are equal.
type Leaves func(expr.Expr) (p poly.Poly, signed, ok bool)

// NewLifter returns a lifter for the expressions of a. It asks a nothing until a wrap has to be ruled out.
func NewLifter(a *scev.Analysis, leaves Leaves) Lifter {
	return Lifter{&Analysis{scev: a, f: a.F, g: a.G, x: a.X, leaves: leaves}}
}

// Exact returns e read as a signed or an unsigned number, where facts hold just before an instruction.
func (l Lifter) Exact(e expr.Expr, signed bool, at ir.Value, facts poly.Facts) (poly.Poly, bool) {
	lift := l.n.lifter(at, facts)
	p := lift.exact(e, signed)
	return p, !lift.failed
}

// Number is Exact for an unsigned number that is known to be in an interval. Unless plain is set, a form with
// a reduction in it is taken as it comes.
func (l Lifter) Number(e expr.Expr, in apint.Interval, plain bool, at ir.Value, facts poly.Facts) (poly.Poly, bool) {
	lift, x := l.n.lifter(at, facts), l.n.x
	if kind := x.Kind(e); kind != expr.Add && kind != expr.Mul && kind != expr.Trunc && !kind.IsSigned() && len(x.Args(e)) > 0 {
		return l.Exact(e, false, at, facts)
	}
	p := lift.congruent(e)
	switch kind := x.Kind(e); {
	case lift.failed, p.IsOnlyResidue(in, x.Bits(e)) && (!plain || !p.Wraps()):
	case kind == expr.Add || kind == expr.Mul || kind == expr.Trunc:
		p = lift.limited(lift.reduce(e, p, false))
	default:
		p = lift.exact(e, false)
	}
	return p, !lift.failed
}

// Compare returns the constraints under which the icmp e is true, on the terms of Exact.
func (l Lifter) Compare(e expr.Expr, at ir.Value, facts poly.Facts) (poly.Facts, bool) {
	lift := l.n.lifter(at, facts)
	holds := lift.comparison(e, l.n.x.Pred(e))
	return holds, !lift.failed
}
