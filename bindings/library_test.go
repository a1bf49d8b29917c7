package bindings_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"scevscript/bindings"
	"scevscript/engine"
)

func ExampleHost_Pipeline() {
	library := fstest.MapFS{"passes/no-vectors.star": {Data: []byte(`
def transform(f, width = 1):
    for l in f.loops:
        passes.remark(l, "marked", "its width is %d" % width, changed = True)
        l.set_metadata({"llvm.loop.vectorize.width": width})
`)}}
	audit := engine.FunctionPass("audit", func(f engine.Function) error { return f.Remark(false, "seen", "looks fine") })
	atUse := func(_ engine.Step, positions []engine.Position) (int, error) { return len(positions) - 1, nil }

	host, err := bindings.New(bindings.Options{
		Library:  library,
		Passes:   map[string]engine.Pass{"audit": audit},
		Policies: map[string]engine.Policy{"at-use": atUse},
	})
	if err != nil {
		log.Fatal(err)
	}
	pipeline, err := host.Pipeline("no-vectors<width=2>,loop-idiom<hoist=at-use>,audit")
	if err != nil {
		log.Fatal(err)
	}

	m, err := engine.ReadFile(context.Background(), "../testdata/search.ll")
	if err != nil {
		log.Fatal(err)
	}
	remarks, err := m.Functions()[0].Run(engine.RunOptions{}, pipeline...)
	for _, remark := range remarks {
		fmt.Println(remark.Pass, remark.Code)
	}
	fmt.Println(err)
	// Output:
	// no-vectors marked
	// loop-idiom no-idiom
	// audit seen
	// <nil>
}

func TestScriptsGetTheHostsPoliciesAndLibrary(t *testing.T) {
	asked := 0
	policy := engine.Policy(func(engine.Step, []engine.Position) (int, error) { asked++; return 0, nil })
	text, err := os.ReadFile("../testdata/matrix.ll")
	check(t, err)
	var out strings.Builder
	host := newHost(t, bindings.Options{
		Stdout: &out, Policies: map[string]engine.Policy{"named": policy},
		Library: fstest.MapFS{
			"mine.star":               {Data: []byte("load('lib/mine.star', 'WORD')\nload('lib/rewrite.star', 'size')\nprint(WORD, passes.known['loop-peel'])")},
			"lib/mine.star":           {Data: []byte("WORD = 'hello'")},
			"passes/loop-peel.star":   {Data: []byte(`"""Our own."""`)},
			"policies/innermost.star": {Data: []byte("def hoist(step, positions): return positions[-1]")},
		},
	})
	define(t, host, "text", string(text))
	define(t, host, "defined", policy)
	define(t, host, "wild", func(engine.Step, []engine.Position) (int, error) { return 9, nil })
	for _, hoist := range []string{"defined", `"named"`, "lambda step, positions: defined(step, positions)"} {
		asked = 0
		if check(t, host.RunSource(t.Context(), "t.star", "passes.run(ir.parse(text), passes.expand_recurrences(hoist = "+hoist+"))")); asked == 0 {
			t.Errorf("%s was never asked", hoist)
		}
	}
	check(t, host.RunSource(t.Context(), "t.star", `passes.run(ir.parse(text), "expand-recurrences<hoist=innermost>")`))
	if err := host.RunSource(t.Context(), "t.star", "passes.run(ir.parse(text), passes.expand_recurrences(hoist = wild))"); err == nil || !strings.Contains(err.Error(), "wild returned 9") {
		t.Errorf("a position that does not exist gives %v", err)
	}
	if check(t, host.Run(t.Context(), "mine.star")); out.String() != "hello our own\n" {
		t.Errorf("the library's command printed %q", out.String())
	}
}
