// Package apint provides exact integers and the ranges of fixed-width values.
//
// An Int has no width: arithmetic never wraps, so overflow arguments can be written as plain inequalities. Signed and
// Unsigned reduce an Int to a machine width. Values that fit in 128 bits never allocate.
package apint

import (
	"math/big"
	"math/bits"
	"strconv"
)

// Int is an immutable integer of any size. The zero value is 0. Compare with Eq or Cmp, not ==.
type Int struct {
	lo  uint64
	hi  int64
	big *big.Int // set exactly when the value does not fit in hi:lo; never modified
}

// New returns x.
func New(x int64) Int { return Int{lo: uint64(x), hi: x >> 63} }

// FromUint64 returns x.
func FromUint64(x uint64) Int { return Int{lo: x} }

// FromBig returns x, which the caller may go on modifying.
func FromBig(x *big.Int) Int { return adopt(new(big.Int).Set(x)) }

// adopt takes ownership of x.
func adopt(x *big.Int) Int {
	if x.IsInt64() {
		return New(x.Int64())
	}
	if x.BitLen() > 128 {
		return Int{big: x}
	}
	high := new(big.Int).Rsh(x, 64)
	if !high.IsInt64() {
		return Int{big: x}
	}
	low := new(big.Int).Lsh(high, 64)
	return Int{lo: low.Sub(x, low).Uint64(), hi: high.Int64()}
}

// Big returns x as a new big.Int.
func (x Int) Big() *big.Int {
	if x.big != nil {
		return new(big.Int).Set(x.big)
	}
	if x.small() {
		return big.NewInt(int64(x.lo))
	}
	z := big.NewInt(x.hi)
	return z.Lsh(z, 64).Add(z, new(big.Int).SetUint64(x.lo))
}

// view is Big without the copy; the result must not be modified.
func (x Int) view() *big.Int {
	if x.big != nil {
		return x.big
	}
	return x.Big()
}

func (x Int) small() bool { return x.hi == int64(x.lo)>>63 && x.big == nil }

// Int64 returns x and whether it fits.
func (x Int) Int64() (int64, bool) { return int64(x.lo), x.small() }

// Uint64 returns x and whether it fits.
func (x Int) Uint64() (uint64, bool) { return x.lo, x.hi == 0 && x.big == nil }

// Low64 returns x modulo 2^64.
func (x Int) Low64() uint64 {
	if x.big != nil {
		return x.Unsigned(64).lo
	}
	return x.lo
}

// Is reports whether x equals y.
func (x Int) Is(y int64) bool { return x.lo == uint64(y) && x.hi == y>>63 && x.big == nil }

// IsZero reports whether x is 0.
func (x Int) IsZero() bool { return x.lo == 0 && x.hi == 0 && x.big == nil }

// Sign returns -1, 0 or 1.
func (x Int) Sign() int {
	switch {
	case x.big != nil:
		return x.big.Sign()
	case x.hi < 0:
		return -1
	case x.hi == 0 && x.lo == 0:
		return 0
	}
	return 1
}

// Cmp returns -1, 0 or 1 as x is below, equal to or above y.
func (x Int) Cmp(y Int) int {
	switch {
	case x.big != nil && y.big != nil:
		return x.big.Cmp(y.big)
	case x.big != nil:
		return x.big.Sign()
	case y.big != nil:
		return -y.big.Sign()
	case x.hi < y.hi || x.hi == y.hi && x.lo < y.lo:
		return -1
	case x.hi == y.hi && x.lo == y.lo:
		return 0
	}
	return 1
}

// Eq reports whether x equals y.
func (x Int) Eq(y Int) bool { return x == y || x.big != nil && x.Cmp(y) == 0 }

// Less reports whether x is below y.
func (x Int) Less(y Int) bool {
	if x.big != y.big {
		return x.Cmp(y) < 0
	}
	return x.hi < y.hi || x.hi == y.hi && x.lo < y.lo
}

// Min returns the smaller of x and y.
func Min(x, y Int) Int {
	if y.Less(x) {
		return y
	}
	return x
}

// Max returns the larger of x and y.
func Max(x, y Int) Int {
	if x.Less(y) {
		return y
	}
	return x
}

// Add returns x + y.
func (x Int) Add(y Int) Int {
	lo, carry := bits.Add64(x.lo, y.lo, 0)
	hi := x.hi + y.hi + int64(carry)
	if x.big != nil || y.big != nil || (x.hi^hi)&(y.hi^hi) < 0 {
		return adopt(new(big.Int).Add(x.view(), y.view()))
	}
	return Int{lo: lo, hi: hi}
}

