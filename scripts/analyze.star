"""Show how often each loop runs, in the source's terms, or why that is not known."""

load("lib/inputs.star", "INPUTS", "SYSTEM_FLAG", "modules")

args = flags.parse(
    "Shows how often each loop runs, in the source's terms, or why that is not known. " +
    "IR without debug information is shown as --ir does. Variables that live in memory, as after -O0, are first promoted in a private copy.",
    INPUTS + [
        flags.string("function", "only this function, by symbol or source name", short = "f", placeholder = "F"),
        flags.bool("listing", "print the source with each loop's answer beside it"),
        flags.int("top", "only the N loops that matter most, by --profile or else by growth, and why", placeholder = "N"),
        flags.string("profile", "rank by the cost in this output of callgrind or perf script, or .profdata file", placeholder = "FILE"),
        SYSTEM_FLAG,
        flags.bool("ir", "show backedges, induction variables and strides in LLVM's notation"),
        flags.bool("values", "as --ir, with the expression for every value in a loop"),
        flags.bool("explain", "also show how each count was derived"),
        flags.bool("json", "print one JSON object for each loop"),
        flags.list("assume", "take a fact about parameters as given, such as 'n > 0'", placeholder = "FACT"),
    ],
    example = "scevscript analyze.star kernel.c\nscevscript analyze.star kernel.c --listing\nscevscript analyze.star kernel.ll --function sum --assume 'n > 0'",
)

if args.listing and (args.json or args.ir or args.values or args.explain):
    flags.error("--listing shows the source, and goes with none of --json, --ir, --values and --explain")

ranks = args.top != None or args.profile != None
people = None if args.json or ranks else load_file("analyze/people.star").printer(args)
values_of = load_file("analyze/ir.star").values_of if args.values else None

refusals = {fact: "" for fact in args.assume}  # why no function has yet taken each fact

def with_assumptions(f):
    """f under those of the facts that speak of its parameters."""
    for fact in args.assume:
        attempt = catch(f.assuming, fact)
        if not attempt.error:
            f = attempt.value
            refusals.pop(fact, None)
        elif fact in refusals and (not refusals[fact] or "has no parameter" not in attempt.error):
            refusals[fact] = attempt.error
    return f

def print_json(file, f, loops, facts = {}):
    name = f.name
    for l in loops:
        more = {"assumptions": f.assumptions} if args.assume else {}
        if args.values:
            more["values"] = {v.name: v.scev for v in values_of(l)}
        if args.explain:
            more["explanation"] = l.explain()
        print(fmt.json(
            file = file,
            function = name,
            header = l.header.name,
            depth = l.depth,
            location = l.location,
            backedges = l.backedges,
            max_backedges = l.max_backedges,
            constant_max = l.constant_max,
            why = l.why,
            iterations = l.iterations,
            max_iterations = l.max_iterations,
            terms = l.terms,
            conditional = l.conditional,
            system = l.is_system,
            **(more | facts if facts else more)
        ))

def selected(m):
    if not args.function:
        return m.functions
    return [f for f in m.functions if f.name == args.function] or [f for f in m.functions if f.matches(args.function)]

top = load_file("top/show.star").printer(args, print_json) if ranks else None
show = top.show if top else print_json if args.json else people.show
m, shown = None, 0
for m in modules(args, function = args.function):
    if top:
        top.add_module(m)
    functions = selected(m)
    for i, f in enumerate(functions):
        progress(m.name, i, len(functions))
        f = with_assumptions(f) if args.assume else f
        show(m.name, f, f.loops)
        shown += 1
if m == None:
    exit(1)
if args.function and not shown:
    m.function(args.function)  # fails, and suggests the nearest name
if refusals:
    flags.error(refusals.values()[0] or "there is no function to assume anything of")
if top or people:
    (top or people).finish()
