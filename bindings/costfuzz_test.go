package bindings_test

import (
	"strings"
	"testing"

	"scevscript/bindings"
)

// FuzzSavedCosts gives a text to the reader of cost.star --json, and compares what it reads with itself. The
// reader may refuse the text, but only by naming the file.
func FuzzSavedCosts(f *testing.F) {
	f.Add(`{"function": "f", "file": "a.c", "location": "src/a.c:1", "growth": "O(n*log(n) + max(v->len)^2)", "version": 1}`)
	f.Add("\ufeff" + `{"function": "_Z1fv", "growth": null}` + "\r\n\r\n" + `{"function": "_Z1fi", "growth": "O(2^(n - s))", "location": 3}`)
	f.Add(`{"version": 1e99}`)
	f.Add(`{"function": "", "growth": "O(min(,)^^(("}`)
	f.Add("")
	const script = `
load("lib/costs.star", "read_saved", "with_old_growth")
saved = read_saved("-") or []
[e.growth > was for e, was in with_old_growth(saved, saved) if e.growth]
`
	f.Fuzz(func(t *testing.T, text string) {
		host := newHost(t, bindings.Options{Stdin: strings.NewReader(text)})
		if err := host.RunSource(t.Context(), "a.star", script); err != nil && !strings.HasPrefix(err.Error(), "-:") {
			t.Fatal(err)
		}
	})
}