// Sub returns x - y.
func (x Int) Sub(y Int) Int {
	lo, borrow := bits.Sub64(x.lo, y.lo, 0)
	hi := x.hi - y.hi - int64(borrow)
	if x.big != nil || y.big != nil || (x.hi^y.hi)&(x.hi^hi) < 0 {
		return adopt(new(big.Int).Sub(x.view(), y.view()))
	}
	return Int{lo: lo, hi: hi}
}

// Plus returns x + y.
func (x Int) Plus(y int64) Int { return x.Add(New(y)) }

// Neg returns -x.
func (x Int) Neg() Int { return Int{}.Sub(x) }

// Abs returns the magnitude of x.
func (x Int) Abs() Int {
	if x.Sign() < 0 {
		return x.Neg()
	}
	return x
}

// magnitude returns |x| if that fits in 64 bits.
func (x Int) magnitude() (abs uint64, negative, ok bool) {
	if x.hi == -1 && x.lo != 0 {
		return -x.lo, true, true
	}
	return x.lo, false, x.hi == 0 && x.big == nil
}

func (x Int) negatedIf(negate bool) Int {
	if negate {
		return x.Neg()
	}
	return x
}

// Mul returns x * y.
func (x Int) Mul(y Int) Int {
	if x.small() && y.small() {
		a, b := int64(x.lo), int64(y.lo)
		hi, lo := bits.Mul64(x.lo, y.lo)
		return Int{lo: lo, hi: int64(hi) - a>>63&b - b>>63&a}
	}
	a, aNegative, aFits := x.magnitude()
	b, bNegative, bFits := y.magnitude()
	if hi, lo := bits.Mul64(a, b); aFits && bFits && int64(hi) >= 0 {
		return Int{lo: lo, hi: int64(hi)}.negatedIf(aNegative != bNegative)
	}
	return adopt(new(big.Int).Mul(x.view(), y.view()))
}

// AddMul returns x + k*y.
func (x Int) AddMul(k int64, y Int) Int {
	// Within these limits the result is below 2^127, so arithmetic modulo 2^128 is exact.
	if x.big != nil || y.big != nil || k != int64(int32(k)) || y.hi != int64(int32(y.hi)) || x.hi>>61 != x.hi>>63 {
		return x.Add(y.Mul(New(k)))
	}
	hi, lo := bits.Mul64(y.lo, uint64(k))
	lo, carry := bits.Add64(x.lo, lo, 0)
	return Int{lo: lo, hi: x.hi + int64(hi+carry) + y.hi*k + int64(y.lo)*(k>>63)}
}

// QuoRem divides by a non-zero y, rounding towards zero.
func (x Int) QuoRem(y Int) (quotient, remainder Int) {
	a, aNegative, aFits := x.magnitude()
	b, bNegative, bFits := y.magnitude()
	if aFits && bFits {
		return FromUint64(a / b).negatedIf(aNegative != bNegative), FromUint64(a % b).negatedIf(aNegative)
	}
	q, r := new(big.Int).QuoRem(x.view(), y.view(), new(big.Int))
	return adopt(q), adopt(r)
}

// Div divides by a non-zero y, rounding down.
func (x Int) Div(y Int) Int {
	q, r := x.QuoRem(y)
	if r.Sign()*y.Sign() < 0 {
		return q.Plus(-1)
	}
	return q
}

// CeilDiv divides by a non-zero y, rounding up.
func (x Int) CeilDiv(y Int) Int { return x.Neg().Div(y).Neg() }

// Sqrt returns the square root of x, which must not be negative, rounded down.
func (x Int) Sqrt() Int { return adopt(new(big.Int).Sqrt(x.view())) }

// Mod returns what Div leaves over; it has the sign of y.
func (x Int) Mod(y Int) Int {
	_, r := x.QuoRem(y)
	if r.Sign()*y.Sign() < 0 {
		return r.Add(y)
	}
	return r
}

// GCD returns the greatest common divisor of x and y, which is never negative.
func GCD(x, y Int) Int {
	for !y.IsZero() {
		_, r := x.QuoRem(y)
		x, y = y, r
	}
	return x.Abs()
}

// Inverse returns the unsigned number whose product with an odd x is 1 modulo 2^width.
func (x Int) Inverse(width int) Int {
	// An odd number is its own inverse in 3 bits, and each Newton step doubles the correct bits.
	inverse := x
	for correct := 3; correct < width; correct *= 2 {
		inverse = inverse.Mul(New(2).Sub(x.Mul(inverse)).Signed(width)).Signed(width)
	}
	return inverse.Unsigned(width)
}

// Append appends x in decimal.
func (x Int) Append(buf []byte) []byte {
	if x.small() {
		return strconv.AppendInt(buf, int64(x.lo), 10)
	}
	if u, ok := x.Uint64(); ok {
		return strconv.AppendUint(buf, u, 10)
	}
	return x.view().Append(buf, 10)
}

// String returns x in decimal.
func (x Int) String() string { return string(x.Append(nil)) }
