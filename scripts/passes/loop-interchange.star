"""Swap the two innermost loops of a nest, so that the inner one walks memory in shorter strides."""

load("lib/rewrite.star", "change", "hint", "instructions", "is_rotated", "phis", "pragma_refusal", "refuse", "rewrite_loops")

MAX_ACCESSES = 32  # each is compared with all the others

def transform(f, always = False, line_size = 64, hoist = None):
    """Swaps where that brings fewer bytes of cache lines into each iteration; with `always`, wherever it is legal."""

    def decide(outer):
        if len(outer.children) != 1 or outer.children[0].children:
            return refuse("not-a-nest", "it does not hold exactly one innermost loop")
        [inner] = outer.children
        refusal = pragma_refusal(outer, "interchange") or pragma_refusal(inner, "interchange") or shape_refusal(outer, inner)
        if refusal:
            return refusal
        before, after = [sum([traffic(v, l, line_size) for v in inner.accesses]) for l in (inner, outer)]
        if after >= before and not always and not hint(outer, "interchange.enable"):
            return refuse("no-gain", "the inner loop has the shorter strides already")
        count = inner_count(outer, inner)
        if not count:
            return refuse("not-rectangular", "the inner loop is not run alike in every iteration of the outer")
        counters = [(phi, [flag for flag in phi.scev.no_wrap if flag != "nw" and phi.type.is_integer]) for phi in phis(inner.header)]
        values = [count] + [e for phi, _ in counters for e in phi.scev.operands]
        apply = lambda editor, count, *operands: swap(editor, outer, inner, count, zip(counters, operands[::2], operands[1::2]))
        message = "swapped it with its inner loop: an iteration moves by %d bytes, not %d" % (after, before)
        return dependence_refusal(outer) or change("interchanged", message, apply, values)

    rewrite_loops(f, decide, hoist = hoist)

def shape_refusal(outer, inner):
    """All that the outer loop does by itself will be repeated, and the inner loop may carry nothing but counters."""
    if not all([l.preheader and is_rotated(l) and l.strict_backedges for l in (outer, inner)]) or not outer.always_ends:
        return refuse("no-count", "both loops need a strict count, and their only test at the end")
    if len(inner.accesses) + len(outer.accesses) > MAX_ACCESSES:
        return refuse("too-large", "it has too many accesses to compare")
    for v in instructions(outer.blocks):
        own = v.block.loop == outer
        if v.effects != {"load": ["reads"], "store": None if own else ["writes"]}.get(v.opcode, []) or v.opcode == "alloca" or own and v.opcode == "freeze":
            return refuse("has-effect", "this cannot be reordered or repeated: " + v.text())
        if not own and any([not inner.contains(user.block) and user.users for user in v.users]):
            return refuse("value-used", "%s is used after the inner loop" % v)
    for phi in phis(outer.header) + phis(inner.header):
        e = phi.scev
        if not e or e.loop != phi.block.loop or len(e.operands) != 2 or not all([part.is_invariant(outer) for part in e.operands]):
            return refuse("carries-value", "%s is not a counter of one loop alone" % phi)
    return None

def traffic(access, l, line_size):
    """The bytes of cache lines that an access moves through in one iteration of l."""
    e = access.address.scev
    while e.loop and e.loop != l:
        e = e.start
    step = e.step.signed if e.loop else 0 if e.is_invariant(l) else None
    return line_size if step == None else min(abs(step), line_size)

def inner_count(outer, inner):
    """The backedges that the new outer loop takes. Where an invariant guard skips the inner loop, one round is enough."""
    count = inner.strict_backedges
    guards = [b.terminator for b in outer.blocks if b.loop == outer and len(b.successors) > 1 and b not in outer.latches]
    if not guards:
        return count if count.is_invariant(outer) else None
    enters = [to.dominates(inner.header) for to in guards[0].targets]
    if len(guards) > 1 or guards[0].opcode != "br" or enters[0] == enters[1] or inner.header.dominates(outer.latches[0]):
        return None
    test = guards[0].operands[0].scev
    count = scev.select(test if enters[0] else ~test, count, 0)
    return count if count.is_invariant(outer) and test.is_invariant(outer) else None

def dependence_refusal(outer):
    """Swapping reverses two iterations exactly when one is ahead in the outer loop and behind in the inner.

    A load of the outer loop's own will be repeated at other times, so nothing in the nest may write what it reads.
    """
    for c in outer.conflicts:
        if c.direction == "<>" or len(c.direction) < 2:
            return refuse("dependence", "`%s` and `%s` might change places" % (c.source.text(), c.sink.text()))
    return None

def swap(editor, outer, inner, count, counters):
    """The inner loop stops going round, and its counters step in a new loop around the outer one."""
    f, entry = outer.function, outer.preheader.terminator
    top = editor.split_edge(outer.preheader, outer.header, "swapped")
    bottom = editor.split_edge(outer.latches[0], outer.exit_blocks[0], "swapped.latch")
    end, left = bottom.terminator, editor.variable(count, entry, "swapped.left")
    for (phi, flags), start, step in counters:
        counter = editor.variable(start, entry, phi.name)
        opcode = "getelementptr" if phi.type.is_pointer else "add"
        editor.assign(counter, f.insert(opcode, [counter, step], end, flags = flags, name = "swapped.next"), end)
        phi.replace_uses(counter)
        phi.erase()
    more = f.insert("icmp", [left, 0], end, predicate = "ne", name = "swapped.more")
    editor.assign(left, f.insert("sub", [left, 1], end, name = "swapped.left.next"), end)
    editor.branch(bottom, more, top, outer.exit_blocks[0])
    editor.mark_loop(bottom, {"llvm.loop.parallel_accesses": None, "llvm.loop.interchange.enable": None}, like = inner)
    outer.set_metadata({"llvm.loop.interchange.enable": None})
    editor.jump(inner.latches[0], inner.exit_blocks[0])
