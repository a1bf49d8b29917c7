package count

import "scevscript/engine/internal/scev/proof"

const alwaysPasses argument = "the test always passes"

// solveTest finds the first iteration in which a test fails.
func (cn *counter) solveTest(t test) limit {
	if cn.supposed != nil && cn.B.EveryIteration(t.block, t.loop) {
		t.Left, t.Right = cn.supposed(t.Left), cn.supposed(t.Right)
	}
	written, operands := t.Comparison, t.values
	var result limit
	switch ok := cn.prepare(&t); {
	case !ok:
		result = unknownLimit(noAddress)
	case cn.B.EveryIteration(t.block, t.loop):
		result = cn.solvePrepared(t)
	default:
		result = unknownLimit(conditionalExit)
	}
	if !result.sure() && !result.never && cn.alwaysPasses(t, result) {
		result = limit{never: true, rule: alwaysPasses}
	}
	if !result.sure() && !result.never {
		result = cn.orSimulated(result, cn.X.ICmp(written.Pred, written.Left, written.Right), true, t.block, t.loop)
	}
	result.test, result.operands = written, operands
	return result
}

// alwaysPasses looks for a proof where one is likely to help: loaded data alone never has one.
func (cn *counter) alwaysPasses(t test, result limit) bool {
	at := proof.AtEnd(t.block)
	if cn.X.IsPointer(t.Left) {
		return false
	}
	if result.why == loadedValue || result.why == callResult {
		return proof.CompareRanges(t.Pred, cn.RangeAt(t.Left, at), cn.RangeAt(t.Right, at)) == proof.True
	}
	return cn.Holds(t.Comparison, at)
}
