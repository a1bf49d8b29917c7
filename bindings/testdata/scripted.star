# The bundled passes that are scripts: their options, pragmas and remarks. Random nests try their legality in package engine.

def loop(body, bound = "%n", hints = [], attributes = ""):
    return ir.parse("""
define void @f(ptr %%p, ptr %%q, i64 %%n) %s {
entry:
  br label %%loop
loop:
  %%i = phi i64 [ 0, %%entry ], [ %%next, %%loop ]
  %%to = getelementptr inbounds i32, ptr %%p, i64 %%i
  %%from = getelementptr inbounds i32, ptr %%q, i64 %%i
  %s
  %%next = add nuw nsw i64 %%i, 1
  %%more = icmp slt i64 %%next, %s
  br i1 %%more, label %%loop, label %%exit, !llvm.loop !0, !prof !1
exit:
  ret void
}
declare void @g(i1)
!0 = distinct !{%s}
!1 = !{!"branch_weights", i32 99, i32 1}
""" % (attributes, body, bound, ", ".join(["!0"] + ["!{!\"llvm.loop.%s}" % hint for hint in hints])))

FILL, COPY = "store i32 0, ptr %to", "%x = load i32, ptr %from\n store i32 %x, ptr %to"
FIRST = "%first = icmp ult i64 %i, 2\n call void @g(i1 %first)"
DISABLE, COUNT_3, FULL = 'unroll.disable"', 'unroll.count", i32 3', 'unroll.full"'
SCAN = """
define ptr @f(ptr %s) {
entry:
  br label %loop
loop:
  %at = phi ptr [ %s, %entry ], [ %next, %loop ]
  %next = getelementptr inbounds i8, ptr %at, i64 1
  %char = load i8, ptr %at
  %more = icmp ne i8 %char, 0
  br i1 %more, label %loop, label %exit
exit:
  ret ptr %at
}
"""

def test_remarks():
    for name, m, code in [
        ("loop-unroll", loop(FILL, "4"), "unrolled"),
        ("loop-unroll<threshold=3;no-partial>", loop(FILL, "4"), "not-full"),
        ("loop-unroll", loop(FILL, "4", [DISABLE]), "pragma"),
        ("loop-unroll", loop(FILL, "4", ['vectorize.enable", i1 true']), "pragma"),
        ("loop-unroll", loop(FILL, "4", ['disable_nonforced"']), "pragma"),
        ("loop-unroll", loop(FILL, "4", attributes = "optsize"), "not-full"),
        ("loop-unroll", loop(FILL, "200"), "unrolled-partially"),
        ("loop-unroll", loop(FILL, "200", [FULL, 'disable_nonforced"']), "unrolled"),
        ("loop-unroll", loop(FILL, hints = [FULL]), "not-full"),
        ("loop-unroll", loop(FIRST), "has-call"),
        ("loop-unroll", loop(""), "does-nothing"),
        ("loop-unroll", ir.parse(SCAN), "costly-count"),
        ("loop-deletion", ir.parse(SCAN), "deleted"),
        ("loop-unroll", loop(FILL, hints = ['interleave.count", i32 4']), "pragma"),
        ("loop-unroll", loop(FILL, hints = ['interleave.count", i32 1']), "unrolled-partially"),
        ("loop-unroll", loop(FIRST, hints = [COUNT_3]), "unrolled-partially"),
        ("loop-unroll", loop("call void @g(i1 true) convergent", "4"), "cannot-copy"),
        ("loop-peel", loop(FIRST), "peeled"),
        ("loop-peel<max_count=1>", loop(FIRST), "no-gain"),
        ("loop-peel", loop(FIRST, hints = [DISABLE]), "pragma"),
        ("loop-peel<count=1>", loop(FILL), "peeled"),
        ("loop-idiom", loop(FILL), "memset"),
        ("loop-idiom<no-memset>", loop(FILL), "no-idiom"),
        ("loop-idiom", loop(FILL, attributes = '"no-builtins"'), "no-idiom"),
        ("loop-idiom", loop("store i32 1, ptr %to"), "no-idiom"),
        ("loop-idiom", loop("store volatile i32 0, ptr %to"), "has-effect"),
        ("loop-idiom", loop("store atomic i32 0, ptr %to unordered, align 4"), "has-effect"),
        ("loop-idiom", loop(FILL + "\n" + FIRST), "has-effect"),
        ("loop-idiom", loop(COPY), "may-overlap"),
        ("loop-version", loop(COPY), "versioned"),
        ("loop-version<max_checks=0>", loop(COPY), "too-many-checks"),
        ("loop-version", loop(COPY, hints = ['licm_versioning.disable"']), "pragma"),
        ("loop-version", loop(FILL), "nothing-to-check"),
        ("loop-deletion", loop(""), "deleted"),
        ("loop-deletion", loop(FILL), "has-effect"),
        ("loop-interchange", loop(FILL), "not-a-nest"),
    ]:
        assert.eq((name, [r.code for r in passes.run(m, name, verify_each = True)]), (name, [code]))

