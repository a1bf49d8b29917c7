package expand

import (
	"slices"

	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/loopform"
)

// All returns the conjunction of i1 conditions. Each is ignored once an earlier one is false.
func All(x *expr.Arena, conditions []expr.Expr) expr.Expr {
	return x.SeqUMin(append([]expr.Expr{x.Bool(true)}, conditions...)...)
}

// Guard computes the request's condition just before l, for a branch that chooses a version of the loop. If
// the plan is not legal the function may be left with extra freezes.
//
// A branch needs a condition that is not poison, but freezing the condition would hide it from the analysis of the
// loop, and let it be true of values that the loop does not see. So its leaves are frozen instead, for all their users.
func (x *Expander) Guard(l flow.Loop, r Request) *Plan {
	at := x.entry(l)
	x.catchUp()
	if x.frozenLeaves == nil {
		x.frozenLeaves = map[ir.Value]ir.Value{}
	}
	r.Before = at.Before
	r.Expr = x.x.Rewrite(r.Expr, func(part expr.Expr) (expr.Expr, bool) {
		if x.x.EntryOf(part) != flow.NoLoop { // the loop reads it again, so it cannot be frozen for all
			r.Defined = r.Defined || !slices.ContainsFunc(x.a.Witnesses(part), func(v ir.Value) bool { return x.isDefined(part, v) })
			return part, true
		}
		v := x.x.Value(part)
		if v == 0 {
			return part, false
		}
		if frozen := x.frozenLeaves[v]; frozen == 0 || frozen == v || x.f.Erased(frozen) {
			x.frozenLeaves[v] = x.freezeEverywhere(v, at)
		}
		r.Defined = r.Defined || !x.notPoison(x.frozenLeaves[v], at)
		return x.x.Unknown(x.frozenLeaves[v]), true
	})
	p := x.Plan(r)
	p.Commit()
	return p
}

// Version copies a loop, and enters the copy when the request's condition holds; see Guard. The loop must be fit for
// loopform.Version, and x is of no use afterwards.
func (x *Expander) Version(l flow.Loop, r Request) (*Plan, loopform.Copy) {
	p := x.Guard(l, r)
	if condition := p.Commit(); condition != 0 {
		loopform.LCSSA(x.f, x.g)
		return p, loopform.Version(x.f, x.g, l, condition)
	}
	return p, loopform.Copy{}
}

// freezeEverywhere makes the users of v use a freeze of it, if it may be poison at a position, and returns what they use.
func (x *Expander) freezeEverywhere(v ir.Value, at Position) ir.Value {
	f := x.f
	if f.IsConst(v) || !x.g.Available(f, v, at.Position) || x.notPoison(v, at) {
		return v
	}
	first, ok := f.After(v), true
	switch op := f.Op(v); {
	case op == ir.OpParam:
		first, ok = f.AtStart(f.Entry())
	case op == ir.OpPhi:
		first, ok = f.AtStart(f.BlockOf(v))
	case op.IsTerminator():
		first, ok = f.AtStart(f.Targets(v)[0])
	}
	if !ok || !x.g.Available(f, v, first) || !x.dominates(x.position(first.Before), at) {
		return v
	}
	uses := f.AppendUses(nil, v)
	frozen := f.Builder(first).Freeze(v, f.Hint(v, "frozen"))
	for _, use := range uses {
		// A read through poison is undefined anyway, and has to stay the witness of its entry leaf. A lifetime
		// marker has to name its slot.
		stays := f.Op(use.User) == ir.OpLoad || f.Op(use.User).IsCall() && f.Type(v).IsPointer()
		if x.g.DominatesUse(f, frozen, use) && !stays {
			f.SetArg(use.User, use.Index, frozen)
		}
	}
	return frozen
}
