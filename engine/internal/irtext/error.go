package irtext

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"scevscript/engine/internal/ir"
)

// Error is a fault in the input. Line is 0 if it concerns the file as a whole.
type Error struct {
	Path         string
	Line, Column int
	Text         string // the line, or the part of it around Column
	Cause        string

	caret int // where Column falls in Text, in characters
}

// Error gives file:line:column and the cause, then the line with a mark under the place.
func (e *Error) Error() string {
	if e.Line == 0 {
		return e.Path + ": " + e.Cause
	}
	head := fmt.Sprintf("%s:%d:%d: %s", e.Path, e.Line, e.Column, e.Cause)
	if strings.TrimSpace(e.Text) == "" {
		return head
	}
	return fmt.Sprintf("%s\n%s\n%*s^", head, e.Text, e.caret, "")
}

const (
	contextBytes  = 100 // of the line, on each side of the fault
	maxCauseBytes = 400
)

// ErrorAt returns an error for an offset into the module's text.
func ErrorAt(m *ir.Module, offset int, cause string) *Error {
	at := m.TextLocation(offset)
	before, after := m.Text[offset-at.Column+1:offset], m.Text[offset:]
	if end := strings.IndexAny(after, "\r\n"); end >= 0 {
		after = after[:end]
	}
	if len(before) > contextBytes {
		before = "..." + before[len(before)-contextBytes:]
	}
	before = printable(before)
	return &Error{
		Path: m.Path, Line: at.Line, Column: at.Column, Cause: printable(clip(cause, maxCauseBytes)),
		Text: before + printable(clip(after, contextBytes)), caret: len([]rune(before)),
	}
}

func clip(s string, limit int) string {
	if len(s) > limit {
		return s[:limit] + "..."
	}
	return s
}

// printable keeps the input's control characters away from the terminal.
func printable(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\t':
			return ' '
		case !unicode.IsPrint(r):
			return '?'
		}
		return r
	}, s)
}

// failure is what the parser panics with, to leave its recursion. It never leaves the package.
type failure struct {
	offset int
	cause  string
}

func (p *parser) failAt(offset int, format string, args ...any) {
	panic(failure{offset, fmt.Sprintf(format, args...)})
}

func (p *parser) fail(format string, args ...any) { p.failAt(p.pos, format, args...) }

func (p *parser) expected(what string) {
	if p.pos >= len(p.text) {
		p.failAt(len(strings.TrimRight(p.text, " \t\r\n")), "expected %s, but the file ends here", what)
	}
	if r, _ := utf8.DecodeRuneInString(p.text[p.pos:]); r < ' ' || r > '~' {
		p.fail("expected %s, found the character %U, which may stand only in a string, a quoted name or a comment", what, r)
	}
	end := max(p.pos+1, p.runEnd(p.pos+1, nameByte))
	if classes[p.peek()]&nameByte == 0 && !strings.ContainsRune("%@!#", rune(p.peek())) {
		end = p.pos + 1
	}
	p.fail("expected %s, found '%s'", what, clip(p.text[p.pos:end], 40))
}

// catch, when deferred, turns a failure into *err.
func (p *parser) catch(err *error) {
	switch r := recover().(type) {
	case nil:
	case failure:
		*err = ErrorAt(p.m, r.offset, r.cause)
	default:
		panic(r)
	}
}

func (p *parser) spell(t ir.Type) string { return clip(p.m.Types.String(t), 100) }
