package bindings_test

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"go.starlark.net/starlark"

	"scevscript/bindings"
)

// action makes a builtin that takes anything and returns None.
func action(do func()) *starlark.Builtin {
	return starlark.NewBuiltin("action", func(*starlark.Thread, *starlark.Builtin, starlark.Tuple, []starlark.Tuple) (starlark.Value, error) {
		do()
		return starlark.None, nil
	})
}

func TestEverythingIsOffUntilTurnedOn(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"a.ll", "a.c", "a.star"} {
		check(t, os.WriteFile(filepath.Join(dir, name), []byte("\n"), 0o600))
	}
	closed := newHost(t, bindings.Options{Args: []string{dir}})
	reading := newHost(t, bindings.Options{Args: []string{dir}, ReadFiles: true})
	for src, host := range map[string]*bindings.Host{
		`files.read(argv[0] + "/a.ll")`:                                   closed,
		`ir.read(argv[0] + "/a.ll")`:                                      closed,
		`load_file(argv[0] + "/a.star")`:                                  closed,
		`files.write(argv[0] + "/b", "")`:                                 reading,
		`files.make_directory(argv[0] + "/b")`:                            reading,
		`ir.parse("define void @f() { ret void }").write(argv[0] + "/b")`: reading,
		`ir.read(argv[0] + "/a.c")`:                                       reading,
		`tools.run("opt", ["--version"])`:                                 reading,
	} {
		if _, err := host.Eval(t.Context(), src); !errors.Is(err, bindings.ErrDenied) {
			t.Errorf("%s: got %v, want a refusal", src, err)
		}
	}
	if entries, _ := os.ReadDir(dir); len(entries) != 3 {
		t.Errorf("a refused script left %v", entries)
	}
}

func TestRootsConfineFiles(t *testing.T) {
	outside := t.TempDir()
	inside := filepath.Join(outside, "inside")
	check(t, os.Mkdir(inside, 0o700))
	check(t, os.WriteFile(filepath.Join(outside, "other"), []byte("kept"), 0o600))
	check(t, os.Symlink("../other", filepath.Join(inside, "link")))
	host := newHost(t, bindings.Options{Args: []string{outside}, ReadFiles: true, WriteFiles: true, Roots: []string{inside}})

	if v, err := host.Eval(t.Context(), `files.write("a", "text"); files.read(argv[0] + "/inside/a")`); v != starlark.String("text") {
		t.Errorf("inside the root: got %v, %v", v, err)
	}
	for _, path := range []string{`"../other"`, `argv[0] + "/other"`, `"link"`} {
		for _, src := range []string{"files.read(" + path + ")", "files.write(" + path + `, "")`} {
			if _, err := host.Eval(t.Context(), src); err == nil {
				t.Errorf("%s left the root", src)
			}
		}
	}
	if text, _ := os.ReadFile(filepath.Join(outside, "other")); string(text) != "kept" {
		t.Errorf("the file outside now holds %q", text)
	}
}

func TestStoppedRunLeavesTheHostUsable(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	host := newHost(t, bindings.Options{ReadFiles: true})
	define(t, host, "cancel", action(cancel))
	_, err := host.Eval(ctx, "m = ir.read('../testdata/kernels.ll')\ncancel()\nwhile True: catch(lambda: m.loops)")
	if !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v, want cancellation", err)
	}
	if v, err := host.Eval(t.Context(), "len(m.loops)"); err != nil || v.String() != "4" {
		t.Errorf("after cancellation: got %v, %v", v, err)
	}
}

func TestStepLimitAppliesToEachRun(t *testing.T) {
	host := newHost(t, bindings.Options{MaxSteps: 10_000})
	if err := host.RunSource(t.Context(), "a.star", "def spin():\n  while True: pass\ncatch(spin)"); !errors.Is(err, bindings.ErrStepLimit) {
		t.Fatalf("got %v, want the step limit", err)
	}
	check(t, host.RunSource(t.Context(), "b.star", "for i in range(100): pass"))
}

func TestPanicBecomesAnError(t *testing.T) {
	host := newHost(t, bindings.Options{Predeclared: starlark.StringDict{"crash": action(func() { panic("oops") })}})
	if err := host.RunSource(t.Context(), "a.star", "crash()"); err == nil || !strings.Contains(err.Error(), "oops") {
		t.Errorf("got %v", err)
	}
	check(t, host.RunSource(t.Context(), "a.star", "pass"))
}

