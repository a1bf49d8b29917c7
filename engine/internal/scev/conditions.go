package scev

import (
	"slices"

	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// comparison is "left pred right" on integers of one width.
type comparison struct {
	pred        ir.Predicate
	left, right expr.Expr
}

func (c comparison) swapped() comparison { return comparison{c.pred.Swapped(), c.right, c.left} }

func (c comparison) inverse() comparison { return comparison{c.pred.Inverse(), c.left, c.right} }

// lessOrEqual and less return the predicates of one signedness.
func lessOrEqual(signed bool) ir.Predicate {
	if signed {
		return ir.SLE
	}
	return ir.ULE
}

func less(signed bool) ir.Predicate { return lessOrEqual(signed).Strict() }

// logical takes apart an i1 "and" or "or", in plain or select form.
func (a *Analysis) logical(v ir.Value) (first, second ir.Value, isAnd bool) {
	f := a.F
	switch op := f.Op(v); op {
	case ir.OpAnd, ir.OpOr:
		return f.Arg(v, 0), f.Arg(v, 1), op == ir.OpAnd
	case ir.OpSelect:
		if c, ok := f.Int64(f.Arg(v, 2)); ok && c == 0 {
			return f.Arg(v, 0), f.Arg(v, 1), true
		}
		if c, ok := f.Int64(f.Arg(v, 1)); ok && c != 0 {
			return f.Arg(v, 0), f.Arg(v, 2), false
		}
	}
	return 0, 0, false
}

// conjuncts yields, in the order of evaluation, parts that all have the yielded value exactly when cond has the wanted one.
// None of them is then poison. Only the phis inside l are taken apart: a part of an earlier one would look invariant in l,
// though it need not have been computed on the way there.
func (a *Analysis) conjuncts(cond ir.Value, want bool, l flow.Loop, yield func(part ir.Value, want bool)) {
	budget := maxConjuncts
	a.splitCondition(cond, want, l, &budget, yield)
}

func (a *Analysis) splitCondition(cond ir.Value, want bool, l flow.Loop, budget *int, yield func(ir.Value, bool)) {
	f := a.F
	if *budget--; *budget > 0 {
		if first, second, isAnd := a.logical(cond); first != 0 && isAnd == want {
			a.splitCondition(first, want, l, budget, yield)
			a.splitCondition(second, want, l, budget, yield)
			return
		}
		if last, path := a.shortCircuit(cond, want); last != 0 && a.G.InLoop(l, a.G.BlockOf(cond)) {
			for _, edge := range slices.Backward(path) {
				branch, yes, _ := f.CondBr(f.Last(edge.From))
				a.splitCondition(branch, yes == edge.To, l, budget, yield)
			}
			a.splitCondition(last, want, l, budget, yield)
			return
		}
		if f.Op(cond) == ir.OpXor {
			if c, ok := f.Int64(f.Arg(cond, 1)); ok {
				a.splitCondition(f.Arg(cond, 0), want == (c == 0), l, budget, yield)
				return
			}
		}
	}
	yield(cond, want)
}

// shortCircuit takes apart an unoptimised && or ||: a phi that can have the wanted value from only one predecessor. It
// returns that input and, last first, the branches that lead there, each of which otherwise goes straight to the phi.
func (a *Analysis) shortCircuit(phi ir.Value, want bool) (input ir.Value, path []flow.Edge) {
	f, g, merge := a.F, a.G, a.G.BlockOf(phi)
	if f.Op(phi) != ir.OpPhi || !g.Reachable(merge) || g.IsHeader(merge) || g.OnCycle(merge) {
		return 0, nil
	}
	var edge flow.Edge
	for i, from := range f.Targets(phi) {
		if c, constant := f.Int64(f.Arg(phi, i)); !constant || (c != 0) == want {
			if input != 0 {
				return 0, nil
			}
			input, edge = f.Arg(phi, i), flow.Edge{From: from, To: merge}
		}
	}
	for steps := 0; steps < maxConjuncts && g.Reachable(edge.From) && g.LoopOf(edge.From) == g.LoopOf(merge); steps++ {
		switch cond, yes, no := f.CondBr(f.Last(edge.From)); {
		case f.Op(f.Last(edge.From)) != ir.OpBr, cond != 0 && (edge.To == merge || yes != merge && no != merge):
			return 0, nil
		case cond != 0:
			path = append(path, edge)
		}
		if edge.From == g.Idom(merge) {
			return input, path
		}
		if len(g.Preds(edge.From)) != 1 {
			break
		}
		edge = flow.Edge{From: g.Preds(edge.From)[0], To: edge.From}
	}
	return 0, nil
}

// asComparison returns the comparison that holds when the i1 cond has the wanted value. Its sides may be pointers.
func (a *Analysis) asComparison(cond expr.Expr, want bool) comparison {
	x := a.X
	c := comparison{ir.NE, cond, x.Bool(false)}
	if x.Kind(cond) == expr.ICmp {
		c = comparison{x.Pred(cond), x.Arg(cond, 0), x.Arg(cond, 1)}
	}
	if !want {
		return c.inverse()
	}
	return c
}

// onIntegers restates a comparison of pointers as one of addresses or, for equality on one base, of offsets. It fails for
// pointers that have no address.
func (a *Analysis) onIntegers(c comparison) (comparison, bool) {
	x := a.X
	if x.IsPointer(c.left) && x.IsPointer(c.right) && c.pred.IsEquality() && x.Base(c.left) == x.Base(c.right) {
		return comparison{c.pred, x.Offset(c.left), x.Offset(c.right)}, true
	}
	c.left, c.right = x.PtrToInt(c.left), x.PtrToInt(c.right)
	return c, c.left != expr.None && c.right != expr.None
}

// narrowed drops an extension that both sides share. Either kind keeps the unsigned order, and after zext the signed order
// is the unsigned one.
func (a *Analysis) narrowed(c comparison) comparison {
	x := a.X
	if x.Kind(c.left) == expr.Constant {
		c = c.swapped()
	}
	kind := x.Kind(c.left)
	if !kind.IsExtension() {
		return c
	}
	left, wide := x.Arg(c.left, 0), x.Bits(c.left)
	if x.Kind(c.right) != expr.Constant && (x.Kind(c.right) != kind || x.Bits(x.Arg(c.right, 0)) > x.Bits(left)) {
		return c
	}
	right := x.Trunc(c.right, x.Bits(left))
	if x.Resize(right, wide, kind.IsSigned()) != c.right {
		return c
	}
	if kind == expr.ZExt {
		c.pred = c.pred.Unsigned()
	}
	return comparison{c.pred, left, right}
}

// givenStaying simplifies e, which is wanted only when latch takes its backedge, by the exit tests that were passed on the
// way: a step of zext(i < n) is 1 in a loop that goes on only while i < n.
func (a *Analysis) givenStaying(e expr.Expr, l flow.Loop, latch ir.Block) expr.Expr {
	if !a.hasCondition(e) {
		return e
	}
	for _, exit := range a.G.Exits(l)[:min(len(a.G.Exits(l)), maxConjuncts)] {
		if cond, yes, _ := a.F.CondBr(a.F.Last(exit.From)); cond != 0 && a.G.LoopOf(exit.From) == l && a.G.Dominates(exit.From, latch) {
			a.conjuncts(cond, yes != exit.To, l, func(part ir.Value, want bool) {
				e = a.given(e, a.seenFrom(part, exit.From), want)
			})
		}
	}
	return e
}

func (a *Analysis) hasCondition(e expr.Expr) bool {
	return a.X.Any(e, func(part expr.Expr) bool { return a.X.Kind(part) == expr.ICmp })
}

// given returns e with the comparisons folded that follow from cond having the wanted value.
func (a *Analysis) given(e, cond expr.Expr, want bool) expr.Expr {
	x, known := a.X, a.asComparison(cond, want)
	result := x.Rewrite(e, func(part expr.Expr) (expr.Expr, bool) {
		if x.Kind(part) == expr.ICmp && x.Arg(part, 0) == known.left && x.Arg(part, 1) == known.right {
			if holds := known.pred.Implies(x.Pred(part)); holds || known.pred.Implies(x.Pred(part).Inverse()) {
				return x.Bool(holds), true
			}
		}
		return part, false
	})
	if result == expr.None {
		return e
	}
	return result
}
