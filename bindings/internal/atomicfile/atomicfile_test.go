package atomicfile

import (
	"context"
	"errors"
	"io"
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

func writeNew(w io.Writer) error {
	_, err := io.WriteString(w, "new")
	return err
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
		"cancelled":         Write(cancelled, Disk{}, path, writeNew),
		"full disk":         Write(t.Context(), fullDisk{}, path, writeNew),
		"full disk, new":    Write(t.Context(), fullDisk{}, path+".2", writeNew),
		"missing directory": Write(t.Context(), Disk{}, filepath.Join(path+".d", "x"), writeNew),
		"directory":         Write(t.Context(), Disk{}, filepath.Dir(path), writeNew),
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
	if err := errors.Join(os.Symlink("out", path+".link"), Write(t.Context(), Disk{}, path+".link", writeNew)); err != nil {
		t.Fatal(err)
	}
	after, _ := os.Stat(path)
	if text, _ := os.ReadFile(path); string(text) != "new" || after.Mode() != before.Mode() {
		t.Errorf("the link's target holds %q with mode %v", text, after.Mode())
	}
}
