package irtext

import (
	"math"
	"strconv"
	"strings"

	"scevscript/engine/internal/ir"
)

// cursor walks over the text. Between calls it rests on the first byte of a token, or at the end.
type cursor struct {
	text string
	pos  int
	end  int // just after the last token taken
}

const (
	wordByte  = 1 << iota // may stand in a keyword
	nameByte              // may stand in a name or label
	spaceByte             // white space, or what may begin a comment
)

var classes = func() (table [256]uint8) {
	for c := range table {
		switch {
		case strings.ContainsRune(".-$", rune(c)):
			table[c] = nameByte
		case ir.IsNameByte(byte(c)):
			table[c] = nameByte | wordByte
		case strings.ContainsRune(" \t\r\n;/", rune(c)):
			table[c] = spaceByte
		}
	}
	return table
}()

func isDigit(c byte) bool { return c-'0' < 10 }

func (c *cursor) at(i int) byte {
	if uint(i) < uint(len(c.text)) {
		return c.text[i]
	}
	return 0
}

func (c *cursor) peek() byte { return c.at(c.pos) }

// take ends a token at i and moves to the next. Most tokens are followed by one space or none.
func (c *cursor) take(i int) {
	c.end = i
	if text := c.text; uint(i) < uint(len(text)) {
		if b := text[i]; classes[b] != spaceByte {
			c.pos = i
			return
		} else if j := i + 1; b == ' ' && uint(j) < uint(len(text)) && classes[text[j]] != spaceByte {
			c.pos = j
			return
		}
	}
	c.skipSpace(i)
}

func (c *cursor) skipSpace(i int) {
	const newLine, padding = "\n  ", "        " // compilers indent instructions and align comments
	text := c.text
	if strings.HasPrefix(text[i:], newLine) {
		i += len(newLine)
	}
	for i < len(text) && classes[text[i]] == spaceByte {
		switch text[i] {
		case ';':
			i = c.find(i, '\n')
		case '/':
			end := c.commentEnd(i)
			if end == i {
				c.pos = i
				return
			}
			i = end
		default:
			for i++; strings.HasPrefix(text[i:], padding); {
				i += len(padding)
			}
		}
	}
	c.pos = i
}

// commentEnd returns the offset after the /* comment */ that begins at i, or i if none does.
func (c *cursor) commentEnd(i int) int {
	if c.at(i+1) == '*' {
		if length := strings.Index(c.text[i+2:], "*/"); length >= 0 {
			return i + length + len("/**/")
		}
	}
	return i
}

// find returns where b next stands from i on, or the length of the text.
func (c *cursor) find(i int, b byte) int {
	if n := strings.IndexByte(c.text[i:], b); n >= 0 {
		return i + n
	}
	return len(c.text)
}

func (c *cursor) runEnd(i int, class uint8) int {
	text := c.text
	for uint(i) < uint(len(text)) && classes[text[i]]&class != 0 {
		i++
	}
	return i
}

// eat takes the byte b if it is next.
func (c *cursor) eat(b byte) bool {
	if c.peek() != b {
		return false
	}
	c.take(c.pos + 1)
	return true
}

// peekWord returns the keyword that is next, or "". A label is not a keyword.
func (c *cursor) peekWord() string {
	end := c.runEnd(c.pos, wordByte)
	if b := c.at(end); b != ' ' && c.at(c.runEnd(end, nameByte)) == ':' {
		return ""
	}
	return c.text[c.pos:end]
}

func (c *cursor) takeWord(word string) { c.take(c.pos + len(word)) }

// eatWord takes the given keyword if it is next.
func (c *cursor) eatWord(word string) bool {
	end := c.pos + len(word)
	if c.peek() != word[0] || end > len(c.text) || c.text[c.pos:end] != word {
		return false
	}
	if b := c.at(end); b != ' ' && c.peekWord() != word {
		return false
	}
	c.take(end)
	return true
}

// eatPrefix takes text, which ends in a space, if the input goes on exactly so. It is a short cut for
// what compilers write.
func (c *cursor) eatPrefix(text string) bool {
	if !strings.HasPrefix(c.text[c.pos:], text) {
		return false
	}
	c.take(c.pos + len(text) - 1)
	return true
}

// eatCommaWord takes a comma and the given keyword if both are next.
func (c *cursor) eatCommaWord(word string) bool {
	pos, end := c.pos, c.end
	if c.eat(',') && c.eatWord(word) {
		return true
	}
	c.pos, c.end = pos, end
	return false
}

// eatListComma takes a comma unless it introduces an attachment.
func (c *cursor) eatListComma() bool {
	pos, end := c.pos, c.end
	if c.eat(',') && c.peek() != '!' {
		return true
	}
	c.pos, c.end = pos, end
	return false
}

// since returns what was taken from start on, with each comment or run of space as one space.
func (c *cursor) since(start int) string { return tidy(c.text[start:max(start, c.end)]) }

