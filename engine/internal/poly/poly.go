// Package poly does symbolic arithmetic on exact integers, which never wrap.
//
// A Poly is a polynomial with rational coefficients whose atoms are variables
// or simple functions of other polynomials, such as floor and max. Facts are a
// conjunction of constraints on polynomials. Three questions can be asked of
// them:
//
//   - Range bounds a polynomial by constants, by Fourier-Motzkin elimination.
//   - Greatest bounds it by a polynomial in fewer variables.
//   - Count gives the number of integer points in closed form, by summing out
//     one variable at a time and splitting into cases where bounds compete.
//
// The package knows nothing of programs. Every value is immutable and has one
// canonical order, so no result depends on what was built before it.
package poly

import (
	"slices"
	"strings"

	"scevscript/engine/internal/apint"
)

// Limits on work. Reaching one loses precision, never truth. A Meter limits all the work of one question.
const (
	maxRows    = 96   // inequalities kept during an elimination
	maxColumns = 20   // unknowns in an elimination
	maxSplits  = 3    // minima and maxima that Range takes apart by cases
	maxWork    = 1500 // the sizes of all the cases that Count visits
	maxTurns   = 3    // times that a value can wrap, for Count to take each as a case
	maxPieces  = 6    // pieces in a Sum that is still worth reading
	maxSize    = 64   // of a polynomial that Greatest bounds
	maxDegree  = 12   // of a polynomial that Count sums

	// usefulBits separates bounds that say something about a program from
	// those that restate the width of a type.
	usefulBits = 24
	// narrowWidth is the widest reduction that is taken for a remainder, not for an overflow.
	narrowWidth = 16
)

// Poly is a polynomial that takes integer values. The zero value is 0.
type Poly struct {
	terms []term    // in the order of compareMonomials, none zero
	den   apint.Int // divides every term; above 1, or 0 for none
}

// A term is a coefficient times atoms, which are sorted and repeat for powers.
type term struct {
	coef  apint.Int
	atoms []*Atom
}

// Const returns the constant c.
func Const(c apint.Int) Poly { return monomial(c, nil) }

// Int returns the constant c.
func Int(c int64) Poly { return Const(apint.New(c)) }

func monomial(c apint.Int, atoms []*Atom) Poly {
	if c.IsZero() {
		return Poly{}
	}
	return Poly{terms: []term{{c, atoms}}}
}

func compareAtoms(a, b *Atom) int {
	if a == b {
		return 0
	}
	return strings.Compare(a.key, b.key)
}

// compareMonomials puts higher degrees first. Multiplication keeps the order.
func compareMonomials(a, b []*Atom) int {
	if len(a) != len(b) {
		return len(b) - len(a)
	}
	return slices.CompareFunc(a, b, compareAtoms)
}

// collect sorts and merges terms, which it takes over, and reduces the fraction.
func collect(terms []term, den apint.Int) Poly {
	slices.SortFunc(terms, func(a, b term) int { return compareMonomials(a.atoms, b.atoms) })
	merged := terms[:0]
	for _, t := range terms {
		if n := len(merged) - 1; n >= 0 && compareMonomials(merged[n].atoms, t.atoms) == 0 {
			merged[n].coef = merged[n].coef.Add(t.coef)
		} else {
			merged = append(merged, t)
		}
	}
	p := Poly{terms: slices.DeleteFunc(merged, func(t term) bool { return t.coef.IsZero() })}
	if den.Is(1) {
		return p
	}
	common := apint.GCD(p.Content(), den)
	for i := range p.terms {
		p.terms[i].coef = p.terms[i].coef.Div(common)
	}
	if !den.Eq(common) {
		p.den = den.Div(common)
	}
	return p
}

func (p Poly) denominator() apint.Int {
	if p.den.IsZero() {
		return apint.New(1)
	}
	return p.den
}

func (p Poly) numerator() Poly { return Poly{terms: p.terms} }

// Integral reports whether every coefficient of p is an integer.
func (p Poly) Integral() bool { return p.den.IsZero() }

// Content returns the greatest common divisor of the coefficients' numerators.
func (p Poly) Content() apint.Int {
	var common apint.Int
	for _, t := range p.terms {
		if common = apint.GCD(common, t.coef); common.Is(1) {
			break
		}
	}
	return common
}

func appendScaled(terms []term, p Poly, c apint.Int) []term {
	for _, t := range p.terms {
		terms = append(terms, term{t.coef.Mul(c), t.atoms})
	}
	return terms
}

// Add returns p + q.
func (p Poly) Add(q Poly) Poly { return p.addScaled(q, p.denominator()) }

