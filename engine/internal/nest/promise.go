package nest

import (
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/poly"
)

// promises returns what the flags behind b's comparison add to the context, such
// as that n - 1 does not wrap. They hold once b has branched, since a branch on
// poison is undefined.
func (n *Analysis) promises(b ir.Block, context poly.Facts) poly.Facts {
	test, _, _ := n.f.CondBr(n.f.Terminator(b))
	if test == 0 || n.f.Op(test) != ir.OpICmp || len(context) >= maxGuards {
		return nil
	}
	lift := n.lifter(n.f.Terminator(b), context)
	if lift.countsOnly = true; lift.current(test) {
		for _, operand := range n.f.Args(test) {
			lift.byFlags(operand, n.f.Pred(test).IsSigned())
		}
	}
	return lift.promised.Filter(func(c poly.Constraint) bool { return !context.Implies(c) })
}

// firstPromises returns those of l's header in its first iteration. They hold
// on entry, if nothing can keep the header from reaching its branch.
func (n *Analysis) firstPromises(l flow.Loop, context poly.Facts) poly.Facts {
	if !n.scev.B.Certain(n.f.Terminator(n.g.Header(l))) {
		return nil
	}
	first := poly.Equal(n.iteration(l).Poly(), poly.Poly{})
	promised := n.promises(n.g.Header(l), context.With(first...)).Substitute(n.iteration(l), poly.Poly{})
	return promised.Without(n.data(promised.AppendVariables(nil), l)...)
}
