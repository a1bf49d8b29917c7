package count

import (
	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/scev/proof"
)

// approach is a test "low < high" or "low <= high" in which one side moves. A falling high is the mirror image of a rising
// low, so the rules speak of a counter that moves towards a bound, and of the edge of the type beyond that bound.
type approach struct {
	cn             *counter
	at             proof.Point
	pred           ir.Predicate // of low and high
	start, bound   expr.Expr
	speed          expr.Expr // towards the bound, modulo 2^bits
	rising, signed bool
	bits           int
}

// before returns "p pred q" for a rising counter, and its mirror image for a falling one.
func (c *approach) before(pred ir.Predicate, p, q expr.Expr) proof.Comparison {
	if c.rising {
		return proof.Compare(pred, p, q)
	}
	return proof.Compare(pred, q, p)
}

func (c *approach) condition(pred ir.Predicate, p, q expr.Expr) expr.Expr {
	ordered := c.before(pred, p, q)
	return c.cn.X.ICmp(ordered.Pred, ordered.Left, ordered.Right)
}

// forward returns from, moved by a distance in the direction of the bound.
func (c *approach) forward(from, distance expr.Expr) expr.Expr {
	if c.rising {
		return c.cn.X.Add(from, distance)
	}
	return c.cn.X.Sub(from, distance)
}

func (c *approach) back(from, distance expr.Expr) expr.Expr {
	return c.forward(from, c.cn.X.Neg(distance))
}

// distance returns how far to lies ahead of from.
func (c *approach) distance(from, to expr.Expr) expr.Expr {
	ordered := c.before(c.pred, from, to)
	return c.cn.X.Sub(ordered.Right, ordered.Left)
}

// edge returns the end of the type that lies ahead, or the one behind.
func (c *approach) edge(ahead bool) expr.Expr {
	domain := apint.Domain(c.bits, c.signed)
	if ahead == c.rising {
		return c.cn.X.Const(domain.Hi, c.bits)
	}
	return c.cn.X.Const(domain.Lo, c.bits)
}

func (c *approach) one() expr.Expr { return c.cn.X.Int(1, c.bits) }

func (c *approach) enters() expr.Expr { return c.condition(c.pred, c.start, c.bound) }

// recedes: a counter that moves away from its bound without wrapping fails the test at once or never.
func (c *approach) recedes() limit {
	result := limit{count: c.cn.X.Int(0, c.bits), rule: unchanging}
	c.cn.orUnless(&result, c.enters(), wrongWay)
	return result
}

// approaches counts the steps of a counter that does not wrap up to and including the iteration in which the test fails.
// That iteration is ceil(gap / speed), where the gap to the first failing value is below 2^bits.
func (c *approach) approaches(followsStep bool) limit {
	cn, x := c.cn, c.cn.X
	result := limit{rule: ordering}
	start, bound, strict := c.start, c.bound, c.pred.Strict()
	if !c.pred.IsStrict() {
		// The gap is one larger. Either end can be moved to make it so, if it is not at the edge of the type.
		switch atEdge := c.condition(c.pred, c.edge(true), bound); {
		case cn.IsFalse(atEdge, c.at):
			bound = c.forward(bound, c.one())
		case cn.Holds(c.before(strict, c.edge(false), start), c.at):
			start, followsStep = c.back(start, c.one()), false
		default:
			bound = c.forward(bound, c.one())
			cn.orUnless(&result, atEdge, mayWrap)
		}
	}
	speed := cn.NonZero(c.speed, c.at)
	previous := c.back(start, speed)
	switch {
	case x.Is(speed, 1) && (cn.Holds(c.before(strict, previous, bound), c.at) || cn.Holds(c.before(strict.OrEqual(), start, bound), c.at)):
		result.count = c.distance(start, bound)
	case !x.Is(speed, 1) && (followsStep && speed == c.speed || cn.Holds(c.before(strict, previous, start), c.at)) && cn.Holds(c.before(strict, previous, bound), c.at):
		// A rotated loop's guard: the value one step before the start passed the test.
		result.count = cn.Divide(x.Plus(c.distance(previous, bound), -1), speed, c.at)
	default:
		kind := expr.MaxKind(c.signed)
		if !c.rising {
			kind = expr.MinKind(c.signed)
		}
		far := x.MinMax(kind, bound, start)
		if !x.Is(speed, 1) || cn.Holds(c.before(strict.OrEqual(), bound, start), c.at) {
			far = cn.ExtremeOf(kind, bound, start, c.at)
		}
		if gap := c.distance(start, far); far == bound || cn.RoundsUpSafely(gap, speed, c.at) {
			result.count = cn.CeilDivide(gap, speed, c.at)
		} else {
			steps := x.Plus(cn.Divide(x.Plus(c.distance(start, bound), -1), speed, c.at), 1)
			result.count = x.Select(c.condition(strict, start, bound), steps, x.Int(0, c.bits))
		}
	}
	ends := c.before(c.pred, c.start, c.bound)
	gap := cn.RangeAt(ends.Right, c.at).View(c.signed).Hi.Sub(cn.RangeAt(ends.Left, c.at).View(c.signed).Lo)
	if !c.pred.IsStrict() {
		gap = gap.Plus(1)
	}
	result.capAt(gap.CeilDiv(apint.Max(cn.RangeAt(speed, c.at).U.Lo, apint.New(1))))
	return result
}
