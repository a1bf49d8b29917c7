"""Turn the stores that fill or copy a block of memory into memset and memcpy."""

load("lib/rewrite.star", "change", "is_affine", "is_inside", "is_rotated", "pragma_refusal", "refuse", "rewrite_loops")

MAX_ACCESSES = 64  # each candidate is compared with all the others

def transform(f, memset = True, memcpy = True, hoist = None):
    """The loop keeps whatever else it does; loop-deletion removes it if that is nothing."""
    allowed = [
        name
        for name, wanted in [("memset", memset), ("memcpy", memcpy)]
        if wanted and f.name != name and not f.has_attribute("no-builtins") and not f.has_attribute("no-builtin-" + name)
    ]

    def decide(l):
        idioms = [match(l, v) for v in l.accesses if v.opcode == "store"]
        idioms = [idiom for idiom in idioms if idiom and idiom.name in allowed]
        if not idioms:
            return refuse("no-idiom", "no store fills or copies adjacent elements in every iteration")
        refusal = pragma_refusal(l, "idiom") or obstacle(l)
        if refusal:
            return refusal
        idioms = [idiom for idiom in idioms if stands_alone(l, idiom)]
        if not idioms:
            return refuse("may-overlap", "another access may touch the same memory")

        def apply(editor, *values):
            values = list(values)
            for idiom in idioms:
                replace(l, idiom, [values.pop(0) for _ in range(len(idiom.accesses) + 1)])

        message = "replaced a store by " + ", and one by ".join([idiom.name for idiom in idioms])
        return change(idioms[0].name, message, apply, [e for idiom in idioms for e in region(l, idiom)])

    rewrite_loops(f, decide, hoist = hoist)

def obstacle(l):
    """All the stores will happen at once, so nothing may see them early or keep a later one from happening."""
    if l.children or not is_rotated(l) or len(l.accesses) > MAX_ACCESSES:
        return refuse("not-simple", "it is not a small innermost loop with its only test at the end")
    if not l.strict_backedges or not l.always_ends:
        return refuse("no-count", "it has no strict count")
    for v in l.instructions:
        if v.effects != {"load": ["reads"], "store": ["writes"]}.get(v.opcode, []):
            return refuse("has-effect", "this may see the memory, or not return: " + v.text())
    return None

def match(l, store):
    stored = store.operands[0]
    if not store.block.dominates(l.latches[0]) or not is_dense(l, store, stored.type):
        return None
    if stored.opcode == "load" and stored.block.loop == l and is_dense(l, stored, stored.type) and stored.stride == store.stride:
        return struct(name = "memcpy", accesses = [store, stored], byte = None)
    byte = repeated_byte(l, stored)
    return struct(name = "memset", accesses = [store], byte = byte) if byte else None

def is_dense(l, access, type):
    """Whether the access moves by its own size, and all its bits count."""
    address = access.address.scev
    return is_affine(address, l) and type.size and type.bits == 8 * type.size and address.step.signed in (type.size, -type.size) and \
           "addrspace" not in str(type) + str(access.address.type)

def repeated_byte(l, v):
    """The i8 of which v is a run, if it has one before the loop."""
    if v.type.is_integer and v.type.bits == 8 and not is_inside(v, l):
        return v
    if v.opcode != "constant" or v.type.size > 32:
        return None
    n = 0 if str(v) in ("null", "0.000000e+00") else v.scev.unsigned if v.type.is_integer else None
    return l.function.constant(n % 256, "i8") if n != None and n == n % 256 * ((1 << v.type.bits) // 255) else None

def stands_alone(l, idiom):
    """Nothing else may touch what is stored, and nothing may write what is copied."""
    return all([
        own.dependence(other, l).never
        for own in idiom.accesses
        for other in l.accesses
        if other != own and "store" in (own.opcode, other.opcode)
    ])

def region(l, idiom):
    """The lowest address of each access, and the length. That cannot wrap, since every byte of it is accessed."""
    step, count = idiom.accesses[0].address.scev.step, l.strict_backedges
    count = scev.zext(count, step.type.bits) if count.type.bits <= step.type.bits else scev.trunc(count, step.type.bits)
    return [v.address.scev.start + min(step.signed, 0) * count for v in idiom.accesses] + [(count + 1) * abs(step.signed)]

def replace(l, idiom, values):
    f = l.function
    arguments = values[:-1] + ([idiom.byte] if idiom.byte else []) + [values[-1], f.constant(0, "i1")]
    f.call("llvm." + idiom.name, arguments, l.preheader.terminator, align = [v.alignment for v in idiom.accesses])
    for v in idiom.accesses:
        if not v.users:
            v.erase()
