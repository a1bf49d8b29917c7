package bindings_test

import (
	"strings"
	"testing"

	"scevscript/bindings"
)

// FuzzLintReaders gives a text to the readers of baselines and of NOLINT comments. The first may
// refuse it, but only by naming the line.
func FuzzLintReaders(f *testing.F) {
	f.Add(`{"function": "f", "location": "a.c:1:2", "rule": "dead-exit", "message": "m"}`)
	f.Add("\ufeff" + `{"function": "f", "rule": "r", "message": "m", "path": null, "source_function": "f", "fingerprint": "0", "version": 1}` + "\r\n\r\n[]")
	f.Add(`{"version": 1e99, "location": 3}`)
	f.Add("// NOLINTBEGIN(a*b*, c)\nNOLINTNEXTLINE(\nNOLINTEND(a*b*, c) NOLINT")
	const script = `
load("lib/baseline.star", "new_warnings", "read_baseline")
load("lib/nolint.star", "is_silenced", "silenced_ranges")
is_silenced(silenced_ranges(argv[0].split("\n")), 2, "dead-exit")
new_warnings([], read_baseline("-"), ".", [])
`
	f.Fuzz(func(t *testing.T, text string) {
		host := newHost(t, bindings.Options{Args: []string{text}, Stdin: strings.NewReader(text)})
		if err := host.RunSource(t.Context(), "a.star", script); err != nil && !strings.HasPrefix(err.Error(), "-:") {
			t.Fatal(err)
		}
	})
}
