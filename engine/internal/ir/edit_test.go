package ir_test

import (
	"cmp"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/irtext"
	"scevscript/engine/internal/irtext/irtest"
)

const loop = `define i8 @f(i8 %n) {
entry:
  br label %loop

loop:                                             ; preds = %entry, %loop
  %i = phi i8 [ 0, %entry ], [ %x, %loop ]
    #dbg_value(i8 %i, !0, !DIExpression(), !0)
  %0 = mul i8 %i, %n
    #dbg_value(i8 %0, !0, !DIExpression(), !0)
  %x = add i8 %i, 1
    #dbg_value(i8 %x, !0, !DIExpression(), !0)
  switch i8 %x, label %loop [
    i8 7, label %x.2
  ]

x.2:                                              ; preds = %loop
  ret i8 %0
}
!0 = !{}
`

func pick[T any](rng *rand.Rand, items []T) T { return items[rng.IntN(len(items))] }

// editAtRandom makes one edit. It keeps the function readable, though not valid.
func editAtRandom(rng *rand.Rand, f *ir.Func) {
	instrs, blocks := slices.Collect(f.AllInstrs()), slices.Collect(f.Blocks())
	values := append(slices.DeleteFunc(slices.Clone(instrs), func(v ir.Value) bool { return f.Type(v) != ir.I8 }), f.Params()...)
	v, x, b := pick(rng, instrs), pick(rng, values), pick(rng, blocks)
	build, movable := f.Builder(f.Before(v)), f.IsInstr(x)
	switch op := f.Op(v); rng.IntN(13) {
	case 0:
		build.Binary(ir.OpAdd, ir.NSW, x, f.ConstInt64(ir.I8, rng.Int64()), "x")
	case 1:
		build.Intrinsic(pick(rng, []ir.Intrinsic{ir.UMin, ir.SMax}), ir.I8, []ir.Value{x, x}, "x.1")
	case 2:
		f.ReplaceUses(x, pick(rng, values))
	case 3:
		if movable {
			f.ReplaceUses(x, f.Params()[0])
			f.Erase(x)
		}
	case 4:
		if movable {
			f.Move(x, f.Before(v))
		}
	case 5:
		if movable {
			f.Duplicate(x, f.Before(v), f.Hint(x, "copy"))
		}
	case 6:
		tail, head := f.NewBlock("x", f.NextBlock(b)), f.BlockOf(v)
		f.MoveTail(v, tail)
		f.Builder(f.AtEnd(head)).Br(tail)
	case 7:
		if n := len(f.Targets(v)); n > 0 {
			f.SetTarget(v, rng.IntN(n), b)
		}
	case 8:
		for i := 0; i < 3 && (op == ir.OpPhi || op == ir.OpSwitch); i++ {
			f.AddIncoming(v, f.ConstInt64(ir.I8, rng.Int64()), b)
		}
	case 9:
		if n := len(f.Targets(v)); n > 1 && (op == ir.OpPhi || op == ir.OpSwitch) {
			f.RemoveIncoming(v, 1+rng.IntN(n-1))
		}
	case 10:
		if f.Op(f.Last(b)) == ir.OpBr {
			old := f.Last(b)
			f.Builder(f.AtEnd(b)).CondBr(f.ConstBool(true), b, f.BlockOf(v))
			f.Erase(old)
		}
	case 11:
		f.MoveBlock(b, f.BlockOf(v))
	default:
		if f.SetMetadata(v, "a", pick(rng, []ir.Metadata{"", "!0", ir.Tuple()})); op == ir.OpPhi {
			f.SetOperands(v, []ir.Value{x}, []ir.Block{b})
		} else if op == ir.OpAdd {
			f.SetFlags(v, ir.NUW)
		}
	}
}