def test_a_loop_that_may_not_end_stays():
    m = ir.parse("define void @f(i8 %n) {\n br label %l\nl:\n %i = phi i8 [0, %0], [%j, %l]\n %j = add i8 %i, 2\n" +
                 " %c = icmp ne i8 %j, %n\n br i1 %c, label %l, label %e\ne:\n ret void\n}")
    assert.eq([r.code for r in passes.run(m, "loop-deletion")], ["may-not-end"])

def test_a_count_that_assumes_the_loop_is_left_is_not_strict():
    m = ir.parse("declare void @g()\ndefine void @f(i8 %n) {\n br label %l\nl:\n %i = phi i8 [0, %0], [%j, %l]\n call void @g()\n" +
                 " %j = add nsw i8 %i, 2\n %c = icmp ne i8 %i, %n\n br i1 %c, label %l, label %e\ne:\n ret void\n}")
    [l], [counted] = m.loops, loop(FIRST, "7").loops
    assert.true(l.max_backedges != None)
    assert.eq((l.strict_backedges, l.strict_max_backedges, l.strict_constant_max), (None, None, None))
    assert.eq((counted.strict_backedges.unsigned, counted.strict_max_backedges.unsigned, counted.strict_constant_max), (6, 6, 6))

def returning(m, type, value):
    """The text of a module from loop(), with a result."""
    return m.text().replace("ret void", "ret %s %s" % (type, value)).replace("define void", "define " + type)

def test_a_body_that_the_linker_may_exchange_decides_nothing():
    for linkage, decides in [("internal", True), ("linkonce_odr", False)]:
        for pipeline in ("loop-unroll", "indvars,loop-deletion"):
            text = returning(loop("%four = add i64 0, 4", "%four"), "i64", "%i").replace("add i64 0, 4", "call i64 @four()")
            m = ir.parse(text + "define %s i64 @four() {\n ret i64 4\n}" % linkage)
            assert.eq(m.loops[0].backedges.unsigned, 3)
            passes.run(m, pipeline + ",simplifycfg")
            assert.eq((linkage, pipeline, "ret i64 3" in m.text()), (linkage, pipeline, decides))

def test_indvars_uses_a_bound_in_memory_unless_a_store_may_hit_it():
    for body, replaced in [("", True), (FILL, False)]:
        text = returning(loop(body + "\n %bound = load i64, ptr %q", "%bound"), "i64", "%i")
        original, m = ir.parse(text), ir.parse(text)
        assert.eq("deleted" in [r.code for r in passes.run(m, "indvars,loop-reduce")], replaced)
        result = original.function("f").compare(m.function("f"))
        assert.true(result.difference == None and result.same > 0)

def test_deletion_computes_what_is_handed_on():
    text = returning(loop("%twice = shl i64 %i, 1"), "i64", "%twice")
    assert.eq([r.code for r in passes.run(ir.parse(text), "loop-deletion<no-closed-forms>")], ["value-used"])
    m = ir.parse(text)
    assert.eq([r.message for r in passes.run(m, "loop-deletion")], ["deleted it, and computed 1 value without it"])
    assert.eq((m.loops, [m.functions[0].interpret([0, 0, n]).result for n in (-3, 1, 10)]), ([], [0, 0, 18]))

# The bytes that it clears may be those of the length, or of the pointer to them.
CLEAR = """
define void @f(ptr %buffer) {
entry:
  %length = getelementptr inbounds i8, ptr %buffer, i64 8
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %bytes = load ptr, ptr %buffer
  %at = getelementptr inbounds i8, ptr %bytes, i64 %i
  store i8 0, ptr %at
  %next = add nuw i64 %i, 1
  %n = load i64, ptr %length
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
"""

def test_a_checked_copy_knows_that_its_stores_miss_its_bound():
    [l] = ir.parse(CLEAR).loops
    assert.eq(sorted([(store.opcode, read.name) for store, read in l.conditional_apart]), [("store", "bytes"), ("store", "n")])
    assert.true(l.version().guarded.strict_backedges != None)
    [l] = ir.parse(CLEAR).loops
    assert.eq(l.version(l.conditional.conditions[:1]).guarded.backedges, None)
    codes = [r.code for r in passes.run(ir.parse(CLEAR), "loop-version,loop-idiom,loop-deletion")]
    assert.eq(sorted(codes), ["deleted", "has-effect", "memset", "no-idiom", "versioned"])

