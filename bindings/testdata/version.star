# Runtime checks, and loops versioned on them.

# Unless n <= 253 the counter may wrap past it. The loop has no preheader, and is not in LCSSA form.
STRIDED = """
define i8 @f(i8 noundef %a) {
entry:
  %n = LIMIT
  %skip = icmp eq i8 %a, 7
  br i1 %skip, label %early, label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %i.next, %loop ]
  %i.next = add i8 %i, 6
  %more = icmp ult i8 %i.next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i8 %i
early:
  ret i8 0
}
"""

def strided(limit):
    return ir.parse(STRIDED.replace("LIMIT", limit)).function("f")

def test_the_guarded_copy_has_the_exact_count():
    for limit in ("add i8 %a, 0", "shl i8 3, %a"):  # the second may be poison
        original, f = strided(limit), strided(limit)
        l = f.loop("loop")
        assert.eq(l.backedges, None)
        versions = l.version()
        assert.eq((versions.fallback, versions.fallback.backedges, str(versions.check.type)), (l, None, "i1"))
        assert.true(versions.guarded.backedges != None)
        assert.eq([c.statement for c in f.check().claims if c.verdict == "refuted"], [])
        result = original.compare(f)
        assert.eq(result.difference, None)
        assert.true(result.same > 4)

VARIABLE_STRIDE = """
define i4 @f(i4 %n, i4 %stride) {
entry:
  br label %loop
loop:
  %i = phi i4 [ 0, %entry ], [ %i.next, %loop ]
  %i.next = add nsw i4 %i, %stride
  %more = icmp TEST i4 %i.next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i4 %i
}
"""

# One condition is an "or", and the other divides.
def test_variable_strides():
    for predicate in ("slt", "ne"):
        original = ir.parse(VARIABLE_STRIDE.replace("TEST", predicate)).function("f")
        f = original.module.clone().function("f")
        assert.true(f.loop("loop").version().guarded.backedges != None)
        assert.eq([c.statement for c in f.check().claims if c.verdict == "refuted"], [])
        assert.eq(original.compare(f).difference, None)

def test_a_condition_of_ones_own():
    f = strided("add i8 %a, 0")
    versions = f.loop("loop").version([scev.icmp("ule", f.value("a").scev, 12)])
    assert.eq(versions.guarded.constant_max, 1)

def test_a_failed_versioning_changes_nothing():
    f = strided("shl i8 3, %a")
    text, l = f.text(), f.loop("loop")
    assert.fails(lambda: l.version([f.value("more").scev]), "cannot be tested before %loop")
    assert.fails(lambda: l.version([f.value("n").scev]), "must be an i1")
    assert.eq(f.text(), text)
    assert.fails(ir.read("testdata/kernels.ll").function("sum").loops[0].version, "no conditional count")

def test_a_check_is_never_poison():
    for limit, opcodes in [("add i8 %a, 0", ["icmp"]), ("shl i8 3, %a", ["icmp", "freeze"])]:
        f = strided(limit)
        p = expander.check([scev.icmp("ult", f.value("n").scev, 100)], before = f.value("skip"))
        assert.eq([step.opcode for step in p.steps], opcodes)
    assert.eq(str(expander.check([], before = f.value("skip")).commit()), "true")

test_the_guarded_copy_has_the_exact_count()
test_variable_strides()
test_a_condition_of_ones_own()
test_a_failed_versioning_changes_nothing()
test_a_check_is_never_poison()
