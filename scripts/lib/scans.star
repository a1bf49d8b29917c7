"""Finds the calls and loops that go through the whole of some data to do one small thing, and says what kind of thing."""

load("lib/data.star", "behind", "data_of", "distance", "field_at", "is_inside", "is_same", "is_start_of", "sources_of")

SHORT = 64  # no more iterations than this are a constant
ELEMENT = 512  # bytes; a longer move is one of a block
MAX_CALLS = 2  # how many deep a scan is looked for
MAX_BLOCKS = 40  # a larger callee has more to do than scan

_READERS = ("strlen", "strcmp", "strncmp", "strcasecmp", "strncasecmp", "memcmp", "bcmp", "tolower", "toupper")
_OVERWRITERS = ("strcpy", "strncpy", "sprintf", "snprintf", "fgets", "llvm.memset", "llvm.memcpy")
_KINDS = {
    "strlen": "measures",
    "wcslen": "measures",
    "strrchr": "measures",
    "strcat": "appends",
    "strncat": "appends",
    "strchr": "searches",
    "strstr": "searches",
    "memchr": "searches",
    "std::find": "searches",
    "std::find_if": "searches",
    "std::count": "searches",
    "std::count_if": "searches",
    "slice::contains": "searches",
}
_SHIFTS = ("vector::erase", "vector::insert", "vector::emplace", "basic_string::erase", "basic_string::insert", "Vec::remove", "Vec::insert", "String::remove", "String::insert")

def _scan(kind, pointer, by, length = None, path = ()):
    """`by` is the loop or the routine's call that does it, `length` the value that says how far, and `counter` the field that holds that."""
    if pointer == None or not pointer.type.is_pointer:
        return []
    reads = [v for v in sources_of(length) if v.opcode == "load"] if length else []
    counter = field_at(reads[0].address) if reads else None
    return [struct(kind = kind, pointer = pointer, data = behind(pointer, path), by = by, length = length, counter = counter)]

def is_short(l):
    most = l.max_iterations.constant if l.max_iterations else None
    return any([limit != None and limit <= SHORT for limit in (l.constant_max, most)])

def exit_tests(l):
    """The values that decide whether l goes on, those before an && included."""
    branches = [b.terminator for b in l.blocks if [s for s in b.successors if not l.contains(s)]]
    joins = [v for branch in branches for v in branch.operands[:1] if v.opcode == "phi" and v.block != l.header]
    branches += [b.terminator for join in joins for b in join.targets]
    return set([v for branch in branches if branch.opcode in ("br", "switch") and branch.operands for v in sources_of(branch.operands[0])])

def resets(instructions, data):
    """Whether one of the instructions starts a string or a list afresh."""
    emptied = [v.address for v in instructions if v.opcode == "store" and v.operands[0].opcode == "constant"]
    written = [v.arguments[0] for v in instructions if (v.callee_name or "").startswith(_OVERWRITERS)]
    return any([is_start_of(address, data) for address in emptied + written])

def _is_front(position, container):
    if position == None or container == None:
        return False
    return position.scev.signed == 0 if position.type.is_integer else _is_read_from(position, container)

def _is_read_from(pointer, address):
    """Whether a pointer is what an address holds. A rotated loop reads that twice, and joins the two."""
    reads = pointer.operands if pointer.opcode == "phi" else [pointer]
    return all([v.opcode == "load" and v.address.scev == address.scev for v in reads])

def _of_operation(op, at):
    args = op.arguments + [None] * 3
    if op.name in _SHIFTS and _is_front(args[1], args[0]):
        return _scan("shifts", args[0], at, path = (0,))
    if type(at) == "value" and "memmove" in (at.callee_name or ""):
        to, source, length = at.arguments[:3]
        gap = distance(to, source)
        return _scan("shifts", to, at, length) if gap != None and gap.signed and abs(gap.signed) <= ELEMENT and length.scev.signed != 0 else []
    return _scan(_KINDS[op.name], args[0], at, args[2] if op.name == "memchr" else None) if op.name in _KINDS else []

def _only_reads(instructions):
    return not [v for v in instructions if v.has_side_effects and v != v.block.terminator and v.callee_name not in _READERS]

def _compares_elements(l, tests):
    """The loads of l that an exit tests for being equal to something, itself or through strcmp and the like."""
    compared = [w for v in tests if v.predicate in ("eq", "ne") and is_inside(v, l) for w in v.operands]
    compared += [w for v in compared if v.callee_name in _READERS for w in v.arguments]
    return [v for w in compared for v in sources_of(w) if is_inside(v, l) and v.opcode == "load"]

