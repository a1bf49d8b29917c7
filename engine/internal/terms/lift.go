package terms

import (
	"slices"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/nest"
	"scevscript/engine/internal/poly"
	"scevscript/engine/internal/source"
)

const (
	termRank      = 1 << 56 // of the first term: after nest's variables, with which Restate mixes these
	alignmentBits = 12      // the most low bits of an address that a formula may speak of
)

// A lifter makes polynomials over terms of renamed expressions.
//
// An address is no term, but the distance between two is. So each pointer is lifted as an anchor plus a distance,
// and a formula is kept only if the anchors cancel.
type lifter struct {
	*namer
	nest.Lifter
	meter poly.Meter

	leaves  []expr.Expr // those that the formula is about, which ranks them
	lifted  []lifted    // parallel to leaves
	anchor  expr.Expr
	anchors []*poly.Atom
	known   ir.Value // the point whose ranges the variables get; none for those that hold everywhere
}

type lifted struct {
	p            poly.Poly
	signed, done bool
}

func (n *namer) lifter(leaves []expr.Expr, anchor expr.Expr, known ir.Value) *lifter {
	l := &lifter{namer: n, leaves: leaves, lifted: make([]lifted, len(leaves)), anchor: anchor, known: known}
	l.Lifter = nest.NewLifter(n.scev, l.leaf)
	return l
}

// appendLeaves appends those leaves of a renamed expression that the list lacks.
func (n *namer) appendLeaves(leaves []expr.Expr, e expr.Expr) []expr.Expr {
	n.x.Any(e, func(part expr.Expr) bool {
		if _, named := n.names[part]; named && !slices.Contains(leaves, part) {
			leaves = append(leaves, part)
		}
		return false
	})
	return leaves
}

// within renames e, and returns None unless that brings in no other leaves.
func (n *namer) within(leaves []expr.Expr, e expr.Expr) expr.Expr {
	if e = n.rename(e); e == expr.None || len(n.appendLeaves(slices.Clip(leaves), e)) > len(leaves) {
		return expr.None
	}
	return e
}

// anchorsAmong returns the pointers that distances could be measured from, or else only None.
func (n *namer) anchorsAmong(leaves []expr.Expr) (anchors []expr.Expr) {
	for _, leaf := range leaves {
		if n.names[leaf].IsPointer() && len(anchors) < maxAnchors {
			anchors = append(anchors, leaf)
		}
	}
	if len(anchors) == 0 {
		return []expr.Expr{expr.None}
	}
	return anchors
}

func (l *lifter) leaf(e expr.Expr) (p poly.Poly, signed, ok bool) {
	i := slices.Index(l.leaves, e)
	if i < 0 {
		return p, false, false
	}
	if !l.lifted[i].done {
		if l.names[e].IsPointer() {
			l.lifted[i] = lifted{p: l.address(i), done: true}
		} else {
			l.lifted[i] = l.integer(i)
		}
	}
	return l.lifted[i].p, l.lifted[i].signed, true
}

func (l *lifter) variable(i int, phrase source.Phrase, span apint.Interval, v ir.Value, bits int) *poly.Atom {
	symbol := nest.Symbol{Value: v, Bits: bits, Signed: phrase.Signed, Term: phrase.Text, Compound: phrase.Binding != source.Postfix}
	return l.meter.Variable(termRank+uint64(i), poly.Between(span), symbol)
}

func (l *lifter) integer(i int) lifted {
	named, bits := l.names[l.leaves[i]], l.x.Bits(l.leaves[i])
	named.Signed = named.Signed && bits > 1
	values := l.scev.RangeAt(named.value, l.known)
	if named.Untyped && !values.NonNegative() { // it is one of two numbers with the same bits
		either := apint.Domain(bits, true).Join(apint.Domain(bits, false))
		return lifted{poly.Facts{}.Wrap(l.variable(i, named.Phrase, either, 0, bits).Poly(), bits, true), true, true}
	}
	span := values.View(named.Signed)
	if named.IsLength {
		span = span.Meet(apint.Domain(named.Bits-1, false))
	}
	if named.Bits < bits {
		span = span.Meet(apint.Domain(named.Bits, named.Signed))
	}
	return lifted{l.variable(i, named.Phrase, span, l.x.Value(l.bare(l.leaves[i])), bits).Poly(), named.Signed, true}
}

