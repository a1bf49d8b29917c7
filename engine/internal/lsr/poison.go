package lsr

import (
	"slices"

	"scevscript/engine/internal/behaviour"
	"scevscript/engine/internal/expand"
)

// A formula is exact only if the atoms that cancel in it have values. Say one use is a + i and another, which runs
// only if x is valid, is x + i. Serving the first as (a - x) + (x + i) would make it poison whenever x is. So an atom
// that a use did not depend on is frozen, unless it is known to be defined. Any fixed value cancels as well as the true
// one, and the uses that did depend on the atom were poison without it.

// markDefined finds the atoms of the addresses and exit tests that the first iteration needs to be defined.
func (l *loop) markDefined() {
	for _, u := range l.uses {
		if (u.kind == AddressUse || u.kind == ExitUse) && l.a.B.Used(u.value) == behaviour.UsedAlways {
			l.define(u.start)
			l.define(u.test.distance)
			l.define(u.test.count)
		}
	}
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

// dependsOn reports whether a use is poison from the first iteration on if the atom is.
func (l *loop) dependsOn(u *use, id atomID) bool {
	if l.mentions(u.start, id) || l.mentions(u.test.distance, id) || l.mentions(u.test.count, id) {
		return true
	}
	a := &l.atoms[id] // an extension that was made for this use is poison only if its source is
	return a.value == 0 && a.sourceBits != 0 && a.source.valid() &&
		!slices.ContainsFunc(l.terms(a.source), func(t term) bool { return !l.dependsOn(u, t.atom) })
}

// freezeNewDependencies freezes the atoms that a formula brings into a use. A step is brought in only after the increment:
// before it, the variable and the use both take their first step in the second iteration.
func (l *loop) freezeNewDependencies(u *use, f *formula) {
	operands := [3]form{f.register}
	if f.kind == fromVariable {
		c := &l.candidates[f.candidate]
		if operands[1] = c.start; f.post || u.isTest() || u.bits < c.bits {
			operands[2] = c.step
		}
	}
	for _, form := range operands {
		for _, t := range l.terms(form) {
			if !l.atoms[t.atom].frozen && !l.dependsOn(u, t.atom) && !l.isDefined(t.atom) {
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
