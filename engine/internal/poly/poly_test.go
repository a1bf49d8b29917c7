package poly

import (
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"scevscript/engine/internal/apint"
)

// box is the largest magnitude of any variable in the random tests.
const box = 4

var (
	i, j, k = named(0, "i"), named(1, "j"), named(2, "k")
	m, n    = named(3, "m"), named(4, "n")
)

func named(rank uint64, name string) *Atom { return Variable(rank, Span{}, name) }

func name(a *Atom) string { return a.Ref.(string) }

// upTo says that lo <= v < hi.
func upTo(v *Atom, lo, hi Poly) Facts { return Facts{AtLeast(v.Poly(), lo), Below(v.Poly(), hi)} }

func all(parts ...Facts) (f Facts) {
	for _, part := range parts {
		f = f.With(part...)
	}
	return f
}

func TestClosedForms(t *testing.T) {
	I, J, M, N, zero := i.Poly(), j.Poly(), m.Poly(), n.Poly(), Poly{}
	tile := I.Scale(apint.New(64))
	for _, c := range []struct {
		facts        Facts
		vars         []*Atom
		want, growth string
	}{
		{upTo(i, zero, N), []*Atom{i}, "n if n > 0", "O(n)"},
		{upTo(i, M, N), []*Atom{i}, "n - m if n > m", "O(n - m)"},
		{all(upTo(i, zero, N), upTo(j, zero, I)), []*Atom{i, j}, "n*(n - 1)/2 if n >= 2", "O(n^2)"},
		{all(upTo(i, zero, N), upTo(j, zero, I), upTo(k, zero, J)), []*Atom{i, j, k}, "n*(n - 1)*(n - 2)/6 if n >= 3", "O(n^3)"},
		{all(upTo(i, Int(1), N.Plus(-1)), upTo(j, Int(1), N.Plus(-1))), []*Atom{i, j}, "(n - 2)^2 if n >= 3", "O(n^2)"},
		{all(upTo(i, zero, N), upTo(j, zero, I.Mul(I).Plus(1))), []*Atom{i, j}, "n*(2*n^2 - 3*n + 7)/6 if n > 0", "O(n^3)"},
		{all(upTo(i, zero, N), upTo(i, zero, M)), []*Atom{i}, "min(m, n) if n > 0 and m > 0", "O(min(m, n))"},
		{all(upTo(i, zero, N), Equal(Facts{}.Wrap(I, 1, false), zero)), []*Atom{i}, "ceil(n/2) if n > 0", "O(n)"},
		{all(upTo(i, zero, N), upTo(j, zero, N), Facts{Differ(I, J)}), []*Atom{i, j}, "n*(n - 1) if n >= 2", "O(n^2)"},
		{all(upTo(i, zero, N), upTo(j, zero, BitLength(N))), []*Atom{i, j}, "n*bits(n) if bits(n) > 0 and n > 0", "O(n*log(n))"},
		{all(Facts{AtLeast(I, zero), Below(tile, N)}, upTo(j, zero, Facts{}.Min(tile.Plus(64), N).Sub(tile))), []*Atom{i, j}, "n if n > 0", "O(n)"},
	} {
		sum, ok := c.facts.Count(c.vars)
		if got, growth := sum.Format(name), sum.Growth(name); !ok || got != c.want || growth != c.growth {
			t.Errorf("%s: got %s, %s, %v; want %s, %s", c.facts.Format(name), got, growth, ok, c.want, c.growth)
		}
	}
}

func TestUnboundedSetHasNoCount(t *testing.T) {
	if sum, ok := (Facts{AtLeast(i.Poly(), n.Poly())}).Count([]*Atom{i}); ok {
		t.Errorf("got %s", sum.Format(name))
	}
}

// A sample is a random polynomial with a plain Go function that computes it.
type sample struct {
	Poly
	value func(point) int64
}

type point map[*Atom]int64

func (p point) env(a *Atom) (apint.Int, bool) { x, ok := p[a]; return apint.New(x), ok }

// each calls visit with vars set to every value in the box.
func (p point) each(vars []*Atom, visit func()) {
	if len(vars) == 0 {
		visit()
		return
	}
	for x := int64(-box); x <= box; x++ {
		p[vars[0]] = x
		p.each(vars[1:], visit)
	}
}

