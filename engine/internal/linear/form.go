// Package linear bounds a linear form over the integers that satisfy a system of inequalities, by Fourier-Motzkin
// elimination. It knows nothing of programs.
//
// Whatever is too large is dropped, which leaves more solutions: a bound that is given is true, but may be weak.
package linear

import (
	"iter"

	"scevscript/engine/internal/apint"
)

// maxFactor keeps the sum of two products of factors within an int64.
const maxFactor = 1 << 30

// A Var is an integer variable of one System.
type Var int32

type term struct {
	of     Var
	factor int64
}

// A Form is a constant plus multiples of variables, in exact integers. It is immutable, and its zero value is 0.
type Form struct {
	terms    []term // by variable, without zeros
	constant apint.Int
	broken   bool // a factor outgrew the limit, so its value is unknown
}

// Constant returns c as a form.
func Constant(c apint.Int) Form { return Form{constant: c} }

// Factor returns c if it is small enough to multiply a form by.
func Factor(c apint.Int) (int64, bool) {
	n, ok := c.Int64()
	return n, ok && -maxFactor <= n && n <= maxFactor
}

// Plus returns f + g.
func (f Form) Plus(g Form) Form { return combine(nil, f, 1, g, 1) }

// Minus returns f - g.
func (f Form) Minus(g Form) Form { return combine(nil, f, 1, g, -1) }

// Times returns k*f.
func (f Form) Times(k int64) Form { return combine(nil, f, k, Form{}, 0) }

// Shifted returns f + c.
func (f Form) Shifted(c apint.Int) Form {
	f.constant = f.constant.Add(c)
	return f
}

// Offset returns f + c.
func (f Form) Offset(c int64) Form { return f.Shifted(apint.New(c)) }

// Value returns f's value if it has no variable.
func (f Form) Value() (apint.Int, bool) { return f.constant, len(f.terms) == 0 && !f.broken }

// Vars yields the variables of f.
func (f Form) Vars() iter.Seq[Var] {
	return func(yield func(Var) bool) {
		for _, t := range f.terms {
			if !yield(t.of) {
				return
			}
		}
	}
}

func (f *Form) factorOf(v Var) int64 {
	for _, t := range f.terms {
		if t.of == v {
			return t.factor
		}
	}
	return 0
}

// combine returns a*f + b*g, with its terms in room if they fit.
func combine(room []term, f Form, a int64, g Form, b int64) Form {
	if f.broken || g.broken || max(a, -a, b, -b) > maxFactor {
		return Form{broken: true}
	}
	if cap(room) < len(f.terms)+len(g.terms) {
		room = make([]term, 0, len(f.terms)+len(g.terms))
	}
	for p, q := f.terms, g.terms; len(p)+len(q) > 0; {
		var t term
		switch {
		case len(q) == 0 || len(p) > 0 && p[0].of < q[0].of:
			t, p = term{p[0].of, a * p[0].factor}, p[1:]
		case len(p) == 0 || q[0].of < p[0].of:
			t, q = term{q[0].of, b * q[0].factor}, q[1:]
		default:
			t, p, q = term{p[0].of, a*p[0].factor + b*q[0].factor}, p[1:], q[1:]
		}
		if max(t.factor, -t.factor) > maxFactor {
			return Form{broken: true}
		}
		if t.factor != 0 {
			room = append(room, t)
		}
	}
	return Form{terms: room, constant: apint.Int{}.AddMul(a, f.constant).AddMul(b, g.constant)}
}

// within returns the values that f takes while each variable stays in its interval.
func (f Form) within(box []apint.Interval) apint.Interval {
	lo, hi := f.constant, f.constant
	for _, t := range f.terms {
		least, most := &box[t.of].Lo, &box[t.of].Hi
		if t.factor < 0 {
			least, most = most, least
		}
		lo, hi = lo.AddMul(t.factor, *least), hi.AddMul(t.factor, *most)
	}
	return apint.Interval{Lo: lo, Hi: hi}
}
