package cost

import (
	"strings"

	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/poly"
	"scevscript/engine/internal/source"
)

// An operation is one use of a routine. C++ and Rust are read after inlining, so most of theirs are no longer calls.
type operation struct {
	*routine
	inlined source.Inlined // zero for a call
	args    []ir.Value     // none for each that is lost
	at      ir.Value       // before which its sizes are taken
}

// operationIn returns the outermost of some inlined calls that is a routine's. Its routine is nil if there is none.
func (b *body) operationIn(calls []source.Inlined, at ir.Value) operation {
	for _, call := range calls {
		if r := b.containerRoutine(call.Function); r != nil {
			return operation{r, call, b.terms.Source.Arguments(call), at}
		}
	}
	return operation{}
}

// operationOfLoop returns the operation that a loop is part of, and whether a loop around it is part of that too.
func (b *body) operationOfLoop(l flow.Loop) (op operation, nested bool) {
	g := b.scev.G
	op = b.operationIn(b.terms.Source.InlinedAroundLoop(l), b.f.Terminator(g.Idom(g.Header(l))))
	return op, op.routine != nil && b.isPartOf(g.Parent(l), op)
}

func (b *body) isPartOf(l flow.Loop, op operation) bool {
	return l != flow.NoLoop && b.operationIn(b.terms.Source.InlinedAroundLoop(l), 0).inlined == op.inlined
}

// operationOfCall returns the operation that a call is, or is part of, and whether it lies in one of its loops.
func (b *body) operationOfCall(s site) (op operation, nested bool) {
	if b.isLibrarys(s) {
		if op = b.operationIn(b.terms.Source.InlinedAround(s.call), s.call); op.routine != nil {
			return op, b.isPartOf(b.scev.G.LoopOfValue(s.call), op)
		}
	}
	args := b.f.CallArgs(s.call)
	if s.routine != nil && len(args) > 0 && hasResultSlot(b.f, s.call) {
		args = args[1:]
	}
	return operation{routine: s.routine, args: args, at: s.call}, false
}

// isLibrarys reports whether a call can do a container's work: not one of the user's own functions, nor the allocator.
func (b *body) isLibrarys(s site) bool {
	if len(s.targets) > 0 {
		return s.targets[0].Module.IsSystem(s.targets[0].Module.LocationOf(s.targets[0].Global.Subprogram))
	}
	return s.routine != nil || strings.HasPrefix(s.symbol, "_ZNSt") || strings.HasPrefix(s.symbol, "_ZNKSt")
}

// known bounds the backedges of a loop by what its operation is known to cost, all of which its outermost loop pays for.
// A plain scan is better judged by its own limit, if it has one.
func (b *body) known(l flow.Loop) (count poly.Poly, preferred, ok bool) {
	op, nested := b.operationOfLoop(l)
	switch {
	case op.routine == nil:
		return count, false, false
	case nested:
		return poly.Int(1), true, true
	}
	return b.priceOfOperation(op).Poly(), op.order != linear, true
}
