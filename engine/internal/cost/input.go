package cost

import (
	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/memory"
	"scevscript/engine/internal/poly"
	"scevscript/engine/internal/scev"
	"scevscript/engine/internal/source"
)

// maxPathDepth is how many pointers an input may lie behind.
const maxPathDepth = 4

// input returns the value of a leaf that is one of the function's inputs, and how that is read.
func (b *body) input(leaf expr.Expr, signed bool) (value poly.Poly, isSigned, ok bool) {
	v, known := b.inputs[leaf]
	if !known {
		v = b.findInput(leaf, signed, maxPathDepth)
		b.inputs[leaf] = v
	}
	if v == nil {
		return value, false, false
	}
	return b.valueOf(v), termOf(v).signed, true
}

// valueOf states the end of a vector as so many elements after its start, which is the field before. Any other input stays.
func (b *body) valueOf(input *poly.Atom) poly.Poly {
	t := termOf(input)
	if t.kind != load || !t.typ.IsPointer() {
		return input.Poly()
	}
	like := *t
	like.like, like.phrase, like.witness = memory.Location{}, source.Phrase{}, 0
	start := b.read(like, t.previous())
	phrase, bytes, ok := b.terms.Source.Distance(termOf(start).phrase, t.phrase)
	if !ok || phrase.Signed {
		return input.Poly()
	}
	size := *t
	size.kind, size.key, size.phrase, size.bytes = length, t.key+"length", phrase, bytes
	elements := b.variable(&size, poly.Between(apint.Interval{Hi: apint.MaxSigned(t.bits).Div(apint.New(bytes))}))
	return start.Poly().Add(elements.Poly().Scale(apint.New(bytes)))
}

// lengthBefore returns the length of a callee's vector just before the call.
func (b *body) lengthBefore(t *term, call ir.Value) (poly.Poly, bool) {
	start, end := *t, *t
	start.kind, end.kind, start.from = load, load, t.previous()
	start.like = memory.Location{} // the type-based metadata is that of the other field
	from, hasFrom := b.readBefore(&start, call)
	to, hasTo := b.readBefore(&end, call)
	return poly.Floor(to.Sub(from).Unreduced(), poly.Int(t.bytes)), hasFrom && hasTo
}

func (b *body) findInput(leaf expr.Expr, signed bool, depth int) *poly.Atom {
	x := b.scev.X
	if v := x.Value(leaf); b.f.Op(v) == ir.OpParam {
		return b.parameter(v, signed)
	}
	r, ok := b.readOf(leaf)
	if !ok || depth == 0 {
		return nil
	}
	from, ok := b.pathOf(r.Address, depth-1)
	if !ok || !b.scev.M.Unchanged(r.Where, 0, r.At) {
		return nil
	}
	t := term{kind: load, typ: r.Type, bits: b.bitsOf(r.Type), signed: signed, like: r.Where, witness: r.At}
	if x.Value(leaf) == 0 {
		t.witness = b.scev.Witness(leaf)
	}
	if r.Kind == expr.StrLen {
		t.kind, t.signed = strlen, false
	}
	return b.read(t, from)
}

// readOf returns the read that a leaf stands for.
func (b *body) readOf(leaf expr.Expr) (r scev.Read, ok bool) {
	x, g := b.scev.X, b.scev.G
	if v := x.Value(leaf); b.f.IsInstr(v) {
		return b.scev.ReadOf(v)
	}
	l := x.EntryOf(leaf)
	if x.Address(leaf) == expr.None || g.Entering(l) == 0 || b.f.Op(b.f.Terminator(g.Entering(l))).IsCall() {
		return r, false
	}
	r = scev.Read{Kind: x.Kind(leaf), Address: x.Address(leaf), Type: x.Type(leaf), At: b.f.Terminator(g.Entering(l))}
	if r.Kind == expr.Load {
		if witness, ok := b.scev.ReadOf(b.scev.Witness(leaf)); ok {
			r.Where = witness.Where
			return r, true
		}
	}
	r.Where = b.locate(r, nil, memory.Location{})
	return r, true
}

