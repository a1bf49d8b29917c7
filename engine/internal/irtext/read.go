package irtext

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"sync"
	"unsafe"

	"scevscript/engine/internal/ir"
)

// ReadFile parses the file at path.
func ReadFile(path string) (*ir.Module, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, readError(path, err)
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	switch {
	case err != nil:
		return nil, readError(path, err)
	case info.IsDir():
		return nil, &Error{Path: path, Cause: "this is a directory, not a file of LLVM IR"}
	case info.Size() > MaxFileBytes:
		return nil, tooLarge(path)
	}
	return read(path, file, int(info.Size()))
}

// sniffBytes is how much of a file is looked at to tell what it is.
const sniffBytes = 512

func read(path string, r io.Reader, size int) (*ir.Module, error) {
	// Look at the beginning first, so that an endless stream of junk is refused at once.
	var buf bytes.Buffer
	_, err := buf.ReadFrom(io.LimitReader(r, sniffBytes))
	if cause := foreignFormat(buf.String()); cause != "" {
		return nil, &Error{Path: path, Cause: cause}
	}
	if err == nil && buf.Len() == sniffBytes {
		buf.Grow(size + bytes.MinRead)
		_, err = buf.ReadFrom(io.LimitReader(r, MaxFileBytes))
	}
	if err != nil {
		return nil, readError(path, err)
	}
	// Nothing else holds the buffer, so it can become the string without a copy.
	return Parse(path, unsafe.String(unsafe.SliceData(buf.Bytes()), buf.Len()))
}

func readError(path string, err error) error {
	if pathErr := (*fs.PathError)(nil); errors.As(err, &pathErr) {
		err = pathErr.Err
	}
	return fmt.Errorf("%s: %w", path, err)
}

func tooLarge(path string) error {
	return &Error{Path: path, Cause: fmt.Sprintf("the file is larger than %d MiB, which is the limit", MaxFileBytes>>20)}
}

// foreignFormat says what a file that begins with head is, if it is clearly not textual IR.
func foreignFormat(head string) string {
	switch {
	case strings.HasPrefix(head, "BC\xc0\xde"), strings.HasPrefix(head, "\xde\xc0\x17\x0b"):
		return "this is LLVM bitcode, not text; convert it with llvm-dis"
	case strings.HasPrefix(head, "\xff\xfe"), strings.HasPrefix(head, "\xfe\xff"):
		return "this is UTF-16 text; save it as UTF-8"
	case strings.HasPrefix(head, "\x7fELF"):
		return "this is a binary file (an ELF object or program), not LLVM IR"
	case strings.ContainsAny(head, "\x00\x01\x02\x03\x04\x05\x06\x07\x08"):
		return "this is a binary file, not LLVM IR"
	}
	return ""
}

const byteOrderMark = "\ufeff"

// Parse reads the top level of a module. Bodies are parsed, and their faults found, by Func.Load.
func Parse(path, text string) (*ir.Module, error) {
	text = strings.TrimPrefix(text, byteOrderMark)
	if cause := foreignFormat(text[:min(len(text), sniffBytes)]); cause != "" {
		return nil, &Error{Path: path, Cause: cause}
	}
	if len(text) > MaxFileBytes {
		return nil, tooLarge(path)
	}
	if strings.TrimSpace(text) == "" {
		return nil, &Error{Path: path, Cause: "the file is empty"}
	}
	text = withLineFeeds(text)
	m := ir.NewModule(path, text)
	m.TypedPointers = hasTypedPointers(text)
	src := &source{
		module: m, namedTypes: map[ir.LocalName]ir.Type{}, groups: map[uint32]*ir.Attrs{},
		places: map[*ir.Global]*place{}, blockRefs: map[*ir.Global][]blockRef{},
	}
	m.Source = src
	p := src.parser()
	if err := p.readModule(); err != nil {
		return nil, err
	}
	src.parsers.Put(p)
	return m, nil
}

