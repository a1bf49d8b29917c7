"""Built-in targets, and describing new ones."""

assert.eq(targets.names[:4], ["x86-64", "x86-64-static", "aarch64", "riscv64"])
x86, arm = targets.get("x86_64-pc-linux-gnu"), targets.get("aarch64")
assert.eq((x86.name, x86.registers, x86.costs["compare"]), ("x86-64", 15, 1))
assert.true(x86.folds(4, scale = 8, offset = 100))
assert.true(arm.folds(4, scale = 4) and not arm.folds(4, scale = 8) and not arm.folds(4, scale = 4, offset = 4))
assert.eq(arm.post_index, [(-256, 255)])
assert.eq(json.decode(json.encode(arm))["modes"][2]["size_scale"], True)

zba = targets.define("zba", {"add_scales": [2, 4, 8], "costs": {"zero_extend": 1}}, like = "riscv64")
assert.eq((zba.add_scales, zba.costs["zero_extend"], zba.costs["compare"]), ([2, 4, 8], 1, 0))
assert.eq(targets.get("riscv64").add_scales, [])

dsp = targets.define("dsp", {"modes": [{"scales": [2], "offsets": [(0, 64, 8)]}]})
assert.eq([dsp.folds(2, 2, offset) for offset in (8, 12, 72)], [True, False, False])

# What a target shows can be given back.
copy = targets.define("aarch64", {name: getattr(arm, name) for name in dir(arm) if name not in ("name", "folds")})
assert.eq(json.encode(copy), json.encode(arm))

files.write(TMP + "/tiny.star", 'target = targets.define("tiny", {"registers": 4})')
assert.eq(targets.get(TMP + "/tiny.star").registers, 4)
files.write(TMP + "/empty.star", "")
assert.fails(lambda: targets.get(TMP + "/empty.star"), "must define target")

assert.fails(lambda: targets.get("vax"), "unknown target.*riscv64")
assert.fails(lambda: targets.define("t", {"regsters": 3}), "registers")
assert.fails(lambda: targets.define("t", {"registers": 0}), "at least one register")
assert.fails(lambda: targets.define("t", {"post_index": [(1,)]}), "for post_index: a span is")
assert.fails(lambda: targets.define("t", {"costs": {"add": -1}}), "negative")
