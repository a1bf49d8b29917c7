package count

import (
	"slices"

	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/scev/evolution"
)

// gatedLimits handles an exit that only some iterations reach, as in "if (i > k && strict) fail()". It is taken when every
// branch on the one path to it goes its way. If at most one of those branches varies, that one decides when, and the
// invariant ones only whether. It gives nil for any other exit.
func (cn *counter) gatedLimits(exit flow.Edge, l flow.Loop) []limit {
	x, g, tail := cn.X, cn.G, cn.B.Tail(l)
	path := []flow.Edge{exit}
	for b := exit.From; !g.Dominates(b, tail); b = path[len(path)-1].From {
		if len(g.Preds(b)) != 1 || g.LoopOf(g.Preds(b)[0]) != l || len(path) == evolution.MaxValueDepth {
			return nil
		}
		path = append(path, flow.Edge{From: g.Preds(b)[0], To: b})
	}
	varying, early, late := flow.Edge{}, x.Bool(true), x.Bool(true)
	for _, edge := range slices.Backward(path) {
		switch taken := cn.EdgeCondition(edge); {
		case taken == expr.None:
			return nil
		case x.DefinedBefore(taken, l) && varying.From == 0:
			early = x.SeqUMin(early, taken)
		case x.DefinedBefore(taken, l):
			late = x.SeqUMin(late, taken)
		case varying.From != 0:
			return nil
		default:
			varying = edge
		}
	}
	limits := []limit{{count: x.Int(0, 1), rule: unchanging}}
	if varying.From != 0 {
		cond, yes, _ := cn.F.CondBr(cn.F.Last(varying.From))
		if cond == 0 {
			return nil
		}
		// Wherever the exit matters the varying branch runs in every iteration, just as the top of the path does.
		limits = cn.conditionLimits(cond, yes != varying.To, path[len(path)-1].From, l, evolution.MaxValueDepth)
	}
	for i := range limits {
		t := &limits[i]
		if t.never {
			continue
		}
		lazy := cn.MayBePoison(late, l)
		if t.count == expr.None || len(t.needs) > 0 || lazy && !x.Is(early, 1) || t.unless != expr.None && !x.Is(early, 1) {
			return nil
		}
		// The loop may go on after the test has failed, so the test bounds nothing.
		if t.ends, t.bound = false, expr.None; lazy {
			t.gate, t.why = late, conditionalExit
		} else {
			cn.orUnless(t, x.Not(x.SeqUMin(early, late)), conditionalExit)
		}
	}
	return limits
}