def _of_walk(l, head):
    exits = len([b for b in l.blocks if [s for s in b.successors if not l.contains(s)]])
    tests = exit_tests(l)
    if len([v for v in tests if v.opcode == "icmp"]) > 1 or exits > 1:
        return _scan("searches" if len([v for v in l.instructions if v.opcode == "load"]) > 1 else "indexes", head, l)
    counts = [v for v in l.header.instructions if v.opcode == "phi" and v.type.is_integer]
    return _scan("measures" if l.ivs and len(counts) == 1 else "ends", head, l) if len(counts) == len(l.ivs) else []

def of_loop(l):
    """The scans that a whole loop is."""
    if l.operation:
        return _of_operation(l.operation, l)
    if l.children or not _only_reads(l.instructions):
        return []
    if l.list_head:
        return _of_walk(l, l.list_head)
    if l.backedges and l.backedges.kind in ("strlen", "trunc"):
        string = l.backedges if l.backedges.kind == "strlen" else l.backedges.operands[0]
        return _scan("measures", string.address.value, l) if string.kind == "strlen" else []
    tests = exit_tests(l)
    for element in _compares_elements(l, tests):
        address = element.address.scev
        if address.kind == "addrec" and address.loop == l:
            limits = [w for v in tests if v.opcode == "icmp" for w in v.operands if w.type.is_integer and w.scev.is_invariant(l)]
            counted = [v for v in tests if v.opcode == "icmp" and [w for w in v.operands if w.scev.kind == "addrec"]]
            limits = [w for w in limits if [v for v in counted if w in v.operands]] + [w for v in counted for w in v.operands if w.opcode == "load"]
            return _scan("searches", element.address, l, limits[0]) if limits and not _moves_with(address, l.parent) else []
    return []

def _moves_with(address, outer):
    """Whether a search starts somewhere else in each iteration of the loop around it, as one for a substring does."""
    return outer != None and not address.start.is_invariant(outer) and address.start.kind != "load" and not address.start.value

def links_after(walk, instructions):
    """Whether one of the instructions hangs a node on the one at which a walk has stopped."""
    nodes = [v for v in walk.header.instructions if v.opcode == "phi" and v.type.is_pointer]
    stores = [v for v in instructions if v.opcode == "store" and v.operands[0].type.is_pointer and v.operands[0].opcode != "constant"]
    return any([node in sources_of(v.address) for v in stores for node in nodes])

def as_passed(data, call):
    """A callee's data as its caller knows it."""
    passed = [argument for param, argument in zip(call.callee.params, call.arguments) if param == data.root]
    return behind(passed[0], data.path) if passed else data

def _in_callee(call, depth):
    f, found = call.callee, []
    inner = [scan for l in f.loops if l.depth == 1 for scan in of_loop(l)]
    inner += [scan for b in f.blocks if b.loop == None for v in b.instructions if v.callee_name for scan in of_call(v, depth + 1)]
    passed = {param: argument for param, argument in zip(f.params, call.arguments)}
    for scan in inner:
        kind, data, own = scan.kind, scan.data, type(scan.by) == "loop" and scan.by.function == f
        if kind == "ends" and own and links_after(scan.by, f.instructions) or kind == "searches" and own and _adds_to(f, scan):
            kind = "appends"
        elif kind in ("appends", "measures") and resets(f.instructions, data) or kind == "measures" and not _only_reads(f.instructions):
            continue
        lengths = [passed[v] for v in sources_of(scan.length) if v in passed] if scan.length and not scan.counter else []
        if data.root in passed or data.root.opcode == "global":
            found.append(struct(
                kind = kind,
                pointer = passed.get(data.root, data.root),
                data = as_passed(data, call),
                by = scan.by,
                length = lengths[0] if lengths else None,
                counter = as_passed(scan.counter, call) if scan.counter else None,
            ))
    return found

def _counts_up(store):
    """Whether a store adds a constant to what was there."""
    value = store.operands[0]
    if value.opcode != "add" or value.operands[0].opcode != "load" or value.operands[1].opcode != "constant":
        return False
    return value.operands[0].address.scev == store.address.scev and not str(value.operands[1]).startswith("-")

def lengthens(store, field, search):
    """Whether a store to a field makes longer what is searched: it raises the counter, or puts a new node in front of the list."""
    if search.counter:
        return is_same(field, search.counter) and _counts_up(store)
    return is_same(field, search.data) and "alloc" in (store.operands[0].callee_name or "")

def _adds_to(f, search):
    if search.by.list_head and links_after(search.by, f.instructions):
        return True
    return any([v.opcode == "store" and lengthens(v, field_at(v.address), search) for v in f.instructions])

def of_call(call, depth = 0):
    """The scans that a call makes, itself or in a small callee."""
    if call.callee_name.startswith("llvm.") and not call.callee_name.startswith("llvm.memmove"):
        return []
    if call.operation:
        return _of_operation(call.operation, call)
    if call.callee and depth < MAX_CALLS and len(call.callee.blocks) <= MAX_BLOCKS and not call.callee.is_system:
        return _in_callee(call, depth)
    return []
