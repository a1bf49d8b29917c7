# Pipelines: their items, their notation, and what they report.

KERNELS = ir.read("testdata/kernels.ll")

def after(pipeline, **options):
    m = KERNELS.clone()
    passes.run(m, pipeline, **options)
    return m.text()

def freeze(f):
    f.insert("freeze", [f.params[0]], before = f.blocks[0].terminator)

def names(text):
    return [p.name for p in passes.parse(text)]

# The notation.
assert.eq(names(" function(loop-mssa(licm), dce),,verify"), ["licm", "dce", "verify"])
assert.eq(names("repeat<3>(licm,dce),opt(loop(indvars),gvn<no-pre>)"), ["repeat(licm,dce)", "opt(loop(indvars),gvn<no-pre>)"])
assert.eq(after("loop-data-prefetch<distance=100;line-size=32;writes>"), after(passes.loop_data_prefetch(100, 32, writes = True)))
assert.true(after("loop-data-prefetch<writes>") != after("loop-data-prefetch<no-writes>"))
for text, error in {
    "lcm": "did you mean licm.*choose from mem2reg",
    "loop(dce": "brackets",
    "dce)(": "brackets",
    "dce<x=1>": "has no options",
    "dce(licm)": "takes no passes",
    "repeat<0>(dce)": "positive",
    "loop-data-prefetch<distanse=1>": "did you mean distance",
    "loop-data-prefetch<distance=0>": "must be positive",
    "loop(" * 99 + ")" * 99: "nested",
}.items():
    assert.fails(lambda: passes.parse(text), error)
assert.fails(lambda: passes.run(KERNELS, [3]), "want a pass")
assert.fails(lambda: passes.run(3, []), "a module or a function")

# One function, and remarks.
m = KERNELS.clone()
[remark] = passes.run(m.function("add"), ["mark-strided"])
assert.eq([remark.pass_name, remark.function, remark.loop, remark.changed, remark.code], ["mark-strided", "add", "for.body", True, "marked"])
assert.eq(str(remark), "kernels.c:11:3: mark-strided: loop %for.body in @add: marked 2 loads [marked]")
assert.eq(m.text().count("falkor"), 2)
assert.eq(passes.run(m, "mark-strided", remarks = False), [])
assert.fails(lambda: passes.run(m.function("add"), passes.on_module(print)), "needs a whole module")

# A script's error undoes its pass, and only that.
def fails_late(f):
    freeze(f)
    if f.name == "reverse":
        fail("too late")

m = KERNELS.clone()
assert.fails(lambda: passes.run(m, ["mark-strided", fails_late]), "too late")
assert.eq(m.text(), after("mark-strided"))

# Repeating.
seen = []
after(passes.repeat([freeze, "dce"], rounds = 3), after = lambda result: seen.append(result.name))
assert.eq(seen, ["freeze", "dce"] * 3)
assert.eq(passes.run(KERNELS.clone(), passes.repeat(freeze))[-1].code, "not-stable")
seen = []
after("repeat(mark-strided)", after = seen.append)
assert.eq([len(result.changed) for result in seen], [4, 0])
assert.true(seen[0].diff.startswith("--- @sum before mark-strided\n+++ @sum after mark-strided\n@@"))

# Bisecting.
culprit = passes.bisect(KERNELS, ["mark-strided", freeze], lambda m: m.text().count("= freeze") < 2)
assert.eq([culprit.number, culprit.total, culprit.remark.pass_name, culprit.remark.function], [6, 8, "freeze", "add"])
assert.eq(passes.bisect(KERNELS, "dce", lambda m: True), None)
assert.fails(lambda: passes.bisect(KERNELS, "dce", lambda m: False), "before any transformation")

# The prefetch hook.
def prefetches(hook):
    return after(passes.loop_data_prefetch(hook = hook)).count("call void @llvm.prefetch")

assert.eq(prefetches(lambda access, ahead: None), prefetches(None))
assert.eq(prefetches(lambda access, ahead: access.stride.signed == 12), 1)
assert.true(", i64 84" in after(passes.loop_data_prefetch(max_ahead = 1, hook = lambda access, ahead: ahead or 7)))
assert.fails(lambda: prefetches(lambda access, ahead: "far"), "passes.star:.*want a number of iterations")
assert.fails(lambda: prefetches(lambda access, ahead: freeze(access.block.function)), "cannot be edited")

# A policy governs licm, and can ask about the instructions that it is offered while others are on the move.
def depth_of_products(hoist):
    f = ir.read("testdata/matrix.ll").function("multiply")
    passes.run(f, ["licm", passes.licm(hoist = hoist)])
    return [v.block.loop.depth for v in f.instructions if v.opcode == "mul" and v.block.loop]

def curious(step, positions):
    assert.true(len(positions) > 1 and positions[-1].pressure == 0 and positions[0].pressure > 0)
    assert.true(step.use.function.name == "multiply" and step.operands and positions[0].live)
    assert.true(step.expr == None or step.expr.range != None)
    return positions[-1]

assert.true(sum(depth_of_products("never")) > sum(depth_of_products("outermost")))
assert.eq(depth_of_products(curious), depth_of_products("never"))

# loop-align marks the small innermost loops, and only once.
f = ir.read("testdata/matrix.O2.ll").function("multiply")
passes.run(f, "loop-align<bytes=32>")
assert.eq([l.metadata.get("llvm.loop.align") for l in f.loops], [None, None, 32])
assert.eq([r.code for r in passes.run(f, "loop-align") if r.loop], ["not-innermost", "not-innermost", "pragma"])
assert.fails(lambda: passes.run(f, "loop-align<bytes=48>"), "power of two")
