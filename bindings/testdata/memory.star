# Aliasing, calls, and counts that depend on memory.

def counting(name, test, body = "", linkage = "", params = "ptr %p, ptr %q, i32 %k"):
    """A function whose loop counts %i up from 0 while it is below %n, which test defines."""
    return """
define {linkage} void @{name}({params}) {{
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  {test}
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  {body}
  %next = add nsw i32 %i, 1
  br label %loop
exit:
  ret void
}}
""".format(name = name, test = test, body = body, linkage = linkage, params = params)

LOAD = "%n = load i32, ptr %p"
FILL = "%cell = getelementptr inbounds i32, ptr %q, i32 %i\n  store i32 0, ptr %cell"

def only_loop(text, name = "f"):
    return ir.parse(text).function(name).loops[0]

def test_a_bound_that_nothing_writes_is_read_on_entry():
    l = only_loop(counting("f", LOAD))
    f, leaf = l.function, l.function.value("n").scev
    assert.eq(str(l.backedges), "(0 smax load(i32, %p)<%loop>)")
    assert.eq((leaf.kind, leaf.loop, leaf.address), ("load", l, f.value("p").scev))
    assert.eq(l.backedges.eval({f.value("n"): 7}), 7)
    assert.eq(l.writers(f.value("n")), [])
    expander.expand(l.backedges, before = l.preheader.terminator)
    assert.eq([v.opcode for v in l.preheader.instructions], ["load", "call", "br"])

def test_a_read_that_the_program_might_not_make_is_not_expanded():
    l = only_loop(counting("f", "%n = add i32 %k, 0", "%x = load i32, ptr %p"))
    assert.fails(lambda: expander.expand(l.function.value("x").scev, before = l.preheader.terminator), "unsafe-read")

def test_a_store_that_may_hit_the_bound_gives_a_condition():
    l = only_loop(counting("f", LOAD, FILL))
    f, store = l.function, l.instructions[-3]
    assert.eq((l.backedges, l.why), (None, "loaded-value"))
    assert.eq(l.writers(f.value("n")), [store])
    assert.eq(str(l.conditional.backedges), "(0 smax load(i32, %p)<%loop>)")
    misses = lambda at: l.conditional.conditions[0].eval({f.value("n"): 5, f.value("q"): 100, f.value("p"): at})
    assert.eq([misses(at) for at in (96, 97, 100, 119, 120)], [1, 0, 0, 0, 1])

def test_may_alias():
    f = only_loop(counting("f", LOAD, FILL, params = "ptr %p, ptr noalias %q, ptr %r")).function
    n, store = f.value("n"), f.value("cell").users[0]
    assert.eq([n.may_alias(x) for x in (store, f.value("r"), f.value("q"), f.value("i"))], [False, True, False, None])
    assert.fails(lambda: f.loops[0].writers(store), "neither a load nor a call")

CALLS = counting("f", LOAD, "call void @g(ptr %p)\n  call void @llvm.assume(i1 true)") + """
declare void @llvm.assume(i1)
define void @g(ptr %x) {
  call void @h(ptr %x)
  ret void
}
define void @h(ptr %x) {
  %y = getelementptr inbounds i32, ptr %x, i32 1
  store i32 0, ptr %y
  ret void
}
"""

def test_calls():
    m = ir.parse(CALLS)
    f, g, h = m.functions
    assert.eq([(v.callee, v.callee_name, v.arguments) for v in f.calls], [(g, "g", [f.value("p")])])
    assert.eq([x.callers for x in m.functions], [[], [f], [g]])
    assert.eq((f.value("n").callee, f.value("n").arguments), (None, []))
    g.calls[0].erase()
    assert.eq(h.callers, [])

def test_an_edit_to_a_callee_reaches_its_callers():
    m = ir.parse(CALLS)
    l, h, before = m.loops[0], m.function("h"), m.checkpoint()
    assert.true(l.strict_backedges != None)
    h.value("y").replace_uses(h.value("x"))
    assert.eq((l.backedges, l.writers(l.function.value("n"))), (None, l.function.calls))
    m.rollback(before)
    assert.true(l.backedges != None)

def caller(*arguments):
    return "define void @main() {\n%s  ret void\n}\n" % "".join(["  call void @f(i32 %d)\n" % n for n in arguments])

def test_callers_inform_counts_but_not_strict_ones():
    callee = counting("f", "", linkage = "internal", params = "i32 %n")
    l = only_loop(callee + caller(16, 16))
    assert.eq((str(l.backedges), str(l.strict_backedges)), ("16", "(0 smax %n)"))
    assert.eq(only_loop(callee + caller(3, 9)).constant_max, 9)
    assert.eq(str(only_loop(callee + caller(16) + "@table = global ptr @f").backedges), "(0 smax %n)")
    l.function.module.function("main").calls[0].erase()
    l.function.module.function("main").calls[0].erase()
    assert.eq(str(l.backedges), "(0 smax %n)")

def test_a_whole_program():
    texts = [
        counting("f", "", params = "i32 %n"),
        caller(16) + "declare void @f(i32)\n@size = global i32 12\ndefine void @quiet() {\n  ret void\n}",
        counting("g", "%n = load i32, ptr @size", "call void @quiet()") + "@size = external global i32\ndeclare void @quiet()",
    ]
    for order in (texts, reversed(texts)):
        modules = [ir.parse(text) for text in order]
        counts = lambda: sorted([str(l.backedges) for m in modules for l in m.loops])
        assert.eq(counts(), ["(0 smax %n)", "None"])
        ir.whole_program(modules)
        assert.eq(counts(), ["12", "16"])
        assert.eq(sorted([str(l.strict_backedges) for m in modules for l in m.loops]), ["(0 smax %n)", "None"])
        assert.eq(modules[1].function("main").calls[0].callee.callers, [modules[1].function("main")])
    assert.fails(lambda: ir.whole_program(modules), "part of a whole program already")

test_a_bound_that_nothing_writes_is_read_on_entry()
test_a_read_that_the_program_might_not_make_is_not_expanded()
test_a_store_that_may_hit_the_bound_gives_a_condition()
test_may_alias()
test_calls()
test_an_edit_to_a_callee_reaches_its_callers()
test_callers_inform_counts_but_not_strict_ones()
test_a_whole_program()
