package analyses_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"scevscript/engine/internal/analyses"
	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/gen"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/irtext"
	"scevscript/engine/internal/irtext/irtest"
	"scevscript/engine/internal/memory"
	"scevscript/engine/internal/scev"
	"scevscript/engine/internal/verify"
)

// editAtRandom makes one edit that leaves the edges alone. It need not leave the function valid.
func editAtRandom(f *ir.Func, rng *rand.Rand, name string) {
	instrs := slices.Collect(f.AllInstrs())
	at := rng.IntN(len(instrs))
	v := instrs[at]
	near := instrs[max(0, min(len(instrs)-1, at+rng.IntN(25)-16))]
	ordinary := f.Op(v) != ir.OpPhi && !f.Op(v).IsTerminator()
	switch kind := rng.IntN(6); {
	case kind == 0 && f.Op(v).IsIntBinary():
		f.SetFlags(v, f.Flags(v)&^[]ir.Flags{ir.NSW, ir.NUW, ir.PoisonFlags}[rng.IntN(3)])
	case kind == 1 && ordinary && f.Op(near) != ir.OpPhi && near != v:
		f.Move(v, f.Before(near))
	case kind == 2 && ordinary:
		if f.Type(v) == f.Type(near) && v != near && f.Type(v) != ir.Void && rng.IntN(4) > 0 {
			f.ReplaceUses(v, near)
		}
		f.Erase(v)
	case len(f.Args(v)) > 0:
		i := rng.IntN(len(f.Args(v)))
		switch old := f.Arg(v, i); {
		case f.Op(v) == ir.OpSwitch || f.Op(v) == ir.OpGEP && i > 0 && f.IsConst(old) || f.Op(v).IsCall() && f.IsConst(old):
		case kind == 3 && f.Type(old).IsInt():
			f.SetArg(v, i, f.ConstInt(f.Type(old), apint.New(int64(rng.IntN(9)-2))))
		case kind == 4 && f.Type(old).IsInt() && f.Op(v) != ir.OpPhi:
			f.SetArg(v, i, f.Builder(f.Before(v)).Binary(ir.OpAdd, ir.NSW, old, f.ConstInt(f.Type(old), apint.New(1)), name))
		case f.Type(old) == f.Type(near):
			f.SetArg(v, i, near)
		}
	}
}

// answers asks about the blocks up to an index in the graph's order, last first.
func answers(a *scev.Analysis, upTo int) string {
	var lines []string
	for _, b := range slices.Backward(a.G.Order()[:upTo]) {
		if l := a.G.LoopOf(b); a.G.IsHeader(b) {
			lines = append(lines, fmt.Sprint(a.F.BlockRef(b), a.Count(l).ConstantMax, a.StrictCount(l).Why, a.Finite(l), a.Explain(l)))
		}
		for v := range a.F.Instrs(b) {
			e := a.Of(v)
			if e == expr.None {
				continue
			}
			line := fmt.Sprint(a.F.Ref(v), " = ", a.String(e), a.Range(e), a.RangeAt(e, a.F.Last(b)), a.Range(a.X.Unknown(v)))
			if l := a.G.LoopOf(b); l != flow.NoLoop && a.ExitValue(v, l) != expr.None {
				line += a.String(a.ExitValue(v, l))
			}
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}

func programOf(f *ir.Func) *memory.Program { return memory.NewProgram(f.Module, (*ir.Func).Load) }

func evolution(t *testing.T, m *analyses.Manager, p *memory.Program) *scev.Analysis {
	t.Helper()
	p.Refresh()
	a, err := m.Evolution(t.Context(), scev.Options{Program: p, Trust: memory.Informed}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return a
}

func TestAWarmAnalysisAnswersAsThatOfTheReparsedText(t *testing.T) {
	seeds, revised := 150, 0
	if _, err := fmt.Sscan(flag.Arg(0), &seeds); flag.NArg() > 0 && err != nil {
		t.Fatal(err)
	}
	for seed := range uint64(seeds) {
		rng := rand.New(rand.NewPCG(seed, 1))
		shape := gen.Varied(seed)
		shape.Nests, shape.Memory = 3, seed%4 == 3
		f := irtest.Parse(t, gen.Program(seed, shape)).Func(gen.Entry)
		warm, program := analyses.New(f), programOf(f)
		if err := warm.Verify(); err != nil {
			t.Fatal(err)
		}
		last := evolution(t, &warm, program)
		for step := range 12 {
			before := f.Checkpoint()
			editAtRandom(f, rng, fmt.Sprint("new", step))
			fault := verify.Func(f, flow.Analyze(f))
			if fault == nil || step%4 == 0 {
				if got := warm.Verify(); (got == nil) != (fault == nil) {
					t.Fatalf("seed %d: the whole function gives %v, and the touched part %v", seed, fault, got)
				}
			}
			if fault != nil {
				if err := f.Rollback(before); err != nil {
					t.Fatal(err)
				}
				continue
			}
			a, text := evolution(t, &warm, program), irtext.Print(f.Module, true)
			if a == last && before != f.Checkpoint() {
				revised++
			}
			last = a
			again := irtest.Parse(t, text).Func(gen.Entry)
			cold := analyses.New(again)
			reparsed, upTo := evolution(t, &cold, programOf(again)), 1+rng.IntN(len(a.G.Order()))
			reparsed.Complete()
			got, want := strings.Split(answers(a, upTo), "\n"), strings.Split(answers(reparsed, upTo), "\n")
			for i := range want {
				if got[i] != want[i] {
					t.Fatalf("seed %d, edit %d:\n%s\nshould be\n%s\nin\n%s", seed, step, got[i], want[i], text)
				}
			}
		}
	}
	if revised < seeds {
		t.Errorf("only %d analyses were revised, so little was checked", revised)
	}
}

func TestANewUseAfterALoopReachesBackIntoIt(t *testing.T) {
	f := irtest.Func(t, `declare i1 @more()
define i8 @f() {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %latch ]
  %more = call i1 @more()
  br i1 %more, label %latch, label %exit
latch:
  %j = add i8 %i, 1
  %below = icmp ult i8 %j, 10
  br i1 %below, label %loop, label %exit
exit:
  %r = add i8 0, 1
  ret i8 %r
}`)
	m, r := analyses.New(f), f.ValueNamed("r")
	program := memory.NewProgram(f.Module, (*ir.Func).Load)
	evolution(t, &m, program)
	f.SetArg(r, 0, f.ValueNamed("i"))
	if a := evolution(t, &m, program); a.Range(a.Of(r)).U.Hi.String() != "10" {
		t.Errorf("%s is at most %v", a.String(a.Of(r)), a.Range(a.Of(r)).U.Hi)
	}
}
