package source

import (
	"slices"
	"strings"

	"scevscript/engine/internal/ir"
)

// A token is a word or an operator of the source. What the text says can only take a name out of use, so it is read roughly.
type token struct {
	text string
	line int
}

func (t token) isWord() bool { return t.text != "" && isWordByte(t.text[0]) }

func isWordByte(c byte) bool {
	return c == '_' || c == '$' || c >= 0x80 || c-'0' < 10 || (c|0x20)-'a' < 26
}

// tokensOf returns the text of a function from its first line to its closing brace, or nil if that cannot be read.
func (s *Func) tokensOf(function ir.Metadata) []token {
	tokens, done := s.tokens[function]
	if !done && s.m.SourceLines != nil {
		at := s.m.LocationOf(function)
		if at.Line > 0 && !s.m.IsSystem(at) {
			opens := max(at.Line, int(number(s.m.Node(function).Field("scopeLine"))))
			tokens = scan(s.m.SourceLines(at.Path(), s.checksumOf(function)), at.Line, opens)
		}
		s.tokens[function] = tokens
	}
	return tokens
}

// scan reads from a line on, until a line ends with all braces closed, of which one was opened on line opens or later.
func scan(lines []string, first, opens int) (tokens []token) {
	depth, opened, inComment := 0, false, false
	for n := first; n <= len(lines) && (!opened || depth > 0); n++ {
		for rest := lines[n-1]; rest != ""; {
			if inComment {
				var closed bool
				_, rest, closed = strings.Cut(rest, "*/")
				inComment = !closed
				continue
			}
			text := rest[:tokenLength(rest)]
			switch rest = rest[len(text):]; {
			case text == "//":
				rest = ""
			case text == "/*":
				inComment = true
			case text[0] > ' ' && text[0] != '"' && text[0] != '\'':
				tokens = append(tokens, token{text, n})
			}
			switch text {
			case "{":
				depth, opened = depth+1, opened || n >= opens
			case "}":
				depth--
			}
		}
	}
	return tokens
}

func tokenLength(text string) (n int) {
	switch c := text[0]; {
	case isWordByte(c):
		for n < len(text) && isWordByte(text[n]) {
			n++
		}
		return n
	case c == '"' || c == '\'' && len(text) > 2 && (text[1] == '\\' || text[2] == c): // and not a lifetime of Rust's
		for n = 1; n < len(text) && text[n] != c; n++ {
			if text[n] == '\\' {
				n++
			}
		}
		return min(n+1, len(text))
	case strings.HasPrefix(text, "<<=") || strings.HasPrefix(text, ">>="):
		return 3
	case len(text) > 1 && (text[1] == '=' && strings.IndexByte("+-*/%&|^<>=!", c) >= 0 || c == text[1] && strings.IndexByte("+-/:", c) >= 0 ||
		text[:2] == "/*" || text[:2] == "->" || text[:2] == "=>"):
		return 2
	}
	return 1
}

// textAt returns the text of a token, and "" beyond either end.
func textAt(tokens []token, i int) string {
	if i < 0 || i >= len(tokens) {
		return ""
	}
	return tokens[i].text
}

func isAmong(tokens []token, i int, texts ...string) bool {
	return slices.Contains(texts, textAt(tokens, i))
}
