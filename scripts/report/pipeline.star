"""Runs a pipeline for the report, and notes its edits and its decisions."""

load("report/describe.star", "lines_of")

def _listing(blocks):
    return "".join([name + ":\n" + "".join(["  %s\n" % line for line in lines]) for name, lines in blocks])

def _served_loop(block):
    """The header of the loop that code in a block is for: the one that it leads into, or else the one that holds it."""
    ahead = block.successors[0].loop if len(block.successors) == 1 else None
    loop = ahead if ahead and not ahead.contains(block) else block.loop
    return loop.header.name if loop else None

def watched_pipeline(text, policy_name, target):
    """Returns run(m, subject, described), which adds what the pipeline does to the descriptions of m's functions."""
    policy, notes = expander.policy(policy_name), []

    def hoist(step, positions):
        chosen = policy(step, positions)
        if len(positions) > 1 and chosen in positions:
            notes.append((step.use.function.name, "hoists", {
                "loop": _served_loop(step.use.block),
                "step": "%s: %s" % (step.opcode, step.expr),
                "positions": ["%s, depth %d" % (p.block, p.depth) for p in positions],
                "chosen": positions.index(chosen),
            }))
        return chosen

    def before(name, options):
        def note_reductions(f):
            for plan in lsr.plans(f, **dict({"target": target, "hoist": policy}, **options)) if f.loops else []:
                if plan.chosen:
                    notes.append((f.name, "reductions", {"loop": plan.loop.header.name, "text": plan.explain()}))

        # A plan made just before the pass, with its options, is the one that it applies.
        return [note_reductions] if name == "loop-reduce" else []

    steps = passes.parse(text, hoist, before = before)

    def run(m, subject, described):
        notes.clear()
        for r in passes.run(subject, steps, target = target):
            if r.pass_name != "note_reductions":
                notes.append((r.function, "remarks", {"by": r.pass_name, "loop": r.loop, "changed": r.changed, "message": r.message}))
        for function, kind, note in notes:
            if function in described:
                described[function][kind].append(note)
        for f in m.functions:
            if f.name in described:
                before = _listing([(b["name"], b["lines"]) for b in described[f.name]["blocks"]])
                described[f.name]["diff"] = fmt.diff(before, _listing([(b.name, lines_of(b)) for b in f.blocks]))

    return run
