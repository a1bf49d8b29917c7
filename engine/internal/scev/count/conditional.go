package count

import (
	"slices"

	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
)

// addCondition finds the conditions under which every test has a count and one of them is sure to fail.
func (cn *counter) addCondition(count *Count, live []*limit, l flow.Loop) {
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
		conditions, granted[0].unless = append(conditions, cn.Negations(granted[0].unless)...), expr.None
	}
	conditional := cn.earliest(granted, l)
	if cn.HasUndef(conditional) || slices.ContainsFunc(conditions, func(cond expr.Expr) bool { return cn.X.Is(cond, 0) || cn.HasUndef(cond) }) {
		return
	}
	for _, cond := range conditions {
		if cond = cn.Totalize(cond, cn.Entry(l)); !slices.Contains(count.Conditions, cond) {
			count.Conditions = append(count.Conditions, cond)
		}
	}
	count.Conditional = conditional
}
