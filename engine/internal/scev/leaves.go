package scev

import (
	"math/bits"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/ir"
)

// opaque returns v as a leaf, and publishes a range and a number of trailing zeros that v has unless it is poison.
// Working these out while mapping, operands first, keeps later questions from walking chains of instructions.
func (a *Analysis) opaque(v ir.Value, r apint.Range, zeros int) expr.Expr {
	leaf := a.X.Unknown(v)
	if a.X.Kind(leaf) == expr.Unknown {
		width := a.X.Bits(leaf)
		zeros = max(zeros, a.trailingZeros(leaf))
		a.storeRange(leaf, alignRange(a.rangeOf(leaf).Meet(r, width), zeros, width))
		a.version++
		n := a.node(leaf)
		n.zeros, n.bounded = uint16(zeros), true
	}
	return leaf
}

// declaredRange returns what attributes and metadata promise of v.
func (a *Analysis) declaredRange(v ir.Value, width int) apint.Range {
	f, r := a.F, apint.Full(width)
	if t := f.Type(v); t.IsPointer() {
		switch {
		case f.Op(v) == ir.OpNull:
			return apint.Exactly(apint.Int{}, width)
		case f.Module.Layout.PointerBits(t) == width && a.isNonNull(v):
			return r.Without(apint.Int{}, width)
		}
		return r
	}
	for i, interval := range f.Ranges(v) {
		part := apint.HalfOpen(interval.Lo, interval.Hi, width)
		if i == 0 {
			r = part
		}
		r = r.Join(part)
	}
	return r
}

func (a *Analysis) isNonNull(v ir.Value) bool {
	f := a.F
	if f.ValueAttrs(v).Has(ir.NonNull) || f.Op(v) == ir.OpLoad && f.Metadata(v, "nonnull") != "" {
		return true
	}
	if f.Module.Types.AddrSpace(f.Type(v)) != 0 || f.Attrs().Has(ir.NullPointerIsValid) {
		return false
	}
	global := f.GlobalOf(v)
	return f.Op(v) == ir.OpAlloca || global != nil && !global.ExternWeak && global.Kind != ir.Alias
}

func (a *Analysis) vscaleRange(width int) apint.Range {
	attrs := a.F.Attrs()
	if attrs.VScaleMin == 0 || !apint.FromUint64(attrs.VScaleMax).Fits(width, false) || attrs.VScaleMax < attrs.VScaleMin {
		return apint.Full(width)
	}
	return apint.Wrapped(apint.Interval{Lo: apint.FromUint64(attrs.VScaleMin), Hi: apint.FromUint64(attrs.VScaleMax)}, width)
}

// trailingZeros returns how many low bits of e are always zero.
func (a *Analysis) trailingZeros(e expr.Expr) int {
	x := a.X
	if c, ok := x.Constant(e); ok {
		return c.TrailingZeros(x.Bits(e))
	}
	if n := a.node(e); n.bounded || a.upToDate(e, n.zerosTime) {
		return int(n.zeros)
	}
	zeros := min(a.combineZeros(e, a.trailingZeros), maxBits)
	n := a.node(e)
	n.zeros, n.zerosTime = uint16(zeros), a.clock
	return zeros
}

func (a *Analysis) combineZeros(e expr.Expr, zerosOf func(expr.Expr) int) int {
	x, width, operands := a.X, a.X.Bits(e), a.X.Args(e)
	switch kind := x.Kind(e); {
	case kind == expr.Unknown:
		return min(width, a.alignmentZeros(x.Value(e)))
	case kind == expr.Trunc, kind == expr.PtrToInt, kind.IsExtension():
		return min(width, zerosOf(operands[0]))
	case kind == expr.Mul:
		zeros := 0
		for _, operand := range operands {
			zeros = min(width, zeros+zerosOf(operand))
		}
		return zeros
	case kind == expr.Select:
		operands = operands[1:]
	case kind != expr.Add && kind != expr.AddRec && !kind.IsMinMax():
		return 0
	}
	zeros := width
	for _, operand := range operands {
		zeros = min(zeros, zerosOf(operand))
	}
	return zeros
}

func (a *Analysis) alignmentZeros(v ir.Value) int {
	f := a.F
	if !f.Type(v).IsPointer() {
		return 0
	}
	align := f.ValueAttrs(v).Align
	if global := f.GlobalOf(v); global != nil && global.Kind == ir.Variable {
		align = global.Align
	} else if f.Op(v) == ir.OpAlloca {
		align = f.Align(v)
	}
	return bits.TrailingZeros64(max(align, 1))
}

// trailingZerosAt adds what guards such as (n & 3) == 0 say about e and its parts.
func (a *Analysis) trailingZerosAt(e expr.Expr, at point) int {
	x := a.X
	if x.Kind(e) == expr.Constant || x.Size(e) > maxSize {
		return a.trailingZeros(e)
	}
	zeros := max(a.trailingZeros(e), a.combineZeros(e, func(operand expr.Expr) int { return a.trailingZerosAt(operand, at) }))
	var buffer [nearUsed + firstFacts]factID
	for _, id := range a.factsAbout(buffer[:0], a.core(e), at) {
		if f := &a.facts[id]; f.pred == ir.EQ && x.Is(f.right, 0) && x.Kind(f.left) == expr.Trunc && x.Arg(f.left, 0) == e {
			zeros = max(zeros, x.Bits(f.left))
		}
	}
	return zeros
}

// isMultiple reports whether d, which is positive, divides the unsigned value of e at a point.
func (a *Analysis) isMultiple(e expr.Expr, d apint.Int, at point) bool {
	x, width := a.X, a.X.Bits(e)
	if zeros, isPower := d.Log2(); isPower && a.trailingZerosAt(e, at) >= zeros {
		return true
	}
	rest := a.remainder(e, x.Const(d, width), at)
	return a.holds(comparison{ir.EQ, rest, x.Int(0, width)}, at)
}
