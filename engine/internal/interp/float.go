package interp

import (
	"math"
	"math/big"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/ir"
)

// Floats are computed as doubles and rounded. For the basic operations that gives the correctly rounded result.

// Float reads v as a float of 32 or 64 bits.
func (v Value) Float(bits int) float64 {
	if bits == 32 {
		return float64(math.Float32frombits(uint32(v.Bits.Low64())))
	}
	return math.Float64frombits(v.Bits.Low64())
}

// FloatBits returns the encoding of x, rounded to a float of 32 or 64 bits.
func FloatBits(x float64, bits int) apint.Int {
	if bits == 32 {
		return apint.FromUint64(uint64(math.Float32bits(float32(x))))
	}
	return apint.FromUint64(math.Float64bits(x))
}

func encodeFloat(x float64, bits int) Value { return Value{Bits: FloatBits(x, bits)} }

// floatResult gives every computed NaN one encoding, so that exchanging operands changes no bits.
func floatResult(x float64, bits int) Value {
	if math.IsNaN(x) {
		x = math.NaN()
	}
	return encodeFloat(x, bits)
}

func breaksFastMath(flags ir.Flags, x float64) bool {
	return flags.Has(ir.NoNaNs) && math.IsNaN(x) || flags.Has(ir.NoInfs) && math.IsInf(x, 0)
}

func floatArithmetic(in *instr, args []Value) Value {
	x, y := args[0].Float(in.from), args[len(args)-1].Float(in.from)
	if breaksFastMath(in.flags, x) || breaksFastMath(in.flags, y) {
		return poison()
	}
	switch in.op {
	case ir.OpFCmp:
		return boolean(in.pred.HoldsFloat(x, y))
	case ir.OpFNeg:
		return Value{Bits: args[0].Bits.Xor(apint.Pow2(in.bits - 1))}
	case ir.OpFAdd:
		x += y
	case ir.OpFSub:
		x -= y
	case ir.OpFMul:
		x *= y
	case ir.OpFDiv:
		x /= y
	default:
		x = math.Mod(x, y)
	}
	result := floatResult(x, in.bits)
	return poisonIf(breaksFastMath(in.flags, result.Float(in.bits)), result)
}

func floatCast(in *instr, v Value) Value {
	switch in.op {
	case ir.OpFPToUI, ir.OpFPToSI:
		n, ok := wholePart(v.Float(in.from))
		return poisonIf(!ok || !n.Fits(in.bits, in.op == ir.OpFPToSI), integer(n, in.bits))
	case ir.OpUIToFP, ir.OpSIToFP:
		broken := in.flags.Has(ir.NNeg) && isNegative(v.Bits, in.from)
		return poisonIf(broken, nearestFloat(v.Bits.Wrap(in.from, in.op == ir.OpSIToFP), in.bits))
	default:
		return floatResult(v.Float(in.from), in.bits)
	}
}

func wholePart(x float64) (apint.Int, bool) {
	switch {
	case math.Abs(x) < 1<<62:
		return apint.New(int64(x)), true
	case math.IsNaN(x) || math.IsInf(x, 0):
		return apint.Int{}, false
	}
	n, _ := big.NewFloat(x).Int(nil)
	return apint.FromBig(n), true
}

// nearestFloat rounds once; going through a double could round twice.
func nearestFloat(n apint.Int, bits int) Value {
	if exact, ok := n.Int64(); ok && n.BitLen() <= 53 {
		return encodeFloat(float64(exact), bits)
	}
	exact := new(big.Float).SetInt(n.Big())
	if bits == 32 {
		x, _ := exact.Float32()
		return encodeFloat(float64(x), bits)
	}
	x, _ := exact.Float64()
	return encodeFloat(x, bits)
}

// A mathFunction takes up to three floats.
type mathFunction struct {
	arity int
	apply func(x, y, z float64) float64
}

// mathFunctionNamed knows the names that C and LLVM's intrinsics use. Its arity is 0 for any other.
func mathFunctionNamed(name string) mathFunction {
	if f, ok := map[string]func(float64) float64{
		"sqrt": math.Sqrt, "fabs": math.Abs, "floor": math.Floor, "ceil": math.Ceil, "trunc": math.Trunc,
		"round": math.Round, "rint": math.RoundToEven, "nearbyint": math.RoundToEven, "roundeven": math.RoundToEven,
		"sin": math.Sin, "cos": math.Cos, "tan": math.Tan, "asin": math.Asin, "acos": math.Acos, "atan": math.Atan,
		"exp": math.Exp, "exp2": math.Exp2, "log": math.Log, "log2": math.Log2, "log10": math.Log10,
	}[name]; ok {
		return mathFunction{1, func(x, _, _ float64) float64 { return f(x) }}
	}
	if f, ok := map[string]func(x, y float64) float64{
		"pow": math.Pow, "fmod": math.Mod, "atan2": math.Atan2, "copysign": math.Copysign, "minimum": math.Min,
		"maximum": math.Max, "minnum": ignoringNaN(math.Min), "maxnum": ignoringNaN(math.Max),
		"fmin": ignoringNaN(math.Min), "fmax": ignoringNaN(math.Max),
	}[name]; ok {
		return mathFunction{2, func(x, y, _ float64) float64 { return f(x, y) }}
	}
	if name == "fma" {
		return mathFunction{3, math.FMA}
	}
	return mathFunction{}
}

func ignoringNaN(f func(x, y float64) float64) func(x, y float64) float64 {
	return func(x, y float64) float64 {
		switch {
		case math.IsNaN(x):
			return y
		case math.IsNaN(y):
			return x
		}
		return f(x, y)
	}
}

func (f mathFunction) call(args []Value, bits int) Value {
	var x [3]float64
	for i := range f.arity {
		x[i] = args[i].Float(bits)
	}
	return poisonIf(anyPoison(args), floatResult(f.apply(x[0], x[1], x[2]), bits))
}
