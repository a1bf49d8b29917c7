package main

import (
	"fmt"
	"path"
	"runtime"
	"runtime/debug"
	"strings"

	"scevscript/scripts"
)

func listCommands() string { return listWithSummaries(scripts.Names(".")) }

func listScripts() string {
	text := listCommands()
	if loadable := scripts.All()[len(scripts.Names(".")):]; len(loadable) > 0 {
		text += "\nfor load() and for flags that name a policy:\n" + listWithSummaries(loadable)
	}
	return text
}

func listWithSummaries(names []string) string {
	width := 0
	for _, name := range names {
		width = max(width, len(name))
	}
	var b strings.Builder
	for _, name := range names {
		fmt.Fprintf(&b, "%-*s  %s\n", width, name, scripts.Summary(name))
	}
	return b.String()
}

// showScript prints a bundled file, named with or without its folder and extension.
func showScript(name string) error {
	text, err := scripts.Source(name)
	for _, full := range scripts.All() {
		if wanted := strings.TrimSuffix(name, ".star") + ".star"; err != nil && (full == wanted || path.Base(full) == wanted) {
			text, err = scripts.Source(full)
		}
	}
	if err != nil {
		return usageError("no bundled script is called " + name + "; 'scevscript --list' names them")
	}
	return show(string(text))
}

// version is what the Go toolchain stamped into the binary.
func version() string {
	name := "(devel)"
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		name = info.Main.Version
	}
	return name + ", " + runtime.Version()
}
