package paths

import (
	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/linear"
	"scevscript/engine/internal/scev/evolution"
)

// compute reads an instruction from its operands, or fails if nothing linear follows from them.
func (r *Run) compute(v ir.Value, u use) (form linear.Form, ok bool) {
	f, bits := r.ev.F, r.ev.Width(v)
	switch op := f.Op(v); op {
	case ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpShl:
		return r.ring(v, u)
	case ir.OpUDiv, ir.OpSDiv, ir.OpURem, ir.OpSRem, ir.OpLShr, ir.OpAShr:
		signed := op == ir.OpSDiv || op == ir.OpSRem || op == ir.OpAShr
		if form, ok = r.divide(v, u.as(signed)); ok {
			return r.reread(form, bits, signed, u.signed), true
		}
	case ir.OpAnd, ir.OpOr, ir.OpXor:
		form, ok = r.bitwise(v, u)
	case ir.OpZExt, ir.OpSExt:
		if u.defined && f.Flags(v).Has(ir.NNeg) {
			form = r.read(f.Arg(v, 0), u.as(r.prefersSigned(f.Arg(v, 0), u)))
			r.sys.Assume(form)
			return form, true
		}
		form, ok = r.read(f.Arg(v, 0), u.as(op == ir.OpSExt)), true
	case ir.OpTrunc, ir.OpPtrToInt, ir.OpBitCast:
		if ok = r.readable(f.Arg(v, 0)); ok {
			form = r.read(f.Arg(v, 0), u.as(u.signed && op != ir.OpPtrToInt))
		}
		if op == ir.OpTrunc && ok && u.defined && f.Flags(v).Has(evolution.ExactFlag(u.signed)) {
			return form, true
		}
	case ir.OpGEP:
		return r.address(v, u)
	case ir.OpSelect:
		return r.decide(v, f.Arg(v, 0), u, func(i int) linear.Form { return r.read(f.Arg(v, 2-i), u) }), true
	case ir.OpICmp:
		return r.decide(v, v, u, func(i int) linear.Form { return linear.Constant(apint.New(int64(i)).Wrap(1, u.signed)) }), true
	case ir.OpCall:
		form, ok = r.intrinsic(v, u)
	}
	if !ok {
		return form, false
	}
	return r.wrapped(form, bits, u.signed), true
}

// isExactSum reports whether v is worth relating to its operands although it does not change.
func (r *Run) isExactSum(v ir.Value) bool {
	f := r.ev.F
	op := f.Op(v)
	return op == ir.OpZExt || op == ir.OpSExt || (op == ir.OpAdd || op == ir.OpSub) && f.Flags(v)&(ir.NSW|ir.NUW) != 0
}

// decide returns a variable for v, which takes one value for each case of a condition.
func (r *Run) decide(v, cond ir.Value, u use, value func(taken int) linear.Form) linear.Form {
	result := r.opaque(v, u)
	r.offer(choice{kind: branch, at: r.siteOf(cond, u), about: result, cases: 2, take: func(i int) {
		if r.assume(cond, i == 1, u); !r.impossible {
			r.equate(result, value(i))
		}
	}})
	return result
}

// ring reads a sum or a product. With a flag it is exact under that flag's reading; without, it is congruent under any.
func (r *Run) ring(v ir.Value, u use) (form linear.Form, ok bool) {
	f, bits, op, inner := r.ev.F, r.ev.Width(v), r.ev.F.Op(v), u
	if u.defined && !f.Flags(v).Has(evolution.ExactFlag(u.signed)) && f.Flags(v).Has(evolution.ExactFlag(!u.signed)) {
		inner.signed = !u.signed
	}
	exact := u.defined && f.Flags(v).Has(evolution.ExactFlag(inner.signed))
	operand := func(i int) linear.Form {
		return r.read(f.Arg(v, i), inner.as(inner.signed || !exact && f.Op(f.Arg(v, i)) == ir.OpConstInt))
	}
	switch a := operand(0); op {
	case ir.OpAdd:
		form, ok = a.Plus(operand(1)), true
	case ir.OpSub:
		form, ok = a.Minus(operand(1)), true
	case ir.OpMul:
		form, ok = r.product(a, operand(1))
	default:
		form, ok = r.product(a, r.powerOfTwo(f.Arg(v, 1), u))
	}
	if !ok {
		return form, false
	}
	if exact {
		r.confine(form, apint.Domain(bits, inner.signed))
		return r.reread(form, bits, inner.signed, u.signed), true
	}
	return r.wrapped(form, bits, u.signed), true
}

// powerOfTwo returns what a shift multiplies or divides by. A shift by the width or more is poison, and may be read as any
// other.
func (r *Run) powerOfTwo(amount ir.Value, u use) linear.Form {
	last := apint.New(int64(r.ev.Width(amount) - 1))
	within, ok := r.sys.Interval(r.read(amount, u.as(false)))
	if !ok {
		within = apint.Interval{Hi: last}
	}
	power := func(n apint.Int) apint.Int {
		return apint.Pow2(int(apint.Min(apint.Max(n, apint.Int{}), last).Low64()))
	}
	if within.Lo.Eq(within.Hi) {
		return linear.Constant(power(within.Lo))
	}
	return r.sys.NewVar(apint.Interval{Lo: power(within.Lo), Hi: power(within.Hi)})
}

