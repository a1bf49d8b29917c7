"""Prove or refute that one module may replace another."""

load("lib/equiv.star", "NO_SOLVER", "describe", "summary")

ABOUT = """Checks that each function of AFTER does only what the one in BEFORE may: the same result, memory, calls
and volatile accesses, with no more poison or undefined behaviour. The status is 1 if one is refuted.

""" + fmt.table([
    ["proved", "for every input and trip count, by induction with z3"],
    ["tested", "no difference, on runs that reached every changed block"],
    ["refuted", "by the arguments and memory that are shown, in the interpreter"],
    ["unchecked", "neither, for the reason that is shown"],
    ["unchanged", "the same text"],
], indent = "  ")

args = flags.parse(ABOUT, [
    flags.arg("before", "the original: IR, bitcode or source", placeholder = "BEFORE"),
    flags.arg("after", "the rewritten module", placeholder = "AFTER"),
    flags.list("function", "only this function, by symbol or source name; may be repeated", short = "f", placeholder = "F"),
    flags.int("timeout", "the seconds for each function", default = 30, placeholder = "SECONDS"),
    flags.int("inputs", "how many inputs to generate at first", default = 128, placeholder = "N"),
    flags.int("seed", "which ones to generate", default = 0, placeholder = "N"),
    flags.bool("no-solver", "only test, without z3"),
    flags.string("shrink", "write a small pair of modules here for each refuted function", placeholder = "DIR"),
    flags.bool("all", "list the unchanged functions too"),
    flags.bool("json", "print one JSON object for each function"),
    flags.string("cflags", "extra flags for the compiler", default = "", placeholder = "FLAGS"),
], example = "equiv.star loops.ll loops.opt.ll")

FIELDS = ["function", "verdict", "why", "internal", "runs", "changed", "reached", "bound", "difference", "arguments", "memory", "calls"]

def chosen(m):
    return {f: None for name in args.function for f in [f for f in m.functions if f.matches(name)] or [m.function(name)]}.keys()

def save_small_cases(refuted):
    files.make_directory(args.shrink)
    for number, result in enumerate(refuted):
        stem = "%s/%d-%s" % (args.shrink, number + 1, "".join([c if c.isalnum() else "_" for c in result.function[:60].codepoints()]))
        files.write(stem + ".before.ll", result.small_before)
        files.write(stem + ".after.ll", result.small_after)
        eprint("wrote %s.before.ll and %s.after.ll" % (stem, stem))

if args.inputs < 1:
    flags.error("--inputs must be at least 1")
solve = not args.no_solver and tools.find("z3") != None
before, after = [ir.read(path, flags = flags.split(args.cflags)) for path in (args.before, args.after)]
results = before.equivalence(after, chosen(before), solve, args.timeout, args.inputs, args.seed, shrink = args.shrink != None)
refuted = [result for result in results if result.verdict == "refuted"]
if args.json:
    for result in results:
        print(fmt.json(**{name: getattr(result, name) for name in FIELDS}))
else:
    listed = [result for result in results if args.all or args.function or result.verdict != "unchanged"]
    print("\n".join(([describe(listed)] if listed else []) + [summary(results)]))
for name in before.changed_variables(after):
    eprint("note: the variable @%s is defined otherwise after, which other modules can see" % fmt.plain(name))
if not solve and not args.no_solver:
    eprint(NO_SOLVER)
if refuted and args.shrink != None:
    save_small_cases(refuted)
elif refuted and not args.json:
    eprint("for a small case, add --shrink DIR")
if refuted:
    exit(1)
