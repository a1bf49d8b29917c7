"""Run a copy of a loop, which has a count and whose accesses are apart, when a check before it allows."""

load("lib/rewrite.star", "change", "copy_refusal", "pragma_refusal", "refuse", "rewrite_loops", "size")

MAX_ACCESSES = 32  # each is compared with all the others
VERSIONED = {"llvm.loop.licm_versioning.disable": True}

def transform(f, nests = True, max_checks = 8, threshold = 200, min_trips = 4, hoist = None):
    """Versions innermost loops of at most `threshold` instructions, unless they are known to run under `min_trips` times.

    The check holds the conditions of the loop's conditional count, and compares up to `max_checks` pairs of footprints.
    With `nests`, it is made once before the loop around, if that holds no other loop and the check is as good there.
    """

    def decide(l):
        loops = [l] + l.children
        if l.children and (not nests or len(l.children) > 1 or loops[1].children):
            return refuse("not-innermost", "it holds other loops")
        refusal = pragma_refusal(l, "licm_versioning") or pragma_refusal(loops[-1], "licm_versioning")
        if refusal:
            return refusal
        accesses = [v for each in loops for v in each.accesses]
        if size(l) > threshold or len(accesses) > MAX_ACCESSES or f.has_attribute("optsize"):
            return refuse("too-large", "a copy would add too much code")
        if not l.children and l.strict_constant_max != None and l.strict_constant_max + 1 < min_trips:
            return refuse("too-short", "the check would cost more than it saves")
        needed, implied = l.conditional.conditions if l.conditional else [], [tuple(pair) for pair in l.conditional_apart]
        doubts = doubtful_pairs(l, accesses, implied)
        checks = {pair: condition for pair, condition in doubts.items() if condition and condition.unsigned != 0}
        if l.children and (len(checks) < len(doubts) or loops[1].conditional and not implied):
            return refuse("not-innermost", "only its inner loop can be checked")
        if len(checks) > max_checks:
            return refuse("too-many-checks", "%d pairs of accesses would need a check" % len(checks))
        if not needed and not checks:
            return refuse("nothing-to-check", "no check would give it a count or keep two accesses apart")
        gains = (["has a count"] if needed else []) + (["has %s apart" % fmt.count(len(checks), "pair of accesses", "pairs of accesses")] if checks else [])
        apply = lambda editor, check: version(editor, loops, check, implied + checks.keys())
        return copy_refusal(l) or change("versioned", "a checked copy " + " and ".join(gains), apply, guard = needed + checks.values())

    rewrite_loops(f, decide, outer_first = True, hoist = hoist)

def doubtful_pairs(l, accesses, implied):
    """Each store and other access that only their pointers keep from being known apart, with a condition for that or None."""
    plain, pairs, footprints = [v for v in accesses if "synchronizes" not in v.effects], {}, {}
    for i, a in enumerate(plain):
        for b in plain[:i]:
            pair = (a, b) if a.opcode == "store" else (b, a)
            if pair[0].opcode == "store" and pair not in implied and a.dependence(b, l).why == "may-alias":
                footprints.update({v: v.footprint(l) for v in pair if v not in footprints})
                pairs[pair] = scev.disjoint(footprints[a], footprints[b])
    return pairs

def version(editor, loops, check, apart):
    """The copy computes what the loop does whatever the check says. Only the promise to the optimiser rests on it."""
    l = loops[0]
    for each in loops:
        each.set_metadata(VERSIONED)
    copy = editor.clone(l, "checked")
    editor.branch(l.preheader, check, copy[l.header], l.header)
    entry = editor.split_edge(l.preheader, copy[l.header], "checked.preheader")
    editor.split_edge(l.preheader, l.header, "fallback.preheader")
    editor.promise_apart([(copy[a], copy[b]) for a, b in apart], entry.terminator)
