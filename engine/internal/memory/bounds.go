package memory

import (
	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/ir"
)

// signedBounds returns an interval that holds the integer v, read as signed, unless v is poison. It reads only the
// instructions that compute v, because it serves where there is no analysis: below it, and for other functions.
func signedBounds(f *ir.Func, v ir.Value, depth int) apint.Interval {
	if c, ok := f.Int(v); ok {
		return apint.Point(c)
	}
	bits := f.Type(v).Bits()
	all := apint.Domain(bits, true)
	if depth == 0 || !f.IsInstr(v) {
		return all
	}
	operand := func(i int) apint.Interval { return signedBounds(f, f.Arg(v, i), depth-1) }
	switch op := f.Op(v); op {
	case ir.OpSExt:
		return operand(0)
	case ir.OpZExt:
		return operand(0).Wrap(f.Type(f.Arg(v, 0)).Bits(), false)
	case ir.OpTrunc:
		return operand(0).Wrap(bits, true)
	case ir.OpAdd:
		return fitted(f, v, operand(0).Add(operand(1)))
	case ir.OpSub:
		return fitted(f, v, operand(0).Add(operand(1).Neg()))
	case ir.OpMul:
		return fitted(f, v, operand(0).Mul(operand(1)))
	case ir.OpSelect:
		return operand(1).Join(operand(2))
	case ir.OpPhi:
		return phiBounds(f, v, depth)
	case ir.OpAnd, ir.OpURem, ir.OpShl, ir.OpLShr, ir.OpAShr:
		c, constant := f.Int64(f.Arg(v, 1))
		switch {
		case !constant || c < 0:
		case op == ir.OpAnd, op == ir.OpURem && c > 0:
			if op == ir.OpURem {
				c--
			}
			return apint.Interval{Hi: apint.New(c)}
		case op == ir.OpURem || c >= int64(bits):
		case op == ir.OpShl:
			return fitted(f, v, operand(0).Scale(apint.Pow2(int(c))))
		default:
			from := operand(0).Wrap(bits, op == ir.OpAShr)
			return apint.Interval{Lo: from.Lo.Shr(int(c)), Hi: from.Hi.Shr(int(c))}.Wrap(bits, true)
		}
	}
	return all
}

// fitted returns the bounds of v, given those of its exact result.
func fitted(f *ir.Func, v ir.Value, exact apint.Interval) apint.Interval {
	bits := f.Type(v).Bits()
	if within := exact.Meet(apint.Domain(bits, true)); f.Flags(v).Has(ir.NSW) && !within.Empty() {
		return within
	}
	return exact.Wrap(bits, true)
}

// phiBounds joins the inputs of a phi. One that is the phi plus a constant, without wrapping, opens only one end.
func phiBounds(f *ir.Func, phi ir.Value, depth int) apint.Interval {
	const maxInputs = 8
	all := apint.Domain(f.Type(phi).Bits(), true)
	if len(f.Args(phi)) > maxInputs {
		return all
	}
	joined, rises, falls := apint.Interval{Lo: all.Hi, Hi: all.Lo}, false, false
	for _, input := range f.Args(phi) {
		if f.Op(input) == ir.OpAdd && f.Arg(input, 0) == phi && f.Flags(input).Has(ir.NSW) {
			if step, constant := f.Int(f.Arg(input, 1)); constant {
				rises, falls = rises || step.Sign() > 0, falls || step.Sign() < 0
				continue
			}
		}
		// Halving the depth keeps the walk small, whatever the number of inputs.
		bounds := signedBounds(f, input, depth/2)
		joined = apint.Interval{Lo: apint.Min(joined.Lo, bounds.Lo), Hi: apint.Max(joined.Hi, bounds.Hi)}
	}
	if joined.Empty() {
		return all
	}
	if rises {
		joined.Hi = all.Hi
	}
	if falls {
		joined.Lo = all.Lo
	}
	return joined
}
