"""Evaluates a loop's variables and addresses on sample values, for the report's plots."""

load("lib/nests.star", "nest_of")
load("report/accesses.star", "MAX_DEPTH", "some_of")

MAX_ITERATIONS = 24  # of a variable
MAX_STEPS = 96  # of a whole nest
MAX_PLOTS = 4  # of variables, and of accesses; the rest are listed without one
EXACT_NUMBERS = 1 << 53  # JavaScript rounds larger ones

def _name_in(nest, v):
    """What the source calls v on the way into the nest. The variable that v first went to may hold another value by then."""
    for l in nest if v.scev else []:
        text = l.source_text_of(v.scev)
        if text:
            return text
    return str(v) if v.function.source else v.name

def samplers(size, given):
    """Returns a struct of of(l), which makes a sampler for one loop's plots, and check_names(), for when all are drawn."""
    offered = set()

    def of(l):
        nest, values, said = nest_of(l)[:MAX_DEPTH], {}, []

        def bind(wanted):
            """Chooses values as they are needed: the given one, or else size for an integer. Pointers lie size elements apart."""
            for v in [v for v in wanted if v not in values]:
                name = _name_in(nest, v)
                offered.update([name.lstrip("%"), v.name])
                if v.type.is_pointer:
                    usual = 8 * size * len([p for p in values if p.type.is_pointer])
                else:
                    usual = size if v.type.bits > 1 else 1
                values[v] = given.get(name, given.get(v.name, usual))
                if v.type.is_integer:
                    said.append("%s = %d" % (name, values[v]))
            return values

        return struct(bind = bind, assume = said.append, describe = lambda: ", ".join(set(said)), size = size)

    def check_names():
        for name in [name for name in given if name not in offered]:
            names = sorted([other for other in offered if not other.isdigit()])
            flags.error("--at %s has no effect: no plot has that name%s" % (name, "; they have " + ", ".join(names[:20]) if names else ""))

    return struct(of = of, check_names = check_names)

def _leaves(e):
    found, pending, seen = [], [e], set()
    while pending:
        part = pending.pop()
        if part not in seen:
            seen.add(part)
            found += [part.value] if part.value else []
            pending += part.operands[::-1]
    return found

def _trips(l, sample):
    """A function from the outer loops' iteration numbers to how often l's body runs. Where that is unknown, it is the sample size."""
    count = l.body.total_per(l.parent).count if l.max_backedges != None else None
    values = sample.bind(count.values) if count else {}

    def trips(outer):
        n = count.eval(values | outer) if count else None
        if n == None:
            sample.assume("k%d < %d" % (l.depth, sample.size))
        return sample.size if n == None else n

    return trips

def _first_runs(l, sample):
    """The first runs of l in its nest, as pairs of the outer iteration numbers and a length, and whether more steps follow.

    No step is skipped: a row that was cut short would look like a stride.
    """
    nest, runs, left = nest_of(l), [], {"steps": MAX_STEPS, "visits": 2 * MAX_STEPS}
    trips = [_trips(loop, sample) for loop in nest]

    def visit(outer):
        """Returns whether it has stopped early."""
        n = trips[len(outer)](outer)
        if len(outer) == len(nest) - 1:
            length = min(n, left["steps"])
            runs.extend([(outer, length)] if length > 0 else [])
            left["steps"] -= length
            return length < n
        for k in range(min(n, left["visits"] + 1)):
            left["visits"] -= 1
            if left["visits"] < 0 or visit(outer | {nest[len(outer)]: k}):
                return True
        return False

    return runs, visit({})

def _number(n):
    return n if n == None or abs(n) < EXACT_NUMBERS else str(n)

def _progression(l, e, signed):
    """A recurrence in the source's words, or else in LLVM's."""
    start = (e.start.signed if signed else e.start.unsigned) if e.start.kind == "constant" else l.source_text_of(e.start)
    step = e.step.signed if e.step.kind == "constant" else l.source_text_of(e.step)
    if start == None or step == None:
        return str(e)
    return "from %s by %s%s" % (start, step, " bytes" if e.type.is_pointer else "")

def _counters(l):
    """Triples of a phi, its name, and whether it is signed. The compiler's own are shown only where the source names none."""
    ivs = l.ivs
    named = [(v.phi, v.name, v.signed) for v in l.variables if v.phi in ivs]
    return named or [(v, "%s%s" % ("the compiler's counter " if l.function.source else "", v), "nuw" not in v.scev.no_wrap) for v in ivs]

def _along(e, step, l, values, length):
    """The values of an expression or a formula over one run of l. A constant step saves evaluating each."""
    first = e.eval(values | {l: 0}) if length else None
    if first != None and step != None:
        return [first + step * k for k in range(length)]
    return [e.eval(values | {l: k}) for k in range(length)]

def _variables(l, counters, runs, more, sample):
    """Each induction variable over the longest run of l. A pointer is shown as an offset from its start."""
    outer, length = max(runs, key = lambda run: run[1]) if runs else ({}, 0)
    series = []
    for v, name, signed in counters:
        e, numbers = v.scev - v.scev.start if v.type.is_pointer else v.scev, []
        if len(series) < MAX_PLOTS:
            numbers = _along(e, v.scev.step.signed, l, sample.bind(_leaves(e)) | outer, min(length, MAX_ITERATIONS))
        half = 1 << min(e.type.bits - 1, 500)
        least = -half if signed or v.type.is_pointer else 0
        series.append({
            "name": name,
            "notes": [_progression(l, v.scev, signed)],
            "points": [None if n == None else _number((n - least) % (2 * half) + least) for n in numbers],
            "cut": length > MAX_ITERATIONS or more and runs[-1:] == [(outer, length)],
        })
    return series

def _offsets(l, moving, runs, more, sample):
    """Each access's offset from its base, at each step."""
    series = []
    for access in moving:
        offset, strides = access.shape.offset, access.shape.strides
        notes, numbers = ["strides " + ", ".join([str(stride or "?") for stride in strides])], []
        shown = runs if all(strides) else runs[:1]  # where the next run begins depends on data
        if len(series) < MAX_PLOTS:
            touched = all(strides) and l.backedges != None and access.value.footprint(nest_of(l)[0])
            if touched and touched.start:
                notes.append("%s [%s, %s)" % ("bytes" if touched.exact else "within bytes", touched.start, touched.end))
            values, step = sample.bind(offset.values), None if access.shape.wrap_bits else strides[-1].constant
            numbers = [_number(n) for outer, length in shown for n in _along(offset, step, l, values | outer, length)]
        series.append({"name": access.name(), "notes": notes, "points": numbers, "cut": more or len(shown) < len(runs)})
    return series

def plots(l, accesses, sample):
    """A Plots of model.js."""
    outermost, groups = nest_of(l)[0], {"moving": [], "in one place": [], "no known stride": []}
    for a in accesses:
        stays = a.value.address.scev and a.value.address.scev.is_invariant(outermost)
        groups["in one place" if stays else "moving" if a.shape and a.shape.strides[-1] else "no known stride"].append(a)
    counters, moving = _counters(l), groups.pop("moving")
    drawn = l.depth <= MAX_DEPTH and (counters or moving)
    runs, more = _first_runs(l, sample) if drawn else ([], False)
    return {
        "variables": _variables(l, counters, runs, more, sample),
        "accesses": _offsets(l, moving, runs, more, sample),
        "others": [[kind, some_of(group)] for kind, group in groups.items() if group],
        "sample": sample.describe(),
        "neverRuns": bool(drawn) and not runs,
    }
