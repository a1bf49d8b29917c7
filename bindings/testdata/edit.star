# Editing: every edit is checked, and a refused one changes nothing.

m = ir.read("testdata/kernels.ll")
original = m.text()
f = m.function("sum")
l = f.loops[0]
i, inc, cmp, n = [f.value(name) for name in ("i.06", "inc", "cmp", "n")]

def refused(edit, message):
    before = m.text()
    assert.fails(edit, message)
    assert.eq(m.text(), before)

start = m.checkpoint()
twice = f.insert("mul", [i, 2], before = inc, flags = ["nsw"], name = "twice")
assert.true(twice.text().startswith("%twice = mul nsw i32 %i.06, 2"))
assert.eq(f.insert("zext", [twice], before = inc, type = "i64").type.bits, 64)
assert.eq(f.insert("icmp", [3, twice], before = inc, predicate = "ult").predicate, "ult")
assert.true("@llvm.umin.i32(i32 %twice, i32 7)" in f.insert("umin", [twice, 7], before = inc).text())
field = f.insert("getelementptr", [f.params[0], 4], before = inc)
assert.true("store i32 5, ptr %addr" in f.insert("store", [5, field], before = inc, type = "i32").text())
m.verify()

refused(lambda: f.insert("add", [inc, 1], before = twice), "%inc does not dominate")
refused(lambda: f.insert("add", [i, f.value("conv")], before = inc), "i32")
refused(lambda: f.insert("trunc", [i], before = inc, type = "i64"), "i64")
refused(lambda: f.insert("add", [i, 1], before = i), "before the phi")
refused(lambda: f.insert("xor", [i, 1], before = inc, flags = ["nsw"]), 'xor cannot be "nsw"')
refused(lambda: f.insert("call", [i], before = inc), "cannot insert")
refused(lambda: f.insert("add", [i, m.function("add").params[3]], before = inc), "belongs to @add, not to @sum")
refused(lambda: f.insert("add", [i, m.clone().function("sum").params[1]], before = inc), "another module")
refused(lambda: n.replace_uses(twice), "%twice does not dominate its use in `%cmp4 = ")
refused(lambda: i.replace_uses(twice), "does not dominate")
refused(lambda: inc.replace_uses(cmp), "%inc has type i32, but %cmp has type i1")
refused(lambda: inc.move_before(l.header.terminator), "does not dominate")
refused(lambda: inc.move_before(l.preheader.terminator), "does not dominate")
refused(lambda: cmp.set_operand(2, 0), "no operand 2")
refused(inc.erase, "still used by")
refused(l.header.terminator.erase, "needed where it is")

# A second counter replaces the first.
k = l.header.insert_phi("i32", name = "k")
k.set_incoming(l.preheader, 0)
step = f.insert("add", [k, 1], before = inc, name = "k.next")
k.set_incoming(l.header, step)
inc.replace_uses(step)
i.replace_uses(k)
inc.erase()
i.erase()
assert.eq(cmp.operands, [step, n])
step.set_flags(["nuw"])
assert.eq(step.flags, ["nuw"])
frozen = f.insert("freeze", [n], before = f.blocks[0].instructions[0])
n.replace_uses(frozen, keep = [frozen])
assert.eq(n.users, [frozen])

assert.fails(lambda: inc.opcode, "%inc of @sum was erased")
assert.fails(lambda: cmp.set_operand(0, inc), "erased")

# A clone goes its own way, and a rollback brings back what was erased.
copy = m.clone()
edited = m.text()
later = f.checkpoint()
m.rollback(start)
assert.eq([m.text(), copy.text(), inc.opcode], [original, edited, "add"])
assert.fails(lambda: step.users, "erased")
assert.fails(lambda: m.rollback(later), "discarded")
assert.fails(lambda: copy.rollback(start), "another module")

# Checkpoints of a module nest, and each covers every function.
def stamp(name):
    g = m.function(name)
    g.insert("freeze", [g.params[0]], before = g.blocks[0].terminator)
    return m.checkpoint(), m.text()

states = [stamp(name) for name in ("sum", "add", "sum", "reverse")]
for point, text in (states[2], states[2], states[0]):
    stamp("add")
    m.rollback(point)
    assert.eq(m.text(), text)
stamp("add")
assert.fails(lambda: m.rollback(states[1][0]), "discarded")

# Rolling one function back past a module's checkpoint spends that too.
early = f.checkpoint()
point, _ = stamp("sum")
m.rollback(early)
assert.fails(lambda: m.rollback(point), "discarded")
m.rollback(start)
assert.eq(m.text(), original)
