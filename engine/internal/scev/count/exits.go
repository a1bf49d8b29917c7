package count

import (
	"slices"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/behaviour"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/scev/evolution"
	"scevscript/engine/internal/scev/proof"
)

const (
	leadsNowhere argument = "taking it would be undefined"
	givenOthers  argument = "this matters only while the other tests of the branch pass"
	lastOfTwo    argument = "the loop goes on until both of two tests have failed"
)

// limitsOf returns a limit for each test that must pass for an exit not to be taken.
func (cn *counter) limitsOf(exit flow.Edge, l flow.Loop) []limit {
	f, terminator := cn.F, cn.F.Last(exit.From)
	if cn.isDeadEnd(exit) && slices.ContainsFunc(cn.G.Exits(l), func(other flow.Edge) bool { return !cn.isDeadEnd(other) }) {
		return []limit{{never: true, rule: leadsNowhere}}
	}
	if cn.G.LoopOf(exit.From) == l && !cn.B.EveryIteration(exit.From, l) {
		if limits := cn.gatedLimits(exit, l); limits != nil {
			return limits
		}
	}
	var limits []limit
	switch cond, yes, _ := f.CondBr(terminator); {
	case !cn.Reached(cn.G.LoopOf(exit.From)):
		return []limit{unknownLimit(innerLoop)}
	case cond != 0:
		limits = cn.conditionLimits(cond, yes != exit.To, exit.From, l, evolution.MaxValueDepth)
	case f.Op(terminator) == ir.OpSwitch:
		limits = cn.switchLimits(exit, l)
	case f.Op(terminator) == ir.OpInvoke && f.Targets(terminator)[0] != exit.To:
		return []limit{{never: !f.Effects(terminator).Any(ir.MayThrow), rule: alwaysPasses, why: exception}}
	default:
		return []limit{unknownLimit(otherTerminator)}
	}
	return limits
}

func (cn *counter) isDeadEnd(exit flow.Edge) bool {
	return cn.F.Op(cn.F.FirstNonPhi(exit.To)) == ir.OpUnreachable
}

func (cn *counter) switchLimits(exit flow.Edge, l flow.Loop) (limits []limit) {
	tested := cn.F.Arg(cn.F.Last(exit.From), 0)
	for _, c := range cn.SwitchConditions(exit, false) {
		limits = append(limits, cn.solveTest(test{Comparison: c, values: [2]ir.Value{tested}, loop: l, block: exit.From}))
	}
	if limits != nil {
		return limits
	}
	if taken := cn.EdgeCondition(exit); taken != expr.None {
		if result := cn.solveTest(test{Comparison: cn.AsComparison(taken, false), loop: l, block: exit.From}); result.count != expr.None || result.never {
			return []limit{result}
		}
	}
	return []limit{unknownLimit(manyCases)}
}

// conditionLimits solves each conjunct of a condition. One that has no count alone may have one where the others hold,
// and that is the only place where it matters.
func (cn *counter) conditionLimits(cond ir.Value, want bool, b ir.Block, l flow.Loop, depth int) []limit {
	var limits []limit
	cn.B.Conjuncts(cond, want, l, func(part ir.Value, want bool) {
		if first, second, _ := behaviour.Logical(cn.F, part); first != 0 && depth > 0 {
			limits = append(limits, cn.eitherLimit(part, first, second, want, b, l, depth-1))
		} else {
			limits = append(limits, cn.solveTest(cn.testOf(part, want, b, l)))
		}
	})
	for i := range limits {
		t := &limits[i]
		for j := 0; j < len(limits) && !t.sure() && !t.never && t.test.Left != expr.None; j++ {
			if other := &limits[j]; other.sure() && other.rule != givenOthers && other.test.Left != expr.None {
				cn.retryGiven(t, other.test, b, l)
			}
		}
	}
	return limits
}

func (cn *counter) retryGiven(t *limit, known proof.Comparison, b ir.Block, l flow.Loop) {
	x := cn.X
	cond := x.ICmp(known.Pred, known.Left, known.Right)
	c := proof.Compare(t.test.Pred, cn.Given(t.test.Left, cond, true), cn.Given(t.test.Right, cond, true))
	if x.DefinedBefore(c.Left, l) {
		c = c.Swapped()
	}
	extra := cn.flagsGiven(known, c, l)
	if (c == t.test || c == t.test.Swapped()) && extra == 0 {
		return
	}
	if cn.Implies(known, c, proof.AtEnd(b)) {
		*t = limit{test: t.test, never: true, rule: givenOthers}
	} else if retried := cn.solveTest(test{Comparison: c, extra: extra, loop: l, block: b}); retried.sure() {
		*t, t.rule = retried, givenOthers
	}
}

