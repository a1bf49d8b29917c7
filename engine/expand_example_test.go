package engine_test

import (
	"context"
	"fmt"

	"scevscript/engine"
)

func ExampleExpr_Plan() {
	m := must(engine.Parse(context.Background(), "rows.ll", `
define void @f(i64 %a, i64 %b, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %sum = add i64 %a, %b
  %scaled = mul i64 %sum, %n
  %i.next = add i64 %i, 1
  %more = icmp ult i64 %i.next, %scaled
  br i1 %more, label %loop, label %exit
exit:
  ret void
}`))
	limit := must(m.Functions()[0].Value("scaled"))
	e := must(limit.SCEV())

	// Hoist everything but multiplications.
	policy := func(step engine.Step, positions []engine.Position) (int, error) {
		if step.Opcode == "mul" {
			return len(positions) - 1, nil
		}
		return 0, nil
	}
	plan := must(e.Plan(limit, engine.ExpandOptions{Hoist: policy, Name: "limit"}))
	fmt.Println(plan.Explain())

	expanded := must(plan.Commit())
	fmt.Println(expanded.Text())
	// Output:
	// #0 = add %a, %b in %entry
	// #1 = mul #0, %n in %loop
	// %limit = mul i64 %add, %n
}
