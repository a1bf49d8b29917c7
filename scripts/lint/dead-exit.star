"""The rule dead-exit."""

def dead_exit(l):
    """The loop has an exit that it never takes."""
    exits, found = l.exits, []
    counts = [e.backedges.unsigned for e in exits if e.backedges != None]
    first = min([n for n in counts if n != None] or [0])
    for way_out in exits:
        branch = way_out.block.terminator

        # A compiler's own safety checks and constant conditions are dead on purpose.
        if branch.opcode != "br" or branch.operands[0].opcode == "constant" or way_out.target.terminator.opcode == "unreachable":
            continue
        if way_out.block.loop != l:
            continue
        needs = way_out.backedges.unsigned if way_out.backedges != None else None
        if way_out.never:
            found.append((branch.operands[0], "this exit is never taken: its test has the same outcome in every iteration"))
        elif needs != None and first < needs:
            found.append((branch.operands[0], "this exit is never taken: it waits for iteration %d, but another ends the loop in iteration %d" % (needs, first)))
    return found
