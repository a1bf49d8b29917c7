package expand_test

import (
	"strings"
	"testing"

	"scevscript/engine/internal/expand"
	"scevscript/engine/internal/expr"
)

func TestAValueThatMayBeUndefIsReadOnce(t *testing.T) {
	const text = `
define void @f(i32 noundef %defined, i32 %maybe, i32 %tested, i1 %c) {
entry:
  br i1 %c, label %set, label %join
set:
  br label %join
join:
  %partly = phi i32 [ 1, %set ], [ undef, %entry ]
  %both = or i32 %tested, %partly
  %zero = icmp eq i32 %both, 0
  br i1 %zero, label %use, label %exit
use:
  br label %exit
exit:
  ret void
}`
	for name, frozen := range map[string]bool{"defined": false, "tested": false, "maybe": true, "partly": true} {
		c := newFixture(t, text, expand.Options{})
		leaf := c.x.Unknown(c.value(name))
		once := c.x.MinMax(expr.SMax, leaf, c.x.Int(9, 32))
		if p := c.Plan(expand.Request{Expr: once, Before: c.endOf("use")}); len(p.Steps) != 1 {
			t.Errorf("reading %%%s once takes %d steps", name, len(p.Steps))
		}
		c.Expand(expand.Request{Expr: c.x.Sub(once, leaf), Before: c.endOf("use")})
		c.verify()
		added := strings.Join(c.added(), "\n")
		if reads := strings.Count(added, "%"+name); strings.Contains(added, "freeze") != frozen || frozen && reads != 1 {
			t.Errorf("%%%s gives\n%s", name, added)
		}
	}
}
