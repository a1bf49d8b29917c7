package terms

import (
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/source"
)

// bare returns the pointer whose address a leaf is, or else the leaf.
func (n *namer) bare(leaf expr.Expr) expr.Expr {
	if n.x.Kind(leaf) == expr.PtrToInt {
		return n.x.Arg(leaf, 0)
	}
	return leaf
}

// instruction returns the value that a leaf stands for, or none.
func (n *namer) instruction(leaf expr.Expr) ir.Value { return n.x.Value(n.bare(leaf)) }

// plainLeaf names a leaf as the IR does.
func (n *namer) plainLeaf(leaf expr.Expr) (source.Phrase, bool) {
	v := n.instruction(leaf)
	if v == 0 || n.f.IsConst(v) && n.f.GlobalOf(v) == nil {
		return source.Phrase{}, false
	}
	return n.plain(v), true
}

// spellLeaf writes a leaf that no variable holds: a place in memory, or an operation that the algebra lacks.
func (n *namer) spellLeaf(leaf expr.Expr) (source.Phrase, bool) {
	f, v := n.f, n.instruction(leaf)
	switch {
	case v == 0 || !f.IsInstr(v):
	case f.Op(v) == ir.OpLoad && (n.anyTime || n.stillReads(v)):
		return n.spellPlace(n.evolution(f.Arg(v, 0)), f.Type(v))
	case f.Op(v).IsIntBinary():
		return n.spellOperation(f.Op(v), n.rename(n.evolution(f.Arg(v, 0))), n.rename(n.evolution(f.Arg(v, 1))))
	}
	return source.Phrase{}, false
}

// stillReads reports whether the place that a load reads holds the same at the namer's point.
func (n *namer) stillReads(load ir.Value) bool {
	from, to := load, n.scope.At
	if !n.scev.G.DefDominates(from, to) {
		from, to = to, from
	}
	for v := to; v != from; {
		if previous := n.f.Prev(v); previous != 0 {
			v = previous
		} else if preds := n.scev.G.Preds(n.f.BlockOf(v)); len(preds) == 1 {
			v = n.f.Terminator(preds[0])
		} else {
			return false
		}
		if n.f.Effects(v).Any(ir.Writes) {
			return false
		}
	}
	return !n.f.Effects(load).Any(ir.Writes)
}
