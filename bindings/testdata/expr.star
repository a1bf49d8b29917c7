# Counts, expressions and proofs, as scripts see them.

m = ir.parse("""
define i32 @f(ptr %a, i32 %n, ptr %b, float %x) {
entry:
  %positive = icmp sgt i32 %n, 0
  br i1 %positive, label %before, label %done
before:
  br label %loop
loop:
  %i = phi i32 [ 0, %before ], [ %next, %loop ]
  %sum = phi i32 [ 0, %before ], [ %total, %loop ]
  %wide = sext i32 %i to i64
  %p = getelementptr inbounds i32, ptr %a, i64 %wide
  %v = load i32, ptr %p
  store i32 %v, ptr %b
  %total = add i32 %sum, %i
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 0
}
define void @thirds(i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 1, %entry ], [ %next, %body ]
  %more = icmp ult i8 %i, %n
  br i1 %more, label %body, label %done
body:
  %next = add i8 %i, 3
  br label %loop
done:
  ret void
}""")
f = m.function("f")
l = f.loop("loop")
a, n, b, x = f.params
i, total, v = [f.value(name) for name in ("i", "total", "v")]

assert.eq([str(l.backedges), l.max_backedges, l.constant_max, l.why, l.conditional], ["(-1 + %n)", l.backedges, (1 << 31) - 2, None, None])
assert.eq([l.trips.eval({n: 7}), l.trip_multiple], [7, 1])
assert.eq([(e.block, e.target.name, e.backedges, e.why) for e in l.exits], [(l.header, "done", l.backedges, None)])
assert.eq(json.decode(json.encode(l.exits[0]))["backedges"], "(-1 + %n)")
assert.eq([iv.name for iv in l.ivs], ["i", "sum"])
assert.eq([(access.address.name, access.stride.signed) for access in l.accesses], [("p", 4), ("b", 0)])
assert.eq([x.scev, l.header.terminator.scev, i.stride], [None, None, None])
assert.eq(total.exit_value(l).eval({n: 5}), 10)

e = i.scev
assert.eq(str(e), "{0,+,1}<nuw><nsw><%loop>")
assert.eq([e.kind, str(e.type), e.start.signed, e.step.unsigned, e.loop, e.signed], ["addrec", "i32", 0, 1, l, None])
assert.eq([n.scev.kind, n.scev.value, n.scev.start], ["unknown", n, None])
assert.eq([e.range.umin, e.range.smax, n.scev.range.smin, n.scev.range_at(i).smin], [0, (1 << 31) - 2, -(1 << 31), 1])
assert.true(type(e.no_wrap) == "tuple" and "nsw" in e.no_wrap and "nuw" in e.no_wrap_at(v))
assert.eq([e.is_invariant(l), n.scev.is_invariant(l)], [False, True])

# Arithmetic, with ints on either side.
assert.eq(e + 1, f.value("next").scev)
assert.eq([1 - e, 2 * e, -e], [-(e - 1), e + e, e * -1])
assert.eq((e - e - 1).unsigned, (1 << 32) - 1)
assert.eq({e + 1: "found"}[1 + e], "found")
assert.true(e - e != 0)
assert.eq(scev.addrec([e.start, 1], l), e)
assert.eq([scev.sext(e, 64), scev.trunc(scev.zext(e, 64), 32)], [f.value("wide").scev, e])
assert.eq(f.value("p").scev - a.scev, 4 * f.value("wide").scev)
assert.eq([op(n.scev, 4).eval({n: -3}) for op in (scev.udiv, scev.urem, scev.umin, scev.smin, scev.smax)], [(1 << 30) - 1, 1, 4, (1 << 32) - 3, 4])
assert.eq(scev.select(scev.icmp("eq", n.scev, 0), 9, scev.udiv(8, n.scev)).eval({n: 0}), 9)

