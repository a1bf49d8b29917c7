package smt

import (
	"flag"
	"slices"
	"testing"

	"scevscript/engine/internal/check"
	"scevscript/engine/internal/check/checktest"
	"scevscript/engine/internal/claim"
	"scevscript/engine/internal/gen"
	"scevscript/engine/internal/interp"
	"scevscript/engine/internal/irtext/irtest"
	"scevscript/engine/internal/scev"
)

var (
	firstSeed = flag.Uint64("first", 0, "the first seed of the generated programs")
	seeds     = flag.Uint64("seeds", 80, "how many programs to generate")
)

// nearMisses returns claims that are close to true ones, and so often false on few inputs.
func nearMisses(s *claim.Set) *claim.Set {
	var misses []claim.Claim
	for _, c := range s.Claims {
		switch {
		case c.Kind == claim.Descent:
			steeper := *c.Descent
			steeper.Plus = steeper.Plus.Plus(-1)
			c.Descent = &steeper
		case c.Kind == claim.NoWrap && c.Flags == scev.NSW:
			c.Flags = scev.NUW
		case c.Kind == claim.NoWrap:
			c.Flags = scev.NSW
		case len(c.Given) > 0:
			c.Given = c.Given[1:]
		case c.Kind == claim.Maximum:
			c.Expr = s.X.Plus(c.Expr, -1)
		case s.X.IsPointer(c.Expr) || s.X.Bits(c.Expr) == 1:
			continue
		default:
			c.Expr = s.X.ZExt(s.X.Trunc(c.Expr, s.X.Bits(c.Expr)-1), s.X.Bits(c.Expr))
		}
		misses = append(misses, c)
	}
	return s.With(misses...)
}

// rarest returns the claims that the fewest inputs refute, which a faulty model is the likeliest to prove.
func rarest(t *testing.T, misses *claim.Set, most int) []claim.Claim {
	inputs, refutations := interp.Inputs(misses.F, 256, 1), make([]int, len(misses.Claims))
	for some := range slices.Chunk(inputs, 16) {
		for i, finding := range check.One(t.Context(), misses, some, interp.Options{Steps: 500, Stubs: true}).Findings {
			if finding.Seen != "" {
				refutations[i]++
			}
		}
	}
	var found []claim.Claim
	for times := 1; times <= len(inputs); times++ {
		for i, n := range refutations {
			if n == times && len(found) < most {
				found = append(found, misses.Claims[i])
			}
		}
	}
	return found
}

func TestNothingThatARunRefutesIsProved(t *testing.T) {
	kinds, programs := map[claim.Kind]int{}, 0
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		text := gen.Program(seed, gen.Options{Bits: 3 + int(seed%2), Simple: true, Depth: 1 + int(seed%8/7), Rare: seed%3 == 0})
		a := checktest.Analyze(t, irtest.Func(t, text))
		misses := nearMisses(claim.Main(a))
		refuted := rarest(t, misses, 2)
		programs += min(len(refuted), 1)
		for _, outcome := range prove(t, a, z3(t), refuted...) {
			if kinds[outcome.Claim.Kind]++; outcome.Verdict == Proved {
				t.Errorf("seed %d: it is proved that %s\n%s", seed, misses.Describe(outcome.Claim), text)
			}
		}
	}
	if t.Log(programs, "programs had false claims, of the kinds", kinds); programs < int(*seeds)/5 {
		t.Errorf("only %d of %d programs had a false claim", programs, *seeds)
	}
}
