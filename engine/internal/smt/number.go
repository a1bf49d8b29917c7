package smt

import (
	"fmt"

	"scevscript/engine/internal/apint"
)

// A number is an exact integer: a term of sort Int, or a signed bit-vector just wide enough for its bounds. A machine
// word is any number with the right low bits, and is reduced only where its signed or unsigned reading matters. That
// keeps most sums free of the remainders that solvers find hard.
type number struct {
	text   string
	bounds apint.Interval
	isOne  formula // set if it came from a formula
}

func (n number) constant() (apint.Int, bool) { return n.bounds.Lo, n.bounds.Lo.Eq(n.bounds.Hi) }

func widthOf(bounds apint.Interval) int {
	return 1 + apint.Max(bounds.Hi, bounds.Lo.Not()).BitLen()
}

func (s *script) sortOf(bounds apint.Interval) string {
	if s.bitVectors {
		return fmt.Sprintf("(_ BitVec %d)", widthOf(bounds))
	}
	return "Int"
}

func (s *script) numeral(n apint.Int, width int) string {
	switch {
	case s.bitVectors:
		return fmt.Sprintf("(_ bv%v %d)", n.Unsigned(width), width)
	case n.Sign() < 0:
		return fmt.Sprintf("(- %v)", n.Neg())
	}
	return n.String()
}

func literal(n apint.Int) number { return number{bounds: apint.Point(n)} }

func small(n int) number { return literal(apint.New(int64(n))) }

// in returns n's text at a width, which only bit-vectors heed.
func (s *script) in(width int, n number) string {
	if c, ok := n.constant(); ok {
		return s.numeral(c, width)
	}
	return s.resized(n.text, widthOf(n.bounds), width, "sign_extend")
}

func (s *script) resized(text string, from, to int, extension string) string {
	switch {
	case !s.bitVectors || from == to:
		return text
	case from > to:
		return fmt.Sprintf("((_ extract %d 0) %s)", to-1, text)
	}
	return fmt.Sprintf("((_ %s %d) %s)", extension, to-from, text)
}

func (s *script) number(bounds apint.Interval, format string, args ...any) number {
	if bounds.Lo.Eq(bounds.Hi) {
		return literal(bounds.Lo)
	}
	return number{text: s.define(s.sortOf(bounds), fmt.Sprintf(format, args...)), bounds: bounds}
}

// spelled picks the theory's name for an operation.
func (s *script) spelled(integer, bitVector string) string {
	if s.bitVectors {
		return bitVector
	}
	return integer
}

// unknown returns any word of a width, read as signed or unsigned.
func (s *script) unknown(bits int, signed bool, meaning string) number {
	bounds := apint.Domain(bits, signed)
	if s.bitVectors {
		return s.fromBits(s.declare(fmt.Sprintf("(_ BitVec %d)", bits), meaning), bits, signed)
	}
	name := s.declare("Int", meaning)
	s.entries[len(s.entries)-1] += fmt.Sprintf("\n(assert (<= %s %s %v))", s.numeral(bounds.Lo, 0), name, bounds.Hi)
	return number{text: name, bounds: bounds}
}

// fromBits reads a bit-vector as a number.
func (s *script) fromBits(text string, bits int, signed bool) number {
	bounds := apint.Domain(bits, signed)
	return s.number(bounds, "%s", s.resized(text, bits, widthOf(bounds), "zero_extend"))
}

// within narrows n's bounds. Where n lies outside them the result is meaningless, so the caller must be making poison.
func (s *script) within(n number, bounds apint.Interval) number {
	if bounds = bounds.Meet(n.bounds); bounds.Empty() {
		return small(0)
	}
	return s.number(bounds, "%s", s.in(widthOf(bounds), n))
}

func (s *script) apply(op string, bounds apint.Interval, a, b number) number {
	return s.number(bounds, "(%s %s %s)", op, s.in(widthOf(bounds), a), s.in(widthOf(bounds), b))
}

func (s *script) add(a, b number) number {
	if c, ok := a.constant(); ok && c.IsZero() {
		return b
	}
	if c, ok := b.constant(); ok && c.IsZero() {
		return a
	}
	if b.text < a.text { // so that equal sums get one name
		a, b = b, a
	}
	return s.apply(s.spelled("+", "bvadd"), a.bounds.Add(b.bounds), a, b)
}

func (s *script) sub(a, b number) number {
	return s.apply(s.spelled("-", "bvsub"), a.bounds.Add(b.bounds.Neg()), a, b)
}

func (s *script) mul(a, b number) number {
	if c, ok := b.constant(); ok && c.Is(1) {
		return a
	}
	if s.linear && a.text != "" && b.text != "" {
		return s.abstract("a product", a.bounds.Mul(b.bounds), a, b)
	}
	return s.apply(s.spelled("*", "bvmul"), a.bounds.Mul(b.bounds), a, b)
}

