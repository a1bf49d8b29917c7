package irtext

import (
	"bytes"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"scevscript/engine/internal/ir"
)

// An Outline is the text of a valid module, cut into its top-level definitions. It is safe for parallel use.
type Outline struct {
	parts []part
	named map[string]int // by name with its sigil, such as @f, %struct.s, #0 or !7
}

type part struct{ name, text string }

// NewOutline cuts up a module's text.
func NewOutline(text string) *Outline {
	o := &Outline{named: map[string]int{}}
	var starts []int
	depth := 0
	for at := 0; at < len(text); at = tokenEnd(text, at) {
		if depth == 0 && (at == 0 || text[at-1] == '\n') && beginsDefinition(text[at:]) {
			starts = append(starts, at)
		}
		switch text[at] {
		case '{', '(', '[':
			depth++
		case '}', ')', ']':
			depth--
		}
	}
	for i, start := range starts {
		end := len(text)
		if i+1 < len(starts) {
			end = starts[i+1]
		}
		p := part{text: strings.TrimSpace(rewrite(text[start:end], func(ref string) string { return ref }))}
		if p.name = definedName(p.text); p.name != "" {
			o.named[p.name] = len(o.parts)
		}
		o.parts = append(o.parts, p)
	}
	return o
}

func beginsDefinition(line string) bool {
	line = strings.TrimLeft(line, " \t")
	return slices.ContainsFunc([]string{"@", "%", "!", "$", "^", "define", "declare", "attributes", "target", "source_filename", "module", "uselistorder"},
		func(start string) bool { return strings.HasPrefix(line, start) })
}

func isSigil(c byte) bool { return strings.IndexByte("@%!#$", c) >= 0 }

// tokenEnd steps over a string, a comment, a name with its sigil, or else one byte.
func tokenEnd(text string, at int) int {
	upTo := func(c byte, from, extra int) int {
		if n := strings.IndexByte(text[from:], c); n >= 0 {
			return from + n + extra
		}
		return len(text)
	}
	switch c := text[at]; {
	case c == ';':
		return upTo('\n', at, 0)
	case c == '"':
		return upTo('"', at+1, 1)
	case isSigil(c) && strings.HasPrefix(text[at+1:], `"`):
		return upTo('"', at+2, 1)
	case isSigil(c):
		for at++; at < len(text) && ir.IsNameByte(text[at]); at++ {
		}
		return at
	}
	return at + 1
}

// rewrite replaces each name that has a sigil, and leaves out comments.
func rewrite(text string, replace func(ref string) string) string {
	var out []byte
	for at := 0; at < len(text); {
		end := tokenEnd(text, at)
		switch {
		case isSigil(text[at]) && end > at+1:
			out = append(out, replace(text[at:end])...)
		case text[at] == ';':
			out = bytes.TrimRight(out, " ")
		case text[at] != '\r':
			out = append(out, text[at:end]...)
		}
		at = end
	}
	return string(out)
}

func definedName(text string) string {
	sigil := text[0]
	switch {
	case strings.HasPrefix(text, "de"):
		sigil = '@'
	case strings.HasPrefix(text, "attributes"):
		sigil = '#'
	case !isSigil(text[0]):
		return ""
	}
	for at := 0; at < len(text); at = tokenEnd(text, at) {
		if text[at] == sigil {
			return text[at:tokenEnd(text, at)]
		}
	}
	return ""
}

func (p *part) isFunction() bool { return strings.HasPrefix(p.text, "de") }

func (p *part) isDebugNode() bool {
	_, node, _ := strings.Cut(p.text, "=")
	node = strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(node), "distinct"))
	return p.name[0] == '!' && strings.HasPrefix(node, "!DI")
}

var debugText = regexp.MustCompile(`(?m)^\s*(#dbg_|(tail )?call void @llvm\.dbg\.).*\n|,? !(dbg|DIAssignID|heapallocsite) (![0-9]+|!DI\w+\(.*?\))`)

func withoutDebug(text string) string {
	if !strings.Contains(text, "dbg") && !strings.Contains(text, "!DIAssignID") {
		return text
	}
	return debugText.ReplaceAllString(text, "")
}

