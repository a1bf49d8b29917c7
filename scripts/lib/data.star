"""Tells which data a pointer belongs to, well enough for advice. For a proof there is may_alias."""

MAX_STEPS = 40  # values that one question looks at

_FINDERS = ("strchr", "strrchr", "strstr", "strpbrk", "memchr")  # they return a pointer into their first argument
_ALLOCATORS = ("malloc", "realloc", "_Znwm", "_Znam")

def distance(to, origin):
    """The bytes from one pointer to another as an expression, or None unless they share a base."""
    return catch(lambda: to.scev - origin.scev).value

def _field(address):
    """An address as a pointer and a constant offset from it."""
    base = address
    while base.opcode == "bitcast" or base.opcode == "getelementptr" and all([v.opcode == "constant" for v in base.operands[1:]]):
        base = base.operands[0]
    offset = distance(address, base) if base != address else None
    return base, offset.signed if offset != None else 0

def _behind(pointer):
    """The data that a pointer in memory leads to: the same as long as the fields on the way are."""
    path, root = (), pointer
    while root.opcode == "load":
        root, offset = _field(root.address)
        path = (offset,) + path
    return struct(root = root, path = path)

def data_of(pointer):
    """The array, string or list that a pointer is in, as the `root` value and the `path` of fields that lead to it."""
    found, pending, seen = [], [pointer], set()
    while pending and len(seen) < MAX_STEPS:
        v = pending.pop()
        if v in seen or v.opcode == "constant" and v != pointer:
            continue
        seen.add(v)
        if v.opcode in ("getelementptr", "bitcast") or v.callee_name in _FINDERS:
            pending.append(v.operands[0])
        elif v.opcode in ("phi", "select"):
            pending += v.operands[1:] if v.opcode == "select" else v.operands
        elif v.callee_name not in _ALLOCATORS or not [w for w in seen if w.opcode == "phi"]:  # a buffer that grows stays the same
            found += [data for data in [_behind(v)] if data not in found]
    if len(found) == 1 and not pending:
        return found[0]
    return struct(root = ([v for v in seen if v.opcode == "phi"] or [pointer])[0], path = ())

def behind(pointer, path):
    """The data that some fields lead to, from the very struct that a pointer points to."""
    if not path:
        return data_of(pointer)
    base, offset = _field(pointer)
    outer = _behind(base)
    return struct(root = outer.root, path = outer.path + ((offset or 0) + (path[0] or 0),) + path[1:])

def field_at(address):
    """The field that an address is of, as data."""
    return behind(address, (0,))

def is_start_of(address, data):
    base, offset = _field(address)
    return offset == 0 and base.opcode != "getelementptr" and is_same(data_of(base), data)

def name_of_data(pointer):
    """What the source calls the array that a pointer is in, or None."""
    while pointer.opcode == "getelementptr" and not pointer.source_name:
        pointer = pointer.operands[0]
    name = (pointer.source_text or "").removeprefix("&")
    return name if name and not name.startswith("__") else None

def is_same_root(a, b):
    """Whether two are parts of one thing. A global has a value of its own in each function."""
    return a.root == b.root or a.root.opcode == "global" and b.root.opcode == "global" and a.root.name == b.root.name

def is_same(a, b):
    return is_same_root(a, b) and a.path == b.path

def is_inside(v, l):
    return v.block != None and v.function == l.function and l.contains(v.block)

def is_regrown(data, l):
    """Whether it is a buffer that l keeps in a variable and allocates anew as it fills."""
    return data.root.opcode == "phi" and data.root.block == l.header and any([v.callee_name in _ALLOCATORS for v in sources_of(data.root)])

def _begins_life(v, variable):
    """Whether an instruction marks the life of a local variable, or is part of its constructor."""
    owner, _, method = v.operation.name.partition("::") if v.operation else (None, "", "")
    return owner == method and variable in v.operation.arguments[:1] or (v.callee_name or "").startswith("llvm.lifetime")

def outlasts(data, l):
    """Whether every iteration of l finds the same data there."""
    if data.root.opcode == "alloca":
        users = data.root.users + [w for v in data.root.users if v.opcode == "getelementptr" for w in v.users]
        return not [v for v in users if is_inside(v, l) and _begins_life(v, data.root)]
    return not is_inside(data.root, l) or is_regrown(data, l)

def sources_of(v):
    """v and the values that it is computed from, as far as loads, calls and parameters."""
    seen, pending = set(), [v]
    while pending and len(seen) < MAX_STEPS:
        v = pending.pop(0)
        if v not in seen and v.opcode != "constant":
            seen.add(v)
            pending += v.operands if v.opcode not in ("load", "call", "invoke") else []
    return seen
