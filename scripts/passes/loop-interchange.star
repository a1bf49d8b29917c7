"""Swap the two innermost loops of a nest, so that the inner one walks memory in shorter strides."""

load("lib/carried.star", "is_counter", "reduction", "result")
load("lib/rewrite.star", "change", "hint", "incoming", "is_inside", "is_rotated", "phis", "pragma_refusal", "refuse", "rewrite_loops")

MAX_ACCESSES = 32  # each is compared with all the others

def transform(f, always = False, line_size = 64, hoist = None):
    """Swaps where that saves over a quarter of the bytes of cache lines in an iteration; with `always`, wherever it is legal."""

    def decide(outer):
        if len(outer.children) != 1 or outer.children[0].children:
            return refuse("not-a-nest", "it does not hold exactly one innermost loop")
        [inner] = outer.children
        refusal = pragma_refusal(outer, "interchange") or pragma_refusal(inner, "interchange")
        if refusal or not all([l.preheader and is_rotated(l) and l.strict_backedges for l in (outer, inner)]) or not outer.always_ends:
            return refusal or refuse("no-count", "both loops need a strict count, and their only test at the end")
        nest = describe(outer, inner)
        refusal = shape_refusal(nest)
        if refusal:
            return refusal
        before = sum([traffic(v, inner, line_size) for v in inner.accesses])
        after = sum([traffic(v, outer, line_size) for v in inner.accesses + outer.accesses])
        if 4 * after >= 3 * before and not always and not hint(outer, "interchange.enable"):
            return refuse("no-gain", "its own strides are not much shorter than those of the inner loop")
        count = inner_count(outer, inner)
        if not count:
            return refuse("not-rectangular", "the inner loop is not run alike in every iteration of the outer")
        stepped = nest.counters + [r.store.address for r in nest.results if not r.in_place]
        values = [count] + [e for v in stepped for e in [(v.scev.start, v.type), v.scev.step]]
        flags = [[flag for flag in v.scev.no_wrap if flag != "nw" and v.type.is_integer] for v in stepped]
        apply = lambda editor, count, *parts: swap(editor, nest, count, dict(zip(stepped, zip(parts[::2], parts[1::2], flags))))
        message = "swapped it with its inner loop: an iteration moves by %d bytes, not %d" % (after, before)
        return dependence_refusal(nest) or change("interchanged", message, apply, values)

    rewrite_loops(f, decide, hoist = hoist)

def describe(outer, inner):
    """Sorts the phis of both headers; `stray` lists those of no known kind."""
    totals = {phi: reduction(phi, outer, inner) for phi in phis(outer.header) if not is_counter(phi, outer)}
    summing = set([v for total in totals.values() for v in total or []])
    counters = [phi for phi in phis(inner.header) if is_counter(phi, outer) and phi not in summing]
    results = {phi: result(phi, outer, inner) for phi in phis(inner.header) if phi not in counters and phi not in summing}
    stray = [phi for phi, kind in totals.items() + results.items() if not kind]
    return struct(outer = outer, inner = inner, counters = counters, totals = totals, summing = summing, results = results.values(), stray = stray)

def shape_refusal(nest):
    """All that the outer loop does by itself will be repeated, and only totals and results may leave the inner loop."""
    if len(nest.inner.accesses) + len(nest.outer.accesses) > MAX_ACCESSES:
        return refuse("too-large", "it has too many accesses to compare")
    stores = [r.store for r in nest.results if r]
    if nest.stray or len(set(stores)) < len(stores):
        return refuse("carries-value", "%s is no counter, total or stored result" % (nest.stray or phis(nest.inner.header))[0])
    handed = nest.summing.union([r.path[0] for r in nest.results])
    for v in nest.outer.instructions:
        own = v.block.loop == nest.outer
        allowed = {"load": ["reads"], "store": None if own and v not in stores else ["writes"]}.get(v.opcode, [])
        if v.effects != allowed or v.opcode == "alloca" or own and v.opcode == "freeze":
            return refuse("has-effect", "this cannot be reordered or repeated: " + v.text())
        if not own and any([not is_inside(user, nest.inner) and user.users and user not in handed for user in v.users]):
            return refuse("value-used", "%s is used after the inner loop" % v)
    return None

