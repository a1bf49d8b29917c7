package scev

import (
	"slices"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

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
	a.conjuncts(cond, want, l, func(part ir.Value, want bool) {
		if first, second, _ := a.logical(part); first != 0 && depth > 0 {
			limits = append(limits, a.eitherLimit(part, first, second, want, b, l, depth-1))
		} else {
			limits = append(limits, a.solveTest(a.testOf(part, want, b, l)))
		}
	})
	for i := range limits {
		t := &limits[i]
		for j := 0; j < len(limits) && !t.sure() && !t.never && t.test.left != expr.None; j++ {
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
	if x.DefinedBefore(c.left, l) {
		c = c.swapped()
	}
	extra := a.flagsGiven(known, c, l)
	if (c == t.test || c == t.test.swapped()) && extra == 0 {
		return
	}
	p := a.newProver(atEnd(b))
	if p.implies(known, c) {
		*t = limit{test: t.test, never: true, rule: givenOthers}
	} else if retried := a.solveTest(test{comparison: c, extra: extra, loop: l, block: b}); retried.sure() {
		*t, t.rule = retried, givenOthers
	}
}

// flagsGiven handles an overflow check beside the real test, as in "i < MAX - 2 && i + 3 < n": while the check passes, the
// tested counter is an exact distance from one that does not wrap.
func (a *Analysis) flagsGiven(check, c comparison, l flow.Loop) Flags {
	x, signed := a.X, c.pred.IsSigned()
	if x.DefinedBefore(check.left, l) {
		check = check.swapped()
	}
	if !x.IsAffine(check.left, l) || !x.DefinedBefore(check.right, l) || !x.DefinedBefore(c.right, l) || x.Type(c.left) != x.Type(check.left) || x.IsPointer(c.left) {
		return 0
	}
	offset, constant := x.Constant(x.Sub(c.left, check.left))
	passing := constrain(a.rangeOf(check.left), check.pred, a.rangeAt(check.right, a.entry(l)), x.Bits(c.left))
	if !constant || !passing.View(signed).Add(apint.Point(offset)).Within(apint.Domain(x.Bits(c.left), signed)) {
		return 0
	}
	if signed {
		return a.noWrap(check.left) & NSW
	}
	return a.noWrap(check.left) & (NUW | NoUnderflow)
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
