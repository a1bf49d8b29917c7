"""The rules of lint.star. Each takes a loop and returns a list of (instruction, message)."""

load("lib/nests.star", "element", "nest_of")

CACHE_LINE = 64  # bytes; a shorter stride still uses every line that it loads
SMALL_COLUMN = 16  # a column of no more rows stays in the cache
HUGE_COUNTER = 64  # bits; no real run counts up to the top of so many

INVERSE = {"lt": "ge", "le": "gt", "gt": "le", "ge": "lt"}
SWAPPED = {"lt": "gt", "le": "ge", "gt": "lt", "ge": "le"}

def _name(v):
    return v.source_name or str(v)

def _staying_test(l, way_out):
    """The ordering of a counter and a bound under which an exit is avoided, or None."""
    branch = way_out.block.terminator
    test = branch.operands[0] if branch.opcode == "br" and branch.operands else None
    if not test or test.opcode != "icmp" or test.predicate[1:] not in INVERSE or not test.operands[0].type.is_integer:
        return None
    order = test.predicate[1:] if branch.targets[1] == way_out.target else INVERSE[test.predicate[1:]]
    counter, bound = test.operands
    if counter.scev.is_invariant(l):
        counter, bound, order = bound, counter, SWAPPED[order]
    compared_signed = test.predicate[0] == "s"
    signed = compared_signed
    if counter.opcode in ("zext", "sext"):
        counter, signed = counter.operands[0], counter.opcode == "sext"
    e = counter.scev
    if e.kind != "addrec" or e.loop != l or not e.step.signed or not bound.scev.is_invariant(l):
        return None
    limits = bound.scev.range_at(branch)
    return struct(
        at = test,
        counter = counter,
        signed = signed,
        bound = bound,
        order = order,
        low = limits.smin if compared_signed else limits.umin,
        high = limits.smax if compared_signed else limits.umax,
    )

def _promises_not_to_wrap(counter):
    """Whether the counter's step carries a flag, so that a wrap is undefined and not a way round."""
    steps = counter.operands if counter.opcode == "phi" else [counter]
    return any([v.block and v.block.loop == counter.block.loop and ("nsw" in v.flags or "nuw" in v.flags) for v in steps])

def _wrap_message(test, way_out):
    e = test.counter.scev
    bits, step = e.type.bits, e.step.signed
    if (step > 0) != (test.order in ("lt", "le")) or bits > HUGE_COUNTER or step > 0 and bits == HUGE_COUNTER:
        return None
    least = -(1 << (bits - 1)) if test.signed else 0

    # Mirror a falling counter, so that it rises towards the edge of its type.
    sign = 1 if step > 0 else -1
    edge = least + (1 << bits) - 1 if step > 0 else -least
    last = (test.high if step > 0 else -test.low) - (1 if test.order.endswith("t") else 0)
    start = e.start.signed if test.signed else e.start.unsigned
    if last > edge:
        return "%s has %d bits and wraps round before it reaches %s, %s" % (_name(test.counter), bits, _name(test.bound), _when(test, sign * edge, step))
    if start == None and scev.prove("eq", scev.urem(e.start, abs(step)), 0, at = test.at) and not test.signed:
        start = 0  # only its remainder matters
    if start != None:
        last -= (last - sign * start) % abs(step)
    if step > 0:
        harmless = step > 1 and way_out.backedges != None  # it would take a bound at the very top
    else:
        # i >= 0 is dead-exit's business, and a long stride down to a positive bound is how unrolled loops look.
        harmless = way_out.never or step < -1 and start == None and test.low > 0
    if last + abs(step) <= edge or harmless:
        return None
    return "%s steps by %d and can wrap round past %d before the test against %s fails" % (_name(test.counter), step, sign * edge, _name(test.bound))

def _when(test, edge, step):
    if test.low == test.high:
        return "so this test always passes"
    return "if that is %s %d" % ("above" if step > 0 else "below", edge)

