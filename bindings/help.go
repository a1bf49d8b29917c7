package bindings

import (
	"errors"
	"strings"

	"go.starlark.net/starlark"
)

const helpWidth = 100

func help(c *call) (any, error) {
	var x starlark.Value
	if err := c.unpack(&x); err != nil {
		return nil, err
	}
	text, err := c.registry.describe(x)
	c.write(text)
	return nil, err
}

func (r *registry) describe(x starlark.Value) (string, error) {
	switch x := x.(type) {
	case nil:
		return r.overview(), nil
	case starlark.String:
		return r.describeTopic(string(x))
	case object:
		return x.scope.describe(), nil
	case builtin:
		return helpEntry(x.qualify(x.signature), x.doc), nil
	case *starlark.Function:
		return helpEntry(signatureOf(x), x.Doc()), nil
	case starlark.HasAttrs:
		return helpEntry(x.Type(), "Has "+strings.Join(x.AttrNames(), ", ")+"."), nil
	}
	return helpEntry(x.Type(), "Part of Starlark itself; see https://github.com/google/starlark-go/blob/master/doc/spec.md."), nil
}

func (r *registry) describeTopic(topic string) (string, error) {
	var text strings.Builder
	var topics []string
	for _, s := range append([]*scope{r.globals}, r.scopes...) {
		if topics = append(topics, s.name); s.name == topic {
			text.WriteString(s.describe())
		}
		for _, m := range s.members {
			if topics = append(topics, m.qualify(m.name)); m.qualify(m.name) == topic || m.name == topic {
				text.WriteString(helpEntry(m.qualify(m.signature), m.doc))
			}
		}
	}
	if text.Len() == 0 {
		return "", errors.New("no help on " + topic + suggest(topic, topics))
	}
	return text.String(), nil
}

func (r *registry) overview() string {
	var modules, types []string
	for _, s := range r.scopes {
		if s.goType == nil {
			modules = append(modules, s.name)
		} else {
			types = append(types, s.name)
		}
	}
	return "Ask for help(x) of any value, or by name, as in help(\"loop\") or help(\"loop.trips\").\n\n" +
		helpEntry("Modules", strings.Join(modules, ", ")) +
		helpEntry("Types", strings.Join(types, ", ")) +
		helpEntry("Globals", strings.Join(r.globals.names(), ", "))
}

func (s *scope) describe() string {
	var b strings.Builder
	b.WriteString(wrap(s.name+": "+s.doc, "", helpWidth) + "\n")
	for _, m := range s.members {
		b.WriteString(helpEntry(m.qualify(m.signature), m.doc))
	}
	return b.String()
}

func signatureOf(f *starlark.Function) string {
	params := make([]string, f.NumParams())
	for i := range params {
		params[i], _ = f.Param(i)
		if value := f.ParamDefault(i); value != nil {
			params[i] += " = " + value.String()
		}
	}
	last := len(params) - 1
	if f.HasKwargs() {
		params[last] = "**" + params[last]
		last--
	}
	if f.HasVarargs() {
		params[last] = "*" + params[last]
	}
	return f.Name() + "(" + strings.Join(params, ", ") + ")"
}

func helpEntry(heading, doc string) string { return heading + "\n" + wrap(doc, "    ", helpWidth) }

// wrap fills text into indented lines, each ending in a newline.
func wrap(text, indent string, width int) string {
	var b strings.Builder
	line := indent
	for _, word := range strings.Fields(text) {
		if line != indent && len(line)+len(word) > width {
			b.WriteString(strings.TrimRight(line, " ") + "\n")
			line = indent
		}
		line += word + " "
	}
	if line != indent {
		b.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	return b.String()
}