// div rounds down. The divisor is unsigned, and so is the dividend unless the divisor is a power of two. Dividing by
// zero divides by one.
func (s *script) div(a, b number) number {
	if b.bounds.Hi.Less(apint.New(2)) {
		return a
	}
	least := apint.Max(b.bounds.Lo, apint.New(1))
	bounds := apint.Interval{Lo: a.bounds.Lo.Div(b.bounds.Hi), Hi: a.bounds.Hi.Div(least)}
	if s.linear && b.text != "" {
		return s.abstract("a quotient", bounds, a, b)
	}
	width := max(widthOf(a.bounds), widthOf(b.bounds))
	op, by := s.spelled("div", "bvudiv"), s.in(width, s.choose(s.equal(b, small(0)), small(1), b))
	if c, constant := b.constant(); constant && s.bitVectors {
		if shift, ok := c.Log2(); ok {
			op, by = "bvashr", s.in(width, small(shift))
		}
	}
	return s.number(bounds, "%s", s.resized(fmt.Sprintf("(%s %s %s)", op, s.in(width, a), by), width, widthOf(bounds), "sign_extend"))
}

// wrap returns the signed or unsigned reading of n's low bits.
func (s *script) wrap(n number, bits int, signed bool) number {
	domain, modulus := apint.Domain(bits, signed), apint.Pow2(bits)
	first, last := n.bounds.Lo.Sub(domain.Lo).Shr(bits), n.bounds.Hi.Sub(domain.Lo).Shr(bits)
	shifted := func(turns apint.Int) number { return s.sub(n, literal(turns.Mul(modulus))) }
	switch {
	case n.bounds.Within(domain):
		return n
	case first.Eq(last):
		return shifted(first)
	case s.bitVectors:
		return s.fromBits(s.in(bits, n), bits, signed)
	case last.Sub(first).Less(apint.New(4)):
		result := shifted(last)
		for turns := last; first.Less(turns); turns = turns.Plus(-1) {
			result = s.choose(s.less(n, literal(domain.Lo.Add(turns.Mul(modulus)))), shifted(turns.Plus(-1)), result)
		}
		return s.within(result, domain)
	}
	remainder := s.number(apint.Domain(bits, false), "(mod %s %v)", s.add(literal(domain.Lo.Neg()), n).text, modulus)
	return s.add(literal(domain.Lo), remainder)
}

// word keeps a number that stands for a machine word from growing without need.
func (s *script) word(n number, bits int) number {
	if c, ok := n.constant(); ok {
		return literal(c.Signed(bits))
	}
	if width := widthOf(n.bounds); s.bitVectors && width > bits+1 || width > 8*endlessBits {
		return s.wrap(n, bits, true)
	}
	return n
}

func (s *script) relate(op string, a, b number) formula {
	width := widthOf(a.bounds.Join(b.bounds))
	return s.formula("(%s %s %s)", op, s.in(width, a), s.in(width, b))
}

func (s *script) less(a, b number) formula {
	switch {
	case a.bounds.Hi.Less(b.bounds.Lo):
		return truth
	case !a.bounds.Lo.Less(b.bounds.Hi):
		return falsehood
	}
	return s.relate(s.spelled("<", "bvslt"), a, b)
}

func (s *script) atMost(a, b number) formula { return s.not(s.less(b, a)) }

func (s *script) equal(a, b number) formula {
	switch {
	case a.bounds.Meet(b.bounds).Empty():
		return falsehood
	case a.text == b.text:
		return truth
	}
	return s.relate("=", a, b)
}

// same reports whether two numbers stand for one word.
func (s *script) same(a, b number, bits int) formula {
	switch {
	case a.text != "" && a.text == b.text:
		return truth
	case s.bitVectors && (a.text != "" || b.text != ""):
		return s.formula("(= %s %s)", s.in(bits, a), s.in(bits, b))
	}
	return s.equal(s.wrap(s.sub(a, b), bits, true), small(0))
}

func (s *script) fits(n number, bits int, signed bool) formula {
	return s.inside(n, apint.Domain(bits, signed))
}

func (s *script) inside(n number, bounds apint.Interval) formula {
	return s.and(s.atMost(literal(bounds.Lo), n), s.atMost(n, literal(bounds.Hi)))
}

func (s *script) choose(condition formula, then, otherwise number) number {
	switch condition {
	case truth:
		return then
	case falsehood:
		return otherwise
	}
	if then.text != "" && then.text == otherwise.text && widthOf(then.bounds) == widthOf(otherwise.bounds) {
		return number{text: then.text, bounds: then.bounds.Join(otherwise.bounds)}
	}
	return s.apply("ite "+string(condition), then.bounds.Join(otherwise.bounds), then, otherwise)
}

func (s *script) bit(f formula) number {
	n := s.choose(f, small(1), small(0))
	n.isOne = f
	return n
}

// isSet reads a one-bit word.
func (s *script) isSet(n number) formula {
	if n.isOne != "" {
		return n.isOne
	}
	return s.equal(s.wrap(n, 1, false), small(1))
}