func (p Poly) addScaled(q Poly, c apint.Int) Poly {
	if q.IsZero() {
		return p
	} else if p.Integral() && q.Integral() {
		return Poly{terms: addTerms(p.terms, q.terms, c.Sign() < 0)}
	}
	terms := appendScaled(make([]term, 0, len(p.terms)+len(q.terms)), p, q.denominator())
	return collect(appendScaled(terms, q, c), p.denominator().Mul(q.denominator()))
}

// addTerms adds or subtracts two lists of terms that are in order.
func addTerms(a, b []term, subtract bool) []term {
	if len(a) == 0 && !subtract {
		return b
	}
	terms := make([]term, 0, len(a)+len(b))
	for _, t := range b {
		order := -1
		for ; len(a) > 0; a = a[1:] {
			if order = compareMonomials(a[0].atoms, t.atoms); order >= 0 {
				break
			}
			terms = append(terms, a[0])
		}
		if subtract {
			t.coef = t.coef.Neg()
		}
		if order == 0 {
			t.coef, a = t.coef.Add(a[0].coef), a[1:]
		}
		if !t.coef.IsZero() {
			terms = append(terms, t)
		}
	}
	return append(terms, a...)
}

// Sub returns p - q.
func (p Poly) Sub(q Poly) Poly { return p.addScaled(q, p.denominator().Neg()) }

// Neg returns -p.
func (p Poly) Neg() Poly { return p.Scale(apint.New(-1)) }

// Plus returns p + c.
func (p Poly) Plus(c int64) Poly { return p.Add(Int(c)) }

// Scale returns c * p.
func (p Poly) Scale(c apint.Int) Poly {
	if c.Is(1) {
		return p
	}
	return collect(appendScaled(make([]term, 0, len(p.terms)), p, c), p.denominator())
}

// Over returns p / c, for a positive c.
func (p Poly) Over(c apint.Int) Poly {
	if c.Is(1) {
		return p
	}
	return collect(slices.Clone(p.terms), p.denominator().Mul(c))
}

// Mul returns p * q.
func (p Poly) Mul(q Poly) Poly {
	if c, ok := p.Constant(); ok {
		return q.Scale(c)
	}
	terms := make([]term, 0, len(p.terms)*len(q.terms))
	for _, s := range p.terms {
		for _, t := range q.terms {
			atoms := slices.Concat(s.atoms, t.atoms)
			slices.SortFunc(atoms, compareAtoms)
			terms = append(terms, term{s.coef.Mul(t.coef), atoms})
		}
	}
	return collect(terms, p.denominator().Mul(q.denominator()))
}

// Binomial returns p choose k.
func Binomial(p Poly, k int) Poly {
	result := Int(1)
	for i := range int64(k) {
		result = result.Mul(p.Plus(-i)).Over(apint.New(i + 1))
	}
	return result
}

// IsZero reports whether p is 0.
func (p Poly) IsZero() bool { return len(p.terms) == 0 }

// Equal reports whether p and q are the same polynomial.
func (p Poly) Equal(q Poly) bool {
	return p.den.Eq(q.den) && slices.EqualFunc(p.terms, q.terms, func(s, t term) bool {
		return s.coef.Eq(t.coef) && compareMonomials(s.atoms, t.atoms) == 0
	})
}

// Degree returns the most atoms in any term.
func (p Poly) Degree() int {
	if p.IsZero() {
		return 0
	}
	return len(p.terms[0].atoms)
}

// Size measures p written out in full, nested atoms included.
func (p Poly) Size() int {
	size := len(p.terms)
	for _, t := range p.terms {
		for _, a := range t.atoms {
			size += a.size
		}
	}
	return size
}

// Constant returns p's value if p is an integer constant.
func (p Poly) Constant() (apint.Int, bool) {
	rest, c := p.splitConstant()
	return c, rest.IsZero() && p.Integral()
}

// Reduced returns a polynomial that is congruent to p modulo 2^width, with the smallest coefficients.
func (p Poly) Reduced(width int) Poly {
	if !p.Integral() {
		return p
	}
	terms := slices.Clone(p.terms)
	for i := range terms {
		terms[i].coef = terms[i].coef.Signed(width)
	}
	return collect(terms, apint.New(1))
}

// WithoutConstant returns p less its constant term.
func (p Poly) WithoutConstant() Poly {
	rest, _ := p.splitConstant()
	return rest.Over(p.denominator())
}