def test_conditions_combine_in_checks_and_versions():
    for combine, truth in [
        (lambda apart, short: apart & short, lambda gap, n: gap >= 4 * n and n < 4),
        (lambda apart, short: apart | short, lambda gap, n: gap >= 4 * n or n < 4),
        (lambda apart, short: ~apart & ~short, lambda gap, n: gap < 4 * n and n >= 4),
    ]:
        for how in ("check", "version"):
            f = ir.parse(returning(loop(COPY), "i1", "false")).function("f")
            [l], end = f.loops, f.blocks[-1].terminator
            condition = combine(scev.disjoint(*[v.footprint(l) for v in l.accesses]), scev.icmp("slt", f.value("n").scev, 4))
            end.set_operand(0, l.version([condition]).check if how == "version" else expander.check([condition], l.preheader.terminator).commit())
            for gap, n in [(gap, n) for gap in (4, 11, 12, 16, 20) for n in (1, 3, 4, 5)]:
                assert.eq((how, gap, n, bool(f.interpret([64, 64 + gap, n]).result)), (how, gap, n, truth(gap, n)))

def test_a_count_that_is_wider_than_its_variable():
    # After the first step of 0, which is peeled off the count, the counter may go all the way round.
    text = ("define i64 @f(i8 %n) {\nentry:\n br label %l\nl:\n %i = phi i8 [0, %entry], [%j, %l]\n %step = phi i8 [0, %entry], [1, %l]\n" +
            " %k = phi i64 [0, %entry], [%m, %l]\n %m = add i64 %k, 1\n %j = add i8 %i, %step\n %at = getelementptr i8, ptr @g, i64 %k\n" +
            " store i8 7, ptr %at\n %c = icmp ne i8 %i, %n\n br i1 %c, label %l, label %e\ne:\n ret i64 %m\n}\n@g = global [300 x i8] zeroinitializer")
    assert.eq(ir.parse(text).loops[0].strict_backedges.type.bits, 9)
    for pipeline in ("loop-unroll", "loop-unroll<count=3>", "loop-idiom,loop-deletion", "indvars", "loop-reduce", "loop-peel,indvars,loop-reduce"):
        original, f = [ir.parse(text).function("f") for _ in range(2)]
        assert.true(any([r.changed for r in passes.run(f, pipeline)]), pipeline)
        result = original.compare(f, [[n] for n in (0, 1, 2, 127, 128, 254, 255)])
        assert.eq((pipeline, result.difference, result.same), (pipeline, None, 7))

def test_peeling_folds_the_test():
    m = loop(FIRST)
    passes.run(m, "loop-peel,simplifycfg")
    assert.eq([str(v.operands[0]) for v in m.functions[0].instructions if v.opcode == "call"], ["true", "true", "false"])

def test_unrolling_keeps_the_profile_and_is_done_once():
    m = loop(COPY)
    assert.eq([r.code for r in passes.run(m, "repeat(loop-unroll)")], ["unrolled-partially", "pragma", "pragma", "pragma", "pragma"])
    assert.eq([l.latches[0].terminator.branch_weights for l in m.loops], [[24, 1], [1, 1]])

def test_options_are_checked_before_anything_runs():
    assert.fails(lambda: passes.parse("loop-unroll<cuont=2>"), "loop-unroll: unknown option \"cuont\" \\(did you mean count")
    assert.fails(lambda: passes.parse("loop-unroll<count=many>"), "for option count: got string, want int")
    assert.fails(lambda: passes.parse("loop-unrol"), "did you mean loop-unroll")
    assert.fails(lambda: passes.parse("loop-rotate<max_header=-1>"), "must not be negative")
    assert.fails(lambda: passes.simplifycfg(keep_loops = 3), "must be true or false")
    assert.eq([passes.takes_policy(text) for text in ("dce,loop-peel", "repeat(loop-idiom)", "indvars<hoist=never>")], [False, True, False])

[test() for test in [
    test_remarks,
    test_a_loop_that_may_not_end_stays,
    test_a_count_that_assumes_the_loop_is_left_is_not_strict,
    test_a_body_that_the_linker_may_exchange_decides_nothing,
    test_indvars_uses_a_bound_in_memory_unless_a_store_may_hit_it,
    test_deletion_computes_what_is_handed_on,
    test_a_checked_copy_knows_that_its_stores_miss_its_bound,
    test_conditions_combine_in_checks_and_versions,
    test_a_count_that_is_wider_than_its_variable,
    test_peeling_folds_the_test,
    test_unrolling_keeps_the_profile_and_is_done_once,
    test_options_are_checked_before_anything_runs,
]]
