package expr

import (
	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// Scale returns c * e.
func (x *Arena) Scale(e Expr, c apint.Int) Expr {
	bits := x.Bits(e)
	switch c = c.Signed(bits); {
	case c.IsZero():
		return x.Int(0, bits)
	case c.Is(1) || bits == 1:
		return e
	}
	var buffer [8]Expr
	switch kind := x.Kind(e); {
	case kind == Constant || kind == Add:
		var terms [8]term
		var constant apint.Int
		collected := x.collect(terms[:0], &constant, e, c)
		return x.sum(collected, constant, bits)
	case kind == AddRec && x.Size(e) <= foldSize:
		operands := buffer[:0]
		for _, operand := range x.Args(e) {
			operands = append(operands, x.Scale(operand, c))
		}
		return x.AddRec(x.Loop(e), operands...)
	case kind == Mul:
		if own, rest := x.SplitFactor(e); rest != e {
			return x.Scale(rest, own.Mul(c))
		}
		return x.sorted(Mul, append(append(buffer[:0], x.Const(c, bits)), x.Args(e)...))
	}
	return x.intern(Mul, ir.Int(bits), bits, 0, x.Const(c, bits), e)
}

// Mul returns the product of integer operands of one width.
func (x *Arena) Mul(operands ...Expr) Expr {
	bits := x.Bits(operands[0])
	var buffer [8]Expr
	factors, c, deepest, size := buffer[:0], apint.New(1), flow.NoLoop, 0
	for i, operand := range operands {
		parts := operands[i : i+1]
		if x.Kind(operand) == Mul && x.Size(operand) <= foldSize {
			parts = x.Args(operand)
		}
		for _, part := range parts {
			if value, ok := x.Constant(part); ok {
				c = c.Mul(value).Signed(bits)
				continue
			}
			factors, deepest, size = append(factors, part), max(deepest, x.Loop(part)), size+x.Size(part)
		}
	}
	if len(factors) == 0 {
		return x.Const(c, bits)
	}
	x.sort(factors)
	if deepest != flow.NoLoop && len(factors) > 1 && size <= foldSize {
		return x.Scale(x.productIntoRecurrence(factors, deepest), c)
	}
	return x.Scale(x.sorted(Mul, factors), c)
}

// productIntoRecurrence multiplies l's recurrences with each other and with what is defined before l.
func (x *Arena) productIntoRecurrence(factors []Expr, l flow.Loop) Expr {
	var before, rest []Expr
	product := None
	for _, factor := range factors {
		switch {
		case x.DefinedBefore(factor, l):
			before = append(before, factor)
		case x.Loop(factor) != l:
			rest = append(rest, factor)
		case product == None:
			product = factor
		default:
			if both := x.multiplyRecurrences(product, factor, l); both != None {
				product = both
			} else {
				rest = append(rest, factor)
			}
		}
	}
	if len(before) > 0 {
		scale := x.Mul(before...)
		operands := make([]Expr, len(x.Args(product)))
		for i, operand := range x.Args(product) {
			operands[i] = x.Mul(operand, scale)
		}
		product = x.AddRec(l, operands...)
	}
	rest = append(rest, product)
	if x.Loop(product) != l {
		return x.Mul(rest...)
	}
	x.sort(rest)
	return x.sorted(Mul, rest)
}

// multiplyRecurrences uses the product rule for differences: Δ(ab) = a·Δb + Δa·(b + Δb). It gives None unless the
// result is again a recurrence of l, of moderate degree.
func (x *Arena) multiplyRecurrences(a, b Expr, l flow.Loop) Expr {
	if len(x.Args(a))+len(x.Args(b))-2 > productDegree {
		return None
	}
	step := x.Add(x.Mul(a, x.Step(b)), x.Mul(x.Step(a), x.PostInc(b)))
	if product := x.AddRec(l, x.Mul(x.Start(a), x.Start(b)), step); x.Loop(product) == l {
		return product
	}
	return None
}

// UDiv returns a / b, unsigned. Division by zero has no value, so it is never folded.
func (x *Arena) UDiv(a, b Expr) Expr {
	bits := x.Bits(a)
	divisor, ok := x.Unsigned(b)
	if !ok || divisor.IsZero() {
		return x.intern(UDiv, ir.Int(bits), bits, 0, a, b)
	}
	if divisor.Is(1) {
		return a
	}
	switch x.Kind(a) {
	case Constant:
		dividend, _ := x.Unsigned(a)
		return x.Const(dividend.Div(divisor), bits)
	case UDiv:
		if first, ok := x.Unsigned(x.Arg(a, 1)); ok && !first.IsZero() {
			return x.divideNarrow(x.Arg(a, 0), first.Mul(divisor), bits)
		}
	case ZExt:
		return x.divideNarrow(x.Arg(a, 0), divisor, bits)
	}
	return x.intern(UDiv, ir.Int(bits), bits, 0, a, b)
}

// divideNarrow divides a by an exact divisor that may exceed a's width, and widens the quotient.
func (x *Arena) divideNarrow(a Expr, divisor apint.Int, bits int) Expr {
	if !divisor.Fits(x.Bits(a), false) {
		return x.Int(0, bits)
	}
	return x.ZExt(x.UDiv(a, x.Const(divisor, x.Bits(a))), bits)
}

// URem returns the remainder of UDiv.
func (x *Arena) URem(a, b Expr) Expr {
	if divisor, ok := x.Unsigned(b); ok {
		if low, isPower := divisor.Log2(); isPower {
			return x.LowBits(a, low)
		}
	}
	return x.Sub(a, x.Mul(x.UDiv(a, b), b))
}

// LowBits returns e with all but its lowest count bits cleared.
func (x *Arena) LowBits(e Expr, count int) Expr {
	if count == 0 {
		return x.Int(0, x.Bits(e))
	}
	return x.ZExt(x.Trunc(e, count), x.Bits(e))
}
