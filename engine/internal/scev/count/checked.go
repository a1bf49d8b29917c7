package count

import (
	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/scev/proof"
)

const overflowCheck argument = "the counter takes as many steps as fit before it would wrap"

// solveChecked accepts the test with which a step is checked for overflow:
//
//	for (x = a; x + s > x; x += s)
//
// Read as unsigned, s lands above x exactly if it is not zero and the exact sum fits; that holds for the signed order too.
// So the count is (MAX - a) / s, in which nothing wraps. With >= the test never fails for s = 0.
func (cn *counter) solveChecked(t test) limit {
	x, at := cn.X, cn.Entry(t.loop)
	before, step, ok := cn.asOverflowCheck(t.Comparison, t.loop)
	if !ok {
		return limit{}
	}
	bits, zero := x.Bits(step), x.Int(0, x.Bits(step))
	room := x.Sub(x.Const(apint.Domain(bits, t.Pred.IsSigned()).Hi, bits), x.Start(before))
	result, idle := limit{count: x.UDiv(room, cn.NonZero(step, at)), rule: overflowCheck}, cn.SimplifyCondition(x.ICmp(ir.EQ, step, zero), at)
	if t.Pred.IsStrict() {
		result.count = x.Select(idle, zero, result.count)
	} else {
		cn.orUnless(&result, idle, strideSign)
	}
	return result
}

func (cn *counter) asOverflowCheck(c proof.Comparison, l flow.Loop) (before, step expr.Expr, ok bool) {
	x := cn.X
	if c.Pred.IsGreater() {
		c = c.Swapped()
	}
	if c.Pred.IsEquality() || x.IsPointer(c.Left) || !x.IsAffine(c.Left, l) || x.PostInc(c.Left) != c.Right {
		return expr.None, expr.None, false
	}
	return c.Left, x.Step(c.Left), true
}

// useOverflowChecks solves a test whose counter may wrap, if another test of the branch fails before it does. The new count
// is right only while that other passes, so nothing may be restated after this.
func (cn *counter) useOverflowChecks(parts []conjunct, b ir.Block, l flow.Loop) {
	for i := range parts {
		t := &parts[i].limit
		for j := 0; j < len(parts) && parts[i].open() && t.test.Left != expr.None; j++ {
			if check := &parts[j]; check.sure() && check.rule != givenOthers && check.test.Left != expr.None {
				if retried := cn.solveGiven(check.test, t.test, b, l); retried.sure() {
					retried.test, retried.rule, retried.sticks, retried.ends = t.test, givenOthers, false, false
					*t = retried
				}
			}
		}
	}
}

func (cn *counter) solveGiven(check, c proof.Comparison, b ir.Block, l flow.Loop) limit {
	x := cn.X
	if x.DefinedBefore(c.Left, l) {
		c = c.Swapped()
	}
	if before, step, ok := cn.asOverflowCheck(check, l); ok && check.Pred.IsStrict() && c.Left == x.PostInc(before) &&
		c.Pred.IsLess() && c.Pred.IsSigned() == check.Pred.IsSigned() && x.DefinedBefore(c.Right, l) {
		rise := approach{
			cn: cn, at: cn.Entry(l), pred: c.Pred, start: x.Start(c.Left), bound: c.Right, speed: step,
			rising: true, signed: c.Pred.IsSigned(), bits: x.Bits(step),
		}
		return rise.approaches(false)
	}
	if extra := cn.flagsGiven(check, c, l); extra != 0 {
		return cn.solveTest(test{Comparison: c, extra: extra, loop: l, block: b})
	}
	return limit{}
}

// flagsGiven handles an overflow check beside the real test, as in "i < MAX - 2 && i + 3 < n": while the check passes, the
// tested counter is an exact distance from one that does not wrap.
func (cn *counter) flagsGiven(check, c proof.Comparison, l flow.Loop) proof.Flags {
	x, signed := cn.X, c.Pred.IsSigned()
	if x.DefinedBefore(check.Left, l) {
		check = check.Swapped()
	}
	if !x.IsAffine(check.Left, l) || !x.DefinedBefore(check.Right, l) || !x.DefinedBefore(c.Right, l) ||
		x.IsPointer(c.Left) || x.IsPointer(check.Left) || x.Bits(c.Left) > x.Bits(check.Left) {
		return 0
	}
	// The check may be made on a wider counter, whose step must then mean the same in the narrow type.
	if x.Bits(c.Left) < x.Bits(check.Left) && !cn.RangeAt(x.Step(check.Left), cn.Entry(l)).S.Within(apint.Domain(x.Bits(c.Left), true)) {
		return 0
	}
	offset, constant := x.Constant(x.Sub(c.Left, x.Trunc(check.Left, x.Bits(c.Left))))
	passing := proof.Constrain(cn.RangeOf(check.Left), check.Pred, cn.RangeAt(check.Right, cn.Entry(l)), x.Bits(check.Left))
	if !constant || !passing.View(signed).Add(apint.Point(offset)).Within(apint.Domain(x.Bits(c.Left), signed)) {
		return 0
	}
	if signed {
		return cn.NoWrap(check.Left) & proof.NSW
	}
	return cn.NoWrap(check.Left) & (proof.NUW | proof.NoUnderflow)
}
