"""The frame of a loop pass: decide about every loop on one analysis, then change them all in one edit."""

_CANONICAL = passes.parse("loop-simplify,lcssa")

# What `#pragma clang loop` asks of the passes that may run later.
_REQUESTS = [
    "vectorize.enable", "distribute.enable", "interchange.enable", "pipeline.initiationinterval",
    "unroll.enable", "unroll.full", "unroll.count", "unroll_and_jam.enable", "unroll_and_jam.count",
]

def refuse(code, message):
    """The decision to leave a loop alone."""
    return struct(code = code, message = message, apply = None)

def change(code, message, apply, values = [], guard = None):
    """The decision to call apply(editor, ...).

    It also gets the expressions in `values`, computed in the preheader, and then the check of the conditions in `guard`.
    A pair of an expression and a type is cast to that, as typed pointers need.
    """
    return struct(code = code, message = message, apply = apply, values = values, guard = guard)

def rewrite_loops(f, decide, outer_first = False, hoist = None, reuse = True):
    """Asks decide(loop) about each loop, leaves its remark, and makes the changes. Returns whether there were any.

    Each loop has a preheader and one latch, and is in LCSSA form. One that holds a changed loop is asked about afterwards;
    with outer_first, one that lies in a changed loop is not asked about. Without `reuse`, no value that a change asks for
    is taken from another loop.
    """
    pending, changed = f.loops if outer_first else reversed(f.loops), False
    while pending:
        passes.run(f, _CANONICAL, remarks = False)
        decisions, pending = _decide_all(pending, decide, outer_first, dict(mode = "lsr", hoist = hoist, reuse = reuse))
        for l, decision, plans in decisions if outer_first else reversed(decisions):
            passes.remark(l, decision.code, decision.message, changed = decision.apply != None)
        steps = [(l, decision, [plan.commit() for plan in plans]) for l, decision, plans in decisions if decision.apply]
        for l, decision, values in steps:
            values.extend([l.guard(decision.guard, hoist)] if decision.guard else [])
        f.edit(lambda editor: [decision.apply(editor, *values) for _, decision, values in steps])
        changed = changed or len(steps) > 0
    return changed

def _decide_all(loops, decide, outer_first, options):
    decisions, waiting, taken = [], [], set()
    for l in loops:
        if any([other in taken for other in ([l.parent] if outer_first else l.children)]):
            taken.add(l)
            waiting += [] if outer_first else [l]
            continue
        simple = l.preheader and len(l.latches) == 1
        decision = decide(l) if simple else refuse("not-simple", "a computed jump keeps it from having a preheader and one latch")
        plans = []
        if decision.apply:
            entry = l.preheader.terminator
            typed = [value if type(value) == "tuple" else (value, None) for value in decision.values]
            plans = [expander.plan(e, entry, type = t, **options) for e, t in typed]
            if all([plan.legal for plan in plans + ([expander.check(decision.guard, entry)] if decision.guard else [])]):
                taken.add(l)
            else:
                decision = refuse("cannot-expand", "what it needs cannot be computed before the loop")
        decisions.append((l, decision, plans))
    return decisions, waiting

def hint(l, name):
    """What the loop's metadata says under llvm.loop.NAME, or None."""
    return l.metadata.get("llvm.loop." + name)

def pragma_refusal(l, family, defers = True):
    """A refusal if the loop's pragmas forbid a family of transformations, such as "unroll", or ask for another one first."""
    hints = {name.removeprefix("llvm.loop."): value for name, value in l.metadata.items()}
    asked = [name for name in _REQUESTS if hints.get(name)] + (["interleave.count"] if hints.get("interleave.count", 1) > 1 else [])
    if hints.get(family + ".disable") or hints.get(family + ".enable") == False:
        return refuse("pragma", "its metadata says llvm.loop.%s.disable" % family)
    if any([name.startswith(family + ".") for name in asked]):
        return None
    if hints.get("disable_nonforced"):
        return refuse("pragma", "its metadata allows only what a pragma asks for")
    return refuse("pragma", "it is kept for what its pragma asks: llvm.loop." + asked[0]) if asked and defers else None

def copy_refusal(l):
    """A refusal if the loop may not be copied."""
    why = l.why_not_clone
    return refuse("cannot-copy", why) if why else None

def phis(block):
    return [v for v in block.instructions if v.opcode == "phi"]

def incoming(phi, block):
    return phi.operands[phi.targets.index(block)]

def is_inside(v, l):
    """Whether v is an instruction of the loop, at any depth."""
    return v.block != None and l.contains(v.block)

def is_affine(e, l):
    """Whether an expression, which may be None, is a recurrence of the loop with an invariant step."""
    return e != None and e.kind == "addrec" and e.loop == l and len(e.operands) == 2

def size(l):
    """Its instructions that are likely to make code."""
    return len([v for v in l.instructions if v.opcode not in ("phi", "bitcast")])

def exiting_blocks(l):
    return [b for b in l.blocks if not all([l.contains(to) for to in b.successors])]

def is_rotated(l):
    """Whether the loop's only exit is the test at its end, so that every iteration is a whole one."""
    return exiting_blocks(l) == l.latches and l.latches[0].terminator.opcode == "br"

def peel(editor, l, count, suffix = "peel"):
    """Puts copies of the first iterations before the loop, and returns them."""
    header, latch, last, copies = l.header, l.latches[0], l.preheader, []
    for _ in range(count):
        copy = editor.clone(l, suffix)
        editor.redirect(last, header, copy[header])
        last = copy[latch]
        editor.redirect(last, copy[header], header)
        copies.append(copy)
    return copies