// address lifts a pointer. The end of a container is measured from its own start. That nothing wraps is all that
// the spans say: an object does not reach round the end of the address space.
func (l *lifter) address(i int) poly.Poly {
	leaf, pointer := l.leaves[i], l.names[l.leaves[i]].Phrase
	reach := apint.Pow2(max(l.x.Bits(leaf)-2, 0))
	for j, from := range l.leaves {
		distance, bytes, ok := l.Source.Distance(l.names[from].Phrase, pointer)
		if isLength := !distance.Signed; ok && j != i && (isLength || from == l.anchor) {
			span := apint.Interval{Hi: reach.Div(apint.New(bytes))}
			if !isLength {
				span.Lo = span.Hi.Neg()
			}
			start, _, _ := l.leaf(from)
			return start.Add(l.variable(i, distance, span, 0, l.x.Bits(leaf)).Poly().Scale(apint.New(bytes)))
		}
	}
	// Starting above every distance keeps the others positive. Nothing else may rest on that, which comparesAddress sees to.
	anchor := l.variable(i, pointer, apint.Interval{Lo: reach.Plus(1 << 12), Hi: reach.Shl(1)}, 0, l.x.Bits(leaf))
	l.anchors = append(l.anchors, anchor)
	return anchor.Poly()
}

// withoutAnchors reports whether the anchors have cancelled in p. One that is left only in remainders, as after a
// test of alignment, becomes a term: its span has ruled out none of those.
func (l *lifter) withoutAnchors(p poly.Poly) (poly.Poly, bool) {
	if p.NeedsAllOf(l.anchors...) {
		return p, false
	}
	for i, anchor := range l.anchors {
		pointer := nest.SymbolOf(anchor)
		if p.Mentions(anchor) && l.Source.IsCPlusPlus() && slices.ContainsFunc(l.leaves, func(e expr.Expr) bool { return l.names[e].IsIterator() }) {
			return p, false
		}
		if pointer.Compound {
			pointer.Term = "(" + pointer.Term + ")"
		}
		number := source.Phrase{Text: "(unsigned long)" + pointer.Term, Binding: source.Prefix}
		p = p.Substitute(anchor, l.variable(len(l.leaves)+i, number, apint.Domain(pointer.Bits, false), 0, pointer.Bits).Poly())
	}
	return p, true
}

// comparesAddress reports whether e holds an address anywhere but in a difference or a comparison of two, or in a
// test of its alignment. No distance can say whether a pointer is null.
func (n *namer) comparesAddress(e expr.Expr) bool {
	_, ok := n.addresses(e)
	return !ok
}

// addresses returns how many times e moves by a byte when all addresses do, if that is fixed.
func (n *namer) addresses(e expr.Expr) (count apint.Int, ok bool) {
	x := n.x
	if n.names[e].IsPointer() {
		return apint.New(1), true
	} else if n.isLeaf(e) || x.Size(e) > maxTerms*maxDepth {
		return count, n.isLeaf(e)
	}
	kind, args := x.Kind(e), x.Args(e)
	if kind == expr.Trunc && x.Bits(e) <= alignmentBits && !n.Source.IsRust() {
		_, ok = n.addresses(args[0])
		return count, ok
	}
	if factor, rest := x.SplitFactor(e); kind == expr.Mul && !factor.Is(1) {
		count, ok = n.addresses(rest)
		return count.Mul(factor), ok
	}
	for i, arg := range args {
		part, ok := n.addresses(arg)
		alike := kind.IsMinMax() || kind == expr.ICmp || kind == expr.Select
		switch {
		case !ok:
			return count, false
		case kind == expr.Add:
			count = count.Add(part)
		case alike && (i == 0 || i == 1 && kind == expr.Select):
			count = part
		case !part.Eq(count):
			return count, false
		}
	}
	if kind == expr.ICmp {
		return apint.Int{}, true
	}
	return count, true
}

// condition returns the constraints under which a renamed i1 is true.
func (l *lifter) condition(e expr.Expr, at ir.Value, facts poly.Facts) (poly.Facts, bool) {
	if e == expr.None || l.comparesAddress(e) {
		return nil, false
	}
	switch l.x.Kind(e) {
	case expr.ICmp:
		return l.Compare(e, at, facts)
	case expr.UMin, expr.SeqUMin:
		var all poly.Facts
		for _, part := range l.x.Args(e) {
			more, ok := l.condition(part, at, facts.With(all...))
			if !ok {
				return nil, false
			}
			all = all.With(more...)
		}
		return all, true
	}
	bit, ok := l.Exact(e, false, at, facts)
	return poly.Facts{poly.Below(poly.Poly{}, bit)}, ok
}

// number lifts a renamed count, of which the analysis knew more before it was renamed.
func (l *lifter) number(e, original expr.Expr, at ir.Value, facts poly.Facts) (poly.Poly, bool) {
	if l.Source.HasNames() && l.comparesAddress(e) {
		return poly.Poly{}, false
	}
	count := l.scev.Count(l.loop)
	values := apint.Interval{Hi: count.ConstantMax}
	if original != count.Exact || l.Source.HasLines() { // worth the search
		values = l.scev.RangeAt(original, at).U
	}
	p, ok := l.Number(e, values, l.Source.HasLines(), at, facts)
	if ok && p.Wraps() && l.Source.HasLines() {
		p = facts.With(poly.Within(p, values)...).Simplified(p)
	}
	return p, ok
}
