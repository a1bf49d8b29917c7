package cost

import (
	"slices"

	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/poly"
)

// drained bounds the backedges of a loop that takes an element out of one container in each iteration, and puts none in:
//
//	while (!v.empty()) v.erase(v.begin());
//
// To take one from an empty container is undefined, or panics. So the size bounds the loop, although the IR does not show it:
// for all that it says, moving the elements may overwrite the container's own pointers.
func (b *body) drained(l flow.Loop) (poly.Poly, bool) {
	if own, _ := b.operationOfLoop(l); own.routine != nil {
		return poly.Poly{}, false
	}
	// Only an instruction with an effect shows that its operation runs. Any other may have been hoisted out of a branch.
	for _, v := range b.scev.M.Accesses(l) {
		if !b.f.Effects(v).Any(ir.Writes) || b.scev.G.LoopOfValue(v) != l || !b.scev.B.EveryIteration(b.f.BlockOf(v), l) {
			continue
		}
		op := b.removalAt(v)
		container := b.argumentOf(op, 0)
		if container == 0 || !b.f.Type(container).IsPointer() || !b.scev.M.Invariant(container, l) {
			continue
		}
		if !slices.ContainsFunc(b.scev.M.Writers(b.scev.M.Around(container), l), func(w ir.Value) bool { return b.removalAt(w).routine == nil }) {
			return b.peakOf(op.shrinks, container, v), true
		}
	}
	return poly.Poly{}, false
}

// removalAt returns the operation that an instruction is or is part of, if that takes one element from its first argument.
func (b *body) removalAt(v ir.Value) operation {
	op := b.operationIn(b.terms.Source.InlinedAround(v), v)
	if op.routine == nil && b.f.Op(v).IsCall() {
		op, _ = b.operationOfCall(b.siteOf(b.f, v))
	}
	if op.routine == nil || op.shrinks == "" {
		return operation{}
	}
	return op
}