func TestEmbeddersLoaderComesFirst(t *testing.T) {
	var out strings.Builder
	sources := map[string]string{"app/main.star": `load("lib.star", "x"); print(x)`, "app/lib.star": "x = 7"}
	host := newHost(t, bindings.Options{Stdout: &out, Load: func(path string) ([]byte, error) {
		if src, ok := sources[path]; ok {
			return []byte(src), nil
		}
		return nil, fs.ErrNotExist
	}})
	check(t, host.Run(t.Context(), "app/main.star"))
	if out.String() != "7\n" {
		t.Errorf("printed %q", out.String())
	}
}

type fullDisk struct{}

var errFull = errors.New("no space left")

func (fullDisk) Write([]byte) (int, error) { return 0, errFull }

func TestFailedOutputStopsTheScript(t *testing.T) {
	for _, src := range []string{"print(1)", "while True: print(1)"} {
		if err := newHost(t, bindings.Options{Stdout: fullDisk{}}).RunSource(t.Context(), "a.star", src); !errors.Is(err, errFull) {
			t.Errorf("%s: got %v", src, err)
		}
	}
}

func TestTerminalOutput(t *testing.T) {
	var out, errs strings.Builder
	host := newHost(t, bindings.Options{Stdout: &out, Stderr: &errs, Color: true, Progress: true, ReadFiles: true})
	check(t, host.RunSource(t.Context(), "a.star", `for m in ir.each(["../testdata/kernels.ll"] * 2): print(fmt.style("x", "red"))`))
	if want := strings.Repeat("\x1b[31mx\x1b[0m\n", 2); out.String() != want {
		t.Errorf("printed %q, want %q", out.String(), want)
	}
	if bar := errs.String(); !strings.Contains(bar, "] 1/2 reading ../testdata/kernels.ll") || !strings.HasSuffix(bar, "\r\x1b[K") {
		t.Errorf("the progress bar was drawn as %q", bar)
	}
}

func TestComplete(t *testing.T) {
	host := newHost(t, bindings.Options{ReadFiles: true})
	_, err := host.Eval(t.Context(), "m = ir.read('../testdata/kernels.ll')")
	check(t, err)
	for line, want := range map[string][]string{
		"x = load_f":            {"x = ", "load_file"},
		"print(m.loops[0].back": {"print(m.loops[0].", "backedges"},
		"[m.func":               {"[m.", "function", "functions"},
		"m.clone().lo":          {"m.clone()."},
		"nothing.a":             {"nothing."},
	} {
		if stem, names := host.Complete(t.Context(), line); !slices.Equal(append([]string{stem}, names...), want) {
			t.Errorf("%q: got %q, %q, want %q", line, stem, names, want)
		}
	}
}

func TestParallelHostsAgree(t *testing.T) {
	outputs := make([]strings.Builder, 4)
	var hosts sync.WaitGroup
	for i := range outputs {
		args := []string{"../testdata/matrix.ll", "../testdata/kernels.O0.ll", "../testdata/search.ll", "--values"}
		host := newHost(t, bindings.Options{Args: args, Stdout: &outputs[i], ReadFiles: true})
		hosts.Go(func() {
			if err := host.Run(t.Context(), "analyze.star"); err != nil {
				t.Error(err)
			}
		})
	}
	hosts.Wait()
	for i := range outputs {
		if got := outputs[i].String(); got != outputs[0].String() || !strings.Contains(got, "16 loops") {
			t.Errorf("host %d printed:\n%s", i, got)
		}
	}
}

func BenchmarkAttribute(b *testing.B) {
	host := newHost(b, bindings.Options{ReadFiles: true})
	loop, err := host.Eval(b.Context(), "ir.read('../testdata/kernels.ll').loops[0]")
	check(b, err)
	for _, name := range []string{"depth", "header", "backedges"} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := loop.(starlark.HasAttrs).Attr(name); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func BenchmarkStartUp(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		check(b, newHost(b, bindings.Options{Args: []string{"--help"}}).Run(b.Context(), "analyze.star"))
	}
}
