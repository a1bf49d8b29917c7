package terms

import (
	"fmt"
	"slices"
	"strings"

	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/poly"
	"scevscript/engine/internal/scev"
)

// Conditional restates the count that l has only under conditions, and says those in words. The count may be nil.
func (a *Analysis) Conditional(l flow.Loop) (iterations poly.Sum, needs []string) {
	st, count := a.Source.Statement(l), a.scev.Count(l)
	if limits := a.exactLimits(st, count.Conditional, count.Exits); limits != nil && !st.Inexact && !st.Reshaped && !st.Unidentified {
		iterations = a.formula(l, limits, true, count.Conditions...).Exact
	}
	for _, condition := range count.Conditions {
		var need string
		if i := slices.IndexFunc(count.Clashes, func(c scev.Clash) bool { return c.Condition == condition }); i >= 0 {
			in, clash := inquiry{Analysis: a, f: a.scev.F, loop: l}, count.Clashes[i]
			need = fmt.Sprintf("the store to %s%s misses %s", in.called(clash.Store, "memory"), in.on(clash.Store), in.called(clash.Load, "what the test reads"))
		} else {
			need = a.Condition(condition, l)
		}
		if !slices.Contains(needs, need) {
			needs = append(needs, need)
		}
	}
	return iterations, needs
}

// Condition writes an i1 expression as it reads where l is entered, or else in the IR's notation.
func (a *Analysis) Condition(e expr.Expr, l flow.Loop) string {
	if a.scev.X.Kind(e) == expr.UMax && a.Source.HasNames() {
		var either []string
		for _, part := range a.scev.X.Args(e) {
			either = append(either, a.Condition(part, l))
		}
		return strings.Join(either, " or ")
	}
	n := a.namer(a.Source.Entering(l), l)
	n.whole = true
	if renamed := n.rename(e); renamed != expr.None && a.Source.HasNames() {
		leaves, best := n.appendLeaves(nil, renamed), ""
		for _, anchor := range n.anchorsAmong(leaves) {
			lift := n.lifter(leaves, anchor, 0)
			lift.meter.Run(fuel, func() {
				holds, ok := lift.condition(renamed, n.scope.At, nil)
				if holds, _ = holds.Simplify(); ok && len(holds.Without(lift.anchors...)) == len(holds) {
					if text := holds.Format(a.Name); best == "" || len(text) < len(best) {
						best = text
					}
				}
			})
		}
		if best != "" {
			return best
		}
	}
	return a.scev.String(e)
}
