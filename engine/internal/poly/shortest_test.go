package poly

import (
	"math/rand/v2"
	"testing"

	"scevscript/engine/internal/apint"
)

func typed(rank uint64, name string, bits int, signed bool) *Atom {
	return Variable(rank, Between(apint.Domain(bits, signed)), name)
}

func TestShortestForms(t *testing.T) {
	n, s, k := typed(1, "n", 64, false).Poly(), typed(2, "s", 64, false).Poly(), typed(3, "k", 32, true).Poly()
	var none Facts
	positive := func(p Poly) Facts { return Facts{Below(Poly{}, p)} }
	roundedUp := func(f Facts, d Poly) Poly {
		remainder := f.Wrap(n.Sub(d.Mul(Floor(n, d))), 64, false)
		return Floor(n, d).Add(f.If(Facts{Differ(remainder, Poly{})}, Int(1), Poly{}))
	}
	for want, c := range map[string]struct {
		given Facts
		p     Poly
	}{
		"max(k, 0)":      {nil, none.If(positive(k), k, Poly{})},
		"k":              {positive(k), none.Max(k, Int(1))},
		"digits(n, 10)":  {nil, none.If(positive(n), none.Max(Digits(n, 10), Int(1)), Poly{})},
		"max(i32(n), 0)": {nil, none.If(positive(none.Wrap(n, 32, true)), none.Wrap(n, 31, false), Poly{})},
		"ceil(n/3)":      {nil, roundedUp(nil, Int(3))},
		"ceil(n/s)":      {positive(s), roundedUp(positive(s), s)},
	} {
		if got := (Sum{{Value: c.given.Shortest(c.p, name)}}).Format(name); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

// A randomForm is built twice: as a polynomial, with every simplification, and as plain arithmetic.
type randomForm struct {
	Poly
	value func(a, b int64) int64
}

func floorOf(x, d int64) int64 {
	if d == 0 {
		return 0
	}
	q, _ := apint.New(x).Div(apint.New(d)).Int64()
	return q
}

func newRandomForm(r *rand.Rand, f Facts, vars [2]Poly, depth int) randomForm {
	c := r.Int64N(7) - 2
	if depth == 0 {
		return []randomForm{
			{vars[0], func(a, _ int64) int64 { return a }}, {vars[1], func(_, b int64) int64 { return b }},
			{vars[1].Plus(c), func(_, b int64) int64 { return b + c }}, {Int(c), func(_, _ int64) int64 { return c }},
		}[r.IntN(4)]
	}
	x, y := newRandomForm(r, f, vars, depth-1), newRandomForm(r, f, vars, r.IntN(depth))
	of := func(p Poly, op func(x, y int64) int64) randomForm {
		return randomForm{p, func(a, b int64) int64 { return op(x.value(a, b), y.value(a, b)) }}
	}
	where := func(holds bool, value int64) int64 {
		if holds {
			return value
		}
		return 0
	}
	width, signed, d := 2+r.IntN(4), r.IntN(2) == 0, 2+r.Int64N(3)
	switch r.IntN(11) {
	case 0:
		return of(x.Add(y.Poly), func(x, y int64) int64 { return x + y })
	case 1:
		return of(x.Sub(y.Scale(apint.New(c*c*c))), func(x, y int64) int64 { return x - y*c*c*c })
	case 2:
		return of(f.Max(x.Poly, y.Poly), func(x, y int64) int64 { return max(x, y) })
	case 3:
		return of(f.Min(x.Poly, y.Poly), func(x, y int64) int64 { return min(x, y) })
	case 4:
		return of(Floor(x.Poly, Int(d)), func(x, _ int64) int64 { return floorOf(x, d) })
	case 5:
		return of(Digits(x.Poly, 2), func(x, _ int64) int64 { return int64(apint.New(max(x, 0)).BitLen()) })
	case 6:
		return of(f.If(Facts{Below(Poly{}, x.Poly)}, y.Poly, Poly{}), func(x, y int64) int64 { return where(x > 0, y) })
	case 7:
		by := Positive(y.Poly)
		return of(f.If(Facts{Differ(x.Poly, by.Mul(Floor(x.Poly, by)))}, Int(c), Poly{}), func(x, y int64) int64 {
			return where(x != max(y, 0)*floorOf(x, max(y, 0)), c)
		})
	case 8:
		return of(f.If(Facts{Differ(x.Poly, Poly{})}, Int(1), Poly{}), func(x, _ int64) int64 { return where(x != 0, 1) })
	}
	return of(f.Wrap(x.Poly, width, signed), func(x, _ int64) int64 {
		wrapped, _ := apint.New(x).Wrap(width, signed).Int64()
		return wrapped
	})
}

func TestAShortestFormEqualsWhatItWasMadeFrom(t *testing.T) {
	r, shortened := rand.New(rand.NewPCG(3, 3)), 0
	for range 1500 {
		var meter Meter
		a, b := meter.Variable(1, Between(apint.Domain(4, true)), "a"), meter.Variable(2, Between(apint.Domain(4, false)), "b")
		f := []Facts{nil, {Below(a.Poly(), b.Poly())}, {Below(Poly{}, b.Poly())}}[r.IntN(3)]
		var form randomForm
		var short Poly
		meter.Run([]int{-1, 300, 20_000, 20_000}[r.IntN(4)], func() {
			form = newRandomForm(r, f, [2]Poly{a.Poly(), b.Poly()}, 1+r.IntN(3))
			short = f.Shortest(form.Poly, name)
		})
		if !short.Equal(form.Poly) {
			shortened++
		}
		for point := range int64(256) {
			x, y := point/16-8, point%16
			env := func(v *Atom) (apint.Int, bool) { return apint.New(map[*Atom]int64{a: x, b: y}[v]), true }
			holds, _ := f.Eval(env)
			if got, _ := short.Eval(env); holds && !got.Is(form.value(x, y)) {
				t.Fatalf("%s, from %s, is %s at a = %d, b = %d; want %d", short.Format(name), form.Format(name), got, x, y, form.value(x, y))
			}
		}
	}
	if shortened < 30 {
		t.Errorf("only %d forms were shortened", shortened)
	}
}
