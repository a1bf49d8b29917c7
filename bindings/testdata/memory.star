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

def context_passed(before, arguments = "ptr %slot, ptr %other", after = ""):
    """A loop that calls unknown code and whose bound is behind a parameter, and its one caller."""
    return counting("f", LOAD, "call void @work()\n  " + FILL, "internal", "ptr %p, ptr %q") + """
@kept = global ptr null
declare void @work()
declare noalias ptr @malloc(i64)
define internal void @keep(ptr %%x) {
  store ptr %%x, ptr @kept
  ret void
}
define internal void @pass_on(ptr %%x, ptr %%y) {
  call void @f(ptr %%x, ptr %%y)
  ret void
}
define void @main(ptr %%other) {
  %%slot = alloca [10 x i32]
  %%heap = call ptr @malloc(i64 80)
  %s
  call void @pass_on(%s)
  %s
  ret void
}
""" % (before, arguments, after)

def test_an_object_that_only_a_parameter_leads_to():
    counted = lambda *parts: only_loop(context_passed(*parts)).backedges != None
    assert.true(counted("") and counted("", "ptr %heap, ptr %slot"))
    assert.eq(only_loop(context_passed("")).strict_backedges, None)
    assert.true(not counted("store ptr %slot, ptr @kept"))
    assert.true(not counted("call void @keep(ptr %slot)"))
    assert.true(not counted("", "ptr %slot, ptr %slot"))
    assert.true(not counted("", "ptr %other, ptr %slot"))
    assert.true(not counted("", "ptr %slot, ptr %other", "call void @f(ptr @kept, ptr %other)"))
    assert.true(not counted("%either = select i1 undef, ptr %slot, ptr %other", "ptr %slot, ptr %either"))

def test_an_edit_to_a_caller_reaches_its_callees():
    m = ir.parse(context_passed("call void @keep(ptr %heap)"))
    l, main = m.loops[0], m.function("main")
    assert.true(l.backedges != None)
    main.value("heap").replace_uses(main.value("slot"))
    assert.eq(l.backedges, None)

def test_the_objects_that_callers_pass_bound_a_walk():
    most = lambda *parts: only_loop(context_passed("", *parts)).constant_max
    assert.eq([most("ptr %other, ptr %slot"), most("ptr %other, ptr %heap")], [10, 20])
    assert.eq(most("ptr %other, ptr %slot", "call void @f(ptr %other, ptr %heap)"), 20)
    assert.eq(most("ptr %other, ptr %slot", "call void @f(ptr %other, ptr %other)"), 2147483647)

def test_a_callee_that_only_computes_is_no_progress():
    text = """
define void @f(i8 %%n) mustprogress {
entry:
  br label %%loop
loop:
  %%i = phi i8 [ 0, %%entry ], [ %%next, %%loop ]
  call void @g()
  %%next = add i8 %%i, 2
  %%more = icmp ne i8 %%i, %%n
  br i1 %%more, label %%loop, label %%exit
exit:
  ret void
}
@cell = global i8 0
define void @g() {
  store %s i8 1, ptr @cell
  ret void
}
"""
    assert.eq([str(only_loop(text % kind).backedges) for kind in ("", "volatile")], ["(%n /u 2)", "None"])

def test_a_scan_through_the_c_library_s_classes():
    text = """
declare ptr @__ctype_b_loc() memory(none)
define void @f(ptr %%s) {
entry:
  br label %%loop
loop:
  %%p = phi ptr [ %%s, %%entry ], [ %%next, %%loop ]
  %%c = load i8, ptr %%p
  %%where = call ptr @__ctype_b_loc()
  %%table = load ptr, ptr %%where
  %%entry.c = getelementptr inbounds i16, ptr %%table, i8 %%c
  %%class = load i16, ptr %%entry.c
  %%bit = and i16 %%class, %d
  %%next = getelementptr inbounds i8, ptr %%p, i64 1
  %%more = icmp ne i16 %%bit, 0
  br i1 %%more, label %%loop, label %%exit
exit:
  ret void
}
"""
    space, control = 8192, 2
    assert.eq([str(only_loop(text % mask).max_backedges) for mask in (space, control)], ["strlen(%s)<%loop>", "None"])

test_a_bound_that_nothing_writes_is_read_on_entry()
test_a_read_that_the_program_might_not_make_is_not_expanded()
test_a_store_that_may_hit_the_bound_gives_a_condition()
test_may_alias()
test_calls()
test_an_edit_to_a_callee_reaches_its_callers()
test_callers_inform_counts_but_not_strict_ones()
test_a_whole_program()
test_an_object_that_only_a_parameter_leads_to()
test_an_edit_to_a_caller_reaches_its_callees()
test_the_objects_that_callers_pass_bound_a_walk()
test_a_callee_that_only_computes_is_no_progress()
test_a_scan_through_the_c_library_s_classes()
