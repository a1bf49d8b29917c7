package apint

import (
	"math/big"
	"math/bits"
)

// Bitwise operations see a negative number as two's complement with endless leading ones.

// Pow2 returns 2^n.
func Pow2(n int) Int {
	switch {
	case n < 64:
		return Int{lo: 1 << n}
	case n < 127:
		return Int{hi: 1 << (n - 64)}
	}
	return Int{big: new(big.Int).Lsh(big.NewInt(1), uint(n))}
}

// MaxUnsigned returns the largest unsigned number of a width.
func MaxUnsigned(width int) Int {
	if width <= 64 {
		return Int{lo: 1<<width - 1}
	}
	return Pow2(width).Plus(-1)
}

// MaxSigned returns the largest signed number of a width.
func MaxSigned(width int) Int { return MaxUnsigned(width - 1) }

// MinSigned returns the smallest signed number of a width.
func MinSigned(width int) Int {
	if width <= 64 {
		return New(-1 << (width - 1))
	}
	return Pow2(width - 1).Neg()
}

// Unsigned returns the low bits of x read as an unsigned number.
func (x Int) Unsigned(width int) Int {
	if width <= 64 && x.big == nil {
		return Int{lo: x.lo & (1<<width - 1)}
	}
	if x.Sign() >= 0 && x.BitLen() <= width {
		return x
	}
	return x.And(MaxUnsigned(width))
}

// Signed returns the low bits of x read as a signed number.
func (x Int) Signed(width int) Int {
	if width <= 64 && x.big == nil {
		return New(int64(x.lo<<(64-width)) >> (64 - width))
	}
	if x.BitLen() < width {
		return x
	}
	u := x.Unsigned(width)
	if u.BitLen() == width {
		return u.Sub(Pow2(width))
	}
	return u
}

// Wrap is Signed or Unsigned.
func (x Int) Wrap(width int, signed bool) Int {
	if signed {
		return x.Signed(width)
	}
	return x.Unsigned(width)
}

// Fits reports whether x is a signed or an unsigned number of a width.
func (x Int) Fits(width int, signed bool) bool { return x.Wrap(width, signed).Eq(x) }

// Not returns x with every bit flipped.
func (x Int) Not() Int { return New(-1).Sub(x) }

// And returns x & y.
func (x Int) And(y Int) Int {
	if x.big != nil || y.big != nil {
		return adopt(new(big.Int).And(x.view(), y.view()))
	}
	return Int{lo: x.lo & y.lo, hi: x.hi & y.hi}
}

// Or returns x | y.
func (x Int) Or(y Int) Int { return x.Not().And(y.Not()).Not() }

// Xor returns x ^ y.
func (x Int) Xor(y Int) Int { return x.Or(y).Sub(x.And(y)) }

// Shl returns x * 2^n.
func (x Int) Shl(n int) Int {
	if n < 64 && x.big == nil && x.hi>>(63-n) == x.hi>>63 {
		return Int{lo: x.lo << n, hi: x.hi<<n | int64(x.lo>>(64-n))}
	}
	return x.Mul(Pow2(n))
}

// Shr returns x / 2^n, rounded down.
func (x Int) Shr(n int) Int {
	switch {
	case x.big != nil:
		return adopt(new(big.Int).Rsh(x.big, uint(n)))
	case n >= 64:
		return New(x.hi >> (n - 64))
	}
	return Int{lo: x.lo>>n | uint64(x.hi)<<(64-n), hi: x.hi >> n}
}

// BitLen returns the number of bits in the magnitude of x.
func (x Int) BitLen() int {
	if x.Sign() < 0 {
		x = x.Neg()
	}
	switch {
	case x.big != nil:
		return x.big.BitLen()
	case x.hi != 0:
		return 64 + bits.Len64(uint64(x.hi))
	}
	return bits.Len64(x.lo)
}

// TrailingZeros counts the zeros at the bottom of the low bits of x.
func (x Int) TrailingZeros(width int) int {
	switch {
	case x.big != nil:
		return min(width, int(x.big.TrailingZeroBits()))
	case x.lo != 0:
		return min(width, bits.TrailingZeros64(x.lo))
	case x.hi != 0:
		return min(width, 64+bits.TrailingZeros64(uint64(x.hi)))
	}
	return width
}

// LeadingZeros counts the zeros at the top of the low bits of x.
func (x Int) LeadingZeros(width int) int { return width - x.Unsigned(width).BitLen() }

// OnesCount counts the ones among the low bits of x.
func (x Int) OnesCount(width int) int {
	u := x.Unsigned(width)
	if u.big == nil {
		return bits.OnesCount64(u.lo) + bits.OnesCount64(uint64(u.hi))
	}
	count := 0
	for _, word := range u.big.Bits() {
		count += bits.OnesCount(uint(word))
	}
	return count
}

// Log2 returns n if x is 2^n.
func (x Int) Log2() (n int, ok bool) {
	n = x.BitLen() - 1
	return n, x.Sign() > 0 && x.TrailingZeros(n) == n
}
