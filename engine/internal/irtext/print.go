package irtext

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"scevscript/engine/internal/ir"
)

// Print returns the module as text, on the terms of Write. A body that cannot be parsed is copied.
func Print(m *ir.Module, reprint bool) string {
	if reprint {
		for _, f := range m.Funcs {
			_ = f.Load()
		}
	}
	var text strings.Builder
	text.Grow(len(m.Text) + len(m.Text)/16)
	_ = write(&text, m, reprint) // a Builder never fails
	return text.String()
}

// Write writes the module as text. What no edit has touched is copied from the input, unless reprint
// asks for every body to be printed from its parsed form; then nothing is written if one is faulty.
func Write(w io.Writer, m *ir.Module, reprint bool) error {
	if reprint {
		if err := m.Load(); err != nil {
			return err
		}
	}
	return write(w, m, reprint)
}

// patch replaces a part of the input by a function's parsed form, or else by text.
type patch struct {
	start, end int
	function   *ir.Func
	text       string
}

// flushBytes is how much output is gathered before it is written.
const flushBytes = 64 << 10

func write(w io.Writer, m *ir.Module, reprint bool) error {
	src := m.Source.(*source)
	p := &printer{buf: make([]byte, 0, 2*flushBytes), renumber: true}
	patches := p.patches(m, src, reprint)
	slices.SortStableFunc(patches, func(a, b patch) int { return cmp.Or(a.start-b.start, a.end-b.end) })
	done := 0
	for _, next := range append(patches, patch{start: len(m.Text), end: len(m.Text)}) {
		if next.start < done { // a label within a function that was printed whole
			continue
		}
		if err := p.copy(w, m.Text[done:next.start]); err != nil {
			return err
		}
		if p.str(next.text); next.function != nil {
			p.function(next.function, src)
		}
		done = next.end
	}
	if !strings.HasSuffix(m.Text, "\n") {
		p.str("\n")
	}
	_, err := w.Write(p.buf)
	return err
}

// copy adds text to the output, and writes what has gathered once that is much.
func (p *printer) copy(w io.Writer, text string) error {
	if len(p.buf)+len(text) < flushBytes {
		p.str(text)
		return nil
	}
	if _, err := w.Write(p.buf); err != nil {
		return err
	}
	p.buf = p.buf[:0]
	if len(text) < flushBytes {
		p.str(text)
		return nil
	}
	_, err := io.WriteString(w, text)
	return err
}

func (p *printer) patches(m *ir.Module, src *source, reprint bool) (patches []patch) {
	var declared []*ir.Global
	var nodes []ir.AddedNode
	for _, f := range m.Funcs {
		if f.Edited() || reprint && f.Loaded() {
			patches = append(patches, patch{start: f.Global.Offset, end: src.places[f.Global].end, function: f})
			patches = p.relabel(patches, f, src)
			declared, nodes = append(declared, f.Declared()...), append(nodes, f.AddedNodes()...)
		}
	}
	if len(patches) > 0 {
		for _, directive := range src.useOrders {
			patches = append(patches, patch{start: int(directive.start), end: int(directive.end)})
		}
	}
	slices.SortFunc(declared, func(a, b *ir.Global) int { return strings.Compare(a.Name, b.Name) })
	for _, g := range slices.Compact(declared) {
		at := declarationOffset(m, src, g)
		patches = append(patches, patch{start: at, end: at, text: declaration(m.Types, g)})
	}
	return defineNodes(patches, m, src, nodes)
}

// relabel notes the new numbers of the blocks of f whose address is taken, and patches their mentions.
func (p *printer) relabel(patches []patch, f *ir.Func, src *source) []patch {
	refs := src.blockRefs[f.Global]
	if len(refs) == 0 {
		return patches
	}
	if p.labels == nil {
		p.labels = map[blockLabel]string{}
	}
	p.enter(f)
	for b := range f.Blocks() {
		if f.AddressTaken(b) && f.IsBlockNumbered(b) {
			p.labels[blockLabel{f.Global, f.BlockRef(b)}] = spellName('%', ir.LocalName{Number: p.blockNumbers[b] - 1})
		}
	}
	for _, ref := range refs {
		if label, ok := p.labels[blockLabel{f.Global, spellName('%', ref.label)}]; ok {
			patches = append(patches, patch{start: int(ref.at.start), end: int(ref.at.end), text: label})
		}
	}
	return patches
}

// declarationOffset places a new intrinsic after the last function, but before any closing run of
// intrinsics with later names. Whatever order declarations are added in, over however many rounds of
// printing and reading, they then end up in one order.
func declarationOffset(m *ir.Module, src *source, added *ir.Global) int {
	for _, g := range slices.Backward(m.Globals) {
		if g.Kind == ir.Function && (g.Defined || g.Intrinsic == ir.NotIntrinsic || g.Name < added.Name) {
			return src.places[g].end
		}
	}
	return len(m.Text)
}

func declaration(types *ir.Types, g *ir.Global) string {
	result, _, _ := types.Signature(g.ValueType)
	buf := append(types.Append([]byte("\n\ndeclare "), result), ' ')
	return string(types.AppendParams(g.AppendRef(buf), g.ValueType))
}

// Function returns the loaded function f as Write would print it.
func Function(f *ir.Func) string {
	p := printer{renumber: true}
	src := f.Module.Source.(*source)
	p.relabel(nil, f, src)
	p.function(f, src)
	return string(append(p.buf, '\n'))
}

// Instruction returns the instruction v as a line of IR, or any other value as Operand does. Unnamed
// values keep the numbers that they have in the input.
func Instruction(f *ir.Func, v ir.Value) string {
	if !f.IsInstr(v) {
		return Operand(f, v)
	}
	var p printer
	p.enter(f)
	p.instruction(v)
	return string(p.buf)
}

// Operand returns v as it stands among operands, without its type: %i.next, @table or 42.
func Operand(f *ir.Func, v ir.Value) string {
	var p printer
	p.enter(f)
	p.value(v)
	return string(p.buf)
}
