package bindings

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite docs/reference.md")

const referencePath = "../docs/reference.md"

func testRegistry(t *testing.T) *registry {
	h, err := New(Options{})
	if err != nil {
		t.Fatal(err)
	}
	return h.registry
}

func TestReferenceIsCurrent(t *testing.T) {
	want := reference(testRegistry(t))
	if *update {
		if err := os.WriteFile(referencePath, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if got, _ := os.ReadFile(referencePath); string(got) != want {
		t.Error("docs/reference.md is out of date; run: go test ./bindings -run Reference -update")
	}
}

func reference(r *registry) string {
	var modules, types []string
	var sections strings.Builder
	writeMembers(&sections, "Globals", "Besides Starlark's own, such as `print`, `len`, `sorted` and `fail`.", r.globals)
	for _, s := range r.scopes {
		title, links := "Module "+s.name, &modules
		if s.goType != nil {
			title, links = "Type "+s.name, &types
		}
		*links = append(*links, fmt.Sprintf("[%s](#%s)", s.name, strings.ToLower(strings.ReplaceAll(title, " ", "-"))))
		writeMembers(&sections, title, s.doc, s)
	}
	return "# Script reference\n\n" +
		"Everything a script can name; `help(x)` prints the same text. [Scripting](scripting.md) is the introduction.\n" +
		"This page is generated from the doc strings by `go test ./bindings -run Reference -update`.\n\n" +
		"Modules: " + strings.Join(modules, ", ") + ".\n\nTypes: " + strings.Join(types, ", ") + ".\n" + sections.String()
}

func writeMembers(b *strings.Builder, title, doc string, s *scope) {
	fmt.Fprintf(b, "\n## %s\n\n%s\n", title, doc)
	if len(s.members) > 0 {
		b.WriteString("\n| Name | Meaning |\n|---|---|\n")
	}
	cell := strings.NewReplacer("|", `\|`, "\n", " ")
	for _, m := range s.members {
		name := m.qualify(m.signature)
		if s.goType != nil {
			name = "." + m.signature
		}
		fmt.Fprintf(b, "| `%s` | %s |\n", cell.Replace(name), cell.Replace(m.doc))
	}
}

func TestDeclarationsAreSound(t *testing.T) {
	r := testRegistry(t)
	scopes := map[*scope]bool{r.globals: true}
	for goType, s := range r.types {
		if scopes[s] = true; s.name == "" {
			t.Errorf("%s has attributes, but is not declared", goType)
		}
	}
	for _, s := range r.modules {
		scopes[s] = true
	}
	for s := range scopes {
		if s.doc == "" && s != r.globals {
			t.Errorf("%s has no doc string", s.name)
		}
		for _, m := range s.members {
			switch name := m.qualify(m.name); {
			case m.doc == "":
				t.Errorf("%s has no doc string", name)
			case s.lookup(m.name) != m:
				t.Errorf("%s is declared twice", name)
			case (m.run != nil) != strings.HasSuffix(m.signature, ")"):
				t.Errorf("%s: only a function's signature has parentheses", name)
			}
			usage := "x." + m.name
			if m.run != nil {
				usage = "def " + m.signature + ": pass"
			}
			if _, err := dialect().Parse("", usage, 0); err != nil {
				t.Errorf("%s cannot be written in Starlark: %v", m.qualify(m.signature), err)
			}
		}
	}
}
