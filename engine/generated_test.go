package engine

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"scevscript/engine/internal/gen"
)

var (
	firstSeed = flag.Uint64("first", 0, "the first seed of the generated programs")
	seeds     = flag.Uint64("seeds", 150, "how many programs to generate")
)

// randomPass picks a built-in pass, or the expander with any mode and a policy that hoists at random.
func randomPass(rng *rand.Rand) Pass {
	builtin := BuiltinPasses()
	if rng.IntN(4) > 0 {
		return noError(PassNamed(builtin[rng.IntN(len(builtin))].Name))
	}
	options := ExpandOptions{
		Mode: []ExpandMode{Canonical, Literal, LSRMode}[rng.IntN(3)], Fresh: rng.IntN(2) == 0,
		Hoist: func(_ Step, positions []Position) (int, error) { return rng.IntN(len(positions)), nil },
	}
	if rng.IntN(2) == 0 {
		return ExpandRecurrences(options)
	}
	batch := []int{1, 2, 5, 1 << 20}[rng.IntN(4)]
	return FunctionPass("expand-values", func(f Function) error {
		for values := range slices.Chunk(noError(f.Instructions()), batch) {
			if err := expandValues(values, options); err != nil {
				return err
			}
		}
		return nil
	})
}

// expandValues replaces every value that can be by the expansion of its own expression.
func expandValues(candidates []Value, options ExpandOptions) error {
	var values []Value
	var plans []*Plan
	for _, v := range candidates {
		if e := noError(v.SCEV()); !e.IsZero() && v.Opcode() != "phi" && e.Kind() != "unknown" {
			options.Type = v.Type()
			if plan := noError(e.Plan(v, options)); plan.Legal() {
				values, plans = append(values, v), append(plans, plan)
			}
		}
	}
	for i, expanded := range mapped(plans, func(p *Plan) Value { return noError(p.Commit()) }) {
		if err := values[i].ReplaceUses(expanded); err != nil {
			return err
		}
	}
	return nil
}

func TestPassesInAnyOrderKeepGeneratedNestsAndTheirAnalysisRight(t *testing.T) {
	testGenerated(t, func(shape *gen.Options) { shape.Rare = true })
}

func TestPassesInAnyOrderKeepLoopsOverMemoryAndTheirAnalysisRight(t *testing.T) {
	testGenerated(t, func(shape *gen.Options) { shape.Memory, shape.Depth = true, min(shape.Depth, 2) })
}

func TestClaimsThatRestOnTheCallersHold(t *testing.T) {
	tested := 0
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		text := gen.Program(seed, gen.Options{Memory: true, Called: true, Bits: 8})
		f := noError(noError(Parse(t.Context(), fmt.Sprint("seed ", seed), text)).Function(gen.Entry))
		for _, claim := range noError(f.Check(noError(f.Inputs(16, seed)), InterpretOptions{Steps: 2000})).Claims {
			if claim.Verdict == "refuted" {
				t.Fatalf("seed %d: %v refutes that %s: %s\n%s", seed, claim.Args, claim.Statement, claim.Why, text)
			} else if claim.Verdict == "not refuted" && claim.Kind == "count" {
				tested++
			}
		}
	}
	if tested < int(*seeds)/4 {
		t.Errorf("only %d counts were tested", tested)
	}
}

func testGenerated(t *testing.T, adjust func(*gen.Options)) {
	opts, compared := InterpretOptions{Steps: 2000}, 0
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		rng := rand.New(rand.NewPCG(seed, 0))
		shape := gen.Varied(seed)
		adjust(&shape)
		text := gen.Program(seed, shape)
		m := noError(Parse(t.Context(), fmt.Sprint("seed ", seed), text))
		before, after := noError(m.Function(gen.Entry)), noError(m.Clone().Function(gen.Entry))
		pipeline := []Pass{randomPass(rng), randomPass(rng), randomPass(rng), randomPass(rng)}
		fail := func(what any) {
			t.Fatalf("seed %d, after %v: %v\n%s\n%s", seed, mapped(pipeline, Pass.Name), what, text, noError(after.Text()))
		}
		if _, err := after.Run(RunOptions{VerifyEach: true}, pipeline...); err != nil {
			fail(err)
		}
		inputs := noError(before.Inputs(48, seed))
		c := noError(before.Compare(after, inputs, opts))
		if compared += c.Same; c.Difference != "" {
			fail(fmt.Sprint(c.Args, " ", c.Difference))
		}
		for _, claim := range noError(after.Check(inputs[:16], opts)).Claims {
			if claim.Verdict == "refuted" {
				fail(fmt.Sprint(claim.Args, " refutes that ", claim.Statement, ": ", claim.Why))
			}
		}
	}
	if compared < int(*seeds)*10 {
		t.Errorf("only %d runs were defined", compared)
	}
}