// pathOf returns a pointer as a constant offset from an input.
func (b *body) pathOf(pointer expr.Expr, depth int) (p path, ok bool) {
	x := b.scev.X
	if pointer == expr.None || !x.IsPointer(pointer) {
		return p, false
	}
	base := x.Base(pointer)
	offset, constant := x.Constant(x.Offset(pointer))
	if p.offset, ok = offset.Int64(); !ok || !constant || offset.BitLen() > 32 {
		return p, false
	}
	if g := b.f.GlobalOf(x.Value(base)); g != nil {
		p.base = b.addressOf(g)
	} else if v := b.findInput(base, false, depth); v != nil {
		p.base = termOf(v)
	}
	return p, p.base != nil
}

// locate returns the memory of a read that the function need not contain. Its address may be None, if it has a path.
func (b *body) locate(r scev.Read, from *path, like memory.Location) memory.Location {
	x, size := b.scev.X, int64(-1)
	if r.Kind == expr.Load {
		size = int64(b.f.Module.Layout.StoreSize(r.Type).Bytes)
	}
	if r.Address != expr.None {
		base := x.Base(r.Address)
		c, constant := x.Constant(x.Offset(r.Address))
		if offset, _ := c.Int64(); constant && c.BitLen() <= 32 && x.Value(base) != 0 {
			return b.scev.M.Beside(x.Value(base), offset, size, like)
		}
	} else if from != nil && from.base.kind == address {
		return b.scev.M.InGlobal(from.base.global, from.offset, size, like)
	}
	return b.scev.M.Somewhere(r.At, like)
}

// A found value is what the caller knows of one of its callee's inputs: an expression, an input of its own, or both.
type found struct {
	value expr.Expr
	input *poly.Atom
}

// readBefore returns what a callee's load or strlen finds, in what is known just before the call.
func (b *body) readBefore(t *term, call ir.Value) (poly.Poly, bool) {
	switch f := b.find(t, call); {
	case f.input == nil:
		return b.nest.LiftExpr(f.value, t.signed, call)
	case termOf(f.input).signed != t.signed:
		return b.nest.Guards(b.placeOf(call)).Wrap(f.input.Poly(), t.bits, t.signed), true
	default:
		return b.valueOf(f.input), true
	}
}

func (b *body) find(t *term, call ir.Value) found {
	x := b.scev.X
	r := scev.Read{Kind: expr.Load, Type: t.typ, At: call}
	if t.kind == strlen {
		r.Kind = expr.StrLen
	}
	var from path
	switch base := t.from.base; base.kind {
	case address:
		if from.base = b.addressOf(base.global); !b.owns(base.global) {
			return found{}
		}
		r.Address = b.mentionOf(base.global)
	case parameter:
		if arg := b.operand(call, base.param); arg != 0 && b.f.Type(arg).IsPointer() {
			r.Address = b.scev.OfAt(arg, b.f.BlockOf(call))
		}
	default:
		if pointer := b.find(base, call); pointer.input != nil {
			from.base = termOf(pointer.input)
		} else {
			r.Address = pointer.value
		}
	}
	if r.Address != expr.None {
		r.Address = x.Plus(r.Address, t.from.offset)
		from, _ = b.pathOf(r.Address, maxPathDepth-1)
	} else {
		from.offset = t.from.offset
	}
	if r.Address == expr.None && from.base == nil {
		return found{}
	}
	r.Where = b.locate(r, &from, t.like)
	if from.base != nil && b.scev.M.Unchanged(r.Where, 0, call) {
		return found{input: b.read(*t, from)}
	} else if r.Address == expr.None {
		return found{}
	}
	return found{value: b.scev.Resolve(r)}
}

// mentionOf returns the address of a global if the function itself stores to it, and otherwise None.
func (b *body) mentionOf(g *ir.Global) expr.Expr {
	if b.stored == nil {
		b.stored = map[*ir.Global]expr.Expr{}
		for v := range b.f.AllInstrs() {
			if address, _ := b.f.Access(v); b.f.Op(v) == ir.OpStore && b.f.IsConst(address) {
				b.stored[b.f.GlobalOf(b.baseOf(address))] = b.scev.Of(b.baseOf(address))
			}
		}
	}
	return b.stored[g]
}

// owns reports whether a global is one of this function's module, and not of a callee's in another.
func (b *body) owns(g *ir.Global) bool { return b.f.Module.Global(g.Name) == g }
