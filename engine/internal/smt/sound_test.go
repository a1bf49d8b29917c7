package smt

import (
	"flag"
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
	seeds     = flag.Uint64("seeds", 2, "how many programs to generate")
)

// nearMisses returns claims that are close to true ones, and so often false on few inputs.
func nearMisses(s *claim.Set) *claim.Set {
	var misses []claim.Claim
	for _, c := range s.Claims {
		switch {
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

func TestNothingThatARunRefutesIsProved(t *testing.T) {
	tried := 0
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		text := gen.Program(seed, gen.Options{Bits: 4, Simple: true, Depth: 1 + int(seed%3/2)})
		a := checktest.Analyze(t, irtest.Func(t, text))
		misses := nearMisses(claim.Main(a))
		var refuted []claim.Claim
		for _, finding := range check.One(t.Context(), misses, interp.Inputs(a.F, 256, 1), interp.Options{Steps: 500}).Refuted() {
			refuted = append(refuted, *finding.Claim)
		}
		tried += len(refuted)
		for _, outcome := range prove(t, a, z3(t), refuted...) {
			if outcome.Verdict == Proved {
				t.Errorf("seed %d: it is proved that %s\n%s", seed, misses.Describe(outcome.Claim), text)
			}
		}
	}
	if tried == 0 {
		t.Error("no claim was false")
	}
}
