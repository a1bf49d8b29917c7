"""A loop's loads and stores for the report: their names, and how they depend on each other."""

load("lib/nests.star", "name_of", "nest_of")
load("top/obstacles.star", "obstacles", "place_of")

MAX_DEPTH = 8  # of a nest that is plotted or compared
MAX_PAIRS = 20
MAX_NAMED = 3

def _place(v, shape):
    """Subscripts read better than the flat offset that the source's names would give for an array of arrays."""
    has_formula = shape and all(shape.strides)
    text = None if has_formula and len(shape.subscripts) > 1 else place_of(v)
    if text or has_formula:
        return text or name_of(shape.base) + "".join(["[%s]" % s for s in shape.subscripts])
    return "what line %d reaches" % v.source.line if v.source else str(v.address)

def _access(same):
    v, opcodes, known = same[0], set([v.opcode for v in same]), []
    shape = v.shape

    def place():
        if not known:
            known.append(_place(v, shape))
        return known[0]

    return struct(value = v, shape = shape, writes = "store" in opcodes, place = place, name = lambda: "%s %s" % (" and ".join(opcodes), place()))

def distinct_accesses(l):
    """Structs of `value`, `shape`, `writes`, and `place()` and `name()`, which are dear. One block's accesses to one place count as one."""
    found = {}
    for v in l.accesses:
        stored = v.operands[0] if v.opcode == "store" else v
        found.setdefault((v.block, v.address.scev or v.address, stored.type), []).append(v)
    return [_access(same) for same in found.values()]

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
        by_base.setdefault(access.shape and access.shape.strides[-1] and access.shape.base, []).append(access)
    unplaced, rows, carried, apart, skipped = by_base.pop(None, []), [], set(), False, 0
    for same in by_base.values():
        stores = [(i, a) for i, a in enumerate(same) if a.writes]
        for n, (i, store) in enumerate(stores):
            others = [(j, b) for j, b in enumerate(same) if j >= i or not b.writes] if len(rows) < MAX_PAIRS else []
            skipped += len(same) - n - len(others)
            for j, other in others:
                first, second = (store, other) if i <= j else (other, store)
                if not store.value.may_alias(other.value):
                    apart = True
                elif store.value.address.scev == other.value.address.scev and store.value.address.scev.is_invariant(l):
                    carried.add(store.place())
                elif len(rows) == MAX_PAIRS:
                    skipped += 1
                else:
                    rows.append(["%s\nagainst %s" % (first.name(), "itself" if i == j else second.name()), _widest_answer(first, second, l)])
    notes = obstacles(l, [(a.value, a.shape, a.writes) for a in accesses])
    if carried:
        notes.append("every iteration may write the same place: " + ", ".join(carried))
    if apart:
        notes.append("the other pairs are different fields or elements, and never meet")
    if skipped:
        notes.append("not compared, after the first %d: %s" % (MAX_PAIRS, fmt.count(skipped, "more pair")))
    if unplaced and any([a.writes for a in accesses]):
        notes.append("not compared, since the address has no known stride: " + some_of(unplaced))
    return {"rows": rows, "notes": notes}
