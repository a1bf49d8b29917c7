package bindings

import (
	"fmt"

	"go.starlark.net/syntax"
)

// dialect is the language that scripts are written in.
func dialect() *syntax.FileOptions {
	return &syntax.FileOptions{Set: true, While: true, TopLevelControl: true, GlobalReassign: true, Recursion: true}
}

// parse reads a script. Starlark's parser limits brackets, but not chains such as 1+1+..., which
// its compiler then walks by recursion.
func parse(options *syntax.FileOptions, file sourceFile) (*syntax.File, error) {
	text, err := decodeText(file.name, file.text)
	if err != nil {
		return nil, err
	}
	tree, err := options.Parse(file.name, text, 0)
	if err != nil || len(text) <= maxSyntaxDepth {
		return tree, err
	}
	depth := 0
	syntax.Walk(tree, func(node syntax.Node) bool {
		if node == nil {
			depth--
		} else if depth++; depth > maxSyntaxDepth {
			err = fmt.Errorf("%s: an expression is nested deeper than the limit of %d", file.name, maxSyntaxDepth)
		}
		return err == nil
	})
	return tree, err
}
