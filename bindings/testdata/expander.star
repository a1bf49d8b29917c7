# Planning, committing and policies.

NEST = """
define void @f(ptr noundef %p, i64 noundef %n, i64 noundef %parts) {
entry:
  br label %outer
outer:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %none = icmp eq i64 %parts, 0
  br i1 %none, label %latch, label %guarded
guarded:
  br label %inner
inner:
  %j = phi i64 [ 0, %guarded ], [ %j.next, %step ]
  %x = load i64, ptr %p
  %zero = icmp eq i64 %x, 0
  br i1 %zero, label %rare, label %step, !prof !0
rare:
  %row = mul i64 %i, %n
  %index = add i64 %row, %j
  %cell = getelementptr i32, ptr %p, i64 %index
  store i32 1, ptr %cell
  br label %step
step:
  %j.next = add i64 %j, 1
  %more = icmp ult i64 %j.next, %n
  br i1 %more, label %inner, label %latch
latch:
  %i.next = add i64 %i, 1
  %again = icmp ult i64 %i.next, %n
  br i1 %again, label %outer, label %exit
exit:
  ret void
}
!0 = !{!"branch_weights", i32 1, i32 100000}
"""

def fresh():
    return ir.parse(NEST).function("f")

def places(hoist, **options):
    cell = fresh().value("cell")
    p = expander.plan(cell.scev, before = cell, hoist = hoist, **options)
    return " ".join(["%s@%s" % (step.opcode, step.position.block.name) for step in p.steps])

def test_bundled_policies():
    hoisted = "shl@entry mul@guarded getelementptr@guarded shl@rare getelementptr@rare"
    at_use = "shl@rare mul@rare getelementptr@rare shl@rare getelementptr@rare"
    for name in (None, "outermost", "no-post-inc", "registers", "policies/outermost.star"):
        assert.eq(places(name), hoisted)
    assert.eq(places("never"), at_use)
    assert.eq(places("coldest"), at_use)
    assert.eq(places("cheap"), "shl@entry mul@rare getelementptr@rare shl@rare getelementptr@rare")
    assert.eq(places("registers", target = targets.define("tiny", {"registers": 4, "preserved": 0})), at_use)

    f = fresh()
    p = expander.plan(3 * f.value("n").scev, before = f.value("more"), post_inc = [f.loop("inner")], hoist = "no-post-inc")
    assert.eq([(s.post_inc, s.position.before) for s in p.steps], [(True, f.value("more"))])

def test_what_a_policy_sees():
    f, seen = fresh(), []

    def record(step, positions):
        seen.append((step, positions))
        return positions[0]

    n, use = f.value("n"), f.value("row")
    p = expander.plan(scev.udiv(n.scev + 1, f.value("parts").scev), before = use, hoist = record)
    (add, anywhere), (divide, guarded) = seen
    assert.eq([(at.block.name, at.depth) for at in anywhere], [("entry", 0), ("guarded", 1), ("rare", 2)])
    assert.eq(anywhere[-1].before, use)
    assert.eq([at.loop for at in anywhere], [None, f.loop("outer"), f.loop("inner")])
    assert.true(anywhere[2].frequency < anywhere[0].frequency and anywhere[0].frequency < anywhere[1].frequency)
    assert.eq([v.name for v in anywhere[1].live], ["p", "n", "parts", "i"])
    assert.eq([at.pressure > 0 for at in anywhere], [True, True, False])
    assert.eq((add.opcode, add.expr, add.use, add.can_trap, add.position), ("add", n.scev + 1, use, False, None))
    assert.eq([(o.value, o.step) for o in divide.operands], [(None, 0), (f.value("parts"), None)])
    assert.eq((divide.can_trap, guarded), (True, anywhere[1:]))
    assert.eq([(r.position, r.why) for r in p.steps[1].refusals], [(anywhere[0], "unguarded")])
    assert.eq(p.cost, add.cost + divide.cost)
    assert.true("not in %entry: the test that makes it safe to divide by %parts comes later" in p.explain())
    assert.eq(f.module.text(), NEST)

