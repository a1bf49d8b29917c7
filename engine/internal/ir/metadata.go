package ir

import (
	"iter"
	"math/big"
	"strconv"
	"strings"

	"scevscript/engine/internal/apint"
)

// Metadata is a metadata operand as IR text: a reference such as !7, an inline node such as !{} or
// !DIExpression(), a string, or a typed constant. The empty string is none.
//
// Edits write new nodes inline. They need no numbers, so the output cannot depend on the order in
// which functions or passes made them. For the exception, see AddedNode.
type Metadata string

// Tuple returns the inline node with the given operands.
func Tuple(operands ...Metadata) Metadata {
	buf := []byte("!{")
	for i, operand := range operands {
		if i > 0 {
			buf = append(buf, ", "...)
		}
		buf = append(buf, operand...)
	}
	return Metadata(append(buf, '}'))
}

// Text returns the contents of a metadata string or of a quoted field.
func (md Metadata) Text() string {
	s := strings.TrimPrefix(string(md), "!")
	if len(s) < 2 || s[0] != '"' {
		return ""
	}
	return Unescape(s[1 : len(s)-1])
}

// Int returns the value of a typed integer such as "i32 7", reduced as signed.
func (md Metadata) Int() (apint.Int, bool) {
	words := strings.Fields(string(md))
	if len(words) != 2 || words[0][0] != 'i' || len(words[1]) > MaxIntBits {
		return apint.Int{}, false
	}
	bits, err := strconv.Atoi(words[0][1:])
	if err != nil || bits < 1 || bits > MaxIntBits {
		return apint.Int{}, false
	}
	switch words[1] {
	case "true":
		return apint.New(-1), true
	case "false":
		return apint.Int{}, true
	}
	if n, err := strconv.ParseInt(words[1], 10, 64); err == nil {
		return apint.New(n).Signed(bits), true
	}
	if n, ok := new(big.Int).SetString(words[1], 10); ok {
		return apint.FromBig(n).Signed(bits), true
	}
	return apint.Int{}, false
}

// Node is a metadata node, still as text.
type Node struct {
	Kind string // such as "DILocation"; "" for a tuple
	body string
}

// Node resolves a reference or an inline node. Anything else gives a node without operands.
func (m *Module) Node(md Metadata) Node {
	s := string(md)
	if len(s) > 1 && s[0] == '!' && s[1]-'0' < 10 {
		id, _ := strconv.ParseUint(s[1:], 10, 32)
		s = m.nodeText(uint32(id))
	}
	s = strings.TrimSpace(strings.TrimPrefix(s, "distinct"))
	open := strings.IndexAny(s, `({"`)
	if open < 1 || s[0] != '!' || s[open] == '"' || open == len(s)-1 {
		return Node{}
	}
	return Node{Kind: strings.TrimSpace(s[1:open]), body: s[open+1 : len(s)-1]}
}

// Operands yields the operands of a tuple, or the "name: value" fields of a specialised node.
func (n Node) Operands() iter.Seq[Metadata] {
	return func(yield func(Metadata) bool) {
		for rest := n.body; rest != ""; {
			var item string
			if item, rest = cutItem(rest); item != "" && !yield(Metadata(item)) {
				return
			}
		}
	}
}

// Field returns a field of a specialised node, or none.
func (n Node) Field(name string) Metadata {
	for field := range n.Operands() {
		if rest, ok := strings.CutPrefix(string(field), name); ok && strings.HasPrefix(rest, ":") {
			return Metadata(strings.TrimSpace(rest[1:]))
		}
	}
	return ""
}

// cutItem cuts s at its first comma outside brackets and strings.
func cutItem(s string) (item, rest string) {
	depth := 0
	for i := 0; i < len(s); i++ {
		switch s[i] {
		case '"':
			i += 1 + strings.IndexByte(s[i+1:], '"')
		case '(', '{', '[', '<':
			depth++
		case ')', '}', ']', '>':
			depth--
		case ',':
			if depth == 0 {
				return strings.TrimSpace(s[:i]), s[i+1:]
			}
		}
	}
	return strings.TrimSpace(s), ""
}

