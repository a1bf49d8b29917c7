package passes

import (
	"slices"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/ir"
)

// foldConstants returns a simpler value that may replace the instruction v, or none. Flags are ignored:
// where they would make the result poison, any value will do.
func foldConstants(f *ir.Func, v ir.Value) ir.Value {
	op, args := f.Op(v), f.Args(v)
	if op == ir.OpPhi {
		return soleInput(f, v)
	}
	if len(args) == 0 {
		return 0
	}
	x, ok := f.Int(args[0])
	if !ok {
		return 0
	}
	bits := f.Type(args[0]).Bits()
	switch {
	case op == ir.OpSelect && x.IsZero():
		return args[2]
	case op == ir.OpSelect:
		return args[1]
	case op == ir.OpFreeze:
		return args[0]
	case op == ir.OpTrunc, op == ir.OpZExt, op == ir.OpSExt:
		return f.ConstInt(f.Type(v), x.Wrap(bits, op == ir.OpSExt))
	case op != ir.OpICmp && !op.IsIntBinary():
		return 0
	}
	y, ok := f.Int(args[1])
	if ok && op == ir.OpICmp {
		return f.ConstBool(f.Pred(v).Holds(x, y, bits))
	}
	if result, defined := compute(op, x, y, bits); ok && defined {
		return f.ConstInt(f.Type(v), result)
	}
	return 0
}

// compute takes operands that are reduced as signed. It leaves a division by 0 and too long a shift alone.
func compute(op ir.Op, x, y apint.Int, bits int) (_ apint.Int, defined bool) {
	switch op {
	case ir.OpAdd:
		return x.Add(y), true
	case ir.OpSub:
		return x.Sub(y), true
	case ir.OpMul:
		return x.Mul(y), true
	case ir.OpAnd:
		return x.And(y), true
	case ir.OpOr:
		return x.Or(y), true
	case ir.OpXor:
		return x.Xor(y), true
	case ir.OpShl, ir.OpLShr, ir.OpAShr:
		amount, small := y.Unsigned(bits).Int64()
		if !small || amount >= int64(bits) {
			return x, false
		} else if op == ir.OpShl {
			return x.Shl(int(amount)), true
		}
		return x.Wrap(bits, op == ir.OpAShr).Shr(int(amount)), true
	}
	if y.IsZero() {
		return x, false
	}
	signed := op == ir.OpSDiv || op == ir.OpSRem
	quotient, remainder := x.Wrap(bits, signed).QuoRem(y.Wrap(bits, signed))
	if op == ir.OpSDiv || op == ir.OpUDiv {
		return quotient, true
	}
	return remainder, true
}

// soleInput returns the one value besides itself that a phi takes, or none. In a reachable block
// that value dominates the phi, since the first arrival brings it.
func soleInput(f *ir.Func, phi ir.Value) ir.Value {
	args := f.Args(phi)
	i := slices.IndexFunc(args, func(arg ir.Value) bool { return arg != phi })
	if i < 0 || slices.ContainsFunc(args, func(arg ir.Value) bool { return arg != phi && arg != args[i] }) {
		return 0
	}
	return args[i]
}
