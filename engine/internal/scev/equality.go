package scev

import (
	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/ir"
)

// solveEquality handles == and != where the difference of the sides is affine.
func (a *Analysis) solveEquality(t test) limit {
	x, l := a.X, t.loop
	difference := x.Sub(t.left, t.right)
	if x.DefinedBefore(difference, l) {
		t.left, t.right = difference, x.Int(0, x.Bits(difference))
		return a.invariantLimit(t)
	}
	if !x.IsAffine(difference, l) {
		return limit{}
	}
	start, step, zero := x.Start(difference), x.Step(difference), x.Int(0, x.Bits(difference))
	var flags Flags
	if x.IsAffine(t.left, l) && x.DefinedBefore(t.right, l) && (t.pred == ir.EQ || !x.Is(step, 1) && !x.Is(step, -1)) {
		flags = a.flagsOf(&t, 0)
	}
	var result limit
	if t.pred == ir.EQ {
		// Equal sides differ after one step, unless the step is zero.
		equal := a.simplifyCondition(x.ICmp(ir.EQ, start, zero), a.entry(l))
		result = limit{count: x.ZExt(equal, x.Bits(zero)), rule: whileEqual}
		a.orUnless(&result, x.MinMax(expr.UMin, equal, x.ICmp(ir.EQ, step, zero)), strideSign)
	} else if c, constant := x.Constant(step); constant {
		result = a.reachesZero(start, c, flags != 0 && len(a.G.Exits(l)) == 1, a.entry(l))
	} else if flags != 0 {
		result = a.reachesZeroDirectly(start, step, a.entry(l))
	} else {
		return limit{why: unknownStride}
	}
	result.ends = flags != 0 && a.rangeAt(step, a.entry(l)).NonZero()
	return result
}

// reachesZero returns the least k with start + k*step = 0, modulo 2^bits.
//
// If the step divides the distance to zero, that quotient is the answer, since no earlier multiple can be the same. If it
// does not, the counter has to go round; direct says that it cannot. Otherwise, with step = odd * 2^twos, there is a
// solution exactly when 2^twos divides the distance, and it is unique modulo 2^(bits-twos).
func (a *Analysis) reachesZero(start expr.Expr, step apint.Int, direct bool, at point) limit {
	x, bits := a.X, a.X.Bits(start)
	distance, speed := start, step.Abs()
	if step.Sign() > 0 {
		distance = x.Neg(start)
	}
	result := limit{count: a.divide(distance, x.Const(speed, bits), at), rule: reaching}
	if speed.Is(1) || a.isMultiple(distance, speed, at) {
		return result
	}
	twos, isPower := speed.Log2()
	if !direct && !isPower {
		twos = speed.TrailingZeros(bits)
		speed, result.rule = apint.Pow2(twos), congruence
		result.count = a.divide(x.Scale(distance, step.Abs().Shr(twos).Inverse(bits)), x.Const(speed, bits), at)
	}
	if a.trailingZerosAt(distance, at) < twos || result.rule != congruence {
		a.orUnless(&result, x.ICmp(ir.NE, x.URem(distance, x.Const(speed, bits)), x.Int(0, bits)), mayStepOver)
	}
	return result
}

// reachesZeroDirectly handles a variable step that never takes the counter all the way round. If it reaches zero at all,
// it does so after exactly distance / |step| steps; a zero step reaches it only from zero.
func (a *Analysis) reachesZeroDirectly(start, step expr.Expr, at point) limit {
	x, zero := a.X, a.X.Int(0, a.X.Bits(start))
	falling := a.simplifyCondition(x.ICmp(ir.SLT, step, zero), at)
	distance, speed := x.Select(falling, start, x.Neg(start)), x.Select(falling, x.Neg(step), step)
	result := limit{count: x.UDiv(distance, a.nonZero(speed, at)), rule: reaching}
	if quotient := a.cancelFactor(distance, speed, at); quotient != expr.None {
		result.count = quotient
		return result
	}
	a.orUnless(&result, x.ICmp(ir.NE, x.Mul(result.count, speed), distance), mayStepOver)
	return result
}

// cancelFactor returns q if the distance is speed * q without wrapping, and the speed is not zero.
func (a *Analysis) cancelFactor(distance, speed expr.Expr, at point) expr.Expr {
	x := a.X
	if !a.rangeAt(speed, at).NonZero() {
		return expr.None
	}
	scale, symbol := x.SplitFactor(speed)
	quotient := x.Int(0, x.Bits(distance))
	for factor, rest := range a.terms(distance) {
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
	product := a.rangeAt(quotient, at).U.Hi.Mul(a.rangeAt(speed, at).U.Hi)
	if !product.Fits(x.Bits(distance), false) || a.distribute(quotient, speed) != distance {
		return expr.None
	}
	return quotient
}

// distribute multiplies each term of a sum.
func (a *Analysis) distribute(sum, by expr.Expr) expr.Expr {
	x := a.X
	product := x.Int(0, x.Bits(sum))
	for factor, rest := range a.terms(sum) {
		if rest == expr.None {
			product = x.Add(product, x.Scale(by, factor))
		} else {
			product = x.Add(product, x.Scale(x.Mul(rest, by), factor))
		}
	}
	return product
}

// solveUnitStep handles != with a step that is 1 or -1, as in a walk that goes either up or down.
func (a *Analysis) solveUnitStep(t test) limit {
	x, step := a.X, a.X.Step(t.left)
	steps := a.rangeAt(step, a.entry(t.loop)).S
	if x.Kind(step) == expr.Constant || !steps.Within(apint.Interval{Lo: apint.New(-1), Hi: apint.New(1)}) ||
		!a.holds(comparison{ir.NE, step, x.Int(0, x.Bits(step))}, a.entry(t.loop)) {
		return limit{}
	}
	// A step of 1 or -1 is its own inverse.
	return limit{count: x.Mul(x.Sub(t.right, x.Start(t.left)), step), rule: reaching}
}
