"""Compare policies, weights or pass orders on copies of the same inputs, in one table."""

load("lib/experiment.star", "FIGURES", "OPTIONS", "measure", "show", "subjects")

ABOUT = """Transforms copies of the same inputs in several ways, and prints one table.

A SPEC is opt.star's --passes, --hoist and --target in one string, or a file that defines
run(m). The status is 1 if a variant computes something else. The columns:

""" + fmt.table(FIGURES.items(), indent = "  ")

args = flags.parse(ABOUT, OPTIONS + [
    flags.list("try", "a variant; may be repeated", placeholder = "SPEC", required = True),
    flags.list("passes", "the pipeline of each variant that names none", placeholder = "A,B"),
    flags.int("top", "how many of the loops that differ most to list", default = 5, placeholder = "N"),
    flags.bool("loops", "print only the table of loops, with every loop that differs"),
    flags.bool("no-assembly", "do not run llc"),
], example = 'compare.star loops.ll --passes expand-recurrences --try "--hoist never" --try "--hoist outermost"')

def variant(spec):
    """The function that transforms a module as spec says."""
    own = flags.parse("One variant for compare.star.", [
        flags.arg("pipeline", "short for --passes", required = False, placeholder = "A,B"),
        flags.list("passes", "the pipeline", short = "p", placeholder = "A,B"),
        flags.string("hoist", "the hoisting policy", placeholder = "POLICY"),
        flags.string("target", "the target", default = args.target, placeholder = "T"),
    ], args = flags.split(spec))
    names = ([own.pipeline] if own.pipeline else []) + own.passes or args.passes
    if not names:
        flags.error("the variant %r runs no passes; give --passes, in it or for all" % spec)
    parsed = catch(passes.parse, ",".join(names), own.hoist)
    if parsed.error:
        flags.error("in the variant %r: %s" % (spec, parsed.error))
    return lambda m: passes.run(m, parsed.value, target = own.target, remarks = False)

def place(l):
    return (l.function.module.name, l.function.name, l.header.name)

def outcome(found, transform):
    """The figures of one variant, and the cost of each loop under the name that it has in the input."""
    copies = [subject.module.clone() for subject in found]
    places = {l: place(l) for m in copies for f in m.functions for l in f.loops}
    for m in copies:
        transform(m)
    figures = measure(found, copies, args, not args.no_assembly and not args.loops and tools.find("llc"))
    return figures, {places.get(part.loop) or place(part.loop): part.cost for part in figures.loops}

def summary(names, outcomes):
    columns = [name for name in FIGURES if args.json or args.csv or getattr(outcomes[0][0], name) != None]
    rows = [[name] + [getattr(figures, column) for column in columns] for name, (figures, _) in zip(names, outcomes)]
    if args.entry or args.json or args.csv:
        columns.append("result")
        for row, (figures, _) in zip(rows, outcomes):
            row.append(("different" if figures.difference else "same") if args.entry else None)
    show(rows, ["variant"] + columns, args)

def differing_loops(outcomes):
    """Rows of a place and its cost in each variant, the widest spread first. A lone variant is set against the input."""
    rows = []
    for where in {where: None for _, costs in outcomes for where in costs}:
        row = [int(costs.get(where, 0) + 0.5) for _, costs in outcomes]
        contenders = row[1:] if len(row) > 2 else row
        rows.append((min(contenders) - max(contenders), list(where) + row))
    return [row for spread, row in sorted(rows) if spread]

transforms = [lambda m: None] + [variant(spec) for spec in getattr(args, "try")]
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
differences = [(name, figures.difference) for name, (figures, _) in zip(names, outcomes) if figures.difference]
for name, difference in differences:
    eprint("%s: %s" % (name, fmt.plain(difference)))
if differences:
    exit(1)
