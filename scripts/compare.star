"""Compare policies, weights or pass orders on copies of the same inputs, in one table."""

load("lib/experiment.star", "FIGURES", "OPTIONS", "measure", "show", "subjects")
load("lib/pipeline.star", "counting_choices", "describe_choices", "parse_pipeline")

ABOUT = """Transforms copies of the same inputs in several ways, and prints one table.

A SPEC is opt.star's --passes, --hoist and --target in one string, or a file that defines
run(m). With --entry, "reached" says how many of the blocks that a variant changed were
run, and its result is "same" only if all were. The status is 1 if a variant computes something
else. The other columns:

""" + fmt.table(FIGURES.items(), indent = "  ")

args = flags.parse(ABOUT, OPTIONS + [
    flags.list("try", "a variant; may be repeated", placeholder = "SPEC", required = True),
    flags.list("passes", "the pipeline of each variant that names none", placeholder = "A,B"),
    flags.int("top", "how many of the loops that differ most to list", default = 5, placeholder = "N"),
    flags.bool("loops", "print only the table of loops, with every loop that differs"),
    flags.bool("no-assembly", "do not run llc"),
], example = 'scevscript compare.star loops.ll --passes expand-recurrences --try "--hoist never" --try "--hoist outermost"')

def variant(spec):
    """A struct of the policy that spec names, if any, and the function that transforms a module as it says."""
    own = flags.parse("One variant for compare.star.", [
        flags.arg("pipeline", "short for --passes", required = False, placeholder = "A,B"),
        flags.list("passes", "the pipeline", short = "p", placeholder = "A,B"),
        flags.string("hoist", "the hoisting policy", placeholder = "POLICY"),
        flags.string("target", "the target", default = args.target, placeholder = "T"),
    ], args = flags.split(spec))
    names = ([own.pipeline] if own.pipeline else []) + own.passes or args.passes
    if not names:
        flags.error("the variant %r runs no passes; give --passes, in it or for all" % spec)
    steps = parse_pipeline(",".join(names), own.hoist, where = "in the variant %r: " % spec)
    return struct(hoist = own.hoist, run = lambda m: passes.run(m, steps, target = own.target, remarks = False))

def place(l):
    return (l.function.module.name, l.function.name, l.header.name)

def outcome(found, transform):
    """The figures of one variant, and the cost of each loop under the name that it has in the input."""
    copies = [subject.module.clone() for subject in found]
    places = {l: place(l) for m in copies for f in m.functions for l in f.loops}
    counted = counting_choices(lambda: [transform.run(m) for m in copies])
    figures = measure(found, copies, args, not args.no_assembly and not args.loops and tools.find("llc"), thorough = True)
    costs = {places.get(part.loop) or place(part.loop): part.cost for part in figures.loops}
    return struct(figures = figures, costs = None if figures.rescaled else costs, counted = counted if transform.hoist else None)

def result_of(figures):
    return "different" if figures.difference else "incomplete" if figures.unreached else "same"

def reach_of(figures):
    if not figures.changed:
        return None
    reached = figures.changed - len(figures.unreached)
    return {"blocks": reached, "changed": figures.changed} if args.json else "%d/%d" % (reached, figures.changed)

def summary(names, outcomes):
    everything = args.json or args.csv
    columns = [name for name in FIGURES if everything or getattr(outcomes[0].figures, name) != None]
    rows = [[name] + [getattr(o.figures, column) for column in columns] for name, o in zip(names, outcomes)]
    if args.entry or everything:
        columns.append("result")
        for row, o in zip(rows, outcomes):
            row.append(result_of(o.figures) if args.entry else None)
    if args.json or args.entry and not args.csv:
        at = columns.index("result")
        columns.insert(at, "reached")
        for row, o in zip(rows, outcomes):
            row.insert(at + 1, reach_of(o.figures))
    if args.json or not args.csv and any([o.counted for o in outcomes]):
        columns.append("choices")
        for row, o in zip(rows, outcomes):
            row.append(o.counted and o.counted.choices)
    show(rows, ["variant"] + columns, args)

def differing_loops(outcomes):
    """Rows of a place and its cost in each variant, the widest spread first. A lone variant is set against the input."""
    rows = []
    for where in {where: None for o in outcomes for where in o.costs or []}:
        row = [None if o.costs == None else int(o.costs.get(where, 0) + 0.5) for o in outcomes]
        known = [cost for cost in row if cost != None]
        contenders = known[1:] if len(known) > 2 else known
        rows.append((min(contenders) - max(contenders), where, row))
    return [list(where) + row for spread, where, row in sorted(rows) if spread]

transforms = [struct(hoist = None, run = lambda m: None)] + [variant(spec) for spec in getattr(args, "try")]
names = ["input"] + getattr(args, "try")
found = subjects(args)
outcomes = [outcome(found, transform) for transform in transforms]
loops = differing_loops(outcomes)
if args.loops:
    show(loops, ["file", "function", "loop"] + names, args)
else:
    summary(names, outcomes)
    if loops and args.top > 0 and not args.json and not args.csv:
        print("\nThe cost of the loops that differ most:")
        show(loops[:args.top], ["file", "function", "loop"] + names, args)
for name, o in zip(names, outcomes):
    if o.counted and not o.counted.choices:
        eprint("%s: %s" % (name, describe_choices(o.counted)))
    if o.figures.rescaled:
        eprint("%s: no cost, since it changes how many iterations the loops of @%s make; --entry counts what runs" % (name, fmt.plain(o.figures.rescaled)))
    if o.figures.unreached:
        b = o.figures.unreached[0]
        example = fmt.plain("%s of %s" % (b, b.function))
        eprint("%s: no difference was seen, but no run reached %s, such as %s" % (name, fmt.count(len(o.figures.unreached), "changed block"), example))
    if o.figures.difference:
        eprint("%s: %s" % (name, fmt.plain(o.figures.difference)))
if any([o.figures.difference for o in outcomes]):
    exit(1)
