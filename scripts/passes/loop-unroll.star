"""Replace a short loop by copies of its body, or run several iterations in each round of a long one."""

load("lib/rewrite.star", "change", "copy_refusal", "exiting_blocks", "hint", "peel", "phis", "pragma_refusal", "refuse", "rewrite_loops", "size")

PRAGMA_THRESHOLD = 16384  # instructions, past which not even a pragma is followed
MAX_UNSURE_TRIPS = 8  # of a loop that may leave earlier, and so keeps its tests
UNROLLED = {"llvm.loop.unroll.disable": True, "llvm.loop.unroll.count": None, "llvm.loop.unroll.enable": None, "llvm.loop.unroll.full": None}

def transform(f, threshold = 300, partial = True, count = 4, partial_threshold = 120, hoist = None):
    """Unrolls a loop in full if that takes at most `threshold` instructions. With `partial`, another innermost loop
    without calls is unrolled `count` times if that takes at most `partial_threshold`. Pragmas override all four.
    """

    def decide(l):
        asked, most, exact = hint(l, "unroll.count"), l.strict_constant_max, l.strict_backedges
        forced = asked or hint(l, "unroll.full") or hint(l, "unroll.enable")
        refusal = pragma_refusal(l, "unroll") or copy_refusal(l)
        if refusal or asked == 1:
            return refusal or refuse("pragma", "its pragma asks for one copy")
        frugal, body = f.has_attribute("optsize") and not forced, size(l)
        if most != None and (not asked or asked > most):
            sure = exact != None and exact.unsigned == most
            limit = PRAGMA_THRESHOLD if forced else 0 if frugal or not sure and most >= MAX_UNSURE_TRIPS else threshold
            if most == 0 or (most + 1) * body <= limit:
                message = "replaced it by " + fmt.count(most + 1, "copy", "copies") + " of its body"
                return change("unrolled", message, lambda editor: unroll_fully(editor, l, most, sure))
        factor = asked or count
        if hint(l, "unroll.full") or factor < 2 or not forced and (frugal or not partial or l.children):
            return refuse("not-full", "it has no small constant count")
        if factor * body > (PRAGMA_THRESHOLD if forced else partial_threshold):
            return refuse("too-large", "%d copies would add too much code" % factor)
        return (None if forced else futility(l)) or partially(l, factor, forced)

    rewrite_loops(f, decide, hoist = hoist)

def futility(l):
    if any(["stops" in v.effects or "synchronizes" in v.effects for v in l.instructions]):
        return refuse("has-call", "a call or an ordered access would outweigh the gain")
    if not any([v.effects not in ([], ["reads"]) for v in l.instructions] + [phi.users for b in l.exit_blocks for phi in phis(b)]):
        return refuse("does-nothing", "nothing comes of it, so it is for loop-deletion")
    if l.strict_backedges and "strlen" in [step.opcode for step in expander.plan(l.strict_backedges, l.preheader.terminator).steps]:
        return refuse("costly-count", "counting its iterations would scan the string once more")
    return None

def partially(l, factor, forced):
    exact, most, message = l.strict_backedges, l.strict_constant_max, "unrolled it %d times" % factor
    if exact and l.trip_multiple % factor == 0:
        return change("unrolled-partially", message, lambda editor: unroll_in_place(editor, l, factor, True))
    if exact and most >= factor and not hint(l, "unroll.runtime.disable"):
        apply = lambda editor, rounds: unroll_with_remainder(editor, l, factor, rounds)
        return change("unrolled-partially", message + ", with a remainder loop", apply, [whole_rounds(exact, factor)])
    if forced:
        return change("unrolled-partially", message + ", keeping its tests", lambda editor: unroll_in_place(editor, l, factor, False))
    return refuse("no-count", "it has no strict count to divide" if not exact else "it is too short, or may have no remainder loop")

def whole_rounds(backedges, factor):
    """A count may be a bit wider than the loop's variable, which the quotient need not be."""
    rounds, bits = scev.udiv(backedges, factor), backedges.type.bits
    return scev.trunc(rounds, bits - 1) if bits % 8 == 1 else rounds

def drop_exits(editor, l, copies):
    """Takes the exit tests from copies of iterations in which the loop is known to go on."""
    exiting, outside = [b for b in exiting_blocks(l) if b.terminator.opcode == "br"], l.exit_blocks
    for block in [copy[b] for copy in copies for b in exiting]:
        editor.jump(block, [to for to in block.successors if to not in outside][0])

def unroll_fully(editor, l, backedges, exact):
    """The loop itself becomes the last iteration, from which no run goes round again."""
    copies, latch = peel(editor, l, backedges, "unroll"), l.latches[0]
    drop_exits(editor, l, copies if exact else [])
    others = [to for to in latch.successors if to != l.header]
    if others and latch.terminator.opcode == "br":
        editor.jump(latch, others[0])
    else:
        editor.redirect(latch, l.header, editor.add_block("unroll.never", before = l.header))

def unroll_in_place(editor, l, factor, divides):
    """If factor divides the number of trips, only the last copy can leave."""
    copies, latch = peel(editor, l, factor - 1, "unroll"), l.latches[0]
    drop_exits(editor, l, copies if divides else [])
    editor.redirect(latch, l.header, copies[0][l.header])
    editor.mark_loop(latch, UNROLLED)
    if divides:
        reweigh(latch, copies[0][l.header], lambda trips: trips // factor, *weights(latch, copies[0][l.header]))

def unroll_with_remainder(editor, l, factor, rounds):
    """Each of backedges/factor rounds runs iterations that all take their backedge, and so need no test.

    The loop itself does the rest, which is at least the iteration that leaves. So no trip count is needed that might wrap.
    """
    f, header, latch, entry = l.function, l.header, l.latches[0], l.preheader
    odds, copies = weights(latch, header), [editor.clone(l, "unroll") for _ in range(factor)]
    drop_exits(editor, l, copies)
    for copy, following in zip(copies, copies[1:]):
        editor.redirect(copy[latch], copy[header], following[header])
    first, test = copies[0][header], editor.split_edge(copies[-1][latch], copies[-1][header], "unroll.latch")

    # The count may be poison in a run that ends in a call before any test. No exit is taken then, so any number will do.
    left = editor.variable(f.insert("freeze", [rounds], entry.terminator, name = "rounds"), entry.terminator, "rounds.left")
    editor.assign(left, f.insert("sub", [left, 1], test.terminator, flags = ["nuw"], name = "rounds.next"), test.terminator)
    for block in [entry, test]:
        editor.branch(block, f.insert("icmp", [left, 0], block.terminator, predicate = "ne", name = "rounds.more"), first, header)
    editor.mark_loop(test, UNROLLED)
    l.set_metadata(UNROLLED)
    reweigh(test, first, lambda trips: trips // factor, *odds)
    reweigh(latch, header, lambda trips: min(trips, odds[1] * (factor + 1) // 2), *odds)

def weights(latch, header):
    """How often a two-way latch goes round and how often it leaves, or zeros."""
    known = latch.terminator.branch_weights
    return (known if latch.terminator.targets[0] == header else reversed(known)) if len(known) == 2 else [0, 0]

def reweigh(latch, header, new_trips, stay, leave):
    """Keeps the number of times that the loop is entered, and changes that of its trips."""
    if leave:
        stay = max(new_trips(stay + leave) - leave, 0)
        latch.terminator.set_branch_weights([stay if to == header else leave for to in latch.terminator.targets])
