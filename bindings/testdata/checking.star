"""Interpreting, comparing, checking and stating claims."""

TEXT = """
@seen = global i8 0
declare i32 @putchar(i32)
declare i8 @outside()

define i8 @steps(i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 1
  %more = icmp slt i8 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  store i8 %next, ptr @seen
  ret i8 %next
}

define double @halve(double %x, i8 %by) {
  %q = sdiv i8 -6, %by
  %f = sitofp i8 %q to double
  %r = fmul double %x, %f
  call i32 @putchar(i32 65)
  ret double %r
}

define i8 @calls() {
  %r = call i8 @outside()
  %p = add nuw i8 -1, 1
  ret i8 %p
}
"""

m = ir.parse(TEXT)
steps, halve, calls = m.functions

run = steps.interpret([3])
assert.eq((run.status, run.result, run.why, run.at, run.instructions), ("returned", 3, None, None, 12))
assert.eq(run.memory, steps.interpret(["0x3"]).memory)
assert.true(run.memory != steps.interpret([4]).memory)
assert.eq(steps.interpret([100], steps = 20).status, "stopped")
assert.eq((halve.interpret([0.25, 2]).result, halve.interpret([1, 2]).output), (-0.75, "A"))
assert.eq(halve.interpret([1, 0]).at, halve.value("q"))
assert.eq(calls.interpret().why, "a call of @outside, which has no body")
assert.eq(calls.interpret(stubs = True).result, "poison")

assert.fails(lambda: steps.interpret(), "one argument for each of .%n., but got 0")
assert.fails(lambda: steps.interpret([256]), "\"256\" is not a value for %n, of type i8")
assert.fails(lambda: steps.interpret([1.5]), "not a value")
assert.fails(lambda: steps.interpret([1], steps = -1), "negative")
assert.fails(lambda: steps.inputs(0), "from 1 to")

assert.eq(sorted(steps.inputs()), [[n] for n in range(-128, 128)])
assert.eq(halve.inputs(5, seed = 2), halve.inputs(5, seed = 2))
assert.true(halve.inputs(5, seed = 2) != halve.inputs(5, seed = 3))
assert.eq(calls.inputs(), [[]])

copy = m.clone().function("steps")
same = steps.compare(copy)
assert.eq((same.difference, same.same, same.skipped, same.before), (None, 256, 0, same.after))
copy.value("next").replace_uses(copy.value("n"))
different = steps.compare(copy, [[1], [0]])
assert.eq((different.difference, different.args, different.same), ("before: returned 1; after: returned 0", [0], 1))
assert.fails(lambda: steps.compare(halve), "has the type i8 .i8., but its replacement")

report = steps.check()
assert.eq(report.runs, {"returned": 256})
assert.eq({c.verdict: None for c in report.claims}.keys(), ["not refuted"])
assert.eq(halve.check([[1, 0]]).why_skipped, "undefined: a division by zero, in %0 of @halve")

# What rests on an assumption is refuted by an input that breaks it.
count = steps.assuming("n > 0").check([[5], [-3]]).claims[0]
assert.eq((count.kind, count.verdict, count.args), ("count", "refuted", [-3]))
assert.eq(count.why, "it takes 0, and the claim gives 252")

stated = steps.prove(solve = False)[0]
assert.eq((stated.kind, stated.verdict, stated.loop), ("count", "undecided", steps.loop("loop")))
assert.true("(check-sat)" in stated.smt)
assert.fails(lambda: steps.prove(timeout = 0), "timeout must be")
