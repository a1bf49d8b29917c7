package evolution

import (
	"cmp"
	"slices"

	"scevscript/engine/internal/behaviour"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/scev/proof"
)

// A phi where paths meet is a leaf, since most are of no interest and their expressions would be large. Where one decides
// whether a loop goes on, it is unfolded into the choice that it is.

// unfoldFuel limits the phis and edges that are followed for one expression.
const unfoldFuel = 24

type unfolder struct {
	ev   *Evolution
	l    flow.Loop
	fuel int
}

// Unfold returns e with the phis in l's own blocks, other than its header's, written as selects on the branches before them.
func (ev *Evolution) Unfold(e expr.Expr, l flow.Loop) expr.Expr {
	u := unfolder{ev, l, unfoldFuel}
	return u.limited(u.unfold(e), e)
}

// UnfoldCondition returns the unfolded i1 that says that cond, seen from b, has the wanted value.
func (ev *Evolution) UnfoldCondition(cond ir.Value, want bool, b ir.Block, l flow.Loop) expr.Expr {
	f, u, plain := ev.F, unfolder{ev, l, unfoldFuel}, ev.SeenFrom(cond, b)
	var e expr.Expr
	if f.Op(cond) == ir.OpICmp && f.Pred(cond).IsEquality() && f.Op(f.Arg(cond, 1)) == ir.OpNull {
		if e = u.isNull(f.Arg(cond, 0), f.Arg(cond, 1), b); f.Pred(cond) == ir.NE {
			e = ev.X.Not(e)
		}
	} else {
		e = u.unfold(plain)
	}
	if e = u.limited(e, plain); !want {
		return ev.X.Not(e)
	}
	return e
}

func (u *unfolder) limited(unfolded, plain expr.Expr) expr.Expr {
	if unfolded == expr.None || u.ev.X.Size(unfolded) > proof.MaxChoiceSize {
		return plain
	}
	return unfolded
}

func (u *unfolder) unfold(e expr.Expr) expr.Expr {
	ev, x := u.ev, u.ev.X
	return x.Rewrite(e, func(part expr.Expr) (expr.Expr, bool) {
		v := x.Value(part)
		if v == 0 || ev.G.LoopOfValue(v) != u.l {
			return part, x.DefinedBefore(part, u.l) || x.Kind(part) == expr.AddRec
		}
		if id := ev.F.Intrinsic(v); ev.F.Op(v) == ir.OpCall && (id == ir.SCmp || id == ir.UCmp) && ev.Width(ev.F.Arg(v, 0)) <= proof.MaxBits {
			l, r, bits := u.unfold(ev.Operand(v, 0)), u.unfold(ev.Operand(v, 1)), x.Bits(part)
			return x.Select(x.ICmp(proof.Less(id == ir.SCmp), l, r), x.Int(-1, bits), x.ZExt(x.ICmp(ir.NE, l, r), bits)), true
		}
		return cmp.Or(u.choice(v, func(input ir.Value, from ir.Block) expr.Expr { return u.unfold(ev.SeenFrom(input, from)) }), part), true
	})
}

// isNull follows instructions, since it is their flags that keep a pointer from null. The side that is chosen is not poison
// unless the test is.
func (u *unfolder) isNull(v, null ir.Value, from ir.Block) expr.Expr {
	ev, x, f := u.ev, u.ev.X, u.ev.F
	side := func(input ir.Value, from ir.Block) expr.Expr { return u.isNull(input, null, from) }
	if behaviour.NonNull(f, v) {
		return x.Bool(false)
	}
	if b := ev.G.BlockOf(v); f.Op(v) == ir.OpSelect && ev.G.LoopOf(b) == u.l && u.fuel > 0 {
		u.fuel--
		return x.Select(u.unfold(ev.Operand(v, 0)), side(f.Arg(v, 1), b), side(f.Arg(v, 2), b))
	}
	return cmp.Or(u.choice(v, side), x.ICmp(ir.EQ, ev.SeenFrom(v, from), ev.Of(null)))
}

// choice writes a phi as selects among what its inputs are made into, or gives None.
func (u *unfolder) choice(phi ir.Value, convert func(input ir.Value, from ir.Block) expr.Expr) (e expr.Expr) {
	f, g, b := u.ev.F, u.ev.G, u.ev.G.BlockOf(phi)
	if u.fuel--; u.fuel < 0 || f.Op(phi) != ir.OpPhi || g.LoopOf(b) != u.l || g.IsHeader(b) || g.OnCycle(b) {
		return expr.None
	}
	for _, from := range slices.Backward(g.Preds(b)) {
		taken := u.taken(flow.Edge{From: from, To: b}, g.Idom(b))
		if taken == expr.None {
			return expr.None
		}
		if input := convert(f.Incoming(phi, from), from); e == expr.None {
			e = input
		} else {
			e = u.ev.X.Select(taken, input, e)
		}
	}
	return e
}

// taken returns the i1 that says that a run which has passed top goes on over an edge, or None. Each branch's condition
// comes after those that lead to it, so it is looked at only if the branch runs, and is then not poison.
func (u *unfolder) taken(edge flow.Edge, top ir.Block) expr.Expr {
	g, x := u.ev.G, u.ev.X
	if u.fuel--; u.fuel < 0 || g.LoopOf(edge.From) != u.l || g.OnCycle(edge.From) {
		return expr.None
	}
	missed := x.Bool(edge.From != top)
	for _, from := range g.Preds(edge.From) {
		if edge.From == top {
			break
		}
		arrives := u.taken(flow.Edge{From: from, To: edge.From}, top)
		if arrives == expr.None {
			return expr.None
		}
		missed = x.SeqUMin(missed, x.Not(arrives))
	}
	branch := u.ev.EdgeCondition(edge)
	if branch == expr.None {
		return expr.None
	}
	return x.SeqUMin(x.Not(missed), u.unfold(branch))
}
