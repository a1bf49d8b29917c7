package expr

import (
	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// Len returns a number above every id in the arena.
func (x *Arena) Len() int { return len(x.nodes) }

// Cap returns the Len that the arena has room for. A side table of that size seldom has to grow.
func (x *Arena) Cap() int { return cap(x.nodes) }

// Kind returns the operation at the root of e, or 0 for None.
func (x *Arena) Kind(e Expr) Kind { return x.nodes[e].kind }

// Type returns e's type. A pointer has the type of its base.
func (x *Arena) Type(e Expr) ir.Type { return x.nodes[e].typ }

// Bits returns e's width, which for a pointer is its index width.
func (x *Arena) Bits(e Expr) int { return int(x.nodes[e].bits) }

// IsPointer reports whether e is a pointer.
func (x *Arena) IsPointer(e Expr) bool { return x.nodes[e].typ.IsPointer() }

// Args returns e's operands, which must not be modified.
func (x *Arena) Args(e Expr) []Expr {
	n := &x.nodes[e]
	return x.operands[n.first : n.first+n.count : n.first+n.count]
}

// Arg returns one operand of e.
func (x *Arena) Arg(e Expr, i int) Expr { return x.operands[int(x.nodes[e].first)+i] }

// Size returns the number of nodes that e would have as a tree, saturating.
func (x *Arena) Size(e Expr) int { return int(x.nodes[e].size) }

// Depth returns the length of the longest path from e to a leaf, saturating. Walks recurse this deep.
func (x *Arena) Depth(e Expr) int { return int(x.nodes[e].depth) }

// Constant returns e's value, as signed, if e is a constant.
func (x *Arena) Constant(e Expr) (apint.Int, bool) {
	if n := &x.nodes[e]; n.kind == Constant {
		return x.constants[n.aux], true
	}
	return apint.Int{}, false
}

// Unsigned returns e's value, as unsigned, if e is a constant.
func (x *Arena) Unsigned(e Expr) (apint.Int, bool) {
	value, ok := x.Constant(e)
	if !ok {
		return value, false
	}
	return value.Unsigned(x.Bits(e)), true
}

// Is reports whether e is the constant with the low bits of value.
func (x *Arena) Is(e Expr, value int64) bool {
	c, ok := x.Constant(e)
	return ok && c.Eq(apint.New(value).Signed(x.Bits(e)))
}

// Value returns the IR value that an Unknown stands for, or none for another kind.
func (x *Arena) Value(e Expr) ir.Value { return ir.Value(x.auxOf(e, Unknown)) }

// Pred returns the predicate of an ICmp.
func (x *Arena) Pred(e Expr) ir.Predicate { return ir.Predicate(x.auxOf(e, ICmp)) }

// Loop returns the loop of an AddRec, or none for another kind.
func (x *Arena) Loop(e Expr) flow.Loop { return flow.Loop(x.auxOf(e, AddRec)) }

func (x *Arena) auxOf(e Expr, kind Kind) uint32 {
	if n := &x.nodes[e]; n.kind == kind {
		return n.aux
	}
	return 0
}

// Innermost returns the deepest loop that has a recurrence anywhere in e.
func (x *Arena) Innermost(e Expr) flow.Loop { return x.nodes[e].innermost }

// Latest returns the index in the graph's order of the last block that e depends on, or -1 if there is none.
func (x *Arena) Latest(e Expr) int { return int(x.nodes[e].latest) - 1 }

// DefinedBefore reports whether all that e depends on comes before l's header.
func (x *Arena) DefinedBefore(e Expr, l flow.Loop) bool {
	return x.Latest(e) < x.g.Index(x.g.Header(l))
}

// Invariant reports whether e depends on nothing that is computed inside l.
func (x *Arena) Invariant(e Expr, l flow.Loop) bool {
	if x.DefinedBefore(e, l) {
		return true
	}
	blocks := x.g.Blocks(l)
	first := x.g.Index(blocks[0])
	return !x.Any(e, func(part Expr) bool {
		kind, at := x.Kind(part), x.Latest(part)
		return (kind.IsLeaf() || kind == AddRec) && at >= first && at < first+len(blocks)
	})
}

// SplitConstant returns e as rest + c, looking into the start of recurrences.
func (x *Arena) SplitConstant(e Expr) (rest Expr, c apint.Int) {
	if c = x.ConstantTerm(e); c.IsZero() {
		return e, c
	}
	return x.Add(e, x.Const(c.Neg(), x.Bits(e))), c
}

// ConstantTerm returns the c of SplitConstant.
func (x *Arena) ConstantTerm(e Expr) apint.Int {
	for x.Kind(e) == AddRec {
		e = x.Start(e)
	}
	if x.Kind(e) != Add {
		c, _ := x.Constant(e)
		return c
	}
	for _, operand := range x.Args(e) {
		if kind := x.Kind(operand); kind == Constant || kind == AddRec {
			return x.ConstantTerm(operand)
		}
	}
	return apint.Int{}
}

// SplitFactor returns e as c * rest. Only a product has a c other than 1.
func (x *Arena) SplitFactor(e Expr) (c apint.Int, rest Expr) {
	if x.Kind(e) == Mul {
		operands := x.Args(e)
		if c, ok := x.Constant(operands[0]); ok {
			return c, x.sorted(Mul, operands[1:])
		}
	}
	return apint.New(1), e
}
