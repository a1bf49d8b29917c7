package irtext

import (
	"iter"
	"strings"
)

// skimmer finds things outside strings and comments without looking at every byte in turn. It
// remembers where each byte of interest next stands, and only moves forward.
type skimmer struct {
	cursor
	quote, semicolon, slash, open, close int
}

func newSkimmer(text string) skimmer {
	return skimmer{cursor{text: text}, -1, -1, -1, -1, -1}
}

func (s *skimmer) next(known *int, b byte, i int) int {
	if *known < i {
		*known = s.find(i, b)
	}
	return *known
}

// codeEnd returns where the next string or comment may begin, from i on.
func (s *skimmer) codeEnd(i int) int {
	return min(s.next(&s.quote, '"', i), s.next(&s.semicolon, ';', i), s.next(&s.slash, '/', i))
}

// codeStart returns where code resumes after what codeEnd found at i.
func (s *skimmer) codeStart(i int) int {
	switch s.at(i) {
	case '"':
		i = s.find(i+1, '"')
	case ';':
		i = s.find(i, '\n')
	case '/':
		if s.at(i+1) == '*' {
			length := strings.Index(s.text[i+2:], "*/")
			if length < 0 {
				return len(s.text)
			}
			i += length + len("/**")
		}
	}
	return min(i+1, len(s.text))
}

// matchBrace returns the offset of the brace that closes the one at i, or -1.
func (s *skimmer) matchBrace(i int) int {
	for depth := 0; i < len(s.text); {
		brace := min(s.next(&s.open, '{', i), s.next(&s.close, '}', i))
		if end := s.codeEnd(i); end <= brace {
			i = s.codeStart(end)
			continue
		}
		if i = brace + 1; s.text[brace] == '{' {
			depth++
		} else if depth--; depth == 0 {
			return brace
		}
	}
	return -1
}

// occurrences yields the offsets of token outside strings and comments.
func occurrences(text, token string) iter.Seq[int] {
	return func(yield func(int) bool) {
		s, code := newSkimmer(text), 0
		for from := 0; ; {
			n := strings.Index(text[from:], token)
			if n < 0 {
				return
			}
			at := from + n
			for code <= at && s.codeEnd(code) < at {
				code = s.codeStart(s.codeEnd(code))
			}
			if code <= at && !yield(at) {
				return
			}
			from = max(at+len(token), code)
		}
	}
}

// keywords is occurrences for a whole keyword: not a label, and not part of a name.
func keywords(text, word string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for at := range occurrences(text, word) {
			c := cursor{text: text, pos: at}
			before := c.at(at - 1)
			if classes[before]&nameByte == 0 && !strings.ContainsRune("%@!#", rune(before)) && c.peekWord() == word && !yield(at) {
				return
			}
		}
	}
}

// hasTypedPointers reports whether the text spells pointers T* and never ptr. LLVM reads a mixture
// as opaque.
func hasTypedPointers(text string) bool {
	for range keywords(text, "ptr") {
		return false
	}
	for range occurrences(text, "*") {
		return true
	}
	return false
}
