package passes

import (
	"math/rand/v2"
	"slices"
	"testing"

	"scevscript/engine/internal/expand"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/gen"
	"scevscript/engine/internal/interp"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/irtext"
	"scevscript/engine/internal/irtext/irtest"
	"scevscript/engine/internal/pass"
	"scevscript/engine/internal/target"
	"scevscript/engine/internal/verify"
)

func choosing(pick func(n int) int) expand.Policy {
	return func(_ *expand.Plan, _ *expand.Step, positions []expand.Position) (int, error) {
		return pick(len(positions)), nil
	}
}

func TestNoPolicyOfLICMChangesAResult(t *testing.T) {
	sunk := 0
	for seed := range uint64(300) {
		text := gen.Tangle(seed)
		if seed%3 != 0 {
			text = gen.Program(seed, gen.Varied(seed))
		}
		f, same, random := irtest.Func(t, text), irtest.Func(t, text), rand.New(rand.NewPCG(seed, 0))
		apply(t, f, Mem2Reg(), LICM(nil))
		if apply(t, same, Mem2Reg(), LICM(choosing(func(int) int { return 0 }))); irtext.Function(same) != irtext.Function(f) {
			t.Fatalf("seed %d: the outermost position is not the default", seed)
		}
		if slices.Contains(apply(t, f, LICM(choosing(random.IntN)), LICM(choosing(random.IntN))), "sunk") {
			sunk++
		}
		// A bisection may refuse any move.
		u := &pass.Unit{Ctx: t.Context(), F: f, Target: target.X86(), Gate: func(pass.Remark) bool { return random.IntN(2) == 0 }}
		if err := LICM(choosing(random.IntN)).Run(u); err != nil || verify.Func(f, flow.Analyze(f)) != nil {
			t.Fatalf("seed %d: %v in\n%s", seed, err, irtext.Function(f))
		}
		if c := interp.Compare(t.Context(), same, f, interp.Inputs(f, 8, seed), interp.Options{Stubs: true, Steps: 1500}); c.Difference != "" {
			t.Fatalf("seed %d, on %v: %s", seed, c.Args, c.Difference)
		}
	}
	if sunk < 50 {
		t.Errorf("only %d programs had an instruction sunk", sunk)
	}
}

func TestLICMSinksAChainButNoFreeze(t *testing.T) {
	f := irtest.Func(t, `
define void @f(ptr %p, i8 %n, i1 %c) {
entry:
  %frozen = freeze i8 %n
  %a = udiv i8 100, %frozen
  %b = add i8 %a, 1
  %shared = mul i8 %n, 3
  br label %loop
loop:
  br i1 %c, label %rare, label %latch
rare:
  store i8 %b, ptr %p
  store i8 %shared, ptr %p
  br label %latch
latch:
  %more = load i1, ptr %p
  br i1 %more, label %loop, label %exit
exit:
  store i8 %shared, ptr %p
  ret void
}`)
	apply(t, f, LICM(choosing(func(n int) int { return n - 1 })))
	var blocks []string
	for b := range f.Blocks() {
		for v := range f.Instrs(b) {
			if op := f.Op(v); op == ir.OpFreeze || op.IsBinary() {
				blocks = append(blocks, op.String()+" "+f.BlockName(b))
			}
		}
	}
	if want := []string{"freeze entry", "mul entry", "udiv rare", "add rare"}; !slices.Equal(blocks, want) {
		t.Errorf("got %v, want %v", blocks, want)
	}
}
