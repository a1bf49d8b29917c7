m = ir.read("testdata/nests.ll")

def innermost(name):
    return m.function(name).loops[-1]

def test_totals():
    l = innermost("eliminate")
    n = l.function.params[0]
    total = l.header.total
    assert.eq(str(total), "n*(n - 1)*(n + 1)/3 if n >= 2")
    assert.eq((total.exact, total.why, total.count.values, total.count.constant), (True, None, [n], None))
    assert.eq([total.count.eval({n: size}) for size in (-5, 1, 2, 10)], [0, 0, 2, 330])
    assert.eq(total.count.eval(), None)
    assert.eq(l.function.growth, "O(n^3)")

    # The total needs 92 bits, and every counter has 32.
    big = (1 << 31) - 1
    assert.eq(total.count.eval({n: big}), big * (big - 1) * (big + 1) // 3)

    per_row = l.header.total_per(l.parent).count
    assert.eq(str(per_row), "n - k1")
    assert.eq(per_row.eval({n: 10, l.parent.parent: 3}), 7)
    assert.fails(lambda: l.parent.header.total_per(l), "is not in the loop")
    assert.fails(lambda: per_row.eval({"n": 1}), "value or loop")

def test_bounds_and_unknowns():
    total = innermost("insertion_sort").header.total
    assert.eq((str(total), total.exact, total.why), ("at most n*(n - 1)/2 if n >= 2", False, "unknown-count"))
    f = ir.read("testdata/search.ll").function("list_length")
    assert.eq((f.growth, f.loops[0].header.total.count, str(f.loops[0].header.total)), (None, None, "unknown (unknown-count)"))

def test_unoptimised_code_has_the_same_totals():
    plain = ir.read("testdata/kernels.O0.ll", promote = True).function("scale_every_third").loops[0]
    rotated = ir.read("testdata/kernels.ll").function("scale_every_third").loops[0]
    assert.eq([str(l.latches[0].total) for l in (plain, rotated)], ["floor((n + 2)/3) if n > 0"] * 2)

def test_accesses():
    l = innermost("smooth")
    here, above, store = l.accesses
    shape = above.shape
    assert.eq(str(shape), "%grid[k1][k2 + 1]")
    assert.eq([str(x) for x in shape.extents + shape.strides], ["cols", "4*cols", "4"])
    assert.eq((shape.element, shape.in_range, shape.wrap_bits), (4, True, 0))
    assert.eq(str(above.footprint(l.parent)), "%grid + [4, 4*cols*(rows - 1))")
    assert.eq(str(store.dependence(above)), "distance (1, -1)")
    assert.eq([d.constant for d in here.dependence(store).distances], [0, 0])
    assert.eq(store.dependence(above).loops, [l.parent, l])
    assert.true(store.dependence(above, within = l).never)
    assert.eq(json.decode(json.encode(here.footprint(l)))["exact"], True)

def test_wrong_arguments():
    l = innermost("smooth")
    assert.fails(lambda: l.ivs[0].shape, "is not a load")
    assert.fails(lambda: l.accesses[0].dependence(l.ivs[0]), "is not a load")
    assert.fails(lambda: l.accesses[0].footprint(innermost("eliminate")), "belongs to @eliminate")
    outer = innermost("eliminate").parent
    assert.fails(lambda: outer.accesses[0].footprint(outer.children[0]), "is not in the loop")

def test_answers_follow_edits():
    l = ir.read("testdata/matrix.ll").function("column_sums").loops[-1]
    before = l.header.total.count
    l.latches[0].terminator.operands[0].set_operand(1, 9)
    assert.eq((before.constant, l.header.total.count.constant), (64 * 48, 64 * 10))

def test_page_tools():
    assert.eq(fmt.diff("a\n", "a\n"), "")
    assert.eq(fmt.diff("a\nb\n", "a\nc\n"), "@@ -1,2 +1,2 @@\n a\n-b\n+c\n")
    assert.true("{{data}}" in bundled_text("report/page.html"))
    assert.fails(lambda: bundled_text("../go.mod"), "no file")
    assert.eq(expander.policy("never")(None, ["outer", "inner"]), "inner")

def test_source_names_for_a_page():
    l = innermost("eliminate")
    assert.eq([(v.name, v.phi, v.signed) for v in l.variables], [("col", l.ivs[0], True)])
    assert.eq([l.source_text_of(e) for e in (l.ivs[0].scev.start, l.ivs[0].scev)], ["pivot", None])
    assert.eq(l.origin.md5, files.md5("testdata/nests.c"))
    assert.true(l.body.total.count.order > innermost("smooth").body.total.count.order)
