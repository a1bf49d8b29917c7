package bindings_test

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"go.starlark.net/starlark"
	"go.starlark.net/starlarktest"

	"scevscript/bindings"
)

// TestStarlark runs each file in testdata, one topic a file. They see starlarktest's `assert`,
// `TMP`, a directory to write in, and `need(tool, ...)`, which skips the rest of the file when a
// tool is missing. Paths start from the top of the repository.
func TestStarlark(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.star")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no test files: %v", err)
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".star"), func(t *testing.T) {
			t.Parallel()
			runStarlarkTest(t, filepath.Join("bindings", path))
		})
	}
}

const testDriver = `
def need(*names):
    for name in names:
        if tools.find(name) == None:
            skip(name + " is not installed")
`

func runStarlarkTest(t *testing.T, path string) {
	predeclared, err := starlarktest.LoadAssertModule()
	if err != nil {
		t.Fatal(err)
	}
	tmp := t.TempDir()
	host := newHost(t, bindings.Options{
		Predeclared: predeclared, Stdout: t.Output(), Stderr: t.Output(),
		ReadFiles: true, WriteFiles: true, RunTools: true, RunCommands: true, Roots: []string{"..", tmp},
	})
	define(t, host, "TMP", tmp)
	define(t, host, "skip", starlark.NewBuiltin("skip",
		func(_ *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, _ []starlark.Tuple) (starlark.Value, error) {
			t.Skip(args[0])
			return starlark.None, nil
		}))
	define(t, host, "report_to_test", starlark.NewBuiltin("report_to_test",
		func(thread *starlark.Thread, _ *starlark.Builtin, _ starlark.Tuple, _ []starlark.Tuple) (starlark.Value, error) {
			starlarktest.SetReporter(thread, t)
			return starlark.None, nil
		}))
	need, err := host.Eval(t.Context(), testDriver+"need")
	check(t, err)
	define(t, host, "need", need)
	check(t, host.RunSource(t.Context(), "driver.star", "report_to_test()\nload_file("+starlark.String(path).String()+")"))
}

func newHost(t testing.TB, options bindings.Options) *bindings.Host {
	t.Helper()
	host, err := bindings.New(options)
	check(t, err)
	return host
}

func define(t testing.TB, host *bindings.Host, name string, value any) {
	t.Helper()
	check(t, host.Define(name, value))
}

// check ends the test on an error, showing a script's backtrace.
func check(t testing.TB, err error) {
	t.Helper()
	if failure := (*bindings.Error)(nil); errors.As(err, &failure) {
		t.Fatalf("%s%v", failure.Backtrace, err)
	} else if err != nil {
		t.Fatal(err)
	}
}
