"""Strength reduction: plans, weights, hooks and orders."""

def kernel():
    m = ir.read("testdata/kernels.O2.ll")
    return m, m.function("add")

def phis(f):
    return [str(v.type) for v in f.instructions if v.opcode == "phi"]

def reduced(**options):
    m, f = kernel()
    original = m.clone().function("add")
    passes.run(f, [passes.loop_reduce(**options)])
    m.verify()
    assert.eq(original.compare(f, [[0, 64, 128, 7]]).difference, None)
    return f

# A plan changes nothing, and says what the pass then does.
m, f = kernel()
before = m.text()
plan = lsr.plan(f.loops[0])
assert.eq(m.text(), before)
assert.eq((plan.loop, plan.why, plan.complete), (f.loops[0], "reduced", True))
assert.eq([use.kind for use in plan.uses], ["address", "address", "address", "exit"])
assert.eq([use.users[0].opcode for use in plan.uses], ["load", "load", "store", "br"])
assert.eq(plan.uses[0].scev.step.signed, 4)
assert.eq(plan.candidates[0].phi, f.loops[0].ivs[0])
assert.eq([v.origin for v in plan.chosen.variables], ["to-zero"])
assert.eq((plan.chosen.cost.instructions, plan.chosen.cost.variables), (1, 1))
assert.eq((plan.chosen, plan.second), tuple(plan.solutions[:2]))
assert.eq(len([s for s in plan.solutions if s.untouched]), 1)
totals = [s.cost.total for s in plan.solutions]
assert.eq(totals, sorted(totals))
assert.true("chosen: " in plan.explain() and "second: " in plan.explain() and "why: it has " in plan.explain())
assert.eq(json.decode(json.encode(plan))["chosen"]["formulas"][3], plan.chosen.formulas[3])

# The total is the weighted sum of the parts.
weights = dict(lsr.weights, registers = 0.5, variables = 2, setup = 3)
for s in lsr.plan(f.loops[0], weights = weights, trips = 10).solutions:
    parts = [weight * getattr(s.cost, name) / (10 if name == "setup" else 1) for name, weight in weights.items()]
    assert.true(abs(sum(parts) - s.cost.total) < 0.05)

spin = ir.parse("define void @f() {\nentry: br label %loop\nloop: br label %loop\n}")
[declined] = lsr.plans(spin.functions[0])
assert.eq((declined.why, declined.chosen, declined.second), ("no-variables", None, None))
assert.true(declined.explain().startswith("left alone: "))
assert.eq([r.code for r in passes.run(spin, ["loop-reduce"])], ["unknown-target", "no-variables"])

# Targets, weights and orders.
assert.eq(phis(reduced()), ["i64"])
assert.true("ptr" in phis(reduced(target = "riscv64")))
assert.true("ptr" in phis(reduced(weights = {"indexed": 10})))
assert.eq(lsr.plan(f.loops[0], trips = 1).why, "already-best")
assert.eq(lsr.plan(f.loops[0], trips = 1, order = "llvm").why, "reduced")
frugal = lsr.plan(f.loops[0], target = "aarch64", order = "fewest-registers")
assert.eq(frugal.chosen.cost.registers, min([s.cost.registers for s in frugal.solutions]))
assert.eq(len(phis(reduced(order = lambda s: -s.cost.variables, target = "riscv64"))), 4)
assert.true("the caller ranked it" in lsr.plan(f.loops[0], choose = lambda p: p.solutions[1]).explain())
assert.eq(reduced(choose = lambda p: [s for s in p.solutions if s.untouched][0]).value(f.loops[0].ivs[0].name).opcode, "phi")

# Vetoes and additions.
def only_pointers(plan):
    assert.eq((plan.solutions, plan.chosen, plan.why), ([], None, None))
    return [c for c in plan.candidates if str(c.scev.type) == "ptr"]

assert.eq(set(phis(reduced(candidates = only_pointers, trips = 1000, target = "riscv64"))), set(["ptr"]))
assert.eq(lsr.plan(f.loops[0], candidates = lambda p: []).why, "already-best")

def by_twos(plan):
    return [2 * plan.candidates[0].scev + 7]

def take_added(plan):
    return [s for s in plan.solutions if [v.origin for v in s.variables] == ["added"]][0]

odd = reduced(candidates = by_twos, choose = take_added)
assert.eq(str(odd.loops[0].ivs[0].scev.start), "7")

# The policy places the setup.
asked = []

def at_use(step, positions):
    asked.append(step.opcode)
    return positions[-1]

def setup_depths(hoist):
    f = ir.read("testdata/matrix.O2.ll").function("multiply")
    passes.run(f, [passes.loop_reduce(hoist = hoist, choose = lambda p: p.solutions[0] if p.loop.depth == 3 else [s for s in p.solutions if s.untouched][0])])
    return sum([v.block.loop.depth for v in f.instructions if v.block.loop])

assert.true(setup_depths(at_use) > setup_depths(None) and asked)

# Mistakes are reported, and leave the module as it was.
def fails(message, **options):
    assert.fails(lambda: passes.run(f, [passes.loop_reduce(**options)]), message)
    assert.eq(m.text(), before)

fails("between 0 and 1000", weights = {"setup": -1})
fails("unknown weight.*registers", weights = {"register": 1})
fails("at least 1", trips = 0.5)
fails("fewest-registers, llvm", order = "gcc")
fails("not both", order = "llvm", choose = len)
fails("want solution", choose = lambda p: 0)
fails("another loop", choose = lambda p: plan.chosen)
fails("can be ordered", order = lambda s: None)
fails("neither one of the plan's candidates", candidates = lambda p: [1])
fails("must be an affine recurrence", candidates = lambda p: [f.params[3].scev])
fails("cannot be edited", choose = lambda p: passes.run(f, ["dce"]))