// checkCaches compares what is kept current under edits with a count made afresh.
func checkCaches(t *testing.T, f *ir.Func) {
	t.Helper()
	uses, preds := map[ir.Value][]ir.Use{}, map[ir.Block][]ir.Block{}
	instrs := slices.Collect(f.AllInstrs())
	for i, v := range instrs {
		for k, arg := range f.Args(v) {
			uses[arg] = append(uses[arg], ir.Use{User: v, Index: k})
		}
		if i > 0 && f.Compare(instrs[i-1], v) >= 0 {
			t.Fatalf("%s is out of order", f.Ref(v))
		}
		if name := f.Name(v); name != "" && f.ValueNamed(name) != v {
			t.Fatalf("%s is not found by its name", f.Ref(v))
		}
	}
	for v := range ir.Value(f.NumValues()) {
		if got := f.AppendUses(nil, v); !slices.Equal(got, uses[v]) || f.NumUses(v) != len(got) {
			t.Fatalf("the uses of value %d are %v, want %v", v, got, uses[v])
		}
	}
	for b := range f.Blocks() {
		for _, succ := range f.Succs(b) {
			preds[succ] = append(preds[succ], b)
		}
	}
	for b := range f.Blocks() {
		if !slices.Equal(f.Preds(b), preds[b]) {
			t.Fatalf("the predecessors of %s are %v, want %v", f.BlockRef(b), f.Preds(b), preds[b])
		}
	}
}

func TestRandomEditsAndRollbacks(t *testing.T) {
	type state struct {
		point ir.Checkpoint
		text  string
	}
	for seed := range uint64(150) {
		rng, f := rand.New(rand.NewPCG(seed, 0)), irtest.Func(t, loop)
		history := []state{{f.Checkpoint(), loop}}
		for step := range 60 {
			editAtRandom(rng, f)
			if step < int(seed%8) { // let the caches be built at different points
				continue
			}
			text := irtext.Print(f.Module, false)
			if n := strings.Count(text, "#dbg_value"); n != 3 {
				t.Fatalf("seed %d: %d debug records remain:\n%s", seed, n, text)
			}
			history = append(history, state{f.Checkpoint(), text})
			if rng.IntN(10) == 0 {
				history = history[:1+rng.IntN(len(history))]
				last := history[len(history)-1]
				if err := f.Rollback(last.point); err != nil || irtext.Print(f.Module, false) != last.text {
					t.Fatalf("seed %d: rollback gave %v and\n%s\nwant\n%s", seed, err, irtext.Print(f.Module, false), last.text)
				}
			}
			checkCaches(t, f)
		}
	}
}

func TestEditsDoNotDependOnHistory(t *testing.T) {
	for seed := range uint64(100) {
		kept, reread := irtest.Func(t, loop), irtest.Func(t, loop)
		a, b := rand.New(rand.NewPCG(seed, 1)), rand.New(rand.NewPCG(seed, 1))
		for step := range 50 {
			editAtRandom(a, kept)
			editAtRandom(b, reread)
			if step%2 == 0 {
				reread = irtest.Func(t, irtext.Print(reread.Module, false))
			} else {
				reread = reread.Module.Clone().Funcs[0]
			}
		}
		if got, want := irtext.Print(reread.Module, true), irtext.Print(kept.Module, true); got != want {
			t.Fatalf("seed %d: with rereading\n%s\nwithout\n%s", seed, got, want)
		}
	}
}

func TestParallelEditsPrintTheSame(t *testing.T) {
	var text strings.Builder
	for _, name := range strings.Fields("a b c d e f g h") {
		text.WriteString(strings.NewReplacer("@f", "@"+name, "!0 = !{}", "").Replace(loop))
	}
	serial := irtest.Parse(t, text.String()+"!0 = !{}")
	parallel := serial.Clone()
	edit := func(f *ir.Func, seed int) {
		rng := rand.New(rand.NewPCG(uint64(seed), 2))
		for range 40 {
			editAtRandom(rng, f)
		}
	}
	var group sync.WaitGroup
	for i, f := range slices.Backward(parallel.Funcs) {
		group.Go(func() { edit(f, i) })
	}
	group.Wait()
	if irtext.Print(serial, true) != text.String()+"!0 = !{}\n" {
		t.Fatal("editing a clone changed the original")
	}
	for i, f := range serial.Funcs {
		edit(f, i)
	}
	if irtext.Print(parallel, false) != irtext.Print(serial, false) {
		t.Error("the outputs differ")
	}
}

