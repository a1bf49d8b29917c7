"""Write one self-contained HTML page for exploring a file's loops."""

load("lib/inputs.star", "INPUTS", "program")
load("report/describe.star", "describe")
load("report/pipeline.star", "watched_pipeline")

args = flags.parse(
    "Writes one HTML page, which works offline, with each loop beside its source or IR, its counts and their derivation, " +
    "plots of its recurrences and accesses, and what a pipeline of passes does to it.",
    INPUTS + [
        flags.string("output", "where to write the page; - is standard output", short = "o", default = "report.html", placeholder = "OUT.html"),
        flags.string("function", "only this function, by symbol or source name", short = "f", placeholder = "F"),
        flags.string("passes", "the pipeline to show, or '' for none", short = "p", default = "indvars,loop-reduce", placeholder = "A,B"),
        flags.string("hoist", "a bundled policy, or a file that defines hoist", default = "outermost", placeholder = "POLICY"),
        flags.string("target", "a target's name, a triple or a file; by default the module's triple", placeholder = "T"),
        flags.int("size", "the value that plots give to each unknown integer", default = 8, placeholder = "N"),
        flags.list("at", "the value that plots give to one name, such as n=16", placeholder = "NAME=N"),
        flags.bool("no-source", "leave out the text of the source files"),
    ],
    example = "scevscript report.star kernel.c -o kernel.html",
)

SCRIPTS = ["model.js", "listing.js", "details.js", "navigation.js"]
SOURCE_CONTEXT = 40  # lines around a loop, as in listing.js

def sample_values():
    given = {}
    for text in args.at:
        name, _, number = text.partition("=")
        parsed = catch(int, number.strip())
        if parsed.error:
            flags.error("--at takes a name and an integer, such as n=16, not %r" % text)
        given[name.strip().lstrip("%")] = parsed.value
    return given

def checked(function, *arguments):
    """Calls a function on flags, so that its failure is wrong usage."""
    result = catch(function, *arguments)
    if result.error:
        flags.error(result.error)
    return result.value

def sources(functions):
    """The text near the loops in each source file that can be read. Other lines are left blank."""
    spans = {}
    for loop in [loop for f in functions for loop in f["loops"] if loop["source"]]:
        spans.setdefault(loop["source"]["path"], []).append(loop["source"])
    texts = {}
    for path, near in spans.items():
        lines = catch(files.lines, path).value if files.exists(path) else None
        if lines:
            wanted = set([n for span in near for n in range(span["first"] - SOURCE_CONTEXT, span["last"] + SOURCE_CONTEXT + 1)])
            texts[path] = "\n".join([line if i + 1 in wanted else "" for i, line in enumerate(lines)])
    return texts

def page(data):
    head, tail = bundled_text("report/page.html").split("{{data}}")
    script = "\n".join([bundled_text("report/" + name) for name in SCRIPTS])

    # Without a literal "<", nothing in the data can end the element that holds it.
    return head.replace("{{style}}", bundled_text("report/page.css")) + json.encode(data).replace("<", "\\u003c") + tail.replace("{{script}}", script)

if args.size < 1:
    flags.error("--size must be at least 1")
given = sample_values()
run_pipeline = checked(watched_pipeline, args.passes, args.hoist, args.target)
m = program(args)
chosen = [m.function(args.function)] if args.function else m.functions
functions = []
for module in getattr(m, "modules", [m]):
    described = {f.name: describe(f, args.size, given) for f in chosen if f.module == module and f.loops}
    if args.passes and described:
        run_pipeline(module, chosen[0] if args.function else module, described)
    functions += described.values()
files.write(args.output, page({
    "title": m.name,
    "pipeline": args.passes,
    "sources": {} if args.no_source else sources(functions),
    "functions": functions,
}))
if args.output != "-":
    eprint("wrote %s: %s" % (args.output, fmt.count(sum([len(f["loops"]) for f in functions]), "loop")))
