"""Prove or refute that one module may replace another."""

load("lib/equiv.star", "NO_SOLVER", "describe", "summary")
load("lib/inputs.star", "INPUT_FLAGS", "KINDS", "every_module", "paired")

ABOUT = """Checks that each function of AFTER does only what the one in BEFORE may: the same result,
memory, calls and volatile accesses, with no more poison or undefined behaviour. The status is 1
if one is refuted.

""" + fmt.table([
    ["proved", "for every input and trip count, by induction with z3"],
    ["tested", "no difference, on runs that reached every changed block"],
    ["refuted", "by the arguments and memory that are shown, in the interpreter"],
    ["unchecked", "neither, for the reason that is shown"],
    ["unchanged", "the same text"],
], indent = "  ")

args = flags.parse(ABOUT, [
    flags.arg("before", "the original: " + KINDS, placeholder = "BEFORE"),
    flags.arg("after", "the rewritten input; the modules of projects are paired by their names", placeholder = "AFTER"),
    flags.list("function", "only this function, by symbol or source name; may be repeated", short = "f", placeholder = "F"),
    flags.int("timeout", "the seconds for each function", default = 30, placeholder = "SECONDS"),
    flags.int("inputs", "how many inputs to generate at first", default = 128, placeholder = "N"),
    flags.int("seed", "which ones to generate", default = 0, placeholder = "N"),
    flags.bool("no-solver", "only test, without z3"),
    flags.string("shrink", "write a small pair of modules here for each refuted function", placeholder = "DIR"),
    flags.bool("all", "list the unchanged functions too"),
    flags.bool("json", "print one JSON object for each function"),
] + INPUT_FLAGS, example = "scevscript equiv.star loops.ll loops.opt.ll")

FIELDS = ["function", "verdict", "why", "internal", "runs", "changed", "reached", "bound", "difference", "arguments", "memory", "calls"]

def check(before, after, title):
    """Checks one pair of modules, prints the verdicts, and returns the results."""
    chosen = [f for f in before.functions if any([f.matches(name) for name in args.function])]
    if args.function and not chosen:
        return []
    results = before.equivalence(after, chosen, solve, args.timeout, args.inputs, args.seed, shrink = args.shrink != None)
    listed = [result for result in results if args.all or args.function or result.verdict != "unchanged"]
    if args.json:
        for result in results:
            print(fmt.json(**({name: getattr(result, name) for name in FIELDS} | {"file": before.name})))
    elif listed:
        print(title + describe(listed))
    for name in before.changed_variables(after):
        eprint("note: the variable @%s is defined otherwise after, which other modules can see" % fmt.plain(name))
    return results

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
originals, rewritten = [every_module(args, promote = False, paths = [path]) for path in (args.before, args.after)]
for name in args.function:
    if not any([f.matches(name) for m in originals for f in m.functions]):
        originals[-1].function(name)  # fails, and suggests the nearest name
pairs, results = paired(originals, rewritten), []
unpaired = [before for before, after in pairs if not after]
for before in unpaired:
    eprint("%s is not checked: %s has no single module of that name" % (fmt.plain(before.name), fmt.plain(args.after)))
for before, after in [pair for pair in pairs if pair[1]]:
    results += check(before, after, fmt.style(fmt.plain(before.name), "bold") + "\n" if len(pairs) > 1 else "")
refuted = [result for result in results if result.verdict == "refuted"]
if not args.json:
    print(summary(results))
if not solve and not args.no_solver:
    eprint(NO_SOLVER)
if refuted and args.shrink != None:
    save_small_cases(refuted)
elif refuted and not args.json:
    eprint("for a small case, add --shrink DIR")
if refuted or unpaired:
    exit(1)