// withLineFeeds turns each carriage return that ends a line on its own into a line feed, so that the
// rest of the reader need look for only one byte. Those in strings are data.
func withLineFeeds(text string) string {
	if n := strings.Count(text, "\r"); n == 0 || n == strings.Count(text, "\r\n") {
		return text
	}
	buf, inString, inComment := []byte(text), false, false
	for i, b := range buf {
		switch {
		case b == '"' && !inComment:
			inString = !inString
		case inString:
		case b == ';':
			inComment = true
		case b == '\n' || b == '\r' && !strings.HasPrefix(text[i:], "\r\n"):
			buf[i], inComment = '\n', false
		}
	}
	return string(buf)
}

// source is the index of a module's text. It does not change once Parse has returned.
type source struct {
	module      *ir.Module // as first read; only what clones share is used
	namedTypes  map[ir.LocalName]ir.Type
	groups      map[uint32]*ir.Attrs
	nodes       byNumber[extent]
	firstNodeAt int // where the first numbered node is defined
	places      map[*ir.Global]*place
	blockRefs   map[*ir.Global][]blockRef
	useOrders   []extent // top-level uselistorder directives

	parsers sync.Pool
}

// extent is a part of the text.
type extent struct {
	start, end int32
}

// place says where the parts of a global are.
type place struct {
	contents  int // the initialiser, or the parenthesis before the parameters
	paramsEnd int // after the closing parenthesis
	headerEnd int
	body      int // the opening brace
	end       int
}

// parser holds the scratch space for reading one thing at a time.
type parser struct {
	cursor
	*source
	m     *ir.Module
	f     *ir.Func // where constants go
	depth int

	top *topLevel // nil except during Parse
	scope
	asm  ir.Assembler
	site ir.CallSite

	// Stacks, for the operands of whatever is being read:
	args     []ir.Value
	targets  []ir.Block
	types    []ir.Type
	argAttrs []*ir.Attrs

	attrCache map[string]*ir.Attrs
	typeCache [256]cachedType
	attrSlab  []*ir.Attrs
}

func (s *source) parser() *parser {
	p, ok := s.parsers.Get().(*parser)
	if !ok {
		p = &parser{cursor: cursor{text: s.module.Text}, source: s, m: s.module, attrCache: map[string]*ir.Attrs{}}
	}
	return p
}

// ReadBody implements ir.Source. A parser that failed is not reused.
func (s *source) ReadBody(f *ir.Func) (err error) {
	p := s.parser()
	defer p.catch(&err)
	p.readBody(f)
	s.parsers.Put(p)
	return nil
}

// ReadInitializer implements ir.Source.
func (s *source) ReadInitializer(g *ir.Global, pool *ir.Func) (v ir.Value, err error) {
	p := s.parser()
	defer p.catch(&err)
	p.f, p.pos = pool, s.places[g].contents
	v = p.initializer(g)
	s.parsers.Put(p)
	return v, nil
}

// MetadataText implements ir.Source.
func (s *source) MetadataText(id uint32) string {
	at := s.nodes.get(id)
	if text := s.module.Text[at.start:at.end]; !strings.ContainsAny(text, ";/\n") {
		return text
	}
	return tidy(s.module.Text[at.start:at.end])
}

// byNumber is a slice for the small numbers that compilers use, and a map for the large ones that
// the syntax allows.
type byNumber[T any] struct {
	small []T
	large map[uint32]T
	limit int // numbers below it are small
}

func (t *byNumber[T]) get(n uint32) T {
	if int(n) < len(t.small) {
		return t.small[n]
	}
	return t.large[n]
}

func (t *byNumber[T]) set(n uint32, item T) {
	switch {
	case int(n) < len(t.small):
		t.small[n] = item
	case int(n) == len(t.small) && int(n) < t.limit:
		t.small = append(t.small, item)
	case int(n) < t.limit:
		t.small = append(t.small, make([]T, int(n)+1-len(t.small))...)
		t.small[n] = item
	case t.large == nil:
		t.large = map[uint32]T{n: item}
	default:
		t.large[n] = item
	}
}
