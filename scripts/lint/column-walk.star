"""The rule column-walk."""

load("lib/nests.star", "element")

CACHE_LINE = 64  # bytes; a shorter stride still uses every line that it loads
SMALL_COLUMN = 16  # a column of no more rows stays in the cache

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
