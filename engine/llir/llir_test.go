package llir_test

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/llir/llvm/asm"
	ll "github.com/llir/llvm/ir"

	"scevscript/engine"
	"scevscript/engine/internal/gen"
	"scevscript/engine/llir"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func attach(t *testing.T, text string) (*ll.Module, *llir.Module) {
	t.Helper()
	host, err := asm.ParseString("test.ll", text)
	must(t, err)
	attached, err := llir.Attach(t.Context(), host)
	must(t, err)
	return host, attached
}

func run(t *testing.T, m *engine.Module, name string) {
	t.Helper()
	pass, err := engine.PassNamed(name)
	must(t, err)
	_, err = m.Run(engine.RunOptions{}, pass)
	must(t, err)
}

func bodies(t *testing.T, m *engine.Module) (all string) {
	for _, f := range m.Functions() {
		text, err := f.Text()
		must(t, err)
		all += text
	}
	return all
}

func TestEveryPassCanBeWrittenBack(t *testing.T) {
	kernels, err := os.ReadFile("../../testdata/kernels.typed.ll")
	must(t, err)
	texts := []string{string(kernels)}
	for seed := range uint64(20) {
		options := gen.Varied(seed)
		options.Typed = true
		texts = append(texts, gen.Program(seed, options))
	}
	for _, text := range texts {
		host, attached := attach(t, text)
		for _, info := range engine.BuiltinPasses() {
			run(t, attached.Engine, info.Name)
			must(t, attached.WriteBack())
			again, err := llir.Attach(t.Context(), host)
			must(t, err)
			if got, want := bodies(t, again.Engine), bodies(t, attached.Engine); got != want {
				t.Fatalf("after %s, llir has\n%s\nand the engine has\n%s", info.Name, got, want)
			}
		}
	}
}

const countdown = `define i8 @f(i8 %n, i1 %c) {
entry:
  %dead = add i8 %n, 1
  br i1 %c, label %loop, label %done
loop:
  %i = phi i8 [ %n, %entry ], [ %next, %loop ]
  %next = add i8 %i, -1
  br i1 %c, label %loop, label %done
done:
  ret i8 0
}
declare void @g()`

func TestHandlesAndObjectsCorrespond(t *testing.T) {
	host, attached := attach(t, countdown)
	f := host.Funcs[0]
	function, err := attached.Function(f)
	must(t, err)
	loop, err := attached.Loop(f.Blocks[1])
	must(t, err)
	phi, err := attached.Value(f.Blocks[1].Insts[0])
	must(t, err)
	if got := fmt.Sprint(function.Name(), " ", loop.Header().Name(), " ", phi); got != "f loop %i" {
		t.Errorf("the handles are %s", got)
	}
	if object, err := attached.HostValue(phi); err != nil || object != f.Blocks[1].Insts[0].(*ll.InstPhi) {
		t.Errorf("the phi is %v, %v", object, err)
	}

	run(t, attached.Engine, "loop-simplify")
	if _, err := attached.HostBlock(loop.Preheader()); err == nil || len(f.Blocks) != 3 {
		t.Error("the preheader reached llir before it was written back")
	}
	must(t, attached.WriteBack())
	if preheader, err := attached.HostBlock(loop.Preheader()); err != nil || f.Blocks[0].Term.Succs()[0] != preheader {
		t.Errorf("the preheader is %v, %v", preheader, err)
	}

	dead := f.Blocks[0].Insts[0]
	run(t, attached.Engine, "dce")
	if _, err := attached.Value(dead); !errors.Is(err, engine.ErrErased) {
		t.Errorf("an erased instruction gave %v", err)
	}
}

func second[T any](_ T, err error) error { return err }

func TestMisuseIsAnError(t *testing.T) {
	host, attached := attach(t, countdown)
	other, replaced := attach(t, countdown)
	foreign, err := replaced.Value(other.Funcs[0].Params[0])
	must(t, err)
	errs := map[string]error{
		"no module":     second(llir.Attach(t.Context(), nil)),
		"declaration":   second(attached.Function(host.Funcs[1])),
		"foreign block": second(attached.Block(other.Funcs[0].Blocks[0])),
		"nil block":     second(attached.Block(nil)),
		"no loop":       second(attached.Loop(host.Funcs[0].Blocks[0])),
		"not an object": second(attached.Value([]int{1})),
		"not a value":   second(attached.Value(host.Funcs[0].Blocks[0])),
		"zero handle":   second(attached.HostValue(engine.Value{})),
		"foreign value": second(attached.HostValue(foreign)),
	}
	must(t, replaced.Engine.Replace(countdown))
	errs["replaced text"] = replaced.WriteBack()
	for name, err := range errs {
		if err == nil {
			t.Errorf("%s was accepted", name)
		}
	}

	insts := host.Funcs[0].Blocks[1].Insts
	host.Funcs[0].Blocks[0].Insts[0].(*ll.InstAdd).X = insts[1].(*ll.InstAdd)
	if _, err := llir.Attach(t.Context(), host); err == nil || !strings.Contains(err.Error(), "llir module:3:") {
		t.Errorf("a use before its definition gave %v", err)
	}
}
