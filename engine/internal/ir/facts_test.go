package ir_test

import (
	"fmt"
	"math"
	"testing"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/irtext/irtest"
)

func TestEffects(t *testing.T) {
	const (
		memory  = ir.Reads | ir.Writes
		ordered = memory | ir.Synchronizes
		unknown = ordered | ir.MayNotContinue
	)
	for instr, want := range map[string]ir.Effects{
		"udiv i8 1, 0":    0,
		"load i8, ptr %p": ir.Reads,
		"load atomic i8, ptr %p unordered, align 1":               ir.Reads,
		"load atomic i8, ptr %p acquire, align 1":                 ordered,
		"load volatile i8, ptr %p":                                ordered,
		"store i8 0, ptr %p":                                      ir.Writes,
		"store volatile i8 0, ptr %p":                             ordered | ir.MayNotReturn,
		"fence release":                                           ordered,
		"call void %p()":                                          unknown,
		"call void %p() readonly nounwind":                        ir.Reads | ir.MayNotReturn,
		"call void %p() memory(write, argmem: none) nosync #0":    ir.Writes,
		"call void %p() memory(argmem: read, errnomem: write) #0": ordered,
		"call void %p() convergent noduplicate":                   unknown | ir.IsConvergent | ir.CannotDuplicate,
		"call void @pure()":                                       0,
		"call void @pure(i8 1)":                                   unknown,
		`call void @pure() [ "deopt"() ]`:                         ordered,
		`call void asm sideeffect "", ""() readnone #0`:           ordered,
		"call i8 @llvm.umin.i8(i8 1, i8 2)":                       0,
		"call void @llvm.memset.p0.i8(ptr %p, i8 0, i8 1, i1 0)":  ir.Writes,
		"call void @llvm.memset.p0.i8(ptr %p, i8 0, i8 1, i1 1)":  ir.Writes | ir.Synchronizes | ir.MayNotReturn,
	} {
		f := irtest.Func(t, "define void @f(ptr %p) { "+instr+` ret void }
declare void @pure() memory(none) #0
declare i8 @llvm.umin.i8(i8, i8)
declare void @llvm.memset.p0.i8(ptr, i8, i8, i1)
attributes #0 = { nounwind willreturn }`)
		if got := f.Effects(f.First(f.Entry())); got != want {
			t.Errorf("%s: got %07b, want %07b", instr, got, want)
		}
	}
}

func TestPromisesAboutValues(t *testing.T) {
	f := irtest.Func(t, `define void @f(i8 range(i8 1, 200) %n, ptr noundef align 8 dereferenceable(24) byval(i16) %p) #0 {
  %l = load i8, ptr %p, !range !{i8 0, i8 2, i8 250, i8 -1}, !noundef !{}
  %c = call noundef i8 @g(ptr nonnull %p)
  br i1 true, label %0, label %0, !prof !{!"branch_weights", !"expected", i32 1, i32 -2}
}
declare range(i8 0, 9) i8 @g(ptr noundef)
attributes #0 = { mustprogress vscale_range(2,16) "target-cpu"="x" }`)
	n, p, l, c := f.Params()[0], f.Params()[1], f.ValueNamed("l"), f.ValueNamed("c")
	pointer, own := f.ValueAttrs(p), f.Attrs()
	for _, test := range [][2]string{
		{fmt.Sprint(f.Ranges(n), f.Ranges(p), f.Ranges(l), f.Ranges(c)), "[{1 -56}] [] [{0 2} {-6 -1}] [{0 9}]"},
		{fmt.Sprint(f.IsNoUndef(n), f.IsNoUndef(p), f.IsNoUndef(l), f.IsNoUndef(c)), "false true true true"},
		{fmt.Sprint(pointer.Align, pointer.Dereferenceable, pointer.ByVal == ir.I16), "8 24 true"},
		{fmt.Sprint(f.ArgAttrs(c, 0).Has(ir.NonNull|ir.NoUndef), f.BranchWeights(f.Last(f.Entry()))), "true [1 4294967294]"},
		{fmt.Sprint(own.Has(ir.MustProgress), own.VScaleMin, own.VScaleMax, own.Strings), "true 2 16 map[target-cpu:x]"},
	} {
		if test[0] != test[1] {
			t.Errorf("got %s, want %s", test[0], test[1])
		}
	}
}

func TestConstantsAreInterned(t *testing.T) {
	f := irtest.Func(t, "define void @f() { ret void }")
	wide := apint.FromUint64(math.MaxUint64)
	for n := range int64(600) {
		small, large := f.ConstInt64(ir.I8, n), f.ConstInt(ir.Int(70), wide.Plus(n))
		if got, _ := f.Int64(small); got != int64(int8(n)) || small != f.ConstInt(ir.I8, apint.New(n-256)) {
			t.Fatalf("i8 %d is %d", n, got)
		}
		if got, _ := f.Int(large); !got.Eq(wide.Plus(n)) || large != f.ConstInt(ir.Int(70), got) {
			t.Fatalf("the wide constant %d is %v", n, got)
		}
	}
	if f.Edited() || f.Zero(ir.I8) == f.Zero(ir.I16) || f.Undef(ir.I8) == f.Poison(ir.I8) {
		t.Error("constants are no edits, and differ by type and kind")
	}
}

func TestPredicates(t *testing.T) {
	holds := func(p ir.Predicate, a, b int64) bool { return p.Holds(apint.New(a), apint.New(b), 2) }
	if !holds(ir.SLT, 3, 1) || !holds(ir.UGT, -1, 1) || !holds(ir.EQ, 3, -1) || holds(ir.SGE, 2, 0) {
		t.Error("Holds ignores the width or the sign")
	}
	for _, p := range ir.IntPredicates() {
		if parsed, _ := ir.ParsePredicate(p.String()); parsed != p {
			t.Errorf("%v is read back as %v", p, parsed)
		}
		for _, q := range ir.IntPredicates() {
			implies := true
			for pair := range int64(16) {
				a, b := pair/4, pair%4
				if holds(p.Inverse(), a, b) == holds(p, a, b) || holds(p.Swapped(), b, a) != holds(p, a, b) {
					t.Errorf("%v has a wrong inverse or mirror image at %d, %d", p, a, b)
				}
				implies = implies && (!holds(p, a, b) || holds(q, a, b))
			}
			if p.Implies(q) != implies {
				t.Errorf("%v implies %v: want %v", p, q, implies)
			}
		}
	}
	if ir.FOLT.Inverse() != ir.FUGE || ir.FULE.Swapped() != ir.FUGE || ir.FONE.HoldsFloat(1, math.NaN()) || !ir.FUNE.HoldsFloat(1, math.NaN()) {
		t.Error("a floating-point predicate mishandles NaN")
	}
}
