package terms

import (
	"slices"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/poly"
	"scevscript/engine/internal/source"
)

// Where a copy of the loop's test fails, the body never begins. But unswitching moves the test of a break to the same branch,
// and where that one fails the body has begun once. Locations do not always tell the two apart; the count can.

// A doubt is a guard that may be either: what is known before it, and what it tests.
type doubt struct{ before, passes poly.Facts }

// isSettledBy reports whether the guard fails only where the count, continued past it, is not positive. There the loop's
// own test would have failed, and that comes before any break.
func (d doubt) isSettledBy(count poly.Poly) bool {
	var zero poly.Poly
	if d.before.With(poly.Below(zero, count)).ImpliesAll(d.passes) {
		return true
	}
	// Inequalities say little of digits and bits, but the guard of such a loop fails at a single point.
	return slices.ContainsFunc(d.passes.AppendVariables(nil), func(v *poly.Atom) bool {
		return d.before.Assume(poly.Differ(v.Poly(), zero)).ImpliesAll(d.passes) && d.before.Implies(poly.AtLeast(zero, count.Substitute(v, zero)))
	})
}

// followsFromFirstTest reports whether a guard passes wherever the test at the loop's end would, on the value that its variable
// starts with. Then no break can fail it alone. This settles the guards of counts that inequalities say little of.
func (q *question) followsFromFirstTest(l *lifter, t test, d doubt) bool {
	f, x, g := q.f, q.x, q.scev.G
	latches := g.Latches(q.loop)
	cond, yes, _ := f.CondBr(f.Terminator(latches[0]))
	if len(latches) > 1 || f.Op(cond) != ir.OpICmp || !f.Type(f.Arg(cond, 0)).IsInt() {
		return false
	}
	stays, bound := f.Pred(cond), q.scev.Of(f.Arg(cond, 1))
	if !g.InLoop(q.loop, yes) {
		stays = stays.Inverse()
	}
	for phi := range f.Phis(g.Header(q.loop)) {
		first, next := q.scev.B.SoleInput(phi, q.loop, false), q.scev.B.SoleInput(phi, q.loop, true)
		if first == 0 || next == 0 || bound == expr.None || !x.Invariant(bound, q.loop) {
			continue
		}
		limit := bound
		if f.Arg(cond, 0) == phi {
			limit = q.quotientBound(phi, next, stays, bound)
		}
		if limit != expr.None && (f.Arg(cond, 0) == phi || f.Arg(cond, 0) == next) {
			passes, ok := l.condition(q.within(q.leaves, x.ICmp(stays, q.evolution(first), limit)), t.at, d.before)
			return ok && d.before.Assume(passes...).ImpliesAll(d.passes)
		}
	}
	return false
}

// quotientBound undoes what LLVM makes of a test of next = phi/d: phi >= c*d is next >= c, and phi > c*d - 1 is next > c - 1.
// It returns the bound for next, or None.
func (q *question) quotientBound(phi, next ir.Value, stays ir.Predicate, bound expr.Expr) expr.Expr {
	f, x := q.f, q.x
	if op := f.Op(next); op != ir.OpLShr && op != ir.OpUDiv || f.Arg(next, 0) != phi || stays != ir.UGT && stays != ir.UGE {
		return expr.None
	}
	c, isConstant := x.Unsigned(bound)
	d, divides := f.Int(f.Arg(next, 1))
	if !isConstant || !divides || d.Sign() <= 0 || d.BitLen() > 16 {
		return expr.None
	}
	if f.Op(next) == ir.OpLShr {
		d = apint.Pow2(int(d.Low64()))
	}
	var strict int64
	if stays == ir.UGT {
		strict = 1
	}
	if quotient, rest := c.Plus(strict).QuoRem(d); rest.IsZero() {
		return x.Const(quotient.Plus(-strict), x.Bits(bound))
	}
	return expr.None
}

func (q *question) isGuard(t test) bool {
	return slices.ContainsFunc(q.Source.Statement(q.loop).Guards, func(b source.Branch) bool { return b.At == t.at })
}

func (q *question) isDoubtful(t test) bool {
	return q.isGuard(t) && !q.Source.IsOfHead(t.cond, t.at, q.loop) && !q.measuresCount(t)
}

// measuresCount reports whether a guard is a > b or a != b, and the count is a - b, or is 0 without it.
// That settles it also where a or b may wrap.
func (q *question) measuresCount(t test) bool {
	x, guard := q.x, t.e
	if guard == expr.None || q.Source.TestsInterval(t.cond) || x.Kind(guard) != expr.ICmp || len(q.limits) != 1 {
		return false
	}
	if count := q.limits[0]; x.Kind(count.count) == expr.Select && x.Arg(count.count, 0) == guard && x.Is(x.Arg(count.count, 2), 0) && count.more == 0 {
		return true
	}
	gap := x.Sub(x.Arg(guard, 0), x.Arg(guard, 1))
	count := x.Add(x.Resize(q.limits[0].count, x.Bits(gap), false), x.Int(int64(q.limits[0].more), x.Bits(gap)))
	switch x.Pred(guard) {
	case ir.SGT, ir.UGT:
		return count == gap
	case ir.SLT, ir.ULT:
		return count == x.Neg(gap)
	case ir.SGE, ir.UGE:
		return count == x.Add(x.Int(1, x.Bits(gap)), gap)
	case ir.SLE, ir.ULE:
		return count == x.Sub(x.Int(1, x.Bits(gap)), gap)
	}
	return x.Pred(guard) == ir.NE && (count == gap || count == x.Neg(gap))
}

func (q *question) hasDoubtfulGuard() (found bool) {
	for _, guard := range q.Source.Statement(q.loop).Guards {
		if !q.isCheck(guard) {
			q.conjuncts(guard, func(t test) {
				t.e = q.rename(t.e)
				found = found || q.isDoubtful(t)
			})
		}
	}
	return found
}

// findThreadedGuards takes for guards those given tests that may skip the statement, and that fail only where its count is not
// positive. Any other cannot be doing a guard's work. To make a test part of the formula is right even if it does precede.
func (q *question) findThreadedGuards(anchor expr.Expr, top ir.Value) {
	if !slices.ContainsFunc(q.given, func(t test) bool { return t.mayGuard }) {
		return
	}
	l, found := q.lifter(q.leaves, anchor, 0), []test(nil)
	l.meter.Run(fuel, func() {
		var sure, all poly.Facts
		passes := make([]poly.Facts, len(q.given))
		for i, t := range slices.Concat(q.given, q.guards) {
			if holds, ok := l.condition(t.e, t.at, all); ok {
				if all = all.With(holds...).Sharpened(); t.mayGuard {
					passes[i] = holds
				} else if i < len(q.given) {
					sure = sure.With(holds...)
				}
			}
		}
		var counts []poly.Poly // of the header, by each exit
		for i, t := range q.limits {
			if p, ok := l.number(t.count, q.originals[i], top, all); ok {
				counts = append(counts, all.Shortest(p.Plus(1), q.Name))
			}
		}
		for i, t := range q.given {
			if t.mayGuard && (q.measuresCount(t) || slices.ContainsFunc(counts, doubt{sure, passes[i]}.isSettledBy)) {
				found = append(found, t)
			}
		}
	})
	q.given = slices.DeleteFunc(q.given, func(t test) bool { return slices.Contains(found, t) })
	q.guards = append(found, q.guards...)
}
