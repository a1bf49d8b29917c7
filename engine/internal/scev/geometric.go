package scev

import (
	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/ir"
)

// testedPhi returns the unsolved phi of the test's loop that e is, or is the next value of.
func (a *Analysis) testedPhi(e expr.Expr, t *test) (phi *headerPhi, next bool) {
	phis := a.loops[t.loop].phis
	if phi := a.headerPhi(a.X.Value(e)); phi != nil && a.G.LoopOfValue(phi.value) == t.loop && phi.following != expr.None {
		return phi, false
	}
	for i := range phis[:min(len(phis), maxConjuncts)] {
		if phis[i].following == e {
			return &phis[i], true
		}
	}
	return nil, false
}

// shrinking is a phi that is divided by a constant in each iteration. A signed division rounds towards zero and an
// arithmetic shift downwards.
type shrinking struct {
	divisor apint.Int
	op      ir.Op // udiv, sdiv or ashr
}

func (a *Analysis) asShrinking(phi *headerPhi) (s shrinking, ok bool) {
	x, f := a.X, a.F
	if next := phi.following; x.Kind(next) == expr.UDiv && x.Value(x.Arg(next, 0)) == phi.value {
		s.divisor, ok = x.Unsigned(x.Arg(next, 1))
		s.op = ir.OpUDiv
	} else if s.op = f.Op(phi.next); (s.op == ir.OpSDiv || s.op == ir.OpAShr) && f.Arg(phi.next, 0) == phi.value {
		if s.divisor, ok = f.Int(f.Arg(phi.next, 1)); ok && s.op == ir.OpAShr {
			amount, small := s.divisor.Int64()
			if ok = small && amount >= 0 && amount < int64(a.bits(phi.value)); ok {
				s.divisor = apint.Pow2(int(amount))
			}
		}
	}
	return s, ok && apint.New(1).Less(s.divisor)
}

// solveGeometric handles a phi that is divided or multiplied by a constant, or loses its lowest bit, in each iteration.
func (a *Analysis) solveGeometric(t test) limit {
	x := a.X
	if !x.DefinedBefore(t.right, t.loop) {
		return limit{}
	}
	if result := a.solveMagnitude(t); result.count != expr.None {
		return result
	}
	phi, next := a.testedPhi(t.left, &t)
	if phi == nil || x.IsPointer(phi.first) {
		return limit{}
	}
	if t.pred == ir.NE && x.Is(t.right, 0) {
		t.pred = ir.UGT
	}
	if s, ok := a.asShrinking(phi); ok && t.pred.IsGreater() {
		return a.solveShrinking(t, phi.first, s, next)
	}
	if factor, rest := x.SplitFactor(phi.following); x.Value(rest) == phi.value && !factor.Is(1) {
		return a.solveGrowing(t, phi, factor.Unsigned(x.Bits(rest)), next)
	}
	if t.pred == ir.UGT && x.Is(t.right, 0) && a.clearsLowestBit(phi) {
		return limit{count: a.skipFirst(x.Count(expr.Ctpop, phi.first), next, a.entry(t.loop)), sticks: true, rule: clearing}
	}
	return limit{}
}

// skipFirst turns the count for a phi into that for its next value, given that a failed test goes on failing.
func (a *Analysis) skipFirst(count expr.Expr, next bool, at point) expr.Expr {
	if !next {
		return count
	}
	return a.X.Plus(a.nonZero(count, at), -1)
}

func (a *Analysis) clearsLowestBit(phi *headerPhi) bool {
	if a.F.Op(phi.next) != ir.OpAnd {
		return false
	}
	self := a.X.Unknown(phi.value)
	p, q, less := a.operand(phi.next, 0), a.operand(phi.next, 1), a.X.Plus(self, -1)
	return p == self && q == less || p == less && q == self
}

// solveMagnitude handles "x + c >u 2c", which is how a compiler writes |x| > c, for a signed division.
func (a *Analysis) solveMagnitude(t test) limit {
	x := a.X
	rest, c := x.SplitConstant(t.left)
	width, _ := x.Unsigned(t.right)
	if t.pred == ir.UGE {
		width = width.Plus(-1)
	} else if t.pred != ir.UGT {
		return limit{}
	}
	if c.Sign() <= 0 || !width.Eq(c.Shl(1)) {
		return limit{}
	}
	if phi, next := a.testedPhi(rest, &t); phi != nil {
		if s, ok := a.asShrinking(phi); ok && s.op == ir.OpSDiv {
			t.comparison, s.op = comparison{ir.UGT, rest, x.Const(c, x.Bits(rest))}, ir.OpUDiv
			return a.solveShrinking(t, a.magnitude(phi.first, a.entry(t.loop)), s, next)
		}
	}
	return limit{}
}

