package bindings

import (
	"fmt"
	"strings"

	"github.com/rogpeppe/go-internal/diff"
	"go.starlark.net/starlark"
)

// declarePageTools declares what a script needs to build a page like that of report.star.
func declarePageTools(r *registry) {
	function1(r, "bundled_text(path)", "The text of a file in the bundled library, such as `report/page.css`.", func(path string) (string, error) {
		text, err := r.host.librarySource(path)
		if err != nil {
			return "", fmt.Errorf("the bundled library has no file %q", path)
		}
		return string(text), nil
	})
	r.function("fmt.diff(before, after)", "The hunks of a unified diff between two texts; empty if they are the same.", formatDiff)
	r.function("expander.policy(policy)", "The function that a policy's bundled name or file stands for, so that another can wrap it.",
		func(c *call) (any, error) {
			var policy starlark.Value = starlark.String("outermost")
			if err := c.unpack(&policy); err != nil {
				return nil, err
			}
			return c.policyFunction(policy)
		})
}

func formatDiff(c *call) (any, error) {
	var before, after string
	if err := c.unpack(&before, &after); err != nil {
		return nil, err
	}
	const headerLines = 3 // which only name the two sides
	parts := strings.SplitN(string(diff.Diff("", []byte(before), "", []byte(after))), "\n", headerLines+1)
	return parts[len(parts)-1], nil
}
