package terms

import (
	"strings"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/nest"
	"scevscript/engine/internal/source"
)

// This file writes expressions as the source would, for the leaves that no variable holds and for subscripts.

const intBits = 32 // C computes in nothing narrower

// Text returns how the source writes a value, for a message: a variable, a place such as a[i], or a call. For a
// store it is the place written. It is "" if there is no telling.
func (a *Analysis) Text(v ir.Value) string {
	f := a.scev.F
	name := f.SourceName(v)
	if strings.HasPrefix(name, "__") { // the library's or the compiler's own
		name = ""
	}
	if name != "" && f.Op(v) != ir.OpLoad || !a.Source.HasNames() {
		return name
	}
	at := v
	if !f.IsInstr(v) || !a.scev.G.Reachable(f.BlockOf(v)) {
		at = f.Terminator(f.Entry())
	}
	n := a.namer(a.Source.Before(at), 0)
	n.anyTime, n.whole, n.hasty = true, true, true
	phrase, ok := n.spellValue(v)
	if !ok {
		return name
	}
	if container, length := phrase.Container(); length != "" { // one of its own pointers
		return container
	}
	return phrase.Text
}

// TextOnEntry returns how the source could write e where l is entered, or "". An integer is right modulo its width.
func (a *Analysis) TextOnEntry(e expr.Expr, l flow.Loop) string {
	if !a.Source.HasNames() || !a.scev.X.Invariant(e, l) {
		return ""
	}
	n := a.namer(a.Source.Entering(l), l)
	n.whole, n.hasty = true, true
	var phrase source.Phrase
	var ok bool
	if n.x.IsPointer(e) {
		phrase, ok = n.spellPointer(e)
	} else {
		phrase, ok = n.spell(n.rename(e))
	}
	if !ok {
		return ""
	}
	return phrase.Text
}

func (n *namer) spellValue(v ir.Value) (source.Phrase, bool) {
	if address, t := n.f.Access(v); address != 0 {
		if place, ok := n.spellPlace(n.evolution(address), t); ok {
			return place, true
		}
		return n.spellPlace(n.asWritten(address, maxDepth), t)
	}
	if object, ok := n.scope.Object(v); ok {
		return object, true
	}
	if callee := n.f.CalledFunc(v); callee != nil && callee.Intrinsic == ir.NotIntrinsic {
		return source.Phrase{Text: source.ShortName(callee.Name) + "()"}, true
	}
	if n.f.Type(v).IsPointer() {
		return n.spellPointer(n.evolution(v))
	}
	return n.spell(n.rename(n.evolution(v)))
}

// asWritten returns an expression for an address that stops at the variables which its own instructions read. It
// serves where the analysis cannot relate a subscript's recurrence to that of its variable.
func (n *namer) asWritten(v ir.Value, depth int) expr.Expr {
	f, x := n.f, n.x
	for _, h := range n.variables() {
		if h.Value == v && !h.IsPointer() {
			return n.use(h)
		}
	}
	e := n.evolution(v)
	switch op := f.Op(v); {
	case depth == 0 || e == expr.None || !f.IsInstr(v):
	case op == ir.OpSExt || op == ir.OpZExt:
		return x.Resize(n.asWritten(f.Arg(v, 0), depth/2), x.Bits(e), op == ir.OpSExt)
	case op == ir.OpAdd:
		return x.Add(n.asWritten(f.Arg(v, 0), depth/2), n.asWritten(f.Arg(v, 1), depth/2))
	case op == ir.OpSub:
		return x.Sub(n.asWritten(f.Arg(v, 0), depth/2), n.asWritten(f.Arg(v, 1), depth/2))
	case op == ir.OpGEP:
		constant, steps := f.DecomposeGEP(v, nil)
		e = x.Add(n.asWritten(f.Arg(v, 0), depth-1), x.Const(constant, x.Bits(e)))
		for _, step := range steps {
			if step.Scalable {
				return n.evolution(v)
			}
			e = x.Add(e, x.Scale(x.Resize(n.asWritten(step.Index, depth/2), x.Bits(e), true), apint.FromUint64(step.Scale)))
		}
	}
	return e
}

