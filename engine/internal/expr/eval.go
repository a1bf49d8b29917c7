package expr

import (
	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// Env supplies what an expression leaves open. A nil function, or a VScale of 0, supplies nothing.
type Env struct {
	Value     func(ir.Value) (apint.Int, bool)  // a pointer's value is its address
	Iteration func(flow.Loop) (apint.Int, bool) // counted from 0
	Entry     func(Expr) (apint.Int, bool)      // the value of an entry leaf
	VScale    int64
}

// Eval returns e's value as unsigned. It fails if that needs something that env lacks, or a division by zero.
func (x *Arena) Eval(e Expr, env Env) (apint.Int, bool) {
	v := evaluator{x: x, env: env, memo: newMemo[apint.Int](x, e)}
	value := v.eval(e)
	return value, !v.failed
}

type evaluator struct {
	x      *Arena
	env    Env
	memo   map[Expr]apint.Int
	failed bool
}

func (v *evaluator) eval(e Expr) apint.Int {
	value, known := v.memo[e]
	if !known && !v.failed {
		value = v.compute(e).Unsigned(v.x.Bits(e))
		if v.memo != nil {
			v.memo[e] = value
		}
	}
	return value
}

func (v *evaluator) require(value apint.Int, ok bool) apint.Int {
	v.failed = v.failed || !ok
	return value
}

func (v *evaluator) compute(e Expr) apint.Int {
	x, operands := v.x, v.x.Args(e)
	switch kind := x.Kind(e); kind {
	case Constant:
		return v.require(x.Constant(e))
	case VScale:
		return v.require(apint.New(v.env.VScale), v.env.VScale != 0)
	case Unknown:
		if null := x.f.Op(x.Value(e)) == ir.OpNull; null || v.env.Value == nil {
			return v.require(apint.Int{}, null)
		}
		return v.require(v.env.Value(x.Value(e)))
	case Load, StrLen, Hoisted:
		if v.env.Entry == nil {
			return v.require(apint.Int{}, false)
		}
		return v.require(v.env.Entry(e))
	case Trunc, ZExt, SExt, PtrToInt:
		return v.eval(operands[0]).Wrap(x.Bits(operands[0]), kind == SExt)
	case Ctlz, Cttz, Ctpop, Sqrt:
		return countBits(kind, v.eval(operands[0]), x.Bits(e))
	case UDiv:
		if divisor := v.eval(operands[1]); !divisor.IsZero() {
			return v.eval(operands[0]).Div(divisor)
		}
		return v.require(apint.Int{}, false)
	case ICmp:
		if x.Pred(e).Holds(v.eval(operands[0]), v.eval(operands[1]), x.Bits(operands[0])) {
			return apint.New(1)
		}
		return apint.Int{}
	case Select:
		if v.eval(operands[0]).IsZero() {
			return v.eval(operands[2])
		}
		return v.eval(operands[1])
	case AddRec:
		return v.recurrence(e)
	default:
		return v.fold(kind, operands, x.Bits(e))
	}
}

func (v *evaluator) fold(kind Kind, operands []Expr, bits int) apint.Int {
	result := v.eval(operands[0])
	for _, operand := range operands[1:] {
		switch {
		case kind == Add:
			result = result.Add(v.eval(operand))
		case kind == Mul:
			result = result.Mul(v.eval(operand)).Unsigned(bits)
		case kind != SeqUMin || !result.IsZero():
			result = extreme(kind, result.Wrap(bits, kind.IsSigned()), v.eval(operand).Wrap(bits, kind.IsSigned()))
		}
	}
	return result
}

func (v *evaluator) recurrence(rec Expr) apint.Int {
	if v.env.Iteration == nil {
		return v.require(apint.Int{}, false)
	}
	k := v.require(v.env.Iteration(v.x.Loop(rec)))
	var value apint.Int
	binomial := apint.New(1)
	for i, operand := range v.x.Args(rec) {
		if binomial.IsZero() {
			break // a step that has not been taken yet need not have a value
		}
		value = value.Add(v.eval(operand).Mul(binomial))
		binomial = binomial.Mul(k.Plus(int64(-i))).Div(apint.New(int64(i + 1)))
	}
	return value
}

func countBits(kind Kind, value apint.Int, bits int) apint.Int {
	switch kind {
	case Ctlz:
		return apint.New(int64(value.LeadingZeros(bits)))
	case Cttz:
		return apint.New(int64(value.TrailingZeros(bits)))
	case Sqrt:
		return value.Unsigned(bits).Sqrt()
	}
	return apint.New(int64(value.OnesCount(bits)))
}
