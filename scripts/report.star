"""Write one self-contained HTML page for exploring a project's loops."""

load("lib/inputs.star", "INPUTS", "SYSTEM_FLAG", "every_module", "function_in")
load("lib/pipeline.star", "parse_pipeline")
load("report/describe.star", "describer")
load("report/pipeline.star", "watched_pipeline")
load("report/plots.star", "samplers")
load("report/sources.star", "source_files")
load("report/weights.star", "costliest", "weights")

args = flags.parse(
    "Writes one HTML page, which works offline: the loops that matter, and each loop beside its source or IR, with its " +
    "iterations, plots of its variables and accesses, its dependences, and what a pipeline of passes does to it.",
    INPUTS + [
        flags.string("output", "where to write the page; - is standard output", short = "o", default = "report.html", placeholder = "OUT.html"),
        flags.string("function", "only this function, by symbol or source name", short = "f", placeholder = "F"),
        flags.string("profile", "sort and shade by the cost in this output of callgrind or perf script, or .profdata file", placeholder = "FILE"),
        SYSTEM_FLAG,
        flags.string("passes", "the pipeline to show, or '' for none", short = "p", default = "indvars,loop-reduce", placeholder = "A,B"),
        flags.string("hoist", "a bundled policy, or a file that defines hoist; by default outermost", placeholder = "POLICY"),
        flags.string("target", "a target's name, a triple or a file; by default the module's triple", placeholder = "T"),
        flags.int("size", "the value that plots give to each unknown integer", default = 8, placeholder = "N"),
        flags.list("at", "the value that plots give to one name, such as n=16", placeholder = "NAME=N"),
        flags.bool("no-source", "leave out the text of the source files"),
    ],
    example = "scevscript report.star kernel.c -o kernel.html\nscevscript report.star compile_commands.json --profile callgrind.out",
)

SCRIPTS = ["model.js", "listing.js", "details.js", "navigation.js"]  # users' copies of this script name the same four

def sample_values():
    given = {}
    for text in args.at:
        name, _, number = text.rpartition("=")
        parsed = catch(int, number.strip())
        if parsed.error or not name.strip():
            flags.error("--at takes a name and an integer, such as n=16, not %r" % text)
        given[name.strip().lstrip("%")] = parsed.value
    return given

def checked_pipeline():
    if args.target != None and not args.passes:
        flags.error("--target has no effect without passes")
    parse_pipeline(args.passes, args.hoist)
    made = catch(watched_pipeline, args.passes, args.hoist or "outermost", args.target)
    if made.error:
        flags.error(made.error)
    return made.value

def page(data):
    head, tail = bundled_text("report/page.html").split("{{data}}")
    script = "\n".join([bundled_text("report/" + name) for name in SCRIPTS])

    # Without a literal "<", nothing in the data can end the element that holds it.
    return head.replace("{{style}}", bundled_text("report/page.css")) + json.encode(data).replace("<", "\\u003c") + tail.replace("{{script}}", script)

def is_listed(l):
    return args.system or args.function or not l.is_system or l.origin

if args.size < 1:
    flags.error("--size must be at least 1")
if args.profile not in (None, "-") and not files.exists(args.profile):
    fail("%s: no such file or directory" % args.profile)  # before a whole project is compiled
samples, run_pipeline, sources = samplers(args.size, sample_values()), checked_pipeline(), source_files()
found = every_module(args)
only = function_in(found, args.function) if args.function else None
loops = only.loops if only else [l for m in found for l in m.loops]
listed = [l for l in loops if is_listed(l)]
by_function = {}
for l in listed:
    by_function.setdefault(l.function, []).append(l)

# All that reads the input comes before the pipeline, which edits it.
weighed = weights(listed, found, args.profile)
describe, described = describer(weighed.of, sources, samples), {}
for i, (f, its_loops) in enumerate(by_function.items()):
    progress("describing " + f.module.name, i, len(by_function))
    description = describe(f, its_loops)
    if description:
        described.setdefault(f.module, {})[f.name] = description
samples.check_names()
costs = costliest([only] if only else [f for m in found for f in m.functions if args.system or not f.is_system])
for i, (m, descriptions) in enumerate(described.items() if args.passes else []):
    progress("running the passes on " + m.name, i, len(described))
    run_pipeline(m, only or m, descriptions)

functions = [description for descriptions in described.values() for description in descriptions.values()]
files.write(args.output, page({
    "title": found[0].name if len(found) == 1 else " ".join(args.files),
    "pipeline": args.passes,
    "profile": weighed.profile,
    "sources": {} if args.no_source else sources.excerpts(),
    "stale": sources.stale(),
    "functions": functions,
    "costliest": costs,
    "leftOut": len(loops) - len(listed),
}))
if args.output != "-":
    eprint("wrote %s: %s" % (args.output, fmt.count(sum([len(f["loops"]) for f in functions]), "loop")))
