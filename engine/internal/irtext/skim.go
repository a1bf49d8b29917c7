package irtext

import (
	"iter"
	"strings"
)

// skimmer tells code from strings and comments without looking at every byte in turn. It remembers
// where each byte of interest next stands, and only moves forward.
type skimmer struct {
	cursor                    // pos is in code
	quote, slash, open, close int
}

func newSkimmer(text string) skimmer { return skimmer{cursor{text: text}, -1, -1, -1, -1} }

func (s *skimmer) next(known *int, b byte) int {
	if *known < s.pos {
		*known = s.find(s.pos, b)
	}
	return *known
}

// reach moves to target and reports whether it is in code. If not, it stops after whatever hides it.
// Line comments are many, and matter only on a line with something else of interest.
func (s *skimmer) reach(target int) bool {
	for s.pos <= target {
		stop := min(target, s.next(&s.quote, '"'), s.next(&s.slash, '/'))
		line := s.text[s.pos:stop]
		switch line = line[strings.LastIndexByte(line, '\n')+1:]; {
		case strings.IndexByte(line, ';') >= 0:
			s.pos = s.find(stop, '\n')
		case stop == target:
			s.pos = target
			return true
		case s.text[stop] == '"':
			s.pos = min(s.find(stop+1, '"')+1, len(s.text))
		case s.at(stop+1) != '*':
			s.pos = stop + 1
		case s.commentEnd(stop) == stop: // it is never closed
			s.pos = len(s.text)
		default:
			s.pos = s.commentEnd(stop)
		}
	}
	return false
}

// matchBrace returns the offset of the brace that closes the one at start, or -1.
func (s *skimmer) matchBrace(start int) int {
	s.pos = start
	for depth := 0; ; {
		brace := min(s.next(&s.open, '{'), s.next(&s.close, '}'))
		if brace == len(s.text) {
			return -1
		}
		if !s.reach(brace) {
			continue
		}
		if s.pos++; s.text[brace] == '{' {
			depth++
		} else if depth--; depth == 0 {
			return brace
		}
	}
}

// occurrences yields the offsets of token outside strings and comments.
func occurrences(text, token string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for s := newSkimmer(text); ; {
			n := strings.Index(text[s.pos:], token)
			if n < 0 {
				return
			}
			if at := s.pos + n; s.reach(at) {
				if s.pos += len(token); !yield(at) {
					return
				}
			}
		}
	}
}

// keywords is occurrences for a whole keyword: not a label, and not part of a name. It searches for
// the word without its first skip bytes, since a search is quicker the rarer its first letter is.
func keywords(text, word string, skip int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for at := range occurrences(text, word[skip:]) {
			at = max(0, at-skip)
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
	for range keywords(text, "ptr", 0) {
		return false
	}
	for range occurrences(text, "*") {
		return true
	}
	return false
}
