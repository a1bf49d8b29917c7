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
