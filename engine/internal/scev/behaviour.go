package scev

import (
	"slices"

	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// behaviour is what a loop's instructions and attributes say about it, without any expression.
type behaviour struct {
	tail       ir.Block // the last block that dominates all latches
	certain    int      // the position up to which an iteration can neither leave nor stall
	observable bool     // it may do something that counts as progress
	mustEnd    bool     // going round for ever would be undefined
	stalls     bool     // an iteration may never finish: a call need not return, or an inner cycle need not end
}

// useKind says when a value is certain to reach a use for which poison is undefined.
type useKind uint8

const (
	usedIfContinuing useKind = 1 + iota // in every iteration that takes a backedge
	usedAlways                          // in every iteration that starts
)

// inspectLoops fills in every loop's behaviour and every value's useKind, inner loops first.
func (a *Analysis) inspectLoops() {
	phis := 0
	var blocks []ir.Block
	for l := flow.Loop(a.G.NumLoops()); l != flow.NoLoop; l-- {
		info := &a.loops[l]
		info.tail = a.G.Latches(l)[0]
		for _, latch := range a.G.Latches(l) {
			info.tail = a.G.CommonDominator(info.tail, latch)
		}
		blocks = slices.AppendSeq(blocks[:0], a.G.OwnBlocks(l))
		info.certain = a.inspectEffects(l, blocks)
		for _, b := range slices.Backward(blocks) {
			a.markUses(l, b)
		}
		a.need(info.tail)
		for i, edge := range slices.Backward(a.G.Exits(l)) {
			a.need(edge.From)
			if a.G.LoopOf(edge.From) == l {
				a.blocks[a.G.Index(edge.From)].exit = uint32(i + 1)
			}
		}
		for range a.F.Phis(a.G.Header(l)) {
			phis++
		}
	}
	a.phis = make([]headerPhi, 0, phis)
}

func (a *Analysis) need(b ir.Block) {
	for ; b != 0 && !a.blocks[a.G.Index(b)].needed; b = a.G.Idom(b) {
		a.blocks[a.G.Index(b)].needed = true
	}
}

// inspectEffects sets l's behaviour. It returns the position up to which an iteration cannot leave or stall.
func (a *Analysis) inspectEffects(l flow.Loop, own []ir.Block) (certain int) {
	info, f, g := &a.loops[l], a.F, a.G
	blocks := g.Blocks(l)
	certain = g.Position(f.Last(blocks[len(blocks)-1]))
	if exits := g.Exits(l); len(exits) > 0 {
		certain = g.Position(f.Last(exits[0].From))
	}
	stallAt := func(v ir.Value) { info.stalls, certain = true, min(certain, g.Position(v)) }
	if g.Irreducible(l) {
		stallAt(f.Last(blocks[0]))
	}
	for _, child := range g.Children(l) {
		inner := &a.loops[child]
		info.observable = info.observable || inner.observable
		if inner.stalls || !inner.mustEnd {
			stallAt(f.First(g.Header(child)))
		}
	}
	for _, b := range own {
		for v := f.First(b); v != 0; v = f.Next(v) {
			effects := f.Effects(v)
			if effects.Any(ir.MayNotContinue) {
				stallAt(v)
			}
			info.observable = info.observable || a.isProgress(v, effects)
		}
	}
	info.mustEnd = f.Attrs().Has(ir.WillReturn) || !info.observable && a.mustProgress(l)
	return certain
}

// isProgress reports whether v may interact with the environment, which lets a mustprogress loop run for ever.
func (a *Analysis) isProgress(v ir.Value, effects ir.Effects) bool {
	if effects.Any(ir.Synchronizes) {
		return true
	}
	if !effects.Any(ir.Writes) || !a.F.Op(v).IsCall() {
		return false
	}
	switch a.F.Intrinsic(v) {
	case ir.Assume, ir.NoAliasScopeDecl, ir.Prefetch:
		return false
	}
	return a.F.CallAttrs(v)&ir.ArgMemOnly == 0
}

func (a *Analysis) mustProgress(l flow.Loop) bool {
	return a.F.Attrs().Has(ir.MustProgress) || !slices.ContainsFunc(a.G.Latches(l), func(latch ir.Block) bool {
		_, marked := a.F.LoopProperty(a.F.Last(latch), "llvm.loop.mustprogress")
		return !marked
	})
}

// markUses walks b backwards, from the uses for which poison is undefined to the values whose poison would reach them.
func (a *Analysis) markUses(l flow.Loop, b ir.Block) {
	if !a.G.Dominates(b, a.loops[l].tail) {
		return
	}
	f := a.F
	mark := func(v ir.Value, kind useKind) {
		if a.G.LoopOfValue(v) == l {
			a.values[v].used = max(a.values[v].used, kind)
		}
	}
	if cond, yes, no := f.CondBr(f.Last(b)); cond != 0 && a.G.InLoop(l, yes) != a.G.InLoop(l, no) {
		// Staying needs every conjunct, even one that a select would shield on the way out.
		a.conjuncts(cond, a.G.InLoop(l, yes), l, func(part ir.Value, _ bool) { mark(part, usedIfContinuing) })
	}
	for v := f.Last(b); v != 0; v = f.Prev(v) {
		kind := usedIfContinuing
		if a.G.Position(v) <= a.loops[l].certain {
			kind = usedAlways
		}
		for i, operand := range f.Args(v) {
			if a.needsDefined(v, i) {
				mark(operand, kind)
			} else if used := a.values[v].used; used != 0 && a.passesPoison(v, i) {
				mark(operand, used)
			}
		}
	}
}

// needsDefined reports whether running v with poison as operand i is undefined.
func (a *Analysis) needsDefined(v ir.Value, i int) bool {
	switch op := a.F.Op(v); op {
	case ir.OpBr, ir.OpSwitch, ir.OpLoad, ir.OpAtomicRMW, ir.OpCmpXchg:
		return i == 0
	case ir.OpCall, ir.OpInvoke:
		return i < len(a.F.CallArgs(v)) && a.F.ArgAttrs(v, i).Has(ir.NoUndef)
	default:
		return i == 1 && (op == ir.OpStore || op.IsDivision())
	}
}

// passesPoison reports whether v is poison whenever its operand i is.
func (a *Analysis) passesPoison(v ir.Value, i int) bool {
	switch op := a.F.Op(v); op {
	case ir.OpICmp, ir.OpGEP:
		return true
	case ir.OpSelect:
		return i == 0
	case ir.OpCall:
		return minMaxKind(a.F.Intrinsic(v)) != 0
	default:
		return op.IsIntBinary() || op.IsCast()
	}
}
