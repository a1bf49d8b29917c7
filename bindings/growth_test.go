package bindings_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"go.starlark.net/starlark"

	"scevscript/bindings"
)

// loopsInARow returns a function with one loop after another, each of which sums a multiple of its counter.
func loopsInARow(count int) string {
	var text strings.Builder
	text.WriteString("define void @f(ptr %p, i64 noundef %k) {\nentry:\n  br label %before0\n")
	for i := range count {
		text.WriteString(strings.NewReplacer("#+", fmt.Sprint(i+1), "#", fmt.Sprint(i)).Replace(`before#:
  %limit# = load i64, ptr %p
  br label %loop#
loop#:
  %i# = phi i64 [ 0, %before# ], [ %next#, %loop# ]
  %scale# = add i64 %k, #
  %index# = mul i64 %i#, %scale#
  %cell# = getelementptr i32, ptr %p, i64 %index#
  store i32 0, ptr %cell#
  %next# = add nuw nsw i64 %i#, 1
  %more# = icmp ult i64 %next#, %limit#
  br i1 %more#, label %loop#, label %before#+
`))
	}
	return fmt.Sprintf("%sbefore%d:\n  ret void\n}\n", text.String(), count)
}

// BenchmarkGrowth reports how many times as long each script takes on ten times the loops.
func BenchmarkGrowth(b *testing.B) {
	const each = "for i, l in enumerate(m.loops):\n    f, cell = l.function, l.function.value('cell%d' % i)\n    "
	for _, script := range []struct{ name, text string }{
		{"policy asks about ranges", "def hoist(step, positions):\n    return positions[0] if step.expr.range != None else positions[-1]\n" +
			"passes.run(m, passes.parse('expand-recurrences<reuse=False>', hoist))"},
		{"edit, then ask", each + "step = f.value('next%d' % i)\n" +
			"    step.replace_uses(f.insert('add', [step.operands[0], 2], before = step, flags = ['nuw']))\n    step.erase()\n    str(l.backedges)"},
		{"expand, then ask", each + "expander.expand(l.backedges, before = cell)"},
		{"expand, replace, then ask", each + "cell.replace_uses(expander.expand(cell.scev, before = cell, reuse = False))\n    str(l.backedges)"},
	} {
		b.Run(script.name, func(b *testing.B) {
			var took [2]time.Duration
			for b.Loop() {
				for i, loops := range [2]int{200, 2000} {
					host := newHost(b, bindings.Options{})
					check(b, host.Define("text", starlark.String(loopsInARow(loops))))
					start := time.Now()
					check(b, host.RunSource(b.Context(), "growth.star", "m = ir.parse(text)\n"+script.text))
					took[i] += time.Since(start)
				}
			}
			b.ReportMetric(float64(took[1])/float64(took[0]), "x/10x")
		})
	}
}
