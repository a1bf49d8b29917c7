package scev

import (
	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/ir"
)

// extend returns the extension of e, moved inwards where the facts at a point show that nothing wraps. The result equals
// the extension at that point and wherever it dominates.
func (a *Analysis) extend(e expr.Expr, bits int, signed bool, at point) expr.Expr {
	x := a.X
	if bits <= x.Bits(e) || x.Size(e) > maxSize {
		return x.Resize(e, bits, signed)
	}
	folded := expr.None
	switch x.Kind(e) {
	case expr.Constant, expr.ZExt:
		return x.Resize(e, bits, signed)
	case expr.AddRec:
		folded = a.extendRecurrence(e, a.noWrap(e), expr.None, bits, signed)
	case expr.Add, expr.Mul:
		folded = a.extendSum(e, bits, signed, at)
	case expr.Trunc:
		if wide := x.Arg(e, 0); a.rangeAt(wide, at).View(signed).Within(apint.Domain(x.Bits(e), signed)) {
			folded = a.extend(wide, bits, signed, at)
		}
	}
	if folded != expr.None {
		return folded
	}
	if l := x.Innermost(e); l != 0 && !a.complete {
		a.loops[l].blocked = true
	}
	// Only the range that holds everywhere may turn sext into zext: a leaf should have one extension in all places.
	return x.Resize(e, bits, signed && !a.rangeOf(e).NonNegative())
}

// extendRecurrence widens an affine recurrence that has the given flags. The wide start may be supplied.
func (a *Analysis) extendRecurrence(rec expr.Expr, flags Flags, start expr.Expr, bits int, signed bool) expr.Expr {
	x, l := a.X, a.X.Loop(rec)
	if !x.IsAffine(rec, l) {
		return expr.None
	}
	step, entry := x.Step(rec), a.entry(l)
	switch {
	case signed && flags.Has(NSW), !signed && flags.Has(NUW):
		step = a.extend(step, bits, signed, entry)
	case !signed && flags.Has(NoUnderflow):
		step = x.Neg(a.extend(x.Neg(step), bits, false, entry))
	default:
		return expr.None
	}
	if start == expr.None {
		start = a.extend(x.Start(rec), bits, signed, entry)
	}
	return x.AddRec(l, start, step)
}

// extendSum distributes an extension over a sum of multiples whose exact value always wraps equally often.
func (a *Analysis) extendSum(e expr.Expr, bits int, signed bool, at point) expr.Expr {
	x, narrow := a.X, a.X.Bits(e)
	if _, rest := x.SplitFactor(e); rest == e && x.Kind(e) == expr.Mul {
		return a.extendProduct(e, bits, signed, at)
	}
	for _, view := range [2]bool{signed, !signed} {
		excess, uniform := wraps(a.exactSum(e, view, at), narrow, signed)
		if !uniform {
			continue
		}
		sum := x.Const(excess.Neg(), bits)
		for factor, rest := range a.terms(e) {
			if rest == expr.None {
				sum = x.Add(sum, x.Const(factor, bits))
			} else {
				sum = x.Add(sum, x.Scale(a.extend(rest, bits, view, at), factor))
			}
		}
		return sum
	}
	// A constant that fits in the zeros at the bottom of the rest is added without a carry.
	if c := x.ConstantTerm(e); !c.IsZero() {
		rest, _ := x.SplitConstant(e)
		if zeros := min(a.trailingZeros(rest), narrow-1); zeros > 0 && !c.Unsigned(zeros).IsZero() {
			low := c.Unsigned(zeros)
			return x.Add(x.Const(low, bits), a.extend(x.Sub(e, x.Const(low, narrow)), bits, signed, at))
		}
	}
	return expr.None
}

func (a *Analysis) extendProduct(e expr.Expr, bits int, signed bool, at point) expr.Expr {
	if !a.fitsExactly(e, signed, at) {
		return expr.None
	}
	product := a.X.Int(1, bits)
	for _, factor := range a.X.Args(e) {
		product = a.X.Mul(product, a.extend(factor, bits, signed, at))
	}
	return product
}

