package expand

import (
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/loopform"
)

// All returns the conjunction of i1 conditions. Each is ignored once an earlier one is false.
func All(x *expr.Arena, conditions []expr.Expr) expr.Expr {
	return x.SeqUMin(append([]expr.Expr{x.Bool(true)}, conditions...)...)
}

// Version copies a loop, and enters the copy when the request's condition holds. The loop must be fit for
// loopform.Version, and x is of no use afterwards. If the plan is not legal the function may be left with extra freezes.
//
// A branch needs a condition that is not poison, but freezing the condition would hide it from the analysis of the
// copy. So its leaves are frozen instead, for all their users.
func (x *Expander) Version(l flow.Loop, r Request) (*Plan, loopform.Copy) {
	at := x.entry(l)
	x.catchUp()
	frozen := map[ir.Value]ir.Value{}
	r.Before = at.Before
	r.Expr = x.x.Rewrite(r.Expr, func(part expr.Expr) (expr.Expr, bool) {
		v := x.x.Value(part)
		if v != 0 && frozen[v] == 0 {
			frozen[v] = x.freezeEverywhere(v, at)
		}
		if v == 0 {
			return part, false
		}
		r.Defined = r.Defined || !x.notPoison(frozen[v], at)
		return x.x.Unknown(frozen[v]), true
	})
	p := x.Plan(r)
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
		if x.g.DominatesUse(f, frozen, use) && !loopform.IsLifetimeMarker(f, use.User) {
			f.SetArg(use.User, use.Index, frozen)
		}
	}
	return frozen
}
