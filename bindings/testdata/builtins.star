# The global builtins, and how every builtin checks its arguments.

assert.eq(sum([1, 2, 3]), 6)
assert.eq(sum([[1], [2]], start = []), [1, 2])
assert.fails(lambda: sum(range(1 << 40)), "limit")

assert.eq(catch(len, "abc"), struct(value = 3, error = None))
assert.eq(catch(fail, "no good"), struct(value = None, error = "no good"))

assert.fails(lambda: fmt.pad("a"), r"missing argument for width; the call is fmt.pad\(x, width\)")
assert.fails(lambda: fmt.pad("a", 1, 2), "got 3 arguments, want at most 2")
assert.fails(lambda: fmt.pad("a", 1, x = 2), "two values for x")
assert.fails(lambda: fmt.table([], indnet = ""), "did you mean indent")
assert.fails(lambda: fmt.tabel, r"did you mean \.table")
assert.fails(lambda: fmt.pad("a", "b"), "for parameter width: got string, want int")
assert.fails(lambda: help("fmt.tabel"), "did you mean fmt.table")

files.write(TMP + "/state.star", "seen = []\ndef note(x):\n    seen.append(x)\n")
load_file(TMP + "/state.star").note(1)
assert.eq(load_file(TMP + "/state.star").seen, [1])

files.make_directory(TMP + "/a/b")
assert.eq([files.exists(TMP + "/a/b"), files.exists(TMP + "/c")], [True, False])
assert.fails(lambda: files.read(TMP + "/a"), "is a directory")
assert.fails(lambda: tools.run("sh"), 'unknown tool "sh"')
