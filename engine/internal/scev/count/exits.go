package count

import (
	"slices"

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

func (cn *counter) switchLimits(exit flow.Edge, l flow.Loop) []limit {
	x, tested := cn.X, cn.SwitchedOn(cn.F.Last(exit.From))
	solve := func(conditions []proof.Comparison) []limit {
		var parts []conjunct
		for _, c := range conditions {
			solved := cn.solveTest(test{Comparison: c, values: tested, loop: l, block: exit.From})
			parts = append(parts, conjunct{limit: solved, cond: cn.Unfold(x.ICmp(c.Pred, c.Left, c.Right), l)})
		}
		return cn.solveTogether(parts, exit.From, l)
	}
	open := func(t limit) bool { return !t.sure() && !t.never }
	if conditions := cn.SwitchConditions(exit, false); conditions != nil {
		own := solve(conditions)
		// A three-way comparison that stays for one outcome is one test, and either exit is taken only when that fails.
		if stay := cn.soleWayOn(exit.From, l); tested[1] != 0 && stay != 0 && slices.ContainsFunc(own, open) {
			if joint := solve(cn.SwitchConditions(flow.Edge{From: exit.From, To: stay}, true)); len(joint) == 1 && joint[0].sure() {
				return joint
			}
		}
		return own
	}
	if taken := cn.EdgeCondition(exit); taken != expr.None {
		if result := cn.solveTest(test{Comparison: cn.AsComparison(taken, false), loop: l, block: exit.From}); result.count != expr.None || result.never {
			return []limit{result}
		}
	}
	return []limit{unknownLimit(manyCases)}
}

// soleWayOn returns the one successor of b that is in l, or none.
func (cn *counter) soleWayOn(b ir.Block, l flow.Loop) (stay ir.Block) {
	for _, to := range cn.G.Succs(b) {
		if cn.G.InLoop(l, to) {
			if stay != 0 {
				return 0
			}
			stay = to
		}
	}
	return stay
}

// conditionLimits solves each conjunct of a condition.
func (cn *counter) conditionLimits(cond ir.Value, want bool, b ir.Block, l flow.Loop, depth int) []limit {
	var parts []conjunct
	cn.B.Conjuncts(cond, want, l, func(part ir.Value, want bool) {
		c := conjunct{value: part, want: want}
		if first, second, _ := behaviour.Logical(cn.F, part); first != 0 && depth > 0 {
			c.limit = cn.eitherLimit(part, first, second, want, b, l, depth-1)
		} else {
			c.limit = cn.solveTest(cn.testOf(part, want, b, l))
		}
		parts = append(parts, c)
	})
	return cn.solveTogether(parts, b, l)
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
