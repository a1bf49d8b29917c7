package expr

import (
	"slices"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/ir"
)

// MinMax returns a minimum or maximum of integers of one width.
func (x *Arena) MinMax(kind Kind, operands ...Expr) Expr {
	if kind == SeqUMin {
		return x.SeqUMin(operands...)
	}
	bits, signed := x.Bits(operands[0]), kind.IsSigned()
	domain := apint.Domain(bits, signed)
	neutral, absorbing := domain.Hi, domain.Lo
	if kind.IsMax() {
		neutral, absorbing = absorbing, neutral
	}
	var buffer [8]Expr
	rest, constant := buffer[:0], neutral
	for _, operand := range x.flatten(kind, operands) {
		if c, ok := x.Constant(operand); ok {
			constant = extreme(kind, constant, c.Wrap(bits, signed))
		} else {
			rest = append(rest, operand)
		}
	}
	if len(rest) == 0 || constant.Eq(absorbing) {
		return x.Const(constant, bits)
	}
	if !constant.Eq(neutral) {
		rest = append(rest, x.Const(constant, bits))
	}
	x.sort(rest)
	return x.sorted(kind, slices.Compact(rest))
}

func extreme(kind Kind, a, b apint.Int) apint.Int {
	if kind.IsMax() {
		return apint.Max(a, b)
	}
	return apint.Min(a, b)
}

// flatten replaces each operand of the given kind by its own operands.
func (x *Arena) flatten(kind Kind, operands []Expr) []Expr {
	if !slices.ContainsFunc(operands, func(e Expr) bool { return x.Kind(e) == kind }) {
		return operands
	}
	var flat []Expr
	for _, operand := range operands {
		if x.Kind(operand) == kind {
			flat = append(flat, x.Args(operand)...)
		} else {
			flat = append(flat, operand)
		}
	}
	return flat
}

// SeqUMin returns the unsigned minimum of integers of one width, ignoring those after the first zero.
func (x *Arena) SeqUMin(operands ...Expr) Expr {
	// A constant is never poison and only a zero shields anything, so constants can leave the sequence.
	var plain, sequence []Expr
	seen := map[Expr]bool{}
	for _, operand := range x.flatten(SeqUMin, operands) {
		if x.Kind(operand) == Constant {
			plain = append(plain, operand)
		} else if !seen[operand] {
			seen[operand] = true
			sequence = append(sequence, operand)
		}
	}
	if len(sequence) > 0 {
		plain = append(plain, x.sorted(SeqUMin, sequence))
	}
	return x.MinMax(UMin, plain...)
}

// ICmp returns the i1 that compares two integers of one width, or two pointers of one address space.
func (x *Arena) ICmp(pred ir.Predicate, a, b Expr) Expr {
	bits := x.Bits(a)
	if a == b {
		return x.Bool(pred.Holds(apint.Int{}, apint.Int{}, bits))
	}
	if x.Kind(a) == Constant || x.Kind(b) != Constant && x.Compare(a, b) > 0 {
		pred, a, b = pred.Swapped(), b, a
	}
	if c, ok := x.Constant(b); ok {
		if left, ok := x.Constant(a); ok {
			return x.Bool(pred.Holds(left, c, bits))
		}
		domain := apint.Domain(bits, pred.IsSigned())
		atLow, atHigh := pred.Holds(domain.Lo, c, bits), pred.Holds(domain.Hi, c, bits)
		switch {
		case bits == 1 && atLow != atHigh && pred.Holds(apint.New(1), c, bits):
			return a
		case bits == 1 && atLow != atHigh:
			return x.Not(a)
		case atLow == atHigh && !pred.IsEquality():
			return x.Bool(atLow)
		}
	}
	return x.intern(ICmp, ir.Int(1), 1, uint32(pred), a, b)
}

// Select returns yes where the i1 condition holds and no elsewhere.
func (x *Arena) Select(condition, yes, no Expr) Expr {
	bits := x.Bits(yes)
	switch {
	case yes == no || x.Is(condition, 1):
		return yes
	case x.Is(condition, 0):
		return no
	case x.Is(yes, 1) && x.Is(no, 0):
		return x.ZExt(condition, bits)
	case x.Is(yes, 0) && x.Is(no, 1):
		return x.ZExt(x.Not(condition), bits)
	}
	return x.intern(Select, x.Type(yes), bits, 0, condition, yes, no)
}
