package llirconv

import (
	"slices"
	"strings"
	"testing"

	ll "github.com/llir/llvm/ir"

	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/irtext"
	"scevscript/engine/internal/irtext/irtest"
)

func objectsOf(host *ll.Module) (all []any) {
	for _, fn := range host.Funcs {
		for _, b := range fn.Blocks {
			all = append(all, b, b.Term)
			for _, inst := range b.Insts {
				all = append(all, inst)
				for _, operand := range inst.Operands() {
					all = append(all, unwrap(*operand))
				}
			}
		}
	}
	return all
}

func checkWrittenBack(t *testing.T, host *ll.Module, link *Link) {
	t.Helper()
	must(t, link.WriteBack())
	if got, want := bodies(irtest.Parse(t, host.String())), bodies(link.Module); got != want {
		t.Fatalf("llir has\n%s\nthe engine has\n%s", got, want)
	}
	for _, fn := range host.Funcs {
		for _, b := range fn.Blocks {
			at, _ := link.Find(b)
			if !slices.Equal(b.Term.Succs(), mapped(at.Func.Succs(at.Block), func(id ir.Block) *ll.Block { return link.bodies[at.Func].blocks[id] })) {
				t.Fatalf("the successors of %s are stale", b.Ident())
			}
		}
	}
}

// duplicateAll replaces every instruction by a copy, and puts a new block on one edge of each block.
func duplicateAll(f *ir.Func) {
	for _, v := range slices.Collect(f.AllInstrs()) {
		f.ReplaceUses(v, f.Duplicate(v, f.Before(v), f.Hint(v, "copy")))
		f.Erase(v)
	}
	for _, b := range slices.Collect(f.Blocks()) {
		if succs := f.Succs(b); len(succs) > 0 {
			middle := f.NewBlock("middle", 0)
			f.Builder(f.AtEnd(middle)).Br(succs[0])
			f.SetTarget(f.Last(b), 0, middle)
		}
	}
}

// addOneOfEach makes what the builder can, and changes what the editor can, beside every instruction.
func addOneOfEach(f *ir.Func) {
	for _, v := range slices.Collect(f.AllInstrs()) {
		b, t, zero := f.Builder(f.AtEnd(f.BlockOf(v))), f.Type(v), f.Zero(ir.I32)
		switch {
		case t.IsInt():
			sum := b.Binary(ir.OpAdd, ir.NUW, v, f.ConstInt64(t, -1), "sum")
			least := b.Intrinsic(ir.UMin, t, []ir.Value{sum, b.Freeze(v, "")}, "")
			b.Cast(ir.OpSExt, 0, b.Select(b.ICmp(ir.SLE, least, v, ""), v, f.Poison(t), ""), ir.Int(200), "")
		case t.IsPointer():
			b.Intrinsic(ir.Prefetch, ir.Void, []ir.Value{b.PtrAdd(ir.InBounds, v, zero, ""), zero, zero, zero}, "")
			f.AddIncoming(f.Phi(f.BlockOf(v), t, ""), f.Zero(t), f.Entry())
		}
		switch f.SetFlags(v, f.Flags(v)&^ir.PoisonFlags); f.Op(v) {
		case ir.OpICmp, ir.OpFCmp:
			f.SetPred(v, f.Pred(v).Inverse())
		case ir.OpPhi:
			f.RemoveIncoming(v, 0)
		case ir.OpSwitch:
			f.AddIncoming(v, f.ConstInt64(f.Type(f.Arg(v, 0)), 99), f.BlockOf(v))
		case ir.OpLoad:
			f.SetMetadata(v, "mark", ir.Tuple(`!"a"`, "i32 4", "null", ir.Tuple()))
		}
	}
}

func TestEditsReachTheHostAndRollBack(t *testing.T) {
	for _, text := range typedPrograms(t) {
		host, link := imported(t, text)
		start, before := link.Module.Checkpoint(), objectsOf(host)
		for _, edit := range []func(*ir.Func){addOneOfEach, duplicateAll} {
			for _, f := range link.Module.Funcs {
				edit(f)
			}
			checkWrittenBack(t, host, link)
		}
		must(t, link.Module.Rollback(start))
		checkWrittenBack(t, host, link)
		if !slices.Equal(locals(link, objectsOf(host)), locals(link, before)) {
			t.Errorf("a rollback gave other objects in\n%s", text)
		}
	}
}

func locals(link *Link, objects []any) []any {
	return slices.DeleteFunc(slices.Clone(objects), func(object any) bool { _, ok := link.Find(object); return !ok })
}

func TestUntouchedObjectsKeepTheirIdentity(t *testing.T) {
	for _, text := range typedPrograms(t) {
		host, link := imported(t, text)
		before := objectsOf(host)
		for _, f := range link.Module.Funcs {
			f.Erase(f.Builder(f.AtEnd(f.Entry())).Freeze(f.ConstBool(true), ""))
		}
		if checkWrittenBack(t, host, link); !slices.Equal(objectsOf(host), before) {
			t.Errorf("objects were replaced in\n%s", text)
		}
	}
}

func TestSalvagedDebugCallsAreWrittenBack(t *testing.T) {
	host, link := imported(t, typedPrograms(t)[2])
	f := link.Module.Func("debug")
	f.Erase(f.ValueNamed("wide"))
	f.Erase(f.ValueNamed("next"))
	if checkWrittenBack(t, host, link); !strings.Contains(host.String(), "DW_OP_plus_uconst, 1, DW_OP_LLVM_convert") {
		t.Error(irtext.Function(f))
	}
}

func TestAFailedWriteBackChangesNothing(t *testing.T) {
	const text = "define i8 @f(i8 %x) { ret i8 %x }\ndefine i8 @g(i8 %x) { ret i8 %x }"
	for cause, spoil := range map[string]func(*ll.Module, *ir.Func){
		"cannot make a new alloca": func(_ *ll.Module, g *ir.Func) {
			g.Insert(g.AtEnd(g.Entry()), ir.Instr{Op: ir.OpAlloca, Type: g.Module.Types.TypedPointer(ir.I8, 0), Source: ir.I8})
		},
		"@g was changed": func(host *ll.Module, _ *ir.Func) { host.Funcs[1].Params[0].SetName("y") },
	} {
		host, link := imported(t, text)
		for _, f := range link.Module.Funcs {
			x := f.Params()[0]
			f.SetArg(f.Last(f.Entry()), 0, f.Builder(f.AtEnd(f.Entry())).Intrinsic(ir.UMax, ir.I8, []ir.Value{x, x}, ""))
		}
		spoil(host, link.Module.Func("g"))
		before := host.String()
		if err := link.WriteBack(); err == nil || !strings.Contains(err.Error(), cause) || host.String() != before {
			t.Errorf("got %v, want %s, and\n%s", err, cause, host)
		}
	}
}
