package engine_test

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// tiers lists the files that stand on the handles, queries and edits, which are all the others. A file may use what is
// declared in its own tier or a lower one.
var tiers = [][]string{
	1: {"run.go", "pass.go", "changes.go"},
	2: {"indvars.go", "licm.go", "prefetch.go", "reduce.go", "reduction.go", "recurrences.go", "bisect.go"},
}

// checkers stand on the handles too, and neither use the passes nor are used by them.
var checkers = []string{"claims.go", "interpret.go", "compare.go", "equivalence.go", "audit.go"}

func tierOf(file string) int {
	return max(0, slices.IndexFunc(tiers, func(files []string) bool { return slices.Contains(files, file) }))
}

type noImports struct{}

func (noImports) Import(string) (*types.Package, error) { return nil, errors.ErrUnsupported }

func TestCallsGoOneWay(t *testing.T) {
	positions := token.NewFileSet()
	var files []*ast.File
	for _, path := range must(filepath.Glob("*.go")) {
		if !strings.HasSuffix(path, "_test.go") {
			files = append(files, must(parser.ParseFile(positions, path, nil, 0)))
		}
	}
	// Names from other packages stay unresolved, which leaves exactly this package's own.
	info, config := &types.Info{Uses: map[*ast.Ident]types.Object{}}, types.Config{Importer: noImports{}, Error: func(error) {}}
	_, _ = config.Check("engine", positions, files, info)
	if len(info.Uses) < 1000 {
		t.Fatalf("only %d names were resolved", len(info.Uses))
	}
	for name, declared := range info.Uses {
		use := positions.Position(name.Pos())
		from, to := use.Filename, positions.Position(declared.Pos()).Filename
		fromChecker, toChecker := slices.Contains(checkers, from), slices.Contains(checkers, to)
		if tierOf(from) < tierOf(to) || toChecker && !fromChecker {
			t.Errorf("%s uses %s of %s, which is not below it", use, name.Name, to)
		}
	}
}
