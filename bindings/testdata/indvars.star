# The options and hooks of indvars.

KERNELS = ir.read("testdata/kernels.ll")

STEPS = ir.parse("""
define i32 @f(i32 %start) {
entry:
  br label %loop
loop:
  %x = phi i32 [ %start, %entry ], [ %next, %loop ]
  %next = add nsw i32 %x, 7
  %more = icmp slt i32 %next, 100
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %next
}
""")

def after(m, step):
    m = m.clone()
    passes.run(m, [step])
    return m

def extensions(m):
    return [v for b in m.function("sum").loops[0].blocks for v in b.instructions if v.opcode == "zext"]

assert.eq(len(extensions(after(KERNELS, "indvars"))), 0)
assert.eq(len(extensions(after(KERNELS, passes.indvars(widen = False)))), 1)
assert.eq(after(KERNELS, passes.parse("indvars<no-widen>")[0]).text(), after(KERNELS, passes.indvars(widen = False)).text())

def offers():
    seen = []

    def rule(c):
        seen.append((c.loop.header.name, c.value.name, c.closed_form.eval({c.loop.function.params[0]: 3}), c.divides, c.frees_loop, c.still_used, c.worthwhile))
        return True

    assert.eq(after(STEPS, passes.indvars(exit_value_rule = rule)).loops, [])
    return seen

assert.eq(offers(), [("loop", "next", 101, True, True, False, False)])
assert.eq(len(after(STEPS, "indvars").loops), 1)
assert.eq(len(after(STEPS, passes.indvars(exit_value_rule = lambda c: True, delete_loops = False)).loops), 1)

# A rule must answer with a bool and may not edit; the module then stays as it was.
m = STEPS.clone()
assert.fails(lambda: passes.run(m, [passes.indvars(exit_value_rule = lambda c: c.cost)]), "bool")
assert.fails(lambda: passes.run(m, [passes.indvars(exit_value_rule = lambda c: c.value.replace_uses(c.loop.function.params[0]))]), "cannot be edited")
assert.eq(m.text(), STEPS.text())

def hoisted():
    opcodes = []

    def policy(step, positions):
        opcodes.append(step.opcode)
        return positions[0]

    after(ir.read("testdata/matrix.ll"), passes.indvars(hoist = policy))
    return opcodes

assert.true("sext" in hoisted() or "zext" in hoisted())
