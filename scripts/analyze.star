"""Show each loop's trip count, induction variables and strides, or why it has no count."""

load("lib/inputs.star", "INPUTS", "modules")

args = flags.parse(
    "Shows each loop's trip count, induction variables and strides, or why it has no count. " +
    "Variables that live in memory, as after -O0, are first promoted in a private copy.",
    INPUTS + [
        flags.string("function", "only this function, by symbol or source name", short = "f", placeholder = "F"),
        flags.bool("values", "also show the expression for every value in a loop"),
        flags.bool("explain", "also show how each count was derived"),
        flags.bool("json", "print one JSON object for each loop"),
        flags.list("assume", "take a fact about parameters as given, such as 'n > 0'", placeholder = "FACT"),
    ],
    example = "scevscript analyze.star kernel.c\nscevscript analyze.star kernel.ll --function sum --assume 'n > 0'",
)

nests = None if args.json else load_file("lib/nests.star")

refusals = {fact: "" for fact in args.assume}  # why no function has yet taken each fact
tally = {"counted": 0, "bounded": 0, "unknown": 0}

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

def print_json(file, f):
    name = f.name
    for l in f.loops:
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
            **more
        ))

def values_of(l):
    return [v for b in l.blocks if b.loop == l for v in b.instructions if v.scev != None]

def named(v):
    return "%s (%s)" % (v, v.source_name) if v.source_name not in (None, v.name) else str(v)

def legend(e):
    """The names in the source of those values in e that go by another in the IR."""
    parts, seen, names = [e] if e else [], set(), []
    while parts:
        part = parts.pop()
        if part not in seen:
            seen.add(part)
            parts += reversed(part.operands)
            if part.value and part.value.source_name not in (None, part.value.name):
                names.append("%s is %s" % (part.value, part.value.source_name))
    return ", ".join(names)

def tests_at_the_top(l):
    """Whether the header is only the test of a `for` or `while` loop, and the body comes after it."""
    if l.header in l.latches or [e.block for e in l.exits] != [l.header]:
        return False
    if any([v.has_side_effects for v in l.header.instructions[:-1]]):
        return False
    return any([len(b.instructions) > 1 for b in l.blocks[1:]])

def count_rows(l):
    """What is known of how often l runs."""
    if l.backedges != None:
        tally["counted"] += 1
        if tests_at_the_top(l):
            return [["trips", fmt.style(l.backedges, "green") + fmt.style("  (the test at the top runs once more)", "dim")]]
        note = "" if any([e.block in l.latches for e in l.exits]) else "  (the last one ends early, at a test)"
        return [["trips", fmt.style(l.trips, "green") + fmt.style(note, "dim")], ["backedges", l.backedges]]
    symbolic = l.max_backedges != None and l.max_backedges.kind != "constant"
    small = l.constant_max != None and l.constant_max < nests.USEFUL_BOUND
    tally["bounded" if symbolic or small else "unknown"] += 1
    rows = [["trips", fmt.style("unknown (%s)" % l.why, "yellow")]]
    if symbolic or small:
        bounds = [l.max_backedges] * int(symbolic) + [l.constant_max] * int(small)
        rows.append(["backedges", "at most " + ", and at most ".join([str(bound) for bound in bounds])])
    if l.conditional:
        rows.append(["backedges", "%s if %s" % (l.conditional.backedges, " and ".join([str(c) for c in l.conditional.conditions]))])
    return rows

def print_loop(l):
    rows = count_rows(l)
    names = legend(l.max_backedges)
    if names:
        rows.append(["where", names])
    rows += nests.total_rows(l)
    if args.explain or l.backedges == None:
        rows += [["", fmt.style(line, "dim")] for line in fmt.wrap(l.explain(), 96).splitlines()]
    rows += [["variable", "%s = %s" % (named(v), v.scev)] for v in l.ivs]
    rows += [[v.opcode, "%s, stride %s" % (v.address, "unknown" if v.stride == None else v.stride)] for v in l.accesses]
    if args.values:
        rows += [["value", "%s = %s" % (named(v), v.scev)] for v in values_of(l)]
    indent = "  " * min(l.depth, 20)
    print(indent + heading("loop %s" % l, l.location, "cyan"))
    print(fmt.table(rows, indent = indent + "  "))

def heading(title, location, color):
    return fmt.style(fmt.plain(title), color) + ("  " + fmt.style(fmt.plain(location), "dim") if location else "")

def print_function(file, f):
    if not f.loops and not f.irreducible_cycles:
        return
    print(heading(f.demangled, f.location or file, "bold") + nests.growth_note(f))
    if f.assumptions:
        print("  assuming " + " and ".join([str(fact) for fact in f.assumptions]))
    for l in f.loops:
        print_loop(l)
    for cycle in f.irreducible_cycles:
        print("  " + fmt.style("irreducible cycle", "yellow") + ", not analysed: " + ", ".join([str(b) for b in cycle]))
    print()

def selected(m):
    if not args.function:
        return m.functions
    return [f for f in m.functions if f.name == args.function] or [f for f in m.functions if f.matches(args.function)]

show = print_json if args.json else print_function
m, shown = None, 0
for m in modules(args, function = args.function):
    for f in selected(m):
        show(m.name, with_assumptions(f) if args.assume else f)
        shown += 1
if m == None:
    exit(1)
if args.function and not shown:
    m.function(args.function)  # fails, and suggests the nearest name
if refusals:
    flags.error(refusals.values()[0] or "there is no function to assume anything of")
if not args.json:
    print("%s: %s" % (fmt.count(sum(tally.values()), "loop"), ", ".join(["%d %s" % (n, kind) for kind, n in tally.items()])))
