package scev

import (
	"context"
	"slices"

	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/scev/count"
	"scevscript/engine/internal/scev/proof"
)

// The schedule visits blocks in order. A loop is counted on entry, while its inner loops are still opaque, so that they
// can use what is known of it. If it needed their results it is tried again on leaving, and if that helped, the whole nest
// is swept once more. Each fact is true when it is published, so the fixed number of rounds costs only precision.

// reach runs the schedule until it has passed an index in the graph's order.
func (a *Analysis) reach(index int) {
	if index >= a.done && a.done < len(a.blocks) {
		_ = a.runThrough(context.Background(), index) // only cancelling can fail
	}
}

func (a *Analysis) runThrough(ctx context.Context, index int) error {
	if a.F.Checkpoint() != a.state {
		panic("scev: the function was edited, and its analysis neither revised nor complete")
	}
	for a.done <= index && a.done < len(a.blocks) {
		b := a.G.Order()[a.done]
		a.blocks[a.done].mark, a.blocks[a.done].expressions = a.facts.Mark(), int32(a.X.Len())
		if nest := a.G.LoopOf(b); nest == flow.NoLoop {
			a.publishRest(b)
			a.done++
		} else if err := a.analyseNest(ctx, nest); err != nil {
			return err
		} else {
			a.done += len(a.G.Blocks(nest))
		}
		a.values.Reach(a.done)
	}
	return nil
}

// analyseNest counts the loops of a nest, publishes what no count needed, and then tries the costly rules once on
// each loop that is left.
func (a *Analysis) analyseNest(ctx context.Context, nest flow.Loop) error {
	for l := nest; l <= a.G.LastInside(nest); l++ {
		a.need(a.B.Tail(l), nest)
		for _, edge := range a.G.Exits(l) {
			a.need(edge.From, nest)
		}
	}
	a.values.Open(nest)
	again, err := a.sweep(ctx, nest)
	if again && err == nil && !a.options.PlainExits {
		a.values.Restart(nest)
		a.resweeps = true
		_, err = a.sweep(ctx, nest)
		a.resweeps = false
	}
	if err != nil {
		return err
	}
	for _, b := range a.G.Blocks(nest) {
		a.publishRest(b)
	}
	for l := nest; l <= a.G.LastInside(nest) && !a.options.ForPass; l++ {
		if a.solutions[l].Count.Exact == expr.None {
			a.adopt(l, count.Rank(a.values.Evolution, l, &a.solutions[l]))
		}
		if s := &a.solutions[l]; count.Suppose(a.values.Evolution, l, s) {
			a.publishCounts(l)
		}
	}
	a.values.Close()
	return nil
}

// publishRest publishes what no count has needed of a block. Its other values publish nothing but their own ranges, so
// they can wait for a question. A pass cannot ask later, but needs only the recurrences and what leads into a loop.
func (a *Analysis) publishRest(b ir.Block) {
	inLoop, state := a.G.LoopOf(b) != flow.NoLoop, a.blocks[a.G.Index(b)]
	if (!inLoop || !state.needed) && (!a.options.ForPass || state.leadsIn || a.values.BranchesOnRecurrence(b)) {
		a.values.PublishGuards(b)
	}
	switch {
	case !a.options.ForPass:
		a.values.MapPublishing(b)
	case state.leadsIn && !a.options.PlainExits && slices.ContainsFunc(a.G.Succs(b), a.G.IsHeader):
		a.values.MapBlock(b)
		fallthrough
	default:
		a.values.MapRecurrences(b)
	}
}

func (a *Analysis) need(b ir.Block, nest flow.Loop) {
	for ; a.G.InLoop(nest, b) && !a.blocks[a.G.Index(b)].needed; b = a.G.Idom(b) {
		a.blocks[a.G.Index(b)].needed = true
	}
}

// sweep analyses a nest, and reports whether another sweep could use something that was found late.
func (a *Analysis) sweep(ctx context.Context, nest flow.Loop) (again bool, err error) {
	for _, b := range a.G.Blocks(nest) {
		for !a.G.InLoop(a.values.Current(), b) {
			again = a.leave() || again
		}
		if a.G.IsHeader(b) {
			if err := ctx.Err(); err != nil {
				return false, err
			}
			a.enter(a.G.LoopOf(b))
		}
		if a.blocks[a.G.Index(b)].needed { // counts seldom need the other guards
			a.values.PublishGuards(b)
		}
	}
	for a.values.Current() != flow.NoLoop {
		again = a.leave() || again
	}
	return again, nil
}

func (a *Analysis) enter(l flow.Loop) {
	a.facts.TakeUnfolded(l)
	a.values.Enter(l)
	a.solve(l)
	if a.retriesWrapping(l) || a.facts.TakeUnfolded(l) {
		a.values.Forget(l)
		a.solve(l)
	}
	if a.values.Waited(l) {
		a.values.Forget(l)
	}
}

// retriesWrapping reports whether l lacks a count because a counter may wrap, which the loop's accesses may yet rule out:
// by the bound that they gave, or by what they need of their indices.
func (a *Analysis) retriesWrapping(l flow.Loop) bool {
	s := &a.solutions[l]
	return s.MayWrap() && (a.values.PublishIndexSigns(l) || s.Count.Bounded)
}

// leave finishes the current loop, and reports whether its inner loops' results taught something new about it.
func (a *Analysis) leave() (learned bool) {
	if l := a.values.Current(); a.values.Waited(l) {
		before := a.solutions[l].Strict.Max
		learned = a.solve(l) || before != a.solutions[l].Strict.Max
	}
	a.values.Leave()
	return learned
}

// solve finds l's recurrences and then its counts, and reports whether there is a new recurrence.
func (a *Analysis) solve(l flow.Loop) (found bool) {
	found = a.values.Solve(l)
	if found || a.solutions[l].Strict.Exact == expr.None || a.resweeps {
		a.adopt(l, count.Loop(a.values.Evolution, l))
	} else {
		a.facts.Changed(l)
	}
	return found
}

// adopt publishes l's counts. It keeps those of an earlier round if they were better, since both are true.
func (a *Analysis) adopt(l flow.Loop, s count.Solution) {
	if !s.WorseThan(&a.solutions[l]) {
		a.solutions[l] = s
		a.publishCounts(l)
	}
	a.facts.Changed(l)
}

func (a *Analysis) publishCounts(l flow.Loop) {
	s := &a.solutions[l]
	a.values.SetCounts(l, s.Count.Exact, s.IfTaken)
	a.facts.PublishLimit(l, proof.Limit{Max: s.Strict.Max, ConstantMax: s.Strict.ConstantMax, Bounded: s.Strict.Bounded})
	a.publishPassedTests(l)
}

// publishPassedTests states that an iteration which got past a != test is not the one in which that test fails. An
// ordering test says as much by itself.
func (a *Analysis) publishPassedTests(l flow.Loop) {
	x, s := a.X, &a.solutions[l]
	for i, exit := range s.Strict.Exits {
		succs := a.G.Succs(exit.From)
		if exit.Exact == expr.None || len(succs) != 2 || !s.TestsInequality(i) {
			continue
		}
		stay := succs[0]
		if stay == exit.To {
			stay = succs[1]
		}
		a.facts.Publish(proof.Compare(ir.ULT, x.Counter(l, x.Bits(exit.Exact)), exit.Exact), a.facts.ScopeOf(exit.From, stay))
	}
}
