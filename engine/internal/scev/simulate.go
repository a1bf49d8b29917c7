package scev

import (
	"math"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// simulator computes values of a loop that depends only on constants, iteration by iteration. It ignores poison: a test
// that is poison is undefined, and a value that is poison may be taken for anything.
type simulator struct {
	a    *Analysis
	l    flow.Loop
	fuel int
	memo map[moment]number
}

type moment struct {
	v ir.Value
	k int
}

// number is an unsigned integer or a floating-point value.
type number struct {
	integer apint.Int
	float   float64
}

// orSimulated replaces a limit by one found from running the loop, if cond stops having the wanted value soon enough.
func (a *Analysis) orSimulated(fallback limit, cond expr.Expr, want bool, b ir.Block, l flow.Loop) limit {
	if !a.G.Dominates(b, a.loops[l].tail) {
		return fallback
	}
	s, bits := simulator{a: a, l: l, fuel: simulatorFuel}, 32
	if a.X.Kind(cond) == expr.ICmp {
		bits = a.X.Bits(a.X.Arg(cond, 0))
	}
	for k := range maxSimulated {
		value, ok := s.eval(cond, k)
		if !ok {
			break
		}
		if value.IsZero() == want {
			return limit{count: a.X.Int(int64(k), max(bits, apint.New(int64(k)).BitLen())), rule: simulation}
		}
	}
	return fallback
}

// simulate returns e's value in iteration k of l.
func (a *Analysis) simulate(e expr.Expr, l flow.Loop, k apint.Int) (apint.Int, bool) {
	if !k.Less(apint.New(maxSimulated)) || a.X.IsPointer(e) {
		return k, false
	}
	s := simulator{a: a, l: l, fuel: simulatorFuel}
	if _, ok := s.eval(e, 1); !ok && !k.IsZero() {
		return k, false // most values fail at once, and this way without walking back through every iteration first
	}
	return s.eval(e, int(k.Low64()))
}

func (s *simulator) eval(e expr.Expr, k int) (apint.Int, bool) {
	return s.a.X.Eval(e, expr.Env{
		Iteration: func(l flow.Loop) (apint.Int, bool) { return apint.New(int64(k)), l == s.l },
		Value: func(v ir.Value) (apint.Int, bool) {
			n, ok := s.value(v, k)
			return n.integer, ok
		},
	})
}

// operand returns any operand's value: an integer's through its expression, which sees through more than its instruction.
func (s *simulator) operand(v ir.Value, k int) (n number, ok bool) {
	if s.a.F.Type(v).IsInt() {
		n.integer, ok = s.eval(s.a.seenFrom(v, s.a.G.Header(s.l)), k)
		return n, ok
	}
	if n.float, ok = s.a.F.Float(v); ok {
		return n, isOrdinary(n.float)
	}
	return s.value(v, k)
}

// value runs the instruction v, which no expression describes.
func (s *simulator) value(v ir.Value, k int) (number, bool) {
	t := s.a.F.Type(v)
	if s.fuel--; s.fuel < 0 || s.a.G.LoopOfValue(v) != s.l || t != ir.Float && t != ir.Double && (!t.IsInt() || t.Bits() > maxBits) {
		return number{}, false
	}
	n, ok := s.memo[moment{v, k}]
	if !ok {
		if n, ok = s.run(v, k); !ok {
			return n, false
		}
		if t == ir.Float {
			n.float = float64(float32(n.float))
		}
		if n.integer = n.integer.Unsigned(t.Bits()); s.memo == nil {
			s.memo = map[moment]number{}
		}
		s.memo[moment{v, k}] = n
	}
	return n, isOrdinary(n.float)
}

// isOrdinary excludes the values that depend on the floating-point environment or need more than double rounding.
func isOrdinary(x float64) bool { return x == 0 || math.Abs(x) >= 0x1p-120 && math.Abs(x) <= 0x1p120 }

func (s *simulator) run(v ir.Value, k int) (number, bool) {
	a, f := s.a, s.a.F
	switch op := f.Op(v); {
	case op == ir.OpPhi:
		input := ir.Value(0)
		if a.G.BlockOf(v) == a.G.Header(s.l) {
			input = a.soleInput(v, s.l, k > 0)
		}
		if input == 0 {
			return number{}, false
		}
		return s.operand(input, k-1)
	case op == ir.OpLoad:
		return s.load(v, k)
	case f.Flags(v)&ir.FastMath != 0, !op.IsBinary() && !op.IsCast() && op != ir.OpFCmp:
		return number{}, false
	}
	var operands [2]number
	for i, operand := range f.Args(v) {
		n, ok := s.operand(operand, k)
		if !ok {
			return n, false
		}
		operands[i] = n
	}
	if f.Op(v).IsIntBinary() {
		value, ok := foldInteger(f.Op(v), operands[0].integer, operands[1].integer, a.bits(v))
		return number{integer: value}, ok
	}
	return s.foldFloat(v, operands[0], operands[1])
}

// load reads a constant table.
func (s *simulator) load(v ir.Value, k int) (number, bool) {
	x, f := s.a.X, s.a.F
	address := s.a.operand(v, 0)
	global := f.GlobalOf(x.Value(x.Base(address)))
	if global == nil || !global.Constant || !f.Type(v).IsInt() || f.Flags(v).Has(ir.Volatile) {
		return number{}, false
	}
	offset, ok := s.eval(x.Offset(address), k)
	if bytes, fits := offset.Uint64(); ok && fits {
		value, ok := f.Module.LoadInt(global, bytes, f.Type(v))
		return number{integer: value}, ok
	}
	return number{}, false
}

// foldInteger does the operations that can leave an integer opaque.
func foldInteger(op ir.Op, l, r apint.Int, bits int) (apint.Int, bool) {
	amount, shifts := int(r.Low64()), r.Less(apint.New(int64(bits)))
	switch {
	case op == ir.OpAnd:
		return l.And(r), true
	case op == ir.OpOr:
		return l.Or(r), true
	case op == ir.OpXor:
		return l.Xor(r), true
	case op == ir.OpShl && shifts:
		return l.Shl(amount), true
	case (op == ir.OpLShr || op == ir.OpAShr) && shifts:
		return l.Wrap(bits, op == ir.OpAShr).Shr(amount), true
	case (op == ir.OpSDiv || op == ir.OpSRem) && !r.IsZero():
		quotient, remainder := l.Signed(bits).QuoRem(r.Signed(bits))
		if op == ir.OpSDiv {
			return quotient, true
		}
		return remainder, true
	}
	return l, false
}

// foldFloat computes in double. For these operations on floats, rounding that result again is the same as rounding once.
func (s *simulator) foldFloat(v ir.Value, l, r number) (n number, ok bool) {
	f := s.a.F
	switch op := f.Op(v); op {
	case ir.OpFAdd:
		n.float = l.float + r.float
	case ir.OpFSub:
		n.float = l.float - r.float
	case ir.OpFMul:
		n.float = l.float * r.float
	case ir.OpFDiv:
		n.float = l.float / r.float
	case ir.OpFPExt, ir.OpFPTrunc:
		n.float = l.float
	case ir.OpSIToFP, ir.OpUIToFP:
		exact := l.integer.Wrap(s.a.bits(f.Arg(v, 0)), op == ir.OpSIToFP)
		return number{float: float64(int64(exact.Low64()))}, exact.BitLen() <= 53
	case ir.OpFPToSI, ir.OpFPToUI:
		return number{integer: apint.New(int64(l.float))}, math.Abs(l.float) < 0x1p62
	case ir.OpFCmp:
		if f.Pred(v).HoldsFloat(l.float, r.float) {
			n.integer = apint.New(1)
		}
	default:
		return n, false
	}
	return n, true
}
