package proof

import (
	"math/bits"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/behaviour"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/ir"
)

// declaredRange returns what attributes and metadata promise of v.
func (kb *Base) declaredRange(v ir.Value, width int) apint.Range {
	f, r := kb.F, apint.Full(width)
	if t := f.Type(v); t.IsPointer() {
		switch {
		case f.Op(v) == ir.OpNull:
			return apint.Exactly(apint.Int{}, width)
		case f.Module.Layout.PointerBits(t) == width && behaviour.DeclaredNonNull(f, v):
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

// StringLengths returns the lengths that a string can have: with its terminator it fills at most half the address space.
func StringLengths(width int) apint.Range {
	return apint.Wrapped(apint.Interval{Hi: apint.Max(apint.MaxSigned(width).Plus(-1), apint.Int{})}, width)
}

func (kb *Base) vscaleRange(width int) apint.Range {
	attrs := kb.F.Attrs()
	if attrs.VScaleMin == 0 || !apint.FromUint64(attrs.VScaleMax).Fits(width, false) || attrs.VScaleMax < attrs.VScaleMin {
		return apint.Full(width)
	}
	return apint.Wrapped(apint.Interval{Lo: apint.FromUint64(attrs.VScaleMin), Hi: apint.FromUint64(attrs.VScaleMax)}, width)
}

// TrailingZeros returns how many low bits of e are always zero.
func (kb *Base) TrailingZeros(e expr.Expr) int {
	x := kb.X
	if c, ok := x.Constant(e); ok {
		return c.TrailingZeros(x.Bits(e))
	}
	if n := kb.node(e); n.bounded || kb.upToDate(e, n.zerosTime) {
		return int(n.zeros)
	}
	zeros := min(kb.combineZeros(e, kb.TrailingZeros), MaxBits)
	n := kb.node(e)
	n.zeros, n.zerosTime = uint16(zeros), kb.clock
	return zeros
}

func (kb *Base) combineZeros(e expr.Expr, zerosOf func(expr.Expr) int) int {
	x, width, operands := kb.X, kb.X.Bits(e), kb.X.Args(e)
	switch kind := x.Kind(e); {
	case kind == expr.Unknown:
		return min(width, kb.alignmentZeros(x.Value(e)))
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

func (kb *Base) alignmentZeros(v ir.Value) int {
	f := kb.F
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

// TrailingZerosAt adds what guards such as (n & 3) == 0 say about e and its parts.
func (kb *Base) TrailingZerosAt(e expr.Expr, at Point) int {
	x := kb.X
	if x.Kind(e) == expr.Constant || x.Size(e) > MaxSize {
		return kb.TrailingZeros(e)
	}
	zeros := max(kb.TrailingZeros(e), kb.combineZeros(e, func(operand expr.Expr) int { return kb.TrailingZerosAt(operand, at) }))
	var buffer [nearUsed + firstFacts]factID
	for _, id := range kb.factsAbout(buffer[:0], kb.core(e), at) {
		if f := &kb.facts[id]; f.Pred == ir.EQ && x.Is(f.Right, 0) && x.Kind(f.Left) == expr.Trunc && x.Arg(f.Left, 0) == e {
			zeros = max(zeros, x.Bits(f.Left))
		}
	}
	return zeros
}
