package expand_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"scevscript/engine/internal/expand"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/interp"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/irtext"
	"scevscript/engine/internal/irtext/irtest"
	"scevscript/engine/internal/scev"
	"scevscript/engine/internal/target"
	"scevscript/engine/internal/verify"
)

// A fixture is an analysed function with an expander.
type fixture struct {
	*expand.Expander
	t        testing.TB
	f        *ir.Func
	original *ir.Func
	a        *scev.Analysis
	x        *expr.Arena
}

func newFixture(t testing.TB, text string, options expand.Options) *fixture {
	t.Helper()
	return fixtureFor(t, irtest.Func(t, text), options)
}

func fixtureFor(t testing.TB, f *ir.Func, options expand.Options) *fixture {
	t.Helper()
	a, err := scev.Analyze(t.Context(), f, flow.Analyze(f), scev.Options{})
	if err != nil {
		t.Fatal(err)
	}
	options.Target, _ = target.ForTriple("x86_64")
	return &fixture{expand.New(a, options), t, f, f.Module.Clone().Func(f.Global.Name), a, a.X}
}

func (c *fixture) value(name string) ir.Value {
	c.t.Helper()
	v := c.f.ValueNamed(name)
	if v == 0 {
		c.t.Fatalf("there is no %%%s", name)
	}
	return v
}

func (c *fixture) of(name string) expr.Expr { return c.a.Of(c.value(name)) }

func (c *fixture) loop(header string) flow.Loop { return c.a.G.LoopOf(c.f.BlockNamed(header)) }

func (c *fixture) endOf(block string) ir.Value { return c.f.Terminator(c.f.BlockNamed(block)) }

func (c *fixture) verify() {
	c.t.Helper()
	if err := verify.Func(c.f, flow.Analyze(c.f)); err != nil {
		c.t.Fatalf("%v\n%s", err, irtext.Function(c.f))
	}
}

// same fails unless the function may replace its original on some inputs, and returns how many could be compared.
func (c *fixture) same(inputs int) int {
	c.t.Helper()
	options := interp.Options{Stubs: true, Steps: 5000}
	result := interp.Compare(c.t.Context(), c.original, c.f, interp.Inputs(c.original, inputs, 1), options)
	if result.Difference != "" {
		c.t.Fatalf("on %v: %s\n%s\n%s", result.Args, result.Difference, irtext.Function(c.original), irtext.Function(c.f))
	}
	return result.Same
}

// added lists the instructions that the analysis has not seen, as "block: instruction".
func (c *fixture) added() []string {
	var lines []string
	for v := range c.f.AllInstrs() {
		if c.a.G.Position(v) == 0 {
			lines = append(lines, c.f.BlockName(c.f.BlockOf(v))+": "+strings.TrimSpace(irtext.Instruction(c.f, v)))
		}
	}
	return lines
}

// expect expands r, and compares all that has been added with want, one instruction a line.
func (c *fixture) expect(r expand.Request, want ...string) ir.Value {
	c.t.Helper()
	p := c.Plan(r)
	if p.Why != "" {
		c.t.Fatalf("%s was refused: %s", c.a.String(r.Expr), p.Why)
	}
	v := p.Commit()
	c.verify()
	if got, want := strings.Join(c.added(), "\n"), strings.Join(want, "\n"); got != want {
		c.t.Errorf("%s gave\n%s\nbut should give\n%s", c.a.String(r.Expr), got, want)
	}
	return v
}

func randomPolicy(random *rand.Rand) expand.Policy {
	return func(_ *expand.Plan, _ *expand.Step, positions []expand.Position) (int, error) {
		return random.IntN(len(positions)), nil
	}
}

// randomRequest varies everything but the expression and the place.
func randomRequest(random *rand.Rand, g *flow.Graph, e expr.Expr, before ir.Value) expand.Request {
	r := expand.Request{Expr: e, Before: before, Mode: expand.Mode(random.IntN(3)), Fresh: random.IntN(3) == 0}
	if random.IntN(4) > 0 {
		r.Policy = randomPolicy(random)
	}
	for l := flow.Loop(1); int(l) <= g.NumLoops(); l++ {
		if random.IntN(4) == 0 {
			r.PostInc = append(r.PostInc, l)
		}
	}
	return r
}
