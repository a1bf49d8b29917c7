package lsr

import (
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/lsr/solver"
)

// hot is the share of iterations from which a call is taken to decide a loop's registers.
const hot = 0.5

// A nest sums up a loop with the loops inside it.
type nest struct {
	height   int  // levels of loops inside
	calls    bool // most iterations make a call
	funclets bool // some block can hold nothing but its catchswitch
}

func (fn *function) summariseNests() {
	f, g := fn.f, fn.g
	fn.nests = make([]nest, g.NumLoops()+1)
	for id := flow.Loop(g.NumLoops()); id != flow.NoLoop; id-- {
		n := &fn.nests[id]
		for b := range g.OwnBlocks(id) {
			n.funclets = n.funclets || f.Op(f.Last(b)) == ir.OpCatchSwitch
			if n.calls || fn.runs.PerIteration(id, b) < hot {
				continue
			}
			for v := f.First(b); v != 0 && !n.calls; v = f.Next(v) {
				n.calls = f.Op(v).IsCall() && clobbers(f, v)
			}
		}
		outer := &fn.nests[g.Parent(id)]
		outer.height = max(outer.height, n.height+1)
		outer.calls, outer.funclets = outer.calls || n.calls, outer.funclets || n.funclets
	}
}

// clobbers reports whether a call is likely to stay one in machine code.
func clobbers(f *ir.Func, call ir.Value) bool {
	switch id := f.Intrinsic(call); id {
	case ir.MemCpy, ir.MemMove, ir.MemSet:
		return !f.IsConst(f.CallArgs(call)[2])
	default:
		return id == ir.NotIntrinsic && f.Op(f.Callee(call)) != ir.OpInlineAsm
	}
}

// expectedTrips is the count if that is a constant, and otherwise a guess that respects the maximum.
func (l *loop) expectedTrips() float64 {
	trips, count := l.options.trips(), l.a.StrictCount(l.id)
	_, vectorised := l.f.LoopProperty(l.f.Last(l.latch), "llvm.loop.isvectorized")
	switch {
	case l.f.BranchWeights(l.f.Last(l.latch)) != nil:
		trips = l.runs.Trips(l.id)
	case vectorised:
		trips /= 3 // the vector loop takes several iterations at a time, and leaves the scalar one only a few
	case count.Exact == expr.None:
		trips /= 2 // a search ends sooner than a sweep
	}
	if backedges, ok := count.ConstantMax.Int64(); ok && count.Bounded {
		if count.Exact != expr.None && l.x.Kind(count.Exact) == expr.Constant {
			return float64(backedges) + 1
		}
		trips = min(trips, float64(backedges)+1)
	}
	return max(trips, 1)
}

// priceRegisters works out how many registers the rest of the loop leaves to a solution. Beyond the first threshold
// the allocator spills, around the loop, values that only pass through it. Beyond the second it spills inside the loop.
func (l *loop) priceRegisters() {
	untouched := int(l.problem.UntouchedRegisters())
	available, inside, all := l.t.Registers, l.liveness.Peak(l.id), l.liveness.Peak(l.id)
	if calls := l.nests[l.id].calls; calls || all+len(l.uses) > available {
		through, used := l.scalars(l.liveness.Through(l.id)), l.scalars(l.liveness.UsedInvariants(l.id))
		inside -= through - used
		if calls {
			available, inside, all = l.t.Preserved, used+l.carried(), through+l.carried()
		}
	}
	w, entries := &l.weights, 1/l.trips
	free := func(live int) int32 { return int32(max(0, available-max(0, live-untouched))) }
	l.problem.RegisterTiers = [...]solver.Tier{
		{Each: toCost(w.Registers + w.Setup*savedRegister*entries)},
		{Free: free(all), Each: toCost(w.Spills * spilledAround * entries)},
		{Free: free(inside), Each: toCost(w.Spills * spilledValue)},
	}
	l.problem.VariableTier = solver.Tier{Free: max(1, free(inside)), Each: toCost(w.Spills * spilledVariable)}
}

func (l *loop) scalars(values []ir.Value) (n int) {
	for _, v := range values {
		if t := l.f.Type(v); (t.IsInt() || t.IsPointer()) && l.f.Op(v) != ir.OpAlloca {
			n++
		}
	}
	return n
}

// carried counts the integers and pointers that one iteration hands to the next.
func (l *loop) carried() (n int) {
	for phi := range l.f.Phis(l.header) {
		n += l.scalars([]ir.Value{phi})
	}
	return n
}