func tidy(s string) string {
	clean := true
	for i := 0; clean && i < len(s); i++ {
		clean = s[i] > ' ' && s[i] != ';' && s[i] != '/' || s[i] == ' ' && i+1 < len(s) && s[i+1] != ' '
	}
	if clean {
		return s
	}
	var buf []byte
	for c := (cursor{text: s}); c.pos < len(s); {
		end := c.pos + 1
		if c.peek() == '"' {
			end = min(c.find(end, '"')+1, len(s))
		}
		buf = append(buf, s[c.pos:end]...)
		if c.take(end); c.pos > end && c.pos < len(s) {
			buf = append(buf, ' ')
		}
	}
	return string(buf)
}

func (p *parser) expect(b byte) {
	if p.peek() != b {
		p.expected("'" + string(rune(b)) + "'")
	}
	p.take(p.pos + 1)
}

func (p *parser) expectWord(word string) {
	if !p.eatWord(word) {
		p.expected("'" + word + "'")
	}
}

// more reports whether a list that ends with the byte closer has another item, and takes the comma
// before it or else the closer.
func (p *parser) more(closer byte, first bool) bool {
	if p.eat(closer) {
		return false
	}
	if !first && !p.eat(',') {
		p.expected("',' or '" + string(rune(closer)) + "'")
	}
	return true
}

// digits reads the decimal digits from i on. If they are many, n is the largest uint64.
func (c *cursor) digits(i int) (n uint64, end int) {
	text := c.text
	for end = i; uint(end) < uint(len(text)) && text[end]-'0' < 10; end++ {
		n = 10*n + uint64(text[end]-'0')
	}
	if end-i > maxSmallDigits {
		n = math.MaxUint64
	}
	return n, end
}

// maxSmallDigits decimal digits always fit in an int64.
const maxSmallDigits = 18

// number takes an unsigned decimal number of at most limit.
func (p *parser) number(limit uint64) uint64 {
	n, end := p.digits(p.pos)
	if end == p.pos {
		p.expected("a number")
	}
	var err error
	if n == math.MaxUint64 {
		n, err = strconv.ParseUint(p.text[p.pos:end], 10, 64)
	}
	if n > limit || err != nil {
		p.fail("the number is too large: at most %d is allowed here", limit)
	}
	p.take(end)
	return n
}

// stringEnd returns the offset just after the string that opens at i.
func (p *parser) stringEnd(i int) int {
	end := p.find(i+1, '"')
	if end == len(p.text) {
		p.failAt(i, "this string is never closed")
	}
	return end + 1
}

// quoted takes a string and returns its contents.
func (p *parser) quoted() string {
	start := p.pos
	if p.peek() != '"' {
		p.expected("a string")
	}
	p.take(p.stringEnd(start))
	return ir.Unescape(p.text[start+1 : p.end-1])
}

// maxNumber bounds the numbers of unnamed things.
const maxNumber = math.MaxUint32 - 2

// nameAt reads the name or number that begins at i.
func (p *parser) nameAt(i int) (name ir.LocalName, end int) {
	switch b := p.at(i); {
	case isDigit(b):
		n, end := p.digits(i)
		if n > maxNumber {
			p.fail("the number of this name is too large")
		}
		return ir.LocalName{Number: uint32(n)}, end
	case b == '"':
		end = p.stringEnd(i)
		name.Text = ir.Unescape(p.text[i+1 : end-1])
		if strings.Contains(name.Text, "\x00") {
			p.fail("a name cannot contain a null byte")
		}
	default:
		end = p.runEnd(i, nameByte)
		name.Text = p.text[i:end]
	}
	if name.Text == "" {
		p.fail("a name cannot be empty")
	}
	return name, end
}

// name takes a sigil and the name or number after it.
func (p *parser) name(sigil byte) ir.LocalName {
	if p.peek() != sigil {
		p.expected("a name that begins with '" + string(rune(sigil)) + "'")
	}
	if n, end := p.digits(p.pos + 1); end > p.pos+1 && n <= maxNumber {
		p.take(end)
		return ir.LocalName{Number: uint32(n)}
	}
	name, end := p.nameAt(p.pos + 1)
	p.take(end)
	return name
}

// parenthesised takes a balanced (...) and returns what is inside.
func (p *parser) parenthesised() string {
	open := p.pos
	p.expect('(')
	start := p.pos
	for depth := 1; ; {
		end := max(p.pos+1, p.runEnd(p.pos, nameByte))
		switch p.peek() {
		case '(':
			depth++
		case ')':
			if depth--; depth == 0 {
				inside := p.since(start)
				p.take(end)
				return inside
			}
		case '"':
			end = p.stringEnd(p.pos)
		case 0, '/': // the end of the file, or a comment that runs to it
			p.failAt(open, "this parenthesis is never closed")
		}
		p.take(end)
	}
}

// descend counts one more level of nesting; the caller takes it off p.depth again.
func (p *parser) descend(what string) {
	if p.depth++; p.depth > MaxNesting {
		p.fail("%s nested more than %d deep, which is the limit", what, MaxNesting)
	}
}