// product bounds a*b by (a - its least) * (b - its least) >= 0, unless one of them is a constant.
func (r *Run) product(a, b linear.Form) (linear.Form, bool) {
	for _, pair := range [2][2]linear.Form{{a, b}, {b, a}} {
		if c, constant := pair[1].Value(); constant {
			k, small := linear.Factor(c)
			return pair[0].Times(k), small
		}
	}
	p, ok := r.sys.Interval(a)
	q, also := r.sys.Interval(b)
	if !ok || !also {
		return a, false
	}
	result := r.computed(p.Mul(q), a, b)
	if leastA, small := linear.Factor(p.Lo); small {
		if leastB, small := linear.Factor(q.Lo); small {
			r.atLeast(result, a.Times(leastB).Plus(b.Times(leastA)).Offset(-leastA*leastB))
		}
	}
	return result, true
}

// address reads a getelementptr. Under nusw the address is the exact sum of its base and its signed offsets.
func (r *Run) address(v ir.Value, u use) (linear.Form, bool) {
	f := r.ev.F
	sum := r.read(f.Arg(v, 0), u.as(false))
	for step := range f.GEPSteps(v) {
		scale, small := linear.Factor(apint.FromUint64(step.Scale))
		switch {
		case !small || step.Scalable || step.Index != 0 && r.ev.Width(step.Index) > r.ev.Width(v):
			return sum, false
		case step.Index == 0:
			sum = sum.Offset(scale)
		default:
			offset := r.read(step.Index, u.as(true)).Times(scale)
			if sum = sum.Plus(offset); u.defined && f.Flags(v).Has(ir.NUSW|ir.NUW) {
				r.sys.Assume(offset)
			}
		}
	}
	if u.defined && !u.signed && f.Flags(v).Has(ir.NUSW) {
		r.confine(sum, apint.Domain(r.ev.Width(v), false))
		return sum, true
	}
	return r.wrapped(sum, r.ev.Width(v), u.signed), true
}

func (r *Run) intrinsic(v ir.Value, u use) (form linear.Form, ok bool) {
	f := r.ev.F
	operand := func(i int, signed bool) linear.Form { return r.read(f.Arg(v, i), u.as(signed)) }
	switch id := f.Intrinsic(v); id {
	case ir.SMax, ir.UMax:
		return r.larger(operand(0, id == ir.SMax), operand(1, id == ir.SMax))
	case ir.SMin, ir.UMin:
		form, ok = r.larger(operand(0, id == ir.SMin).Times(-1), operand(1, id == ir.SMin).Times(-1))
		return form.Times(-1), ok
	case ir.Abs:
		return r.larger(operand(0, true), operand(0, true).Times(-1))
	case ir.USubSat:
		return r.larger(operand(0, false).Minus(operand(1, false)), linear.Form{})
	case ir.Expect:
		return operand(0, u.signed), true
	}
	return form, false
}

func (r *Run) larger(a, b linear.Form) (linear.Form, bool) {
	p, ok := r.sys.Interval(a)
	q, also := r.sys.Interval(b)
	switch {
	case !ok || !also:
		return a, false
	case !p.Lo.Less(q.Hi):
		return a, true
	case !q.Lo.Less(p.Hi):
		return b, true
	}
	result := r.computed(apint.Interval{Lo: apint.Max(p.Lo, q.Lo), Hi: apint.Max(p.Hi, q.Hi)}, a, b)
	r.atLeast(result, a)
	r.atLeast(result, b)
	r.offer(choice{kind: branch, about: result, cases: 2, take: func(i int) { r.equate(result, [2]linear.Form{a, b}[i]) }})
	return result, true
}

// bitwise reads a mask as a remainder, and otherwise knows only which way the bits can change.
func (r *Run) bitwise(v ir.Value, u use) (form linear.Form, ok bool) {
	f, bits := r.ev.F, r.ev.Width(v)
	mask, constant := f.Int(f.Arg(v, 1))
	mask = mask.Signed(bits)
	switch op := f.Op(v); {
	case op == ir.OpXor:
		if !constant || !mask.Is(-1) {
			return form, false
		}
		return r.read(f.Arg(v, 0), u).Times(-1).Offset(-1), true
	case op == ir.OpOr && u.defined && f.Flags(v).Has(ir.Disjoint):
		form = r.read(f.Arg(v, 0), u).Plus(r.read(f.Arg(v, 1), u))
		r.confine(form, apint.Domain(bits, u.signed))
		return form, true
	case op == ir.OpAnd && constant:
		low := mask.Sign() >= 0
		if !low {
			mask = mask.Not()
		}
		unit, small := linear.Factor(mask.Plus(1))
		if _, isPower := mask.Plus(1).Log2(); isPower && small {
			whole := r.read(f.Arg(v, 0), u.as(r.prefersSigned(f.Arg(v, 0), u)))
			if form, ok = r.floor(whole, unit); low {
				return r.rest(whole, form, unit), ok
			}
			return form.Times(unit), ok
		}
	}
	a, b := r.read(f.Arg(v, 0), u.as(false)), r.read(f.Arg(v, 1), u.as(false))
	result := r.opaque(v, u.as(false))
	r.sources = append(r.sources, source{result, a}, source{result, b})
	if f.Op(v) == ir.OpAnd {
		r.atLeast(a, result)
		r.atLeast(b, result)
	} else {
		r.atLeast(result, a)
		r.atLeast(result, b)
		r.atLeast(a.Plus(b), result)
	}
	return result, true
}
