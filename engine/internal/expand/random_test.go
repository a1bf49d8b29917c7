package expand_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"testing"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expand"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/gen"
	"scevscript/engine/internal/interp"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/irtext"
	"scevscript/engine/internal/loopform"
	"scevscript/engine/internal/pass"
)

var seeds = flag.Uint64("seeds", 300, "how many random cases each test tries")

// nest has three leaves that are sometimes poison, existing arithmetic with flags for reuse to trip over, a test that
// guards a divisor, and a loop with two latches and no preheader.
const nest = `
define i3 @f(i3 noundef %a, i3 noundef %b) {
entry:
  %shifted = shl i3 1, %a
  %lowered = lshr exact i3 %b, %a
  %sum = add nsw i3 %a, %b
  %odd = xor i3 %sum, %a
  %product = mul nuw i3 %a, %b
  %tagged = or disjoint i3 %a, 1
  %wide = sext i3 %sum to i5
  br label %outer
outer:
  %i = phi i3 [ 0, %entry ], [ %i.next, %latch ]
  %k = phi i3 [ %a, %entry ], [ %k.next, %latch ]
  %scaled = mul i3 %i, %shifted
  %zero = icmp eq i3 %b, 0
  br i1 %zero, label %latch, label %inner
inner:
  %j = phi i3 [ 0, %outer ], [ %j.next, %inner ], [ %j.next, %rare ]
  %m = phi i3 [ %k, %outer ], [ %m.next, %inner ], [ %m.next, %rare ]
  %varies = xor i3 %j, %a
  %j.next = add i3 %j, 1
  %m.next = add i3 %m, %shifted
  %first = icmp eq i3 %j, 0
  br i1 %first, label %inner, label %rare
rare:
  %again = icmp ult i3 %j, %b
  br i1 %again, label %inner, label %left
left:
  br label %latch
latch:
  %i.next = add nuw i3 %i, 1
  %k.next = add nsw i3 %k, %b
  %more = icmp ult i3 %i, 2
  br i1 %more, label %outer, label %exit
exit:
  ret i3 %i
}`

// An inventor makes random expressions over nest.
type inventor struct {
	*fixture
	random *rand.Rand
	leaves []expr.Expr
	loops  []flow.Loop
}

func pick[T any](random *rand.Rand, items ...T) T { return items[random.IntN(len(items))] }

func (in *inventor) expression(depth, bits int) expr.Expr {
	x, random := in.x, in.random
	sub := func() expr.Expr { return in.expression(depth-1, bits) }
	if depth <= 0 {
		if random.IntN(4) == 0 {
			return x.Int(random.Int64(), bits)
		}
		return x.Resize(pick(random, in.leaves...), bits, random.IntN(2) == 0)
	}
	switch random.IntN(13) {
	case 0, 1:
		return x.Add(sub(), x.Scale(sub(), apint.New(random.Int64N(5)-2)), sub())
	case 2:
		return x.Mul(sub(), sub())
	case 3:
		return x.UDiv(sub(), sub())
	case 4:
		return x.URem(sub(), sub())
	case 5:
		return x.MinMax(pick(random, expr.UMax, expr.SMax, expr.UMin, expr.SMin, expr.SeqUMin, expr.SeqUMin), sub(), sub())
	case 6:
		predicates := ir.IntPredicates()
		return x.Select(x.ICmp(pick(random, predicates[:]...), sub(), sub()), sub(), sub())
	case 7:
		return x.Count(pick(random, expr.Ctlz, expr.Cttz, expr.Ctpop, expr.Sqrt), sub())
	case 8:
		return x.Resize(in.expression(depth-1, pick(random, 1, 2, 3, 5, 128)), bits, random.IntN(2) == 0)
	case 9, 10, 11:
		operands := []expr.Expr{sub(), sub(), in.expression(0, bits), in.expression(0, bits)}[:pick(random, 2, 2, 2, 3, 4)]
		if rec := x.AddRec(pick(random, in.loops...), operands...); rec != expr.None {
			return rec
		}
	}
	return sub()
}

