package terms

import (
	"slices"
	"strings"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/nest"
	"scevscript/engine/internal/poly"
	"scevscript/engine/internal/scev"
	"scevscript/engine/internal/source"
)

// The IR cannot say how long a chain of pointers is. But C++ promises that size() steps lead from the begin() of a
// list, a map or a set to its end(), as long as nobody changes the container.

// A walk is a loop that goes through such a container from its beginning, a node in each iteration.
type walk struct {
	exit      flow.Edge // the one that is taken at the end and nowhere else, if any
	container string
	size      poly.Sum
	exact     bool     // the body begins once for each node; otherwise at most that often
	writer    ir.Value // an instruction that may change the container, in which case neither is known
}

func (a *Analysis) walkOf(l flow.Loop) (w walk, found bool) {
	if !a.Source.HasNames() || !a.Source.IsCPlusPlus() || a.scev.Count(l).Exact != expr.None {
		return w, false
	}
	f, st, exits := a.scev.F, a.Source.Statement(l), a.scev.Count(l).Exits
	for _, exit := range exits {
		// A rotated loop tests the next node, and its guard the first.
		rotated := st.Test == 0 && len(st.Guards) > 0
		cond, yes, _ := f.CondBr(f.Terminator(exit.From))
		if cond == 0 || st.Inexact || !rotated && exit.From != st.Test || !a.scev.B.EveryIteration(exit.From, l) {
			continue
		}
		end, tests := ir.Value(0), 0
		a.scev.B.Conjuncts(cond, yes != exit.To, l, func(test ir.Value, stays bool) {
			if tests++; f.Op(test) != ir.OpICmp || !f.Pred(test).IsEquality() || (f.Pred(test) == ir.NE) != stays || !f.Type(f.Arg(test, 0)).IsPointer() {
				return
			}
			for i := 0; i < 2 && !found; i++ {
				end = f.Arg(test, 1-i)
				w, found = a.namer(a.Source.Entering(l), l).walkBy(f.Arg(test, i), end, rotated)
			}
		})
		if found {
			if tests == 1 {
				w.exit = exit.Edge
			}
			other := func(e scev.Exit) bool { return e.Edge != w.exit && !e.Never && !a.aborts(e.Edge, l) }
			w.exact = !slices.ContainsFunc(exits, other) && a.guardsOnlyEmpty(st, end)
			return w, true
		}
	}
	return w, false
}

// guardsOnlyEmpty reports whether all that can keep a walk from being entered is a comparison with its end.
func (a *Analysis) guardsOnlyEmpty(st *source.Statement, end ir.Value) bool {
	f := a.scev.F
	return !slices.ContainsFunc(st.Guards, func(guard source.Branch) bool {
		cond, _, _ := f.CondBr(guard.At)
		return len(st.Guards) > 1 || f.Op(cond) != ir.OpICmp ||
			!slices.ContainsFunc(f.Args(cond), func(v ir.Value) bool { return a.scev.Of(v) == a.scev.Of(end) })
	})
}

// walkBy returns the walk that ends when a cursor equals end. The cursor is the current node, or if ahead the next.
func (n *namer) walkBy(cursor, end ir.Value, ahead bool) (w walk, ok bool) {
	f, x, phi := n.f, n.x, cursor
	if f.Op(cursor) != ir.OpPhi && f.IsInstr(cursor) && len(f.Args(cursor)) > 0 {
		phi = f.Arg(cursor, 0)
	}
	if f.Op(phi) != ir.OpPhi || f.BlockOf(phi) != n.scev.G.Header(n.loop) {
		return w, false
	}
	first, next := n.scev.B.SoleInput(phi, n.loop, false), n.scev.B.SoleInput(phi, n.loop, true)
	if first == 0 || !f.IsInstr(next) || len(f.Args(next)) == 0 || f.Arg(next, 0) != phi {
		return w, false
	}
	var head source.Phrase
	address := first
	switch {
	case !ahead && cursor == next && f.Op(next) == ir.OpLoad: // the phi is where the current node is read from
		head, ok = n.spellPlace(n.evolution(address), f.Type(next))
	case f.Op(first) == ir.OpLoad && (ahead && cursor == next || !ahead && cursor == phi):
		head, ok = n.spellLeaf(x.Unknown(first))
		address = f.Arg(first, 0)
	}
	if !ok || head.Links() == nil || !n.follows(head.Links(), address, next, end) {
		return w, false
	}
	// Whatever relinks nodes stores pointers, and writes the container's own fields too.
	for _, writer := range n.scev.M.Writers(n.scev.M.Around(address), n.loop) {
		if _, t := f.Access(writer); f.Op(writer) != ir.OpStore || !t.IsInt() && !t.IsFloat() {
			w.writer = writer
			break
		}
	}
	symbol := nest.Symbol{Bits: x.Bits(x.Unknown(first))}
	w.container, symbol.Term = head.Container()
	w.size = poly.Sum{{Value: poly.Variable(termRank, poly.Between(apint.Domain(symbol.Bits-1, false)), symbol).Poly()}}
	return w, true
}

// follows reports whether next is the step, and end the end, of the container whose head lies at an address.
func (n *namer) follows(links *source.Links, head, next, end ir.Value) bool {
	f, x := n.f, n.x
	if callee := f.CalledFunc(next); links.Step == "" && f.Op(next) != ir.OpLoad || links.Step != "" && (callee == nil || !strings.Contains(callee.Name, links.Step)) {
		return false
	}
	if links.EndsInNull {
		return f.Op(end) == ir.OpNull
	}
	bits := x.Bits(n.evolution(head))
	return n.evolution(head) == x.Add(n.evolution(end), x.Int(links.EndBefore*int64(bits/8), bits))
}
