package behaviour

import (
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// Use says when a value is certain to reach a use for which poison is undefined.
type Use uint8

// The kinds of use. The zero Use promises nothing.
const (
	UsedIfContinuing Use = 1 + iota // in every iteration of its loop that takes a backedge
	UsedAlways                      // in every iteration that starts
)

// Used returns when v being poison would be undefined.
func (b *Loops) Used(v ir.Value) Use {
	if b.loop(b.g.LoopOfValue(v)); int(v) >= len(b.uses) {
		return 0
	}
	return b.uses[v]
}

// markUses walks a block backwards, from the uses for which poison is undefined to the values whose poison would reach
// them.
func (b *Loops) markUses(l flow.Loop, block ir.Block) {
	if !b.EveryIteration(block, l) {
		return
	}
	f, g := b.f, b.g
	b.uses = append(b.uses, make([]Use, f.NumValues()-len(b.uses))...)
	mark := func(v ir.Value, kind Use) {
		if g.LoopOfValue(v) == l {
			b.uses[v] = max(b.uses[v], kind)
		}
	}
	if cond, yes, no := f.CondBr(f.Last(block)); cond != 0 && g.InLoop(l, yes) != g.InLoop(l, no) {
		// Staying needs every conjunct, even one that a select would skip on the way out.
		b.Conjuncts(cond, g.InLoop(l, yes), l, func(part ir.Value, _ bool) { mark(part, UsedIfContinuing) })
	}
	certain := g.Position(b.loops[l].certain)
	for v := f.Last(block); v != 0; v = f.Prev(v) {
		kind := UsedIfContinuing
		if g.Position(v) == 0 {
			continue
		} else if g.Position(v) <= certain {
			kind = UsedAlways
		}
		for i, operand := range f.Args(v) {
			if NeedsDefined(f, v, i) {
				mark(operand, kind)
			} else if used := b.uses[v]; used != 0 && PassesPoison(f, v, i) {
				mark(operand, used)
			}
		}
	}
}