def traffic(access, l, line_size):
    """The bytes of cache lines that an access moves through in one iteration of l."""
    e = access.address.scev
    while e.kind == "addrec" and e.loop != l:
        e = e.start
    step = e.step.signed if e.kind == "addrec" else 0 if e.is_invariant(l) else None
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

def dependence_refusal(nest):
    """Swapping reverses two iterations exactly when one is ahead in the outer loop and behind in the inner.

    The outer loop's own accesses will be repeated at other times, so no store may meet them. But a result's place belongs
    to one outer iteration, which may read it for the value to start from.
    """
    outer = nest.outer
    clashes = [(c.source, c.sink) for c in outer.conflicts if c.direction == "<>"]
    shared = [(r.store, r.store) for r in nest.results]
    for r in nest.results:
        if r.in_place and all([user == r.phi or user.opcode == "phi" and user in r.path for user in r.first.users]):
            shared += [(r.first, r.store), (r.store, r.first)]
    for own in outer.accesses:
        for other in [v for v in outer.accesses + nest.inner.accesses if "store" in (v.opcode, own.opcode)]:
            meeting = own.dependence(other, outer)
            if not meeting.never and ((own, other) not in shared or meeting.directions != ["="]):
                clashes.append((own, other))
    return refuse("dependence", "`%s` and `%s` might change places" % tuple([v.text() for v in clashes[0]])) if clashes else None

def swap(editor, nest, count, steps):
    """The inner loop stops going round, and its counters step in a new loop around the outer one."""
    outer, inner = nest.outer, nest.inner
    f, entry = outer.function, outer.preheader.terminator
    top = editor.split_edge(outer.preheader, outer.header, "swapped")
    bottom = editor.split_edge(outer.latches[0], outer.exit_blocks[0], "swapped.latch")
    end, left = bottom.terminator, editor.variable(count, entry, "swapped.left")

    def counter(v, first, last):
        start, step, flags = steps[v]
        variable = editor.variable(start, first, "swapped.counter")
        next = f.insert("getelementptr" if v.type.is_pointer else "add", [variable, step], last, flags = flags, name = "swapped.next")
        editor.assign(variable, next, last)
        return variable

    for phi in nest.counters:
        phi.replace_uses(counter(phi, entry, end))
        phi.erase()
    for phi in nest.totals:  # each round goes on from the one before
        so_far = editor.variable(incoming(phi, top), entry, "swapped.total")
        editor.assign(so_far, incoming(phi, outer.latches[0]), end)
        phi.set_incoming(top, so_far)
    for v in [v for v in nest.summing if v.flags]:
        v.set_flags([])
    for r in nest.results:  # between rounds it waits, unfinished, in its place
        before = inner.preheader.terminator
        if r.in_place:
            r.first.drop_metadata(["range", "noundef", "nonnull", "align", "dereferenceable", "dereferenceable_or_null"])
        else:
            place = counter(r.store.address, top.terminator, outer.latches[0].terminator)
            waiting = f.build("load %s, %s %s, align %d" % (r.phi.type, place.type, place, r.store.alignment or 1), before)
            r.phi.set_incoming(inner.preheader, select(left, count, r.first, waiting, before))
        if r.store.operands[0] != r.value:
            r.store.set_operand(0, select(left, 0, r.store.operands[0], r.value, r.store))
    more = f.insert("icmp", [left, 0], end, predicate = "ne", name = "swapped.more")
    editor.assign(left, f.insert("sub", [left, 1], end, name = "swapped.left.next"), end)
    editor.branch(bottom, more, top, outer.exit_blocks[0])
    editor.mark_loop(bottom, {"llvm.loop.parallel_accesses": None, "llvm.loop.interchange.enable": None}, like = inner)
    outer.set_metadata({"llvm.loop.interchange.enable": None})
    editor.jump(inner.latches[0], inner.exit_blocks[0])

def select(a, b, if_equal, otherwise, before):
    f = before.function
    return f.insert("select", [f.insert("icmp", [a, b], before, predicate = "eq"), if_equal, otherwise], before)
