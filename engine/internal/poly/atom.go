package poly

import (
	"cmp"
	"encoding/binary"
	"slices"

	"scevscript/engine/internal/apint"
)

type kind uint8

const (
	variable      kind = iota
	floor              // of args[0] / args[1]; 0 where args[1] is 0
	maximum            // of args[0] and args[1]
	minimum            // of args[0] and args[1]
	wrapUnsigned       // args[0] reduced to an unsigned number of a width
	wrapSigned         // args[0] reduced to a signed number of a width
	bitLength          // of args[0]; 0 where that is negative
	trailingZeros      // among the low bits of args[0]
	onesCount          // among the low bits of args[0]
	digitCount         // of args[0], with width as the base; 0 where that is below 1
	squareRoot         // of args[0], rounded down; 0 where that is negative
	power              // of width, to args[0]
	conditional        // args[0] where args[2] >= 0, and args[1] elsewhere
)

// An Atom is a variable, or a function of polynomials that is not itself one.
type Atom struct {
	Ref any // what a variable stands for; the package never reads it

	kind   kind
	key    string // identifies and orders atoms
	args   []Poly
	width  int
	span   Span // of a variable
	size   int
	always []Poly // its definition, once an elimination has needed it
	meter  *Meter // of its variables, or nil

	values           apint.Interval // its interval, if bounded
	bounded, hasWrap bool

	// The storage of Poly, which is asked for very often.
	asProduct [1]*Atom
	asSum     [1]term
}

// complete fills in what follows from the other fields.
func (a *Atom) complete() *Atom {
	a.asProduct[0] = a
	a.asSum[0] = term{apint.New(1), a.asProduct[:]}
	a.values, a.bounded = a.findInterval()
	a.hasWrap = a.isWrap() || slices.ContainsFunc(a.args, Poly.Wraps)
	return a
}

// Span is an interval that may lack either end.
type Span struct {
	apint.Interval
	HasLo, HasHi bool
}

// Between returns the span that has both ends of an interval.
func Between(i apint.Interval) Span { return Span{i, true, true} }

// Empty reports whether s holds nothing.
func (s Span) Empty() bool { return s.HasLo && s.HasHi && s.Interval.Empty() }

// Inside reports whether every member of s is in i.
func (s Span) Inside(i apint.Interval) bool { return s.Empty() || s.HasLo && s.HasHi && s.Within(i) }

// Has reports whether s holds x.
func (s Span) Has(x apint.Int) bool {
	return (!s.HasLo || !x.Less(s.Lo)) && (!s.HasHi || !s.Hi.Less(x))
}

// Point returns the only member of s.
func (s Span) Point() (apint.Int, bool) { return s.Lo, s.HasLo && s.HasHi && s.Lo.Eq(s.Hi) }

func (s Span) join(t Span) Span {
	switch {
	case s.Empty():
		return t
	case t.Empty():
		return s
	}
	return Span{s.Join(t.Interval), s.HasLo && t.HasLo, s.HasHi && t.HasHi}
}

// Variable returns a variable that stays within span. Its rank both
// identifies it and orders it among the others.
func Variable(rank uint64, span Span, ref any) *Atom {
	key := binary.BigEndian.AppendUint64([]byte{byte(variable)}, rank)
	return newVariable(string(key), span, ref)
}

// Twin returns a second variable like a, and distinct from it.
func (a *Atom) Twin() *Atom {
	twin := newVariable(a.key+"'", a.span, a.Ref)
	twin.meter = a.meter
	return twin
}

func newVariable(key string, span Span, ref any) *Atom {
	return (&Atom{Ref: ref, key: key, span: span, size: 1}).complete()
}

// Span returns the values that the variable a can take.
func (a *Atom) Span() Span { return a.span }

// Is reports whether a and b are the same atom.
func (a *Atom) Is(b *Atom) bool { return a.key == b.key }

// Poly returns a as a polynomial.
func (a *Atom) Poly() Poly { return Poly{terms: a.asSum[:]} }

// apply returns a function of args, folding it if they are constants.
func apply(k kind, width int, args ...Poly) Poly {
	a := &Atom{kind: k, args: args, width: width, size: 1}
	if value, ok := a.eval(func(*Atom) (apint.Int, bool) { return apint.Int{}, false }); ok {
		return Const(value)
	}
	key := binary.BigEndian.AppendUint32(append(make([]byte, 0, 128), byte(k)), uint32(width))
	for _, arg := range args {
		key = append(arg.appendKey(append(key, '(')), ')')
		a.size, a.meter = a.size+arg.Size(), cmp.Or(a.meter, arg.meter())
	}
	a.key = string(key)
	return a.complete().Poly()
}

