package expand

import (
	"slices"

	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// An expression may ignore a part of itself, and is then not poison even if that part is: a recurrence ignores its step
// in iteration 0, and a sequential minimum what follows a 0. Arithmetic ignores nothing, so such parts are frozen.

// freezeIfPoison freezes o, the operand for e, unless it is poison only when the expression other is.
func (p *planner) freezeIfPoison(o Operand, e, other expr.Expr, at Position) Operand {
	if p.Why != "" || !p.addsPoison(e, other, at) {
		return o
	}
	if o > 0 && p.notPoison(ir.Value(o), at) {
		p.local = true
		return o
	}
	return p.freeze(o, at)
}

// addsPoison reports whether e may be poison at a position while other, which may be None, is not.
func (p *planner) addsPoison(e, other expr.Expr, at Position) bool {
	if p.x.Kind(e) == expr.Constant {
		return false
	}
	w := walk{Expander: p.Expander, fuel: maxWalk}
	w.allow(other, flow.NoLoop)
	adds := p.x.Size(e) > maxWalk || p.x.Any(e, func(part expr.Expr) bool {
		v := p.x.Value(part)
		return v != 0 && !w.clean(v, at, false) || p.x.Kind(part).IsEntry() && part != other
	})
	p.local = p.local || !adds && w.local
	return adds
}

// A visit is the context in which findIgnoredSteps has seen a part.
type visit uint8

const (
	plainly visit = 1 << iota
	inRecurrence
	inProduct
	askedFrozen // holdsFrozen has its answer
)

// findIgnoredSteps notes the leaves of e to freeze because e may hold a loop's exit value. That is start + step*count,
// which no longer shows that the step is ignored when the count is 0. The product keeps two variable factors, or folds
// into a recurrence, so a leaf of some loop's step that appears in either is frozen, next to that loop or after it.
func (p *planner) findIgnoredSteps(e expr.Expr, at Position) {
	if len(p.x.Args(e)) > 0 && (len(p.indexed().stepLeaves) > 0 || p.x.HasEntries()) {
		p.visitForSteps(e, plainly, at)
	}
}

func (p *planner) visitForSteps(e expr.Expr, context visit, at Position) {
	x := p.x
	entry := p.part(e)
	if entry.visited&context != 0 {
		return
	}
	entry.visited |= context
	switch x.Kind(e) {
	case expr.Unknown:
		if v := x.Value(e); context != plainly && p.isIgnoredStep(v, context, at) && !slices.Contains(p.frozen, v) {
			p.frozen = append(p.frozen, v)
		}
	case expr.AddRec:
		context = max(context, inRecurrence)
	case expr.Mul:
		if len(x.Args(e)) > 2 || x.Kind(x.Arg(e, 0)) != expr.Constant {
			context = inProduct
		}
	}
	for _, operand := range x.Args(e) {
		p.visitForSteps(operand, context, at)
	}
}

func (p *planner) isIgnoredStep(v ir.Value, context visit, at Position) bool {
	loops := p.indexed().stepLeaves[v]
	left := len(loops) > maxPhis || slices.ContainsFunc(loops, func(l flow.Loop) bool {
		return !p.g.Contains(l, at.Loop) &&
			(p.g.Dominates(p.g.Header(l), at.Block) || context == inProduct && p.entry(l).Block == at.Block)
	})
	if !left || p.f.Erased(v) {
		return false
	}
	p.local = true
	return !p.notPoison(v, at)
}

// holdsFrozen reports whether e has a leaf that this plan freezes, so that no existing value will do for it.
func (p *planner) holdsFrozen(e expr.Expr) bool {
	if entry := p.part(e); entry.visited&askedFrozen != 0 {
		return entry.holdsFrozen
	}
	holds := slices.Contains(p.frozen, p.x.Value(e)) || slices.ContainsFunc(p.x.Args(e), p.holdsFrozen)
	entry := p.part(e)
	entry.visited, entry.holdsFrozen = entry.visited|askedFrozen, holds
	return holds
}