// splitConstant splits p's numerator into its constant term and the rest.
func (p Poly) splitConstant() (Poly, apint.Int) {
	if n := len(p.terms) - 1; n >= 0 && len(p.terms[n].atoms) == 0 {
		return Poly{terms: p.terms[:n]}, p.terms[n].coef
	}
	return p.numerator(), apint.Int{}
}

// Linear writes p as coef*a + rest. It fails if either would still involve a.
func (p Poly) Linear(a *Atom) (coef, rest Poly, ok bool) {
	coef, rest = p.DivMod(a.Poly())
	return coef, rest, !coef.Mentions(a) && !rest.Mentions(a)
}

// DivMod returns q and r with p = q*d + r, such that the leading atoms of the
// non-zero d divide no term of r.
func (p Poly) DivMod(d Poly) (q, r Poly) {
	lead := d.terms[0]
	for i := 0; i < len(p.terms); {
		t := p.terms[i]
		atoms, divides := without(t.atoms, lead.atoms)
		if !divides {
			i++
			continue
		}
		// Subtracting changes only this term and later ones.
		coef := t.coef.Mul(d.denominator()).Mul(apint.New(int64(lead.coef.Sign())))
		part := monomial(coef, atoms).Over(p.denominator().Mul(lead.coef.Abs()))
		q, p = q.Add(part), p.Sub(part.Mul(d))
	}
	return q, p
}

// Multiples returns q and r with p = q*c + r, for an integral p and a positive c.
// No multiple of c is a coefficient of r, whose constant is from 0 to c-1.
func (p Poly) Multiples(c apint.Int) (q, r Poly) {
	for _, t := range p.terms {
		if len(t.atoms) == 0 || t.coef.Mod(c).IsZero() {
			q = q.Add(monomial(t.coef.Div(c), t.atoms))
		}
	}
	return q, p.Sub(q.Scale(c))
}

// Primitive returns the non-zero p without its constant factor, led by a positive term.
func (p Poly) Primitive() Poly {
	return p.numerator().Over(p.Content()).Scale(apint.New(int64(p.terms[0].coef.Sign())))
}

// without removes the multiset part from atoms, if all of it is there.
func without(atoms, part []*Atom) ([]*Atom, bool) {
	var rest []*Atom
	for _, a := range atoms {
		if len(part) > 0 && part[0].key == a.key {
			part = part[1:]
		} else {
			rest = append(rest, a)
		}
	}
	return rest, len(part) == 0
}

// find returns the first atom that matches, looking inside atoms that do not.
func (p Poly) find(match func(*Atom) bool) *Atom {
	for _, t := range p.terms {
		for _, a := range t.atoms {
			if match(a) {
				return a
			}
			for _, arg := range a.args {
				if found := arg.find(match); found != nil {
					return found
				}
			}
		}
	}
	return nil
}

// Mentions reports whether any of the atoms occurs in p, at any depth.
func (p Poly) Mentions(atoms ...*Atom) bool {
	return p.find(func(a *Atom) bool { return slices.ContainsFunc(atoms, a.Is) }) != nil
}

// AppendVariables appends those of p's variables that vars lacks.
func (p Poly) AppendVariables(vars []*Atom) []*Atom {
	p.find(func(a *Atom) bool {
		if a.kind == variable && !slices.ContainsFunc(vars, a.Is) {
			vars = append(vars, a)
		}
		return false
	})
	return vars
}

// Substitute replaces the atom a by value, at any depth.
func (p Poly) Substitute(a *Atom, value Poly) Poly {
	if !p.Mentions(a) {
		return p
	}
	var sum Poly
	for _, t := range p.terms {
		product := Const(t.coef)
		for _, b := range t.atoms {
			product = product.Mul(b.substitute(a, value))
		}
		sum = sum.Add(product)
	}
	return sum.Over(p.denominator())
}

// Env gives the value of a variable, if it has one.
type Env func(*Atom) (apint.Int, bool)

// Eval returns p's value. It fails if env lacks a variable.
func (p Poly) Eval(env Env) (apint.Int, bool) {
	var sum apint.Int
	for _, t := range p.terms {
		product := t.coef
		for _, a := range t.atoms {
			value, ok := a.eval(env)
			if !ok {
				return value, false
			}
			product = product.Mul(value)
		}
		sum = sum.Add(product)
	}
	return sum.Div(p.denominator()), true
}

// appendKey appends text that identifies p.
func (p Poly) appendKey(key []byte) []byte {
	for _, t := range p.terms {
		for _, a := range t.atoms {
			key = append(append(key, a.key...), '*')
		}
		key = append(t.coef.Append(key), '+')
	}
	return p.den.Append(key)
}
