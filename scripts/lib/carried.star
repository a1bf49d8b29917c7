"""What the phis of two nested loops carry round: counters, reductions of the whole nest, and results of the inner loop."""

load("lib/rewrite.star", "incoming", "is_affine", "is_inside")

# The operations whose operands may be taken in any order, once their flags are gone, each with its family.
_COMMUTING = {"add": "add", "sub": "add", "mul": "mul", "and": "and", "or": "or", "xor": "xor", "fadd": "fadd", "fmul": "fmul"}

# What is defined for any operands.
_TOTAL = _COMMUTING.keys() + ["shl", "lshr", "ashr", "fsub", "fdiv", "fneg"]

def is_counter(phi, outer):
    """Whether the phi steps evenly in its own loop, and starts alike in every iteration of the outer one."""
    return is_affine(phi.scev, phi.block.loop) and all([part.is_invariant(outer) for part in phi.scev.operands])

def reduction(phi, outer, inner):
    """The instructions that hold the running total of an outer phi, as in `for i: for j: sum += a[j][i]`; or None.

    The inner loop folds terms into it by one commuting operation, and nothing in the nest looks at it on the way.
    """
    total, pending = set([phi]), [phi]
    while pending:
        found = set([user for user in pending.pop().users if is_inside(user, outer) and user not in total])
        total.update(found)
        pending.extend(found)
    carriers = [v for v in total if v.block == inner.header and v.opcode == "phi"]
    families = set([_family(v, total, inner) for v in total if v.opcode != "phi"])
    if len(carriers) != 1 or len(families) != 1 or None in families:
        return None

    # It enters the inner loop by that one phi, and leaves either loop only as what would have gone round.
    rounds = {l: incoming(v, l.latches[0]) for l, v in [(outer, phi), (inner, carriers[0])]}
    for v in total:
        readers = [user for user in v.users if user.users or user.opcode != "phi"]
        leaves = any([v != rounds[l] and is_inside(v, l) and not is_inside(user, l) for l in rounds for user in readers])
        enters = not is_inside(v, inner) and any([is_inside(user, inner) and user not in carriers for user in readers])
        if leaves or enters or v.opcode == "phi" and v != phi and not all([operand in total for operand in v.operands]):
            return None
    return total if rounds[outer] in total and is_inside(rounds[inner], inner) else None

def _family(v, total, inner):
    held, words = [operand in total for operand in v.operands], v.text().split(" ")
    folds = held == [True, False] or held == [False, True] and v.opcode != "sub"
    exact = not v.opcode.startswith("f") or "fast" in words or "reassoc" in words
    return _COMMUTING.get(v.opcode) if folds and exact and is_inside(v, inner) else None

def result(phi, outer, inner):
    """Where the last value of an inner phi goes, as in `for i: { s = 0; for j: s += a[j][i]; out[i] = s / n; }`; or None.

    It is `value` after the inner loop, and nothing else comes of it than one `store`, to an address that is a counter.
    `path` is the instructions from the inner loop to that. It starts as `first`, which is `in_place` if loaded from there.
    """
    first, last, path = incoming(phi, inner.preheader), incoming(phi, inner.latches[0]), []
    users = [user for user in last.users if not is_inside(user, inner)] if is_inside(last, inner) else []
    while len(users) == 1 and users[0].block.loop == outer and users[0].block != outer.header:
        [v] = users
        if v.opcode == "store":
            address, value = v.address.scev, [step for step in path if step.opcode == "phi"][-1]
            moves = is_affine(address, outer) and v.address != path[-1]
            in_place = first.opcode == "load" and first.address.scev == address
            return struct(phi = phi, first = first, in_place = in_place, value = value, store = v, path = path) if moves and v.operands[0].type == phi.type else None
        if v.opcode not in _TOTAL and (v.opcode != "phi" or path and path[-1].opcode != "phi"):
            return None
        path.append(v)
        users = v.users
    return None