// flagsGiven handles an overflow check beside the real test, as in "i < MAX - 2 && i + 3 < n": while the check passes, the
// tested counter is an exact distance from one that does not wrap.
func (cn *counter) flagsGiven(check, c proof.Comparison, l flow.Loop) proof.Flags {
	x, signed := cn.X, c.Pred.IsSigned()
	if x.DefinedBefore(check.Left, l) {
		check = check.Swapped()
	}
	if !x.IsAffine(check.Left, l) || !x.DefinedBefore(check.Right, l) || !x.DefinedBefore(c.Right, l) || x.Type(c.Left) != x.Type(check.Left) || x.IsPointer(c.Left) {
		return 0
	}
	offset, constant := x.Constant(x.Sub(c.Left, check.Left))
	passing := proof.Constrain(cn.RangeOf(check.Left), check.Pred, cn.RangeAt(check.Right, cn.Entry(l)), x.Bits(c.Left))
	if !constant || !passing.View(signed).Add(apint.Point(offset)).Within(apint.Domain(x.Bits(c.Left), signed)) {
		return 0
	}
	if signed {
		return cn.NoWrap(check.Left) & proof.NSW
	}
	return cn.NoWrap(check.Left) & (proof.NUW | proof.NoUnderflow)
}

// eitherLimit handles staying while either of two tests passes. That fails when both do, which is known if they first
// fail together or if neither recovers. Each is solved without its value's flags, since one may be poison unnoticed.
func (cn *counter) eitherLimit(cond, first, second ir.Value, want bool, b ir.Block, l flow.Loop, depth int) limit {
	if e := cn.SeenFrom(cond, b); cn.X.DefinedBefore(e, l) {
		return cn.solveTest(test{Comparison: cn.AsComparison(e, want), loop: l, block: b})
	}
	var parts [2]limit
	for i, part := range [2]ir.Value{first, second} {
		if inner, other, isAnd := behaviour.Logical(cn.F, part); inner != 0 && isAnd != want && depth > 0 {
			parts[i] = cn.eitherLimit(part, inner, other, want, b, l, depth-1)
			continue
		}
		t := cn.testOf(part, want, b, l)
		if cn.F.Op(cond) == ir.OpSelect || depth < evolution.MaxValueDepth-1 {
			t.values, t.extra = [2]ir.Value{}, 0
		}
		parts[i] = cn.solveTest(t)
	}
	p, q := &parts[0], &parts[1]
	switch {
	case p.never || q.never:
		return limit{never: true, rule: alwaysPasses}
	case p.rule == unchanging && p.sticks && q.sure() && len(p.needs) == 0:
		return cn.unlessAlso(*q, p)
	case q.rule == unchanging && q.sticks && p.sure() && len(q.needs) == 0 && (cn.F.Op(cond) != ir.OpSelect || !cn.MayBePoison(q.unless, l)):
		return cn.unlessAlso(*p, q)
	case !p.sure() || !q.sure() || cn.F.Op(cond) == ir.OpSelect && len(cn.G.Exits(l)) > 1 && cn.MayBePoison(q.count, l):
	case p.count == q.count:
		return limit{count: p.count, sticks: p.sticks && q.sticks, rule: lastOfTwo}
	case p.sticks && q.sticks:
		bits := max(cn.X.Bits(p.count), cn.X.Bits(q.count))
		return limit{count: cn.X.MinMax(expr.UMax, cn.X.ZExt(p.count, bits), cn.X.ZExt(q.count, bits)), sticks: true, rule: lastOfTwo}
	}
	return cn.orSimulated(unknownLimit(eitherTest), cn.SeenFrom(cond, b), want, b, l)
}

// unlessAlso returns t, excused where another test, which fails at once or never, never fails.
func (cn *counter) unlessAlso(t limit, fixed *limit) limit {
	if t.ends, t.test = false, (proof.Comparison{}); fixed.unless != expr.None {
		cn.orUnless(&t, fixed.unless, eitherTest)
	}
	return t
}
