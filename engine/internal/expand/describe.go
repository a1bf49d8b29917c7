package expand

import (
	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/ir"
)

// ExprOf returns the expression that an operand equals. Steps have one only with a policy or Request.Explain.
func (p *Plan) ExprOf(o Operand) expr.Expr {
	if i, ok := o.Step(); ok {
		return p.Steps[i].Expr
	}
	return p.owner.a.Of(ir.Value(o))
}

// describe works out the expression of a step from those of its operands. It may give None.
func (p *planner) describe(s *Step) expr.Expr {
	x := p.x
	var args [3]expr.Expr
	for i, o := range s.Operands() {
		if args[i] = p.ExprOf(o); args[i] == expr.None {
			return expr.None
		}
	}
	a, b := args[0], args[1]
	switch s.Op {
	case ir.OpFreeze, ir.OpBitCast:
		return a
	case ir.OpTrunc, ir.OpZExt, ir.OpSExt:
		return x.Resize(a, s.Type.Bits(), s.Op == ir.OpSExt)
	case ir.OpPtrToInt:
		return x.PtrToInt(a)
	case ir.OpGEP:
		return x.Add(a, x.Scale(b, apint.FromUint64(p.f.Module.Layout.AllocSize(s.source).Bytes)))
	case ir.OpICmp:
		return x.ICmp(s.Pred, a, b)
	case ir.OpSelect:
		return x.Select(a, b, args[2])
	case ir.OpCall:
		return p.describeCall(s, a, b)
	}
	return p.describeBinary(s.Op, a, b)
}

func (p *planner) describeCall(s *Step, a, b expr.Expr) expr.Expr {
	kind := expr.VScale
	for intrinsicFor(kind) != s.Intrinsic {
		kind++
	}
	switch {
	case kind == expr.VScale:
		return p.x.VScale(s.Type.Bits())
	case kind.IsMinMax():
		return p.x.MinMax(kind, a, b)
	}
	return p.x.Count(kind, a)
}

func (p *planner) describeBinary(op ir.Op, a, b expr.Expr) expr.Expr {
	x, bits := p.x, p.x.Bits(a)
	c, _ := x.Unsigned(b)
	switch op {
	case ir.OpAdd:
		return x.Add(a, b)
	case ir.OpSub:
		return x.Sub(a, b)
	case ir.OpMul:
		return x.Mul(a, b)
	case ir.OpUDiv:
		return x.UDiv(a, b)
	case ir.OpURem:
		return x.URem(a, b)
	case ir.OpShl:
		return x.Scale(a, apint.Pow2(int(c.Low64())))
	case ir.OpLShr:
		return x.UDiv(a, x.Const(apint.Pow2(int(c.Low64())), bits))
	case ir.OpOr:
		return x.MinMax(expr.UMax, a, b)
	}
	// An and is of two conditions, or keeps the low bits, or clears them.
	if bits == 1 {
		return x.MinMax(expr.UMin, a, b)
	}
	if cleared := c.TrailingZeros(bits); cleared > 0 {
		unit := x.Const(apint.Pow2(cleared), bits)
		return x.Mul(x.UDiv(a, unit), unit)
	}
	return x.LowBits(a, c.BitLen())
}