// plain names a value as the IR does.
func (n *namer) plain(v ir.Value) source.Phrase {
	return source.Phrase{Text: source.PlainName(n.f, v), Bits: n.x.Bits(n.x.Unknown(v)), Signed: nest.ReadsSigned(n.f, v)}
}

// spellPointer writes a pointer that has a name of its own, or else is the address of something that has.
func (n *namer) spellPointer(e expr.Expr) (source.Phrase, bool) {
	if named, ok := n.names[n.rename(e)]; ok {
		return named.Phrase, true
	}
	if place, ok := n.spellPlace(e, ir.Void); ok {
		place.Text = strings.TrimPrefix(place.Text, "&*")
		return place, true
	}
	named, ok := n.names[n.holding(n.x.PtrToInt(e), true)]
	return named.Phrase, ok
}

// spellPlace writes the scalar of a type at an address, by the shortest way from a variable.
func (n *namer) spellPlace(address expr.Expr, t ir.Type) (best source.Phrase, found bool) {
	if address == expr.None || !n.x.IsPointer(address) || n.depth >= maxDepth {
		return best, false
	}
	n.depth++
	defer func() { n.depth-- }()
	x, base, bits := n.x, n.x.Base(address), n.field
	n.field = source.BitRange{} // the places on the way are whole
	try := func(from source.Phrase, bytes expr.Expr) {
		if offset, ok := n.spellOffset(bytes); ok {
			if place, ok := n.scope.ReadBits(from, offset, t, bits); ok && (!found || awkwardness(place) < awkwardness(best)) {
				best, found = place, true
			}
		}
	}
	if object, ok := n.scope.Object(x.Value(base)); ok {
		try(object, x.Offset(address))
	}
	for _, h := range n.variables() {
		if h.IsPointer() && x.Base(h.pointer) == base && (!found || !h.Changes) {
			try(h.Phrase, x.Sub(x.Offset(address), x.Offset(h.pointer)))
		}
	}
	if !found {
		if pointer, ok := n.spellLeaf(base); ok {
			try(pointer, x.Offset(address))
		}
	}
	return best, found
}

// awkwardness counts a subscript for more than its length: t->stack is better than the same bytes as h[1].props.
func awkwardness(place source.Phrase) int { return len(place.Text) + 8*strings.Count(place.Text, "[") }

func (n *namer) spellOffset(bytes expr.Expr) (offset source.Offset, ok bool) {
	if bytes = n.rename(bytes); bytes == expr.None {
		return offset, false
	}
	offset.Addends, offset.Constant, ok = n.spellAddends(bytes)
	return offset, ok
}

// spellAddends takes a renamed expression apart as a sum of multiples.
func (n *namer) spellAddends(e expr.Expr) (addends []source.Addend, constant int64, ok bool) {
	parts := []expr.Expr{e}
	if n.x.Kind(e) == expr.Add {
		parts = n.x.Args(e)
	}
	for _, part := range parts {
		if c, isConstant := n.x.Constant(part); isConstant {
			if constant, ok = c.Int64(); !ok || c.BitLen() > 62 {
				return nil, 0, false
			}
			continue
		}
		factor, rest := n.x.SplitFactor(part)
		scale, _ := factor.Int64()
		phrase, ok := n.spell(rest)
		if !ok || factor.BitLen() > 62 {
			return nil, 0, false
		}
		addends = append(addends, source.Addend{Phrase: phrase, Scale: scale})
	}
	return addends, constant, true
}

