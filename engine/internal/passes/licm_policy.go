package passes

import (
	"slices"

	"scevscript/engine/internal/expand"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// A placer lets a policy decide where licm puts each instruction: in a preheader further out, where it is, or further in,
// as far as its users. This is the scheme of Click's global code motion (1995). A backward sweep finds the latest
// position of each instruction. The forward sweep then places operands before their users, and whatever an operand
// chooses, the latest position of its user is still legal.
//
// Sinking is safe for a pure instruction: its new position is dominated by the old one, so it has run on the same
// operands before, and is defined. A freeze stays, because each run of it may pick another value.
type placer struct {
	*expand.Expander
	f      *ir.Func
	g      *flow.Graph
	latest []ir.Value // by value: the instruction before which it is needed, if that lies in a deeper loop
	placed []bool     // by value
}

func newPlacer(x *expand.Expander) *placer {
	f, g := x.Analysis().F, x.Analysis().G
	p := &placer{x, f, g, make([]ir.Value, f.NumValues()), make([]bool, f.NumValues())}
	for _, b := range slices.Backward(g.Order()) {
		for v := f.Last(b); v != 0; v = f.Prev(v) {
			if op := f.Op(v); op != ir.OpFreeze && op != ir.OpCall && isPure(f, v) {
				p.latest[v] = p.findLatest(v)
			}
		}
	}
	return p
}

// findLatest returns the last position that dominates all users of v, if one loop that v is outside holds them all.
func (p *placer) findLatest(v ir.Value) (before ir.Value) {
	f, g, shared := p.f, p.g, flow.NoLoop
	for use := range f.Uses(v) {
		needed := use.User
		if f.Op(needed) == ir.OpPhi {
			needed = f.Last(f.UseBlock(use))
		} else if p.latest[needed] != 0 {
			needed = p.latest[needed]
		}
		switch b := f.BlockOf(needed); {
		case !g.Reachable(b):
			return 0
		case before == 0:
			before, shared = needed, g.LoopOf(b)
		default:
			before, shared = p.earlier(before, needed), g.CommonLoop(shared, g.LoopOf(b))
		}
	}
	home := g.LoopOf(f.BlockOf(v))
	if before == 0 || shared == home || !g.Contains(home, shared) {
		return 0
	}
	for l := g.LoopOf(f.BlockOf(before)); l != shared; l = g.LoopOf(f.BlockOf(before)) {
		before = f.Last(g.Idom(g.Header(l))) // an inner loop that only comes before the users
	}
	if f.Op(before).IsPad() || f.Op(before) == ir.OpCatchSwitch {
		return 0
	}
	return before
}

// earlier returns the last instruction that dominates both a and b, or is one of them.
func (p *placer) earlier(a, b ir.Value) ir.Value {
	f := p.f
	switch common := p.g.CommonDominator(f.BlockOf(a), f.BlockOf(b)); {
	case f.BlockOf(a) == common && (f.BlockOf(b) != common || f.Precedes(a, b)):
		return a
	case f.BlockOf(b) == common:
		return b
	default:
		return f.Last(common)
	}
}

// positions adds to the preheaders that v may be hoisted to its own position and those further in, as far as its
// operands are available there.
func (p *placer) positions(v ir.Value, hoisted []ir.Position) []ir.Position {
	f, g := p.f, p.g
	all := append(slices.Clip(hoisted), f.Before(v))
	if before := p.latest[v]; before != 0 {
		home, first := g.LoopOf(f.BlockOf(v)), len(all)
		all = append(all, f.Before(before))
		for l := g.LoopOf(f.BlockOf(before)); g.Parent(l) != home; l = g.Parent(l) {
			if g.Preheader(l) != 0 {
				all = append(all, f.Before(f.Last(g.Preheader(l))))
			}
		}
		slices.Reverse(all[first:])
	}
	return slices.DeleteFunc(all, func(at ir.Position) bool { return !p.fits(v, at) })
}

func (p *placer) fits(v ir.Value, at ir.Position) bool {
	return !slices.ContainsFunc(p.f.Args(v), func(operand ir.Value) bool { return !p.g.Available(p.f, operand, at) })
}

// place moves v to where the policy wants it. hoisted lists the positions outside its loop that are legal.
func (h *hoister) place(v ir.Value, hoisted []ir.Position) error {
	f, g, p := h.f, h.g, h.placer
	if p.placed[v] { // it was sunk to here
		return nil
	}
	p.placed[v] = true
	legal, choice := p.positions(v, hoisted), 0
	if len(legal) > 1 {
		var err error
		if choice, err = p.Choose(v, legal); err != nil {
			return err
		}
	}
	to, from, use := legal[choice], g.LoopOf(f.BlockOf(v)), g.LoopOf(legal[len(legal)-1].Block)
	switch into := g.LoopOf(to.Block); {
	case to.Before == v:
	case !g.Contains(from, into):
		if h.u.Allow(g.Header(from), "hoisted") {
			p.Move(v, to, use)
			h.noteHoisted(v, from)
		}
	case !p.fits(v, f.Before(v)) || h.u.Allow(g.Header(into), "sunk"): // it has no choice but to follow an operand
		p.Move(v, to, use)
		h.sunk[into]++
	}
	return nil
}