func (a *Atom) eval(env Env) (apint.Int, bool) {
	if a.kind == variable {
		return env(a)
	}
	var values [3]apint.Int
	for i, arg := range a.args {
		var ok bool
		if values[i], ok = arg.Eval(env); !ok {
			return apint.Int{}, false
		}
	}
	return a.compute(values[0], values[1], values[2])
}

func (a *Atom) substitute(old *Atom, value Poly) Poly {
	if a.Is(old) {
		return value
	}
	if !slices.ContainsFunc(a.args, func(arg Poly) bool { return arg.Mentions(old) }) {
		return a.Poly()
	}
	args := make([]Poly, len(a.args))
	for i, arg := range a.args {
		args[i] = arg.Substitute(old, value)
	}
	return a.rebuild(args...)
}

// rebuild returns the same function as a, of other arguments.
func (a *Atom) rebuild(args ...Poly) Poly {
	switch a.kind {
	case floor:
		return Floor(args[0], args[1])
	case maximum, minimum:
		if a.width == keptWhole {
			return Positive(args[0])
		}
		return choose(a.kind, args[0], args[1])
	case conditional:
		return branch(args[0], args[1], args[2])
	case wrapSigned, wrapUnsigned:
		if args[0].Wraps() { // as when an argument is read one way by the caller and another by the callee
			return Facts{}.Wrap(args[0], a.width, a.kind == wrapSigned)
		}
	}
	return apply(a.kind, a.width, args...)
}

func (a *Atom) isChoice() bool { return a.kind == maximum || a.kind == minimum }
func (a *Atom) isWrap() bool   { return a.kind == wrapSigned || a.kind == wrapUnsigned }

// isCases reports whether a is always one of its first two arguments.
func (a *Atom) isCases() bool { return a.isChoice() || a.kind == conditional }

// divisor returns d if a is a floor division by the positive constant d.
func (a *Atom) divisor() (apint.Int, bool) {
	if a.kind != floor {
		return apint.Int{}, false
	}
	d, ok := a.args[1].Constant()
	return d, ok && d.Sign() > 0
}

// Floor returns p / d rounded down, or 0 where d is 0.
func Floor(p, d Poly) Poly {
	c, ok := d.Constant()
	if !ok || c.Sign() <= 0 {
		return apply(floor, 0, p, d)
	}
	c = c.Mul(p.denominator())
	whole, left := p.numerator().Multiples(c)
	part, constant := left.splitConstant()
	common := apint.GCD(part.Content(), c)
	part, c = part.Over(common).Add(Const(constant.Div(common))), c.Div(common)
	for _, t := range part.terms {
		if len(t.atoms) != 1 || !t.coef.Is(1) {
			continue
		}
		// Rounding down twice is rounding down once.
		if inner, ok := t.atoms[0].divisor(); ok {
			others := part.Sub(t.atoms[0].Poly()).Scale(inner)
			return whole.Add(Floor(t.atoms[0].args[0].Add(others), Const(c.Mul(inner))))
		}
	}
	return whole.Add(apply(floor, 0, part, Const(c)))
}

// choose returns the maximum or the minimum of p and q.
func choose(k kind, p, q Poly) Poly {
	if gap, ok := p.Sub(q).Constant(); ok {
		if (gap.Sign() > 0) == (k == maximum) {
			return p
		}
		return q
	}
	// A constant moves out of the first operand, so that min(n - 1, 7) + 1 is min(n, 8).
	if p.Degree() == 0 || q.Degree() > 0 && slices.Compare(p.appendKey(nil), q.appendKey(nil)) > 0 {
		p, q = q, p
	}
	if rest, c := p.splitConstant(); p.Integral() {
		return apply(k, 0, rest, q.Sub(Const(c))).Add(Const(c))
	}
	return apply(k, 0, p, q)
}

// domain returns the values of the wrap a.
func (a *Atom) domain() apint.Interval { return apint.Domain(a.width, a.kind == wrapSigned) }

// turns returns how many times 2^width the wrap a takes from its argument.
func (a *Atom) turns() Poly {
	return Floor(a.args[0].Sub(Const(a.domain().Lo)), Const(apint.Pow2(a.width)))
}

// unwrapped returns the wrap a in terms of its turns.
func (a *Atom) unwrapped() Poly { return a.args[0].Sub(a.turns().Scale(apint.Pow2(a.width))) }

