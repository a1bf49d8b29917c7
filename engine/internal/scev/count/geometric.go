package count

import (
	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/scev/evolution"
	"scevscript/engine/internal/scev/proof"
)

const (
	dividing    argument = "the value loses one digit in each iteration"
	multiplying argument = "the value is multiplied by a constant in each iteration"
	clearing    argument = "each iteration clears one bit"
)

// shrinking is a phi that is divided by a constant in each iteration. A signed division rounds towards zero and an
// arithmetic shift downwards.
type shrinking struct {
	divisor apint.Int
	op      ir.Op // udiv, sdiv or ashr
}

func (cn *counter) asShrinking(phi *evolution.Phi) (s shrinking, ok bool) {
	x, f := cn.X, cn.F
	if next := phi.Following; x.Kind(next) == expr.UDiv && x.Value(x.Arg(next, 0)) == phi.Value {
		s.divisor, ok = x.Unsigned(x.Arg(next, 1))
		s.op = ir.OpUDiv
	} else if s.op = f.Op(phi.Next); (s.op == ir.OpSDiv || s.op == ir.OpAShr) && f.Arg(phi.Next, 0) == phi.Value {
		if s.divisor, ok = f.Int(f.Arg(phi.Next, 1)); ok && s.op == ir.OpAShr {
			amount, small := s.divisor.Int64()
			if ok = small && amount >= 0 && amount < int64(cn.Width(phi.Value)); ok {
				s.divisor = apint.Pow2(int(amount))
			}
		}
	}
	return s, ok && apint.New(1).Less(s.divisor)
}

// solveGeometric accepts a phi that is divided or multiplied by a constant, or loses its lowest bit:
//
//	for (x = a; x > n; x /= 10)
//	for (x = a; x < n; x *= 2)
//	for (x = a; x != 0; x &= x - 1)
//	for (x = a; (x & 1) == 0; x >>= 1)
//	for (x = a; x > 0; x -= x & -x)
//	for (x = a; x >= 0; x = (x & (x + 1)) - 1)
//
// The counts are a number of digits, of one bits or of low zeros. Dividing and clearing cannot wrap. Multiplying needs a flag, or a
// bound small enough for the product of the last passing value to fit.
func (cn *counter) solveGeometric(t test) limit {
	x := cn.X
	if !x.DefinedBefore(t.Right, t.loop) {
		return limit{}
	}
	if result := cn.solveMagnitude(t); result.count != expr.None {
		return result
	}
	if result := cn.solveLowZeros(t); result.count != expr.None {
		return result
	}
	phi, next := cn.TestedPhi(t.Left, t.loop)
	if phi == nil || x.IsPointer(phi.First) {
		return limit{}
	}
	if t.Pred == ir.NE && x.Is(t.Right, 0) {
		t.Pred = ir.UGT
	}
	if s, ok := cn.asShrinking(phi); ok && t.Pred.IsGreater() {
		return cn.solveShrinking(t, phi.First, s, next)
	}
	if factor, rest := x.SplitFactor(phi.Following); x.Value(rest) == phi.Value && !factor.Is(1) {
		return cn.solveGrowing(t, phi, factor.Unsigned(x.Bits(rest)), next)
	}
	if (t.Pred == ir.UGT || t.Pred == ir.SGT) && x.Is(t.Right, 0) && cn.clearsLowestBit(phi) {
		// Clearing keeps a negative number from being positive, and a positive one from being negative.
		start := cn.ExtremeOf(expr.MaxKind(t.Pred.IsSigned()), phi.First, t.Right, cn.Entry(t.loop))
		return limit{count: cn.skipFirst(x.Count(expr.Ctpop, start), next, cn.Entry(t.loop)), sticks: true, rule: clearing}
	}
	if (t.Pred == ir.SGE && x.Is(t.Right, 0) || t.Pred == ir.SGT && x.Is(t.Right, -1)) && !next && cn.precedesClearing(phi) {
		start := cn.ExtremeOf(expr.SMax, phi.First, x.Int(-1, x.Bits(phi.First)), cn.Entry(t.loop))
		return limit{count: x.Count(expr.Ctpop, x.Plus(start, 1)), rule: clearing}
	}
	return limit{}
}

// precedesClearing reports whether a phi plus 1 loses its lowest bit in each iteration. Read as unsigned, that sum is
// exact for a phi that is not negative.
func (cn *counter) precedesClearing(phi *evolution.Phi) bool {
	x, self := cn.X, cn.X.Unknown(phi.Value)
	masked, c := x.SplitConstant(phi.Following)
	return c.Is(-1) && cn.masks(x.Value(masked), self, x.Plus(self, 1))
}

// skipFirst turns the count for a phi into that for its next value, given that a failed test goes on failing.
func (cn *counter) skipFirst(count expr.Expr, next bool, at proof.Point) expr.Expr {
	if !next {
		return count
	}
	return cn.X.Plus(cn.NonZero(count, at), -1)
}

