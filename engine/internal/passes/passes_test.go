package passes

import (
	"os"
	"slices"
	"strings"
	"testing"

	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/gen"
	"scevscript/engine/internal/interp"
	"scevscript/engine/internal/interp/interptest"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/irtext"
	"scevscript/engine/internal/irtext/irtest"
	"scevscript/engine/internal/loopform"
	"scevscript/engine/internal/pass"
	"scevscript/engine/internal/target"
	"scevscript/engine/internal/verify"
)

// apply runs passes on f, verifies each result, and returns the codes of their remarks.
func apply(t *testing.T, f *ir.Func, pipeline ...pass.Pass) (codes []string) {
	t.Helper()
	for _, p := range pipeline {
		u := &pass.Unit{Ctx: t.Context(), F: f, Target: target.X86(), Remarks: func(r pass.Remark) { codes = append(codes, r.Code) }}
		if err := p.Run(u); err != nil {
			t.Fatal(err)
		}
		if err := verify.Func(f, flow.Analyze(f)); err != nil {
			t.Fatalf("after %s: %v\n%s", p.Name, err, irtext.Function(f))
		}
	}
	return codes
}

func count(f *ir.Func, text string) int { return strings.Count(irtext.Function(f), text) }

func TestPassesKeepRandomProgramsRight(t *testing.T) {
	everything := DefaultPrefetchOptions()
	everything.Distance, everything.Writes = 1, true
	for code, p := range map[string]pass.Pass{
		"promoted": Mem2Reg(), "rotated": LoopRotate(&Options{}), "hoisted": LICM(nil), "deleted": DCE(),
		"simplified": SimplifyCFG(&Options{}), "prefetched": Prefetch(everything),
	} {
		t.Run(p.Name, func(t *testing.T) {
			changed := 0
			for seed := range uint64(300) {
				f := irtest.Func(t, gen.Tangle(seed))
				if seed%2 == 0 {
					f = irtest.Func(t, gen.Program(seed, gen.Varied(seed)))
				}
				before := f.Module.Clone().Func(gen.Entry)
				if slices.Contains(apply(t, f, Mem2Reg(), p), code) {
					changed++
				}
				c := interp.Compare(t.Context(), before, f, interp.Inputs(f, 16, seed), interp.Options{Stubs: true, Steps: 1500})
				if c.Difference != "" {
					t.Fatalf("seed %d, on %v: %s", seed, c.Args, c.Difference)
				}
			}
			if changed < 15 {
				t.Errorf("only %d programs changed", changed)
			}
		})
	}
}

func TestRotationLeavesTheLoopFormsIntact(t *testing.T) {
	for seed := range uint64(200) {
		f := irtest.Func(t, gen.Program(seed, gen.Varied(seed)))
		apply(t, f, LoopRotate(&Options{}))
		if g := flow.Analyze(f); loopform.Simplify(f, g) != g || loopform.LCSSA(f, g) {
			t.Fatalf("seed %d lost a form", seed)
		}
	}
}

func TestUnoptimisedLoopKeepsItsVariablesAndMetadata(t *testing.T) {
	text, err := os.ReadFile("../../../testdata/kernels.O0.ll")
	if err != nil {
		t.Fatal(err)
	}
	f := irtest.Func(t, string(text))
	apply(t, f, Mem2Reg(), LoopRotate(&Options{}))
	g := flow.Analyze(f)
	var variables []string
	for phi := range f.Phis(g.Header(1)) {
		variables = append(variables, f.SourceName(phi))
	}
	test := f.Last(g.Latch(1))
	if count(f, "alloca") != 0 || !slices.Equal(variables, []string{"total", "i"}) || len(f.Targets(test)) != 2 || f.LoopLocation(0, []ir.Block{f.BlockOf(test)}).Line != 5 {
		t.Errorf("the phis hold %v in\n%s", variables, irtext.Function(f))
	}
}

func TestMem2RegSparesWhatItCannotPromote(t *testing.T) {
	f := irtest.Func(t, `
define i8 @f(i8 %n) {
  %escapes = alloca i8
  %volatile = alloca i8
  %punned = alloca i16
  %target = alloca i8
  %pointer = alloca ptr
  call void @llvm.lifetime.start.p0(i64 1, ptr %target)
  call void @use(ptr %escapes)
  store volatile i8 %n, ptr %volatile
  store i8 %n, ptr %punned
  store ptr %target, ptr %pointer
  %p = load ptr, ptr %pointer
  store i8 %n, ptr %p
  %x = load i8, ptr %target
  ret i8 %x
}
declare void @use(ptr)
declare void @llvm.lifetime.start.p0(i64, ptr)`)
	apply(t, f, Mem2Reg())
	if count(f, "alloca") != 3 || count(f, "%target")+count(f, "%pointer") != 0 || count(f, "ret i8 %n") != 1 {
		t.Error(irtext.Function(f))
	}
}

func TestLICMHoistsAsFarAsIsSafe(t *testing.T) {
	f := irtest.Func(t, `
define i4 @f(i4 %a, i4 %b) {
entry:
  br label %outer
outer:
  %i = phi i4 [ 0, %entry ], [ %i.next, %latch ]
  %safe = icmp ne i4 %b, 0
  br i1 %safe, label %before, label %latch
before:
  br label %inner
inner:
  %j = phi i4 [ 0, %before ], [ %j.next, %inner ]
  %product = mul nsw i4 %a, %b
  %third = sdiv i4 %product, 3
  %larger = call i4 @llvm.smax.i4(i4 %third, i4 %a)
  %row = add i4 %larger, %i
  %certain = udiv i4 %a, %b
  %promised = call noundef i4 @llvm.smax.i4(i4 %product, i4 %a)
  call void @mayExit(i4 %row)
  %uncertain = urem i4 %a, %b
  %negated = sdiv i4 %a, -1
  %j.next = add i4 %j, 1
  %more = icmp ult i4 %j.next, 2
  br i1 %more, label %inner, label %latch
latch:
  %i.next = add i4 %i, 1
  %again = icmp ult i4 %i.next, 2
  br i1 %again, label %outer, label %exit
exit:
  ret i4 %i
}
declare void @mayExit(i4)
declare i4 @llvm.smax.i4(i4, i4)`)
	before := f.Module.Clone().Func("f")
	apply(t, f, LICM(nil))
	for block, names := range map[string]string{
		"entry": "safe product third larger", "before": "row certain promised", "inner": "uncertain negated j.next",
	} {
		for name := range strings.FieldsSeq(names) {
			if got := f.BlockName(f.BlockOf(f.ValueNamed(name))); got != block {
				t.Errorf("%%%s is in %%%s, want %%%s", name, got, block)
			}
		}
	}
	interptest.Same(t, before, f)
}

// defaults returns a pass of the table.
func defaults(name string) pass.Pass {
	table := Table()
	return table[slices.IndexFunc(table, func(e Entry) bool { return e.New(&Options{}).Name == name })].New(&Options{})
}
