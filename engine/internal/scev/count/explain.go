package count

import (
	"fmt"
	"strings"

	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/scev/evolution"
)

// Explain says in words how l's count was derived, or what stopped it.
func Explain(values *evolution.Evolution, l flow.Loop, info *Solution) string {
	cn := &counter{Evolution: values}
	lines := []string{cn.headline(&info.Count)}
	for i, exit := range cn.G.Exits(l) {
		for j := range info.limits[i] {
			lines = append(lines, fmt.Sprintf("The exit from %s to %s %s.", cn.F.BlockRef(exit.From), cn.F.BlockRef(exit.To),
				cn.describe(&info.limits[i][j], l, &info.Count)))
		}
	}
	for _, t := range info.extra {
		subject := "Its paths allow"
		if t.boundRule == objectSize {
			subject = "The access to " + cn.String(t.test.Left) + " allows"
		}
		lines = append(lines, fmt.Sprintf("%s at most %s backedges: %s.", subject, cn.countText(t.bound), cn.boundText(&t)))
	}
	if info.Count.Conditional != expr.None {
		lines = append(lines, fmt.Sprintf("It takes %s backedges if %s on entry.", cn.countText(info.Count.Conditional), cn.conditionsText(info.Count.Conditions)))
	}
	if info.Strict.Why == mayStopInside {
		lines = append(lines, "This rests on the loop being left by an exit; a run that stops inside it may go further.")
	}
	return strings.Join(lines, "\n")
}

func (cn *counter) headline(count *Count) string {
	cause := count.Why.Words()
	switch {
	case count.Exact != expr.None:
		return fmt.Sprintf("The loop takes exactly %s backedges.", cn.countText(count.Exact))
	case count.Conditional != expr.None:
		return "The loop has a count only under a condition."
	case count.Why == endless:
		return "The loop has no count: " + cause + "."
	case count.Bounded:
		return fmt.Sprintf("The loop has no exact count, but takes at most %s backedges.", cn.countText(count.Max))
	}
	return "The loop has no count and no bound."
}

func (cn *counter) describe(t *limit, l flow.Loop, count *Count) string {
	text := ""
	if t.test.Left != expr.None {
		text = fmt.Sprintf("is avoided while %s %s %s, and ", cn.String(t.test.Left), t.test.Pred, cn.String(t.test.Right))
	}
	switch {
	case t.never:
		return text + "ends nothing: " + string(t.rule)
	case t.sure():
		return text + fmt.Sprintf("allows %s backedges: %s", cn.countText(t.count), t.rule)
	case t.gate != expr.None && count.Exact != expr.None:
		return text + fmt.Sprintf("is taken in the iteration in which that fails, but only if %s", cn.String(t.gate))
	case t.count != expr.None && len(t.needs) == 0 && count.Exact != expr.None:
		return text + fmt.Sprintf("allows %s backedges, or any number if %s: %s", cn.countText(t.count), cn.String(t.unless), t.rule)
	}
	text += "has no count: " + t.why.Words()
	if t.count == expr.None && t.test.Left != expr.None {
		if leaf := cn.varyingLeaf(test{Comparison: t.test, loop: l}); leaf != 0 {
			text += " (" + cn.F.Ref(leaf) + ")"
		}
	}
	if t.bound != expr.None {
		text += fmt.Sprintf(". It allows at most %s backedges: %s", cn.countText(t.bound), cn.boundText(t))
	}
	return text
}

// countText prints a constant count as the unsigned number that it is.
func (cn *counter) countText(count expr.Expr) string {
	if c, constant := cn.X.Unsigned(count); constant {
		return c.String()
	}
	return cn.String(count)
}

func (cn *counter) conditionsText(conditions []expr.Expr) string {
	texts := make([]string, len(conditions))
	for i, cond := range conditions {
		texts[i] = cn.String(cond)
	}
	return strings.Join(texts, " and ")
}
