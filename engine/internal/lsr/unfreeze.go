package lsr

import (
	"slices"

	"scevscript/engine/internal/behaviour"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// unfreezeVariables removes each freeze of an induction variable or of its increment, which would hide the recurrence.
// It freezes the start and the step instead and drops the increment's flags, after which the variable is never poison.
func unfreezeVariables(f *ir.Func, g *flow.Graph) {
	for id := flow.Loop(1); int(id) <= g.NumLoops(); id++ {
		if g.Preheader(id) == 0 || g.Latch(id) == 0 {
			continue
		}
		for phi := range f.Phis(g.Header(id)) {
			if t := f.Type(phi); t.IsInt() || t.IsPointer() {
				unfreeze(f, g, id, phi)
			}
		}
	}
}

func unfreeze(f *ir.Func, g *flow.Graph, id flow.Loop, phi ir.Value) {
	increment := stripFreeze(f, f.Incoming(phi, g.Latch(id)))
	if !f.IsInstr(increment) || f.Op(increment) == ir.OpOr { // which is no addition without its flag
		return
	}
	var freezes []ir.Value
	for _, v := range [...]ir.Value{phi, increment} {
		for operand := range f.Uses(v) {
			if f.Op(operand.User) == ir.OpFreeze {
				freezes = append(freezes, operand.User)
			}
		}
	}
	if len(freezes) == 0 {
		return
	}
	invariant := func(v ir.Value) bool { return !g.InLoop(id, f.BlockOf(v)) }
	if move, ok := behaviour.MoveOf(f, increment, invariant); !ok || stripFreeze(f, move.From) != phi {
		return
	}
	freezeOperand := func(v ir.Value, i int) {
		if operand := f.Arg(v, i); invariant(operand) && !behaviour.NeverPoison(f, operand) {
			f.SetArg(v, i, f.Builder(f.AtEnd(g.Preheader(id))).Freeze(operand, f.Hint(operand, "frozen")))
		}
	}
	freezeOperand(phi, slices.Index(f.Targets(phi), g.Preheader(id)))
	for i := range f.Args(increment) {
		freezeOperand(increment, i)
	}
	f.SetFlags(increment, 0)
	for _, v := range freezes {
		f.ReplaceUses(v, f.Arg(v, 0))
		f.Erase(v)
	}
}

func stripFreeze(f *ir.Func, v ir.Value) ir.Value {
	if f.Op(v) == ir.OpFreeze {
		return f.Arg(v, 0)
	}
	return v
}
