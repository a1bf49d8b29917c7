"""Run a copy of a loop, which has a count and whose accesses are apart, when a check before it allows."""

load("lib/rewrite.star", "change", "copy_refusal", "pragma_refusal", "refuse", "rewrite_loops", "size")

MAX_ACCESSES = 32  # each is compared with all the others
VERSIONED = {"llvm.loop.licm_versioning.disable": True}

def transform(f, max_checks = 8, threshold = 200, min_trips = 4, hoist = None):
    """Versions innermost loops of at most `threshold` instructions, unless they are known to run under `min_trips` times.

    The check holds the conditions of the loop's conditional count, and compares up to `max_checks` pairs of footprints.
    """

    def decide(l):
        if l.children:
            return refuse("not-innermost", "it holds another loop")
        refusal = pragma_refusal(l, "licm_versioning")
        if refusal:
            return refusal
        if size(l) > threshold or len(l.accesses) > MAX_ACCESSES or f.has_attribute("optsize"):
            return refuse("too-large", "a copy would add too much code")
        if l.strict_constant_max != None and l.strict_constant_max + 1 < min_trips:
            return refuse("too-short", "the check would cost more than it saves")
        needed = l.conditional.conditions if l.conditional else []
        apart = checkable_pairs(l)
        if len(apart) > max_checks:
            return refuse("too-many-checks", "%d pairs of accesses would need a check" % len(apart))
        if not needed and not apart:
            return refuse("nothing-to-check", "no check would give it a count or keep two accesses apart")
        gains = (["has a count"] if needed else []) + (["has %s apart" % fmt.count(len(apart), "pair of accesses", "pairs of accesses")] if apart else [])
        apply = lambda editor, check: version(editor, l, check, apart.keys())
        return copy_refusal(l) or change("versioned", "a checked copy " + " and ".join(gains), apply, guard = needed + apart.values())

    rewrite_loops(f, decide, hoist = hoist)

def checkable_pairs(l):
    """A condition for each store and other access that only their pointers keep from being known apart."""
    plain, pairs = [v for v in l.accesses if "synchronizes" not in v.effects], {}
    footprints = {}
    for i, a in enumerate(plain):
        for b in plain[:i]:
            if "store" in (a.opcode, b.opcode) and a.dependence(b, l).why == "may-alias":
                footprints.update({v: v.footprint(l) for v in (a, b) if v not in footprints})
                pairs[(a, b) if a.opcode == "store" else (b, a)] = scev.disjoint(footprints[a], footprints[b])
    return {pair: condition for pair, condition in pairs.items() if condition and condition.unsigned != 0}

def version(editor, l, check, apart):
    """The copy computes what the loop does whatever the check says. Only the promise to the optimiser rests on it."""
    l.set_metadata(VERSIONED)
    copy = editor.clone(l, "checked")
    editor.branch(l.preheader, check, copy[l.header], l.header)
    entry = editor.split_edge(l.preheader, copy[l.header], "checked.preheader")
    editor.split_edge(l.preheader, l.header, "fallback.preheader")
    editor.promise_apart([(copy[a], copy[b]) for a, b in apart], entry.terminator)
