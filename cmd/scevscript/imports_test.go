package main

import (
	"go/build"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// layers lists every package. Each may import only from the rows above its own. A helper for tests,
// whose name ends in "test", has no row: it may import anything, and only tests may import it.
var layers = [][]string{
	{"engine/internal/apint", "scripts", "bindings/internal/atomicfile", "bindings/internal/profile", "bindings/internal/process"},
	{"bindings/internal/buildcache", "engine/internal/target", "engine/internal/poly", "engine/internal/linear"},
	{"bindings/internal/toolchain", "engine/internal/ir", "engine/internal/lsr/solver"},
	{"engine/internal/irtext", "engine/internal/flow"},
	{"engine/internal/behaviour", "engine/internal/llirconv", "engine/internal/verify"},
	{"engine/internal/memory"},
	{"engine/internal/source", "engine/internal/loopform", "engine/internal/interp", "engine/internal/gen"},
	{"engine/internal/ssa"},
	{"engine/internal/restructure"},
	{"engine/internal/expr"},
	{"engine/internal/scev/proof"},
	{"engine/internal/scev/evolution"},
	{"engine/internal/scev/paths"},
	{"engine/internal/scev/count"},
	{"engine/internal/scev"},
	{"engine/internal/analyses"},
	{"engine/internal/pass"},
	{"engine/internal/nest", "engine/internal/expand", "engine/internal/claim"},
	{"engine/internal/terms", "engine/internal/check"},
	{"engine/internal/cost", "engine/internal/smt", "engine/internal/indvars", "engine/internal/lsr"},
	{"engine/internal/passes", "engine/internal/equiv", "engine/internal/audit"},
	{"engine"},
	{"engine/llir", "bindings"},
	{"cmd/scevscript", "engine/llir/example"},
}

// layerOf returns the row of a package, or one past the last if it has none.
func layerOf(pkg string) int {
	if i := slices.IndexFunc(layers, func(row []string) bool { return slices.Contains(row, pkg) }); i >= 0 {
		return i
	}
	return len(layers)
}

func TestImportOrder(t *testing.T) {
	must(t, filepath.WalkDir(repository, func(dir string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		if entry.Name() == "testdata" || entry.Name() == ".git" {
			return fs.SkipDir
		}
		if pkg, _ := build.ImportDir(dir, 0); len(pkg.GoFiles) > 0 && !strings.HasSuffix(dir, "test") {
			checkImports(t, strings.TrimPrefix(filepath.ToSlash(dir), repository+"/"), pkg.Imports)
		}
		return nil
	}))
}

func checkImports(t *testing.T, pkg string, imports []string) {
	if layerOf(pkg) == len(layers) {
		t.Errorf("%s has no place in the layers", pkg)
		return
	}
	for _, path := range imports {
		if ours, ok := strings.CutPrefix(path, "scevscript/"); ok && layerOf(ours) >= layerOf(pkg) {
			t.Errorf("%s imports %s, which is not above it", pkg, ours)
		}
		if strings.HasPrefix(pkg, "engine") && strings.HasPrefix(path, "go.starlark.net") {
			t.Errorf("%s imports Starlark, which the engine must not know", pkg)
		}
		if path == "C" {
			t.Errorf("%s uses cgo", pkg)
		}
	}
}