// wraps returns what reducing to a width takes off every member of exact, if that is the same for all.
func wraps(exact apint.Interval, bits int, signed bool) (excess apint.Int, uniform bool) {
	excess = exact.Lo.Sub(exact.Lo.Wrap(bits, signed))
	return excess, exact.Hi.Sub(excess).Fits(bits, signed)
}

// extendOperand returns the extension that the zext or sext v makes, carried on to any greater width.
func (a *Analysis) extendOperand(v ir.Value, bits int, signed bool, at point, depth int) expr.Expr {
	operand := a.F.Arg(v, 0)
	if !signed && a.keepsFlag(operand, ir.NSW) && !a.keepsFlag(operand, ir.NUW) &&
		(a.F.Flags(v).Has(ir.NNeg) || a.rangeAt(a.seenFrom(operand, at.block), at).NonNegative()) {
		signed = true
	}
	return a.extendValue(operand, bits, signed, at, depth)
}

// keepsFlag reports whether v is poison if it wraps in the way that NSW or NUW names.
func (a *Analysis) keepsFlag(v ir.Value, flag ir.Flags) bool {
	if phi := a.headerPhi(v); phi != nil {
		return flag == ir.NSW && phi.flags.Has(NSW) || flag == ir.NUW && phi.flags&(NUW|NoUnderflow) != 0
	}
	return a.F.IsInstr(v) && a.F.Flags(v)&(flag|ir.Disjoint) != 0
}

// extendValue returns an expression that equals v's extension unless v is poison. An operation with the matching flag is
// poison unless it is exact, so it can be done in the wider type.
func (a *Analysis) extendValue(v ir.Value, bits int, signed bool, at point, depth int) expr.Expr {
	x, f := a.X, a.F
	narrow := a.seenFrom(v, at.block)
	if depth == 0 || bits <= x.Bits(narrow) || x.Kind(narrow) == expr.Constant || x.Value(narrow) == v ||
		!a.G.InLoop(a.G.LoopOfValue(v), at.block) {
		return a.extend(narrow, bits, signed, at)
	}
	operand := func(i int) expr.Expr { return a.extendValue(f.Arg(v, i), bits, signed, at, depth-1) }
	wide := expr.None
	switch op := f.Op(v); {
	case op == ir.OpZExt || op == ir.OpSExt && signed:
		wide = a.extendOperand(v, bits, op == ir.OpSExt, at, depth-1)
	case op == ir.OpPhi:
		wide = a.extendPhi(v, bits, signed, depth-1)
	case !a.keepsFlag(v, exactFlag(signed)):
	case op == ir.OpAdd, op == ir.OpSub, op == ir.OpMul:
		wide = a.arithmetic(op, operand(0), operand(1))
	case op == ir.OpOr:
		wide = x.Add(operand(0), operand(1))
	case op == ir.OpTrunc:
		wide = operand(0)
	case op == ir.OpShl:
		if amount, ok := f.Int64(f.Arg(v, 1)); ok && amount >= 0 && amount < int64(x.Bits(narrow)) {
			wide = x.Scale(operand(0), apint.Pow2(int(amount)))
		}
	}
	if wide == expr.None || x.Size(wide) > maxSize {
		return a.extend(narrow, bits, signed, at)
	}
	return wide
}

// extendPhi widens a counter whose increment has a flag: once it wraps it is poison for good.
func (a *Analysis) extendPhi(v ir.Value, bits int, signed bool, depth int) expr.Expr {
	phi, l := a.headerPhi(v), a.G.LoopOfValue(v)
	if phi == nil || !a.X.IsAffine(phi.solved, l) {
		return expr.None
	}
	start := expr.None
	if phi.flags != 0 { // then its start being poison would make it poison too
		start = a.extendValue(phi.start, bits, signed, a.entry(l), depth)
	}
	return a.extendRecurrence(phi.solved, a.valueFlags(v, phi.solved, exactAs(signed)), start, bits, signed)
}
