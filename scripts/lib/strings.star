"""Finds the C++ strings that a loop builds by s = s + x."""

load("lib/data.star", "data_of", "field_at", "is_inside", "is_same", "name_of_data", "outlasts")

def _is(call, name):
    return call.operation != None and call.operation.name == name

def _is_string(pointer, string):
    return pointer != None and pointer.type.is_pointer and is_same(field_at(pointer), field_at(string))

def _makes(temporary, assignment, calls):
    """The calls of the statement that assigns a temporary: since its life began, or else since an earlier statement's ended."""
    before = calls[:calls.index(assignment)]
    starts = [i for i, v in enumerate(before) if v.callee_name.startswith("llvm.lifetime.start") and temporary in v.arguments]
    ends = [
        i + 1
        for i, v in enumerate(before)
        if _is(v, "basic_string::~basic_string") or _is(v, "basic_string::operator=") and temporary not in v.operation.arguments
    ]
    return before[(starts or ends or [0])[-1]:]

def _is_sum(temporary, calls):
    """Whether a temporary is left to the library's own code, which does not cut it short."""
    others = [v for v in calls if temporary in v.arguments and not v.operation and not v.callee_name.startswith(("llvm.", "_ZNSt", "_ZSt"))]
    return not others and not [v for v in calls if _is(v, "basic_string::substr")]

def _is_started_afresh(string, l):
    """Whether l clears a string, which zeroes its length, or gives it other text."""
    whole = field_at(string)
    for v in l.instructions:
        if v.opcode == "store" and v.operands[0].opcode == "constant" and v.operands[0].scev.signed == 0:
            field = field_at(v.address)
            if field.root == whole.root and field.path[:-1] == whole.path[:-1] and field.path[-1] == whole.path[-1] + v.operands[0].type.bits // 8:
                return True
        elif ("_M_replaceE" in (v.callee_name or "") or "_M_assignE" in (v.callee_name or "")) and _is_string(v.arguments[0], string):
            return True
    return False

def _copies(call, string):
    """Whether a call is part of a + that copies a string. Only its second operand is copied if the first is a temporary."""
    first = 0 if _is(call, "std::operator+") else 1 if _is(call, "basic_string::append") else None
    return first != None and any([_is_string(v, string) for v in call.operation.arguments[first:]])

def _sum_behind(assignment, calls):
    """A call of the + that makes a string's new value from its old one, or None."""
    string, temporary = assignment.operation.arguments[:2]
    before = _makes(temporary, assignment, calls)
    sums = [v for v in before if _copies(v, string)]
    return sums[0] if sums and _is_sum(temporary, before) else None

def _name(string, plus):
    name = plus.operation.container if _is_string(plus.operation.arguments[0], string) else name_of_data(string)
    return name if name != "this" else None

def rebuilt_strings(l, calls):
    """For each such string, a call that is part of the +, and the string's name or None. `calls` are l's own, in order."""
    moves = [v for v in calls if _is(v, "basic_string::operator=") and len(v.operation.arguments) == 2 and None not in v.operation.arguments]
    found = []
    for string in set([v.operation.arguments[0] for v in moves]):
        if is_inside(string, l) and not string.scev.is_invariant(l) or not outlasts(data_of(string), l) or _is_started_afresh(string, l):
            continue
        sums = [_sum_behind(v, calls) for v in moves if _is_string(v.operation.arguments[0], string)]
        if None not in sums:
            found.append((sums[0], _name(string, sums[0])))
    return found