// solveShrinking handles "x > bound" where x is start / d^k in iteration k. That is at least m = bound + 1 exactly while
// d^k <= start / m, so the count is the number of digits of start / m in base d.
func (a *Analysis) solveShrinking(t test, start expr.Expr, s shrinking, next bool) limit {
	x, at, bits := a.X, a.entry(t.loop), a.X.Bits(start)
	zero := x.Int(0, bits)
	result := limit{sticks: true, rule: dividing}
	switch nonNegative := a.rangeAt(start, at).NonNegative(); {
	case t.pred.IsSigned():
		// Against a bound that is not negative, a negative start fails at once. Any other stays as if unsigned.
		if s.op == ir.OpUDiv && !nonNegative && !next {
			return limit{}
		}
		a.require(&result, x.ICmp(ir.SGE, t.right, x.Int(int64(boolIndex(!t.pred.IsStrict())), bits)), t.loop, irregularCounter)
		if s.op != ir.OpUDiv && !nonNegative {
			start = x.MinMax(expr.SMax, start, zero)
		}
	case nonNegative || s.op == ir.OpUDiv:
	case s.op == ir.OpSDiv && t.pred == ir.UGT && t.right == zero:
		start = a.magnitude(start, at)
	case s.op == ir.OpAShr && t.pred == ir.UGT && t.right == zero:
		a.orUnless(&result, x.ICmp(ir.SLT, start, zero), irregularCounter) // it settles at -1
	default:
		a.require(&result, x.ICmp(ir.SGE, start, zero), t.loop, irregularCounter)
	}
	least := t.right
	if next {
		start = x.UDiv(start, x.Const(s.divisor, bits))
	}
	if t.pred.IsStrict() {
		least = x.Plus(least, 1)
	} else {
		a.orUnless(&result, x.ICmp(ir.EQ, least, zero), irregularCounter)
	}
	result.count = a.digits(x.UDiv(start, a.nonZero(least, at)), s.divisor, at)
	if result.count != expr.None && t.pred == ir.UGT && !a.rangeAt(least, at).NonZero() {
		result.count = x.Select(x.ICmp(ir.EQ, least, zero), zero, result.count)
	}
	return result
}

// digits returns how many powers of a base, from 1 upwards, are at most n.
func (a *Analysis) digits(n expr.Expr, base apint.Int, at point) expr.Expr {
	const maxTerms = 40
	x, bits := a.X, a.X.Bits(n)
	if shift, isPower := base.Log2(); isPower && bits > 2 {
		return a.ceilDivide(x.Sub(x.Int(int64(bits), bits), x.Count(expr.Ctlz, n)), x.Int(int64(shift), bits), at)
	}
	terms, power := []expr.Expr{x.Int(0, bits)}, apint.New(1)
	if x.Kind(n) == expr.UDiv && x.Kind(x.Arg(n, 1)) == expr.Constant {
		power, _ = x.Unsigned(x.Arg(n, 1)) // n / c >= p is n >= c * p
		n = x.Arg(n, 0)
	}
	for most := a.rangeAt(n, at).U.Hi; !most.Less(power); power = power.Mul(base) {
		if terms = append(terms, x.ZExt(x.ICmp(ir.UGE, n, x.Const(power, bits)), bits)); len(terms) > maxTerms {
			return expr.None
		}
	}
	return x.Add(terms...)
}

// solveGrowing handles a phi that is start * factor^k in iteration k.
func (a *Analysis) solveGrowing(t test, phi *headerPhi, factor apint.Int, next bool) limit {
	x, at, bits, start := a.X, a.entry(t.loop), a.X.Bits(phi.first), phi.first
	if bits <= 2 {
		return limit{}
	}
	zero := x.Int(0, bits)
	if twos := factor.TrailingZeros(bits); t.pred == ir.UGT && t.right == zero && twos > 0 {
		// Each step adds that many zeros at the bottom, until there is nothing else.
		rest := x.Sub(x.Int(int64(bits), bits), x.Count(expr.Cttz, start))
		return limit{count: a.skipFirst(a.ceilDivide(rest, x.Int(int64(twos), bits), at), next, at), sticks: true, rule: multiplying}
	}
	signed := t.pred.IsSigned()
	if !t.pred.IsLess() || !factor.Fits(bits, signed) {
		return limit{}
	}
	// While nothing wraps, a positive start * factor^k is at most the last passing value exactly while
	// factor^k <= last / start.
	result := limit{rule: multiplying}
	passes, last := x.ICmp(t.pred, start, t.right), t.right
	if t.pred.IsStrict() {
		last = x.Plus(last, -1)
	}
	op := a.F.Op(phi.next)
	flagged := (op == ir.OpMul || op == ir.OpShl) && a.F.Flags(phi.next).Has(exactFlag(signed)) && a.F.Arg(phi.next, 0) == phi.value &&
		t.values[0] == phi.itselfOrNext(next)
	if !flagged {
		room := apint.Domain(bits, signed).Hi.Div(factor)
		a.require(&result, x.ICmp(t.pred.OrEqual(), t.right, x.Const(room.Plus(int64(boolIndex(t.pred.IsStrict()))), bits)), t.loop, mayWrap)
		if next {
			a.require(&result, x.ICmp(ir.ULE, start, x.Const(room, bits)), t.loop, mayWrap)
		}
	}
	if next {
		start = x.Scale(start, factor)
		passes = x.ICmp(t.pred, start, t.right)
	}
	if idle := x.ICmp(t.pred.OrEqual(), start, zero); flagged || !signed {
		a.orUnless(&result, x.MinMax(expr.UMin, passes, idle), strideSign)
	} else {
		a.require(&result, x.Not(idle), t.loop, strideSign)
	}
	if count := a.digits(x.UDiv(last, a.nonZero(start, at)), factor, at); count != expr.None {
		result.count = x.Select(a.simplifyCondition(passes, at), count, zero)
	}
	result.ends = flagged && a.rangeAt(phi.first, at).NonZero()
	return result
}

func boolIndex(b bool) int {
	if b {
		return 1
	}
	return 0
}
