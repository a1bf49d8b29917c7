package count

import (
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/scev/evolution"
	"scevscript/engine/internal/scev/proof"
)

// Blame says which test keeps a loop from having a count.
type Blame struct {
	Why     Reason
	Exit    flow.Edge        // zero if no one exit is at fault
	Test    proof.Comparison // what staying needs; its sides may be None
	Culprit ir.Value         // the load, call or variable that Why is about, if any
	Alone   bool             // every other test has a count
}

// FindBlame returns the first test of l that has no count, or else the first that has one only under a condition.
func FindBlame(values *evolution.Evolution, l flow.Loop, s *Solution, ignored func(flow.Edge) bool) Blame {
	cn, blame, unsure := &counter{Evolution: values}, Blame{Why: s.Count.Why}, 0
	var worst *limit
	for i, edge := range cn.G.Exits(l) {
		for j := range s.limits[i] {
			if t := &s.limits[i][j]; !t.never && !t.sure() && !ignored(edge) {
				if unsure++; worst == nil || worst.count != expr.None && t.count == expr.None {
					worst, blame.Exit = t, edge
				}
			}
		}
	}
	if worst == nil || worst.why == "" {
		return blame
	}
	blame.Why, blame.Test, blame.Alone = worst.why, worst.test, unsure == 1
	if t := (test{Comparison: worst.test, loop: l}); t.Left != expr.None {
		if leaf := cn.varyingLeaf(t); leaf != 0 {
			_, blame.Culprit = cn.obstacleBehind(leaf, t, evolution.MaxValueDepth)
		}
	}
	return blame
}

// A Proviso says that an exit is taken by iteration Count, unless an i1 holds on entry.
type Proviso struct {
	Exit          flow.Edge
	Count, Unless expr.Expr
}

// Provisos returns the tests of l that have a count but for one case in which they never fail.
func Provisos(values *evolution.Evolution, l flow.Loop, s *Solution) (found []Proviso) {
	for i, edge := range values.G.Exits(l) {
		for _, t := range s.limits[i] {
			if !t.never && t.count != expr.None && t.unless != expr.None && t.gate == expr.None && len(t.needs) == 0 {
				found = append(found, Proviso{edge, t.count, t.unless})
			}
		}
	}
	return found
}
