"""Turns a function into the data that the report's page shows; model.js gives its types."""

load("lib/lint.star", "findings")
load("lib/nests.star", "USEFUL_BOUND", "body_of", "element", "nest_of")
load("report/plots.star", "MAX_SERIES", "accesses", "sampler", "steps", "variables")

MAX_DEPTH = 8  # of a nest that is plotted
MAX_LOOP_LINES = 400  # of source; a line further off belongs to something inlined

def lines_of(b):
    """A block's instructions without their metadata. Unlike in f.text(), unnamed values keep their numbers through edits."""
    return [v.text().split(", !")[0] for v in b.instructions]

def _source_span(l):
    """The lines from l's own to the last that its instructions come from."""
    start = l.source
    if not start:
        return None
    places = [v.source for b in l.blocks if b.loop == l for v in b.instructions]
    lines = [p.line for p in places if p and p.path == start.path and p.line < start.line + MAX_LOOP_LINES]
    return {"path": start.path, "first": start.line, "last": max(lines + [start.line])}

def _counts(l):
    """The loop's state, and rows of what is known of one run of it."""
    if l.backedges != None:
        return "counted", [["backedges", str(l.backedges)]]
    rows = [["backedges", "unknown (%s)" % l.why]]
    if l.max_backedges != None and l.max_backedges.kind != "constant":
        rows.append(["at most", str(l.max_backedges)])
    if l.constant_max != None and l.constant_max < USEFUL_BOUND:
        rows.append(["at most", str(l.constant_max)])
    return "bounded" if len(rows) > 1 else "unknown", rows

def _widest_answer(first, second, l):
    """How two accesses of l depend on each other, within the outermost loop for which that is known."""
    for loop in nest_of(l)[-MAX_DEPTH:]:
        answer = first.dependence(second, loop)
        if not answer.why:
            return str(answer) + (", for fixed " + ", ".join(["k%d" % depth for depth in range(1, loop.depth)]) if loop.parent else "")
    return str(answer)

def _dependences(l):
    """Rows for each store and each access to the same base, itself included."""
    shaped = [(access, access.shape) for access in l.accesses[:MAX_SERIES]]
    rows = []
    for i, (first, a) in enumerate(shaped):
        for second, b in shaped[i:]:
            if a and b and a.base == b.base and "store" in (first.opcode, second.opcode):
                other = "itself" if first == second else "%s %s" % (second.opcode, element(second))
                rows.append(["%s %s\nand %s" % (first.opcode, element(first), other), _widest_answer(first, second, l)])
    return rows

def _loop(l, index, sample):
    state, counts = _counts(l)
    body = body_of(l)
    if l.parent:
        counts.append(["per outer iteration", str(body.total_per(l.parent))])
    points = steps(l, sample) if l.depth <= MAX_DEPTH else []
    return {
        "header": l.header.name,
        "depth": l.depth,
        "parent": index.get(l.parent),
        "source": _source_span(l),
        "state": state,
        "total": str(body.total),
        "counts": counts,
        "explanation": l.explain(),
        "variables": variables(l, points, sample),
        "accesses": accesses(l, points, sample),
        "sample": sample.describe(),
        "dependences": _dependences(l),
        "warnings": [[found.rule, found.message] for found in findings(l)],
    }

def describe(f, size, given):
    """All but what a pipeline does to f."""
    index = {l: i for i, l in enumerate(f.loops)}
    loops = [_loop(l, index, sampler(size, given)) for l in index]
    for inner in loops[::-1]:  # a loop's lines include those of the loops inside it
        outer = loops[inner["parent"]]["source"] if inner["parent"] != None else None
        if outer and inner["source"] and inner["source"]["path"] == outer["path"] and inner["source"]["last"] < outer["first"] + MAX_LOOP_LINES:
            outer["last"] = max(outer["last"], inner["source"]["last"])
    return {
        "name": f.demangled,
        "symbol": f.name,
        "location": f.location or f.module.name,
        "growth": f.growth,
        "blocks": [{"name": b.name, "loop": index.get(b.loop), "lines": lines_of(b)} for b in f.blocks],
        "loops": loops,
        "diff": "",
        "remarks": [],
        "hoists": [],
        "reductions": [],
    }