// Unwrap removes from p each reduction to width bits or more that involves one
// of vars, or any variable if vars is nil. The result is congruent to p modulo
// 2^narrowest; narrowest is 0 if nothing was removed.
func (p Poly) Unwrap(width int, vars []*Atom) (result Poly, narrowest int) {
	if !p.Integral() || !p.Wraps() {
		return p, 0 // a division would not keep the congruence
	}
	for _, t := range p.terms {
		product := Const(t.coef)
		for _, a := range t.atoms {
			factor := a.Poly()
			if a.isWrap() && a.width >= width && (vars == nil || factor.Mentions(vars...)) {
				var inner int
				factor, inner = a.args[0].Unwrap(width, vars)
				narrowest = narrower(narrower(narrowest, a.width), inner)
			}
			product = product.Mul(factor)
		}
		result = result.Add(product)
	}
	return result, narrowest
}

// Wraps reports whether a reduction to a width occurs anywhere in p.
func (p Poly) Wraps() bool {
	for _, t := range p.terms {
		for _, a := range t.atoms {
			if a.hasWrap {
				return true
			}
		}
	}
	return false
}

// NeedsAllOf reports whether one of vars occurs in p other than inside a remainder by a small power of two.
func (p Poly) NeedsAllOf(vars ...*Atom) bool {
	for _, t := range p.terms {
		for _, a := range t.atoms {
			inside := func(arg Poly) bool { return arg.NeedsAllOf(vars...) }
			if slices.ContainsFunc(vars, a.Is) || (!a.isWrap() || a.width > narrowWidth) && slices.ContainsFunc(a.args, inside) {
				return true
			}
		}
	}
	return false
}

// Hides reports whether one of vars occurs inside an atom of p.
func (p Poly) Hides(vars ...*Atom) bool { return p.find(hiding(vars)) != nil }

func hiding(vars []*Atom) func(*Atom) bool {
	return func(a *Atom) bool { return a.kind != variable && a.Poly().Mentions(vars...) }
}

// narrower returns the lesser of two widths, of which 0 is none.
func narrower(a, b int) int {
	if a == 0 || b == 0 {
		return a + b
	}
	return min(a, b)
}

// definition returns inequalities, each p >= 0, that a always satisfies.
func (a *Atom) definition() []Poly {
	self := a.Poly()
	switch a.kind {
	case variable:
		return a.span.inequalities(self)
	case floor:
		if d, ok := a.divisor(); ok {
			return Between(apint.Interval{Hi: d.Plus(-1)}).inequalities(a.args[0].Sub(self.Scale(d)))
		}
		if a.bounded && a.args[1].plainlyNonNegative() && a.args[0].plainlyNonNegative() { // these hold for a divisor of 0 too
			return []Poly{self, a.args[0].Sub(self), a.args[0].Sub(self.Mul(a.args[1]))}
		}
		return nil
	case maximum:
		return []Poly{self.Sub(a.args[0]), self.Sub(a.args[1])}
	case minimum:
		return []Poly{a.args[0].Sub(self), a.args[1].Sub(self)}
	case wrapSigned, wrapUnsigned:
		if a.width > narrowWidth {
			return Between(a.domain()).inequalities(self)
		}
		gap := self.Sub(a.unwrapped())
		return append(Between(a.domain()).inequalities(self), gap, gap.Neg())
	case bitLength, digitCount, squareRoot:
		if a.bounded {
			return Between(a.values).inequalities(self)
		}
		return []Poly{self}
	case power:
		return []Poly{self}
	case conditional:
		yes, isConstant := a.args[0].Constant()
		if no, ok := a.args[1].Constant(); ok && isConstant {
			return Between(apint.Point(yes).Join(apint.Point(no))).inequalities(self)
		}
		return nil
	}
	return []Poly{self, Int(int64(a.width)).Sub(self)}
}

// inequalities says that p is in s.
func (s Span) inequalities(p Poly) []Poly {
	var result []Poly
	if s.HasLo {
		result = append(result, p.Sub(Const(s.Lo)))
	}
	if s.HasHi {
		result = append(result, Const(s.Hi).Sub(p))
	}
	return result
}

// picks returns the constraint under which a, which has cases, is its i'th argument.
// The two constraints exclude each other.
func (a *Atom) picks(i int) Constraint {
	first := AtLeast(a.args[0], a.args[1])
	switch a.kind {
	case minimum:
		first = AtLeast(a.args[1], a.args[0])
	case conditional:
		first = AtLeast(a.args[2], Poly{})
	}
	if i == 0 {
		return first
	}
	return first.not()
}
