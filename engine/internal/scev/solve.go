package scev

import (
	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// test is a comparison that must hold for a loop to go on, with the values that it compares if they are known.
type test struct {
	comparison
	values  [2]ir.Value
	extra   Flags // holds for either side, if that is a recurrence
	rebased bool  // the sides are no longer the numbers that the values are
	loop    flow.Loop
	block   ir.Block
}

func (t test) swapped() test {
	t.comparison, t.values = t.comparison.swapped(), [2]ir.Value{t.values[1], t.values[0]}
	return t
}

// flagsOf returns the flags of one side, a recurrence. The test runs in every iteration and is never poison while the
// loop goes on, so the flags of the compared value count.
func (a *Analysis) flagsOf(t *test, side int) Flags {
	if t.enough()(t.extra) {
		return t.extra
	}
	return a.valueFlags(t.values[side], [2]expr.Expr{t.left, t.right}[side], t.enough()) | t.extra
}

// enough returns a test for the flags that are all that solving needs.
func (t *test) enough() func(Flags) bool {
	if t.pred.IsEquality() {
		return anyFlag
	}
	return exactAs(t.pred.IsSigned())
}

func (a *Analysis) testOf(cond ir.Value, want bool, b ir.Block, l flow.Loop) test {
	f, t := a.F, test{loop: l, block: b}
	if f.Op(cond) != ir.OpICmp || a.bits(f.Arg(cond, 0)) > maxBits {
		t.comparison = a.asComparison(a.seenFrom(cond, b), want)
		return t
	}
	t.values = [2]ir.Value{f.Arg(cond, 0), f.Arg(cond, 1)}
	t.comparison = comparison{f.Pred(cond), a.seenFrom(t.values[0], b), a.seenFrom(t.values[1], b)}
	if !want {
		t.comparison = t.inverse()
	}
	return t
}

// solveTest finds the first iteration in which a test fails.
func (a *Analysis) solveTest(t test) limit {
	written := t.comparison
	var result limit
	switch ok := a.prepare(&t); {
	case !ok:
		result = unknownLimit(noAddress)
	case a.G.Dominates(t.block, a.loops[t.loop].tail):
		result = a.solvePrepared(t)
	default:
		result = unknownLimit(conditionalExit)
	}
	if !result.sure() && !result.never && a.alwaysPasses(t, result) {
		result = limit{never: true, rule: alwaysPasses}
	}
	if !result.sure() && !result.never {
		result = a.orSimulated(result, a.X.ICmp(written.pred, written.left, written.right), true, t.block, t.loop)
	}
	result.test = written
	return result
}

// alwaysPasses looks for a proof where one is likely to help: loaded data alone never has one.
func (a *Analysis) alwaysPasses(t test, result limit) bool {
	at := atEnd(t.block)
	if a.X.IsPointer(t.left) {
		return false
	}
	if result.why == loadedValue || result.why == callResult {
		return compareRanges(t.pred, a.rangeAt(t.left, at), a.rangeAt(t.right, at)) == True
	}
	return a.holds(t.comparison, at)
}

// prepare restates a test on integers of the narrowest width, with the side that varies on the left.
func (a *Analysis) prepare(t *test) bool {
	x := a.X
	if x.IsPointer(t.left) && !t.pred.IsEquality() {
		a.compareWithinObject(t)
	}
	if x.IsPointer(t.left) {
		for side, pointer := range [2]expr.Expr{t.left, t.right} {
			if x.IsAffine(pointer, t.loop) && x.DefinedBefore([2]expr.Expr{t.right, t.left}[side], t.loop) {
				t.extra = a.valueFlags(t.values[side], pointer, t.enough())
			}
		}
		onOneBase := t.pred.IsEquality() && x.Base(t.left) == x.Base(t.right)
		c, ok := a.onIntegers(t.comparison)
		if !ok {
			return false
		}
		if t.comparison = c; onOneBase {
			t.extra, t.rebased = t.extra&NW, true
		}
	}
	if x.DefinedBefore(t.left, t.loop) {
		*t = t.swapped()
	}
	if c := a.narrowed(t.comparison); c.left != t.left && x.Kind(t.left) != expr.Constant {
		t.comparison = c
		for side, v := range t.values {
			if op := a.F.Op(v); op == ir.OpZExt || op == ir.OpSExt {
				t.values[side] = a.F.Arg(v, 0)
			}
		}
	}
	return true
}

// compareWithinObject handles two pointers that inbounds steps lead to from the same one. They lie in one object, which
// does not wrap round and is smaller than half the address space, so their order is the signed order of their distances
// from any pointer into it.
func (a *Analysis) compareWithinObject(t *test) {
	x := a.X
	if t.values[0] == 0 || t.values[1] == 0 || !t.pred.IsUnsigned() || x.Base(t.left) != x.Base(t.right) {
		return
	}
	// A root that moves need not stay in one object from one iteration to the next.
	if root := a.inBoundsRoot(t.values[0]); root != a.inBoundsRoot(t.values[1]) || a.G.Contains(t.loop, a.G.LoopOfValue(root)) {
		return
	}
	if !x.IsAffine(t.left, t.loop) {
		*t = t.swapped()
	}
	if !x.IsAffine(t.left, t.loop) {
		return
	}
	origin := x.Start(t.left)
	for v := t.values[0]; a.F.Op(v) == ir.OpGEP || a.F.Op(v) == ir.OpBitCast; {
		v = a.F.Arg(v, 0)
		if phi := a.headerPhi(v); phi != nil && phi.inBounds && a.G.LoopOfValue(v) == t.loop {
			origin = phi.first
		}
	}
	t.comparison = comparison{t.pred.Signed(), x.Sub(t.left, origin), x.Sub(t.right, origin)}
	t.extra, t.rebased = NSW|NW, true
}

// inBoundsRoot follows inbounds steps back from a pointer, also through a phi that takes only such steps.
func (a *Analysis) inBoundsRoot(v ir.Value) ir.Value {
	for range 2 * maxValueDepth {
		v = a.F.StripPointerCasts(v)
		if phi := a.headerPhi(v); phi != nil && phi.inBounds {
			v = phi.start
		} else if a.F.Op(v) == ir.OpGEP && a.F.Flags(v).Has(ir.InBounds) {
			v = a.F.Arg(v, 0)
		}
	}
	return v
}

func (a *Analysis) solvePrepared(t test) limit {
	x, l := a.X, t.loop
	if x.DefinedBefore(t.left, l) {
		return a.invariantLimit(t)
	}
	result := a.solveAffine(t)
	if result.sure() || result.never || result.ends && result.count != expr.None && len(a.G.Exits(l)) == 1 {
		return result
	}
	for _, solve := range [...]func(*Analysis, test) limit{
		(*Analysis).solveConstant, (*Analysis).solveGeometric, (*Analysis).solveClamped, (*Analysis).solvePeeled,
	} {
		if other := solve(a, t); other.sure() || other.count != expr.None && result.count == expr.None {
			if result = other; result.sure() {
				return result
			}
		}
	}
	if result.why == "" {
		result.why = a.obstacle(t)
	}
	if result.bound == expr.None {
		a.addBound(&result, t)
	}
	return result
}

// solveAffine handles the tests whose sides are affine recurrences or invariant.
func (a *Analysis) solveAffine(t test) limit {
	x, l := a.X, t.loop
	if x.Kind(t.left).IsExtension() && x.IsAffine(x.Arg(t.left, 0), l) && x.DefinedBefore(t.right, l) {
		return a.solveExtended(t)
	}
	if x.IsAffine(t.left, l) && x.DefinedBefore(t.right, l) && t.pred == ir.NE {
		if result := a.solveUnitStep(t); result.sure() {
			return result
		}
	}
	if t.pred.IsEquality() {
		return a.solveEquality(t)
	}
	if !x.IsAffine(t.left, l) {
		return limit{}
	}
	if x.IsAffine(t.right, l) {
		return a.solveMeeting(t)
	}
	if x.DefinedBefore(t.right, l) {
		result := a.solveOrdered(t)
		// "i > 0" on unsigned numbers fails for one value only, which a counter that wraps may still meet.
		if bound, constant := x.Constant(t.right); constant && !result.sure() && !result.ends {
			if window := passingWindow(t.pred, bound, x.Bits(t.left)); window.Hi.Sub(window.Lo).Plus(1).Eq(apint.MaxUnsigned(x.Bits(t.left))) {
				t.pred, t.right = ir.NE, x.Const(window.Hi.Plus(1), x.Bits(t.left))
				if other := a.solveEquality(t); other.sure() {
					return other
				}
			}
		}
		return result
	}
	return limit{}
}

// invariantLimit handles a test that does not change: it fails at once or never.
func (a *Analysis) invariantLimit(t test) limit {
	passes := a.simplifyCondition(a.X.ICmp(t.pred, t.left, t.right), a.entry(t.loop))
	if a.X.Is(passes, 1) {
		return limit{never: true, rule: alwaysPasses}
	}
	result := limit{count: a.X.Int(0, a.X.Bits(t.left)), sticks: true, rule: unchanging}
	a.orUnless(&result, passes, invariantTest)
	return result
}
