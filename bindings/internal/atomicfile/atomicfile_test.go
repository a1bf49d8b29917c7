package atomicfile

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

// fullDisk makes files that cannot be written to.
type fullDisk struct{ Disk }

func (fullDisk) OpenFile(name string, flag int, perm fs.FileMode) (*os.File, error) {
	return os.OpenFile(name, flag&^os.O_WRONLY, perm)
}

func existingFile(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "out")
	if err := os.WriteFile(path, []byte("old"), 0o640); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestFailureLeavesNoTrace(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	path := existingFile(t)
	for name, err := range map[string]error{
		"cancelled":         Write(cancelled, Disk{}, path, "new"),
		"full disk":         Write(t.Context(), fullDisk{}, path, "new"),
		"full disk, new":    Write(t.Context(), fullDisk{}, path+".2", "new"),
		"missing directory": Write(t.Context(), Disk{}, filepath.Join(path+".d", "x"), "new"),
		"directory":         Write(t.Context(), Disk{}, filepath.Dir(path), "new"),
	} {
		if err == nil {
			t.Errorf("%s: no error", name)
		}
	}
	entries, _ := os.ReadDir(filepath.Dir(path))
	if text, _ := os.ReadFile(path); string(text) != "old" || len(entries) != 1 {
		t.Errorf("left %q among %v", text, entries)
	}
}

func TestKeepsLinksAndPermissions(t *testing.T) {
	path := existingFile(t)
	before, _ := os.Stat(path)
	if err := errors.Join(os.Symlink("out", path+".link"), Write(t.Context(), Disk{}, path+".link", "new")); err != nil {
		t.Fatal(err)
	}
	after, _ := os.Stat(path)
	if text, _ := os.ReadFile(path); string(text) != "new" || after.Mode() != before.Mode() {
		t.Errorf("the link's target holds %q with mode %v", text, after.Mode())
	}
}
