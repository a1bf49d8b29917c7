"""Puts loops in order of how much they matter: by measured cost, or else by growth."""

load("lib/nests.star", "nest_of")

SHORT = 256  # backedges; a loop that never takes more adds nothing to a guess

def _is_short(l):
    return l.constant_max != None and l.constant_max <= SHORT or l.max_iterations != None and l.max_iterations.constant != None

def _growth(l):
    """How often l's body runs in one call, as an order; whether that is shown; and the number, if it is one.

    The guess is that each loop with no bound is linear.
    """
    count = l.body.total.count
    if count != None:
        return count.order, True, count.constant or 0
    degree = len([around for around in nest_of(l) if not _is_short(around)])
    return scev.growth("O(n^%d)" % degree if degree > 1 else "O(n)"), False, 0

def _entry(l, copies, growth, own = None, inclusive = None):
    return struct(loop = l, copies = copies, growth = growth[0], is_guess = not growth[1], own = own, inclusive = inclusive)

def _by_growth(copies):
    growths = {same[0]: _growth(same[0]) for same in copies}

    def weight(same):
        l = same[0]
        return growths[l] + (l.depth, len(l.instructions))

    return [_entry(same[0], same, growths[same[0]]) for same in sorted(copies, key = weight, reverse = True)]

def _place(l):
    """Inlining and headers make many loops of one statement."""
    origin = l.origin
    return (files.absolute(origin.path), origin.line, origin.column, l.depth if origin.call else 0, len(l.children)) if origin else l

def ranked(loops, count, heat = None):
    """The count loops that matter most, as structs of `loop`, all its `copies`, `growth`, `is_guess`, and the shares `own` and `inclusive`.

    heat is from lib/heat.star. With it, copies of a loop are added up, and loops that cost nothing are left out.
    """
    copies = {}
    for l in loops:
        copies.setdefault(_place(l), []).append(l)
    if not heat:
        return _by_growth(copies.values())[:count]
    costs = [(sum([heat.of(l).own for l in same]), sum([heat.of(l).inclusive for l in same]), same) for same in copies.values()]
    entries = []
    for own, inclusive, same in sorted([cost for cost in costs if cost[1]], key = lambda cost: cost[:2], reverse = True)[:count]:
        l = max(same, key = lambda l: heat.of(l).inclusive)
        entries.append(_entry(l, same, _growth(l), own, min(inclusive, 1.0)))
    return entries
