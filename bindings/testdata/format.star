# Tables, CSV, JSON and escaping.

assert.eq(
    fmt.table([["a", 1, 0.5], ["long", None, 12.0]], header = ["name", "n", "share"]),
    "name  n   share\na     1   0.500\nlong  -  12.000",
)
assert.eq(fmt.table([["a", "b"], ["ccc"]], align = "r", indent = "> "), ">   a  b\n> ccc")
assert.eq(fmt.table([["世界", 1], ["abc", 2]]), "世界  1\nabc   2")
assert.eq(fmt.table([["\x1b[1mab\x1b[0m", 1], ["abc", 2]]), "\x1b[1mab\x1b[0m   1\nabc  2")
assert.eq(fmt.table([["a\nb\x1b[2J"]]), "a\\0Ab\\1B[2J")
assert.eq(fmt.table([]), "")
assert.fails(lambda: fmt.table([1]), "for parameter rows: element 0: got int, want list")
assert.fails(lambda: fmt.table([], align = "x"), "l and r")

assert.eq(fmt.csv([["=1+1", -1, "-x", None], ['a,"b"', " @x"]], header = ["h"]), "h\n'=1+1,-1,'-x,\n\"a,\"\"b\"\"\",' @x")
assert.eq(fmt.html("<a href='x'>&\""), "&lt;a href=&#39;x&#39;&gt;&amp;&#34;")
assert.eq(fmt.plain("a\x1b[31m"), "a\\1B[31m")

line = fmt.json(z = 1, a = [None, "é\n"], big = 1 << 70, quote = '"\x7f')
assert.true(line.startswith('{"z": 1, "a": [null,'))
assert.eq(json.decode(line), {"z": 1, "a": [None, "é\n"], "big": 1 << 70, "quote": '"\x7f'})
assert.fails(lambda: fmt.json(f = len), "in field f")

assert.eq(fmt.style("x", "red", "bold"), "x")
assert.fails(lambda: fmt.style("x", "gren"), "did you mean green")
assert.eq([fmt.pad("a", 3), fmt.pad(7, -3), fmt.pad("abcd", 2)], ["a  ", "  7", "abcd"])
assert.fails(lambda: fmt.pad("a", 1 << 40), "limit")
assert.eq(fmt.wrap("aa bb cc\n\nlong-word d", 5), "aa bb\ncc\n\nlong-word\nd")
assert.eq([fmt.fixed(2), fmt.fixed(0.126, 1)], ["2.00", "0.1"])
assert.eq([fmt.count(1, "loop"), fmt.count(0, "loop"), fmt.count(2, "pass", "passes")], ["1 loop", "0 loops", "2 passes"])

# JSON is valid for every byte.
for byte in range(256):
    text = "a\\x7f" + str(bytes([byte]))
    for encoded in [json.encode({text: text}), json.encode_indent({text: text}, indent = " "), fmt.json(x = [text])]:
        assert.true("\\x" not in encoded.replace("\\\\", ""))
        assert.true(json.decode(encoded).values()[0] in (text, [text]))
