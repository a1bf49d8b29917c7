package lsr

import (
	"slices"

	"scevscript/engine/internal/behaviour"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// An atom is an invariant that forms do not look into. Most are values computed before the loop. Leaving those opaque,
// where scalar evolution would take them apart, means that setup builds on what the program has already worked out.
type atom struct {
	expr  expr.Expr
	value ir.Value // if expr is just this value
	bits  int
	// source is the narrower value that the atom extends, if sourceBits is not zero.
	source     form
	sourceBits int

	pointer   bool
	opaque    bool    // a pointer that has no integer value
	hoistable bool    // invariant in the enclosing loop too
	cost      float64 // of computing it
	defined   bool    // the program has undefined behaviour if it enters the loop with this undef or poison
	frozen    bool    // the rewrite reads it through a freeze
}

// atomID indexes loop.atoms. Zero is none.
type atomID int32

// atomOf returns the form of an expression that is taken as a whole.
func (l *loop) atomOf(e expr.Expr) form {
	if id := slices.IndexFunc(l.atoms, func(a atom) bool { return a.expr == e }); id > 0 {
		return l.single(atomID(id))
	}
	x := l.x
	a := atom{expr: e, bits: x.Bits(e), pointer: x.IsPointer(e)}
	a.opaque = a.pointer && !l.hasAddress(x.Type(e))
	parent := l.g.Parent(l.id)
	if x.Kind(e) == expr.Unknown {
		a.value = x.Value(e)
		a.hoistable = parent != flow.NoLoop && !l.g.InLoop(parent, l.f.BlockOf(a.value))
		if op := l.f.Op(a.value); (op == ir.OpZExt || op == ir.OpSExt) && l.tracked(l.f.Type(l.f.Arg(a.value, 0))) {
			source := l.f.Arg(a.value, 0)
			a.source, a.sourceBits = l.leaf(source), l.bitsOf(source)
		}
	} else {
		var ok bool
		if a.cost, ok = l.expansionCost(e); !ok {
			return form{sum: tooComplex}
		}
		a.hoistable = parent != flow.NoLoop && x.Invariant(e, parent)
		if kind := x.Kind(e); kind == expr.ZExt || kind == expr.SExt {
			a.source, a.sourceBits = l.formOf(x.Args(e)[0]), x.Bits(x.Args(e)[0])
		}
	}
	if len(l.atoms) > maxAtoms {
		return form{sum: tooComplex}
	}
	l.atoms = append(l.atoms, a)
	return l.single(atomID(len(l.atoms) - 1))
}

// hasAddress reports whether pointers of type t may be used as integers of their index width.
func (l *loop) hasAddress(t ir.Type) bool {
	layout := l.f.Module.Layout
	return !layout.IsNonIntegral(t) && layout.PointerBits(t) == layout.IndexBits(t)
}

// tracked reports whether forms can describe values of type t.
func (l *loop) tracked(t ir.Type) bool {
	if t.IsPointer() {
		return l.f.Module.Layout.IndexBits(t) <= 64
	}
	return t.IsInt() && 1 < t.Bits() && t.Bits() <= 64
}

func (l *loop) bitsOf(v ir.Value) int {
	t := l.f.Type(v)
	if t.IsPointer() {
		return l.f.Module.Layout.IndexBits(t)
	}
	return t.Bits()
}

// leaf returns the form of a value from outside the loop. It looks through constant offsets and free casts, so that
// neighbouring addresses share a register. Each of those is poison whenever its operand is.
func (l *loop) leaf(v ir.Value) form {
	f, bits := l.f, l.bitsOf(v)
	var offset int64
	for range maxLookThrough {
		if n, ok := f.Int64(v); ok {
			return constant(wrap(n+offset, bits))
		}
		operand, n := l.offsetFrom(v)
		if op := f.Op(v); op == ir.OpTrunc || op == ir.OpPtrToInt {
			if t := f.Type(f.Arg(v, 0)); l.tracked(t) && l.bitsOf(f.Arg(v, 0)) >= bits && (op == ir.OpTrunc || l.hasAddress(t)) {
				operand = f.Arg(v, 0)
			}
		}
		if operand == 0 {
			break
		}
		v, offset = operand, offset+n
	}
	if l.bitsOf(v) > bits {
		return l.narrow(l.atomOf(l.x.Unknown(v)), bits, true).plus(offset, bits)
	}
	return l.atomOf(l.x.Unknown(v)).plus(offset, bits)
}

// offsetFrom returns the operand that v merely adds a constant to, or none.
func (l *loop) offsetFrom(v ir.Value) (operand ir.Value, offset int64) {
	f := l.f
	if f.Op(v) == ir.OpBitCast && f.Type(f.Arg(v, 0)).IsPointer() {
		return f.Arg(v, 0), 0
	}
	move, _ := behaviour.MoveOf(f, v, f.IsConst)
	if !move.Constant {
		return 0, 0
	}
	offset, _ = move.Amount.Wrap(l.bitsOf(v), true).Int64()
	return move.From, offset
}

// formOf takes apart an expression that is invariant in the loop.
func (l *loop) formOf(e expr.Expr) form {
	x, bits := l.x, l.x.Bits(e)
	if bits > 64 || bits < 2 || x.Size(e) > maxExpressionSize {
		return form{sum: tooComplex}
	}
	switch x.Kind(e) {
	case expr.Constant:
		value, _ := x.Constant(e)
		n, _ := value.Int64()
		return constant(n)
	case expr.Unknown:
		return l.leaf(x.Value(e))
	case expr.Trunc, expr.PtrToInt:
		if operand := x.Args(e)[0]; bits <= x.Bits(operand) && x.Bits(operand) <= 64 {
			return l.narrow(l.formOf(operand), bits, true)
		}
	case expr.Add:
		var total form
		for i := range x.Args(e) {
			total = l.combine(total, 1, l.formOf(x.Args(e)[i]), bits)
		}
		return total
	case expr.Mul:
		if factor, rest := x.SplitFactor(e); rest != e {
			n, _ := factor.Int64()
			return l.scale(n, l.formOf(rest), bits)
		}
	}
	return l.atomOf(e)
}

// narrow truncates a form, and undoes the extensions that this makes idle. An atom and its source agree only if neither
// is poison, so unless the result is poison with the atom anyway, the atom must be known to be defined.
func (l *loop) narrow(f form, bits int, poisonAnyway bool) form {
	result := l.scale(1, f, bits)
	for _, t := range l.terms(result) {
		if a := &l.atoms[t.atom]; a.sourceBits >= bits && a.source.valid() && (poisonAnyway || l.isDefined(t.atom)) {
			source := l.narrow(a.source, bits, poisonAnyway)
			result = l.combine(l.combine(result, -t.factor, l.single(t.atom), bits), t.factor, source, bits)
		}
	}
	return result
}

// product returns a*b.
func (l *loop) product(a, b form, bits int) form {
	result := l.combine(l.scale(b.constant, a, bits), a.constant, b.variable(), bits)
	for _, s := range l.terms(a) {
		for _, t := range l.terms(b) {
			both := l.atomOf(l.x.Mul(l.integerOf(s.atom, bits), l.integerOf(t.atom, bits)))
			result = l.combine(result, s.factor*t.factor, both, bits)
		}
	}
	return result
}

// extend returns f, a form of from bits, in more bits.
func (l *loop) extend(f form, from, bits int, signed bool) form {
	switch {
	case !l.computable(f, 0):
		return form{sum: tooComplex}
	case !f.isConstant():
		return l.formOf(l.x.Resize(l.exprOf(f, from, 0), bits, signed))
	case signed:
		return f
	}
	return constant(f.constant & (1<<from - 1))
}

// baseOf returns a pointer that f adds offsets to, or none.
func (l *loop) baseOf(f form) atomID {
	for _, t := range l.terms(f) {
		if t.factor == 1 && l.atoms[t.atom].pointer {
			return t.atom
		}
	}
	return 0
}

// computable reports whether f can be built as an offset from base, or as an integer if that is none.
func (l *loop) computable(f form, base atomID) bool {
	for _, t := range l.terms(f) {
		if l.atoms[t.atom].opaque && t != (term{base, 1}) {
			return false
		}
	}
	return f.valid() && (!l.atoms[base].opaque || l.mentions(f, base))
}

func (l *loop) integerOf(a atomID, bits int) expr.Expr {
	return l.x.Resize(l.x.PtrToInt(l.atoms[a].expr), bits, false)
}

// exprOf returns a computable form as an expression: a pointer derived from base, or an integer if that is none.
func (l *loop) exprOf(f form, bits int, base atomID) expr.Expr {
	var buffer [maxTerms + 3]expr.Expr
	x, operands := l.x, buffer[:0]
	if base != 0 {
		operands = append(operands, l.atoms[base].expr)
		if !l.mentions(f, base) {
			operands = append(operands, x.Neg(l.integerOf(base, bits)))
		}
	}
	for _, t := range l.terms(f) {
		if t.atom == base {
			t.factor--
		}
		if t.factor == 1 {
			operands = append(operands, l.integerOf(t.atom, bits))
		} else if t.factor != 0 {
			operands = append(operands, x.Mul(x.Int(t.factor, bits), l.integerOf(t.atom, bits)))
		}
	}
	return x.Add(append(operands, x.Int(f.constant, bits))...)
}
