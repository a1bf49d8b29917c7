package expand

import (
	"sort"

	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// equalValues lists, latest first, the values that are known to equal an expression and to add no poison.
type equalValues struct {
	latest  []int32 // by expression: an index into entries, plus one
	entries []equalValue
}

type equalValue struct {
	fact
	flags   ir.Flags // those that it was made with
	e       expr.Expr
	earlier int32
}

// surrender empties q, and returns its tables for another's use.
func (q *equalValues) surrender() equalValues {
	for _, entry := range q.entries {
		q.latest[entry.e] = 0
	}
	empty := equalValues{q.latest, q.entries[:0]}
	*q = equalValues{}
	return empty
}

func (x *Expander) recordEqual(e expr.Expr, f fact) {
	q := &x.equals
	q.latest = grown(q.latest, int(e)+1)
	q.entries = append(q.entries, equalValue{f, x.f.Flags(ir.Value(f.operand)), e, q.latest[e]})
	q.latest[e] = int32(len(q.entries))
}

func (p *planner) mayReuse(e expr.Expr) bool {
	return !p.Request.Fresh && (len(p.frozen) == 0 || !p.holdsFrozen(e))
}

// reuse returns an existing value that equals e at a position and is poison only if e is, or none.
func (p *planner) reuse(e expr.Expr, at Position) ir.Value {
	if !p.mayReuse(e) {
		return 0
	}
	if v := p.reuseMade(e, at); v != 0 {
		return v
	}
	candidates := p.indexed().valuesOf(e)
	if len(candidates) > maxCandidates { // keep the first, which may dominate all, and those just before the use
		limit := p.g.Position(p.analysed(at))
		end := sort.Search(len(candidates), func(i int) bool { return p.g.Position(candidates[i]) >= limit })
		candidates = append(candidates[:1:1], candidates[max(1, end-maxCandidates):max(1, end)]...)
	}
	for _, v := range candidates {
		if p.usable(v, e, at) && !p.pinsUsers(v, e) && p.exact(v, e, at) {
			return v
		}
	}
	return 0
}

func (p *planner) reuseMade(e expr.Expr, at Position) ir.Value {
	if int(e) >= len(p.equals.latest) {
		return 0
	}
	for i, n := p.equals.latest[e], 0; i != 0 && n < maxCandidates; n++ {
		entry := &p.equals.entries[i-1]
		v := ir.Value(entry.operand)
		if p.usable(v, e, at) && entry.flags.Has(p.f.Flags(v)) && !p.f.Erased(entry.guard.Before) && p.holds(entry.fact, at) {
			p.local = p.local || entry.guard.Block != 0
			return v
		}
		i = entry.earlier
	}
	return 0
}

// usable reports whether v exists at a position and is wanted. A value from a loop that the position has left is
// wanted only for that loop's recurrences: otherwise it would keep the loop's work alive for nothing.
func (p *planner) usable(v ir.Value, e expr.Expr, at Position) bool {
	if p.f.Erased(v) || !p.g.Available(p.f, v, at.Position) {
		return false
	}
	if l := p.g.LoopOf(p.f.BlockOf(v)); !p.g.Contains(l, at.Loop) && p.x.Innermost(e) != l {
		return false
	}
	return p.Avoid == nil || p.g.Position(v) == 0 || !p.Avoid(v)
}

// pinsUsers reports whether v is invariant in its loop, and would hold there the steps that use it. A new copy can
// leave the loop with them, unless it divides.
func (p *planner) pinsUsers(v ir.Value, e expr.Expr) bool {
	l := p.g.LoopOfValue(v)
	return e != p.Request.Expr && l != flow.NoLoop && p.x.DefinedBefore(e, l) && p.x.Size(e) <= maxWalk &&
		!p.x.Any(e, func(part expr.Expr) bool {
			return p.x.Kind(part) == expr.UDiv && p.x.Kind(p.x.Arg(part, 1)) != expr.Constant
		})
}
