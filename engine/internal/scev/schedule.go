package scev

import (
	"context"
	"slices"

	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// The schedule visits blocks in order. A loop is counted on entry, while its inner loops are still opaque, so that they
// can use what is known of it. If it needed their results it is tried again on leaving, and if that helped, the whole nest
// is swept once more. Each fact is true when it is published, so the fixed number of rounds costs only precision.

type loopState uint8

const (
	unvisited loopState = iota
	active
	finished
)

type loopInfo struct {
	behaviour
	state      loopState
	phis       []headerPhi // a part of Analysis.phis
	changed    uint32      // the clock when something was last published about it
	generation uint32      // counts how often its values were forgotten, from 1
	firstValue int         // where its values begin in Analysis.mapped
	waited     bool        // it asked for the result of an inner loop too early
	blocked    bool        // an extension of one of its recurrences did not fold
	solution
}

func (a *Analysis) countAll(ctx context.Context) error {
	a.inspectLoops()
	a.loops[flow.NoLoop] = loopInfo{state: active, generation: 1}
	walked := 0
	for _, l := range a.G.Children(flow.NoLoop) {
		header := a.G.Index(a.G.Header(l))
		for _, b := range a.G.Order()[walked:header] {
			a.publishIfNeeded(b)
		}
		walked = header + len(a.G.Blocks(l))
		again, err := a.sweep(ctx, l)
		if again && err == nil {
			a.restart(l)
			_, err = a.sweep(ctx, l)
		}
		if err != nil {
			return err
		}
		a.mapped = a.mapped[:0]
	}
	return nil
}

// publishIfNeeded leaves to Complete the guards that dominate no exit and no backedge, which counts seldom need.
func (a *Analysis) publishIfNeeded(b ir.Block) {
	if a.blocks[a.G.Index(b)].needed {
		a.publishGuards(b)
	}
}

// sweep analyses a nest, and reports whether another sweep could use something that was found late.
func (a *Analysis) sweep(ctx context.Context, nest flow.Loop) (again bool, err error) {
	for _, b := range a.G.Blocks(nest) {
		for !a.G.InLoop(a.current, b) {
			again = a.leave() || again
		}
		if a.G.IsHeader(b) {
			if err := ctx.Err(); err != nil {
				return false, err
			}
			a.enter(a.G.LoopOf(b))
		}
		a.publishIfNeeded(b)
	}
	for a.current != flow.NoLoop {
		again = a.leave() || again
	}
	return again, nil
}

func (a *Analysis) enter(l flow.Loop) {
	a.current = l
	info := &a.loops[l]
	info.state, info.firstValue, info.waited, info.blocked = active, len(a.mapped), false, false
	info.generation++
	a.publishEdge(a.G.Entering(l), a.G.Header(l))
	a.startPhis(l)
	a.solve(l)
	if a.retriesWrapping(l) || info.blocked {
		a.forget(l)
		a.solve(l)
	}
	if info.waited {
		a.forget(l)
	}
}

// retriesWrapping reports whether l lacks a count because a counter may wrap, which the loop's accesses may yet rule out:
// by the bound that they gave, or by what they need of their indices.
func (a *Analysis) retriesWrapping(l flow.Loop) bool {
	count := &a.loops[l].count
	return slices.ContainsFunc(count.Exits, func(exit Exit) bool { return exit.Why == mayWrap }) && (a.publishIndexSigns(l) || count.Bounded)
}

// leave finishes the current loop, and reports whether its inner loops' results taught something new about it.
func (a *Analysis) leave() (learned bool) {
	l := a.current
	info := &a.loops[l]
	if info.waited {
		solved := a.solvePhis(l)
		before := info.strict
		a.solve(l)
		learned = solved || before.Max != info.strict.Max
	}
	info.state, a.current = finished, a.G.Parent(l)
	return learned
}

// solve finds l's recurrences, then the facts that hold whenever it goes round, then its counts.
func (a *Analysis) solve(l flow.Loop) {
	a.solvePhis(l)
	a.publishPhiFlags(l)
	for b := range a.G.OwnBlocks(l) {
		if a.G.Dominates(b, a.loops[l].tail) {
			a.publishGuards(b)
		}
	}
	for _, latch := range a.G.Latches(l) {
		a.publishEdge(latch, a.G.Header(l))
	}
	a.changed(l)
	a.boundPhis(l)
	a.carryTest(l)
	a.countLoop(l)
	a.changed(l)
}

// forget unmaps the values of l's own blocks, so that they are mapped again with what is known now.
func (a *Analysis) forget(l flow.Loop) {
	a.unmap(l, func(v ir.Value) bool { return a.G.LoopOfValue(v) == l })
	a.loops[l].generation++
	a.changed(l)
}

// restart prepares a nest for its second sweep. Counts and facts stay, since they are still true.
func (a *Analysis) restart(nest flow.Loop) {
	a.unmap(nest, func(v ir.Value) bool { return a.G.Contains(nest, a.G.LoopOfValue(v)) })
	for l := nest; int(l) < len(a.loops) && a.G.Contains(nest, l); l++ {
		a.loops[l].state = unvisited
		a.changed(l)
	}
}

func (a *Analysis) unmap(since flow.Loop, drop func(ir.Value) bool) {
	first := a.loops[since].firstValue
	kept := slices.DeleteFunc(a.mapped[first:], func(v ir.Value) bool {
		if !drop(v) {
			return false
		}
		a.values[v].expr = 0
		return true
	})
	a.mapped = a.mapped[:first+len(kept)]
}

// Complete runs the second part of the schedule, which maps every value. A pass calls it before its first edit.
func (a *Analysis) Complete() {
	if a.complete {
		return
	}
	a.complete = true
	for i, b := range a.G.Order() {
		if !a.blocks[i].needed {
			a.publishGuards(b)
		}
		for v := a.F.First(b); v != 0; v = a.F.Next(v) {
			if a.bits(v) != 0 {
				a.value(v)
				a.publishValueFlags(v)
			}
		}
	}
	for l := range a.loops {
		a.changed(flow.Loop(l))
	}
	a.mapped, a.frozen = nil, true
}