// spell writes a renamed integer. The phrase is congruent to e, and its type is no wider.
func (n *namer) spell(e expr.Expr) (source.Phrase, bool) {
	if e == expr.None {
		return source.Phrase{}, false
	}
	x, bits := n.x, n.x.Bits(e)
	if named, ok := n.names[e]; ok {
		return named.Phrase, named.Bits > 0
	}
	switch kind := x.Kind(e); kind {
	case expr.Constant:
		c, _ := x.Constant(e)
		return source.Phrase{Text: c.String(), Bits: intBits, Signed: true}, c.Fits(intBits, true) && bits >= intBits
	case expr.SExt, expr.ZExt:
		return n.spellAs(x.Arg(e, 0), kind == expr.SExt)
	case expr.Trunc:
		p, ok := n.spell(x.Arg(e, 0))
		return p, ok && p.Bits <= bits
	case expr.UDiv:
		return n.spellOperation(ir.OpUDiv, x.Arg(e, 0), x.Arg(e, 1))
	case expr.Add, expr.Mul:
		if factor, _ := x.SplitFactor(e); kind == expr.Mul && factor.Is(1) {
			return n.spellOperation(ir.OpMul, x.Arg(e, 0), x.Mul(x.Args(e)[1:]...))
		}
		addends, constant, ok := n.spellAddends(e)
		sum := source.Add(addends, constant)
		sum.Bits, sum.Signed = intBits, true
		for _, a := range addends {
			sum = converted(sum, a.Phrase)
		}
		return sum, ok && bits >= intBits
	}
	return source.Phrase{}, false
}

// spellAs is spell for a phrase whose value must be e's in one reading.
func (n *namer) spellAs(e expr.Expr, signed bool) (source.Phrase, bool) {
	p, ok := n.spell(e)
	if !ok || p.Signed == signed && !p.Untyped || !p.Signed && !p.Untyped && p.Bits < n.x.Bits(e) {
		return p, ok
	}
	if named, isLeaf := n.names[e]; isLeaf {
		e = named.value
	}
	return p, n.scev.RangeAt(e, n.scope.At).NonNegative()
}

// converted gives result the type that C's usual conversions make of its own and an operand's.
func converted(result, operand source.Phrase) source.Phrase {
	switch {
	case operand.Bits > result.Bits:
		result.Bits, result.Signed, result.Untyped = operand.Bits, operand.Signed, operand.Untyped
	case operand.Bits == result.Bits:
		result.Signed, result.Untyped = result.Signed && operand.Signed, result.Untyped || operand.Untyped
	}
	return result
}

// spellOperation writes an operation on two renamed integers, if C would do the same with their types.
func (n *namer) spellOperation(op ir.Op, a, b expr.Expr) (source.Phrase, bool) {
	symbol := map[ir.Op]string{
		ir.OpMul: "*", ir.OpSDiv: "/", ir.OpUDiv: "/", ir.OpSRem: "%", ir.OpURem: "%",
		ir.OpShl: "<<", ir.OpAShr: ">>", ir.OpLShr: ">>", ir.OpAnd: "&", ir.OpOr: "|", ir.OpXor: "^",
	}[op]
	if symbol == "" || a == expr.None || b == expr.None {
		return source.Phrase{}, false
	}
	operand, signed := n.spell, op == ir.OpSDiv || op == ir.OpSRem || op == ir.OpAShr
	if op.IsDivision() || op == ir.OpAShr || op == ir.OpLShr {
		operand = func(e expr.Expr) (source.Phrase, bool) { return n.spellAs(e, signed) }
	}
	left, hasLeft := operand(a)
	right, hasRight := operand(b)
	result := converted(source.Phrase{Binding: source.Loose, Bits: intBits, Signed: true}, left)
	if symbol != "<<" && symbol != ">>" {
		result = converted(result, right)
	}
	if op == ir.OpMul || op.IsDivision() {
		result.Binding = source.Product
	}
	result.Text = left.Operand(source.Prefix) + " " + symbol + " " + right.Operand(source.Prefix)
	return result, hasLeft && hasRight && (result.Bits == n.x.Bits(a) || op == ir.OpMul && result.Bits < n.x.Bits(a)) && (result.Signed || !signed)
}
