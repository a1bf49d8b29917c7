package bindings_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"go.starlark.net/starlark"

	"scevscript/bindings"
)

// repeated returns n copies of a text, with # replaced by the copy's number and #+ by the next.
func repeated(n int, text string) string {
	var all strings.Builder
	for i := range n {
		all.WriteString(strings.NewReplacer("#+", fmt.Sprint(i+1), "#", fmt.Sprint(i)).Replace(text))
	}
	return all.String()
}

func loopOverField(name, before, body string) string {
	return "define void @" + name + "(ptr %p) {\nentry:\n" + before + `  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
` + body + `  %n = load i32, ptr %p
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
`
}

// BenchmarkMemoryGrowth reports how many times as long counting takes with ten times the stores, or the depth of calls.
func BenchmarkMemoryGrowth(b *testing.B) {
	const bump = "  %at# = getelementptr inbounds i32, ptr %p, i64 #+\n  %old# = load i32, ptr %at#\n  %new# = add i32 %old#, 1\n" +
		"  store i32 %new#, ptr %at#\n"
	const call = "  %q = getelementptr inbounds i32, ptr %p, i64 1\n  store i32 0, ptr %q\n  call void @f#+(ptr %q)\n"
	last := func(n int, body string) string {
		return fmt.Sprintf("define void @f%d(ptr %%p) {\n%s  ret void\n}\n", n, body)
	}
	for _, shape := range []struct {
		name string
		text func(n int) string
	}{
		{"stores in a loop", func(n int) string { return loopOverField("f", "", repeated(n, bump)) }},
		{"stores before a loop", func(n int) string { return loopOverField("f", repeated(n, bump), "") }},
		{"a chain of calls", func(n int) string { return repeated(n, loopOverField("f#", "", call)) + last(n, "") }},
		{"a chain of internal calls", func(n int) string {
			return strings.ReplaceAll(repeated(n, loopOverField("f#", "", call))+last(n, ""), "define", "define internal") +
				"define void @main() {\n  %slot = alloca i64\n  call void @f0(ptr %slot)\n  ret void\n}\n"
		}},
		{"one caller of many", func(n int) string {
			return strings.ReplaceAll(repeated(n, loopOverField("f#", "", "  call void @work()\n")), "define", "define internal") +
				"declare void @work()\ndefine void @main() {\n" + repeated(n, "  %slot# = alloca i64\n  call void @f#(ptr %slot#)\n") + "  ret void\n}\n"
		}},
		{"a cycle of calls", func(n int) string {
			return repeated(n, loopOverField("f#", "", call)) + last(n, "  call void @f0(ptr %p)\n")
		}},
	} {
		for _, size := range []int{40, 400, 4000} {
			b.Run(fmt.Sprint(shape.name, "/", size), func(b *testing.B) {
				var took [2]time.Duration
				for b.Loop() {
					for i, n := range [2]int{size, 10 * size} {
						host := newHost(b, bindings.Options{})
						check(b, host.Define("text", starlark.String(shape.text(n))))
						start := time.Now()
						check(b, host.RunSource(b.Context(), "growth.star", "[l.backedges for l in ir.parse(text).loops]"))
						took[i] += time.Since(start)
					}
				}
				b.ReportMetric(float64(took[1])/float64(took[0]), "x/10x")
			})
		}
	}
}
