package behaviour

import "scevscript/engine/internal/ir"

// Limits on following the uses of a value. They come in no fixed order, so they are limited by number and not by fuel.
const (
	maxUses     = 64
	maxUseDepth = 4
)

// NeedsDefined reports whether running v with poison as operand i is undefined.
func NeedsDefined(f *ir.Func, v ir.Value, i int) bool {
	switch op := f.Op(v); op {
	case ir.OpBr, ir.OpSwitch, ir.OpLoad, ir.OpAtomicRMW, ir.OpCmpXchg:
		return i == 0
	case ir.OpCall, ir.OpInvoke:
		return i < len(f.CallArgs(v)) && f.ArgAttrs(v, i).Has(ir.NoUndef)
	default:
		return i == 1 && (op == ir.OpStore || op.IsDivision())
	}
}

// PassesPoison reports whether v is poison whenever its operand i is.
func PassesPoison(f *ir.Func, v ir.Value, i int) bool {
	switch op := f.Op(v); op {
	case ir.OpICmp, ir.OpGEP:
		return true
	case ir.OpSelect:
		return i == 0
	case ir.OpCall:
		id := f.Intrinsic(v)
		return id == ir.SMax || id == ir.SMin || id == ir.UMax || id == ir.UMin
	default:
		return op.IsIntBinary() || op.IsCast()
	}
}

// NeverPoison reports whether v is not poison, whatever its operands are.
func NeverPoison(f *ir.Func, v ir.Value) bool {
	switch f.Op(v) {
	case ir.OpConstInt, ir.OpGlobal, ir.OpNull, ir.OpAlloca, ir.OpFreeze:
		return true
	}
	return f.IsNoUndef(v)
}

// IsDefined is NeverPoison, or v is one operation without flags on such values.
func IsDefined(f *ir.Func, v ir.Value) bool {
	if !f.Op(v).IsIntBinary() {
		return NeverPoison(f, v)
	}
	operands, only := PoisonSources(f, v)
	return only && f.Flags(v) == 0 && NeverPoison(f, operands[0]) && NeverPoison(f, operands[1])
}

// PoisonSources returns v's operands if, flags aside, v is poison only when one of them is.
func PoisonSources(f *ir.Func, v ir.Value) ([]ir.Value, bool) {
	switch op := f.Op(v); op {
	case ir.OpShl, ir.OpLShr, ir.OpAShr:
		amount, ok := f.Int64(f.Arg(v, 1))
		return f.Args(v), ok && 0 <= amount && amount < int64(f.Type(v).Bits())
	case ir.OpTrunc, ir.OpZExt, ir.OpSExt, ir.OpPtrToInt, ir.OpBitCast, ir.OpGEP, ir.OpICmp, ir.OpSelect:
		return f.Args(v), true
	case ir.OpCall:
		args := f.CallArgs(v)
		switch f.Intrinsic(v) {
		case ir.SMax, ir.SMin, ir.UMax, ir.UMin, ir.Ctpop, ir.VScale:
			return args, len(f.Ranges(v)) == 0
		case ir.Ctlz, ir.Cttz, ir.Abs:
			return args, len(f.Ranges(v)) == 0 && args[1] == f.ConstBool(false)
		}
		return nil, false
	default:
		return f.Args(v), op.IsIntBinary()
	}
}

// TrapsIfPoison reports whether a poison v is undefined behaviour in one of the instructions that have run on its
// present value.
func TrapsIfPoison(f *ir.Func, v ir.Value, hasRun func(ir.Value) bool) bool {
	return trapsWithin(f, v, hasRun, 0)
}

func trapsWithin(f *ir.Func, v ir.Value, hasRun func(ir.Value) bool, depth int) bool {
	if n := f.NumUses(v); n > maxUses || depth > 0 && n > maxUses/8 {
		return false
	}
	for use := range f.Uses(v) {
		switch i := use.Index; {
		case !hasRun(use.User):
		case NeedsDefined(f, use.User, i):
			return true
		case depth < maxUseDepth && PassesPoison(f, use.User, i) && trapsWithin(f, use.User, hasRun, depth+1):
			return true
		}
	}
	return false
}
