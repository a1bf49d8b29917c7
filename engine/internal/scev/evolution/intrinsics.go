package evolution

import (
	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/scev/proof"
)

func minMaxKind(id ir.Intrinsic) expr.Kind {
	switch id {
	case ir.SMax, ir.UMax:
		return expr.MaxKind(id == ir.SMax)
	case ir.SMin, ir.UMin:
		return expr.MinKind(id == ir.SMin)
	}
	return 0
}

// returnedArgument returns the argument that the call v promises to return, if any.
func (ev *Evolution) returnedArgument(v ir.Value) ir.Value {
	for i, argument := range ev.F.CallArgs(v) {
		if ev.F.Type(argument) == ev.F.Type(v) && ev.F.ArgAttrs(v, i).Has(ir.Returned) {
			return argument
		}
	}
	return 0
}

func (ev *Evolution) call(v ir.Value, at proof.Point) expr.Expr {
	x, bits, id := ev.X, ev.Width(v), ev.F.Intrinsic(v)
	if argument := ev.returnedArgument(v); argument != 0 {
		return ev.SeenFrom(argument, ev.G.BlockOf(v))
	}
	if id == ir.NotIntrinsic {
		return ev.result(v, at)
	}
	if !ev.F.Type(v).IsInt() || ev.F.Op(v) != ir.OpCall {
		return expr.None
	}
	switch id {
	case ir.VScale:
		return x.VScale(bits)
	case ir.SCmp, ir.UCmp:
		return ev.facts.PublishLeaf(v, apint.Wrapped(apint.Interval{Lo: apint.New(-1), Hi: apint.New(1)}, bits), 0)
	}
	operand := func(i int) expr.Expr {
		if arguments := ev.F.CallArgs(v); i < len(arguments) && ev.F.Type(arguments[i]) == ev.F.Type(v) {
			return ev.Operand(v, i)
		}
		return expr.None
	}
	l, r := operand(0), operand(1)
	switch {
	case l == expr.None:
		return expr.None
	case id == ir.Abs:
		return ev.Magnitude(l, at)
	case id == ir.Ctlz:
		return x.Count(expr.Ctlz, l)
	case id == ir.Cttz:
		return x.Count(expr.Cttz, l)
	case id == ir.Ctpop:
		return x.Count(expr.Ctpop, l)
	case id == ir.Expect:
		return l
	case r == expr.None:
		return expr.None
	}
	return ev.binaryIntrinsic(id, l, r)
}

func (ev *Evolution) binaryIntrinsic(id ir.Intrinsic, l, r expr.Expr) expr.Expr {
	x, bits := ev.X, ev.X.Bits(l)
	switch id {
	case ir.SMax, ir.SMin, ir.UMax, ir.UMin:
		return x.MinMax(minMaxKind(id), l, r)
	case ir.USubSat:
		return x.Sub(l, x.MinMax(expr.UMin, l, r))
	case ir.UAddSat:
		return x.Add(x.MinMax(expr.UMin, l, x.Not(r)), r)
	case ir.SAddSat, ir.SSubSat:
		// l is clamped to the values for which the exact result fits. Those limits never wrap, since each of the two
		// terms that move them has one sign.
		zero, domain := x.Int(0, bits), apint.Domain(bits, true)
		positive, negative := x.MinMax(expr.SMax, r, zero), x.MinMax(expr.SMin, r, zero)
		if id == ir.SSubSat {
			positive, negative, r = x.Neg(negative), x.Neg(positive), x.Neg(r)
		}
		lo, hi := x.Sub(x.Const(domain.Lo, bits), negative), x.Sub(x.Const(domain.Hi, bits), positive)
		return x.Add(x.MinMax(expr.SMin, x.MinMax(expr.SMax, l, lo), hi), r)
	}
	return expr.None
}

// checkedOperation returns the arithmetic that v does if it calls a with.overflow intrinsic on scalars.
func (ev *Evolution) checkedOperation(v ir.Value) (op ir.Op, signed bool) {
	f := ev.F
	if f.Op(v) != ir.OpCall || len(f.CallArgs(v)) != 2 {
		return ir.OpNone, false
	}
	t, types := f.Type(f.Arg(v, 0)), f.Module.Types
	if !t.IsInt() || t.Bits() > proof.MaxBits || f.Type(f.Arg(v, 1)) != t || types.Member(f.Type(v), 0) != t || types.Member(f.Type(v), 1) != ir.I1 {
		return ir.OpNone, false
	}
	switch id := f.Intrinsic(v); id {
	case ir.SAddWithOverflow, ir.UAddWithOverflow:
		return ir.OpAdd, id == ir.SAddWithOverflow
	case ir.SSubWithOverflow, ir.USubWithOverflow:
		return ir.OpSub, id == ir.SSubWithOverflow
	case ir.SMulWithOverflow, ir.UMulWithOverflow:
		return ir.OpMul, id == ir.SMulWithOverflow
	}
	return ir.OpNone, false
}

// checkedResult maps a field of a with.overflow intrinsic. The overflow bit becomes a comparison, so that a branch on it
// guards and counts like any other.
func (ev *Evolution) checkedResult(v ir.Value) expr.Expr {
	x, call, b := ev.X, ev.F.Arg(v, 0), ev.G.BlockOf(v)
	op, signed := ev.checkedOperation(call)
	l, r := ev.SeenFrom(ev.F.Arg(call, 0), b), ev.SeenFrom(ev.F.Arg(call, 1), b)
	if op != ir.OpSub && x.Kind(l) == expr.Constant {
		l, r = r, l
	}
	result, bits := ev.arithmetic(op, l, r), x.Bits(l)
	c, constant := x.Constant(r)
	switch {
	case ev.F.Indices(v)[0] == 0:
		return result
	case !signed && op == ir.OpSub:
		return x.ICmp(ir.ULT, l, r)
	case !signed && op == ir.OpAdd:
		return x.ICmp(ir.UGT, l, x.Not(r))
	case constant && op != ir.OpMul:
		if op == ir.OpSub {
			c = c.Neg()
		}
		if c.Sign() >= 0 {
			return x.ICmp(ir.SGT, l, x.Const(apint.MaxSigned(bits).Sub(c), bits))
		}
		return x.ICmp(ir.SLT, l, x.Const(apint.MinSigned(bits).Sub(c), bits))
	}
	exact := ev.arithmetic(op, x.Resize(l, 2*bits, signed), x.Resize(r, 2*bits, signed))
	return x.ICmp(ir.NE, x.Resize(result, 2*bits, signed), exact)
}
