package apint

import (
	"math/big"
	"testing"
)

// edges returns numbers around every boundary of the representation.
func edges() []*big.Int {
	var all []*big.Int
	for _, power := range []uint{0, 3, 31, 63, 64, 65, 95, 125, 126, 127, 128, 200} {
		for delta := int64(-1); delta <= 1; delta++ {
			x := new(big.Int).Lsh(big.NewInt(1), power)
			x.Add(x, big.NewInt(delta))
			all = append(all, x, new(big.Int).Neg(x))
		}
	}
	return all
}

func expect(t *testing.T, what string, got Int, want *big.Int, operands ...any) {
	t.Helper()
	if got.String() != want.String() || !got.Eq(FromBig(want)) {
		t.Fatalf("%s%v = %v, want %v", what, operands, got, want)
	}
}

func TestArithmeticMatchesBig(t *testing.T) {
	for _, a := range edges() {
		for _, b := range edges() {
			x, y := FromBig(a), FromBig(b)
			expect(t, "add", x.Add(y), new(big.Int).Add(a, b), a, b)
			expect(t, "sub", x.Sub(y), new(big.Int).Sub(a, b), a, b)
			expect(t, "mul", x.Mul(y), new(big.Int).Mul(a, b), a, b)
			for _, k := range []int64{0, 1, -1, 7, 1<<31 - 1, -1 << 31, 1 << 31, -1 << 63} {
				expect(t, "addmul", x.AddMul(k, y), new(big.Int).Add(a, new(big.Int).Mul(big.NewInt(k), b)), a, k, b)
			}
			expect(t, "and", x.And(y), new(big.Int).And(a, b), a, b)
			expect(t, "or", x.Or(y), new(big.Int).Or(a, b), a, b)
			expect(t, "xor", x.Xor(y), new(big.Int).Xor(a, b), a, b)
			expect(t, "gcd", GCD(x, y), new(big.Int).GCD(nil, nil, a, b), a, b)
			if x.Cmp(y) != a.Cmp(b) {
				t.Fatalf("cmp(%v, %v) = %d", a, b, x.Cmp(y))
			}
			if b.Sign() > 0 {
				expect(t, "div", x.Div(y), new(big.Int).Div(a, b), a, b)
				expect(t, "div", x.Neg().Div(y.Neg()), new(big.Int).Div(a, b), a, b)
				expect(t, "mod", x.Mod(y), new(big.Int).Mod(a, b), a, b)
			}
		}
	}
}

func TestWidthsMatchBig(t *testing.T) {
	for _, a := range edges() {
		for _, width := range []int{1, 8, 63, 64, 65, 127, 128, 129, 256} {
			x, modulus := FromBig(a), new(big.Int).Lsh(big.NewInt(1), uint(width))
			unsigned := new(big.Int).Mod(a, modulus)
			signed := new(big.Int).Set(unsigned)
			if unsigned.Bit(width-1) == 1 {
				signed.Sub(signed, modulus)
			}
			expect(t, "unsigned", x.Unsigned(width), unsigned, a, width)
			expect(t, "signed", x.Signed(width), signed, a, width)
			expect(t, "shl", x.Shl(width), new(big.Int).Lsh(a, uint(width)), a, width)
			expect(t, "shr", x.Shr(width), new(big.Int).Rsh(a, uint(width)), a, width)
			if x.BitLen() != a.BitLen() {
				t.Fatalf("BitLen(%v) = %d", a, x.BitLen())
			}
			if a.Bit(0) == 1 {
				expect(t, "inverse", x.Inverse(width).Mul(x).Unsigned(width), big.NewInt(1), a, width)
			}
		}
	}
}

func TestRangesOnThreeBits(t *testing.T) {
	const width, values = 3, 8
	var ranges []Range
	for lo := range int64(values) {
		for length := int64(1); length < values; length++ {
			r := HalfOpen(New(lo), New(lo+length), width)
			for k := range length {
				if !r.Has(New(lo+k), width) {
					t.Fatalf("[%d, %d) gives %v, which lacks %d", lo, lo+length, r, lo+k)
				}
			}
			ranges = append(ranges, r)
		}
	}
	for _, a := range ranges {
		for _, b := range ranges {
			meet, shared := a.Meet(b, width), false
			for k := range int64(values) {
				shared = shared || a.Has(New(k), width) && b.Has(New(k), width)
			}
			for k := range int64(values) {
				x := New(k)
				if both := a.Has(x, width) && b.Has(x, width); shared && meet.Has(x, width) != both {
					t.Fatalf("%v meet %v = %v, wrong about %d", a, b, meet, k)
				}
				if a.Has(x, width) && !x.Eq(b.U.Lo) && !a.Without(b.U.Lo, width).Has(x, width) {
					t.Fatalf("%v without %v loses %d", a, b.U.Lo, k)
				}
			}
		}
	}
}
