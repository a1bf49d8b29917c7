package interp

import (
	"math/bits"
	"math/rand/v2"
	"slices"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/ir"
)

// Inputs returns up to limit argument lists for f, in the form that Run takes. If f has no more than that, it returns
// them all. Otherwise it draws small numbers, numbers next to the ends of their types, to f's own constants and to
// each other, and a few at random, since loops go wrong at such edges.
func Inputs(f *ir.Func, limit int, seed uint64) [][]apint.Int {
	total := 0
	for _, p := range f.Params() {
		if total += f.Type(p).Bits(); !f.Type(p).IsInt() {
			total += bits.UintSize
		}
	}
	if total < bits.Len(uint(limit)) {
		return allInputs(f, total)
	}
	s := NewSampler(f, rand.New(rand.NewPCG(seed, 0)))
	inputs := make([][]apint.Int, limit)
	for i := range inputs {
		s.tame = i%3 == 0
		for _, p := range f.Params() {
			inputs[i] = append(inputs[i], s.Draw(f.Module.Types.Scalar(f.Type(p)), inputs[i]))
		}
	}
	return inputs
}

func allInputs(f *ir.Func, totalBits int) [][]apint.Int {
	inputs := make([][]apint.Int, 1<<totalBits)
	for i := range inputs {
		rest := apint.New(int64(i))
		for _, p := range f.Params() {
			inputs[i] = append(inputs[i], rest.Signed(f.Type(p).Bits()))
			rest = rest.Shr(f.Type(p).Bits())
		}
	}
	return inputs
}

func constantsOf(f *ir.Func) []apint.Int {
	constants := []apint.Int{{}}
	for v := range f.AllInstrs() {
		for _, arg := range f.Args(v) {
			if n, ok := f.Int(arg); ok {
				constants = append(constants, n)
			}
		}
	}
	slices.SortFunc(constants, apint.Int.Cmp)
	return slices.CompactFunc(constants, apint.Int.Eq)
}

// A Sampler draws the numbers that Inputs is made of.
type Sampler struct {
	rng       *rand.Rand
	constants []apint.Int
	tame      bool // draw only what an ordinary caller would pass
}

// NewSampler returns a sampler for f.
func NewSampler(f *ir.Func, rng *rand.Rand) *Sampler {
	return &Sampler{rng: rng, constants: constantsOf(f)}
}

func (s *Sampler) between(lo, hi int) int64 { return int64(lo + s.rng.IntN(hi-lo+1)) }

// Constant returns one of the function's own integers.
func (s *Sampler) Constant() apint.Int { return s.constants[s.rng.IntN(len(s.constants))] }

// Draw returns a value of a scalar type, which may be close to an earlier one.
func (s *Sampler) Draw(t ir.Type, earlier []apint.Int) apint.Int {
	switch {
	case t.IsFloat():
		return FloatBits(float64(s.between(-8, 40))/2, t.Bits())
	case !t.IsInt(): // mostly ascending, as the two ends of a range are, and a multiple of most element sizes
		return apint.New(48 * (s.between(0, 3) + 2*int64(len(earlier))))
	case s.tame:
		return apint.New(s.between(0, 12)).Signed(t.Bits())
	}
	var n apint.Int
	switch kind := s.rng.IntN(10); {
	case kind < 3:
		n = apint.New(s.between(-4, 9))
	case kind < 5:
		n = apint.MaxSigned(t.Bits()).Plus(s.between(-3, 4))
	case kind < 6:
		n = s.Constant().Plus(s.between(-1, 1))
	case kind < 8 && len(earlier) > 0:
		n = earlier[s.rng.IntN(len(earlier))].Plus(s.between(-9, 9))
	case kind < 9:
		n = apint.New(s.between(-128, 300))
	default:
		n = apint.FromUint64(s.rng.Uint64())
	}
	return n.Signed(t.Bits())
}
