package scev

import (
	"slices"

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

// limitsOf returns a limit for each test that must pass for an exit not to be taken.
func (a *Analysis) limitsOf(exit flow.Edge, l flow.Loop) []limit {
	f, terminator := a.F, a.F.Last(exit.From)
	if a.isDeadEnd(exit) && slices.ContainsFunc(a.G.Exits(l), func(other flow.Edge) bool { return !a.isDeadEnd(other) }) {
		return []limit{{never: true, rule: leadsNowhere}}
	}
	if a.G.LoopOf(exit.From) == l && !a.G.Dominates(exit.From, a.loops[l].tail) {
		if limits := a.gatedLimits(exit, l); limits != nil {
			return limits
		}
	}
	var limits []limit
	switch cond, yes, _ := f.CondBr(terminator); {
	case a.loops[a.G.LoopOf(exit.From)].state == unvisited:
		a.loops[l].waited = true
		return []limit{unknownLimit(innerLoop)}
	case cond != 0:
		limits = a.conditionLimits(cond, yes != exit.To, exit.From, l, maxValueDepth)
	case f.Op(terminator) == ir.OpSwitch:
		limits = a.switchLimits(exit, l)
	case f.Op(terminator) == ir.OpInvoke && f.Targets(terminator)[0] != exit.To:
		return []limit{{never: !f.Effects(terminator).Any(ir.MayThrow), rule: alwaysPasses, why: exception}}
	default:
		return []limit{unknownLimit(otherTerminator)}
	}
	return limits
}

func (a *Analysis) isDeadEnd(exit flow.Edge) bool {
	return a.F.Op(a.F.FirstNonPhi(exit.To)) == ir.OpUnreachable
}

func (a *Analysis) switchLimits(exit flow.Edge, l flow.Loop) (limits []limit) {
	tested := a.F.Arg(a.F.Last(exit.From), 0)
	for _, c := range a.switchConditions(exit, false) {
		limits = append(limits, a.solveTest(test{comparison: c, values: [2]ir.Value{tested}, loop: l, block: exit.From}))
	}
	if limits != nil {
		return limits
	}
	if taken := a.edgeCondition(exit); taken != expr.None {
		if result := a.solveTest(test{comparison: a.asComparison(taken, false), loop: l, block: exit.From}); result.count != expr.None || result.never {
			return []limit{result}
		}
	}
	return []limit{unknownLimit(manyCases)}
}

// conditionLimits solves each conjunct of a condition. One that has no count alone may have one where the others hold,
// and that is the only place where it matters.
func (a *Analysis) conditionLimits(cond ir.Value, want bool, b ir.Block, l flow.Loop, depth int) []limit {
	var limits []limit
	a.conjuncts(cond, want, func(part ir.Value, want bool) {
		if first, second, _ := a.logical(part); first != 0 && depth > 0 {
			limits = append(limits, a.eitherLimit(part, first, second, want, b, l, depth-1))
		} else {
			limits = append(limits, a.solveTest(a.testOf(part, want, b, l)))
		}
	})
	for i := range limits {
		t := &limits[i]
		for j := 0; j < len(limits) && t.count == expr.None && !t.never && t.test.left != expr.None; j++ {
			if other := &limits[j]; other.sure() && other.rule != givenOthers && other.test.left != expr.None {
				a.retryGiven(t, other.test, b, l)
			}
		}
	}
	return limits
}

func (a *Analysis) retryGiven(t *limit, known comparison, b ir.Block, l flow.Loop) {
	x := a.X
	cond := x.ICmp(known.pred, known.left, known.right)
	c := comparison{t.test.pred, a.given(t.test.left, cond, true), a.given(t.test.right, cond, true)}
	if c == t.test {
		return
	}
	p := a.newProver(atEnd(b))
	if p.implies(known, c) {
		*t = limit{test: t.test, never: true, rule: givenOthers}
	} else if retried := a.solveTest(test{comparison: c, loop: l, block: b}); retried.sure() {
		*t, t.rule = retried, givenOthers
	}
}

// eitherLimit handles staying while either of two tests passes. That fails when both do, which is known if they first
// fail together or if neither recovers. Each is solved without its value's flags, since one may be poison unnoticed.
func (a *Analysis) eitherLimit(cond, first, second ir.Value, want bool, b ir.Block, l flow.Loop, depth int) limit {
	if e := a.seenFrom(cond, b); a.X.DefinedBefore(e, l) {
		return a.solveTest(test{comparison: a.asComparison(e, want), loop: l, block: b})
	}
	var parts [2]limit
	for i, part := range [2]ir.Value{first, second} {
		if inner, other, isAnd := a.logical(part); inner != 0 && isAnd != want && depth > 0 {
			parts[i] = a.eitherLimit(part, inner, other, want, b, l, depth-1)
			continue
		}
		t := a.testOf(part, want, b, l)
		if a.F.Op(cond) == ir.OpSelect || depth < maxValueDepth-1 {
			t.values, t.extra = [2]ir.Value{}, 0
		}
		parts[i] = a.solveTest(t)
	}
	p, q := &parts[0], &parts[1]
	switch {
	case p.never || q.never:
		return limit{never: true, rule: alwaysPasses}
	case p.rule == unchanging && p.sticks && q.sure() && len(p.needs) == 0:
		return a.unlessAlso(*q, p)
	case q.rule == unchanging && q.sticks && p.sure() && len(q.needs) == 0 && (a.F.Op(cond) != ir.OpSelect || !a.mayBePoison(q.unless, l)):
		return a.unlessAlso(*p, q)
	case !p.sure() || !q.sure() || a.F.Op(cond) == ir.OpSelect && len(a.G.Exits(l)) > 1 && a.mayBePoison(q.count, l):
	case p.count == q.count:
		return limit{count: p.count, sticks: p.sticks && q.sticks, rule: lastOfTwo}
	case p.sticks && q.sticks:
		bits := max(a.X.Bits(p.count), a.X.Bits(q.count))
		return limit{count: a.X.MinMax(expr.UMax, a.X.ZExt(p.count, bits), a.X.ZExt(q.count, bits)), sticks: true, rule: lastOfTwo}
	}
	return a.orSimulated(unknownLimit(eitherTest), a.seenFrom(cond, b), want, b, l)
}

// unlessAlso returns t, excused where another test, which fails at once or never, never fails.
func (a *Analysis) unlessAlso(t limit, fixed *limit) limit {
	if t.ends, t.test = false, (comparison{}); fixed.unless != expr.None {
		a.orUnless(&t, fixed.unless, eitherTest)
	}
	return t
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
	if t.values[0] == 0 || t.values[1] == 0 || !t.pred.IsUnsigned() || x.Base(t.left) != x.Base(t.right) ||
		a.inBoundsRoot(t.values[0]) != a.inBoundsRoot(t.values[1]) {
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
		return a.solveOrdered(t)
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

// solveExtended handles ext(counter) against a wider bound. A bound beyond the narrow type decides the test once and for
// all; any other can be truncated.
func (a *Analysis) solveExtended(t test) limit {
	x, entry := a.X, a.entry(t.loop)
	counter, signed, wide := x.Arg(t.left, 0), x.Kind(t.left).IsSigned(), x.Bits(t.left)
	narrow := test{comparison: comparison{t.pred, counter, x.Trunc(t.right, x.Bits(counter))}, loop: t.loop, block: t.block}
	if !signed {
		narrow.pred = t.pred.Unsigned()
	}
	if op := a.F.Op(t.values[0]); op == ir.OpZExt || op == ir.OpSExt {
		narrow.values[0] = a.F.Arg(t.values[0], 0)
	}
	result := a.solveAffine(narrow)
	fits := x.ICmp(ir.EQ, x.Resize(narrow.right, wide, signed), t.right)
	domain := apint.Domain(x.Bits(counter), signed)
	if !signed {
		fits = x.ICmp(ir.ULE, t.right, x.Const(domain.Hi, wide))
	}
	if result.count == expr.None || a.rangeAt(t.right, entry).View(signed).Within(domain) || a.isTrue(fits, entry) {
		return result
	}
	if signed && t.pred.IsUnsigned() {
		result.needs, result.why, result.bound = append(result.needs, fits), mayWrap, expr.None
		return result
	}
	passes := x.ICmp(t.pred, a.extend(x.Start(counter), wide, signed, entry), t.right)
	outside := limit{count: x.Select(fits, result.count, x.Int(0, x.Bits(result.count))), needs: result.needs, why: result.why, ends: result.ends, rule: result.rule}
	if t.pred == ir.NE || !signed && t.pred.IsUnsigned() && t.pred.IsLess() {
		outside.count, passes = result.count, x.Bool(true)
	}
	if result.unless != expr.None {
		a.orUnless(&outside, x.MinMax(expr.UMin, fits, result.unless), result.why)
	}
	a.orUnless(&outside, x.MinMax(expr.UMin, x.Not(fits), passes), mayWrap)
	return outside
}

// solvePeeled handles a test on a phi that trails something countable. The first iteration is tried alone, and the rest
// are a loop one iteration later.
func (a *Analysis) solvePeeled(t test) limit {
	x, l, peeled := a.X, t.loop, false
	shift := func(e expr.Expr, first bool) expr.Expr {
		return a.transform(e, a.entry(l), func(part expr.Expr) (expr.Expr, bool) {
			phi := a.headerPhi(x.Value(part))
			switch {
			case x.DefinedBefore(part, l):
				return part, true
			case x.Loop(part) == l && first:
				return x.Start(part), true
			case x.Loop(part) == l:
				return x.PostInc(part), true
			case x.Kind(part) != expr.Unknown && x.Kind(part) != expr.AddRec:
				return part, false
			case phi == nil || a.G.LoopOfValue(phi.value) != l || phi.following == expr.None || x.Contains(phi.following, part):
				return expr.None, true
			case first:
				return phi.first, true
			}
			peeled = true
			return phi.following, true
		})
	}
	later := comparison{t.pred, shift(t.left, false), shift(t.right, false)}
	if !peeled || later.left == expr.None || later.right == expr.None {
		return limit{}
	}
	// The shifted test runs one iteration behind the recurrences that it names, all of which do run.
	rest := test{comparison: later, loop: l, block: t.block}
	var result limit
	if a.prepare(&rest); x.DefinedBefore(rest.left, l) {
		result = a.invariantLimit(rest)
	} else {
		result = a.solveAffine(rest)
	}
	left, right := shift(t.left, true), shift(t.right, true)
	if !result.sure() || left == expr.None || right == expr.None || a.mayBePoison(result.count, l) && len(a.G.Exits(l)) > 1 {
		return limit{}
	}
	bits := x.Bits(result.count)
	if !a.largest(result.count, a.entry(l)).Less(apint.MaxUnsigned(bits)) {
		return limit{}
	}
	passes := a.simplifyCondition(x.ICmp(t.pred, left, right), a.entry(l))
	return limit{count: x.Select(passes, x.Plus(result.count, 1), x.Int(0, bits)), rule: trailing}
}
