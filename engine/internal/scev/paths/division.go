package paths

import (
	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/linear"
)

// divide reads a quotient, a remainder or a shift to the right, under the reading that the instruction gives its operands.
func (r *Run) divide(v ir.Value, u use) (linear.Form, bool) {
	f, op := r.ev.F, r.ev.F.Op(v)
	n := r.read(f.Arg(v, 0), u)
	var d linear.Form
	if op == ir.OpLShr || op == ir.OpAShr {
		d = r.powerOfTwo(f.Arg(v, 1), u)
	} else {
		d = r.read(f.Arg(v, 1), use{u.iteration, u.signed, true}) // dividing by poison is undefined
	}
	dividends, ok := r.sys.Interval(n)
	divisors, also := r.sys.Interval(d)
	if !ok || !also || u.signed && divisors.Lo.Sign() < 0 {
		return n, false
	}
	remainder := op == ir.OpURem || op == ir.OpSRem
	if c, constant := d.Value(); op == ir.OpAShr && constant {
		k, small := linear.Factor(c)
		if !small {
			return n, false
		}
		return r.floor(n, k)
	}
	if !u.signed || dividends.Lo.Sign() >= 0 {
		return r.divideNatural(n, d, remainder), true
	}
	// A negative number is divided as its magnitude is, and shifted as its complement is.
	mirror := func(f linear.Form) linear.Form {
		if op == ir.OpAShr {
			return f.Times(-1).Offset(-1)
		}
		return f.Times(-1)
	}
	result := r.computed(dividends.Join(apint.Point(apint.Int{})), n, d)
	r.offer(choice{kind: arithmetic, about: result, cases: 2, take: func(i int) {
		if i == 0 {
			r.sys.Assume(n)
			r.equate(result, r.divideNatural(n, d, remainder))
		} else {
			r.sys.Assume(n.Times(-1).Offset(-1))
			r.equate(result, mirror(r.divideNatural(mirror(n), d, remainder)))
		}
	}})
	return result, true
}

// floor returns n / k, rounded down, for a positive k.
func (r *Run) floor(n linear.Form, k int64) (linear.Form, bool) {
	values, ok := r.sys.Interval(n)
	if !ok {
		return n, false
	}
	quotient := r.computed(apint.Interval{Lo: values.Lo.Div(apint.New(k)), Hi: values.Hi.Div(apint.New(k))}, n)
	r.confine(n.Minus(quotient.Times(k)), apint.Interval{Hi: apint.New(k - 1)})
	return quotient, true
}

// rest returns n - k*quotient as a variable, whose interval shows that it is small.
func (r *Run) rest(n, quotient linear.Form, k int64) linear.Form {
	result := r.sys.NewVar(apint.Interval{Hi: apint.New(k - 1)})
	r.equate(result, n.Minus(quotient.Times(k)))
	return result
}

// divideNatural divides n >= 0 by d >= 0. The division has run, so d is not zero.
func (r *Run) divideNatural(n, d linear.Form, remainder bool) linear.Form {
	divisors, _ := r.sys.Interval(d)
	k, small := linear.Factor(apint.Max(divisors.Lo, apint.New(1)))
	if small && divisors.Hi.Is(k) {
		quotient, _ := r.floor(n, k)
		if remainder {
			return r.rest(n, quotient, k)
		}
		return quotient
	}
	if !small {
		k = 2
	}
	dividends, _ := r.sys.Interval(n)
	result := r.computed(apint.Interval{Hi: apint.Max(dividends.Hi, apint.Int{})}, n, d)
	if !remainder {
		r.atLeast(n, result.Times(k))
		return result
	}
	r.atLeast(d.Offset(-1), result)
	r.atLeast(n, result)
	r.offer(choice{kind: arithmetic, about: result, cases: 2, take: func(i int) {
		if i == 0 {
			r.sys.AssumeEqual(result, n)
		} else {
			r.atLeast(n.Minus(d), result)
		}
	}})
	return result
}
