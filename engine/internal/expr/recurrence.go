package expr

import (
	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/flow"
)

// AddRec returns {operands[0],+,operands[1],+,...}<l>. Only the start may be a pointer. The last operand may itself be
// a recurrence of l; it gives None if anything else is not defined before l.
func (x *Arena) AddRec(l flow.Loop, operands ...Expr) Expr {
	last := len(operands) - 1
	if last > 0 && x.Loop(operands[last]) == l {
		return x.AddRec(l, append(operands[:last:last], x.Args(operands[last])...)...)
	}
	for last > 0 && x.Is(operands[last], 0) {
		last--
	}
	for _, operand := range operands {
		if !x.DefinedBefore(operand, l) {
			return None
		}
	}
	if last == 0 {
		return operands[0]
	}
	return x.intern(AddRec, x.Type(operands[0]), x.Bits(operands[0]), uint32(l), operands[:last+1]...)
}

// Counter returns {0,+,1}<l>, the number of the iteration.
func (x *Arena) Counter(l flow.Loop, bits int) Expr {
	if x.Loop(x.lastCounter) != l || x.Bits(x.lastCounter) != bits || x.retired(x.lastCounter) {
		x.lastCounter = x.AddRec(l, x.Int(0, bits), x.Int(1, bits))
	}
	return x.lastCounter
}

// IsAffine reports whether e is a recurrence of l with an invariant step.
func (x *Arena) IsAffine(e Expr, l flow.Loop) bool {
	n := &x.nodes[e]
	return n.kind == AddRec && n.aux == uint32(l) && n.count == 2
}

// Start returns a recurrence's value in the first iteration.
func (x *Arena) Start(rec Expr) Expr { return x.Arg(rec, 0) }

// Step returns what a recurrence gains in one iteration.
func (x *Arena) Step(rec Expr) Expr {
	if x.nodes[rec].count == 2 {
		return x.Arg(rec, 1)
	}
	return x.AddRec(x.Loop(rec), x.Args(rec)[1:]...)
}

// PostInc returns the recurrence that is one iteration ahead of rec.
func (x *Arena) PostInc(rec Expr) Expr {
	var buffer [4]Expr
	operands := append(buffer[:0], x.Args(rec)...)
	for i := range len(operands) - 1 {
		operands[i] = x.Add(operands[i], operands[i+1])
	}
	return x.AddRec(x.Loop(rec), operands...)
}

// PreInc returns the recurrence that is one iteration behind rec: the inverse of PostInc.
func (x *Arena) PreInc(rec Expr) Expr {
	var buffer [4]Expr
	operands := append(buffer[:0], x.Args(rec)...)
	for i := len(operands) - 2; i >= 0; i-- {
		operands[i] = x.Sub(operands[i], operands[i+1])
	}
	return x.AddRec(x.Loop(rec), operands...)
}

// AtIteration replaces l's recurrences in e by their values in iteration k, an unsigned integer of any width. It gives
// None if k is not defined before an inner loop whose recurrence it would start.
func (x *Arena) AtIteration(e Expr, l flow.Loop, k Expr) Expr {
	return x.Rewrite(e, func(part Expr) (Expr, bool) {
		if x.Loop(part) == l {
			return x.recurrenceAt(part, k), true
		}
		return part, x.Innermost(part) < l
	})
}

// recurrenceAt uses Newton's series: operand i contributes itself times C(k, i).
func (x *Arena) recurrenceAt(rec, k Expr) Expr {
	value := x.Start(rec)
	for i, operand := range x.Args(rec)[1:] {
		value = x.Add(value, x.Mul(operand, x.binomial(k, i+1, x.Bits(rec))))
	}
	return value
}

// binomial returns C(k, n) modulo 2^bits. With n! = 2^twos * odd, the product k(k-1)... is kept twos bits wider so
// that shifting loses nothing, and dividing by odd is multiplying by its inverse.
func (x *Arena) binomial(k Expr, n, bits int) Expr {
	twos, odd := SplitFactorial(n, bits)
	k = x.Resize(k, bits+twos, false)
	if n == 1 {
		return k
	}
	product := k
	for i := 1; i < n; i++ {
		product = x.Mul(product, x.Plus(k, int64(-i)))
	}
	return x.Scale(x.Trunc(x.UDiv(product, x.Const(apint.Pow2(twos), bits+twos)), bits), odd.Inverse(bits))
}

// SplitFactorial returns n! as 2^twos * odd, with odd reduced to a width.
func SplitFactorial(n, bits int) (twos int, odd apint.Int) {
	odd = apint.New(1)
	for i := 2; i <= n; i++ {
		factor := apint.New(int64(i))
		zeros := factor.TrailingZeros(64)
		twos, odd = twos+zeros, odd.Mul(factor.Shr(zeros)).Unsigned(bits)
	}
	return twos, odd
}
