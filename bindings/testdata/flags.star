# A script's command line. Usage errors end the script, so the command's tests cover those.

OPTIONS = [
    flags.arg("first", "one word"),
    flags.arg("rest", "the others", many = True, required = False),
    flags.bool("dry-run", "do nothing", short = "n"),
    flags.string("output", "where to write", short = "o", default = "-"),
    flags.int("count", "how many"),
    flags.float("share", "what part"),
    flags.list("try", "a variant"),
]

def parse(text):
    return flags.parse("A test.", OPTIONS, args = flags.split(text))

assert.eq(parse("a"), struct(first = "a", rest = [], dry_run = False, output = "-", count = None, share = None, **{"try": []}))

args = parse("-n a --count=-3 b -o 'x y' - -try 1 --try=2 --share 0.5 -- --count")
assert.eq([args.first, args.rest, args.dry_run, args.output], ["a", ["b", "-", "--count"], True, "x y"])
assert.eq([args.count, args.share, getattr(args, "try")], [-3, 0.5, ["1", "2"]])

assert.fails(lambda: flags.parse("", [flags.bool("a", ""), flags.int("a", "")], args = []), "declared twice")
assert.fails(lambda: flags.split("'open"), "quote")