// A witness compares expanded values with their expressions as a function runs.
type witness struct {
	*fixture
	frame      *interp.Frame
	iterations map[flow.Loop]int64
	use        ir.Value
	values     map[expr.Expr]ir.Value
	compared   *int
}

func (w *witness) Edge(from, to ir.Block) {
	if l := w.a.G.LoopOf(to); w.a.G.IsHeader(to) && w.a.G.InLoop(l, from) {
		w.iterations[l]++
	} else if w.a.G.IsHeader(to) {
		w.iterations[l] = 0
	}
}

func (w *witness) Before(v ir.Value) {
	if v != w.use {
		return
	}
	env := expr.Env{
		Value:     func(v ir.Value) (apint.Int, bool) { return w.frame.Value(v).Bits, !w.frame.Value(v).Poison },
		Iteration: func(l flow.Loop) (apint.Int, bool) { return apint.New(w.iterations[l]), true },
	}
	for e, v := range w.values {
		want, defined := w.x.Eval(e, env)
		if got := w.frame.Value(v); defined && (got.Poison || !got.Bits.Eq(want)) {
			w.t.Errorf("%s is %s in iterations %v, but %s is %s", w.a.String(e), want, w.iterations, w.f.Ref(v), got)
		}
		if defined {
			*w.compared++
		}
	}
}

// Wherever an expression has a value its expansion must have the same, and nowhere may it trap.
func TestRandomExpressionsOnEveryInput(t *testing.T) {
	compared := 0
	for seed := range 3 * *seeds {
		random := rand.New(rand.NewPCG(seed, 1))
		c := newFixture(t, nest, expand.Options{DropFlags: seed%2 == 0, ProveFlags: true})
		in := inventor{fixture: c, random: random, loops: []flow.Loop{c.loop("outer"), c.loop("inner")}}
		for _, name := range []string{"a", "b", "b", "shifted", "lowered", "odd", "sum", "product", "tagged", "wide", "i", "k", "m", "varies"} {
			in.leaves = append(in.leaves, c.of(name))
		}
		use := c.endOf(pick(random, "inner", "rare", "rare", "left"))
		var plans []*expand.Plan
		for range 4 {
			e := in.expression(1+random.IntN(3), pick(random, 3, 3, 3, 1, 5))
			p := c.Plan(randomRequest(random, c.a.G, e, use))
			if plans = append(plans, p); random.IntN(2) == 0 {
				p.Commit()
			}
		}
		values := map[expr.Expr]ir.Value{}
		for _, p := range plans {
			if values[p.Request.Expr] = p.Commit(); p.Why != "" {
				t.Fatalf("seed %d: %s was refused: %s", seed, c.a.String(p.Request.Expr), p.Why)
			}
		}
		c.verify()
		machine := interp.New(t.Context(), c.f.Module, interp.Options{Watch: func(frame *interp.Frame) interp.Watcher {
			return &witness{c, frame, map[flow.Loop]int64{}, use, values, &compared}
		}})
		for _, args := range interp.Inputs(c.f, 64, 0) {
			if result := machine.Run(c.f, args); result.Status != interp.Returned || t.Failed() {
				t.Fatalf("seed %d on %v: %s\n%s", seed, args, result, irtext.Function(c.f))
			}
		}
	}
	if compared < 100*int(*seeds) {
		t.Errorf("only %d values were compared", compared)
	}
}