func (cn *counter) clearsLowestBit(phi *evolution.Phi) bool {
	f, self := cn.F, cn.X.Unknown(phi.Value)
	if op := f.Op(phi.Next); op == ir.OpSub || op == ir.OpXor {
		return f.Arg(phi.Next, 0) == phi.Value && cn.masks(f.Arg(phi.Next, 1), self, cn.X.Neg(self))
	}
	return cn.masks(phi.Next, self, cn.X.Plus(self, -1))
}

// masks reports whether v is a & b.
func (cn *counter) masks(v ir.Value, a, b expr.Expr) bool {
	if cn.F.Op(v) != ir.OpAnd {
		return false
	}
	p, q := cn.Operand(v, 0), cn.Operand(v, 1)
	return p == a && q == b || p == b && q == a
}

// solveLowZeros handles "x is even" for an x that is halved. Halving an even number is exact however it rounds, so each step
// drops one of the zeros at the bottom. Only 0 never runs out of them.
func (cn *counter) solveLowZeros(t test) limit {
	x := cn.X
	even := t.Pred == ir.EQ && x.Is(t.Right, 0) || t.Pred == ir.NE && x.Is(t.Right, 1)
	if !even || x.Kind(t.Left) != expr.Trunc || x.Bits(t.Left) != 1 {
		return limit{}
	}
	phi, next := cn.TestedPhi(x.Arg(t.Left, 0), t.loop)
	if phi == nil || next {
		return limit{}
	}
	if s, ok := cn.asShrinking(phi); !ok || !s.divisor.Is(2) {
		return limit{}
	}
	result := limit{count: x.Count(expr.Cttz, phi.First), rule: dividing}
	cn.orUnless(&result, cn.SimplifyCondition(x.ICmp(ir.EQ, phi.First, x.Int(0, x.Bits(phi.First))), cn.Entry(t.loop)), irregularCounter)
	return result
}

// solveMagnitude handles "x + c >u 2c", which is how a compiler writes |x| > c, for a signed division.
func (cn *counter) solveMagnitude(t test) limit {
	x := cn.X
	rest, c := x.SplitConstant(t.Left)
	width, _ := x.Unsigned(t.Right)
	if t.Pred == ir.UGE {
		width = width.Plus(-1)
	} else if t.Pred != ir.UGT {
		return limit{}
	}
	if c.Sign() <= 0 || !width.Eq(c.Shl(1)) {
		return limit{}
	}
	if phi, next := cn.TestedPhi(rest, t.loop); phi != nil {
		if s, ok := cn.asShrinking(phi); ok && s.op == ir.OpSDiv {
			t.Comparison, s.op = proof.Compare(ir.UGT, rest, x.Const(c, x.Bits(rest))), ir.OpUDiv
			return cn.solveShrinking(t, cn.Magnitude(phi.First, cn.Entry(t.loop)), s, next)
		}
	}
	return limit{}
}

// solveShrinking handles "x > bound" where x is start / d^k in iteration k. That is at least m = bound + 1 exactly while
// d^k <= start / m, so the count is the number of digits of start / m in base d.
func (cn *counter) solveShrinking(t test, start expr.Expr, s shrinking, next bool) limit {
	x, at, bits := cn.X, cn.Entry(t.loop), cn.X.Bits(start)
	zero := x.Int(0, bits)
	result := limit{sticks: true, rule: dividing}
	switch nonNegative := cn.RangeAt(start, at).NonNegative(); {
	case t.Pred.IsSigned():
		// Against a bound that is not negative, a negative start fails at once. Any other stays as if unsigned.
		if s.op == ir.OpUDiv && !nonNegative && !next {
			return limit{}
		}
		cn.require(&result, x.ICmp(ir.SGE, t.Right, x.Int(int64(boolIndex(!t.Pred.IsStrict())), bits)), t.loop, irregularCounter)
		if s.op != ir.OpUDiv && !nonNegative {
			start = x.MinMax(expr.SMax, start, zero)
		}
	case nonNegative || s.op == ir.OpUDiv:
	case s.op == ir.OpSDiv && t.Pred == ir.UGT && t.Right == zero:
		start = cn.Magnitude(start, at)
	case s.op == ir.OpAShr && t.Pred == ir.UGT && t.Right == zero:
		cn.orUnless(&result, x.ICmp(ir.SLT, start, zero), irregularCounter) // it settles at -1
	default:
		cn.require(&result, x.ICmp(ir.SGE, start, zero), t.loop, irregularCounter)
	}
	least := t.Right
	if next {
		start = x.UDiv(start, x.Const(s.divisor, bits))
	}
	if t.Pred.IsStrict() {
		least = x.Plus(least, 1)
	} else {
		cn.orUnless(&result, x.ICmp(ir.EQ, least, zero), irregularCounter)
	}
	result.count = cn.digits(x.UDiv(start, cn.NonZero(least, at)), s.divisor, at)
	if result.count != expr.None && t.Pred == ir.UGT && !cn.RangeAt(least, at).NonZero() {
		result.count = x.Select(x.ICmp(ir.EQ, least, zero), zero, result.count)
	}
	return result
}

