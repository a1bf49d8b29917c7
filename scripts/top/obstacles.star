"""What ties a loop's iterations together, in the source's words."""

MAX_ACCESSES = 32  # of a loop, compared in pairs
MAX_SEARCH = 64  # instructions behind an exit's test

def place_of(v):
    """What an access reads or writes in the source, or None. A load also goes by the variable that takes its result."""
    text = v.source_text
    return None if v.opcode == "load" and text == v.source_name else text

def spelled(v):
    """An access or a call as the source writes it."""
    line = " on line %d" % v.source.line if v.source else ""
    if v.opcode not in ("call", "invoke"):
        return place_of(v) or "the " + v.opcode + line
    if not v.callee_name:
        return "an indirect call" + line
    if v.callee_name.startswith("llvm."):
        return "the " + v.callee_name.split(".")[1] + line
    return "the call to " + fmt.demangle(v.callee_name).split("(")[0]

def _distance(c, l):
    """The iterations of l between the two ends of a conflict, if that is fixed."""
    if not c.source.address or not c.sink.address:
        return None
    found = c.source.dependence(c.sink, l)
    distance = dict(zip(found.loops, found.distances)).get(l)
    return distance.constant if distance else None

def _overlaps(l, accesses):
    """The pairs of named pointers through which a store and another access may reach the same bytes."""
    based = [(v, shape.base, writes) for v, shape, writes in accesses[:MAX_ACCESSES] if shape and (writes or l.writers(v))]
    pairs = set([(base, other_base) for v, base, writes in based if writes for other, other_base, _ in based if base != other_base and v.may_alias(other)])
    names = {base: base.source_text for base in set([base for pair in pairs for base in pair])}
    return [tuple(sorted([names[a], names[b]])) for a, b in pairs if names[a] and names[b] and names[a] != names[b]]

def dependences(l):
    """Sentences on what one iteration hands to a later one, the most certain first."""
    fixed, in_memory, possible = [], [], []
    for c in [c for c in l.conflicts if c.direction[0] != "="]:
        distance = _distance(c, l)
        calls = [v for v in (c.source, c.sink) if not v.address]
        if c.source == c.sink and c.sink.opcode == "load":  # the engine has given up, and names no pair
            possible.append("unknown through memory")
        elif distance:
            fixed.append("%s meets %s %s later" % (spelled(c.source), spelled(c.sink), fmt.count(abs(distance), "iteration")))
        elif calls:
            possible.append("perhaps through %s" % spelled(calls[0]))
        elif c.source.address.scev == c.sink.address.scev and c.sink.address.scev.is_invariant(l):
            in_memory.append(spelled(c.sink))
        elif spelled(c.source) == spelled(c.sink):
            possible.append("%s may be the same place twice" % spelled(c.source))
        else:
            possible.append("%s may meet %s" % (spelled(c.source), spelled(c.sink)))
    counters = set(l.ivs)
    variables = [v.name for v in l.variables if v.phi not in counters]
    carried = set(variables + in_memory)
    return list(set(fixed + (["carries " + ", ".join(carried)] if carried else []) + possible))

def _inputs(v, l):
    """The loads and phis of l from which arithmetic alone makes v."""
    pending, seen, found = [v], set(), []
    while pending and len(seen) < MAX_SEARCH:
        v = pending.pop()
        if v not in seen and v.block and l.contains(v.block):
            seen.add(v)
            if v.opcode in ("load", "phi", "call", "invoke"):
                found.append(v)
            else:
                pending += v.operands
    return found

def _is_fixed(read, l):
    """Whether a load reads one place for as long as no memory changes."""
    return all([v.opcode == "load" and _is_fixed(v, l) for v in _inputs(read.address, l)])

def _bounds(l):
    """The loads that an exit's test compares a variable of l with."""
    found = []
    for way_out in l.exits:
        test = way_out.block.terminator.operands[:1]
        if test and test[0].opcode == "icmp":
            sides = [_inputs(v, l) for v in test[0].operands]
            for counter, bound in (sides, sides[::-1]):
                if any([v.opcode == "phi" and v.block == l.header for v in counter]):
                    found += [v for v in bound if v.opcode == "load" and _is_fixed(v, l)]
    return found

def obstacles(l, accesses = None):
    """Sentences on what the source would have to rule out for the loop to be counted or vectorised.

    A caller that has them passes l's accesses, each with its shape and whether it writes.
    """
    found = []
    for bound in _bounds(l) if l.backedges == None else []:
        # A store to that very place is the loop's own doing, and no accident of aliasing.
        writers = l.writers(bound)
        if writers and not any([w.address and w.address.scev == bound.address.scev for w in writers]):
            writer = spelled(writers[0])
            found.append("%s may change the bound %s" % ("the store to " + writer if writers[0].address and writers[0].source_text else writer, spelled(bound)))
    if not l.children:
        accesses = accesses or [(v, v.shape, v.opcode == "store") for v in l.accesses[:MAX_ACCESSES]]
        found += ["%s and %s may overlap" % names for names in _overlaps(l, accesses)]
    return list(set(found))
