"""The rule counter-wraps."""

load("lib/nests.star", "name_of")

HUGE_COUNTER = 64  # bits; no real run counts up to the top of so many

INVERSE = {"lt": "ge", "le": "gt", "gt": "le", "ge": "lt"}
SWAPPED = {"lt": "gt", "le": "ge", "gt": "lt", "ge": "le"}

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
        return "%s has %d bits and wraps round before it reaches %s, %s" % (name_of(test.counter), bits, name_of(test.bound), _when(test, sign * edge, step))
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
    return "%s steps by %d and can wrap round past %d before the test against %s fails" % (name_of(test.counter), step, sign * edge, name_of(test.bound))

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
