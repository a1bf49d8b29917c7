package expand_test

import (
	"fmt"
	"strings"
	"testing"

	"scevscript/engine/internal/expand"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/ir"
)

// tower returns levels of x = x*x + x, which as a tree would double at each.
func tower(c *fixture, levels int) []expr.Expr {
	all := []expr.Expr{c.of("a")}
	for range levels {
		x := all[len(all)-1]
		all = append(all, c.x.UDiv(c.x.Add(c.x.Mul(x, x), x), c.x.Int(3, 32)))
	}
	return all
}

func TestSharedPartsAreEmittedOnce(t *testing.T) {
	const levels = 1000
	c := newFixture(t, inLoop("", ""), expand.Options{})
	all := tower(c, levels)
	if p := c.Plan(expand.Request{Expr: all[levels], Before: c.value("more"), Fresh: true}); len(p.Steps) != 3*levels {
		t.Errorf("one plan has %d steps", len(p.Steps))
	}
	for _, e := range all[1:] {
		p := c.Plan(expand.Request{Expr: e, Before: c.value("more")})
		if p.Commit(); len(p.Steps) != 3 {
			t.Fatalf("one more level takes %d steps", len(p.Steps))
		}
	}
}

func TestTheDefaultPolicyAllocatesNothingToEstimate(t *testing.T) {
	c, r := countFixture(t)
	c.Estimate(r)
	if allocations := testing.AllocsPerRun(10, func() { c.Estimate(r) }); allocations > 0 {
		t.Errorf("an estimate allocates %v times", allocations)
	}
}

// countFixture asks for a typical end pointer: p + 4*zext(smax(a, b) - b).
func countFixture(t testing.TB) (*fixture, expand.Request) {
	c := newFixture(t, inLoop("", ""), expand.Options{})
	x := c.x
	count := x.ZExt(x.Sub(x.MinMax(expr.SMax, c.of("a"), c.of("b")), c.of("b")), 64)
	return c, expand.Request{Expr: x.Add(c.of("p"), x.Mul(count, x.Int(4, 64))), Before: c.value("u"), Mode: expand.LSR}
}

func BenchmarkEstimate(b *testing.B) {
	c, r := countFixture(b)
	b.ReportAllocs()
	for b.Loop() {
		c.Estimate(r)
	}
}

// onFreshCopies times work, but not the parsing and analysis that prepare for it.
func onFreshCopies(b *testing.B, prepare func() (work func())) {
	b.ReportAllocs()
	for b.Loop() {
		b.StopTimer()
		work := prepare()
		b.StartTimer()
		work()
	}
}

// BenchmarkExpand includes what the first expansion in a function sets up.
func BenchmarkExpand(b *testing.B) {
	onFreshCopies(b, func() func() {
		c, r := countFixture(b)
		return func() { c.Expand(r) }
	})
}

func BenchmarkSharedDAG(b *testing.B) {
	for _, levels := range []int{300, 3000} {
		b.Run(fmt.Sprint(levels), func(b *testing.B) {
			onFreshCopies(b, func() func() {
				c := newFixture(b, inLoop("", ""), expand.Options{})
				r := expand.Request{Expr: tower(c, levels)[levels], Before: c.value("more")}
				return func() { c.Expand(r) }
			})
		})
	}
}

func BenchmarkManyRecurrences(b *testing.B) {
	for _, count := range []int{300, 3000} {
		var body strings.Builder
		for k := range count {
			fmt.Fprintf(&body, "%%r%d = mul nsw i32 %%i, %d\n", k, k+2)
		}
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			onFreshCopies(b, func() func() {
				c := newFixture(b, inLoop("", body.String()), expand.Options{})
				return func() {
					for v := c.f.Next(c.value("u")); c.f.Op(v) == ir.OpMul; v = c.f.Next(v) {
						c.Expand(expand.Request{Expr: c.a.Of(v), Before: v, Mode: expand.LSR})
					}
				}
			})
		})
	}
}
