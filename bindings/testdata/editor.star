# Editing control flow, and building instructions from text.

SUM = """
define i8 @f(i8 %n, ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %i.next, %loop ]
  %sum = phi i8 [ 1, %entry ], [ %sum.next, %loop ]
  %sum.next = add i8 %sum, %i
  %i.next = add i8 %i, 1
  %more = icmp ult i8 %i.next, %n
  br i1 %more, label %loop, label %exit, !prof !2, !llvm.loop !0
exit:
  %result = mul i8 %sum.next, 3
  ret i8 %result
}
!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.count", i32 2}
!2 = !{!"branch_weights", i32 7, i32 1}
"""

def fresh():
    f = ir.parse(SUM).function("f")
    return f, f.loop("loop"), f.block("entry"), f.block("loop"), f.block("exit")

def assert_same(f):
    result = fresh()[0].compare(ir.parse(f.module.text()).function("f"))
    assert.eq(result.difference, None)
    assert.true(result.same > 10)

def test_a_peeled_copy_needs_no_phi_by_hand():
    f, l, entry, loop, _ = fresh()

    def peel(editor):
        copy = editor.clone(l)
        editor.redirect(entry, loop, copy[loop])
        editor.redirect(copy[loop], copy[loop], loop)
        assert.eq(copy[loop.terminator].branch_weights, [7, 1])

    f.edit(peel)
    assert_same(f)
    assert.eq([str(l) for l in f.loops], ["%loop"])
    assert.eq(f.text().count("!llvm.loop"), 1)
    assert.eq(f.value("result").operands[0].opcode, "phi")

def test_a_copied_loop_has_its_own_identity():
    f, l, entry, loop, _ = fresh()
    odd = f.insert("trunc", [f.params[0]], entry.terminator, type = "i1")
    f.edit(lambda editor: editor.branch(entry, odd, editor.clone(l)[loop], loop))
    assert_same(f)
    assert.eq([l.metadata for l in f.loops], [{"llvm.loop.unroll.count": 2}] * 2)
    assert.eq(f.module.text().count("= distinct !{"), 2)

def test_splitting_and_removing_blocks():
    f, l, entry, loop, exit = fresh()

    def split(editor):
        tail = editor.split_block(f.value("i.next"), "tail")
        editor.split_edge(tail, loop, "back")
        spare = editor.add_block("spare", before = exit, like = entry)
        editor.jump(spare, loop)
        editor.jump(entry, spare)
        editor.add_block("unused")

    f.edit(split)
    assert_same(f)
    assert.eq([b.name for b in f.blocks], ["entry", "loop", "tail", "back", "spare", "exit"])
    assert.eq(([b.name for b in l.latches], l.metadata), (["back"], {"llvm.loop.unroll.count": 2}))
    f.edit(lambda editor: editor.remove_block(f.block("spare")))
    assert.eq(l.preheader, entry)
    assert.fails(lambda: f.edit(lambda editor: editor.remove_block(loop)), "is needed")

def test_a_variable_gets_its_phis():
    f, _, entry, loop, exit = fresh()

    def count(editor):
        trips = editor.variable(f.constant(0, "i8"), entry.terminator, "trips")
        editor.assign(trips, f.insert("add", [trips, 1], loop.terminator), loop.terminator)
        editor.end(exit, "ret i8 %s" % trips)

    f.edit(count)
    assert.eq(exit.terminator.operands[0].scev.subs({f.params[0]: 5}).unsigned, 5)
    assert.true("freeze" not in f.text())

def test_a_faulty_edit_is_undone_and_its_line_named():
    f, l, entry, loop, exit = fresh()
    before = f.module.text()

    def bypass(editor):
        editor.clone(l)
        editor.branch(entry, f.constant(1, "i1"), loop, exit)
        editor.split_edge(entry, loop)

    def too_early(editor):
        f.insert("add", [f.value("sum"), 1], entry.terminator)
        editor.split_edge(entry, loop)

    lines = files.read("bindings/testdata/editor.star").split("\n")
    for change, culprit in [(bypass, "        editor.branch(entry, f.constant(1"), (too_early, "        f.insert(\"add\", [f.value(\"sum\")")]:
        line = 1 + [text.startswith(culprit) for text in lines].index(True)
        assert.fails(lambda: f.edit(change), "editor.star:%d:.*can be reached without passing the definition of" % line)
    for change, error in [
        (lambda editor: [editor.split_edge(entry, loop), fail("mine")], "mine"),
        (lambda editor: editor.jump(editor.add_block(), loop), "%i in %loop has no value for an edge from"),
        (lambda editor: editor.jump(exit, entry), "is the entry"),
        (lambda editor: editor.redirect(entry, exit, loop), "%entry does not branch to %exit"),
        (lambda editor: editor.branch(entry, f.params[0], loop, loop), "i1"),
        (lambda editor: editor.clone([entry]), "entry block"),
        (lambda editor: editor.clone([loop, loop]), "all different"),
        (lambda editor: editor.clone(fresh()[1]), "another module"),
        (lambda editor: editor.clone(l)[f.value("more")].erase(), "only after the edit"),
        (lambda editor: editor.end(exit, "add i8 1, 2"), "does not end a block"),
        (lambda editor: [editor.split_edge(entry, loop), l.backedges], "in the middle of an edit"),
        (lambda editor: passes.run(f, "dce"), "in the middle of an edit"),
        (lambda editor: f.edit(print), "being edited already"),
    ]:
        assert.fails(lambda: f.edit(change), error)
    assert.eq(f.module.text(), before)
    kept = []
    f.edit(kept.append)
    assert.fails(lambda: kept[0].add_block(), "has ended")

