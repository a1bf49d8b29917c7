package smt

import (
	"fmt"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/ir"
)

// Operations on machine words that both instructions and expressions need.

func (s *script) compare(p ir.Predicate, a, b number, bits int) formula {
	switch {
	case p == ir.EQ:
		return s.same(a, b, bits)
	case p.IsGreater() && p.IsStrict():
		return s.compare(p.Swapped(), b, a, bits)
	case p.IsStrict():
		return s.less(s.wrap(a, bits, p.IsSigned()), s.wrap(b, bits, p.IsSigned()))
	}
	return s.not(s.compare(p.Inverse(), a, b, bits))
}

// extreme returns the smaller or the larger word.
func (s *script) extreme(a, b number, bits int, signed, larger bool) number {
	a, b = s.wrap(a, bits, signed), s.wrap(b, bits, signed)
	if larger {
		return s.choose(s.less(a, b), b, a)
	}
	return s.choose(s.less(a, b), a, b)
}

// shifted returns n * 2^by, or if right, n / 2^by rounded down. An unsigned by above bits counts as bits.
func (s *script) shifted(n, by number, bits int, right bool) number {
	at := func(places int) number {
		if right {
			return s.div(n, literal(apint.Pow2(places)))
		}
		return s.mul(n, literal(apint.Pow2(places)))
	}
	result := at(bits)
	if s.linear && by.text != "" {
		return s.abstract(fmt.Sprint("a shift ", bits, right), result.bounds.Join(n.bounds), n, by)
	}
	for places := range bits {
		if is := s.equal(by, small(places)); is != falsehood {
			result = s.choose(is, at(places), result)
		}
	}
	return result
}

// bitwise computes and, or or xor.
func (s *script) bitwise(op ir.Op, a, b number, bits int) number {
	if bits == 1 {
		x, y := s.isSet(a), s.isSet(b)
		return s.bit(map[ir.Op]formula{ir.OpAnd: s.and(x, y), ir.OpOr: s.or(x, y), ir.OpXor: s.either(x, s.not(y), y)}[op])
	}
	if s.bitVectors {
		return s.fromBits(fmt.Sprintf("(bv%v %s %s)", op, s.in(bits, a), s.in(bits, b)), bits, true)
	}
	if mask, ok := b.constant(); ok && op == ir.OpXor && mask.Signed(bits).Is(-1) {
		return s.sub(small(-1), a)
	}
	shared := s.sharedBits(a, b, bits) // a + b counts the shared bits twice
	switch op {
	case ir.OpAnd:
		return shared
	case ir.OpOr:
		return s.sub(s.add(a, b), shared)
	default:
		return s.sub(s.add(a, b), s.mul(shared, small(2)))
	}
}

// sharedBits is a & b among the integers: exact for a constant mask, and otherwise only bounded.
func (s *script) sharedBits(a, b number, bits int) number {
	if _, ok := a.constant(); ok {
		a, b = b, a
	}
	mask, ok := b.constant()
	if !ok {
		n := s.applied("a bitwise and", bits, false, s.wordArgument(a, bits, false), s.wordArgument(b, bits, false))
		entry, _ := entryOf(n.text)
		s.loose[entry], s.abstracted = true, true
		return s.extreme(n, s.extreme(a, b, bits, false, false), bits, false, false)
	}
	result := small(0)
	for mask = mask.Unsigned(bits); !mask.IsZero(); {
		low := mask.TrailingZeros(bits)
		high := mask.Add(apint.Pow2(low)).TrailingZeros(bits)
		run := s.wrap(a, high, false)
		if low > 0 {
			run = s.sub(run, s.wrap(a, low, false))
		}
		result, mask = s.add(result, run), mask.Shr(high).Shl(high)
	}
	return s.within(result, apint.Domain(bits, false))
}

func (s *script) leadingZeros(n number, bits int) number {
	n = s.wrap(n, bits, false)
	result := small(0)
	for zeros := 1; zeros <= bits; zeros++ {
		result = s.choose(s.less(n, literal(apint.Pow2(bits-zeros))), small(zeros), result)
	}
	return result
}

func (s *script) squareRoot(n number, bits int) number {
	n = s.wrap(n, bits, false)
	root := small(0)
	for bit := (bits+1)/2 - 1; bit >= 0; bit-- {
		tried := s.add(root, literal(apint.Pow2(bit)))
		root = s.choose(s.atMost(s.mul(tried, tried), n), tried, root)
	}
	return root
}

func (s *script) trailingZeros(n number, bits int) number {
	result := small(0)
	for zeros := 1; zeros <= bits; zeros++ {
		result = s.choose(s.same(n, small(0), zeros), small(zeros), result)
	}
	return result
}

func (s *script) ones(n number, bits int) number {
	result := small(0)
	for i := range bits {
		result = s.add(result, s.wrap(s.div(n, literal(apint.Pow2(i))), 1, false))
	}
	return result
}

// endlessBits stands in for the width of an unbounded iteration count. Among the integers it is never asserted, and
// only steers simplifications, which it cannot mislead because no word is nearly so wide.
const endlessBits = 16 * maxBits

// counter returns any number of iterations. As a bit-vector it keeps the count modulo 2^bits, under a top bit that
// sticks once that has wrapped. No narrower word can tell this from the true count, in a comparison or in a product.
func (s *script) counter(bits int, meaning string) number {
	if s.bitVectors {
		return s.unknown(bits+1, false, meaning)
	}
	name := s.declare("Int", meaning)
	s.entries[len(s.entries)-1] += fmt.Sprintf("\n(assert (<= 0 %s))", name)
	return number{text: name, bounds: apint.Domain(endlessBits, false)}
}

func (s *script) successor(k number, bits int) number {
	next := s.add(k, small(1))
	if !s.bitVectors {
		return next
	}
	wrapped := s.bit(s.not(s.fits(next, bits, false)))
	return s.fromBits(fmt.Sprintf("(concat %s %s)", s.in(1, wrapped), s.in(bits, next)), bits+1, false)
}
