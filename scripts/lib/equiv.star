"""Reporting whether rewritten functions may replace their originals, for equiv.star and for checked pipelines."""

COLORS = {"proved": "green", "tested": "cyan", "refuted": "red", "unchecked": "yellow", "unchanged": "dim"}
NO_SOLVER = "z3 was not found, so nothing is proved, only tested: install it (on Debian, apt install z3), or set SCEVSCRIPT_Z3 to its path"
INTERNAL = "it is internal, or rests on a variable that is: a rewrite that looked at the whole module may still be right"
MOST_LISTED = 12

def _some(items):
    return ", ".join(items[:MOST_LISTED] + (["and %d more" % (len(items) - MOST_LISTED)] if len(items) > MOST_LISTED else []))

def evidence(result):
    """The lines that back a verdict."""
    if result.verdict == "refuted":
        given = [("with", result.arguments), ("memory:", result.memory), ("unknown functions:", result.calls)]
        return ["%s %s" % (label, _some(items)) for label, items in given if items] + [result.difference] + ([INTERNAL] if result.internal else [])
    if result.verdict == "tested":
        bound = ", and z3 found no difference within %s of each loop" % fmt.count(result.bound, "backedge") if result.bound else ""
        return ["%s reached every changed block%s" % (fmt.count(result.runs, "run"), bound), "not proved: " + result.why]
    return [result.why] if result.why else []

def describe(results):
    """The verdicts as text."""
    lines = []
    for result in results:
        lines.append("%s  @%s" % (fmt.style(fmt.pad(result.verdict, 9), COLORS[result.verdict]), fmt.plain(result.function)))
        lines.extend([" " * 11 + fmt.plain(line) for line in evidence(result)])
    return "\n".join(lines)

def summary(results):
    counts = [(len([r for r in results if r.verdict == verdict]), verdict) for verdict in COLORS]
    return "%s: %s" % (fmt.count(len(results), "function"), ", ".join(["%d %s" % count for count in counts if count[0]]) or "nothing to check")

def check_each(m, at_fault):
    """Returns a function for the `after` of passes.run on m. It checks what each pass did, and calls at_fault,
    which must not return, at the first that is wrong."""
    solve = tools.find("z3") != None
    if not solve:
        eprint(NO_SOLVER)
    last = [m.clone()]

    def after(run):
        results = [result for result in last[0].equivalence(m, solve = solve) if result.verdict != "unchanged"]
        last[0] = m.clone()
        refuted = [result for result in results if result.verdict == "refuted"]

        # Of all passes, only LLVM's rely on what the rest of the module does.
        if any([not (result.internal and run.name.startswith("opt(")) for result in refuted]):
            eprint("%s: %s is the first pass at fault\n%s" % (fmt.plain(m.name), run.name, describe(refuted)))
            at_fault()
        if results:
            eprint("%s: %s changed %s" % (fmt.plain(m.name), run.name, summary(results)))
        doubtful = [result for result in results if result.verdict == "refuted" or result.verdict == "unchecked" and result.changed]
        if doubtful:
            eprint(describe(doubtful))

    return after
