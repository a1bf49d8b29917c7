"""Delete the loops that end, have no effect and hand on nothing that a formula cannot give."""

load("lib/rewrite.star", "change", "is_inside", "phis", "pragma_refusal", "refuse", "rewrite_loops")

def transform(f, nests = True, closed_forms = True, hoist = None):
    """Without `nests`, only innermost loops are deleted. Without `closed_forms`, only those that hand on no value."""

    def decide(l):
        if l.children and not nests:
            return refuse("not-innermost", "it holds another loop")
        refusal = pragma_refusal(l, "deletion", defers = False) or obstacle(l)
        if refusal:
            return refusal
        results = {}
        for phi in [phi for phi in phis(l.exit_blocks[0]) if phi.users]:
            v = phi.operands[0]
            if len(set(phi.operands)) > 1 or is_inside(v, l):
                results[phi] = v.exit_value(l) if closed_forms and len(set(phi.operands)) == 1 else None
                if results[phi] == None:
                    return refuse("value-used", "%s is used after it" % v)
        message = "deleted it" + (", and computed %s without it" % fmt.count(len(results), "value") if results else "")
        apply = lambda editor, *values: bypass(editor, l, zip(results, values))
        return change("deleted", message, apply, [(e, phi.type) for phi, e in results.items()])

    rewrite_loops(f, decide, outer_first = True, hoist = hoist, reuse = False)

def obstacle(l):
    """A run could tell that such a loop is gone only by undefined behaviour that is gone with it."""
    for v in l.instructions:
        # A stack slot or a token can be used after the loop without a phi.
        if v.has_side_effects and v.opcode not in ("br", "switch") or v.opcode == "alloca" or str(v.type) == "token":
            return refuse("has-effect", "it has an effect: " + v.text())
    if len(l.exit_blocks) != 1 or not all([l.contains(b) for b in l.exit_blocks[0].predecessors]):
        return refuse("chooses-exit", "it does not end in exactly one place of its own")
    return None if l.always_ends else refuse("may-not-end", "it is not proved to end")

def bypass(editor, l, results):
    [after] = l.exit_blocks
    for phi, value in results:
        for block in phi.targets:
            phi.set_incoming(block, value)
    for phi in phis(after):
        if not phi.users:
            phi.erase()
    editor.redirect(l.preheader, l.header, after, like = after.predecessors[0])
