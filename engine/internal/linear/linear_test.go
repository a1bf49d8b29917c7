package linear

import (
	"math/rand/v2"
	"testing"

	"scevscript/engine/internal/apint"
)

// TestLeastAgainstEveryPoint compares the bound with the true minimum, on random systems small enough to enumerate.
func TestLeastAgainstEveryPoint(t *testing.T) {
	const vars, reach, enough, rounds = 3, 4, 1000, 2000
	rng, exact := rand.New(rand.NewPCG(1, 2)), 0
	for range rounds {
		var s System
		var xs []Form
		for range vars {
			xs = append(xs, s.NewVar(apint.Interval{Lo: apint.New(-reach), Hi: apint.New(reach)}))
		}
		random := func() Form {
			f := Constant(apint.New(rng.Int64N(9) - 4))
			for _, x := range xs {
				f = f.Plus(x.Times(rng.Int64N(7) - 3))
			}
			return f
		}
		m := s.Mark()
		s.Assume(xs[0].Offset(-reach))
		s.Undo(m)
		var facts []fact
		for range rng.IntN(5) {
			f := fact{random(), rng.IntN(4) == 0}
			if facts = append(facts, f); f.zero {
				s.AssumeEqual(f.Form, Form{})
			} else {
				s.Assume(f.Form)
			}
		}
		goal, truth := random(), apint.New(enough)
		for code := range (2*reach + 1) * (2*reach + 1) * (2*reach + 1) {
			point, solves := make([]apint.Interval, vars), true
			for i := range point {
				point[i], code = apint.Point(apint.New(int64(code%(2*reach+1)-reach))), code/(2*reach+1)
			}
			for _, f := range facts {
				sign := f.within(point).Lo.Sign()
				solves = solves && (sign == 0 || sign > 0 && !f.zero)
			}
			if solves {
				truth = apint.Min(truth, goal.within(point).Lo)
			}
		}
		least, _ := s.Least(goal, apint.New(enough))
		if truth.Less(least) {
			t.Fatalf("%v is at least %v under %v, but a solution gives %v", goal, least, facts, truth)
		}
		if truth.Eq(least) {
			exact++
		}
	}
	if exact < rounds/2 {
		t.Errorf("only %d of %d bounds are exact", exact, rounds)
	}
}

func TestHugeFactorsProveNothing(t *testing.T) {
	var s System
	x := s.NewVar(apint.Interval{Hi: apint.New(9)})
	huge := x.Times(maxFactor).Times(maxFactor)
	s.Assume(huge.Offset(-1))
	if _, ok := s.Least(huge, apint.New(1)); ok {
		t.Error("a form that overflowed has a bound")
	}
	if least, _ := s.Least(x, apint.New(5)); !least.IsZero() {
		t.Errorf("a fact that overflowed raised the bound to %v", least)
	}
}
