"""A loop's loads and stores for the report: their names, and how they depend on each other."""

load("lib/nests.star", "element", "nest_of")
load("top/obstacles.star", "obstacles", "place_of")

MAX_DEPTH = 8  # of a nest that is plotted or compared
MAX_PAIRS = 100
MAX_NAMED = 3

def _name(v, shape):
    """Subscripts read better than the flat offset that the source's names would give for an array of arrays."""
    has_formula = shape and all(shape.strides)
    text = None if has_formula and len(shape.subscripts) > 1 else place_of(v)
    if text or has_formula:
        return "%s %s" % (v.opcode, text or element(v))
    return "%s on line %d" % (v.opcode, v.source.line) if v.source else "%s %s" % (v.opcode, v.address)

def _access(v):
    shape, name = v.shape, []

    def named():
        if not name:
            name.append(_name(v, shape))
        return name[0]

    return struct(value = v, shape = shape, name = named)

def distinct_accesses(l):
    """Structs of `value`, `shape` and `name()`, which is dear. Repeated loads of one place count once, as do stores."""
    found = {}
    for v in l.accesses:
        found.setdefault((v.opcode, v.address.scev or v.address, v.type), v)
    return [_access(v) for v in found.values()]

def some_of(accesses):
    """A few accesses by name, and many by their lines."""
    lines = sorted(set([a.value.source.line for a in accesses if a.value.source]))
    if len(accesses) <= MAX_NAMED or not lines:
        return ", ".join(set([a.name() for a in accesses]))
    return "%d accesses, on %s %s" % (len(accesses), "line" if len(lines) == 1 else "lines", ", ".join([str(line) for line in lines]))

def _widest_answer(first, second, l):
    """How two accesses of l depend on each other, within the outermost loop for which that is known."""
    for loop in nest_of(l)[-MAX_DEPTH:]:
        if loop != l and not (first.shape.strides[loop.depth - 1] and second.shape.strides[loop.depth - 1]):
            continue
        answer = first.value.dependence(second.value, loop)
        if not answer.why:
            return str(answer) + (", for fixed " + ", ".join(["k%d" % depth for depth in range(1, loop.depth)]) if loop.parent else "")
    return str(answer)

def dependences(l, accesses):
    """Rows for each store and each access to the same base, itself included, and notes on all that the rows leave out."""
    by_base = {}
    for access in accesses:
        by_base.setdefault(access.shape and access.shape.base, []).append(access)
    unplaced, rows, carried, apart, skipped = by_base.pop(None, []), [], set(), 0, 0
    for same in by_base.values():
        stores = [(i, a) for i, a in enumerate(same) if a.value.opcode == "store"]
        for n, (i, store) in enumerate(stores):
            others = [(j, b) for j, b in enumerate(same) if j >= i or b.value.opcode != "store"] if len(rows) < MAX_PAIRS else []
            skipped += len(same) - n - len(others)
            for j, other in others:
                first, second = (store, other) if i <= j else (other, store)
                if not store.value.may_alias(other.value):
                    apart += 1
                elif store.value.address.scev == other.value.address.scev and store.value.address.scev.is_invariant(l):
                    carried.add(store.name().removeprefix("store "))
                elif len(rows) == MAX_PAIRS:
                    skipped += 1
                else:
                    rows.append(["%s\nand %s" % (first.name(), "itself" if i == j else second.name()), _widest_answer(first, second, l)])
    notes = obstacles(l)
    if carried:
        notes.append("every iteration may write the same place: " + ", ".join(carried))
    if apart:
        notes.append("%s of different fields or elements never %s" % (fmt.count(apart, "pair"), "meets" if apart == 1 else "meet"))
    if skipped:
        notes.append("not compared, after the first %d: %s" % (MAX_PAIRS, fmt.count(skipped, "more pair")))
    if unplaced and any([a.value.opcode == "store" for a in accesses]):
        notes.append("not compared, since the address has no formula: " + some_of(unplaced))
    return {"rows": rows, "notes": notes}
