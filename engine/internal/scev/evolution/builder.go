package evolution

import (
	"slices"

	"scevscript/engine/internal/behaviour"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/scev/proof"
)

// A Builder is the right to work on an Evolution. Its methods are the steps of the schedule.
type Builder struct{ *Evolution }

// New returns the evolution of a function in which nothing has been mapped yet. It publishes to facts.
func New(facts proof.Publisher) Builder {
	f, g := facts.F, facts.G
	ev := &Evolution{
		Base: facts.Base, facts: facts,
		values: make([]valueInfo, f.NumValues()), blocks: make([]blockInfo, len(g.Order())), loops: make([]loopInfo, g.NumLoops()+1),
	}
	ev.loops[flow.NoLoop] = loopInfo{state: active, generation: 1}
	phis := 0
	for l := flow.Loop(1); int(l) <= g.NumLoops(); l++ {
		for i, edge := range slices.Backward(g.Exits(l)) {
			if g.LoopOf(edge.From) == l {
				ev.blocks[g.Index(edge.From)].exit = uint32(i + 1)
			}
		}
		for range f.Phis(g.Header(l)) {
			phis++
		}
	}
	ev.spare = make([]Phi, 0, phis)
	return Builder{ev}
}

// Current returns the loop that has been entered last and not yet left.
func (ev Builder) Current() flow.Loop { return ev.current }

// Enter begins l: it publishes what entering it shows, and finds its phis' first values.
func (ev Builder) Enter(l flow.Loop) {
	ev.current = l
	info := &ev.loops[l]
	info.state, info.firstValue, info.waited = active, len(ev.mapped), false
	info.generation++
	ev.publishEdge(ev.G.Entering(l), ev.G.Header(l))
	ev.startPhis(l)
}

// Leave finishes the current loop, whose exit values may be used from now on.
func (ev Builder) Leave() {
	ev.loops[ev.current].state, ev.current = finished, ev.G.Parent(ev.current)
}

// Waited reports whether l has asked for the result of an inner loop before that was reached.
func (ev Builder) Waited(l flow.Loop) bool { return ev.loops[l].waited }

// Solve finds l's recurrences, then publishes the facts that hold whenever it goes round. It reports whether it found a
// new recurrence.
func (ev Builder) Solve(l flow.Loop) (found bool) {
	found = ev.solvePhis(l)
	ev.publishPhiFlags(l)
	for b := range ev.G.OwnBlocks(l) {
		if ev.B.EveryIteration(b, l) {
			ev.publishGuards(b)
		}
	}
	for _, latch := range ev.G.Latches(l) {
		ev.publishEdge(latch, ev.G.Header(l))
	}
	ev.facts.Changed(l)
	ev.boundPhis(l)
	ev.carryTest(l)
	return found
}

// SetCounts supplies l's count, and for each exit that of the runs which leave that way. Any may be None.
func (ev Builder) SetCounts(l flow.Loop, exact expr.Expr, ifTaken []expr.Expr) {
	ev.loops[l].exact, ev.loops[l].ifTaken = exact, ifTaken
}

// PublishGuards publishes what holds in b because of the one edge that leads there, and because of its assumes.
func (ev Builder) PublishGuards(b ir.Block) { ev.publishGuards(b) }

// Reach says that the schedule is done with the blocks before an index in the graph's order, and with no others.
func (ev Builder) Reach(index int) { ev.settled, ev.inOrder = index, min(ev.inOrder, index) }

// MapAll maps every value of the blocks that the schedule is done with.
func (ev Builder) MapAll() { ev.mapBlocksBefore(ev.settled) }

// MapBlock maps every value of b.
func (ev Builder) MapBlock(b ir.Block) { ev.mapUntil(b, 0) }

// MapPublishing maps the values of b that publish something about others: a phi what its edges show, a value that cannot
// be poison its flags, and one that leaves its loop the range of its stand-in. The rest map to the same expression whenever
// they are asked for, once their nest is closed.
func (ev Builder) MapPublishing(b ir.Block) {
	l := ev.G.LoopOf(b)
	for v := ev.F.First(b); v != 0; v = ev.F.Next(v) {
		if ev.Width(v) != 0 && (ev.F.Op(v) == ir.OpPhi || l != flow.NoLoop && (ev.B.Used(v) == behaviour.UsedAlways || ev.leaves(v, l))) {
			ev.Of(v)
			ev.publishValueFlags(v)
		}
	}
}

