package scev_test

import (
	"fmt"
	"runtime/debug"
	"strings"
	"testing"

	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/irtext/irtest"
	"scevscript/engine/internal/scev"
)

func TestALongChainOfLoadsNeedsLittleStack(t *testing.T) {
	const links = 20000
	var chain strings.Builder
	for i := range links {
		fmt.Fprintf(&chain, "  store i32 %%v%d, ptr %%p\n  %%v%d = load i32, ptr %%p\n", i, i+1)
	}
	fmt.Fprintf(&chain, "  %%last = add i32 %%v%d, 1\n", links)
	defer debug.SetMaxStack(debug.SetMaxStack(4 << 20))
	for want, text := range map[string]string{
		"(1 + %v0)": "define i32 @f(ptr %p, i32 %v0) {\nCHAIN  ret i32 %last\n}",
		"{1,+,1}<%loop>": `define void @f(ptr %p) {
entry:
  br label %loop
loop:
  %v0 = phi i32 [ 0, %entry ], [ %last, %loop ]
CHAIN  br label %loop
}`,
	} {
		f := irtest.Func(t, strings.Replace(text, "CHAIN", chain.String(), 1))
		a := scev.New(f, flow.Analyze(f), scev.Options{})
		if got := a.String(a.Of(f.ValueNamed("last"))); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
