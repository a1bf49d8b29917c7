package source

import (
	"math"
	"slices"
	"strings"

	"scevscript/engine/internal/ir"
)

// A hider is a name that a function declares for something other than an automatic variable: a static, an enumerator, a type, an
// imported name or a macro. Debug information has those that are in use, but not their blocks. The text has the rest.
type hider struct {
	name        string
	line, until int
	static      ir.Metadata // its description, if it is one
	isExtern    bool        // it stands for the global of its name
}

// hiders returns those of a function.
func (s *Func) hiders(function ir.Metadata) []hider {
	found, done := s.hidden[function]
	if done {
		return found
	}
	node := s.m.Node(function)
	declared := slices.Concat(s.m.DeclaredIn(function), slices.Collect(s.m.Node(node.Field("templateParams")).Operands()))
	for md := range s.m.Node(node.Field("retainedNodes")).Operands() {
		if item := s.m.Node(md); item.Kind != "DILocalVariable" && item.Kind != "DILabel" {
			declared = append(declared, md)
		} else if t := item.Field("type"); s.m.Node(t).Field("scope") == function {
			declared = append(declared, t)
		}
	}
	for _, md := range declared {
		for _, name := range s.namesOf(s.m.Node(md)) {
			h := hider{name: name, line: int(number(s.m.Node(md).Field("line"))), until: math.MaxInt}
			if s.m.Node(md).Kind == "DIGlobalVariable" {
				h.static = md
			}
			found = append(found, h)
		}
	}
	if s.language != rust {
		found = append(found, declaredInText(s.tokensOf(function), s.language)...)
	}
	s.hidden[function] = found
	return found
}

// namesOf returns the ordinary names that a declaration brings into its scope. In C the tag of a struct is none.
func (s *Func) namesOf(node ir.Node) (names []string) {
	switch node.Field("tag") {
	case "DW_TAG_imported_module":
		return nil
	case "DW_TAG_imported_declaration":
		names = append(names, s.m.Node(node.Field("entity")).Field("name").Text())
	case "DW_TAG_enumeration_type":
		if !strings.Contains(string(node.Field("flags")), "EnumClass") {
			for md := range s.m.Node(node.Field("elements")).Operands() {
				names = append(names, s.m.Node(md).Field("name").Text())
			}
		}
	}
	if node.Kind != "DICompositeType" || s.language == cpp {
		names = append(names, node.Field("name").Text())
	}
	return names
}

// declaredInText finds the hiders that a keyword announces. It may find too many.
func declaredInText(tokens []token, lang language) (found []hider) {
	var blocks []int // for each that is open, how many hiders came before it
	for i, t := range tokens {
		var names []string
		switch next := textAt(tokens, i+1); {
		case t.text == "{":
			blocks = append(blocks, len(found))
		case t.text == "}" && len(blocks) > 0:
			for j := blocks[len(blocks)-1]; j < len(found); j++ {
				if found[j].until == 0 {
					found[j].until = t.line
				}
			}
			blocks = blocks[:len(blocks)-1]
		case t.text == "#" && next == "define":
			found = append(found, hider{name: textAt(tokens, i+2), line: t.line, until: math.MaxInt})
		case len(blocks) == 0: // the function's own heading
		case t.text == "typedef", t.text == "extern", t.text == "using" && lang == cpp:
			names = declarators(tokens[i+1:])
		case t.text == "enum" && next != "class":
			names = enumerators(tokens[i+1:])
		case lang == cpp && (t.text == "struct" || t.text == "class" || t.text == "union") && isAmong(tokens, i+2, "{", ":", ";"):
			names = []string{next}
		}
		for _, name := range names {
			found = append(found, hider{name: name, line: t.line, isExtern: t.text == "extern"})
		}
	}
	for i := range found {
		if found[i].until == 0 {
			found[i].until = math.MaxInt
		}
	}
	return found
}

// declarators returns the words of a declaration that stand where the name declared could.
func declarators(tokens []token) (names []string) {
	depth := 0
	for i, t := range tokens {
		switch {
		case t.text == "{" || t.text == "[":
			depth++
		case t.text == "}" || t.text == "]":
			depth--
		case depth > 0:
		case depth < 0 || t.text == ";" || t.text == "=":
			return names
		case t.isWord() && isAmong(tokens, i+1, ";", ",", "[", "(", ")", "=", "__attribute__"):
			names = append(names, t.text)
		}
	}
	return names
}

// enumerators returns the names in the braces that follow the keyword enum, if any do.
func enumerators(tokens []token) (names []string) {
	open := slices.IndexFunc(tokens, func(t token) bool { return !t.isWord() && t.text != ":" && t.text != "::" })
	for i := open + 1; textAt(tokens, open) == "{" && i < len(tokens) && tokens[i].text != "}"; i++ {
		if before := tokens[i-1].text; before == "{" || before == "," {
			names = append(names, tokens[i].text)
		}
	}
	return names
}

// hides reports whether something that may be in scope hides a name that was declared on a line of the function, or for 0 outside
// it. What was declared on an earlier line cannot. The static itself, if the name is that of one, does not count.
func (sc *Scope) hides(name string, line int, self ir.Metadata) bool {
	return len(sc.scopes) > 0 && slices.ContainsFunc(sc.hiders(sc.scopes[len(sc.scopes)-1]), func(h hider) bool {
		return h.name == name && h.line >= line && (self == "" || h.static != self) && (line > 0 || !h.isExtern) &&
			(h.line <= sc.where.line && sc.where.line <= h.until || sc.where.line == 0 && !sc.isEntry)
	})
}
