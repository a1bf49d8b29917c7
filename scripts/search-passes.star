"""Search for the order of passes that gives the best code."""

load("bench/measure.star", "bench_flags", "open_bench", "processor")
load("bench/variants.star", "variant")
load("lib/experiment.star", "FIGURES", "MEASURE_FLAGS", "measure", "show", "subjects")
load("lib/inputs.star", "INPUT_FLAGS", "KINDS")
load("lib/pipeline.star", "parse_pipeline")

MEASURES = dict(FIGURES, time = "run time over plain clang's; it takes --build and --run in place of files")

ABOUT = """Searches for the sequence of passes that gives the best code.

Each round extends the best sequences so far by every pass, and drops those that lead to
code seen before. The status is 1 if a sequence computes something else. --by takes one of:

""" + fmt.table(MEASURES.items(), indent = "  ")

args = flags.parse(ABOUT, [flags.arg("files", KINDS, many = True, required = False, placeholder = "FILE")] + INPUT_FLAGS + MEASURE_FLAGS + [
    flags.list("passes", "the passes to choose from, each any number of times", placeholder = "A,B", required = True),
    flags.string("by", "the figure to minimise", default = "cost", choices = MEASURES.keys(), placeholder = "FIGURE"),
    flags.int("length", "the most passes in a sequence", default = 4, placeholder = "N"),
    flags.int("beam", "how many sequences each round extends", default = 8, placeholder = "N"),
    flags.int("top", "how many sequences to list", default = 5, placeholder = "N"),
    flags.string("hoist", "the hoisting policy for the passes", placeholder = "POLICY"),
    flags.string("within", "by time: the pipeline in which the sequence stands for {}", default = "mem2reg,{},opt(default<O2>)", placeholder = "A,{}"),
] + bench_flags(required = False), example = "scevscript search-passes.star loops.ll --passes licm,indvars,loop-reduce,dce")

def choices():
    """Each pass under the text that names it. Commas inside brackets do not separate passes."""
    named, pending = {}, []
    for piece in ",".join(args.passes).split(","):
        pending.append(piece)
        text = ",".join(pending)
        if text.count("(") + text.count("<") <= text.count(")") + text.count(">"):
            named[text], pending = parse_pipeline(text, args.hoist, whole = ",".join(args.passes)), []
    if pending:
        flags.error("the brackets in %r do not match" % ",".join(pending))
    return named

def is_new(code):
    """Whether no sequence has given this code yet."""
    fresh = code not in seen
    seen.add(code)
    return fresh

def on_files(named):
    """Returns the input's state, and a function from pairs of a state and a pass to the new states that they lead to."""
    found = subjects(args)

    def states(order, copies):
        if not is_new(tuple([m.text() for m in copies])):
            return []
        figures = measure(found, copies, args, args.by == "assembly")
        if figures.difference:
            fail("%s changes the result of %s" % (",".join(order), figures.difference))
        if figures.rescaled and args.by == "cost":
            fail("%s changes how many iterations the loops of @%s make, so costs do not compare: use --by executed or --by time" %
                 (",".join(order), figures.rescaled))
        return [struct(order = order, copies = copies, figures = {name: getattr(figures, name) for name in FIGURES})]

    def transformed(parent, name):
        copies = [m.clone() for m in parent.copies]
        for m in copies:
            passes.run(m, named[name], target = args.target, remarks = False)
        return states(parent.order + [name], copies)

    return states([], [subject.module for subject in found])[0], lambda steps: [s for step in steps for s in transformed(*step)]

def on_project():
    """The same, for the project in this folder. A round's sequences are built and timed together."""
    bench = open_bench(args)
    shared = (["--hoist", args.hoist] if args.hoist else []) + (["--target", args.target] if args.target else []) + ["--cflags", args.cflags]

    def states(orders):
        specs = [process.quote(["--passes", args.within.replace("{}", ",".join(order)) or "verify"] + shared) for order in orders]
        found = []
        for order, result in zip(orders, bench([variant(spec) for spec in specs], wanted = is_new)[1:]):
            if result and not result["same_output"]:
                fail("%s: %s" % (",".join(order) or args.within, result["problem"]))
            if result:
                found.append(struct(order = order, figures = {name: result[name] for name in TIMES}))
        return found

    return states([[]])[0], lambda steps: states([parent.order + [name] for parent, name in steps])

TIMES = ["time", "time_low", "time_high", "verdict", "instructions", "code_size"]

def rank(s):
    return (s.figures[args.by], len(s.order), s.order)

def search(start, extend, names):
    best, beam = [start], [start]
    for _ in range(args.length):
        extended = extend([(parent, name) for parent in beam for name in names]) if beam else []
        beam = sorted(extended, key = rank)[:args.beam]
        best = sorted(best + extended, key = rank)[:args.top]
    return best if start in best else best + [start]

if min(args.length, args.beam, args.top) < 1:
    flags.error("--length, --beam and --top must be positive")
if args.by == "executed" and not args.entry:
    flags.error("--by executed needs --entry")
if args.by == "time" and (args.files or not args.build or not args.run or "{}" not in args.within):
    flags.error("--by time takes --build and --run in place of files, and a --within that holds {}")
if args.by != "time" and not args.files:
    flags.error("missing FILE, or --by time with --build and --run")
named, seen = choices(), set()
start, extend = on_project() if args.by == "time" else on_files(named)
best = search(start, extend, named)
columns = [name for name in start.figures if start.figures[name] != None]
show([[",".join(s.order) or "input"] + [s.figures[name] for name in columns] for s in best], ["passes"] + columns, args)
if args.by == "time":
    eprint("Timed on %s. The best of many is partly luck: confirm it with bench.star." % processor())
