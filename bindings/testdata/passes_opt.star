# LLVM's passes among ours.

need("opt")

m = ir.read("testdata/kernels.ll")
original, point, old = m.text(), m.checkpoint(), m.function("sum")

results = []
passes.run(m, ["repeat(opt(indvars))", "mark-strided"], after = results.append)
assert.true("indvars.iv" in m.text() and "falkor" in m.text())
assert.true("sum" in results[0].changed and "+" in results[0].diff)
assert.eq(results[-2].changed, [])
assert.fails(lambda: old.blocks, "no longer exists")

m.rollback(point)
assert.eq([m.text(), m.function("sum")], [original, old])

assert.fails(lambda: passes.run(m, passes.opt("no-such-pass")), "no-such-pass")
assert.eq(m.text(), original)

# Words that begin with a dash are flags of opt.
def stores_after(pipeline):
    m = ir.read("testdata/kernels.ll")
    passes.run(m, pipeline)
    return len([v for v in m.function("add").instructions if v.opcode == "store"])

for spelling in ["opt(loop-unroll -unroll-count=2)", "opt(-unroll-count=2,loop-unroll,dce)", "opt<unroll-count=2>(loop-unroll)"]:
    assert.eq(stores_after(spelling), 3)

# An instcombine that complains of its fixpoint runs again without the check.
def strict_opt(text, args):
    seen.append(args)
    return text if "no-verify-fixpoint" in args[-1] else fail("Instruction Combining did not reach a fixpoint after 1 iterations")

seen = []
passes.run(ir.read("testdata/kernels.ll"), passes.parse("opt(instcombine,aggressive-instcombine,function(instcombine<max-iterations=2>))", opt = strict_opt))
assert.eq(seen[1], ["-passes=instcombine<no-verify-fixpoint>,aggressive-instcombine,function(instcombine<no-verify-fixpoint;max-iterations=2>)"])
