package scev

import (
	"slices"

	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// addCondition finds the conditions under which every test has a count and one of them is sure to fail.
func (a *Analysis) addCondition(count *Count, live []*limit, l flow.Loop) {
	if len(live) == 0 || slices.ContainsFunc(live, func(t *limit) bool { return t.count == expr.None }) {
		return
	}
	var conditions []expr.Expr
	granted := make([]*limit, len(live))
	for i, t := range live {
		copied := *t
		if t.gate != expr.None {
			return
		}
		conditions, copied.needs, granted[i] = append(conditions, t.needs...), nil, &copied
	}
	if !slices.ContainsFunc(granted, (*limit).sure) {
		conditions, granted[0].unless = append(conditions, a.negations(granted[0].unless)...), expr.None
	}
	conditional := a.earliest(granted, l)
	if a.hasUndef(conditional) || slices.ContainsFunc(conditions, func(cond expr.Expr) bool { return a.X.Is(cond, 0) || a.hasUndef(cond) }) {
		return
	}
	for _, cond := range conditions {
		if cond = a.total(cond, a.entry(l)); !slices.Contains(count.Conditions, cond) {
			count.Conditions = append(count.Conditions, cond)
		}
	}
	count.Conditional = conditional
}

// hasUndef reports whether e rests on undef or poison. Each use may see another value, so no check on entry can settle it.
func (a *Analysis) hasUndef(e expr.Expr) bool {
	return a.X.Any(e, func(part expr.Expr) bool {
		op := a.F.Op(a.X.Value(part))
		return op == ir.OpUndef || op == ir.OpPoison
	})
}

// negations returns conditions that together say that cond is false.
func (a *Analysis) negations(cond expr.Expr) []expr.Expr {
	x := a.X
	cases := []expr.Expr{cond}
	if x.Kind(cond) == expr.UMax {
		cases = slices.Clone(x.Args(cond))
	}
	for i, c := range cases {
		cases[i] = a.negation(c)
	}
	return cases
}

// negation is Not, moved inside an "and" or an "or".
func (a *Analysis) negation(cond expr.Expr) expr.Expr {
	x, kind := a.X, a.X.Kind(cond)
	if kind != expr.UMin && kind != expr.UMax || x.Size(cond) > maxSize {
		return x.Not(cond)
	}
	parts := slices.Clone(x.Args(cond))
	for i, part := range parts {
		parts[i] = a.negation(part)
	}
	if kind == expr.UMin {
		return x.MinMax(expr.UMax, parts...)
	}
	return x.MinMax(expr.UMin, parts...)
}

func (a *Analysis) isFalse(cond expr.Expr, at point) bool { return a.isTrue(a.negation(cond), at) }
