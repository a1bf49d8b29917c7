package evolution

import (
	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/scev/proof"
)

// extendOperand returns the extension that the zext or sext v makes, carried on to any greater width.
func (ev *Evolution) extendOperand(v ir.Value, bits int, signed bool, at proof.Point, depth int) expr.Expr {
	operand := ev.F.Arg(v, 0)
	if !signed && ev.keepsFlag(operand, ir.NSW) && !ev.keepsFlag(operand, ir.NUW) &&
		(ev.F.Flags(v).Has(ir.NNeg) || ev.RangeAt(ev.SeenFrom(operand, at.Block()), at).NonNegative()) {
		signed = true
	}
	return ev.ExtendValue(operand, bits, signed, at, depth)
}

// keepsFlag reports whether v is poison if it wraps in the way that NSW or NUW names.
func (ev *Evolution) keepsFlag(v ir.Value, flag ir.Flags) bool {
	if phi := ev.HeaderPhi(v); phi != nil {
		return flag == ir.NSW && phi.Flags.Has(proof.NSW) || flag == ir.NUW && phi.Flags&(proof.NUW|proof.NoUnderflow) != 0
	}
	if ev.F.Op(v) == ir.OpLoad && int(v) < len(ev.values) {
		flags := ev.values[v].counterFlags
		return flag == ir.NSW && flags.Has(proof.NSW) || flag == ir.NUW && flags&(proof.NUW|proof.NoUnderflow) != 0
	}
	return ev.F.IsInstr(v) && ev.F.Flags(v)&(flag|ir.Disjoint) != 0
}

// ExtendValue returns an expression that equals v's extension unless v is poison. An operation with the matching flag is
// poison unless it is exact, so it can be done in the wider type.
func (ev *Evolution) ExtendValue(v ir.Value, bits int, signed bool, at proof.Point, depth int) expr.Expr {
	x, f := ev.X, ev.F
	narrow := ev.SeenFrom(v, at.Block())
	if depth == 0 || bits <= x.Bits(narrow) || x.Kind(narrow) == expr.Constant || x.Value(narrow) == v ||
		!ev.G.InLoop(ev.G.LoopOfValue(v), at.Block()) {
		return ev.Extend(narrow, bits, signed, at)
	}
	operand := func(i int) expr.Expr { return ev.ExtendValue(f.Arg(v, i), bits, signed, at, depth-1) }
	wide := expr.None
	switch op := f.Op(v); {
	case op == ir.OpZExt || op == ir.OpSExt && signed:
		wide = ev.extendOperand(v, bits, op == ir.OpSExt, at, depth-1)
	case op == ir.OpPhi:
		wide = ev.extendPhi(v, bits, signed, depth-1)
	case !ev.keepsFlag(v, ExactFlag(signed)):
	case op == ir.OpLoad:
		wide = ev.ExtendRecurrence(narrow, ev.ValueFlags(v, narrow, ExactAs(signed)), expr.None, bits, signed)
	case op == ir.OpAdd, op == ir.OpSub, op == ir.OpMul:
		wide = ev.arithmetic(op, operand(0), operand(1))
	case op == ir.OpOr:
		wide = x.Add(operand(0), operand(1))
	case op == ir.OpTrunc:
		wide = operand(0)
	case op == ir.OpShl:
		if amount, ok := f.Int64(f.Arg(v, 1)); ok && amount >= 0 && amount < int64(x.Bits(narrow)) {
			wide = x.Scale(operand(0), apint.Pow2(int(amount)))
		}
	}
	if wide == expr.None || x.Size(wide) > proof.MaxSize {
		return ev.Extend(narrow, bits, signed, at)
	}
	return wide
}

// extendPhi widens a counter whose increment has a flag: once it wraps it is poison for good.
func (ev *Evolution) extendPhi(v ir.Value, bits int, signed bool, depth int) expr.Expr {
	phi, l := ev.HeaderPhi(v), ev.G.LoopOfValue(v)
	if phi == nil || !ev.X.IsAffine(phi.Solved, l) {
		return expr.None
	}
	start := expr.None
	if phi.Flags != 0 { // then its start being poison would make it poison too
		start = ev.ExtendValue(phi.Start, bits, signed, ev.Entry(l), depth)
	}
	return ev.ExtendRecurrence(phi.Solved, ev.ValueFlags(v, phi.Solved, ExactAs(signed)), start, bits, signed)
}
