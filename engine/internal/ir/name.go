package ir

import (
	"slices"
	"strconv"
	"strings"
	"unsafe"
)

// text is a piece of Module.Text, or, by the marks below in its length, something else.
type text span

const (
	isNumber = 1<<32 - 1 // start is the number of an unnamed value or block
	isOwned  = 1<<32 - 2 // start indexes Func.strings
)

func (f *Func) str(t text) string {
	switch t.len {
	case isNumber:
		return strconv.FormatUint(uint64(t.start), 10)
	case isOwned:
		return f.strings[t.start]
	}
	return f.Module.Text[t.start : t.start+t.len]
}

// keep returns a handle to s. A piece of the input, told by its address, needs no room of its own.
func (f *Func) keep(s string) text {
	if s == "" {
		return text{}
	}
	input := f.Module.Text
	start := uintptr(unsafe.Pointer(unsafe.StringData(s))) - uintptr(unsafe.Pointer(unsafe.StringData(input)))
	if len(s) <= len(input) && start <= uintptr(len(input)-len(s)) {
		return text{uint32(start), uint32(len(s))}
	}
	return f.own(s)
}

func (f *Func) own(s string) text {
	f.strings = append(f.strings, s)
	return text{uint32(len(f.strings) - 1), isOwned}
}

// Name returns the name of a parameter or instruction without % or quotes, or "" if it has no result.
// An unnamed one goes by the number that it had in the input; printing may renumber it.
func (f *Func) Name(v Value) string {
	if g := f.GlobalOf(v); g != nil {
		return g.Name
	}
	if f.IsConst(v) {
		return ""
	}
	return f.str(f.values[v].name)
}

// BlockName is Name for a block.
func (f *Func) BlockName(b Block) string { return f.str(f.blocks[b].name) }

// IsNumbered reports whether v goes by a number.
func (f *Func) IsNumbered(v Value) bool { return f.values[v].name.len == isNumber }

// IsBlockNumbered reports whether b goes by a number.
func (f *Func) IsBlockNumbered(b Block) bool { return f.blocks[b].name.len == isNumber }

// Ref returns a parameter or instruction as an operand, %name, or a global as @name. Package irtext
// spells the other constants.
func (f *Func) Ref(v Value) string {
	if g := f.GlobalOf(v); g != nil {
		return string(g.AppendRef(nil))
	}
	return localRef(f.Name(v), f.IsNumbered(v))
}

// BlockRef returns b as an operand: %name.
func (f *Func) BlockRef(b Block) string { return localRef(f.BlockName(b), f.IsBlockNumbered(b)) }

// AppendValueName appends the name of v, which must have one that is no number, as IR text.
func (f *Func) AppendValueName(buf []byte, v Value) []byte {
	return f.appendName(buf, f.values[v].name)
}

// AppendBlockName is AppendValueName for a block.
func (f *Func) AppendBlockName(buf []byte, b Block) []byte {
	return f.appendName(buf, f.blocks[b].name)
}

// appendName need not look through a name that the input spells without quotes.
func (f *Func) appendName(buf []byte, name text) []byte {
	s := f.str(name)
	if name.len < isOwned && f.Module.Text[name.start-1] != '"' && s[0]-'0' >= 10 {
		return append(buf, s...)
	}
	return AppendName(buf, s)
}

func localRef(name string, numbered bool) string {
	if numbered {
		return "%" + name
	}
	return string(AppendName([]byte{'%'}, name))
}

// Hint returns a name for something derived from v, such as "i.wide". Numbers are left out, since
// they change whenever the function is printed and read again.
func (f *Func) Hint(v Value, suffix string) string {
	if f.IsNumbered(v) || f.Name(v) == "" {
		return suffix
	}
	return f.Name(v) + "." + suffix
}

// BlockHint is Hint for a block.
func (f *Func) BlockHint(b Block, suffix string) string {
	if f.IsBlockNumbered(b) {
		return suffix
	}
	return f.BlockName(b) + "." + suffix
}

// IsNameByte reports whether c may stand in a name without quotes.
func IsNameByte(c byte) bool {
	return c|0x20-'a' < 26 || c-'0' < 10 || c == '.' || c == '_' || c == '-' || c == '$'
}

// AppendName appends a name as IR text, in quotes where LLVM would write them.
func AppendName(buf []byte, name string) []byte {
	plain := name != "" && name[0]-'0' >= 10
	for i := 0; plain && i < len(name); i++ {
		plain = IsNameByte(name[i]) && name[i] != '$'
	}
	if plain {
		return append(buf, name...)
	}
	return AppendQuoted(buf, name)
}

