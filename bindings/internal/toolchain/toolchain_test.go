package toolchain

import (
	"os"
	"path/filepath"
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