def test_what_may_not_be_copied_is_refused():
    f, l, _, loop, _ = fresh()
    assert.eq(l.why_not_clone, None)
    f.declare("barrier", "void ()")
    f.build("call void @barrier() convergent", loop.terminator)
    assert.true("convergent" in l.why_not_clone)
    assert.fails(lambda: f.edit(lambda editor: editor.clone(l)), "may not be copied: it is convergent")

def test_any_instruction_can_be_built():
    f, _, entry, _, exit = fresh()
    end = exit.terminator
    x = f.build("%x = sitofp i8 %result to double", end)
    vector = f.build("insertelement <2 x double> poison, double %s, i32 0" % x, end)
    root = f.call("llvm.sqrt", [x], end, type = "double")
    f.build("store atomic double %s, ptr %%p release, align 8" % root, end)
    f.call("log_it", [root, f.constant("1.5", "double"), f.constant("null", "ptr")], end)
    f.call("llvm.memset", [f.params[1], f.params[0], f.constant(4, "i64"), f.constant(0, "i1")], end, align = [4])
    assert.eq((x.name, vector.type.size, end.block.instructions[-4].effects), ("x", 16, ["reads", "writes", "synchronizes"]))
    text = ir.parse(f.module.text()).text()
    for line in ["declare double @llvm.sqrt.f64(double)", "declare void @log_it(double, double, ptr)", "@llvm.memset.p0.i64(ptr align 4 %p, i8 %n"]:
        assert.contains(text, line)
    for attempt, error in [
        (lambda: f.build("add i8 %nothing, 1", end), "at column 8: %nothing is not defined"),
        (lambda: f.build("add i8 %result, 1", entry.terminator), "does not dominate"),
        (lambda: f.build("add i8 1, 1 junk", end), "expected the end"),
        (lambda: f.build("br label %exit", end), "middle of a block"),
        (lambda: f.call("log_it", [x], end), "passes 1 arguments"),
        (lambda: f.declare("log_it", "void ()"), "has type void \\(double, double, ptr\\)"),
        (lambda: f.constant("1.5", "i8"), "column 1"),
    ]:
        assert.fails(attempt, error)
    assert.eq(f.module.text(), text)

def test_loop_metadata():
    f, l, _, _, _ = fresh()
    l.set_metadata({"llvm.loop.unroll.count": None, "llvm.loop.unroll.disable": True, "llvm.loop.vectorize.enable": False, "mine": 3})
    assert.eq(ir.parse(f.module.text()).loops[0].metadata, {"llvm.loop.unroll.disable": True, "llvm.loop.vectorize.enable": False, "mine": 3})
    assert.fails(lambda: l.set_metadata({"mine": "text"}), "must be an int or a bool")

def test_conditions_combine():
    n = fresh()[0].params[0]
    small, odd = scev.icmp("ult", n.scev, 4), scev.trunc(n.scev, 1)
    for k in range(8):
        assert.eq([e.eval({n: k}) for e in (small & odd, small | odd, ~small)], [int(k < 4 and k % 2 == 1), int(k < 4 or k % 2 == 1), int(k >= 4)])
    assert.fails(lambda: small & n.scev, "must be an i1")

WALKS = """
define i1 @f(ptr %p, ptr %q, i64 %n, i64 %step) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %down = sub i64 0, %i
  %from = getelementptr i16, ptr %q, i64 %down
  %x = load i16, ptr %from, align 1
  %offset = mul i64 %i, %step
  %to = getelementptr i8, ptr %p, i64 %offset
  store i16 %x, ptr %to, align 1
  %i.next = add i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i1 false
}
"""

def test_disjoint_is_exact_for_the_ends_and_refuses_a_length_that_wraps():
    f = ir.parse(WALKS).function("f")
    [l], (p, q, n, step) = f.loops, f.params
    read, written = [v.footprint(l) for v in l.accesses]
    apart, ends = scev.disjoint(read, written), written.ends()
    for trips in (1, 2, 4):
        for stride in (-3, 0, 2):
            for gap in range(-12, 13):
                given, reach = {p: 100 + gap, q: 100, n: trips, step: stride}, stride * (trips - 1)
                low, high = 100 + gap + min(reach, 0), 102 + gap + max(reach, 0)
                assert.eq([e.eval(given) for e in (ends.low, ends.high, ends.valid)], [low, high, 1])
                assert.eq(apart.eval(given), int(high <= 102 - 2 * trips or low >= 102))
    assert.eq(apart.eval({p: 1000, q: 100, n: (1 << 63) + 1, step: 2}), 0)
    assert.eq(apart.eval({p: 1000, q: 100, n: 5, step: 1 << 62}), 0)
    assert.true(expander.check([apart], l.preheader.terminator).legal)
    assert.eq(l.accesses[0].footprint().ends(), None)

[test() for test in [
    test_a_peeled_copy_needs_no_phi_by_hand,
    test_a_copied_loop_has_its_own_identity,
    test_splitting_and_removing_blocks,
    test_a_variable_gets_its_phis,
    test_a_faulty_edit_is_undone_and_its_line_named,
    test_what_may_not_be_copied_is_refused,
    test_any_instruction_can_be_built,
    test_loop_metadata,
    test_conditions_combine,
    test_disjoint_is_exact_for_the_ends_and_refuses_a_length_that_wraps,
]]
