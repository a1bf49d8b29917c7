package cost

import (
	"cmp"
	"fmt"
	"slices"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/memory"
	"scevscript/engine/internal/nest"
	"scevscript/engine/internal/poly"
	"scevscript/engine/internal/source"
)

// A term is what a variable of a cost stands for. It mentions no value of its function, so a caller can restate it.
type term struct {
	kind   kind
	key    string // identifies it within its function
	phrase source.Phrase
	named  bool // the function could compute the phrase on entry
	// A borrowed phrase is only valid elsewhere, as for a callee's static variable. It will do for a growth.
	borrowed bool

	bits   int
	signed bool

	param   int        // of a parameter
	global  *ir.Global // of an address
	from    path       // of a load or a strlen
	typ     ir.Type
	like    memory.Location // of one such load, for its type-based metadata
	witness ir.Value        // one such load, until it has a phrase
	bytes   int64           // of an element, for a length

	form    string // of a peak: how it is written, with %s for the subject
	subject subject
}

type kind uint8

const (
	parameter kind = iota
	address        // of a global variable
	load           // as memory is when the function is entered
	strlen         // likewise
	length         // of a vector, likewise; its path is that of the pointer to the end
	// A peak is the most that the length of a list, the size of a container or an argument of a library's routine comes to
	// during the call. It can stand in an order of growth, but nothing can read it on entry.
	peak
)

// A path is so many bytes from a pointer that is an input.
type path struct {
	base   *term
	offset int64
}

// previous returns the path of the pointer before the one that t reads.
func (t *term) previous() path { return path{t.from.base, t.from.offset - int64(t.bits/8)} }

// isPointer reports whether t stands for an address.
func (t *term) isPointer() bool { return t.kind != length && t.typ.IsPointer() }

// A subject is what a peak measures.
type subject struct {
	text  string
	param int // if it is a parameter, which a caller knows by another name
}

const noParam = -1

func termOf(variable *poly.Atom) *term { return nest.SymbolOf(variable).Input.(*term) }

// Name is the [poly.Names] of an estimate.
func Name(variable *poly.Atom) string { return termOf(variable).phrase.Operand(source.Postfix) }

// Term returns what a variable of an estimate is called.
func Term(variable *poly.Atom) string { return termOf(variable).phrase.Text }

// Terms returns what the variables of an estimate are called.
func (e Estimate) Terms() (texts []string) {
	for _, variable := range e.Written.Variables() {
		if text := Term(variable); !slices.Contains(texts, text) {
			texts = append(texts, text)
		}
	}
	return texts
}

// variable returns the variable for a term. The first term with its key is the one that is kept.
func (b *body) variable(t *term, span poly.Span) *poly.Atom {
	if b.variables[t.key] == nil {
		b.variables[t.key] = b.nest.Input(t.key, span, t)
	}
	return b.variables[t.key]
}

// called gives t a phrase of the source, which also decides how its bits are read, or else the IR's text.
func (b *body) called(t *term, phrase source.Phrase, ok bool, text string) *term {
	if t.named = ok && !phrase.Untyped; ok {
		t.phrase = phrase
	} else {
		t.phrase, t.named = source.Phrase{Text: text}, !b.terms.Source.HasNames()
	}
	if ok && !phrase.Untyped {
		t.signed = phrase.Signed
	}
	t.signed = t.signed && t.bits > 1 && !t.typ.IsPointer()
	return t
}

func (b *body) bitsOf(t ir.Type) int {
	if t.IsPointer() {
		return b.f.Module.Layout.IndexBits(t)
	} else if t.IsInt() {
		return t.Bits()
	}
	return 0
}

func (b *body) parameter(v ir.Value, signed bool) *poly.Atom {
	i := b.f.ParamIndex(v)
	t := &term{kind: parameter, key: fmt.Sprintf("p%04d", i), param: i, typ: b.f.Type(v), bits: b.bitsOf(b.f.Type(v)), signed: signed}
	if known := b.variables[t.key]; known != nil {
		return known
	}
	phrase, ok := b.entry.Object(v)
	for _, holder := range b.entry.Holders() {
		if holder.Value == v && !ok {
			phrase, ok = holder.Phrase, true
		}
	}
	b.called(t, phrase, ok, source.PlainName(b.f, v))
	if t.typ.IsPointer() {
		return b.variable(t, poly.Between(apint.Domain(t.bits, false)))
	}
	return b.variable(t, poly.Between(b.scev.Range(b.scev.X.Unknown(v)).View(t.signed)))
}

func (b *body) addressOf(g *ir.Global) *term {
	phrase, ok := b.entry.Global(g)
	t := b.called(&term{kind: address, key: "g" + g.Name + ";", global: g}, phrase, phrase.Text != "", string(g.AppendRef(nil)))
	t.borrowed = phrase.Text != "" && !ok
	return t
}