func TestStaleCheckpointChangesNothing(t *testing.T) {
	m := irtest.Parse(t, loop)
	f, start := m.Funcs[0], m.Checkpoint()
	made := f.Phi(f.BlockNamed("loop"), ir.I8, "p")
	discarded, version := m.Checkpoint(), f.Version()
	if err := m.Rollback(start); err != nil || f.Edited() || !f.Erased(made) || f.Version() <= version {
		t.Fatalf("after rollback: error %v, edited %v, erased %v", err, f.Edited(), f.Erased(made))
	}
	if again := f.Phi(f.BlockNamed("loop"), ir.I8, "p"); again == made || f.Name(again) != "p" {
		t.Errorf("the next phi is value %d called %s", again, f.Name(again))
	}
	if err := m.Rollback(discarded); !errors.Is(err, ir.ErrStaleCheckpoint) || !f.Edited() {
		t.Errorf("got %v", err)
	}
	if m.Clone().Rollback(start) == nil {
		t.Error("a clone took the original's checkpoint")
	}
}

func TestInsertingAtOnePlaceKeepsOrder(t *testing.T) {
	f := irtest.Func(t, loop)
	x := f.ValueNamed("x")
	for i := range 5000 {
		f.Builder([]ir.Position{f.Before(x), f.After(x)}[i%2]).Freeze(x, "")
	}
	checkCaches(t, f)
}

func TestNewNames(t *testing.T) {
	f := irtest.Func(t, loop)
	var got []string
	for _, hint := range []string{"x", "x", "", "12", "0.wide", f.Hint(f.ValueNamed("0"), "a"), f.Hint(f.ValueNamed("i"), "a")} {
		got = append(got, f.Name(f.Builder(f.AtEnd(f.Entry())).Freeze(f.Params()[0], hint)))
	}
	if want := strings.Fields("x.1 x.3 freeze freeze.1 wide a i.a"); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestBuilderSpeaksTheInputsDialect(t *testing.T) {
	for _, test := range []struct{ pointer, producer, want string }{
		{"i32*", "14.0.6", `%a = bitcast i32* %p to i8*
  %a.1 = getelementptr inbounds i8, i8* %a, i8 %n
  %z = zext i8 %n to i64
  %f = bitcast i32* %p to i8*
  call void @llvm.prefetch.p0i8(i8* %f, i32 0, i32 0, i32 0)`},
		{"ptr", "", "%a = getelementptr inbounds i8, ptr %p, i8 %n\n  %z = zext i8 %n to i64"},
		{"ptr", "18.1.0", "%a = getelementptr inbounds i8, ptr %p, i8 %n\n  %z = zext nneg i8"},
		{"ptr", "22.1.0", "getelementptr inbounds nuw i8"},
		{"ptr addrspace(3)", "22.1.0", "}\n\ndeclare void @llvm.prefetch.p3(ptr addrspace(3), i32, i32, i32)\n"},
	} {
		f := irtest.Func(t, "define void @f("+test.pointer+" %p, i8 %n) { ret void }\n"+
			`!llvm.ident = !{!0} !0 = !{!"clang version `+cmp.Or(test.producer, "unknown")+`"}`)
		b, p, n, zero := f.Builder(f.AtEnd(f.Entry())), f.Params()[0], f.Params()[1], f.Zero(ir.I32)
		b.PtrAdd(ir.InBounds|ir.NUW, p, n, "a")
		b.Cast(ir.OpZExt, ir.NNeg, n, ir.I64, "z")
		b.Intrinsic(ir.Prefetch, ir.Void, []ir.Value{p, zero, zero, zero}, "f")
		out := irtext.Print(f.Module, false)
		if irtest.Parse(t, out); !strings.Contains(out, test.want) {
			t.Errorf("got\n%s\nwant it to hold\n%s", out, test.want)
		}
	}
}

func TestDroppingInBoundsLeavesNoNewerFlag(t *testing.T) {
	f := irtest.Func(t, "define void @f(i8* %p) { %a = getelementptr inbounds i8, i8* %p, i8 1 ret void }")
	a := f.ValueNamed("a")
	f.SetFlags(a, f.Flags(a)&^ir.InBounds)
	if got := irtext.Instruction(f, a); got != "%a = getelementptr i8, i8* %p, i8 1" {
		t.Error(got)
	}
}
