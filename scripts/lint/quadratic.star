"""The rule quadratic."""

load("lib/data.star", "data_of", "field_at", "is_inside", "is_regrown", "is_same", "is_same_root", "name_of_data", "outlasts", "sources_of")
load("lib/nests.star", "location_of")
load("lib/scans.star", "as_passed", "exit_tests", "is_short", "lengthens", "links_after", "of_call", "of_loop", "resets")
load("lib/strings.star", "rebuilt_strings")

SMALL_BUFFER = 256  # bytes

_DOES = {
    "measures": "goes through all of %s",
    "appends": "goes through all of %s to add to it",
    "ends": "goes through all of %s to add to it",
    "searches": "searches %s from its start",
    "indexes": "walks %s from its start",
    "shifts": "moves the rest of %s by one place",
}

def _accesses(l, data):
    return [v for v in l.instructions if v.address and is_same(data_of(v.address), data)]

def _goes_over(l, scan):
    """Whether l itself steps through the data."""
    if l.list_head:
        return is_same(data_of(l.list_head), scan.data)
    return any([v.address.scev.kind == "addrec" and v.address.scev.loop == l or v.block.loop == l and _is_indexed_by(l, v) for v in _accesses(l, scan.data)])

def _is_indexed_by(l, access):
    return any([v in l.ivs for v in sources_of(access.address)])

def _is_counted_by(l, length):
    """Whether a length is made of what l carries from one iteration to the next, and not read from each piece."""
    sources = [v for v in sources_of(length) if is_inside(v, l)]
    reads = [v for v in sources if v.opcode == "load"]
    if [v for v in reads if not outlasts(data_of(v.address), l) or not data_of(v).path or is_inside(data_of(v).root, l)]:
        return False
    return any([v.block == l.header and v.opcode == "phi" or v.callee_name == "strlen" for v in sources] + [l.writers(v) for v in reads])

def _adds(call, scan):
    """Whether a call makes longer what is searched."""
    if call.operation:
        first = (call.operation.arguments + [None])[0]
        return "push" in call.operation.name and first != None and is_same_root(data_of(first), scan.data)
    stores = [v for v in call.callee.instructions if v.opcode == "store"] if call.callee else []
    return any([lengthens(v, as_passed(field_at(v.address), call), scan) for v in stores])

def _grows(l, scan):
    """Whether l adds to the data that is searched."""
    stores = [v for v in l.accesses if v.opcode == "store"]
    if is_regrown(scan.data, l) or [v for v in stores if lengthens(v, field_at(v.address), scan)]:
        return True
    if scan.length and not scan.counter and _is_counted_by(l, scan.length):
        return any([is_same(data_of(v.address), scan.data) for v in stores])
    return any([_adds(v, scan) for v in _calls(l)])

def _writes_at(call, scan):
    """Whether a string's length gives the place to write to, as in sprintf(s + strlen(s), ...)."""
    ends = [v for v in call.users if v.opcode == "getelementptr" and is_same(data_of(v), scan.data)]
    return any([w.opcode == "store" and w.address == end or w.arguments[:1] == [end] for end in ends for w in end.users])

def _is_repeated(l, at, scan):
    """Whether the scan gets longer with the number of l's iterations."""
    size = scan.data.root.object_size if not scan.data.path else None
    if not outlasts(scan.data, l) or size != None and size <= SMALL_BUFFER:
        return False
    if scan.kind == "shifts":
        return scan.length == None or _is_counted_by(l, scan.length)
    if scan.kind == "appends":
        return _is_steady(l, scan) and not resets(l.instructions, scan.data)
    if scan.kind == "ends":
        return _is_steady(l, scan) and at == scan.by and links_after(at, l.instructions)
    if scan.kind == "measures":
        if resets(l.instructions, scan.data) or type(at) != "value":
            return False
        steps_along = scan.pointer in l.ivs or scan.pointer.function == l.function and scan.pointer.scev.loop == l and scan.pointer.scev.kind == "addrec"
        if steps_along:
            return scan.pointer.scev.step.signed == 1
        return _is_steady(l, scan) and (l.ivs and at in exit_tests(l) or _goes_over(l, scan) or _writes_at(at, scan))
    if scan.kind == "indexes":
        return _is_steady(l, scan) and any([v in l.ivs for v in (at.arguments if type(at) == "value" else exit_tests(at))])
    return (type(at) == "loop" and not at.list_head and not at.operation or _is_steady(l, scan)) and (_grows(l, scan) or _goes_over(l, scan) and _is_whole(l, scan))

def _is_steady(l, scan):
    """Whether the scan starts at the same place each time, and not where the last has stopped."""
    v = scan.pointer
    if not is_inside(v, l) or v.scev.is_invariant(l) or is_regrown(scan.data, l):
        return True
    moves = [w for w in l.accesses if w.opcode == "store" and w.operands[0].opcode == "getelementptr" and is_same(field_at(w.address), scan.data)]
    return v.opcode == "load" and not moves

def _is_whole(l, scan):
    """Whether a search reaches as far as l does, or has."""
    return scan.length == None or bool([v for v in sources_of(scan.length) if v in exit_tests(l)])

def _calls(l):
    return [v for b in l.blocks if b.loop == l for v in b.instructions if v.callee_name]

def _named(l):
    return "the loop at " + location_of(l) if l.location else "the loop %" + l.header.name

def _message(l, at, scan):
    operation = scan.by.operation
    who = operation.name if operation else _named(scan.by)
    if scan.by.function != l.function:
        who += " in " + scan.by.function.short_name
    is_inlined = operation and "::" in operation.name and scan.by.function == l.function
    name = (operation.container if is_inlined else name_of_data(scan.pointer)) or "the same data"
    return "%s %s in each iteration of %s" % (who, _DOES[scan.kind] % name, _named(l))

def quadratic(l):
    """Each iteration goes through data that grows with the loop, as strlen in a test does, so the time is quadratic."""
    if l.is_system or l.operation:
        return []
    calls = _calls(l)
    scans = [(call, scan) for call in calls for scan in of_call(call)] + [(inner, scan) for inner in l.children for scan in of_loop(inner)]
    copies = [
        (plus, "operator+ copies all of %s to add to it in each iteration of %s" % (name or "a string", _named(l)))
        for plus, name in rebuilt_strings(l, calls)
        if not is_short(l)
    ]
    return copies + [
        (at.header.terminator if type(at) == "loop" and at.is_system else at, _message(l, at, scan))
        for at, scan in scans
        if _is_repeated(l, at, scan) and not is_short(l) and not (type(scan.by) == "loop" and not scan.by.operation and is_short(scan.by))
    ]
