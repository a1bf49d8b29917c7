package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/llir/llvm/asm"
	"github.com/llir/llvm/ir"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestTheLoopIsCountedAndReduced(t *testing.T) {
	var out strings.Builder
	must(t, run(&out))
	if want := "(-1 + %n) backedges, and the store moves by (8 * %width) bytes"; !strings.Contains(out.String(), want) {
		t.Errorf("%s\nlacks %s", &out, want)
	}
	m, err := asm.ParseString("out.ll", out.String())
	must(t, err)
	for _, b := range m.Funcs[0].Blocks {
		for _, inst := range b.Insts {
			if _, ok := inst.(*ir.InstMul); ok && b.Name() == "body" {
				t.Errorf("the loop still multiplies:\n%s", &out)
			}
		}
	}
}

// Another module can import only what is public.
func TestItBuildsAsAModuleOfItsOwn(t *testing.T) {
	if _, err := exec.LookPath("go"); err != nil {
		t.Skip("the go command is not on the path")
	}
	root, err := filepath.Abs("../../..")
	must(t, err)
	read := func(path string) string {
		data, err := os.ReadFile(path)
		must(t, err)
		return string(data)
	}
	// It asks for the versions that this module does, so nothing has to be downloaded.
	manifest := strings.Replace(read(filepath.Join(root, "go.mod")), "module scevscript", "module frontend", 1) +
		fmt.Sprintf("require scevscript v0.0.0\nreplace scevscript => %q\n", root)
	dir := t.TempDir()
	for name, text := range map[string]string{"go.mod": manifest, "go.sum": read(filepath.Join(root, "go.sum")), "main.go": read("main.go")} {
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	command := exec.Command("go", "run", ".")
	command.Dir, command.Stderr = dir, os.Stderr
	got, err := command.Output()
	must(t, err)
	var want strings.Builder
	if must(t, run(&want)); string(got) != want.String() {
		t.Errorf("got\n%s\nwant\n%s", got, &want)
	}
}
