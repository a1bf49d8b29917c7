"""Evaluates a loop's recurrences and addresses on sample values, for the report's plots."""

load("lib/nests.star", "body_of", "element", "nest_of")

MAX_ITERATIONS = 24  # of one loop
MAX_STEPS = 96  # of a whole nest
MAX_SERIES = 8
EXACT_NUMBERS = 1 << 53  # JavaScript rounds larger ones

def sampler(size, given):
    """Chooses values as they are needed: the given one, or else size for an integer. Pointers lie size elements apart."""
    values = {}

    def bind(wanted):
        for v in wanted:
            if v in values:
                continue
            named = [given[name] for name in (v.source_name, v.name) if name in given]
            if named:
                values[v] = named[0]
            elif v.type.is_pointer:
                values[v] = 8 * size * len([p for p in values if p.type.is_pointer])
            else:
                values[v] = size if v.type.bits > 1 else 1
        return values

    def describe():
        return ", ".join(["%s = %d" % (v.source_name or v, n) for v, n in values.items() if v.type.is_integer])

    return struct(bind = bind, describe = describe, size = size)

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
    count = body_of(l).total_per(l.parent).count
    values = sample.bind(count.values) if count else {}

    def trips(outer):
        n = count.eval(values | outer) if count else None
        return min(sample.size if n == None else n, MAX_ITERATIONS)

    return trips

def steps(l, sample):
    """The first iterations of l and the loops around it, in the order in which they run."""
    points = [{}]
    for loop in nest_of(l):
        trips, inner = _trips(loop, sample), []
        for outer in points:
            if len(inner) < MAX_STEPS:
                inner += [outer | {loop: k} for k in range(trips(outer))]
        points = inner[:MAX_STEPS]
    return points

def _number(n):
    return n if n == None or abs(n) < EXACT_NUMBERS else str(n)

def variables(l, points, sample):
    """Each induction variable over the longest run of l. A pointer is shown as an offset from its start."""
    longest = max(points, key = lambda point: point[l]) if points else {l: -1}
    series = []
    for v in l.ivs[:MAX_SERIES]:
        e = v.scev - v.scev.start if v.type.is_pointer else v.scev
        values, half = sample.bind(_leaves(e)) | longest, 1 << min(e.type.bits - 1, 500)
        signed = "nuw" not in e.no_wrap
        numbers = [e.eval(values | {l: k}) for k in range(longest[l] + 1)]
        series.append({
            "name": v.source_name or str(v),
            "notes": [str(v.scev)],
            "points": [_number(n - 2 * half if signed and n != None and n >= half else n) for n in numbers],
        })
    return series

def accesses(l, points, sample):
    """Each access's offset from its base, at each step."""
    series = []
    for access in l.accesses[:MAX_SERIES]:
        shape, numbers = access.shape, []
        notes = ["bytes " + str(access.footprint(nest_of(l)[0]))]
        if shape:
            notes.append("strides " + ", ".join([str(stride or "?") for stride in shape.strides]))
        if shape and shape.strides[-1]:
            offset = shape.offset
            values = sample.bind(offset.values)
            numbers = [_number(offset.eval(values | point)) for point in points]
        series.append({"name": "%s %s" % (access.opcode, element(access)), "notes": notes, "points": numbers})
    return series
