package evolution

import (
	"math"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/scev/proof"
)

// simulator computes values of a loop that depends only on constants, iteration by iteration. It ignores poison: a test
// that is poison is undefined, and a value that is poison may be taken for anything.
type simulator struct {
	ev   *Evolution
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

// FirstFailure returns the first iteration of l in which cond does not have the wanted value, if running the loop finds
// one soon enough.
func (ev *Evolution) FirstFailure(cond expr.Expr, want bool, l flow.Loop) (iteration int, found bool) {
	s := simulator{ev: ev, l: l, fuel: simulatorFuel}
	// Past the first few it goes on only if it runs instructions, which the fuel limits.
	for k := 0; k < maxSimulated || k < simulatorFuel-s.fuel; k++ {
		if value, ok := s.eval(cond, k); !ok || value.IsZero() == want {
			return k, ok
		}
	}
	return 0, false
}

// simulate returns e's value in iteration k of l.
func (ev *Evolution) simulate(e expr.Expr, l flow.Loop, k apint.Int) (apint.Int, bool) {
	if !k.Less(apint.New(maxSimulated)) || ev.X.IsPointer(e) {
		return k, false
	}
	s := simulator{ev: ev, l: l, fuel: simulatorFuel}
	if _, ok := s.eval(e, 1); !ok && !k.IsZero() {
		return k, false // most values fail at once, and this way without walking back through every iteration first
	}
	return s.eval(e, int(k.Low64()))
}

func (s *simulator) eval(e expr.Expr, k int) (apint.Int, bool) {
	return s.ev.X.Eval(e, expr.Env{
		Iteration: func(l flow.Loop) (apint.Int, bool) { return apint.New(int64(k)), l == s.l },
		Value: func(v ir.Value) (apint.Int, bool) {
			n, ok := s.value(v, k)
			return n.integer, ok
		},
	})
}

// operand returns any operand's value: an integer's through its expression, which sees through more than its instruction.
func (s *simulator) operand(v ir.Value, k int) (n number, ok bool) {
	if s.ev.F.Type(v).IsInt() {
		n.integer, ok = s.eval(s.ev.SeenFrom(v, s.ev.G.Header(s.l)), k)
		return n, ok
	}
	if n.float, ok = s.ev.F.Float(v); ok {
		return n, isOrdinary(n.float)
	}
	return s.value(v, k)
}

// value runs the instruction v, which no expression describes.
func (s *simulator) value(v ir.Value, k int) (number, bool) {
	t := s.ev.F.Type(v)
	if s.fuel--; s.fuel < 0 || s.ev.G.LoopOfValue(v) != s.l || t != ir.Float && t != ir.Double && (!t.IsInt() || t.Bits() > proof.MaxBits) {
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
	ev, f := s.ev, s.ev.F
	switch op := f.Op(v); {
	case op == ir.OpPhi:
		input := ir.Value(0)
		if ev.G.BlockOf(v) == ev.G.Header(s.l) {
			input = ev.B.SoleInput(v, s.l, k > 0)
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
		value, ok := foldInteger(f.Op(v), operands[0].integer, operands[1].integer, ev.Width(v))
		return number{integer: value}, ok
	}
	return s.foldFloat(v, operands[0], operands[1])
}

// load reads a constant table.
func (s *simulator) load(v ir.Value, k int) (number, bool) {
	x, f := s.ev.X, s.ev.F
	address := s.ev.Operand(v, 0)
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
	f := s.ev.F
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
		exact := l.integer.Wrap(s.ev.Width(f.Arg(v, 0)), op == ir.OpSIToFP)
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
