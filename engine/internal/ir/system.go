package ir

import (
	"path/filepath"
	"slices"
	"strings"
)

// Path returns the location's file, resolved against its directory.
func (l Location) Path() string {
	if filepath.IsAbs(l.File) {
		return filepath.Clean(l.File)
	}
	return filepath.Join(l.Directory, l.File)
}

// IsSystem reports whether a place lies in a system header or in one of Rust's libraries. The
// compiler's word decides if it is known, and otherwise the usual folders do.
func (m *Module) IsSystem(at Location) bool {
	if at.File == "" {
		return false
	}
	path := at.Path()
	if m.IsSystemFile != nil {
		return m.IsSystemFile(path)
	}
	begins := []string{"/usr/include/", "/usr/local/include/", "/usr/lib/", "/rustc/", "/rust/deps/"}
	inside := []string{"/lib/rustlib/", "/.cargo/registry/", "/.cargo/git/", "/include/c++/", "/lib/clang/", ".sdk/usr/include/"}
	return slices.ContainsFunc(begins, func(folder string) bool { return strings.HasPrefix(path, folder) }) ||
		slices.ContainsFunc(inside, func(folder string) bool { return strings.Contains(path, folder) })
}