assert.fails(lambda: e + f.value("wide").scev, "32 and 64 bits")
assert.fails(lambda: a.scev + b.scev, "is a pointer")
assert.fails(lambda: a.scev - b.scev, "does not share its base")
assert.fails(lambda: e // 2, "scev.udiv")
assert.fails(lambda: e < e, "not defined")
assert.fails(lambda: e + i, r"its \.scev")
assert.fails(lambda: scev.zext(e, 8), "cannot extend")
assert.fails(lambda: scev.zext(e, 1 << 30), "width must be")
assert.fails(lambda: scev.addrec([0, v.scev], l), "defined before its loop")
assert.fails(lambda: scev.zext(m.function("thirds").params[0].scev, 32) + e, "belongs to @")

# Evaluation and substitution.
assert.eq([e.eval({}), e.eval({l: 3}), scev.udiv(1, n.scev).eval({n: 0}), n.scev.eval({n: (1 << 32) + 2, a: 1})], [None, 3, None, 2])
assert.eq([total.scev.at_iteration(4).signed, e.at_iteration(n.scev), n.scev.at_iteration(2)], [10, n.scev, n.scev])
assert.eq([e.at_iteration(1 << 40).signed, (e + v.scev).at_iteration(1)], [0, None])
assert.eq([l.backedges.subs({n: 10}).signed, (v.scev * e).subs({i: 2}), l.backedges.subs({n: n.scev + 1})], [9, 2 * v.scev, n.scev])
assert.fails(lambda: e.subs({n: a.scev}), "has type i32")

assert.eq([scev.prove("slt", e, n.scev, at = v), scev.prove("slt", e, 0), scev.prove("eq", v.scev, 1)], [True, False, None])
assert.eq([scev.prove("sgt", n.scev, 0), scev.prove("sgt", n.scev, 0, at = i)], [None, True])
assert.fails(lambda: scev.prove("lt", e, e), "not one of the predicates")

# An older expression is still good after an edit, until one of its leaves goes.
loaded = v.scev + 1
start = m.checkpoint()
f.value("next").set_operand(1, 2)
assert.eq([i.scev.step.signed, e.step.signed, i.scev == 2 * e, {2 * e: 1}.get(i.scev)], [2, 1, True, 1])
assert.eq(str(l.backedges), str(ir.parse(m.text()).loops[0].backedges))
v.replace_uses(0)
v.erase()
assert.fails(lambda: loaded.kind, "out of date: the instruction %v of @f was erased")
m.rollback(start)
assert.eq([str(loaded), str(l.backedges)], ["(1 + %v)", "(-1 + %n)"])

# What if? With n = 255 the counter steps over the limit and wraps.
thirds = m.function("thirds")
limit = thirds.params[0]
assert.eq(thirds.loops[0].backedges, None)
maybe = thirds.loops[0].conditional
assert.eq(maybe.backedges.eval({limit: 10}), 3)
assert.eq([all([c.eval({limit: k}) for c in maybe.conditions]) for k in (10, 255)], [True, False])

for facts in (["0 <= n and n <= 100"], ["ule(%n, 100)"], [scev.icmp("ule", limit.scev, 100)]):
    view = thirds.assuming(*facts)
    assert.eq([view.loops[0].backedges.eval({limit: 10}), view.loops[0].constant_max], [3, 33])
    assert.true("rests on assuming" in view.loops[0].explain() and view.assumptions)
assert.eq([thirds.loops[0].backedges, thirds.assumptions], [None, []])
assert.eq([c.eval({limit: k}) for c in thirds.assuming("%n % 4 == (1 << 1) - -1").assumptions for k in (7, 8)], [1, 0])
assert.fails(lambda: view.value("next").set_flags(["nuw"]), "view with assumptions")
assert.fails(lambda: thirds.assuming("nn > 0"), r'no parameter called "nn" \(did you mean n\?\)')
assert.fails(lambda: thirds.assuming("n < 200"), "200 is out of range for slt on i8")
assert.fails(lambda: thirds.assuming("n"), "write comparisons")
assert.fails(lambda: thirds.assuming("n != n"), "never true")
assert.fails(lambda: f.assuming(scev.icmp("eq", v.scev, 0)), "only of parameters")
