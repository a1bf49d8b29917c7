package llirconv

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/llir/llvm/asm"
	ll "github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"scevscript/engine/internal/gen"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/irtext"
	"scevscript/engine/internal/irtext/irtest"
)

// typedPrograms returns clang's output, a file of every old spelling, and generated loops.
func typedPrograms(t *testing.T) []string {
	var texts []string
	for _, path := range []string{"../../../testdata/kernels.typed.ll", "../irtext/testdata/typed.ll", "testdata/mixed.ll"} {
		data, err := os.ReadFile(path)
		must(t, err)
		texts = append(texts, string(data))
	}
	for seed := range uint64(25) {
		options := gen.Varied(seed)
		options.Typed = true
		texts = append(texts, gen.Program(seed, options))
	}
	return texts
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func imported(t *testing.T, text string) (*ll.Module, *Link) {
	t.Helper()
	host, err := asm.ParseString("test.ll", text)
	must(t, err)
	link, err := Import(host, irtext.Parse)
	must(t, err)
	return host, link
}

func bodies(m *ir.Module) (text string) {
	for _, f := range m.Funcs {
		_, body, _ := strings.Cut(irtext.Function(f), "\n")
		text += body
	}
	return text
}

// llir's parser is a second opinion on the reader: on what the text says, on the type of every
// value, and on which definition every operand refers to.
func TestLLIRReadsTheSame(t *testing.T) {
	for _, text := range typedPrograms(t) {
		_, link := imported(t, text)
		if ours, theirs := bodies(irtest.Parse(t, text)), bodies(link.Module); ours != theirs {
			t.Fatalf("read directly:\n%s\nread through llir:\n%s", ours, theirs)
		}
		for _, f := range link.Module.Funcs {
			for v := range f.AllInstrs() {
				checkInstr(t, link.bodies[f], v)
			}
		}
	}
}

func checkInstr(t *testing.T, b *body, v ir.Value) {
	f, object := b.f, b.objects[v].(value.User)
	if result, ok := object.(value.Value); ok && !result.Type().Equal(b.typ(f.Type(v))) {
		t.Errorf("%s has type %s in llir", irtext.Instruction(f, v), result.Type())
	}
	args, targets := slots(object)
	for i, arg := range f.Args(v) {
		if theirs := unwrap(*args[i]); !f.IsConst(arg) && theirs != b.objects[arg] || !theirs.Type().Equal(b.typ(f.Type(arg))) {
			t.Errorf("operand %d of %s is %s in llir", i, irtext.Instruction(f, v), theirs)
		}
	}
	if !slices.EqualFunc(targets, f.Targets(v), func(slot *value.Value, id ir.Block) bool { return *slot == b.blocks[id] }) {
		t.Errorf("%s has other blocks in llir", irtext.Instruction(f, v))
	}
}

func TestMalformedModulesAreErrors(t *testing.T) {
	one := constant.NewInt(types.I32, 1)
	for cause, build := range map[string]func(b *ll.Block){
		"has no terminator": func(*ll.Block) {},
		"llir: ":            func(b *ll.Block) { b.Insts = append(b.Insts, &ll.InstAdd{}); b.NewRet(one) },
		"defined twice":     func(b *ll.Block) { b.NewAdd(one, one).SetName("entry"); b.NewRet(one) },
	} {
		m := ll.NewModule()
		build(m.NewFunc("f", types.I32).NewBlock("entry"))
		if _, err := Import(m, irtext.Parse); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %s", err, cause)
		}
	}
}

func TestImportAfterAnInsertion(t *testing.T) {
	host, _ := imported(t, "define i8 @f(i8) { %2 = add i8 %0, 1 ret i8 %2 }")
	entry := host.Funcs[0].Blocks[0]
	inserted := ll.NewXor(host.Funcs[0].Params[0], constant.NewInt(types.I8, 1))
	entry.Insts = slices.Insert(entry.Insts, 0, ll.Instruction(inserted))
	link, err := Import(host, irtext.Parse)
	must(t, err)
	if at, ok := link.Find(inserted); !ok || at.Func.Op(at.Value) != ir.OpXor {
		t.Errorf("the new instruction is at %+v", at)
	}
}
