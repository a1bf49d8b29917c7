package poly

import (
	"math/big"

	"scevscript/engine/internal/apint"
)

const (
	// keptWhole is the width of a maximum that [Positive] made, out of which no constant moves.
	keptWhole = 1
	// maxExponent is the largest for which a power is worked out.
	maxExponent = 1 << 12
)

// BitLength returns the number of binary digits of p, or 0 where p is negative.
func BitLength(p Poly) Poly { return apply(bitLength, 0, p) }

// Digits returns the number of digits of p in a base above 1, or 0 where p is below 1.
func Digits(p Poly, base int) Poly {
	if base == 2 {
		return BitLength(p)
	}
	return apply(digitCount, base, p)
}

// Sqrt returns the square root of p rounded down, or 0 where p is negative.
func Sqrt(p Poly) Poly { return apply(squareRoot, 0, p) }

// Power returns a base above 1 raised to p, which must not be negative.
func Power(base int, p Poly) Poly { return apply(power, base, p) }

// TrailingZeros counts the zeros at the bottom of the low bits of p.
func TrailingZeros(p Poly, width int) Poly { return apply(trailingZeros, width, p) }

// OnesCount counts the ones among the low bits of p.
func OnesCount(p Poly, width int) Poly { return apply(onesCount, width, p) }

// Positive returns max(p, 0), as a polynomial none of whose atoms is ever negative.
func Positive(p Poly) Poly {
	if p.Degree() > 0 && p.Integral() {
		if common := p.Content(); !common.Is(1) {
			return Positive(p.Over(common)).Scale(common)
		}
		if larger, ok := p.withoutFloorOfZero(); ok {
			return Positive(larger)
		}
	}
	if p.plainlyNonNegative() {
		return p
	}
	return apply(maximum, keptWhole, p, Poly{})
}

// withoutFloorOfZero returns q if p is max(q, c) for a constant c that is at most 0.
func (p Poly) withoutFloorOfZero() (Poly, bool) {
	for _, t := range p.terms {
		if len(t.atoms) != 1 || t.atoms[0].kind != maximum || t.coef.Sign() < 0 {
			continue
		}
		a, rest := t.atoms[0], p.Sub(monomial(t.coef, t.atoms))
		for i, arg := range a.args {
			if least, ok := rest.Add(arg.Scale(t.coef)).Constant(); ok && least.Sign() <= 0 {
				return rest.Add(a.args[1-i].Scale(t.coef)), true
			}
		}
	}
	return Poly{}, false
}

// plainlyNonNegative reports whether no coefficient of p and none of its atoms is ever negative.
func (p Poly) plainlyNonNegative() bool {
	for _, t := range p.terms {
		if t.coef.Sign() < 0 {
			return false
		}
		for _, a := range t.atoms {
			if !a.nonNegative() {
				return false
			}
		}
	}
	return true
}

func (a *Atom) nonNegative() bool {
	switch a.kind {
	case variable:
		return a.span.HasLo && a.span.Lo.Sign() >= 0
	case maximum:
		return a.args[0].plainlyNonNegative() || a.args[1].plainlyNonNegative()
	case floor, minimum, conditional:
		return a.args[0].plainlyNonNegative() && a.args[1].plainlyNonNegative()
	}
	return a.kind != wrapSigned
}

// If returns yes where all of condition holds and no elsewhere, as simply as f allows.
func (f Facts) If(condition Facts, yes, no Poly) Poly {
	if len(condition) == 0 {
		return yes
	}
	c := condition[0]
	if c.nonZero {
		if len(condition) == 1 && yes.Degree() == 0 && no.Degree() == 0 {
			if up, ok := f.roundsUp(c.p); ok {
				return no.Add(up.Mul(yes.Sub(no)))
			}
		}
		return f.If(Equal(c.p, Poly{}), no, f.If(condition[1:], yes, no))
	}
	if f.Implies(c.not()) {
		return no
	}
	if yes = f.With(c).If(condition[1:], yes, no); f.Implies(c) {
		return yes
	}
	return branch(yes, no, c.p)
}

// roundsUp returns ceil(n/d) - floor(n/d) if p is the remainder of that division or its negative. That is 1 where
// p is not zero, and 0 elsewhere.
func (f Facts) roundsUp(p Poly) (up Poly, ok bool) {
	ok = nil != p.find(func(a *Atom) bool {
		var n, d, remainder Poly
		switch a.kind {
		case floor:
			n, d = a.args[0], a.args[1]
			remainder = n.Sub(d.Mul(a.Poly()))
		case wrapUnsigned:
			n, d, remainder = a.args[0], Const(apint.Pow2(a.width)), a.Poly()
		}
		if d.IsZero() || a.width > narrowWidth || !p.Equal(remainder) && !p.Equal(remainder.Neg()) || !f.Implies(Below(Poly{}, d)) {
			return false
		}
		up = Floor(n.Add(d).Plus(-1), d).Sub(Floor(n, d))
		return true
	})
	return up, ok
}

// branch returns yes where test >= 0 and no elsewhere.
func branch(yes, no, test Poly) Poly {
	if c, ok := test.Constant(); ok && c.Sign() < 0 {
		return no
	} else if ok || yes.Equal(no) {
		return yes
	}
	if yes.IsZero() { // "x if c" reads better than "0 if c else x"
		return apply(conditional, 0, no, yes, Below(test, Poly{}).p)
	}
	return apply(conditional, 0, yes, no, AtLeast(test, Poly{}).p)
}

// compute returns the function a of the values of its arguments.
func (a *Atom) compute(x, y, test apint.Int) (apint.Int, bool) {
	switch a.kind {
	case floor:
		if y.IsZero() {
			return y, true
		}
		return x.Div(y), true
	case maximum:
		return apint.Max(x, y), true
	case minimum:
		return apint.Min(x, y), true
	case conditional:
		if test.Sign() < 0 {
			return y, true
		}
		return x, true
	case bitLength:
		return apint.New(int64(apint.Max(x, apint.Int{}).BitLen())), true
	case digitCount:
		var digits int64
		for ; x.Sign() > 0; digits++ {
			x = x.Div(apint.New(int64(a.width)))
		}
		return apint.New(digits), true
	case squareRoot:
		return apint.Max(x, apint.Int{}).Sqrt(), true
	case power:
		if apint.New(maxExponent).Less(x) {
			return x, false
		}
		return apint.FromBig(new(big.Int).Exp(big.NewInt(int64(a.width)), x.Big(), nil)), true
	case trailingZeros:
		return apint.New(int64(x.TrailingZeros(a.width))), true
	case onesCount:
		return apint.New(int64(x.OnesCount(a.width))), true
	}
	return x.Wrap(a.width, a.kind == wrapSigned), true
}

// rises reports whether a is a function of one argument that never falls.
func (a *Atom) rises() bool {
	return a.kind == bitLength || a.kind == digitCount || a.kind == squareRoot || a.kind == power
}