// AttachmentText returns the attachments of v as they follow it in the text: ", !kind !node" for each.
func (f *Func) AttachmentText(v Value) string { return f.str(f.values[v].meta) }

// Attachments yields the kind, without its !, and the node of each attachment of v.
func (f *Func) Attachments(v Value) iter.Seq2[string, Metadata] {
	return func(yield func(string, Metadata) bool) {
		for item := range (Node{body: f.AttachmentText(v)}).Operands() {
			kind, node, _ := strings.Cut(string(item[1:]), " ")
			if !yield(kind, Metadata(node)) {
				return
			}
		}
	}
}

// Metadata returns the attachment of v with the given kind, such as "range", or none.
func (f *Func) Metadata(v Value, kind string) Metadata {
	if f.values[v].meta.len == 0 || !strings.Contains(f.AttachmentText(v), kind) {
		return ""
	}
	for k, node := range f.Attachments(v) {
		if k == kind {
			return node
		}
	}
	return ""
}

// SetMetadata sets one attachment of v, or removes it if node is none.
func (f *Func) SetMetadata(v Value, kind string, node Metadata) {
	if f.Metadata(v, kind) == node {
		return
	}
	var all string
	for k, other := range f.Attachments(v) {
		if k != kind {
			all += ", !" + k + " " + string(other)
		}
	}
	if node != "" {
		all += ", !" + kind + " " + string(node)
	}
	meta := f.keep(all)
	f.do(editMeta, uint32(v), meta.start, meta.len)
}

// CopyMetadata replaces all attachments of v with those of from.
func (f *Func) CopyMetadata(v, from Value) {
	if meta := f.values[from].meta; meta != f.values[v].meta {
		f.do(editMeta, uint32(v), meta.start, meta.len)
	}
}

// Ranges returns the intervals of the !range of v, or else its range attribute. The value lies in
// one of them or is poison. It returns nil if nothing is promised.
func (f *Func) Ranges(v Value) []Interval {
	var bounds []apint.Int
	for operand := range f.Module.Node(f.Metadata(v, "range")).Operands() {
		n, ok := operand.Int()
		if !ok {
			return nil
		}
		bounds = append(bounds, n)
	}
	var all []Interval
	for ; len(bounds) >= 2; bounds = bounds[2:] {
		all = append(all, Interval{bounds[0], bounds[1]})
	}
	if r := f.ValueAttrs(v).Range; all == nil && r != nil {
		return []Interval{*r}
	}
	return all
}

// IsNoUndef reports whether an attribute or !noundef makes it undefined for v to be undef or poison.
func (f *Func) IsNoUndef(v Value) bool {
	return f.ValueAttrs(v).Has(NoUndef) || f.Metadata(v, "noundef") != ""
}

// BranchWeights returns the !prof weight of each successor of a terminator, or nil.
func (f *Func) BranchWeights(v Value) []uint32 {
	var weights []uint32
	isWeights := false
	for operand := range f.Module.Node(f.Metadata(v, "prof")).Operands() {
		if n, ok := operand.Int(); ok {
			small, _ := n.Int64()
			weights = append(weights, uint32(small))
		} else if operand.Text() == "branch_weights" {
			isWeights = true
		}
	}
	if !isWeights || len(weights) != len(f.Targets(v)) {
		return nil
	}
	return weights
}

// LoopProperty returns the entry with the given name, such as "llvm.loop.mustprogress", in the
// !llvm.loop of the terminator v.
func (f *Func) LoopProperty(v Value, name string) (Node, bool) {
	for operand := range f.Module.Node(f.Metadata(v, "llvm.loop")).Operands() {
		if property := f.Module.Node(operand); property.Kind == "" {
			if first, _ := cutItem(property.body); Metadata(first).Text() == name {
				return property, true
			}
		}
	}
	return Node{}, false
}