func randomSample(r *rand.Rand, depth int) sample {
	if depth == 0 {
		v, c, d := []*Atom{i, j, n}[r.IntN(3)], []int64{1, 1, 1, -1, -1, 2, 0}[r.IntN(7)], r.Int64N(5)-2
		return sample{v.Poly().Scale(apint.New(c)).Plus(d), func(p point) int64 { return c*p[v] + d }}
	}
	a, b := randomSample(r, depth-1), randomSample(r, r.IntN(depth))
	switch d := r.Int64N(3) + 2; r.IntN(16) {
	case 0:
		return sample{a.Mul(b.Poly), func(p point) int64 { return a.value(p) * b.value(p) }}
	case 1:
		return sample{Facts{}.Max(a.Poly, b.Poly), func(p point) int64 { return max(a.value(p), b.value(p)) }}
	case 2:
		return sample{Facts{}.Min(a.Poly, b.Poly), func(p point) int64 { return min(a.value(p), b.value(p)) }}
	case 3:
		return sample{Floor(a.Poly, Int(d)), func(p point) int64 { x := a.value(p); return (x - (x%d+d)%d) / d }}
	case 4:
		return sample{Facts{}.Wrap(a.Poly, 2, false), func(p point) int64 { return a.value(p) & 3 }}
	case 5:
		return sample{Facts{}.Wrap(a.Poly, 3, true), func(p point) int64 { return a.value(p) << 61 >> 61 }}
	case 7:
		return sample{Positive(a.Poly), func(p point) int64 { return max(a.value(p), 0) }}
	case 8:
		c := randomSample(r, 0)
		tests := []Facts{{AtLeast(c.Poly, Poly{})}, Equal(c.Poly, Poly{}), {Differ(c.Poly, Poly{})}}
		return sample{Facts{}.If(tests[d-2], a.Poly, b.Poly), func(p point) int64 {
			if x := c.value(p); []bool{x >= 0, x == 0, x != 0}[d-2] {
				return a.value(p)
			}
			return b.value(p)
		}}
	case 9:
		return sample{Sqrt(a.Poly).Add(Digits(b.Poly, 3)), func(p point) int64 {
			digits := strings.TrimLeft(strconv.FormatInt(max(b.value(p), 0), 3), "0")
			return int64(math.Sqrt(float64(max(a.value(p), 0)))) + int64(len(digits))
		}}
	case 6:
		return sample{Binomial(a.Poly, 2), func(p point) int64 { return a.value(p) * (a.value(p) - 1) / 2 }}
	}
	return sample{a.Add(b.Poly), func(p point) int64 { return a.value(p) + b.value(p) }}
}

// randomFacts confines i and j to the box, and returns a plain test of the same facts.
func randomFacts(r *rand.Rand) (Facts, func(point) bool) {
	f := all(upTo(i, Poly{}, Int(box+1)), upTo(j, Poly{}, Int(box+1)))
	holds := func(p point) bool { return p[i] >= 0 && p[j] >= 0 }
	for range 1 + r.IntN(3) {
		s, earlier := randomSample(r, r.IntN(3)), holds
		if r.IntN(5) == 0 {
			f, holds = f.With(Differ(s.Poly, Poly{})), func(p point) bool { return earlier(p) && s.value(p) != 0 }
		} else {
			f, holds = f.With(AtLeast(s.Poly, Poly{})), func(p point) bool { return earlier(p) && s.value(p) >= 0 }
		}
	}
	return f, holds
}

func TestCountsMatchEnumeration(t *testing.T) {
	const trials = 600
	r, solved, vars := rand.New(rand.NewPCG(1, 1)), 0, []*Atom{i, j}
	for range trials {
		f, holds := randomFacts(r)
		exact, isExact := f.Count(vars)
		bound, isBounded := f.Box(vars)
		if isExact {
			solved++
		}
		p := point{}
		p.each([]*Atom{n}, func() {
			var want int64
			p.each(vars, func() {
				if holds(p) {
					want++
				}
			})
			env := point{n: p[n]}.env
			if got, ok := exact.Eval(env); isExact && (!ok || !got.Is(want)) {
				t.Fatalf("%s: %s is %v at n = %d, want %d", f.Format(name), exact.Format(name), got, p[n], want)
			}
			if got, ok := bound.Eval(env); isBounded && (!ok || got.Less(apint.New(want))) {
				t.Fatalf("%s: bound %s is %v at n = %d, below %d", f.Format(name), bound.Format(name), got, p[n], want)
			}
		})
	}
	if solved < trials*6/10 {
		t.Errorf("only %d of %d sets were counted", solved, trials)
	}
}

func TestBoundsHoldAtEveryPoint(t *testing.T) {
	const trials = 600
	r, tight, vars := rand.New(rand.NewPCG(2, 2)), 0, []*Atom{i, j}
	for range trials {
		f, holds := randomFacts(r)
		goal := randomSample(r, r.IntN(3))
		span := f.Range(goal.Poly)
		limit, bounded := f.Greatest(goal.Poly, vars)
		if bounded && limit.Tight {
			tight++
		}
		p := point{}
		p.each([]*Atom{n}, func() {
			top, _ := limit.Eval(point{n: p[n]}.env)
			inhabited, reached := false, false
			p.each(vars, func() {
				if !holds(p) {
					return
				}
				value := apint.New(goal.value(p))
				inhabited, reached = true, reached || value.Eq(top)
				if !span.Has(value) || bounded && top.Less(value) {
					t.Fatalf("%s: %s is %v, outside %v or above %s", f.Format(name), goal.Format(name), value, span, limit.Format(name))
				}
			})
			if bounded && limit.Tight && inhabited && !reached {
				t.Fatalf("%s: %s never reaches %s at n = %d", f.Format(name), goal.Format(name), limit.Format(name), p[n])
			}
		})
	}
	if tight < trials/4 {
		t.Errorf("only %d of %d bounds were tight", tight, trials)
	}
}

func TestDivisionAndFactoringKeepTheValue(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	for range 300 {
		a, b := randomSample(r, 2).Poly, randomSample(r, 1).Poly
		if b.IsZero() {
			continue
		}
		if q, rest := a.DivMod(b); !q.Mul(b).Add(rest).Equal(a) {
			t.Fatalf("%s divided by %s", a.Format(name), b.Format(name))
		}
		parts := Piece{Value: a.Mul(b)}.factored()
		whole := Const(parts.coef).Over(parts.den)
		for _, factor := range parts.factors {
			whole = whole.Mul(factor)
		}
		if !whole.Equal(a.Mul(b)) {
			t.Fatalf("%s was factored as %s", a.Mul(b).Format(name), parts.format(name))
		}
	}
}
