"""Turns a function into the data that the report's page shows; model.js gives its types."""

load("analyze/answers.star", "answer_of")
load("lib/nests.star", "USEFUL_BOUND")
load("lib/warnings.star", "collector")
load("report/accesses.star", "dependences", "distinct_accesses")
load("report/plots.star", "plots", "samplers")
load("report/sources.star", "source_files")
load("report/weights.star", "cost_of", "file_of", "weights")

def lines_of(b):
    """A block's instructions without their metadata. Unlike in f.text(), unnamed values keep their numbers through edits."""
    return [v.text().split(", !")[0] for v in b.instructions]

def _answer(l):
    """What analyze.star says. Without debug information, the IR's count will do."""
    answer = answer_of(l)
    if answer.kind != "counted" and l.backedges != None and not l.function.location:
        return struct(kind = "counted", text = str(l.trips), notes = ["this counts the runs of its header"], obstacle = None)
    return answer

def _unsigned(count):
    return str(count.unsigned if count.kind == "constant" else count)

def _backedges(l):
    if l.backedges != None:
        return [["backedges", _unsigned(l.backedges)]]
    rows = [["backedges", "unknown (%s)" % l.why]]
    if l.max_backedges != None and l.max_backedges.kind != "constant":
        rows.append(["at most", str(l.max_backedges)])
    if l.constant_max != None and l.constant_max < USEFUL_BOUND:
        rows.append(["at most", str(l.constant_max)])
    return rows

def _innermost_listed(l, index):
    while l and l not in index:
        l = l.parent
    return index.get(l)

def describer(weight_of, sources, samples):
    """Returns a function of f and its loops: all but what a pipeline does to f, or None for a copy of a function that it has had."""
    seen = {}

    def describe_loop(l, index, collect):
        answer, origin, accesses = _answer(l), l.origin, distinct_accesses(l)
        obstacle, span = answer.obstacle, sources.span(l, origin)
        return {
            "header": l.header.name,
            "depth": l.depth,
            "parent": _innermost_listed(l.parent, index),
            "source": span,
            "key": sources.key(l, span),
            "call": origin and origin.call and origin.call.partition("<")[0],
            "state": answer.kind,
            "answer": answer.text,
            "notes": answer.notes,
            "reason": obstacle and obstacle.kind,
            "advice": obstacle and obstacle.advice,
            "weight": weight_of(l),
            "backedges": _backedges(l),
            "explanation": l.explain() if l.backedges != None or not span else "",  # the notes say why not, in better words
            "plots": plots(l, accesses, samples.of(l)),
            "dependences": dependences(l, accesses),
            "warnings": [[w.rule, w.message] for w in collect(l)],
        }

    def describe_function(f, loops):
        copies = seen.setdefault((f.name, files.absolute(file_of(f))), [])
        if copies and [_answer(l).text for l in loops] in copies:
            return None
        index, collect = {l: i for i, l in enumerate(loops)}, collector()
        described = [describe_loop(l, index, collect) for l in loops]
        copies.append([loop["answer"] for loop in described])
        growth = f.growth
        return {
            "name": f.short_name,
            "fullName": f.demangled,
            "symbol": f.name,
            "file": file_of(f),
            "line": f.source and f.source.line,
            "growth": growth if "%" not in (growth or "") else None,
            "cost": cost_of(f),
            "blocks": [{"name": b.name, "loop": _innermost_listed(b.loop, index), "lines": lines_of(b)} for b in f.blocks],
            "loops": described,
            "diff": "",
            "remarks": [],
            "hoists": [],
            "reductions": [],
        }

    return describe_function

def describe(f, size, given):
    """One function by itself, with samplers(size, given). Its loops are ranked only among themselves."""
    return describer(weights(f.loops, [f.module], None).of, source_files(), samplers(size, given))(f, f.loops)