// digits returns how many powers of a base, from 1 upwards, are at most n.
func (cn *counter) digits(n expr.Expr, base apint.Int, at proof.Point) expr.Expr {
	const maxTerms = 40
	x, bits := cn.X, cn.X.Bits(n)
	if shift, isPower := base.Log2(); isPower && bits > 2 {
		return cn.CeilDivide(x.Sub(x.Int(int64(bits), bits), x.Count(expr.Ctlz, n)), x.Int(int64(shift), bits), at)
	}
	terms, power := []expr.Expr{x.Int(0, bits)}, apint.New(1)
	if x.Kind(n) == expr.UDiv && x.Kind(x.Arg(n, 1)) == expr.Constant {
		power, _ = x.Unsigned(x.Arg(n, 1)) // n / c >= p is n >= c * p
		n = x.Arg(n, 0)
	}
	for most := cn.RangeAt(n, at).U.Hi; !most.Less(power); power = power.Mul(base) {
		if terms = append(terms, x.ZExt(x.ICmp(ir.UGE, n, x.Const(power, bits)), bits)); len(terms) > maxTerms {
			return expr.None
		}
	}
	return x.Add(terms...)
}

// solveGrowing handles a phi that is start * factor^k in iteration k.
func (cn *counter) solveGrowing(t test, phi *evolution.Phi, factor apint.Int, next bool) limit {
	x, at, bits, start := cn.X, cn.Entry(t.loop), cn.X.Bits(phi.First), phi.First
	if bits <= 2 {
		return limit{}
	}
	zero := x.Int(0, bits)
	if twos := factor.TrailingZeros(bits); t.Pred == ir.UGT && t.Right == zero && twos > 0 {
		// Each step adds that many zeros at the bottom, until there is nothing else.
		rest := x.Sub(x.Int(int64(bits), bits), x.Count(expr.Cttz, start))
		return limit{count: cn.skipFirst(cn.CeilDivide(rest, x.Int(int64(twos), bits), at), next, at), sticks: true, rule: multiplying}
	}
	signed := t.Pred.IsSigned()
	if !t.Pred.IsLess() || !factor.Fits(bits, signed) {
		return limit{}
	}
	// While nothing wraps, a positive start * factor^k is at most the last passing value exactly while
	// factor^k <= last / start.
	result := limit{rule: multiplying}
	passes, last := x.ICmp(t.Pred, start, t.Right), t.Right
	if t.Pred.IsStrict() {
		last = x.Plus(last, -1)
	}
	op := cn.F.Op(phi.Next)
	flagged := (op == ir.OpMul || op == ir.OpShl) && cn.F.Flags(phi.Next).Has(evolution.ExactFlag(signed)) && cn.F.Arg(phi.Next, 0) == phi.Value &&
		t.values[0] == phi.ItselfOrNext(next)
	if top, ok := cn.lastPower(start, factor, signed, next); ok && !flagged {
		// Beyond this it is the least signed value or zero for good, and those pass too.
		cn.orUnless(&result, cn.SimplifyCondition(x.ICmp(t.Pred, top, t.Right), at), mayWrap)
	} else if !flagged {
		room := apint.Domain(bits, signed).Hi.Div(factor)
		cn.require(&result, x.ICmp(t.Pred.OrEqual(), t.Right, x.Const(room.Plus(int64(boolIndex(t.Pred.IsStrict()))), bits)), t.loop, mayWrap)
		if next {
			cn.require(&result, x.ICmp(ir.ULE, start, x.Const(room, bits)), t.loop, mayWrap)
		}
	}
	if next {
		start = x.Scale(start, factor)
		passes = x.ICmp(t.Pred, start, t.Right)
	}
	if idle := x.ICmp(t.Pred.OrEqual(), start, zero); flagged || !signed {
		cn.orUnless(&result, x.MinMax(expr.UMin, passes, idle), strideSign)
	} else {
		cn.require(&result, x.Not(idle), t.loop, strideSign)
	}
	if count := cn.digits(x.UDiv(last, cn.NonZero(start, at)), factor, at); count != expr.None {
		result.count = x.Select(cn.SimplifyCondition(passes, at), count, zero)
	}
	result.ends = flagged && cn.RangeAt(phi.First, at).NonZero()
	return result
}

// lastPower returns the last value that a phi has before it wraps, if its start and its factor are powers of two. With next,
// that must not be the start.
func (cn *counter) lastPower(start expr.Expr, factor apint.Int, signed, next bool) (expr.Expr, bool) {
	bits := cn.X.Bits(start)
	first, constant := cn.X.Unsigned(start)
	from, startsAtPower := first.Log2()
	each, isPower := factor.Log2()
	room := bits - 1 - boolIndex(signed) - from
	if !constant || !startsAtPower || !isPower || room < each*boolIndex(next) {
		return expr.None, false
	}
	return cn.X.Const(apint.Pow2(from+room/each*each), bits), true
}
