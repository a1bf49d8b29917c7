package evolution

import (
	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/ir"
)

// choose maps a select.
func (ev *Evolution) choose(cond, yes, no expr.Expr) expr.Expr {
	x := ev.X
	if x.Type(yes) == ir.I1 {
		// These are "and" and "or" whose second operand may be poison when the first decides.
		switch {
		case x.Is(no, 0):
			return x.SeqUMin(cond, yes)
		case x.Is(yes, 0):
			return x.SeqUMin(x.Not(cond), no)
		case x.Is(yes, 1):
			return x.Not(x.SeqUMin(x.Not(cond), x.Not(no)))
		case x.Is(no, 1):
			return x.Not(x.SeqUMin(cond, x.Not(yes)))
		}
	}
	if e := ev.minMaxIdiom(cond, yes, no); e != expr.None {
		return e
	}
	return x.Select(cond, yes, no)
}

// minMaxIdiom recognises a choice that is a minimum or maximum plus something. Every leaf of the result occurs in the
// condition or in both arms, so the result is no more poisonous than the choice.
func (ev *Evolution) minMaxIdiom(cond, yes, no expr.Expr) expr.Expr {
	x, bits := ev.X, ev.X.Bits(yes)
	if x.Kind(cond) != expr.ICmp || x.IsPointer(yes) || x.IsPointer(x.Arg(cond, 0)) || x.Bits(x.Arg(cond, 0)) > bits {
		return expr.None
	}
	pred, l, r := x.Pred(cond), x.Arg(cond, 0), x.Arg(cond, 1)
	if pred.IsEquality() {
		if pred == ir.NE {
			yes, no = no, yes
		}
		return ev.zeroTestIdiom(x.ZExt(l, bits), x.ZExt(r, bits), yes, no)
	}
	wide := x.Resize(l, bits, pred.IsSigned())
	if e := ev.orderedIdiom(pred, wide, x.Resize(r, bits, pred.IsSigned()), yes, no); e != expr.None || x.Kind(r) != expr.Constant {
		return e
	}
	// l > 4 is also l >= 5. A comparison that the constant alone decides has been folded, so this cannot wrap.
	neighbour := x.Plus(r, 1)
	if pred.IsLess() == pred.IsStrict() {
		neighbour = x.Plus(r, -1)
	}
	return ev.orderedIdiom(pred, wide, x.Resize(neighbour, bits, pred.IsSigned()), yes, no)
}

// orderedIdiom matches "l pred r ? l+d : r+d" and its mirror image. Strictness makes no difference to either.
func (ev *Evolution) orderedIdiom(pred ir.Predicate, l, r, yes, no expr.Expr) expr.Expr {
	x := ev.X
	same, crossed := expr.MaxKind(pred.IsSigned()), expr.MinKind(pred.IsSigned())
	if pred.IsLess() {
		same, crossed = crossed, same
	}
	if d := x.Sub(yes, l); d == x.Sub(no, r) {
		return x.Add(x.MinMax(same, l, r), d)
	}
	if d := x.Sub(yes, r); d == x.Sub(no, l) {
		return x.Add(x.MinMax(crossed, l, r), d)
	}
	return expr.None
}

// zeroTestIdiom matches "l == 0 ? c+d : l+d" with c at most 1, and "l == 0 ? 0 : umin(l, ...)".
func (ev *Evolution) zeroTestIdiom(l, r, yes, no expr.Expr) expr.Expr {
	x := ev.X
	if !x.Is(r, 0) {
		return expr.None
	}
	d := x.Sub(no, l)
	if c, ok := x.Unsigned(x.Sub(yes, d)); ok && c.Less(apint.New(2)) {
		return x.Add(x.MinMax(expr.UMax, l, x.Const(c, x.Bits(l))), d)
	}
	if x.Is(yes, 0) && x.Kind(no) == expr.UMin && x.MinMax(expr.UMin, l, no) == no {
		return x.SeqUMin(l, no)
	}
	return expr.None
}
