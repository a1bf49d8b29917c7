"""The rule past-object."""

load("lib/nests.star", "name_of", "nest_of")

def _may_leave(access):
    """Whether an access is to an object of known size, and ranges do not keep it inside. It saves asking for most footprints."""
    e = access.address.scev
    while e.kind in ("add", "addrec"):
        e = [part for part in e.operands if part.type.is_pointer][0]
    size = e.value and e.value.object_size
    if size == None:
        return False
    offset, width = (access.address.scev - e).range_at(access), (access.operands[0] if access.opcode == "store" else access).type.size
    return width == None or offset.smin < 0 or offset.smax + width > size

def past_object(l):
    """An access is certain to leave its array, if it runs at all."""
    found = []
    for access in [v for v in l.accesses if _may_leave(v)]:
        for loop in nest_of(l):
            touched = access.footprint(loop)
            size = touched.base.object_size if touched.exact else None
            if size == None:
                continue
            start, end = touched.start.constant, touched.end.constant
            if start != None and start < 0:
                found.append((access, "this %s reaches %s before the start of %s" % (access.opcode, fmt.count(-start, "byte"), name_of(touched.base))))
                break
            if end != None and end > size:
                found.append((access, "this %s reaches %s past the end of %s, which has %d" % (access.opcode, fmt.count(end - size, "byte"), name_of(touched.base), size)))
                break
    return found
