"""Measuring transformed copies of the same inputs, for compare.star and search-passes.star."""

load("lib/inputs.star", "INPUTS", "modules")

# What each figure means. Lower is better for all of them.
FIGURES = {
    "instructions": "instructions inside loops",
    "live": "the most values live at once in each loop, summed over the loops",
    "cost": "target costs times estimated frequencies, for one call of each function",
    "executed": "instructions that the interpreter ran, from --entry",
    "assembly": "machine instructions from llc, with its own strength reduction off",
}

MEASURE_FLAGS = [
    flags.string("target", "a target's name, a triple or a file; by default each module's triple", placeholder = "T"),
    flags.list("entry", "a function to interpret before and after, or all; may be repeated", placeholder = "F"),
    flags.list("args", "its arguments, with a byte offset into a buffer for each pointer; once for each entry, or generated", placeholder = "3,10"),
    flags.int("inputs", "how many argument lists to generate", default = 64, placeholder = "N"),
    flags.int("steps", "the most instructions in one run", placeholder = "N"),
    flags.bool("json", "print one JSON object for each row"),
    flags.bool("csv", "print CSV"),
]

OPTIONS = INPUTS + MEASURE_FLAGS

def subjects(args):
    """Reads the inputs. Each subject has its module, and the argument lists for each entry that it defines."""
    if args.json and args.csv:
        flags.error("choose one of --json and --csv")
    if args.args and len(args.args) != len(args.entry):
        flags.error("give --args once for each --entry, or not at all")
    found = []
    for m in modules(args, promote = False, analyze = False):
        runs = {}
        for name, given in zip(args.entry, args.args or [None] * len(args.entry)):
            for f in m.functions:
                if name == "all" or f.matches(name):
                    runs.setdefault(f, []).extend(_inputs(f, given, args))
        found.append(struct(module = m, runs = runs, paces = {f.name: _paces(f) for f in m.functions}))
    if not found:
        fail("there is nothing to measure")
    for name in args.entry:
        if name != "all" and not any([f.matches(name) for subject in found for f in subject.runs]):
            fail("no input defines a function called %r" % name)
    return found

def _inputs(f, given, args):
    if given != None:
        return [given.split(",") if given else []]

    # A run that is undefined or too long says nothing, and would be repeated for every variant.
    steps = args.steps or 100000
    return [numbers for numbers in f.inputs(args.inputs) if f.interpret(numbers, steps, stubs = True).status in ("returned", "exited")]

def measure(found, copies, args, assemble, thorough = False):
    """The FIGURES of a transformed copy of each subject, and a `difference` in what they compute, if there is one.

    The cost is None if some function, named by `rescaled`, has loops that no longer compare with its old ones.
    If `thorough`, generated scenarios are run as well, and `unreached` of the
    `changed` blocks are those that no run reached."""
    parts = [part for m in copies for f in m.functions for part in f.measure(args.target)]
    loops = [part for part in parts if part.loop]
    rescaled = ([name for subject, copy in zip(found, copies) for name in _rescaled(subject, copy)] + [None])[0]
    runs = _interpret(found, copies, args, thorough) if args.entry else _NOT_RUN
    return struct(
        instructions = sum([part.instructions for part in loops]),
        live = sum([part.live for part in loops]),
        cost = None if rescaled else int(sum([part.cost for part in parts]) + 0.5),
        rescaled = rescaled,
        executed = runs.executed,
        assembly = sum([_assembly_size(m) for m in copies]) if assemble else None,
        difference = runs.difference,
        changed = runs.changed,
        unreached = runs.unreached,
        loops = loops,
    )

def _paces(f):
    """What tells how f's work is divided into iterations: its loops, their constant counts, and their accesses' strides."""
    strides = [access.stride for l in f.loops for access in l.accesses if access.stride != None]
    return struct(
        loops = len(f.loops),
        counts = set([l.backedges.unsigned for l in f.loops if l.backedges != None and l.backedges.unsigned]),
        strides = set([abs(stride.signed) for stride in strides if stride.signed]),
    )

def _rescaled(subject, copy):
    """The functions whose work a pass has divided anew, as unrolling and vectorising do.

    The cost guesses the same number of iterations for every loop, so it would take a longer iteration for more work."""
    names = []
    for f in copy.functions:
        old, new = subject.paces.get(f.name), _paces(f)
        if not old:
            continue
        lengthened = [a for a in new.strides - old.strides for b in old.strides - new.strides if a % b == 0]
        recounted = [n for n in old.counts if n not in new.counts and n - 1 not in new.counts]  # rotation takes one off
        if new.loops > old.loops or lengthened or recounted:
            names.append(f.name)
    return names

_SCENARIOS = 48
_NOT_RUN = struct(executed = None, difference = None, changed = None, unreached = None)

def _differing(f, result):
    given = ", ".join(result.given) or "--args=" + ",".join([str(n) for n in result.args])
    return struct(executed = None, difference = "%s with %s: %s" % (f, given, result.difference), changed = None, unreached = None)

def _interpret(found, copies, args, thorough):
    executed, compared, changed, unreached = 0, 0, 0, []
    for subject, copy in zip(found, copies):
        left = set(subject.module.changed_blocks(copy) if thorough else [])
        changed += len(left)
        edited = set([b.function.name for b in left])
        for f, inputs in subject.runs.items():
            if not inputs:
                continue
            result = f.compare(copy.function(f.name), inputs, args.steps)
            if result.difference:
                return _differing(f, result)
            executed += result.after
            compared += result.same
            left -= set(result.reached)
        for f in subject.runs:
            if f.name in edited or left and "all" not in args.entry:
                result = f.compare(copy.function(f.name), subject.runs[f][:1], args.steps, scenarios = _SCENARIOS)
                if result.difference:
                    return _differing(f, result)
                left -= set(result.reached)
        unreached.extend(left)
    if not compared:
        fail("no run of the entry finished without undefined behaviour: try other --args, or more --steps")
    return struct(executed = executed, difference = None, changed = changed, unreached = unreached)

def _assembly_size(m):
    text = tools.run("llc", ["-O2", "-disable-lsr", "-o", "-"], stdin = m.text()).stdout
    return len([line for line in text.splitlines() if line.startswith("\t") and line[1:2].isalpha()])

def show(rows, header, args):
    """Prints rows in the format that was asked for."""
    if args.json:
        for row in rows:
            print(fmt.json(**dict(zip(header, row))))
    else:
        print((fmt.csv if args.csv else fmt.table)(rows, header = header))
