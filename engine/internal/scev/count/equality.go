package count

import (
	"cmp"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/scev/proof"
)

const (
	whileEqual argument = "the two sides can be equal for one iteration at most"
	reaching   argument = "the counter reaches the other side after the distance divided by its stride"
	congruence argument = "the counter reaches the other side modulo its width, perhaps after wrapping"
)

// solveEquality accepts == and != where the difference of the sides is affine:
//
//	for (i = a; i != n; i += s)
//
// The difference is zero first at the least k with a - n + k*s = 0. That is solved modulo 2^bits, so wrapping is accounted
// for; a variable s needs a flag that keeps the counter from going all the way round, or must be a power of two, which
// meets nothing new after that. Where there is no solution the test never fails.
// A test with == passes at most once, unless s is zero.
func (cn *counter) solveEquality(t test) limit {
	x, l := cn.X, t.loop
	if !t.Pred.IsEquality() {
		return limit{}
	}
	difference := x.Sub(t.Left, t.Right)
	if x.DefinedBefore(difference, l) {
		t.Left, t.Right = difference, x.Int(0, x.Bits(difference))
		return cn.invariantLimit(t)
	}
	if !x.IsAffine(difference, l) {
		return limit{}
	}
	start, step, zero := x.Start(difference), x.Step(difference), x.Int(0, x.Bits(difference))
	var flags proof.Flags
	if x.IsAffine(t.Left, l) && x.DefinedBefore(t.Right, l) && (t.Pred == ir.EQ || !x.Is(step, 1) && !x.Is(step, -1)) {
		flags = cn.flagsOf(&t, 0)
	}
	var result limit
	if t.Pred == ir.EQ {
		// Equal sides differ after one step, unless the step is zero.
		equal := cn.SimplifyCondition(x.ICmp(ir.EQ, start, zero), cn.Entry(l))
		result = limit{count: x.ZExt(equal, x.Bits(zero)), rule: whileEqual}
		cn.orUnless(&result, x.MinMax(expr.UMin, equal, x.ICmp(ir.EQ, step, zero)), strideSign)
	} else if c, constant := x.Constant(step); constant {
		result = cn.reachesZero(start, c, flags != 0 && len(cn.G.Exits(l)) == 1, cn.Entry(l))
	} else if flags != 0 || cn.isPowerOfTwo(step, start, l) || cn.isPowerOfTwo(x.Neg(step), start, l) {
		result = cn.reachesZeroDirectly(start, step, cn.Entry(l))
	} else if steps := cmp.Or(cn.cancelFactor(x.Neg(start), step, cn.Entry(l)), cn.cancelFactor(start, x.Neg(step), cn.Entry(l))); steps != expr.None {
		result = limit{count: steps, rule: reaching}
	} else {
		return limit{why: unknownStride}
	}
	result.ends = flags != 0 && cn.RangeAt(step, cn.Entry(l)).NonZero()
	return result
}

// reachesZero returns the least k with start + k*step = 0, modulo 2^bits.
//
// If the step divides the distance to zero, that quotient is the answer, since no earlier multiple can be the same. If it
// does not, the counter has to go round; direct says that it cannot. Otherwise, with step = odd * 2^twos, there is a
// solution exactly when 2^twos divides the distance, and it is unique modulo 2^(bits-twos).
func (cn *counter) reachesZero(start expr.Expr, step apint.Int, direct bool, at proof.Point) limit {
	x, bits := cn.X, cn.X.Bits(start)
	distance, speed := start, step.Abs()
	if step.Sign() > 0 {
		distance = x.Neg(start)
	}
	result := limit{count: cn.Divide(distance, x.Const(speed, bits), at), rule: reaching}
	if speed.Is(1) || cn.IsMultiple(distance, speed, at) {
		return result
	}
	twos, isPower := speed.Log2()
	if !direct && !isPower {
		twos = speed.TrailingZeros(bits)
		speed, result.rule = apint.Pow2(twos), congruence
		result.count = cn.Divide(x.Scale(distance, step.Abs().Shr(twos).Inverse(bits)), x.Const(speed, bits), at)
	}
	if cn.TrailingZerosAt(distance, at) < twos || result.rule != congruence {
		cn.orUnless(&result, x.ICmp(ir.NE, x.URem(distance, x.Const(speed, bits)), x.Int(0, bits)), mayStepOver)
	}
	return result
}

// reachesZeroDirectly handles a variable step that never takes the counter all the way round. If it reaches zero at all,
// it does so after exactly distance / |step| steps; a zero step reaches it only from zero.
func (cn *counter) reachesZeroDirectly(start, step expr.Expr, at proof.Point) limit {
	x, zero := cn.X, cn.X.Int(0, cn.X.Bits(start))
	falling := cn.SimplifyCondition(x.ICmp(ir.SLT, step, zero), at)
	distance, speed := x.Select(falling, start, x.Neg(start)), x.Select(falling, x.Neg(step), step)
	result := limit{count: x.UDiv(distance, cn.NonZero(speed, at)), rule: reaching}
	if quotient := cn.cancelFactor(distance, speed, at); quotient != expr.None {
		result.count = quotient
		return result
	}
	cn.orUnless(&result, x.ICmp(ir.NE, x.Mul(result.count, speed), distance), mayStepOver)
	return result
}

// isPowerOfTwo reports whether e has exactly one bit set, given that what the first test sees is not poison.
func (cn *counter) isPowerOfTwo(e, first expr.Expr, l flow.Loop) bool {
	v := max(cn.X.Value(e), cn.X.Instruction(e))
	if cn.F.Op(v) != ir.OpShl {
		return false
	}
	shifted, constant := cn.F.Int64(cn.F.Arg(v, 0))
	return constant && shifted == 1 && (cn.X.Contains(first, e) || !cn.MayBePoison(e, l))
}

// cancelFactor returns q if the distance is speed * q without wrapping, and the speed is not zero.
func (cn *counter) cancelFactor(distance, speed expr.Expr, at proof.Point) expr.Expr {
	x := cn.X
	if !cn.RangeAt(speed, at).NonZero() {
		return expr.None
	}
	scale, symbol := x.SplitFactor(speed)
	quotient := x.Int(0, x.Bits(distance))
	for factor, rest := range cn.Terms(distance) {
		cofactor := x.Int(1, x.Bits(distance))
		if rest != symbol {
			if x.Kind(rest) != expr.Mul || len(x.Args(rest)) != 2 || x.Arg(rest, 0) != symbol && x.Arg(rest, 1) != symbol {
				return expr.None
			}
			if cofactor = x.Arg(rest, 0); cofactor == symbol {
				cofactor = x.Arg(rest, 1)
			}
		}
		quotient = x.Add(quotient, x.Scale(cofactor, factor.Div(scale)))
	}
	product := cn.RangeAt(quotient, at).U.Hi.Mul(cn.RangeAt(speed, at).U.Hi)
	roundsDown := x.Kind(quotient) == expr.UDiv && x.Arg(quotient, 1) == speed
	if !roundsDown && !product.Fits(x.Bits(distance), false) || cn.distribute(quotient, speed) != distance {
		return expr.None
	}
	return quotient
}

// distribute multiplies each term of a sum.
func (cn *counter) distribute(sum, by expr.Expr) expr.Expr {
	x := cn.X
	product := x.Int(0, x.Bits(sum))
	for factor, rest := range cn.Terms(sum) {
		if rest == expr.None {
			product = x.Add(product, x.Scale(by, factor))
		} else {
			product = x.Add(product, x.Scale(x.Mul(rest, by), factor))
		}
	}
	return product
}
