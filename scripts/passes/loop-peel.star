"""Run a loop's first iterations before it, so that tests of them leave the loop."""

load("lib/rewrite.star", "change", "copy_refusal", "exiting_blocks", "hint", "incoming", "is_affine", "is_inside", "peel", "phis", "pragma_refusal", "refuse", "rewrite_loops", "size")

def transform(f, count = 0, max_count = 4, threshold = 400):
    """Peels `count` iterations off each innermost loop, or else as many, up to `max_count`, as settle a test or a phi.

    The copies may have `threshold` instructions in all. Peeling is right for any loop that may be copied.
    """
    settled = []

    def decide(l):
        done = hint(l, "peeled.count") or 0
        refusal = pragma_refusal(l, "unroll") or (refuse("pragma", "it is kept for unrolling") if hint(l, "unroll.count") else None)
        if refusal:
            return refusal
        tests = {} if count else settling_tests(l, max_count - done)
        wanted = (0 if l.children else count) if count else max([0] + tests.values() + [1 for _ in settling_phis(l) if not done])
        if wanted <= 0:
            return refuse("no-gain", "it holds another loop" if count else "no test or phi settles after the first iterations")
        if l.strict_constant_max != None and l.strict_constant_max < wanted:
            return refuse("too-short", "nothing would be left of it")
        if wanted * size(l) > threshold or f.has_attribute("optsize") and not count:
            return refuse("too-large", "%s would add too much code" % fmt.count(wanted, "copy", "copies"))

        def apply(editor):
            peel(editor, l, wanted)
            l.set_metadata({"llvm.loop.peeled.count": done + wanted})
            settled.extend(tests)

        return copy_refusal(l) or change("peeled", "peeled " + fmt.count(wanted, "iteration"), apply)

    if rewrite_loops(f, decide):
        fold(settled)

def settling_tests(l, most):
    """The comparisons that decide no exit, each with the iteration from which on it is likely to keep one result."""
    exits = [v for b in exiting_blocks(l) for v in b.terminator.operands]
    found = {v: settles_at(l, v, most) for v in l.instructions if v.opcode == "icmp" and v not in exits}
    return {v: k for v, k in found.items() if k}

def settles_at(l, test, most):
    sides = [v.scev for v in test.operands]
    moving = [e for e in sides if e and not e.is_invariant(l)]
    if len(moving) != 1 or not is_affine(moving[0], l) or not moving[0].no_wrap:
        return 0

    # A counter that does not wrap passes a bound once. Equality is settled only when it has gone by.
    results = []
    for k in range(most + 1):
        first, second = [e.at_iteration(k, l) if e == moving[0] else e for e in sides]
        results.append(scev.prove(test.predicate, first, second, at = l.preheader.terminator))
        if results[k] == None:
            break
        if k and results[k] != results[k - 1] and (test.predicate, results[k]) not in [("eq", True), ("ne", False)]:
            return k
    return 0

def settling_phis(l):
    """The phis that have one value in the first iteration and another in all the rest."""
    later = {phi: incoming(phi, l.latches[0]) for phi in phis(l.header)}
    return [phi for phi, v in later.items() if phi.users and len(set(phi.operands)) > 1 and not is_inside(v, l)]

def fold(tests):
    """Replaces the tests that the analysis can decide in what is left of their loops. No guess from before is trusted."""
    results = [(v, scev.prove(v.predicate, v.operands[0].scev, v.operands[1].scev, at = v)) for v in tests]
    for v, result in results:
        if result != None:
            v.replace_uses(int(result))
            v.erase()
