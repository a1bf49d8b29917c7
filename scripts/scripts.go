// Package scripts embeds the bundled Starlark library. The files at its top are the commands; its
// folders hold what they load. They use only what any script can.
package scripts

import (
	"embed"
	"io/fs"
	"strings"
)

//go:embed *
var library embed.FS

// Source returns the text of a bundled file, such as "analyze.star".
func Source(name string) ([]byte, error) {
	if strings.HasSuffix(name, ".go") {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	return library.ReadFile(name)
}

// Names lists the Starlark files in a folder, in order. The folder "." holds the commands.
func Names(folder string) []string {
	entries, _ := library.ReadDir(folder) // a folder that does not exist holds nothing
	var names []string
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), ".star") {
			names = append(names, entry.Name())
		}
	}
	return names
}

// All lists every Starlark file by its path, the commands first.
func All() []string {
	paths := Names(".")
	nested, _ := fs.Glob(library, "*/*.star") // the pattern is valid
	return append(paths, nested...)
}

// Summary returns the first line of a file's doc string or opening comment.
func Summary(name string) string {
	text, _ := Source(name) // a file that does not exist says nothing
	return SummaryOf(text)
}

// SummaryOf is Summary for the text of any script.
func SummaryOf(text []byte) string {
	line, _, _ := strings.Cut(string(text), "\n")
	return strings.Trim(line, `"# `)
}
