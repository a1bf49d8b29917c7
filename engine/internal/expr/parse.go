package expr

import (
	"cmp"
	"fmt"
	"slices"

	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// defaultBits is the width of numbers that nothing else gives one.
const defaultBits = 64

// Parse reads an expression as String or LLVM prints it, with the names of the arena's function. The notation gives no
// width to numbers: they take that of what they are combined with, or else bits. If that is 0 too, a recurrence is as
// wide as the first integer phi of its loop, and anything else has 64 bits. No-wrap flags are skipped.
func (x *Arena) Parse(text string, bits int) (e Expr, err error) {
	if len(text) > maxTextBytes {
		return None, fmt.Errorf("the text is longer than %d bytes", maxTextBytes)
	}
	defer func() {
		switch r := recover().(type) {
		case nil:
		case *SyntaxError:
			e, err = None, r
		default:
			panic(r)
		}
	}()
	r := &reader{x: x, text: text, shared: map[string]*phrase{}, constants: map[string]ir.Value{}, pointers: map[string]ir.Type{}}
	r.collect()
	b := builder{Arena: x, shared: r.shared, widths: map[*phrase]int{}, built: map[sized]Expr{}}
	root := r.whole()
	return b.build(root, cmp.Or(b.width(root), bits, b.guess(root))), nil
}

// A builder gives phrases their widths and makes expressions of them.
type builder struct {
	*Arena
	shared map[string]*phrase
	widths map[*phrase]int
	built  map[sized]Expr
	depth  int
}

type sized struct {
	phrase *phrase
	bits   int
}

func (b *builder) definition(t *phrase) *phrase {
	defined := b.shared[t.name[1:]]
	if defined == nil {
		fail(t.at, "%s is not defined", t.name)
	}
	return defined
}

func (b *builder) bitsOf(t ir.Type) int {
	if t.IsPointer() {
		return b.f.Module.Layout.IndexBits(t)
	}
	return t.Bits()
}

func (b *builder) descend(t *phrase) (ascend func()) {
	if b.depth++; b.depth > maxNesting {
		fail(t.at, "it is defined by itself, or nested more than %d deep", maxNesting)
	}
	return func() { b.depth-- }
}

// width returns the width that a phrase has by itself, or 0.
func (b *builder) width(t *phrase) int {
	bits, known := b.widths[t]
	if known {
		return bits
	}
	defer b.descend(t)()
	switch {
	case t.name != "":
		bits = b.width(b.definition(t))
	case t.to != 0:
		bits = b.bitsOf(t.to)
	case t.kind == Unknown && !b.takesAnyType(t.value):
		bits = b.bitsOf(b.f.Type(t.value))
	case t.kind == ICmp:
		bits = 1
	case t.kind == Select:
		bits = b.common(t.args[1:])
	default:
		bits = b.common(t.args)
	}
	b.widths[t] = bits
	return bits
}

func (b *builder) takesAnyType(v ir.Value) bool {
	return b.f.Op(v) == ir.OpUndef || b.f.Op(v) == ir.OpPoison
}

func (b *builder) common(phrases []*phrase) (bits int) {
	for _, t := range phrases {
		bits = cmp.Or(bits, b.width(t))
	}
	return bits
}

// counterBits returns the width of a loop's first integer phi, or 0.
func (x *Arena) counterBits(l flow.Loop) int {
	for phi := range x.f.Phis(x.g.Header(l)) {
		if x.f.Type(phi).IsInt() {
			return x.f.Type(phi).Bits()
		}
	}
	return 0
}

func (b *builder) guess(t *phrase) int {
	if t.loop != flow.NoLoop && b.counterBits(t.loop) != 0 {
		return b.counterBits(t.loop)
	}
	if i := slices.IndexFunc(t.args, func(arg *phrase) bool { return arg.kind != Constant }); i >= 0 {
		return b.guess(t.args[i])
	}
	return defaultBits
}

func (b *builder) build(t *phrase, bits int) Expr {
	e, known := b.built[sized{t, bits}]
	if known {
		return e
	}
	defer b.descend(t)()
	if bits == 0 {
		fail(t.at, "this is neither an integer nor a pointer")
	} else if own := b.width(t); own != 0 && own != bits {
		fail(t.at, "this has %d bits, where %d are needed", own, bits)
	}
	if e = b.node(t, bits); e == None {
		fail(t.at, "this cannot be expressed: an operand is not defined before its loop, or is a pointer with no address")
	}
	b.built[sized{t, bits}] = e
	return e
}

// operands builds phrases of one width. Only so many may be pointers.
func (b *builder) operands(phrases []*phrase, bits, pointers int) []Expr {
	es := make([]Expr, len(phrases))
	for i, t := range phrases {
		if es[i] = b.build(t, bits); b.IsPointer(es[i]) {
			if pointers--; pointers < 0 {
				fail(t.at, "a pointer cannot stand here")
			}
		}
	}
	return es
}

func (b *builder) alike(t *phrase, phrases []*phrase, bits int) (Expr, Expr) {
	es := b.operands(phrases, bits, len(phrases))
	if types := b.f.Module.Types; types.WithoutPointee(b.Type(es[0])) != types.WithoutPointee(b.Type(es[1])) {
		fail(t.at, "the operands have different types")
	}
	return es[0], es[1]
}

func (b *builder) node(t *phrase, bits int) Expr {
	arity := func(n int) {
		if len(t.args) != n {
			fail(t.at, "%v takes %d operands, not %d", t.kind, n, len(t.args))
		}
	}
	switch kind := t.kind; {
	case t.name != "":
		return b.build(b.definition(t), bits)
	case kind == Constant:
		if !t.number.Fits(bits, t.number.Sign() < 0) {
			fail(t.at, "the number does not fit in %d bits", bits)
		}
		return b.Const(t.number, bits)
	case kind == VScale:
		return b.VScale(bits)
	case kind == Unknown:
		return b.leaf(t, bits)
	case t.from != 0:
		return b.cast(t, bits)
	case kind == Add:
		return b.Add(b.operands(t.args, bits, 1)...)
	case kind == Mul:
		return b.Mul(b.operands(t.args, bits, 0)...)
	case kind == AddRec:
		return b.AddRec(t.loop, append(b.operands(t.args[:1], bits, 1), b.operands(t.args[1:], bits, 0)...)...)
	case kind == SeqUMin:
		return b.SeqUMin(b.operands(t.args, bits, 0)...)
	case kind.IsMinMax():
		return b.MinMax(kind, b.operands(t.args, bits, 0)...)
	case kind == UDiv:
		es := b.operands(t.args, bits, 0)
		return b.UDiv(es[0], es[1])
	case kind == ICmp:
		left, right := b.alike(t, t.args, cmp.Or(b.common(t.args), b.guess(t)))
		return b.ICmp(t.pred, left, right)
	case kind == Select:
		arity(3)
		yes, no := b.alike(t, t.args[1:], bits)
		return b.Select(b.operands(t.args[:1], 1, 0)[0], yes, no)
	}
	if arity(1); t.kind.IsEntry() {
		return b.entry(t)
	}
	return b.Count(t.kind, b.operands(t.args, bits, 0)[0])
}

func (b *builder) entry(t *phrase) Expr {
	arg := t.args[0]
	if t.kind == Hoisted {
		if arg.kind != Unknown || b.leaf(arg, b.width(arg)) == None || !b.f.IsInstr(arg.value) || !b.g.InLoop(t.loop, b.f.BlockOf(arg.value)) {
			fail(arg.at, "expected an instruction of the loop")
		}
		return b.Hoisted(arg.value, t.loop)
	}
	address := b.build(arg, cmp.Or(b.width(arg), defaultBits))
	if !b.IsPointer(address) || !b.DefinedBefore(address, t.loop) {
		fail(arg.at, "expected a pointer that is known before the loop")
	}
	if t.kind == StrLen {
		return b.StrLen(address, t.loop)
	}
	return b.Load(address, t.to, t.loop)
}

func (b *builder) leaf(t *phrase, bits int) Expr {
	switch v, typ := t.value, b.f.Type(t.value); {
	case b.f.Op(v) == ir.OpUndef && b.bitsOf(typ) != bits:
		return b.Unknown(b.f.Undef(ir.Int(bits)))
	case b.f.Op(v) == ir.OpPoison && b.bitsOf(typ) != bits:
		return b.Unknown(b.f.Poison(ir.Int(bits)))
	case !typ.IsInt() && !typ.IsPointer():
		fail(t.at, "this is neither an integer nor a pointer")
	case b.f.IsInstr(v) && !b.g.Reachable(b.f.BlockOf(v)):
		fail(t.at, "this is in unreachable code")
	}
	return b.Unknown(t.value)
}

func (b *builder) cast(t *phrase, bits int) Expr {
	from := b.bitsOf(t.from)
	if t.to.IsPointer() || t.from.IsPointer() != (t.kind == PtrToInt) || t.kind == Trunc && bits > from || t.kind.IsExtension() && bits < from {
		fail(t.at, "%v cannot convert between these types", t.kind)
	}
	if t.kind != PtrToInt {
		return b.Resize(b.operands(t.args, from, 0)[0], bits, t.kind == SExt)
	}
	address := b.PtrToInt(b.build(t.args[0], from))
	if address == None {
		return None
	}
	return b.Resize(address, bits, false)
}
