// Package behaviour holds what instructions and attributes alone say about a run: where poison leads, what is certain to
// run, whether a loop must end, and which tests make up a condition. It knows nothing of expressions.
package behaviour

import (
	"slices"

	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// Loops answers for the loops of one function. It looks at a nest when it is first asked about it, and is not safe for
// concurrent use.
type Loops struct {
	f     *ir.Func
	g     *flow.Graph
	loops []loop // by flow.Loop
	uses  []Use  // by ir.Value
}

type loop struct {
	inspected  bool
	tail       ir.Block
	certain    ir.Value // the last instruction before which an iteration can neither leave nor stall
	observable bool     // it may do something that counts as progress
	mustEnd    bool
	stalls     bool
	mayStop    bool // it stalls for some other reason than an inner loop that need not end
}

// New returns the behaviour of the loops of f, whose control flow is g.
func New(f *ir.Func, g *flow.Graph) *Loops {
	return &Loops{f: f, g: g, loops: make([]loop, g.NumLoops()+1)}
}

func (b *Loops) loop(l flow.Loop) *loop {
	if !b.loops[l].inspected && l != flow.NoLoop {
		b.inspectNest(b.g.Outermost(l))
	}
	return &b.loops[l]
}

// Tail returns the last block that dominates all of l's latches.
func (b *Loops) Tail(l flow.Loop) ir.Block { return b.loop(l).tail }

// EveryIteration reports whether each iteration of l that takes a backedge has run the block.
func (b *Loops) EveryIteration(block ir.Block, l flow.Loop) bool {
	return b.g.Dominates(block, b.Tail(l))
}

// Certain reports whether each iteration that starts, of the innermost loop around v, reaches v.
func (b *Loops) Certain(v ir.Value) bool {
	l := b.g.LoopOfValue(v)
	return l != flow.NoLoop && b.g.Position(v) <= b.g.Position(b.loop(l).certain) && b.EveryIteration(b.g.BlockOf(v), l)
}

// MustEnd reports whether going round l for ever would be undefined.
func (b *Loops) MustEnd(l flow.Loop) bool { return b.loop(l).mustEnd }

// Stalls reports whether an iteration of l may never finish: a call need not return, or an inner cycle need not end.
func (b *Loops) Stalls(l flow.Loop) bool { return b.loop(l).stalls }

// Finishes reports whether each iteration of l that starts reaches a backedge or an exit. It improves on Stalls by asking
// ends about the inner loops that the attributes leave open.
func (b *Loops) Finishes(l flow.Loop, ends func(flow.Loop) bool) bool {
	if info := b.loop(l); !info.stalls || info.mayStop {
		return !info.stalls
	}
	for inner := l + 1; inner <= b.g.LastInside(l); inner++ {
		if !b.loops[inner].mustEnd && !ends(inner) {
			return false
		}
	}
	return true
}

// inspectNest looks at inner loops first.
func (b *Loops) inspectNest(nest flow.Loop) {
	var own []ir.Block
	for l := b.g.LastInside(nest); l >= nest; l-- {
		tail := b.g.Latches(l)[0]
		for _, latch := range b.g.Latches(l) {
			tail = b.g.CommonDominator(tail, latch)
		}
		b.loops[l] = loop{inspected: true, tail: tail}
		own = slices.AppendSeq(own[:0], b.g.OwnBlocks(l))
		b.inspectEffects(l, own)
		for _, block := range slices.Backward(own) {
			b.markUses(l, block)
		}
	}
}

func (b *Loops) inspectEffects(l flow.Loop, own []ir.Block) {
	info, f, g := &b.loops[l], b.f, b.g
	blocks := g.Blocks(l)
	info.certain = f.Last(blocks[len(blocks)-1])
	if exits := g.Exits(l); len(exits) > 0 {
		info.certain = f.Last(exits[0].From)
	}
	stallAt := func(v ir.Value) {
		if info.stalls = true; g.Position(v) != 0 && g.Position(v) < g.Position(info.certain) {
			info.certain = v
		} else if g.Position(v) == 0 {
			info.certain = 0 // it is newer than the graph, so its place is unknown
		}
	}
	if info.mayStop = g.Irreducible(l); info.mayStop {
		stallAt(f.Last(blocks[0]))
	}
	for _, child := range g.Children(l) {
		inner := &b.loops[child]
		info.observable, info.mayStop = info.observable || inner.observable, info.mayStop || inner.mayStop
		if inner.stalls || !inner.mustEnd {
			stallAt(f.First(g.Header(child)))
		}
	}
	for _, block := range own {
		for v := f.First(block); v != 0; v = f.Next(v) {
			effects := f.Effects(v)
			if effects.Any(ir.MayNotContinue) {
				info.mayStop = true
				stallAt(v)
			}
			info.observable = info.observable || IsProgress(f, v, effects)
		}
	}
	info.mustEnd = f.Attrs().Has(ir.WillReturn) || !info.observable && b.MustProgress(l)
}

// IsProgress reports whether v may interact with the environment, which lets a mustprogress loop run for ever.
func IsProgress(f *ir.Func, v ir.Value, effects ir.Effects) bool {
	if effects.Any(ir.Synchronizes) {
		return true
	}
	if !effects.Any(ir.Writes) || !f.Op(v).IsCall() {
		return false
	}
	switch f.Intrinsic(v) {
	case ir.Assume, ir.NoAliasScopeDecl, ir.Prefetch:
		return false
	}
	return f.CallAttrs(v)&ir.ArgMemOnly == 0
}

// MustProgress reports whether l may go round for ever only if it does something that IsProgress.
func (b *Loops) MustProgress(l flow.Loop) bool {
	return b.f.Attrs().Has(ir.MustProgress) || !slices.ContainsFunc(b.g.Latches(l), func(latch ir.Block) bool {
		_, marked := b.f.LoopProperty(b.f.Last(latch), "llvm.loop.mustprogress")
		return !marked
	})
}

// Forget drops what is known of the nests that some edits have touched. The graph must be up to date.
func (b *Loops) Forget(touched ir.Touched) {
	unmark := func(v ir.Value) {
		if int(v) < len(b.uses) {
			b.uses[v] = 0
		}
	}
	for _, v := range touched.Instrs {
		unmark(v)
	}
	for _, block := range touched.Blocks {
		if nest := b.g.Outermost(b.g.LoopOf(block)); b.loops[nest].inspected {
			clear(b.loops[nest : b.g.LastInside(nest)+1])
			for _, block := range b.g.Blocks(nest) {
				for v := range b.f.Instrs(block) {
					unmark(v)
				}
			}
		}
	}
}