// replaceValues plans an expansion for most values of a function, commits them all, and then uses them instead.
func replaceValues(c *fixture, random *rand.Rand) (replaced int) {
	var old []ir.Value
	var plans []*expand.Plan
	for v := range c.f.AllInstrs() {
		if e := c.a.Of(v); e != expr.None && c.f.Op(v) != ir.OpPhi && c.x.Kind(e) != expr.Unknown && random.IntN(4) > 0 {
			r := randomRequest(random, c.a.G, e, v)
			r.Type = c.f.Type(v)
			old, plans = append(old, v), append(plans, c.Plan(r))
		}
	}
	for _, i := range random.Perm(len(plans)) {
		plans[i].Commit()
	}
	for i, p := range plans {
		if p.Why == "" {
			c.f.ReplaceUses(old[i], p.Commit())
			replaced++
		} else if c.a.G.Reachable(c.f.BlockOf(old[i])) && p.Why != expand.UnsafeRead {
			c.t.Errorf("%s was refused: %s", c.f.Ref(old[i]), p.Why)
		}
	}
	return replaced
}

// replaceAsItGoes uses each expansion at once, as a pass does, so that later ones meet changed instructions.
func replaceAsItGoes(c *fixture, random *rand.Rand) {
	for v := range c.f.AllInstrs() {
		if c.a.G.Position(v) == 0 || c.f.Op(v) == ir.OpPhi || c.a.Of(v) == expr.None || random.IntN(2) == 0 {
			continue
		}
		r := randomRequest(random, c.a.G, c.a.Of(v), v)
		r.Type = c.f.Type(v)
		if replacement := c.Expand(r); replacement != 0 {
			c.f.ReplaceUses(v, replacement)
		}
	}
}

func forPrograms(t *testing.T, count uint64, transform func(*fixture, *rand.Rand)) {
	compared := 0
	for seed := range count {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			c := newFixture(t, gen.Program(seed, gen.Varied(seed)), expand.Options{DropFlags: seed%2 == 0, ProveFlags: seed%3 > 0})
			transform(c, rand.New(rand.NewPCG(seed, 2)))
			c.verify()
			compared += c.same(48)
		})
	}
	if compared < int(count) {
		t.Errorf("only %d runs could be compared", compared)
	}
}

func TestRandomPoliciesKeepPrograms(t *testing.T) {
	replaced := 0
	forPrograms(t, *seeds, func(c *fixture, random *rand.Rand) { replaced += replaceValues(c, random) })
	if replaced < int(*seeds) {
		t.Errorf("only %d values were replaced", replaced)
	}
}

func TestEditsBetweenExpansionsKeepPrograms(t *testing.T) { forPrograms(t, *seeds/2, replaceAsItGoes) }

func TestVersioningKeepsPrograms(t *testing.T) {
	versioned := 0
	forPrograms(t, *seeds, func(c *fixture, random *rand.Rand) {
		for l := flow.Loop(1); int(l) <= c.a.G.NumLoops(); l++ {
			conditions := c.a.Count(l).Conditions
			if len(conditions) > 0 && c.a.G.Preheader(l) != 0 && loopform.Obstacle(c.f, c.a.G.Blocks(l)...) == 0 {
				if p, _ := c.Version(l, randomRequest(random, c.a.G, expand.All(c.x, conditions), 0)); p.Why != "" {
					c.t.Errorf("the check was refused: %s", p.Why)
				}
				versioned++
				return
			}
		}
	})
	if versioned == 0 {
		t.Error("no loop had a conditional count")
	}
}

func TestPassKeepsProgramsAndTheirForm(t *testing.T) {
	forPrograms(t, *seeds/2, func(c *fixture, random *rand.Rand) {
		options := expand.PassOptions{Mode: expand.Mode(random.IntN(3)), Policy: randomPolicy(random), Fresh: random.IntN(3) == 0}
		if err := expand.Pass(options).Run(&pass.Unit{Ctx: t.Context(), F: c.f, Target: c.Target}); err != nil {
			c.t.Fatal(err)
		}
		if loopform.LCSSA(c.f, flow.Analyze(c.f)) {
			c.t.Error("the result is not in LCSSA form")
		}
	})
}