// read returns the variable for what a load or a strlen like t finds at a path on entry.
func (b *body) read(t term, from path) *poly.Atom {
	t.from, t.key = from, fmt.Sprintf("%s%+020d %d %d;", from.base.key, from.offset, t.kind, t.typ)
	if known := b.variables[t.key]; known != nil {
		return known
	}
	text := from.base.phrase.Text
	if from.offset != 0 {
		text += fmt.Sprint(" + ", from.offset)
	}
	t.borrowed = from.base.borrowed
	if t.kind == load {
		phrase, ok := b.entry.Read(from.base.phrase, source.Offset{Constant: from.offset}, t.typ)
		if text = "load(" + text + ")"; !ok && b.terms.Source.HasNames() {
			text = b.describeRead(&t)
		}
		b.called(&t, phrase, ok && from.base.phrase.Text != "", text)
		return b.variable(&t, poly.Between(apint.Domain(t.bits, t.signed)))
	}
	start, ok := from.base.phrase, from.offset == 0 && from.base.named && from.base.phrase.IsPointer() && from.base.kind != address
	if !ok {
		start, ok = b.entry.Read(from.base.phrase, source.Offset{Constant: from.offset}, ir.Void)
	}
	b.called(&t, source.Phrase{Text: b.entry.StrLen(start)}, ok, "strlen("+text+")")
	return b.variable(&t, poly.Between(apint.Interval{Hi: apint.MaxSigned(t.bits)}))
}

// describeRead returns words for a load that the types on entry do not explain, as behind a void pointer: those of the
// place where the function or its callee makes it.
func (b *body) describeRead(t *term) string {
	text := t.phrase.Text
	if text == "" && t.witness != 0 {
		if text = b.terms.Text(t.witness); text == "" && t.from.offset != 0 {
			text = fmt.Sprintf(unnamed, fmt.Sprint(b.terms.Source.Line(t.witness)))
		}
	}
	return cmp.Or(text, "*"+t.from.base.phrase.Operand(source.Prefix))
}

// placeholder returns a variable that is never negative, and that no result may mention.
func (b *body) placeholder(name string) *poly.Atom {
	return b.variable(&term{kind: peak, key: "?" + name, phrase: source.Phrase{Text: name}}, poly.Span{HasLo: true})
}

// recursiveCall stands for the cost of a call of the function itself.
func (b *body) recursiveCall() *poly.Atom { return b.placeholder("recursion") }

func onlyPeaks(p poly.Poly) bool {
	return !slices.ContainsFunc(p.AppendVariables(nil), func(v *poly.Atom) bool { return termOf(v).kind != peak })
}

// written returns a bound for people, in which two pointers have become the number of elements between them.
func (b *body) written(bound poly.Bound) (sum poly.Sum, named bool) {
	isPointer := func(v *poly.Atom) bool { return termOf(v).isPointer() }
	pointers := slices.DeleteFunc(bound.Poly().AppendVariables(nil), func(v *poly.Atom) bool { return !isPointer(v) })
	for _, from := range pointers {
		for _, to := range pointers {
			if from != to && bound.Poly().Mentions(from) && bound.Poly().Mentions(to) {
				bound = b.measuredFrom(bound, from, to)
			}
		}
	}
	sum = bound.Sum()
	return sum, !slices.ContainsFunc(sum.Variables(), func(v *poly.Atom) bool {
		return !termOf(v).named || termOf(v).borrowed || isPointer(v) && b.terms.Source.HasNames()
	})
}

// measuredFrom restates a bound with to as so many elements after from, if that leaves it shorter.
func (b *body) measuredFrom(bound poly.Bound, from, to *poly.Atom) poly.Bound {
	phrase, bytes, ok := b.terms.Source.Distance(termOf(from).phrase, termOf(to).phrase)
	if !ok || !phrase.Signed {
		return bound
	}
	span := apint.Domain(termOf(to).bits-1, true)
	span.Lo, span.Hi = span.Lo.Div(apint.New(bytes)), span.Hi.Div(apint.New(bytes))
	distance := b.variable(&term{kind: load, key: termOf(to).key + "-" + termOf(from).key, phrase: phrase, named: true,
		borrowed: termOf(from).borrowed || termOf(to).borrowed}, poly.Between(span))
	restated := bound.Map(func(v *poly.Atom) poly.Poly {
		if v.Is(to) {
			return from.Poly().Add(distance.Poly().Scale(apint.New(bytes)))
		}
		return v.Poly()
	})
	restated, _ = restated.Resize(func(size poly.Poly) (poly.Bound, bool) { return poly.SizeOf(poly.Facts{}.Settle(size)), true })
	// A bound that falls as the distance grows has its two pointers the wrong way round.
	if restated.Poly().Size() >= bound.Poly().Size() || restated.Along(distance) == (poly.Rank{}) && bound.Rank() != (poly.Rank{}) {
		return bound
	}
	return restated
}
