package poly

import (
	"testing"

	"scevscript/engine/internal/apint"
)

func TestDefinedKeepsValues(t *testing.T) {
	atoms := [2]*Atom{typed(1, "n", 4, false), typed(2, "k", 4, true)}
	n, k := atoms[0].Poly(), atoms[1].Poly()
	for want, p := range map[string]Poly{
		"floor(k/n) if n > 0":                        Floor(k, n),
		"floor(n/k) if k > 0":                        Floor(n, Positive(k)),
		"floor(n/k) if abs(k) > 0":                   Floor(n, k),
		"floor(k/(n + 1))":                           Floor(k, n.Plus(1)),
		"bits(max(n - 1, 0))":                        BitLength(n.Plus(-1)),
		"bits(k) if k >= 2":                          branch(BitLength(k), Poly{}, k.Plus(-2)),
		"4 - trailing_zeros(n) if n > 0":             Int(4).Sub(TrailingZeros(n, 4)),
		"trailing_zeros(k) if mod(k, 16) > 0 else 4": TrailingZeros(k, 4),
		"min(bits(n), trailing_zeros(n)) if n > 0":   choose(minimum, BitLength(n), TrailingZeros(n, 4)),
		"ones(mod(k, 16))":                           OnesCount(k, 4),
	} {
		defined := Facts{}.Defined(p)
		if got := (Sum{{Value: defined}}).Format(name); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
		for i := range int64(256) {
			env := func(a *Atom) (apint.Int, bool) {
				if a.Is(atoms[0]) {
					return apint.New(i % 16), true
				}
				return apint.New(i/16 - 8), true
			}
			before, _ := p.Eval(env)
			if after, ok := defined.Eval(env); !ok || !after.Eq(before) {
				t.Fatalf("%s is %v for n = %d and k = %d, and was %v", want, after, i%16, i/16-8, before)
			}
		}
	}
}
