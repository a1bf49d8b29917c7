package memory

import (
	"iter"
	"slices"
	"sort"

	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// An Event is something that every path to a read passes.
type Event struct {
	Kind  EventKind
	Value ir.Value  // of a Read or a Write
	Loop  flow.Loop // of a Header
}

// EventKind says what an Event is.
type EventKind uint8

// The kinds of event.
const (
	Read   EventKind = iota // a load or a call that leaves the location alone, and may read it
	Write                   // an instruction that may change the location
	Header                  // the top of a loop: what comes next lies before the loop, whose own writes are not examined
	Entry                   // the start of the function
)

// History looks back from just before an instruction, along its dominators, and yields the events that matter to a
// location. Between two events nothing changes the location. It ends early where paths join of which some may.
//
// These are the memory states of the function, found on demand: a state for each write and one for each join.
func (m *Function) History(loc Location, at ir.Value) iter.Seq[Event] {
	return func(yield func(Event) bool) {
		g, b, fuel := m.g, m.g.BlockOf(at), maxLookBack
		if !g.Reachable(b) {
			return
		}
		accesses, constant := m.inBlock(&m.accesses, b), m.isConstant(&loc)
		accesses = accesses[:sort.Search(len(accesses), func(i int) bool { return g.Position(accesses[i]) >= g.Position(at) })]
		for {
			for _, v := range slices.Backward(accesses) {
				switch fuel--; {
				case fuel < 0:
					return
				case m.storesBeside(v, &loc):
				case !constant && (m.f.Op(v) != ir.OpLoad || !IsPlain(m.f, v)) && m.affects(v, &loc, oneIteration, writes):
					if !yield(Event{Kind: Write, Value: v}) {
						return
					}
				case m.f.Op(v) != ir.OpStore && !yield(Event{Kind: Read, Value: v}):
					return
				}
			}
			if b == m.f.Entry() {
				yield(Event{Kind: Entry})
				return
			}
			if g.OnCycle(b) || g.IsHeader(b) && !yield(Event{Kind: Header, Loop: g.LoopOf(b)}) {
				return
			}
			if !constant && !m.quietSinceDominator(&loc, b, &fuel) {
				return
			}
			b, fuel = g.Idom(b), fuel-1
			accesses = m.inBlock(&m.accesses, b)
		}
	}
}

// storesBeside is a quick test for the commonest write that leaves a location alone: one to another field.
func (m *Function) storesBeside(v ir.Value, loc *Location) bool {
	if m.f.Op(v) != ir.OpStore || !IsPlain(m.f, v) {
		return false
	}
	at := m.addressOf(m.f.Arg(v, 1)).near
	return at.base == loc.near.base && !spanOf(m.f, m.f.Type(m.f.Arg(v, 0))).shifted(at.least, at.most).overlaps(loc.near.span)
}

// LastWrite returns the last instruction before another in its block that may write memory, or none.
func (m *Function) LastWrite(at ir.Value) ir.Value {
	all := m.inBlock(&m.writes, m.g.BlockOf(at))
	if i := sort.Search(len(all), func(i int) bool { return m.g.Position(all[i]) >= m.g.Position(at) }); i > 0 {
		return all[i-1]
	}
	return 0
}

// quietSinceDominator reports whether no path from b's dominator to b changes a location. It ignores b's own backedges.
func (m *Function) quietSinceDominator(loc *Location, b ir.Block, fuel *int) bool {
	g := m.g
	var buffer [16]ir.Block
	between := append(buffer[:0], b)
	for i := 0; i < len(between); i++ {
		for _, pred := range g.Preds(between[i]) {
			if pred == g.Idom(b) || i == 0 && g.Dominates(b, pred) || slices.Contains(between, pred) {
				continue
			}
			all := m.inBlock(&m.writes, pred)
			if *fuel -= 1 + len(all); *fuel < 0 || slices.ContainsFunc(all, func(w ir.Value) bool { return m.affects(w, loc, oneIteration, writes) }) {
				return false
			}
			between = append(between, pred)
		}
	}
	return true
}

// Unchanged reports whether a location holds the same just before the instruction to as it did just after the latest run
// of from, which must dominate it; or, if from is none, as when the function was entered.
func (m *Function) Unchanged(loc Location, from, to ir.Value) bool {
	if m.isConstant(&loc) {
		return true
	}
	g, fuel := m.g, maxLookBack
	for b := g.BlockOf(to); g.Reachable(b); b = g.Idom(b) {
		all := m.inBlock(&m.writes, b)
		if fuel -= 1 + len(all); fuel < 0 || slices.ContainsFunc(all, func(w ir.Value) bool {
			return g.Position(w) > g.Position(from) && g.Position(w) < g.Position(to) && m.affects(w, &loc, oneIteration, writes)
		}) {
			return false
		}
		if b == g.BlockOf(from) || b == m.f.Entry() {
			return b == g.BlockOf(from) || from == 0
		}
		if g.OnCycle(b) || g.IsHeader(b) && m.Written(loc, g.LoopOf(b)) || !m.quietSinceDominator(&loc, b, &fuel) {
			return false
		}
	}
	return false
}
