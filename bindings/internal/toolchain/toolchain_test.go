package toolchain

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

func TestFindPrefersTheNewestSupportedVersion(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"opt", "opt-14", "opt-19", "opt-25", "llc-25", "mine"} {
		if err := os.WriteFile(filepath.Join(dir, name), nil, 0o700); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("PATH", dir)
	t.Setenv("SCEVSCRIPT_CLANGXX", "mine")
	for tool, want := range map[string]string{"opt": "opt-19", "llc": "llc-25", "clang++": "mine"} {
		if got, err := Find(tool); got != filepath.Join(dir, want) {
			t.Errorf("%s: got %q, %v, want %s", tool, got, err, want)
		}
	}
	if _, err := Find("llvm-dis"); err == nil || !strings.Contains(err.Error(), "apt install llvm") {
		t.Errorf("a missing tool gave %v", err)
	}
}

func TestParseDatabase(t *testing.T) {
	units, err := ParseDatabase([]byte(`[
		{"directory": "build", "file": "../a.c", "command": "gcc -I 'my dir' -DN=4 -O3 -Wall -MD -MF a.d -std=c11 -o a.o -c ../a.c"},
		{"directory": "/src", "file": "b.cpp", "arguments": ["c++", "-Xclang", "-load", "-Xclang", "-Dx.so", "-fwrapv", "-isystem", "inc", "b.cpp"]},
		{"directory": "/src", "file": "c.S", "command": "cc c.S"}]`))
	want := []Unit{
		{"build", "../a.c", []string{"-I", "my dir", "-DN=4", "-O3", "-std=c11"}},
		{"/src", "b.cpp", []string{"-fwrapv", "-isystem", "inc"}},
	}
	if err != nil || !reflect.DeepEqual(units, want) {
		t.Errorf("got %q, %v", units, err)
	}
	for _, text := range []string{"{}", "[", `[{"file": "a.c"}]`, `[{"file": "a.c", "command": "cc 'a.c"}]`} {
		if _, err := ParseDatabase([]byte(text)); err == nil {
			t.Errorf("accepted %s", text)
		}
	}
}
