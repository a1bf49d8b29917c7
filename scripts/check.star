"""Test the engine's claims, or a pipeline of passes, by running a function."""

load("lib/inputs.star", "INPUTS", "program")
load("lib/pipeline.star", "parse_pipeline")

args = flags.parse(
    "Runs a function in the interpreter, and compares every count, range, no-wrap fact and exit value with what " +
    "really happens. With --passes, it compares the function before and after them instead.",
    INPUTS + [
        flags.string("entry", "the function to call; main, or the only one, if not given", placeholder = "F"),
        flags.string("args", "its arguments, with a byte offset into a buffer for each pointer; generated if not given", placeholder = "3,10"),
        flags.string("passes", "the passes to test, as for opt.star", placeholder = "a,b"),
        flags.string("hoist", "the hoisting policy for those passes", placeholder = "POLICY"),
        flags.string("target", "the target for those passes", placeholder = "T"),
        flags.int("inputs", "how many argument lists to generate", default = 256, placeholder = "N"),
        flags.int("seed", "which ones to generate", default = 1, placeholder = "N"),
        flags.int("steps", "the most instructions in one run: 10000000, or 100000 if there are many runs", placeholder = "N"),
        flags.bool("all", "list the claims that stand too"),
    ],
    example = "scevscript check.star kernel.c --entry sum\nscevscript check.star kernel.ll --entry sum --args 0,10 --passes indvars",
)

if not args.passes and (args.hoist or args.target):
    flags.error("--hoist and --target have no effect without --passes")

COLORS = {"not refuted": "green", "refuted": "red", "not reached": "dim"}
MOST_LISTED = 20

def entry_of(m):
    if args.entry:
        return m.function(args.entry)
    obvious = [f for f in m.functions if f.name == "main"] or m.functions
    if len(obvious) != 1:
        flags.error("say which function to call with --entry")
    return obvious[0]

def inputs_for(f):
    if args.args == None:
        return f.inputs(args.inputs, args.seed)
    return [args.args.split(",") if args.args else []]

def spelled(numbers):
    return "--args=" + ",".join([str(n) for n in numbers])

def report_skipped(outcome, inputs):
    """Fails if no run said anything, since that must not pass for success."""
    if outcome.skipped:
        print("%s said nothing; the first was %s" % (fmt.count(outcome.skipped, "run"), fmt.plain(outcome.why_skipped)))
    if outcome.skipped == len(inputs):
        eprint("nothing was checked: try other --args, or more --steps")
        exit(1)

def check_claims(f, inputs, steps):
    report = f.check(inputs, steps)
    listed = report.claims if args.all else [c for c in report.claims if c.verdict == "refuted"][:MOST_LISTED]
    for c in listed:
        print("%s  %s: %s" % (fmt.style(fmt.pad(c.verdict, 11), COLORS[c.verdict]), c.function, c.statement))
        if c.verdict == "refuted":
            print("             with %s %s" % (spelled(c.args), c.why))
    tally = {}
    for c in report.claims:
        tally.setdefault(c.kind, {verdict: 0 for verdict in COLORS})[c.verdict] += 1
    if report.skipped < len(inputs) and tally:
        print(fmt.table([[kind] + counts.values() for kind, counts in tally.items()], header = ["claim"] + COLORS.keys()))
    print("%s: %s" % (fmt.count(len(inputs), "run"), ", ".join(["%d %s" % (n, status) for status, n in report.runs.items()])))
    report_skipped(report, inputs)
    refuted = sum([counts["refuted"] for counts in tally.values()])
    print("%d of %s refuted" % (refuted, fmt.count(len(report.claims), "claim")))
    return refuted == 0

def check_passes(f, inputs, steps):
    changed = f.module.clone()
    passes.run(changed, parse_pipeline(args.passes, args.hoist), target = args.target)
    result = f.compare(changed.function(f.name), inputs, steps)
    if result.difference:
        print("%s with %s: %s" % (fmt.style("different", "red"), spelled(result.args), fmt.plain(result.difference)))
        return False
    report_skipped(result, inputs)
    print("%s on %s; %d instructions before, %d after" % (fmt.style("same", "green"), fmt.count(result.same, "input"), result.before, result.after))
    if result.unreached:
        print("but no run reached %s, such as %s; equiv.star looks further" % (fmt.count(len(result.unreached), "changed block"), result.unreached[0]))
    return True

f = entry_of(program(args, promote = not args.passes))
inputs = inputs_for(f)
steps = args.steps or (100000 if len(inputs) > 1 else 10000000)
if len(inputs) == 1:
    print("%s(%s) %s" % (f, ", ".join([str(n) for n in inputs[0]]), fmt.plain(str(f.interpret(inputs[0], steps, stubs = True)))))
if not (check_passes if args.passes else check_claims)(f, inputs, steps):
    exit(1)