// MapRecurrences maps the values of b that are computed from recurrences, and publishes their flags.
func (ev Builder) MapRecurrences(b ir.Block) {
	for v := ev.F.First(b); v != 0; v = ev.F.Next(v) {
		if ev.Width(v) != 0 && (ev.values[v].expr != expr.None || ev.values[v].phi != 0 || ev.F.Op(v) != ir.OpLoad && ev.readsRecurrence(v)) {
			ev.Of(v)
			ev.publishValueFlags(v)
		}
	}
}

func (ev *Evolution) readsRecurrence(v ir.Value) bool {
	return slices.ContainsFunc(ev.F.Args(v), func(operand ir.Value) bool {
		return ev.X.Innermost(ev.values[operand].expr) != flow.NoLoop || ev.F.Op(v) == ir.OpExtractValue
	})
}

// BranchesOnRecurrence reports whether the one edge into b tests something that has been mapped to a recurrence.
func (ev Builder) BranchesOnRecurrence(b ir.Block) bool {
	preds := ev.G.Preds(b)
	return len(preds) == 1 && ev.readsRecurrence(ev.F.Last(preds[0]))
}

// SkipCases turns reasoning by cases off.
func (ev Builder) SkipCases() { ev.caseless = true }

// Freeze makes a leaf of every instruction that has not been mapped.
func (ev Builder) Freeze() { ev.frozen = true }

// Forget unmaps the values of l's own blocks, so that they are mapped again with what is known now.
func (ev Builder) Forget(l flow.Loop) { ev.forget(l) }

// Open begins the work on an outermost loop.
func (ev Builder) Open(nest flow.Loop) { ev.open = nest }

// Close ends the work on the open nest. Code that is mapped later may come to see one of its values as a leaf, and may
// publish nothing about it, so those that leave their loops are given their ranges now.
func (ev Builder) Close() {
	nest := ev.open
	for _, b := range ev.G.Blocks(nest) {
		for v, l := ev.F.First(b), ev.G.LoopOf(b); v != 0; v = ev.F.Next(v) {
			if e := ev.values[v].expr; e != expr.None && ev.X.Value(e) != v && !ev.X.DefinedBefore(e, nest) && ev.leaves(v, l) {
				ev.standIn(v, e)
			}
		}
	}
	for l := nest; l <= ev.G.LastInside(nest); l++ {
		ev.facts.Changed(l)
	}
	ev.open, ev.mapped = flow.NoLoop, ev.mapped[:0]
}

func (ev *Evolution) leaves(v ir.Value, l flow.Loop) bool {
	for use := range ev.F.Uses(v) {
		if !ev.G.InLoop(l, ev.G.BlockOf(use.User)) {
			return true
		}
	}
	return false
}

// Retract unmaps the blocks that the schedule did last, and the instructions that edits have touched.
func (ev Builder) Retract(blocks []ir.Block, touched []ir.Value) {
	ev.values = append(ev.values, make([]valueInfo, ev.F.NumValues()-len(ev.values))...)
	for _, v := range touched {
		ev.values[v] = valueInfo{}
	}
	for _, b := range blocks {
		ev.blocks[ev.G.Index(b)].guarded = 0
		if l := ev.G.LoopOf(b); ev.G.IsHeader(b) {
			ev.loops[l] = loopInfo{}
			ev.facts.PublishLimit(l, proof.Limit{})
		}
		for v := range ev.F.Instrs(b) {
			ev.values[v] = valueInfo{}
		}
	}
}

func (ev *Evolution) forget(l flow.Loop) {
	ev.unmap(l, func(v ir.Value) bool { return ev.G.LoopOfValue(v) == l })
	ev.loops[l].generation++
	ev.facts.Changed(l)
}

// Restart prepares a nest for its second sweep. Counts and facts stay, since they are still true.
func (ev Builder) Restart(nest flow.Loop) {
	ev.unmap(nest, func(v ir.Value) bool { return ev.G.Contains(nest, ev.G.LoopOfValue(v)) })
	for l := nest; int(l) < len(ev.loops) && ev.G.Contains(nest, l); l++ {
		ev.loops[l].state = unvisited
		ev.facts.Changed(l)
	}
}

func (ev *Evolution) unmap(since flow.Loop, drop func(ir.Value) bool) {
	first := ev.loops[since].firstValue
	kept := slices.DeleteFunc(ev.mapped[first:], func(v ir.Value) bool {
		if !drop(v) {
			return false
		}
		ev.values[v].expr = 0
		return true
	})
	ev.mapped = ev.mapped[:first+len(kept)]
}
