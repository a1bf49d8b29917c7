package main

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"scevscript/bindings"
)

const repository = "../.."

var update = flag.Bool("update", false, "rewrite the expected output in test scripts and in the docs")

// TestMain puts this test binary on PATH as scevscript.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"scevscript": main})
}

// TestCommand runs the scripts in testdata. In them, $TESTDATA is the repository's examples, and
// the condition [tool:NAME] holds if that tool is installed under any version.
func TestCommand(t *testing.T) {
	examples, err := filepath.Abs(filepath.Join(repository, "testdata"))
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:           "testdata",
		UpdateScripts: *update,
		Setup: func(env *testscript.Env) error {
			env.Setenv("TESTDATA", examples)
			env.Setenv("SCEVSCRIPT_CACHE", filepath.Join(env.WorkDir, ".cache"))
			env.Setenv("CARGO_HOME", filepath.Join(env.WorkDir, ".cargo"))
			for _, name := range []string{"RUSTUP_HOME", "RUSTUP_TOOLCHAIN"} {
				env.Setenv(name, os.Getenv(name))
			}
			if home, err := os.UserHomeDir(); err == nil && env.Getenv("RUSTUP_HOME") == "" {
				env.Setenv("RUSTUP_HOME", filepath.Join(home, ".rustup"))
			}
			return nil
		},
		Condition: func(condition string) (bool, error) {
			return installed(t, strings.TrimPrefix(condition, "tool:"))
		},
	})
}

func installed(t *testing.T, tool string) (bool, error) {
	host, err := bindings.New(bindings.Options{Args: []string{tool}, RunTools: true})
	if err != nil {
		return false, err
	}
	path, err := host.Eval(t.Context(), "tools.find(argv[0])")
	return bool(path.Truth()), err
}
