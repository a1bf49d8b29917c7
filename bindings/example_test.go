package bindings_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"go.starlark.net/starlark"

	"scevscript/bindings"
	"scevscript/engine"
)

// A script gets a module and a builtin from its host, and has no files and no tools.
func Example() {
	ctx := context.Background()
	m, err := engine.ReadFile(ctx, "../testdata/matrix.ll")
	if err != nil {
		log.Fatal(err)
	}
	host, err := bindings.New(bindings.Options{Stdout: os.Stdout, MaxSteps: 1_000_000})
	if err != nil {
		log.Fatal(err)
	}

	var marked []engine.Loop
	mark := starlark.NewBuiltin("mark", func(_ *starlark.Thread, b *starlark.Builtin, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
		var loops starlark.Value
		if err := starlark.UnpackArgs(b.Name(), args, kwargs, "loops", &loops); err != nil {
			return nil, err
		}
		return starlark.None, host.Unpack(loops, &marked)
	})
	for name, value := range map[string]any{"m": m, "mark": mark} {
		if err := host.Define(name, value); err != nil {
			log.Fatal(err)
		}
	}

	err = host.RunSource(ctx, "short.star", `
mark([l for l in m.loops if l.constant_max < 100])
files.write("out.ll", m.text())`)
	fmt.Println(marked[0].Location(), marked[1].Location())
	fmt.Println(err)
	// Output:
	// matrix.c:22:3 matrix.c:23:5
	// out.ll: writing files is not permitted in this sandbox
}

// A bundled script runs as it would from the command line, here confined to one directory.
func ExampleHost_Run() {
	host, err := bindings.New(bindings.Options{
		Args:      []string{"kernels.ll", "--function", "sum", "--json"},
		Stdout:    os.Stdout,
		ReadFiles: true,
		Roots:     []string{"../testdata"},
	})
	if err != nil {
		log.Fatal(err)
	}
	if err := host.Run(context.Background(), "analyze.star"); err != nil {
		log.Fatal(err)
	}
	// Output:
	// {"file": "kernels.ll", "function": "sum", "header": "for.body", "depth": 1, "location": "kernels.c:5:3", "backedges": "(-1 + %n)", "max_backedges": "(-1 + %n)", "constant_max": 2147483646, "why": null, "iterations": "max(n, 0)", "max_iterations": "max(n, 0)", "terms": ["n"], "conditional": null, "system": false}
}
