package expr

import (
	"cmp"
	"slices"
)

// Compare orders expressions by their structure and by where their leaves are defined, never by ids or local names.
// Nodes are interned, so only the first operand that differs needs following.
func (x *Arena) Compare(a, b Expr) int {
	for a != b {
		m, n := &x.nodes[a], &x.nodes[b]
		if order := cmp.Or(cmp.Compare(m.kind, n.kind), cmp.Compare(m.bits, n.bits)); order != 0 {
			return order
		}
		switch {
		case m.kind == Constant:
			return x.constants[m.aux].Cmp(x.constants[n.aux])
		case m.kind == Unknown:
			return x.compareLeaves(a, b)
		case m.kind.IsEntry():
			return x.compareEntries(a, b)
		case m.aux != n.aux:
			return cmp.Compare(m.aux, n.aux)
		case m.count != n.count:
			return cmp.Compare(m.count, n.count)
		}
		left, right := x.Args(a), x.Args(b)
		i := 0
		for i < len(left)-1 && left[i] == right[i] {
			i++
		}
		a, b = left[i], right[i]
	}
	return 0
}

// compareLeaves puts constants and globals first, by their text, then parameters and instructions by position.
func (x *Arena) compareLeaves(a, b Expr) int {
	v, w := x.Value(a), x.Value(b)
	switch vConstant, wConstant := x.f.IsConst(v), x.f.IsConst(w); {
	case vConstant && wConstant:
		return cmp.Or(cmp.Compare(x.leafText(v), x.leafText(w)), cmp.Compare(x.typeText(a), x.typeText(b)))
	case vConstant:
		return -1
	case wConstant:
		return 1
	}
	// Only values newer than the graph can tie, and the order in which one pass makes them is itself deterministic.
	return cmp.Or(cmp.Compare(x.g.Position(v), x.g.Position(w)), cmp.Compare(v, w))
}

func (x *Arena) sort(operands []Expr) {
	if len(operands) != 2 {
		slices.SortFunc(operands, x.Compare)
	} else if x.Compare(operands[0], operands[1]) > 0 {
		operands[0], operands[1] = operands[1], operands[0]
	}
}

// sorted interns a commutative operation whose operands are already folded and in order.
func (x *Arena) sorted(kind Kind, operands []Expr) Expr {
	if len(operands) == 1 {
		return operands[0]
	}
	typ := x.Type(operands[0])
	for _, operand := range operands {
		if x.IsPointer(operand) {
			typ = x.Type(operand)
		}
	}
	return x.intern(kind, typ, x.Bits(operands[0]), 0, operands...)
}
