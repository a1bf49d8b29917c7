package bindings

import (
	"cmp"
	"strings"

	"go.starlark.net/starlark"
)

// usage is the text of --help.
func (l *commandLine) usage() string {
	synopsis := "usage: scevscript " + l.script
	var rows [][]string
	for _, o := range l.options {
		switch {
		case o.required:
			synopsis += " " + o.synopsis()
		case o.kind == argumentOption:
			synopsis += " [" + o.synopsis() + "]"
		}
		label := o.synopsis()
		if o.short != "" {
			label = dashed(o.short) + ", " + label
		}
		rows = append(rows, []string{label, o.explanation()})
	}
	rows = append(rows, []string{"-h, --help", "show this help"})
	if before, after, ok := strings.Cut(synopsis, " -- "); ok { // what follows -- is no flag
		synopsis = before + " [flags] -- " + after
	} else {
		synopsis += " [flags]"
	}
	text := synopsis + "\n\n" + wrapLines(l.about, helpWidth) + "\n\n" + layOutTable(rows, "", "  ") + "\n"
	if l.example != "" {
		text += "\nexample:\n  " + strings.ReplaceAll(strings.TrimSpace(l.example), "\n", "\n  ") + "\n"
	}
	return text
}

func dashed(name string) string {
	if len(name) == 1 {
		return "-" + name
	}
	return "--" + name
}

func (o *option) synopsis() string {
	placeholder := cmp.Or(o.placeholder, strings.ToUpper(o.name))
	switch {
	case o.kind == boolOption:
		return dashed(o.name)
	case o.kind != argumentOption:
		return dashed(o.name) + " " + placeholder
	case o.many:
		return placeholder + "..."
	}
	return placeholder
}

func (o *option) explanation() string {
	text := o.help
	if len(o.choices) > 0 {
		text += ": " + strings.Join(o.choices, ", ")
	}
	if o.kind == listOption && !strings.Contains(text, "repeat") {
		text += " (may be repeated)"
	}
	if o.fallback != nil && o.fallback.Truth() == starlark.True {
		text += " (default " + display(o.fallback) + ")"
	}
	return text
}