// Resolve returns text in a form that can be compared between modules: followed by the definitions of the types,
// attribute groups, metadata and variables that it rests on and the first lines of such functions, renumbered, and
// without debug information. A distinct node is identified by its entry in identities, which grows.
func (o *Outline) Resolve(text string, identities map[string]int) string {
	var out strings.Builder
	pending, numbers := []string{text}, map[string]int{}
	resolve := func(ref string) string {
		i, defined := o.named[ref]
		if !defined {
			return ref
		}
		p := &o.parts[i]
		if p.isDebugNode() {
			return "!debug"
		}
		if numbers[ref] == 0 {
			numbers[ref] = len(numbers) + 1
			pending = append(pending, p.summary(identities))
		}
		if ref[0] == '!' || ref[0] == '#' {
			return ref[:1] + strconv.Itoa(numbers[ref])
		}
		return ref
	}
	for i := 0; i < len(pending); i++ {
		out.WriteString(rewrite(withoutDebug(pending[i]), resolve) + "\n")
	}
	return out.String()
}

// unnamedHere finds the note that a module never compares an address, which changes nothing that it does.
var unnamedHere = regexp.MustCompile(`^(de[^"]*\)|@[^ "]+ =[a-z_() ]*) local_unnamed_addr`)

func (p *part) summary(identities map[string]int) string {
	switch {
	case p.isFunction():
		header, _, _ := strings.Cut(p.text, "\n")
		return unnamedHere.ReplaceAllString(header, "$1")
	case p.name[0] == '@':
		return unnamedHere.ReplaceAllString(p.text, "$1")
	case p.name[0] == '!' && (strings.Contains(p.text, "distinct") || strings.Contains(p.text, "{"+p.name+",") || strings.Contains(p.text, "{"+p.name+"}")):
		if identities[p.name] == 0 {
			identities[p.name] = len(identities) + 1
		}
		return p.text + " is " + strconv.Itoa(identities[p.name])
	}
	return p.text
}

// Extract returns a module of one global and all that it refers to, without debug information. Unless withCallees is
// set, other functions are only declared.
func (o *Outline) Extract(g *ir.Global, withCallees bool) string {
	root := string(g.AppendRef(nil))
	kept, pending := map[int]string{}, []string{root}
	for len(pending) > 0 {
		ref := pending[0]
		i, defined := o.named[ref]
		if pending = pending[1:]; !defined || kept[i] != "" {
			continue
		}
		text := withoutDebug(o.parts[i].text)
		switch p := &o.parts[i]; {
		case p.isDebugNode():
			text = ref + " = !{}"
		case strings.HasPrefix(text, "define") && ref != root && !withCallees:
			text = declared(text)
		case ref[0] == '@' && strings.Contains(text, " comdat"):
			pending = append(pending, "$"+ref[1:])
		}
		kept[i] = rewrite(text, func(used string) string {
			if pending = append(pending, used); used[0] == '@' && strings.Trim(used[1:], "0123456789") == "" {
				return "@unnamed." + used[1:] // numbers must not have gaps
			}
			return used
		})
	}
	var out strings.Builder
	for i, p := range o.parts {
		if strings.HasPrefix(p.text, "target") {
			kept[i] = p.text
		}
		if strings.HasPrefix(kept[i], "define") {
			out.WriteString("\n" + kept[i] + "\n\n")
		} else if kept[i] != "" {
			out.WriteString(kept[i] + "\n")
		}
	}
	return strings.TrimSpace(strings.ReplaceAll(out.String(), "\n\n\n", "\n\n")) + "\n"
}

var onlyOfDefinitions = regexp.MustCompile(`\b(private|internal|available_externally|linkonce(_odr)?|weak(_odr)?) |( comdat(\(.*?\))?| personality .*| ![a-z.]+ ![0-9]+)* \{$`)

func declared(definition string) string {
	header, _, _ := strings.Cut(definition, "\n")
	if !strings.HasSuffix(header, " {") { // an unusual layout
		return definition
	}
	return "declare" + onlyOfDefinitions.ReplaceAllString(strings.TrimPrefix(header, "define"), "")
}
