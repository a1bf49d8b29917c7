package poly

import (
	"cmp"
	"testing"

	"scevscript/engine/internal/apint"
)

func TestOrdersOfGrowth(t *testing.T) {
	natural := func(rank uint64, name string) Poly { return Variable(rank, Span{HasLo: true}, name).Poly() }
	N, D, I := natural(10, "n"), natural(11, "d"), i.Poly()
	var f Facts
	for _, c := range []struct {
		p    Poly
		want string
	}{
		{N.Mul(f.Min(BitLength(N.Plus(-1)), Int(31)).Plus(1)), "O(n*log(n))"},
		{N.Mul(f.Min(D, Int(8))), "O(n)"},
		{N.Mul(f.Min(D, Int(1<<31-1))), "O(d*n)"},
		{Digits(N, 10).Plus(1), "O(log(n))"},
		{f.If(Facts{AtLeast(N, Int(5))}, Floor(N.Plus(-1), Int(4)), Poly{}), "O(n)"},
		{N.Sub(Floor(N, Int(4)).Scale(apint.New(4))), "O(1)"},
		{Positive(Int(100).Sub(N)), "O(1)"},
		{Positive(Int(100).Sub(I)), "O(i)"},
		{f.Max(N, I).Sub(I), "O(n - i)"},
		{Floor(N, D), "O(n/d)"},
		{Floor(N, D).Mul(D), "O(n)"},
		{Sqrt(N).Add(BitLength(D)), "O(sqrt(n) + log(d))"},
		{Power(2, Positive(I.Plus(-1))).Add(N.Mul(N)), "O(2^i + n^2)"},
		{f.Min(N, D).Add(N), "O(n)"},
		{Power(2, D.Mul(BitLength(N))), "O((2*n)^d)"},
		{Power(2, BitLength(N).Scale(apint.New(3))), "O(n^3)"},
	} {
		sum := Sum{{Value: c.p}}
		if got := sum.Growth(name); got != c.want {
			t.Errorf("%s: got %s, want %s", c.p.Format(name), got, c.want)
		}
		if rank, err := ParseRank(c.want); err != nil || rank != sum.Rank() {
			t.Errorf("%s reads back as %v, not %v: %v", c.want, rank, sum.Rank(), err)
		}
	}
}

func TestRanksAreOrdered(t *testing.T) {
	rising := [][]string{
		{"O(1)", "O(4*8)"}, {"O(log(n))", "O(log(a + b))"}, {"O(log(n)^2)"}, {"O(sqrt(n))"},
		{"O(n)", "O(end - p)", "O(*count)", "O(a->start[i + 1])", "O(strlen(s) + v.size())", "O(min(n, m^2))"},
		{"O(n*log(n))"}, {"O(n^2)", "O(w*h)", "O(m->w*(*h))", "O(n**count)", "O((a - b)^2 + n)"}, {"O(n^3)"}, {"O(2^n)"},
	}
	for x, xs := range rising {
		for y, ys := range rising {
			for _, text := range xs {
				a, err := ParseRank(text)
				if b, _ := ParseRank(ys[0]); err != nil || cmp.Compare(a.Compare(b), 0) != cmp.Compare(x, y) {
					t.Errorf("%s is misplaced beside %s: %v", text, ys[0], err)
				}
			}
		}
	}
	for _, text := range []string{"", "n", "O()", "O(n", "O(n log n)", "O(n +)", "O(n^1.5)", "O(n) + O(m)"} {
		if _, err := ParseRank(text); err == nil {
			t.Errorf("%q was taken for an order of growth", text)
		}
	}
}

func TestRunningOutOfFuelShowsNothing(t *testing.T) {
	var meter Meter
	k, n := meter.Variable(0, Span{}, "k"), meter.Variable(1, Span{}, "n")
	f := upTo(k, Poly{}, n.Poly())
	ask := func() (shown, counted bool) {
		_, counted = f.Count([]*Atom{k})
		return f.NonNegative(n.Poly()), counted
	}
	enough := meter.Run(1, func() {
		if shown, counted := ask(); shown || counted {
			t.Error("work was done without fuel")
		}
		meter.Run(10_000, func() {
			if shown, counted := ask(); !shown || !counted {
				t.Error("the inner run did not get its own fuel")
			}
		})
	})
	if enough {
		t.Error("the outer run was said to have had enough")
	}
}