def counter_wraps(l):
    """A counter can pass the end of its type while the loop's test still holds."""
    exits, found = l.exits, []
    counting = [e for e in exits if e.max_backedges != None or e.why == "may-wrap"]
    if len(counting) > 1:  # each may end the loop before the other's counter wraps
        return []
    for way_out in counting or exits:
        test = _staying_test(l, way_out)
        if test and not _promises_not_to_wrap(test.counter):
            message = _wrap_message(test, way_out)
            if message:
                found.append((test.at, message))
    return found

def dead_exit(l):
    """The loop has an exit that it never takes."""
    exits, found = l.exits, []
    counts = [e.backedges.unsigned for e in exits if e.backedges != None]
    first = min([n for n in counts if n != None] or [0])
    for way_out in exits:
        branch = way_out.block.terminator

        # A compiler's own safety checks and constant conditions are dead on purpose.
        if branch.opcode != "br" or branch.operands[0].opcode == "constant" or way_out.target.terminator.opcode == "unreachable":
            continue
        if way_out.block.loop != l:
            continue
        needs = way_out.backedges.unsigned if way_out.backedges != None else None
        if way_out.never:
            found.append((branch.operands[0], "this exit is never taken: its test has the same outcome in every iteration"))
        elif needs != None and first < needs:
            found.append((branch.operands[0], "this exit is never taken: it waits for iteration %d, but another ends the loop in iteration %d" % (needs, first)))
    return found

def _has_known_size(pointer):
    """Whether the base of an address is an object of known size. It saves asking for most footprints."""
    e = pointer.scev
    while e.kind in ("add", "addrec"):
        e = [part for part in e.operands if part.type.is_pointer][0]
    return e.value != None and e.value.object_size != None

def past_object(l):
    """An access is certain to leave its array, if it runs at all."""
    found = []
    for access in [v for v in l.accesses if _has_known_size(v.address)]:
        for loop in nest_of(l):
            touched = access.footprint(loop)
            size = touched.base.object_size if touched.exact else None
            if size == None:
                continue
            start, end = touched.start.constant, touched.end.constant
            if start != None and start < 0:
                found.append((access, "this %s reaches %s before the start of %s" % (access.opcode, fmt.count(-start, "byte"), _name(touched.base))))
                break
            if end != None and end > size:
                found.append((access, "this %s reaches %s past the end of %s, which has %d" % (access.opcode, fmt.count(end - size, "byte"), _name(touched.base), size)))
                break
    return found

def _pace(stride, shape):
    """Whether a stride stays put, moves to the next element, or jumps to another row."""
    if stride == None:
        return None
    if stride.constant == None:
        return "jumps" if shape.extents else None
    distance = abs(stride.constant)
    return "stays" if distance == 0 else "next" if distance == shape.element else "jumps" if distance >= CACHE_LINE else None

def column_walk(l):
    """The innermost loop walks down columns, and exchanging it with the loop around it would walk along rows."""
    if l.children or not l.parent or l.constant_max != None and l.constant_max <= SMALL_COLUMN:
        return []
    if not [v for v in l.accesses if v.stride == None or v.stride.signed == None or abs(v.stride.signed) >= CACHE_LINE]:
        return []
    helped, hurt = {}, set()
    for access in l.accesses:
        shape = access.shape
        if shape:
            outer, inner = [_pace(stride, shape) for stride in shape.strides[-2:]]
            if inner == "jumps" and outer == "next":
                helped.setdefault(shape.base, access)
            elif inner != "jumps" and outer == "jumps":
                hurt.add(shape.base)
    if len(helped) <= len(hurt):  # as in a transposition, where one side has to jump
        return []
    return [
        (access, "%s walks down a column, %s bytes a step, while the loop around it moves by one element" % (element(access), access.shape.strides[-1]))
        for access in helped.values()
    ]

RULES = {"counter-wraps": counter_wraps, "dead-exit": dead_exit, "past-object": past_object, "column-walk": column_walk}

def findings(l, rules = RULES):
    """What the named rules find in l, as structs of rule, at and message."""
    return [struct(rule = rule, at = at, message = message) for rule in rules for at, message in RULES[rule](l)]
