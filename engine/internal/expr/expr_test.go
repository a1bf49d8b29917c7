package expr_test

import (
	"math/bits"
	"math/rand/v2"
	"strings"
	"testing"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/irtext/irtest"
)

const nest = `define void @f(i3 %a, i3 %b, ptr %p, ptr %q, i1 %c) {
entry:
  br label %outer
outer:
  br label %inner
inner:
  br i1 %c, label %inner, label %outer
}`

func newArena(t *testing.T) (*expr.Arena, []expr.Expr, *ir.Func) {
	t.Helper()
	f := irtest.Func(t, nest)
	x := expr.NewArena(f, flow.Analyze(f))
	var leaves []expr.Expr
	for _, param := range f.Params() {
		leaves = append(leaves, x.Unknown(param))
	}
	return x, leaves, f
}

// state is a, b and the two iteration numbers.
type state [4]uint

// model pairs an expression on i3 with the plain meaning of the operations that built it.
type model struct {
	e    expr.Expr
	eval func(state) uint
}

func signed(n uint) int { return int(n^4) - 4 }

func randomModel(x *expr.Arena, leaves []expr.Expr, rng *rand.Rand, depth int) model {
	if depth == 0 {
		switch choice, c := rng.IntN(5), rng.UintN(8); choice {
		case 0, 1:
			return model{leaves[choice], func(s state) uint { return s[choice] }}
		case 2, 3:
			return model{x.Counter(flow.Loop(choice-1), 3), func(s state) uint { return s[choice] & 7 }}
		default:
			return model{x.Int(int64(c), 3), func(state) uint { return c }}
		}
	}
	l, r, c := randomModel(x, leaves, rng, depth-1), randomModel(x, leaves, rng, rng.IntN(depth)), 1+rng.UintN(7)
	pick := func(cond bool, yes, no uint) uint { return map[bool]uint{true: yes, false: no}[cond] }
	constant := x.Int(int64(c), 3)
	operations := []struct {
		build func() expr.Expr
		eval  func(p, q uint) uint
	}{
		{func() expr.Expr { return x.Add(l.e, r.e) }, func(p, q uint) uint { return p + q }},
		{func() expr.Expr { return x.Sub(l.e, r.e) }, func(p, q uint) uint { return p - q }},
		{func() expr.Expr { return x.Mul(l.e, r.e) }, func(p, q uint) uint { return p * q }},
		{func() expr.Expr { return x.Mul(l.e, constant, r.e) }, func(p, q uint) uint { return p * c * q }},
		{func() expr.Expr { return x.UDiv(l.e, constant) }, func(p, _ uint) uint { return p / c }},
		{func() expr.Expr { return x.URem(l.e, constant) }, func(p, _ uint) uint { return p % c }},
		{func() expr.Expr { return x.SeqUMin(l.e, r.e) }, func(p, q uint) uint { return min(p, q) }},
		{func() expr.Expr { return x.MinMax(expr.SMax, l.e, r.e) }, func(p, q uint) uint { return uint(max(signed(p), signed(q))) }},
		{func() expr.Expr { return x.SExt(x.Trunc(l.e, 2), 3) }, func(p, _ uint) uint { return p&3 | p&2<<1 }},
		{func() expr.Expr { return x.Trunc(x.UDiv(x.Mul(x.ZExt(l.e, 6), x.ZExt(r.e, 6)), x.Int(8, 6)), 3) }, func(p, q uint) uint { return p * q / 8 }},
		{func() expr.Expr { return x.Select(x.ICmp(ir.SLT, l.e, r.e), constant, r.e) }, func(p, q uint) uint { return pick(signed(p) < signed(q), c, q) }},
		{func() expr.Expr { return x.ZExt(x.Not(x.ICmp(ir.UGE, constant, l.e)), 3) }, func(p, _ uint) uint { return pick(c < p, 1, 0) }},
		{func() expr.Expr { return x.Count(expr.Ctpop, l.e) }, func(p, _ uint) uint { return uint(bits.OnesCount(p)) }},
	}
	op := operations[rng.IntN(len(operations))]
	return model{op.build(), func(s state) uint { return op.eval(l.eval(s), r.eval(s)) & 7 }}
}

func TestFoldingKeepsEveryValue(t *testing.T) {
	x, leaves, f := newArena(t)
	for seed := range uint64(400) {
		m := randomModel(x, leaves, rand.New(rand.NewPCG(seed, 1)), 3)
		outer, inner := uint(seed%19), uint(seed%23)
		closed := x.AtIteration(x.AtIteration(m.e, 2, x.Int(int64(inner), 8)), 1, x.Int(int64(outer), 8))
		for n := range uint(64) {
			s := state{n & 7, n >> 3, outer, inner}
			env := expr.Env{
				Value:     func(v ir.Value) (apint.Int, bool) { return apint.New(int64(s[f.ParamIndex(v)])), true },
				Iteration: func(l flow.Loop) (apint.Int, bool) { return apint.New(int64(s[l+1])), true },
			}
			for _, e := range []expr.Expr{m.e, closed} {
				if got, ok := x.Eval(e, env); !ok || !got.Is(int64(m.eval(s))) {
					t.Fatalf("seed %d: %s is %v at %v, want %d", seed, x.String(e), got, s, m.eval(s))
				}
			}
		}
	}
}

func TestTheFormDoesNotDependOnWhatWasBuiltBefore(t *testing.T) {
	used, usedLeaves, _ := newArena(t)
	for seed := range uint64(300) {
		fresh, leaves, _ := newArena(t)
		want := fresh.String(randomModel(fresh, leaves, rand.New(rand.NewPCG(seed, 2)), 4).e)
		if got := used.String(randomModel(used, usedLeaves, rand.New(rand.NewPCG(seed, 2)), 4).e); got != want {
			t.Fatalf("%s became %s", want, got)
		}
	}
}

func TestNormalForms(t *testing.T) {
	x, leaves, _ := newArena(t)
	a, b, p, q := leaves[0], leaves[1], leaves[2], leaves[3]
	i, step := x.Counter(1, 3), x.ZExt(a, 64)
	for want, e := range map[string]expr.Expr{
		"(2 + (2 * %a) + %b)":             x.Add(x.Scale(x.Plus(a, 1), apint.New(2)), b),
		"{0,+,1,+,2}<%outer>":             x.Mul(i, i),
		"{{%b,+,1}<%outer>,+,%a}<%inner>": x.Add(x.Mul(a, x.Counter(2, 3)), i, b),
		"(zext i3 %a to i64)":             x.Sub(x.Add(p, step), p),
		"{%a,+,%b}<%outer>":               x.PreInc(x.PostInc(x.AddRec(1, a, b))),
	} {
		if got := x.String(e); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	if x.Sub(p, q) != expr.None {
		t.Error("pointers with different bases were subtracted")
	}
}

func TestASharedExpressionPrintsInLinearSpace(t *testing.T) {
	x, leaves, _ := newArena(t)
	e := x.ZExt(leaves[0], 64)
	for range 200 {
		e = x.Add(x.UDiv(e, x.Plus(e, 1)), x.Count(expr.Ctlz, e))
	}
	if text := x.String(e); len(text) > 40000 || !strings.Contains(text, " where $1 = ") {
		t.Errorf("%d bytes: %.200s", len(text), text)
	}
}
