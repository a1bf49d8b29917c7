package scev

import (
	"fmt"
	"strings"

	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
)

// rule names the argument behind a limit.
type rule uint8

const (
	noRule rule = iota
	leadsNowhere
	alwaysPasses
	givenOthers
	unchanging
	ordering
	wrapping
	meeting
	whileEqual
	reaching
	congruence
	polynomial
	simulation
	dividing
	multiplying
	clearing
	clamped
	trailing
	lastOfTwo
	rangeOfBound
	drifting
	halving
	objectSize
)

func (r rule) words() string {
	return [...]string{
		noRule:       "",
		leadsNowhere: "taking it would be undefined",
		alwaysPasses: "the test always passes",
		givenOthers:  "this matters only while the other tests of the branch pass",
		unchanging:   "the test fails at once if it fails at all",
		ordering:     "the counter closes the gap to its bound by its stride, without wrapping",
		wrapping:     "the counter moves away from its bound until it wraps round",
		meeting:      "the two counters close the gap between them by the difference of their strides",
		whileEqual:   "the two sides can be equal for one iteration at most",
		reaching:     "the counter reaches the other side after the distance divided by its stride",
		congruence:   "the counter reaches the other side modulo its width, perhaps after wrapping",
		polynomial:   "the counter is a polynomial of constants, and this is where it first fails",
		simulation:   "the loop depends only on constants, and was run",
		dividing:     "the value loses one digit in each iteration",
		multiplying:  "the value is multiplied by a constant in each iteration",
		clearing:     "each iteration clears one bit",
		clamped:      "each iteration takes a full chunk of what is left, or all of it",
		trailing:     "the tested value is one iteration behind a counter",
		lastOfTwo:    "the loop goes on until both of two tests have failed",
		rangeOfBound: "the counter cannot pass the largest value of the other side",
		drifting:     "the gap between the two sides shrinks in every iteration",
		halving:      "the gap between the two sides at least halves in every iteration",
		objectSize:   "one more iteration would take it outside its object",
	}[r]
}

// Explain says in words how l's count was derived, or what stopped it and what would help.
func (a *Analysis) Explain(l flow.Loop) string {
	a.Complete()
	info := &a.loops[l]
	lines := []string{a.headline(&info.count)}
	for i, exit := range a.G.Exits(l) {
		for j := range info.exits[i].limits {
			lines = append(lines, fmt.Sprintf("The exit from %s to %s %s.", a.F.BlockRef(exit.From), a.F.BlockRef(exit.To),
				a.describe(&info.exits[i].limits[j], l)))
		}
	}
	for _, t := range info.extra {
		lines = append(lines, fmt.Sprintf("The access to %s allows at most %s backedges: %s.", a.String(t.test.left), a.countText(t.bound), t.rule.words()))
	}
	if info.count.Conditional != expr.None {
		lines = append(lines, fmt.Sprintf("It takes %s backedges if %s on entry.", a.countText(info.count.Conditional), a.conditionsText(info.count.Conditions)))
	}
	if info.strict.Why == mayStopInside {
		lines = append(lines, "This rests on the loop being left by an exit; a run that stops inside it may go further.")
	}
	return strings.Join(lines, "\n")
}

func (a *Analysis) headline(count *Count) string {
	cause, _ := count.Why.words()
	switch {
	case count.Exact != expr.None:
		return fmt.Sprintf("The loop takes exactly %s backedges.", a.countText(count.Exact))
	case count.Conditional != expr.None:
		return "The loop has a count only under a condition."
	case count.Why == endless:
		return "The loop has no count: " + cause + "."
	case count.Bounded:
		return fmt.Sprintf("The loop has no exact count, but takes at most %s backedges.", a.countText(count.Max))
	}
	return "The loop has no count and no bound."
}

func (a *Analysis) describe(t *limit, l flow.Loop) string {
	text := ""
	if t.test.left != expr.None {
		text = fmt.Sprintf("is avoided while %s %s %s, and ", a.String(t.test.left), t.test.pred, a.String(t.test.right))
	}
	switch {
	case t.never:
		return text + "ends nothing: " + t.rule.words()
	case t.sure():
		return text + fmt.Sprintf("allows %s backedges: %s", a.countText(t.count), t.rule.words())
	case t.gate != expr.None && a.loops[l].count.Exact != expr.None:
		return text + fmt.Sprintf("is taken in the iteration in which that fails, but only if %s", a.String(t.gate))
	case t.count != expr.None && len(t.needs) == 0 && a.loops[l].count.Exact != expr.None:
		return text + fmt.Sprintf("allows %s backedges, or any number if %s: %s", a.countText(t.count), a.String(t.unless), t.rule.words())
	}
	cause, remedy := t.why.words()
	text += "has no count: " + cause
	if t.count == expr.None && t.test.left != expr.None {
		if leaf := a.varyingLeaf(test{comparison: t.test, loop: l}); leaf != 0 {
			text += " (" + a.F.Ref(leaf) + ")"
		}
	}
	if t.bound != expr.None {
		text += fmt.Sprintf(". It allows at most %s backedges: %s", a.countText(t.bound), t.boundRule.words())
	}
	if remedy != "" {
		text += ". To help, " + remedy
	}
	return text
}

// countText prints a constant count as the unsigned number that it is.
func (a *Analysis) countText(count expr.Expr) string {
	if c, constant := a.X.Unsigned(count); constant {
		return c.String()
	}
	return a.String(count)
}

func (a *Analysis) conditionsText(conditions []expr.Expr) string {
	texts := make([]string, len(conditions))
	for i, cond := range conditions {
		texts[i] = a.String(cond)
	}
	return strings.Join(texts, " and ")
}
