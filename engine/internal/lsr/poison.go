package lsr

import (
	"slices"

	"scevscript/engine/internal/expand"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// A formula is exact only if the atoms that cancel in it have values. Say one use is a + i and another, which runs
// only if x is valid, is x + i. Serving the first as (a - x) + (x + i) would make it poison whenever x is. So an atom
// that a use borrows is frozen, unless it is known to be defined. Any fixed value cancels as well as the true one, and
// the uses that own the atom were poison without it.

// markDefined finds the atoms that the first iteration is certain to access memory through or to branch on.
func (l *loop) markDefined() {
	for _, u := range l.uses {
		switch {
		case u.kind == AddressUse && l.certain(u.block):
			if user := u.sites[0].User; l.f.BlockOf(user) == u.block && l.f.Op(user) != ir.OpCall && u.sites[0].access.Size > 0 {
				l.define(u.start)
			}
		case u.kind == ExitUse && l.certain(u.block):
			l.define(u.start)
			l.define(u.test.distance)
			l.define(u.test.count)
		}
	}
}

// certain reports whether entering the loop means running all of b.
func (l *loop) certain(b ir.Block) bool {
	return l.sealed && l.everyIteration(b) &&
		!slices.ContainsFunc(l.g.Exits(l.id), func(e flow.Edge) bool { return !l.g.Dominates(b, e.From) })
}

func (l *loop) define(f form) {
	for _, t := range l.terms(f) {
		if a := &l.atoms[t.atom]; !a.defined {
			a.defined = true
			l.define(a.source)
		}
	}
}

// isDefined reports whether an atom is neither undef nor poison when the loop is entered.
func (l *loop) isDefined(id atomID) bool {
	a := &l.atoms[id]
	switch {
	case a.defined:
	case a.value != 0:
		a.defined = l.expander.NotPoison(a.value, l.f.Terminator(l.preheader))
	case a.sourceBits != 0:
		a.defined = a.source.valid() && !slices.ContainsFunc(l.terms(a.source), func(t term) bool { return !l.isDefined(t.atom) })
	}
	return a.defined
}

// owns reports whether a use is poison from the first iteration on if the atom is.
func (l *loop) owns(u *use, id atomID) bool {
	if l.mentions(u.start, id) || l.mentions(u.test.distance, id) || l.mentions(u.test.count, id) {
		return true
	}
	a := &l.atoms[id] // an extension that was made for this use is poison only if its source is
	return a.value == 0 && a.sourceBits != 0 && a.source.valid() &&
		!slices.ContainsFunc(l.terms(a.source), func(t term) bool { return !l.owns(u, t.atom) })
}

// freezeBorrowed freezes the atoms that a formula brings into a use. A step is borrowed only after the increment:
// before it, the variable and the use both take their first step in the second iteration.
func (l *loop) freezeBorrowed(u *use, f *formula) {
	borrowed := [3]form{f.register}
	if f.kind == fromVariable {
		c := &l.candidates[f.candidate]
		if borrowed[1] = c.start; f.post || u.isTest() || u.bits < c.bits {
			borrowed[2] = c.step
		}
	}
	for _, form := range borrowed {
		for _, t := range l.terms(form) {
			if !l.atoms[t.atom].frozen && !l.owns(u, t.atom) && !l.isDefined(t.atom) {
				l.freeze(&l.atoms[t.atom])
			}
		}
	}
}

func (l *loop) freeze(a *atom) {
	f, g := l.f, l.g
	v := l.expander.Expand(expand.Request{Expr: a.expr, Before: f.Terminator(l.preheader), Mode: expand.LSR})
	if v == 0 {
		return // the rewrite fails on it too
	}
	b := l.preheader
	for outer := g.LoopOf(b); !g.InLoop(outer, f.BlockOf(v)) && g.Preheader(outer) != 0; outer = g.LoopOf(b) {
		b = g.Preheader(outer)
	}
	a.expr, a.frozen = l.x.Unknown(f.Builder(f.AtEnd(b)).Freeze(v, f.Hint(v, "frozen"))), true
}

// thawVariables removes each freeze of an induction variable or of its increment, which would hide the recurrence. It
// freezes the start and the step instead and drops the increment's flags, after which the variable is never poison.
func thawVariables(f *ir.Func, g *flow.Graph) {
	for id := flow.Loop(1); int(id) <= g.NumLoops(); id++ {
		if preheader, latch := g.Preheader(id), g.Latch(id); preheader != 0 && latch != 0 {
			for phi := range f.Phis(g.Header(id)) {
				thaw(f, g, phi, preheader, latch)
			}
		}
	}
}

func thaw(f *ir.Func, g *flow.Graph, phi ir.Value, preheader, latch ir.Block) {
	unfrozen := func(v ir.Value) ir.Value {
		if f.Op(v) == ir.OpFreeze {
			return f.Arg(v, 0)
		}
		return v
	}
	id, increment := g.LoopOf(f.BlockOf(phi)), unfrozen(f.Incoming(phi, latch))
	if op := f.Op(increment); op != ir.OpAdd && op != ir.OpSub && op != ir.OpGEP || len(f.Args(increment)) != 2 {
		return
	}
	step := 1
	if f.Op(increment) == ir.OpAdd && unfrozen(f.Arg(increment, 1)) == phi {
		step = 0
	}
	if unfrozen(f.Arg(increment, 1-step)) != phi || g.InLoop(id, f.BlockOf(f.Arg(increment, step))) {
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
	freezeOperand := func(v ir.Value, i int) {
		if operand := f.Arg(v, i); f.Op(operand) != ir.OpConstInt && f.Op(operand) != ir.OpFreeze && !f.IsNoUndef(operand) {
			f.SetArg(v, i, f.Builder(f.AtEnd(preheader)).Freeze(operand, f.Hint(operand, "frozen")))
		}
	}
	freezeOperand(phi, slices.Index(f.Targets(phi), preheader))
	freezeOperand(increment, step)
	f.SetFlags(increment, 0)
	for _, v := range freezes {
		f.ReplaceUses(v, f.Arg(v, 0))
		f.Erase(v)
	}
}
