"""What is known of a loop, in the source's terms."""

LONG_NUMBER = 10  # so many digits in a bound only restate the width of a type

def answer_of(l):
    """A struct of l's `kind` (counted, bounded or unknown), the `text` beside it, `notes` to follow, and its `obstacle`."""
    exact, most = l.iterations, l.max_iterations
    if exact != None:
        return struct(kind = "counted", text = str(exact), notes = _legend(l) + _total(l), obstacle = None)
    obstacle, conditional = l.obstacle, l.conditional
    notes = _legend(l) + _total(l) + [obstacle.text]
    if conditional and conditional.iterations != None and str(conditional.iterations) != str(most):
        notes.append("otherwise " + str(conditional.iterations))
    if most != None:
        return struct(kind = "bounded", text = "at most %s" % most, notes = notes, obstacle = obstacle)
    return struct(kind = "unknown", text = "unknown", notes = notes, obstacle = obstacle)

def _legend(l):
    """What k1 and the like are, which stand in for a variable that Rust's compiler has lost."""
    notes, outer = [], l.parent
    while outer:
        if "k%d" % outer.depth in l.terms and outer.source and outer.source.path.endswith(".rs"):
            notes.append("k%d counts the loop on line %d from 0" % (outer.depth, (outer.origin or outer.source).line))
        outer = outer.parent
    return notes

def _total(l):
    """How often an inner loop's body begins in one call of the function."""
    if l.depth == 1 or l.max_iterations == None:
        return []
    total = l.body.total
    if total.count == None or "%" in str(total.count) and not total.count.in_source_terms or len(str(total.count)) > 80:
        return []
    if not total.exact and "0" * LONG_NUMBER in "".join(["0" if c.isdigit() else c for c in str(total.count).elems()]):
        return []
    return ["in all %s%s" % ("" if total.exact and l.iterations != None else "at most ", total.count)]

def styled(answer):
    """An answer on one line."""
    color = {"counted": "green", "bounded": "yellow", "unknown": "red"}[answer.kind]
    return fmt.style(fmt.plain(answer.text), color) + fmt.style(fmt.plain("".join(["; " + note for note in answer.notes])), "dim")