// AppendQuoted appends s as a quoted string of IR text.
func AppendQuoted(buf []byte, s string) []byte {
	const hex = "0123456789ABCDEF"
	buf = append(buf, '"')
	for i := range len(s) {
		if c := s[i]; c < ' ' || c > '~' || c == '"' || c == '\\' {
			buf = append(buf, '\\', hex[c>>4], hex[c&15])
		} else {
			buf = append(buf, c)
		}
	}
	return append(buf, '"')
}

// Unescape returns the bytes that the inside of a quoted string stands for.
func Unescape(s string) string {
	if !strings.Contains(s, `\`) {
		return s
	}
	buf := make([]byte, 0, len(s))
	for i := 0; i < len(s); i++ {
		c := s[i]
		if c == '\\' && i+1 < len(s) && s[i+1] == '\\' {
			i++
		} else if c == '\\' && i+2 < len(s) {
			if n, err := strconv.ParseUint(s[i+1:i+3], 16, 8); err == nil {
				c, i = byte(n), i+2
			}
		}
		buf = append(buf, c)
	}
	return string(buf)
}

// nameTable holds the names of the live values and blocks. A new name is the hint, or else hint.N
// for the least N that is free. That depends on the live names alone, not on past edits, so an
// edited function and its reparsed text go on to choose the same names.
type nameTable struct {
	owners   map[string]owner
	suffixes map[string]*suffixes
}

type owner struct {
	value Value
	block Block
}

// suffixes speeds up the search for one hint: every N below next is taken or listed in freed.
type suffixes struct {
	next  int
	freed []int // descending if sorted
	dirty bool
}

const maxHintBytes = 80

func (f *Func) nameTable() *nameTable {
	if f.names == nil {
		f.names = &nameTable{owners: map[string]owner{}, suffixes: map[string]*suffixes{}}
		for _, v := range f.params {
			f.takeName(f.values[v].name, owner{value: v})
		}
		for b := range f.Blocks() {
			f.takeName(f.blocks[b].name, owner{block: b})
			for v := range f.Instrs(b) {
				f.takeName(f.values[v].name, owner{value: v})
			}
		}
	}
	return f.names
}

func (f *Func) takeName(name text, by owner) {
	if f.names != nil && name.len != 0 && name.len != isNumber {
		f.names.owners[f.str(name)] = by
	}
}

func (f *Func) releaseName(name text) {
	if f.names == nil || name.len == 0 || name.len == isNumber {
		return
	}
	s := f.str(name)
	delete(f.names.owners, s)
	if dot := strings.LastIndexByte(s, '.'); dot >= 0 {
		if used := f.names.suffixes[s[:dot]]; used != nil {
			if n, err := strconv.Atoi(s[dot+1:]); err == nil && 0 < n && n < used.next {
				used.freed, used.dirty = append(used.freed, n), true
			}
		}
	}
}

func (f *Func) freshName(hint, fallback string) text {
	if hint = strings.TrimLeft(hint[:min(len(hint), maxHintBytes)], "0123456789."); hint == "" {
		hint = fallback
	}
	names, name := f.nameTable(), hint
	for names.owners[name] != (owner{}) {
		used := names.suffixes[hint]
		if used == nil {
			used = &suffixes{next: 1}
			names.suffixes[hint] = used
		}
		name = hint + "." + strconv.Itoa(used.take())
	}
	return f.own(name) // not keep: a hint may be any piece of the input, which appendName would trust
}

func (s *suffixes) take() int {
	if len(s.freed) == 0 {
		s.next++
		return s.next - 1
	}
	if s.dirty {
		slices.SortFunc(s.freed, func(a, b int) int { return b - a })
		s.dirty = false
	}
	n := s.freed[len(s.freed)-1]
	s.freed = s.freed[:len(s.freed)-1]
	return n
}

// ValueNamed returns the live parameter or instruction with the given name or number, or none.
func (f *Func) ValueNamed(name string) Value { return f.lookup(name).value }

// BlockNamed returns the live block with the given name or number, or none.
func (f *Func) BlockNamed(name string) Block { return f.lookup(name).block }

func (f *Func) lookup(name string) owner {
	names := f.nameTable()
	if found, ok := names.owners[name]; ok {
		return found
	}
	n, err := strconv.ParseUint(name, 10, 32)
	if err != nil {
		return owner{}
	}
	found := f.numbered()[uint32(n)]
	if f.Erased(found.value) || found.block != 0 && f.BlockErased(found.block) {
		return owner{}
	}
	return found
}

// numbered indexes the input's numbers. No edit makes a new one.
func (f *Func) numbered() map[uint32]owner {
	if f.numbers == nil {
		f.numbers = map[uint32]owner{}
		for v := range f.values {
			if name := f.values[v].name; name.len == isNumber {
				f.numbers[name.start] = owner{value: Value(v)}
			}
		}
		for b := range f.blocks {
			if name := f.blocks[b].name; name.len == isNumber {
				f.numbers[name.start] = owner{block: Block(b)}
			}
		}
	}
	return f.numbers
}
