package cost

import (
	"fmt"
	"strings"
	"unicode"

	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/nest"
	"scevscript/engine/internal/poly"
	"scevscript/engine/internal/source"
)

// How peaks are written that are not the size of a string, a container or a linked structure.
const (
	mostOf  = "max(%s)"
	unnamed = "size@%s" // with a line, or else an instruction
)

func (b *body) peak(form string, of subject) poly.Poly {
	if form == number {
		form = mostOf
	}
	phrase := source.Phrase{Text: fmt.Sprintf(form, of.text)}
	if _, subscript, _ := strings.Cut(of.text, "["); form != mostOf && subscript != "" && !unicode.IsDigit(rune(subscript[0])) { // it is the size of any of several
		phrase.Text = fmt.Sprintf(mostOf, phrase.Text)
	}
	t := &term{kind: peak, key: fmt.Sprint("~", phrase.Text, " ", of.param), phrase: phrase, form: form, subject: of}
	return b.variable(t, poly.Span{HasLo: true}).Poly()
}

// peakOf returns the peak of a size of v, which may be none. If the source has no name for v, it goes by where it is needed.
func (b *body) peakOf(form string, v, at ir.Value) poly.Poly {
	if of := b.subjectOf(form, v, at); of.text != "" {
		return b.peak(form, of)
	} else if line := b.terms.Source.Line(at); line != 0 {
		return b.peak(unnamed, subject{fmt.Sprint(line), noParam})
	}
	return b.peak(unnamed, subject{source.PlainName(b.f, max(v, at)), noParam})
}

// subjectOf returns what the user's code calls v just before an instruction. Its text is empty if the source has
// names, but none for v. Inlined code has names of its own for the same value, such as this.
func (b *body) subjectOf(form string, v, at ir.Value) subject {
	s := subject{param: noParam}
	if v == 0 {
		return s
	}
	if same := b.scev.X.Value(b.scev.Of(v)); b.f.Op(same) == ir.OpParam {
		v, s.param = same, b.f.ParamIndex(same)
	}
	scope := b.terms.Source.Before(at)
	container, isContainer := b.containerAt(scope, v)
	switch phrase, ok := phraseIn(scope, v); {
	case isContainer && (form == cppSize || form == rustSize):
		s.text = container.Operand(source.Postfix)
	case ok:
		s.text = phrase.Text
	case !b.terms.Source.HasNames():
		s.text = source.PlainName(b.f, v)
	case len(b.terms.Source.InlinedAround(at)) == 0 || b.f.Op(v) == ir.OpLoad:
		s.text = strings.TrimPrefix(b.terms.Text(v), "&")
	}
	if strings.HasPrefix(s.text, "__") || s.text == "this" {
		s.text = ""
	}
	return s
}

// phraseIn returns the variable that holds v, or that lives at the address v.
func phraseIn(scope *source.Scope, v ir.Value) (source.Phrase, bool) {
	for _, holder := range scope.Holders() {
		if holder.Value == v && !strings.HasPrefix(holder.Text, "__") {
			return holder.Phrase, true
		}
	}
	return scope.Object(v)
}

// containerAt returns the container that a pointer leads into, if that is part of something that has a name.
func (b *body) containerAt(scope *source.Scope, pointer ir.Value) (source.Phrase, bool) {
	if !b.f.Type(pointer).IsPointer() {
		return source.Phrase{}, false
	}
	base, named := phraseIn(scope, b.baseOf(pointer))
	c, constant := b.scev.X.Constant(b.scev.X.Offset(b.scev.Of(pointer)))
	offset, fits := c.Int64()
	if !named || !constant || !fits {
		return source.Phrase{}, false
	}
	return scope.Container(base, offset)
}

// peakOfRead returns the peak of a value that is read from memory, such as the length of each row. That says how work grows
// with the data. The peak of a value that the program computes would only put a name to not knowing.
func (b *body) peakOfRead(s nest.Symbol) (poly.Poly, bool) {
	v := s.Value
	if s.Leaf != expr.None {
		v = b.scev.Witness(s.Leaf)
	}
	if !b.f.IsInstr(v) || !b.f.Type(v).IsInt() {
		return poly.Poly{}, false
	}
	r, ok := b.scev.ReadOf(v)
	form, at := number, v
	if ok && r.Kind == expr.StrLen {
		form, v = stringOf, b.f.CallArgs(v)[0]
	} else if s.Leaf != expr.None && b.scev.X.Kind(s.Leaf) == expr.StrLen {
		form, v = stringOf, b.baseOf(b.f.Arg(v, 0))
	}
	if of := b.subjectOf(form, v, at); ok && of.text != "" {
		return b.peak(form, of), true
	}
	return poly.Poly{}, false
}

// iterated bounds the backedges of a loop over a container, such as each row of a table, by the peak of its size.
func (b *body) iterated(l flow.Loop) (poly.Poly, bool) {
	most := b.terms.Iterations(l).Max
	text := most.Format(b.terms.Name)
	if most == nil || len(most.Variables()) != 1 || text != b.terms.Term(most.Variables()[0]) {
		return poly.Poly{}, false
	}
	return b.peak(mostOf, subject{text, noParam}), strings.HasSuffix(text, ".size()") || strings.HasSuffix(text, ".len()")
}

// mayPeak reports whether a callee's input that the caller cannot follow may be replaced by its peak.
func (b *body) mayPeak(t *term) bool {
	return b.nest == b.wide && t.kind != parameter && t.named && !t.isPointer()
}

func (b *body) peakOfTerm(t *term) poly.Poly { return b.peak(mostOf, subject{t.phrase.Text, noParam}) }
