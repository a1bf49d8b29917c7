package lsr

import (
	"math/rand/v2"
	"testing"
)

func TestFormsAreModularArithmetic(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for _, bits := range []int{3, 8, 64} {
		var s sums
		s.reset()
		atoms := [...]int64{0, random.Int64(), random.Int64(), random.Int64()}
		value := func(f form) int64 {
			total := f.constant
			for _, t := range s.terms(f) {
				total += t.factor * atoms[t.atom]
			}
			return wrap(total, bits)
		}
		forms := []form{constant(1), s.single(1), s.single(2), s.single(3)}
		for range 5000 {
			a, b, k := forms[random.IntN(len(forms))], forms[random.IntN(len(forms))], random.Int64N(9)-4
			sum := s.combine(a, k, b, bits)
			if value(sum) != wrap(value(a)+k*value(b), bits) || s.combine(sum, -k, b, bits) != a {
				t.Fatalf("in %d bits, %v + %d*%v is not %v", bits, a, k, b, sum)
			}
			if ratio := s.ratio(a, b, bits); ratio != 0 && wrap(ratio*value(b), bits) != value(a) {
				t.Fatalf("in %d bits, %v is not %d times %v", bits, a, ratio, b)
			}
			forms = append(forms, sum)
		}
	}
}

func TestAFormWithTooManyTermsStaysInvalid(t *testing.T) {
	var s sums
	s.reset()
	var total form
	for a := range atomID(maxTerms + 1) {
		if !total.valid() {
			t.Fatalf("%d terms are within the limit", a)
		}
		total = s.combine(total, 1, s.single(a+1), 64)
	}
	if total.valid() || s.combine(total, -1, total, 64).valid() || s.ratio(total, total, 64) != 0 {
		t.Error("a form beyond the limit was used")
	}
}
