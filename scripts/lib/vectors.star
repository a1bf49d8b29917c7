"""Whether clang vectorises a loop, by its optimisation record."""

def _verdicts(remarks):
    """The outcome for each copy of each loop, by where the loop begins. The reasons come first, and may lie inside it."""
    by_place, reasons = {}, []
    for r in remarks:
        text = r.message.removeprefix("loop not vectorized: ").split("\n")[0].split(". Use #pragma")[0].removesuffix(".")
        text = text[:1].lower() + text[1:]
        if r.kind == "analysis":
            reasons.append(text)
            continue
        if r.source and r.name != "InterleavingNotBeneficial":
            vectorized = r.kind == "passed" and r.name == "Vectorized"
            said = text.removeprefix("vectorized loop (").removesuffix(")") if vectorized else (reasons + [text])[0]
            by_place.setdefault((files.absolute(r.source.path), r.source.line, r.source.column), []).append((vectorized, said))
        reasons = []
    return by_place

def vectorization():
    """Returns a function from a loop to a struct of `vectorized` and clang's `reason`, or None unless it is from C or C++.

    It builds each module once, as its project does.
    """
    records = {}

    def of(l):
        m = l.function.module
        if m not in records:
            progress("asking clang about " + m.name)
            built = profiles.remarks(m, "loop-vectorize")
            records[m] = built and struct(level = built.level, verdicts = _verdicts(built.remarks))
        if not records[m] or not l.source:
            return None
        copies = records[m].verdicts.get((files.absolute(l.source.path), l.source.line, l.source.column), [])
        done = [said for vectorized, said in copies if vectorized]
        if done:
            return struct(vectorized = True, reason = done[0] + ("; in %d of %d inlined copies" % (len(done), len(copies)) if len(done) < len(copies) else ""))
        if records[m].level in ("-O0", "-O1", "-Og", "-Oz"):
            reason = "clang does not try at " + records[m].level
        elif copies:
            reason = copies[0][1]
        elif l.children:
            reason = "clang tries only innermost loops"
        else:
            reason = "clang's record has no such loop; it may be unrolled, replaced or unused"
        return struct(vectorized = False, reason = reason)

    return of
