package claim

import (
	"fmt"
	"strings"

	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/irtext"
	"scevscript/engine/internal/scev/paths"
)

func (c *collector) descents(l flow.Loop) {
	for _, descent := range c.a.Descents(l) {
		c.Claims = append(c.Claims, Claim{Kind: Descent, Loop: l, Descent: &descent})
	}
}

func (s *Set) descent(d *paths.Descent) string {
	var measure strings.Builder
	for _, t := range d.Terms {
		factor := map[int64]string{1: " + ", -1: " - "}[t.Factor]
		if factor == "" {
			factor = fmt.Sprintf(" + %d*", t.Factor)
		}
		measure.WriteString(factor + map[bool]string{true: "signed ", false: "unsigned "}[t.Signed] + irtext.Operand(s.F, t.Value))
	}
	text := strings.TrimPrefix(strings.TrimSpace(measure.String()), "+ ")
	if d.Modular {
		text = "(" + text + ", wrapped)"
	}
	if !d.Constant.IsZero() {
		text += " + " + d.Constant.String()
	}
	times := func(n int64) string { return strings.TrimPrefix(fmt.Sprint(" ", n, "*"), " 1*") }
	text = fmt.Sprintf("m = %s is not negative, and %s", text, strings.TrimSpace(times(d.Next))+"m' <= "+strings.TrimSpace(times(d.Now))+"m + "+d.Plus.String())
	return strings.ReplaceAll(strings.TrimSuffix(text, " + 0"), "+ -", "- ")
}
