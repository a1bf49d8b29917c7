package count

import (
	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/scev/proof"
)

// solveQuotient accepts a number of bytes that is divided to give the elements left:
//
//	for (p = begin; (end - p) / size > k; p += size * s)
//
// The dividend must be size * q for a counter q, and size * q must fit in the first iteration. If q then falls to the bound
// without wrapping, the product fits in every iteration up to the last, and the quotient is q.
func (cn *counter) solveQuotient(t test) limit {
	x, at := cn.X, cn.Entry(t.loop)
	if x.Kind(t.Left) != expr.UDiv || !x.IsAffine(x.Arg(t.Left, 0), t.loop) || !x.DefinedBefore(t.Right, t.loop) || !t.Pred.IsGreater() || t.Pred.IsSigned() {
		return limit{}
	}
	size, constant := x.Unsigned(x.Arg(t.Left, 1))
	if !constant || size.IsZero() {
		return limit{}
	}
	q, rest := cn.DivideTerms(x.Arg(t.Left, 0), size)
	if !x.IsAffine(q, t.loop) {
		return limit{}
	}
	if room := apint.MaxUnsigned(x.Bits(q)).Sub(rest).Div(size); !cn.Holds(proof.Compare(ir.ULE, x.Start(q), x.Const(room, x.Bits(q))), at) {
		return limit{}
	}
	result := cn.solveTowardsBound(test{Comparison: proof.Compare(t.Pred, q, t.Right), loop: t.loop, block: t.block})
	if !result.sure() || result.rule != ordering {
		return limit{}
	}
	result.sticks, result.ends = false, false
	return result
}
