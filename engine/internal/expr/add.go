package expr

import (
	"slices"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/flow"
)

// term is factor * rest, where rest is no constant, no sum and no constant multiple.
type term struct {
	rest   Expr
	factor apint.Int
}

// Add returns the sum of operands of one width, of which at most one is a pointer.
func (x *Arena) Add(operands ...Expr) Expr {
	switch {
	case len(operands) == 1:
		return operands[0]
	case len(operands) == 2 && x.Is(operands[1], 0):
		return operands[0]
	case len(operands) == 2 && x.Is(operands[0], 0):
		return operands[1]
	}
	var buffer [8]term
	var constant apint.Int
	terms := buffer[:0]
	for _, operand := range operands {
		terms = x.collect(terms, &constant, operand, apint.New(1))
	}
	return x.sum(terms, constant, x.Bits(operands[0]))
}

// Plus returns e + c.
func (x *Arena) Plus(e Expr, c int64) Expr { return x.Add(e, x.Int(c, x.Bits(e))) }

// Sub returns a - b. Subtracting a pointer gives None unless a has the same base.
func (x *Arena) Sub(a, b Expr) Expr {
	if x.IsPointer(b) {
		if !x.IsPointer(a) || x.Base(a) != x.Base(b) {
			return None
		}
		a, b = x.Offset(a), x.Offset(b)
	}
	if x.Is(b, 0) {
		return a
	}
	var buffer [8]term
	var constant apint.Int
	terms := x.collect(buffer[:0], &constant, a, apint.New(1))
	terms = x.collect(terms, &constant, b, apint.New(-1))
	return x.sum(terms, constant, x.Bits(a))
}

// Neg returns -e.
func (x *Arena) Neg(e Expr) Expr { return x.Scale(e, apint.New(-1)) }

// Not returns e with every bit flipped.
func (x *Arena) Not(e Expr) Expr {
	if x.Kind(e) == ICmp {
		return x.ICmp(x.Pred(e).Inverse(), x.Arg(e, 0), x.Arg(e, 1))
	}
	return x.Sub(x.Int(-1, x.Bits(e)), e)
}

// collect adds factor * e to a sum in the making.
func (x *Arena) collect(terms []term, constant *apint.Int, e Expr, factor apint.Int) []term {
	switch x.Kind(e) {
	case Constant:
		c, _ := x.Constant(e)
		*constant = constant.Add(c.Mul(factor))
	case Add:
		for _, operand := range x.Args(e) {
			terms = x.collect(terms, constant, operand, factor)
		}
	case Mul:
		c, rest := x.SplitFactor(e)
		terms = append(terms, term{rest, c.Mul(factor)})
	default:
		terms = append(terms, term{e, factor})
	}
	return terms
}

// sum returns the normal form of constant plus the terms.
func (x *Arena) sum(terms []term, constant apint.Int, bits int) Expr {
	var buffer [8]Expr
	operands := buffer[:0]
	if constant = constant.Signed(bits); !constant.IsZero() {
		operands = append(operands, x.Const(constant, bits))
	}
	deepest, flat := flow.NoLoop, true
	for _, t := range mergeLikeTerms(terms) {
		operand := x.Scale(t.rest, t.factor)
		if x.Is(operand, 0) {
			continue
		}
		// Scaling can turn a recurrence's step to zero, which leaves its start: an expression of any kind.
		// One that is too large to scale stays a multiple, which is a term already.
		flat = flat && (x.Kind(t.rest) != AddRec || x.Kind(operand) == AddRec || x.Size(t.rest) > foldSize)
		deepest = max(deepest, x.Loop(operand))
		operands = append(operands, operand)
	}
	switch {
	case len(operands) == 0:
		return x.Int(0, bits)
	case !flat:
		return x.Add(operands...)
	case deepest != flow.NoLoop && len(operands) > 1:
		return x.sumIntoRecurrence(operands, deepest)
	}
	x.sort(operands)
	return x.sorted(Add, operands)
}

// mergeLikeTerms adds up the factors of equal rests. The order it leaves is arbitrary, and never shows in a result.
func mergeLikeTerms(terms []term) []term {
	if len(terms) > 2 {
		slices.SortFunc(terms, func(a, b term) int { return int(a.rest) - int(b.rest) })
	}
	merged := terms[:0]
	for _, t := range terms {
		if last := len(merged) - 1; last >= 0 && merged[last].rest == t.rest {
			merged[last].factor = merged[last].factor.Add(t.factor)
		} else {
			merged = append(merged, t)
		}
	}
	return merged
}

// sumIntoRecurrence adds l's recurrences column by column, and moves what is defined before l into their start.
func (x *Arena) sumIntoRecurrence(operands []Expr, l flow.Loop) Expr {
	var columnBuffer, startBuffer, restBuffer [6]Expr
	columns, starts, rest := append(columnBuffer[:0], None), startBuffer[:0], restBuffer[:0]
	for _, operand := range operands {
		switch {
		case x.Loop(operand) == l:
			starts = append(starts, x.Start(operand))
			for i, part := range x.Args(operand)[1:] {
				if i+1 < len(columns) {
					columns[i+1] = x.Add(columns[i+1], part)
				} else {
					columns = append(columns, part)
				}
			}
		case x.DefinedBefore(operand, l):
			starts = append(starts, operand)
		default:
			rest = append(rest, operand)
		}
	}
	columns[0] = x.Add(starts...)
	rest = append(rest, x.AddRec(l, columns...))
	if x.Loop(rest[len(rest)-1]) != l {
		return x.Add(rest...)
	}
	x.sort(rest)
	return x.sorted(Add, rest)
}
