"""The rule column-walk."""

load("lib/data.star", "data_of", "distance", "outlasts")
load("lib/nests.star", "element", "nest_of")

CACHE_LINE = 64  # bytes; a shorter stride still uses every line that it loads
SMALL_COLUMN = 16  # a column of no more rows stays in the cache, and so many elements make one pixel
LARGE = 1000  # what a width is taken to be

def _is_small(l):
    return l.constant_max != None and l.constant_max <= SMALL_COLUMN

def _pace(stride, other, shape):
    """Whether a stride stays put, moves to the next element or pixel, or jumps to another row."""
    if stride == None:
        return None
    if stride.constant != None:
        size = abs(stride.constant)
        return "stays" if size == 0 else "jumps" if size >= CACHE_LINE else "next" if size <= SMALL_COLUMN * shape.element else None
    is_pixel = other != None and shape.subscripts[-1].constant != None and set(stride.values) < set(other.values)  # as in p[(y*w + x)*channels]
    return "next" if is_pixel else "jumps" if shape.extents else None

def _pace_of(size):
    return None if size == None else "stays" if size == 0 else "jumps" if abs(size) >= CACHE_LINE else "next"

def _walk(access, l):
    """What an access belongs to, its paces in the loop around l and in l, and its step in l for people."""
    shape = access.shape
    outer, inner = shape.strides[l.depth - 2:l.depth]
    data = data_of(shape.base)
    if outer != None and inner != None:
        return data, _pace(outer, inner, shape), _pace(inner, outer, shape), "%s bytes a step" % inner
    if outlasts(data, l.parent):
        paces = [_pace_of(_supposed_stride(access, loop, l.parent)) for loop in (l.parent, l)]
    elif shape.base.opcode == "load":
        data, paces = data_of(shape.base.address), [_pace_among_rows(access, loop) for loop in (l.parent, l)]
    else:
        paces = [_pace(outer, inner, shape), _pace(inner, outer, shape)]
    return data, paces[0], paces[1], "to another row at each step"

def _supposed_stride(access, l, nest):
    """The stride if the fields that the address reads stay large. For all that the compiler knows, storing a char may change them."""
    offset = access.shape.offset
    if [v for v in offset.values if not outlasts(data_of(v), nest)]:
        return None
    at = {x: LARGE for x in offset.values} | {loop: 1 for loop in nest_of(access.block.loop)}
    before, after = offset.eval(at), offset.eval(at | {l: 2})
    return None if before == None or after == None else after - before

def _pace_among_rows(access, l):
    """In an array of pointers to rows, a loop that moves along that array jumps, and any other may move along the row."""
    row = access.shape.base
    table = row.address.operands[0] if row.address.opcode == "getelementptr" else row.address
    across, along = _step(distance(row.address, table), l), _step(distance(access.address, row), l)
    return None if across == None or along == None or not outlasts(data_of(table), l) else "jumps" if across else _pace_of(along)

def _step(e, l):
    """The constant that an expression gains in each iteration of l, or None."""
    if e == None:
        return None
    while e.kind == "addrec" and e.loop != l and l.contains(e.loop.header):
        e = e.start
    return e.step.signed if e.kind == "addrec" and e.loop == l else 0 if e.is_invariant(l) else None

def _described(access):
    return access.source_text if access.shape.strides[-1] == None and access.source_text else element(access)

def column_walk(l):
    """The innermost loop walks down columns, and exchanging it with the loop around it would walk along rows."""
    if not l.parent or _is_small(l) or [inner for inner in l.children if inner.children or not _is_small(inner)]:
        return []
    accesses = l.accesses + [v for inner in l.children for v in inner.accesses]
    if not l.children and not [v for v in accesses if v.stride == None or v.stride.signed == None or abs(v.stride.signed) >= CACHE_LINE]:
        return []
    helped, hurt = {}, set()
    for access in [v for v in accesses if v.shape]:
        data, outer, inner, step = _walk(access, l)
        if inner == "jumps" and outer == "next":
            helped.setdefault((data.root, data.path), (access, step))
        elif inner != "jumps" and outer == "jumps":
            hurt.add((data.root, data.path))
    if len(helped) <= len(hurt):  # as in a transposition, where one side has to jump
        return []
    return [
        (access, "%s walks down a column, %s, while the loop around it moves by one element" % (_described(access), step))
        for access, step in helped.values()
    ]
