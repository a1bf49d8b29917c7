"""Delete the loops that end, have no effect and hand on no value."""

load("lib/rewrite.star", "change", "instructions", "phis", "pragma_refusal", "refuse", "rewrite_loops")

def transform(f, nests = True):
    """Without `nests`, only innermost loops are deleted. Run indvars first to replace the values that a loop hands on."""

    def decide(l):
        if l.children and not nests:
            return refuse("not-innermost", "it holds another loop")
        return pragma_refusal(l, "deletion", defers = False) or obstacle(l) or change("deleted", "deleted it", lambda editor: bypass(editor, l))

    rewrite_loops(f, decide, outer_first = True)

def obstacle(l):
    """A run could tell that such a loop is gone only by undefined behaviour that is gone with it."""
    for v in instructions(l.blocks):
        # A stack slot or a token can be used after the loop without a phi.
        if v.has_side_effects and v.opcode not in ("br", "switch") or v.opcode == "alloca" or str(v.type) == "token":
            return refuse("has-effect", "it has an effect: " + v.text())
    if len(l.exit_blocks) != 1:
        return refuse("chooses-exit", "it does not end in exactly one place")
    for phi in phis(l.exit_blocks[0]):
        handed = set([v for v, block in zip(phi.operands, phi.targets) if l.contains(block)])
        if phi.users and (len(handed) > 1 or any([v.block and l.contains(v.block) for v in handed])):
            return refuse("value-used", "%s is used after it" % list(handed)[0])
    return None if l.always_ends else refuse("may-not-end", "it is not proved to end")

def bypass(editor, l):
    [after] = l.exit_blocks
    for phi in phis(after):
        if not phi.users:
            phi.erase()
    editor.redirect(l.preheader, l.header, after, like = [b for b in after.predecessors if l.contains(b)][0])
