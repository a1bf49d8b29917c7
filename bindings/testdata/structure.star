# Modules, functions, blocks, values and loops, without the analysis.

m = ir.read("testdata/matrix.ll")
assert.eq([f.name for f in m.functions], ["multiply", "equal_pairs", "column_sums"])
assert.eq(m.triple, "x86_64-unknown-linux-gnu")
assert.eq([l.depth for l in m.loops], [1, 2, 3, 1, 2, 1, 2])
assert.eq([l.location for l in m.function("multiply").loops], ["matrix.c:4:3", "matrix.c:5:5", "matrix.c:7:7"])
assert.eq(m.loops[0].source, struct(path = "matrix.c", line = 4, column = 3))
assert.fails(lambda: m.function("multipy"), r'no function called "multipy" \(did you mean multiply\?\)')
assert.eq(m.text(), files.read("testdata/matrix.ll"))

outer, middle, inner = m.function("multiply").loops
assert.eq([outer.parent, middle.parent, outer.children, inner.children], [None, outer, [middle], []])
assert.true(outer.contains(inner.header) and not inner.contains(outer.header))
assert.eq([v.opcode for v in inner.accesses + middle.accesses], ["load", "load", "store"])

# Handles are values: equal however they were reached, usable as keys, and encodable.
f = ir.read("testdata/kernels.ll").function("sum")
l = f.loop("for.body")
assert.eq({l: 1}[f.loops[0]], 1)
assert.eq([l.header, l.preheader, l.latches, l.exit_blocks], [f.block("%for.body"), f.block("for.body.preheader"), [l.header], [f.block("for.end.loopexit")]])
assert.ne(l, ir.read("testdata/kernels.ll").loops[0])
assert.eq(json.encode([f, l, l.header.terminator.operands[0].type]), '["@sum","%for.body","i1"]')
assert.eq([b.name for b in l.header.predecessors], ["for.body.preheader", "for.body"])
assert.eq([b.name for b in l.header.successors], ["for.body", "for.end.loopexit"])
assert.eq([l.header.loop, l.preheader.loop], [l, None])
assert.fails(lambda: f.loop("entry"), '@sum has no loop called "entry"')

inc = f.value("inc")
assert.eq([str(inc), inc.opcode, str(inc.type), inc.type.bits, inc.flags], ["%inc", "add", "i32", 32, ["nsw", "nuw"]])
assert.eq([(str(v), v.opcode) for v in inc.operands], [("%i.06", "phi"), ("1", "constant")])
assert.eq([v.name for v in inc.users], ["i.06", "cmp"])
assert.eq([inc.source_name, inc.location, f.value("cmp").predicate], ["i", "kernels.c:5:27", "slt"])
assert.eq([f.value("0").address.name, f.params[0].block, f.params[0].opcode], ["arrayidx", None, "param"])
assert.true(str(l.header.terminator).startswith("br i1 %cmp"))

# Loops come in the order of the text, and a cycle with two entries is not one.
f = ir.parse("""
define void @_ZN4math4stepIiEEvT_(i1 %c) {
entry:
  br label %first
second:
  br i1 %c, label %second, label %fork
first:
  br i1 %c, label %first, label %second
fork:
  br i1 %c, label %left, label %right
left:
  br label %right
right:
  br label %left
}""").functions[0]
assert.eq([l.header.name for l in f.loops], ["second", "first"])
assert.eq([sorted([b.name for b in cycle]) for cycle in f.irreducible_cycles], [["left", "right"]])
assert.eq([f.demangled, f.location], ["void math::step<int>(int)", None])
assert.eq([f.module.function(name) for name in ("step", "math::step")], [f, f])
assert.true(not f.matches("tep"))

# Only the functions that are used have to be valid, until the module is written.
m = ir.parse("define void @good() {\n  ret void\n}\ndefine i32 @bad() {\n  ret i32 %x\n}\n", name = "two.ll")
assert.eq(len(m.function("good").instructions), 1)
for use in (m.verify, m.text, lambda: m.loops, lambda: m.function("bad").blocks):
    assert.fails(use, "two.ll:5:11: ")
