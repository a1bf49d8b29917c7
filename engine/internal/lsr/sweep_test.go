package lsr

import (
	"flag"
	"math/rand/v2"
	"testing"

	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/gen"
	"scevscript/engine/internal/interp/interptest"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/irtext"
	"scevscript/engine/internal/irtext/irtest"
	"scevscript/engine/internal/pass"
	"scevscript/engine/internal/target"
	"scevscript/engine/internal/verify"
)

var (
	firstSeed = flag.Uint64("first", 0, "the first generated program")
	seeds     = flag.Uint64("programs", 120, "how many programs to generate")
)

// reduce runs the pass, checks that the function is still valid, and returns the remarks.
func reduce(t testing.TB, f *ir.Func, machine *target.Target, options Options) (remarks []pass.Remark) {
	t.Helper()
	unit := &pass.Unit{Ctx: t.Context(), F: f, Target: machine, Remarks: func(r pass.Remark) { remarks = append(remarks, r) }}
	if err := Pass(options).Run(unit); err != nil {
		t.Fatalf("%v\n%s", err, irtext.Function(f))
	}
	if err := verify.Func(f, flow.Analyze(f)); err != nil {
		t.Fatalf("%v\n%s", err, irtext.Function(f))
	}
	return remarks
}

// anyRewrite makes the pass apply a solution that it would not have chosen, since each one must be right.
func anyRewrite(seed uint64) Options {
	random := rand.New(rand.NewPCG(seed, 0))
	return Options{
		Solutions: 12,
		Weights:   &Weights{Instructions: random.Float64(), Registers: random.Float64(), Setup: random.Float64() / 4},
		Choose:    func(p *Plan) (int, error) { return random.IntN(len(p.Solutions)), nil },
	}
}

func machines() []*target.Target {
	return []*target.Target{target.X86(), target.AArch64(), target.RISCV64()}
}

func TestGeneratedProgramsKeepTheirMeaning(t *testing.T) {
	var rewritten, compared int
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		shape := gen.Varied(seed)
		shape.Arrays, shape.Rare = shape.Arrays || seed%2 == 0, seed%5 < 2
		text := gen.Program(seed, shape)
		f, options := irtest.Func(t, text), Options{}
		if seed%4 != 0 {
			options = anyRewrite(seed)
		}
		t.Logf("program %d", seed)
		changed := false
		for _, r := range reduce(t, f, machines()[seed%3], options) {
			changed = changed || r.Changed
		}
		if changed {
			rewritten++
			compared += interptest.Same(t, irtest.Func(t, text), f)
		}
	}
	if rewritten < int(*seeds)/3 || compared < 10*rewritten {
		t.Errorf("only %d programs were rewritten, and %d runs compared", rewritten, compared)
	}
}