def test_wrong_policies():
    def by_index(step, positions):
        return 0

    def refused(step, positions):
        return step.refusals[0].position if step.refusals else positions[0]

    def editing(step, positions):
        expander.expand(step.expr, before = step.use)

    def planning(step, positions):
        expander.plan(step.expr, before = step.use, hoist = "never")
        return positions[0]

    assert.fails(lambda: places(by_index), r"expander.star:\d+:\d+: by_index returned 0 for the step `shl %n, 2`")
    assert.fails(lambda: places(refused), "must return one of its positions")
    assert.fails(lambda: places(editing), "cannot be edited from inside a policy")
    assert.fails(lambda: places("nevr"), "never")
    assert.fails(lambda: places("lib/experiment.star"), "must define hoist")
    assert.fails(lambda: places(None, mode = "fast"), "canonical")
    assert.eq(places(planning), places(None))

    m = fresh().module
    assert.fails(lambda: passes.run(m, [passes.expand_recurrences(hoist = by_index)]), "by_index returned 0")
    assert.eq(m.text(), NEST)

def test_illegal_plans():
    f = fresh()
    ret = f.block("exit").terminator
    for e, why, words in [(f.value("x").scev, "not-available", "%x is not defined"), (f.value("j").scev, "outside-loop", "entering its loop")]:
        p = expander.plan(e, before = ret)
        assert.eq((p.legal, p.why, p.steps), (False, why, []))
        assert.true(words in p.explain())
        assert.fails(p.commit, why)
        assert.fails(lambda: expander.expand(e, before = ret), why)
    assert.eq(expander.plan(f.value("n").scev, before = ret, type = "i8").why, "wrong-type")
    assert.fails(lambda: expander.plan(f.value("n").scev, before = f.value("n")), "not an instruction")
    assert.fails(lambda: expander.plan(fresh().value("n").scev, before = ret), "another module")

def test_commits_share_and_other_edits_make_plans_stale():
    f = fresh()
    cell, index, row = f.value("cell"), f.value("index"), f.value("row")
    plan = lambda v: expander.plan(v.scev, before = v, reuse = False)
    early, doomed = plan(cell), plan(row)
    first = plan(index).commit()
    late = plan(row)  # made on a new analysis
    made = early.commit()
    late.commit()
    assert.eq(early.commit(), made)
    assert.eq([len(l.ivs) for l in f.loops], [2, 2])
    assert.eq((made.scev, first.scev), (cell.scev, index.scev))
    index.replace_uses(first)
    assert.fails(doomed.commit, "stale")
    f.module.verify()

def test_a_rollback_undoes_a_commit():
    f = fresh()
    point, cell = f.module.checkpoint(), f.value("cell")
    p = expander.plan(cell.scev, before = cell, mode = "literal")
    p.commit()
    f.module.rollback(point)
    assert.eq(f.module.text(), NEST)
    assert.fails(p.commit, "stale")

def test_before_a_phi():
    f = fresh()
    assert.eq(expander.expand(f.value("i").scev + 7, before = f.value("j")).block, f.block("guarded"))

def test_normalisation():
    f = fresh()
    i, j, n = [f.value(name).scev for name in ("i", "j", "n")]
    formula = lambda i, j: scev.umin(i * i * n + j * j, i * j)
    assert.eq(formula(i, j).normalize([f.loop("inner")]), formula(i, j - 1))
    assert.eq(formula(i, j).normalize(f.loops), formula(i - 1, j - 1))
    assert.eq(formula(i, j).normalize(f.loops).denormalize(f.loops), formula(i, j))

def test_the_pass_keeps_results():
    m = ir.read("testdata/matrix.ll")
    for mode in ("canonical", "literal", "lsr"):
        copy = m.clone()
        remarks = passes.run(copy, [passes.expand_recurrences(mode = mode, hoist = "coldest")])
        assert.true(any([remark.changed for remark in remarks]))
        result = m.function("multiply").compare(copy.function("multiply"), [[3, 0, 256, 512]])
        assert.eq((result.same, result.difference), (1, None))

def test_measurements():
    f = fresh()
    outside, outer, inner = f.measure()
    assert.eq([(part.loop, part.instructions) for part in (outside, outer, inner)], [(None, 2), (f.loop("outer"), 6), (f.loop("inner"), 11)])
    assert.true(outside.cost < outer.cost and outer.cost < inner.cost and inner.live >= 6)

test_bundled_policies()
test_what_a_policy_sees()
test_wrong_policies()
test_illegal_plans()
test_commits_share_and_other_edits_make_plans_stale()
test_a_rollback_undoes_a_commit()
test_before_a_phi()
test_normalisation()
test_the_pass_keeps_results()
test_measurements()
