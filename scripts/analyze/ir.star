"""Loops as the IR has them: backedges, recurrences and strides, in LLVM's notation."""

load("../lib/nests.star", "USEFUL_BOUND", "growth_note", "total_rows")

def values_of(l):
    return [v for b in l.blocks if b.loop == l for v in b.instructions if v.scev != None]

def named(v):
    return "%s (%s)" % (v, v.source_name) if v.source_name not in (None, v.name) else str(v)

def legend(e):
    """The names in the source of those values in e that go by another in the IR."""
    parts, seen, names = [e] if e else [], set(), []
    while parts:
        part = parts.pop()
        if part not in seen:
            seen.add(part)
            parts += reversed(part.operands)
            if part.value and part.value.source_name not in (None, part.value.name):
                names.append("%s is %s" % (part.value, part.value.source_name))
    return ", ".join(names)

def unsigned(count):
    """A count for people. LLVM's notation would print a large constant as negative."""
    return count.unsigned if count.kind == "constant" else count

def count_rows(l):
    """What is known of how often l runs, and whether that is a count or a bound."""
    if l.backedges != None:
        if l.body != l.header and all([not l.body.dominates(e.block) or e.never for e in l.exits]):
            return [["trips", fmt.style(unsigned(l.backedges), "green") + fmt.style("  (the test at the top runs once more)", "dim")]], "counted"
        note = "" if any([e.block in l.latches for e in l.exits]) else "  (the last one ends early, at a test)"
        return [["trips", fmt.style(unsigned(l.trips), "green") + fmt.style(note, "dim")], ["backedges", unsigned(l.backedges)]], "counted"
    symbolic = l.max_backedges != None and l.max_backedges.kind != "constant"
    small = l.constant_max != None and l.constant_max < USEFUL_BOUND
    rows = [["trips", fmt.style("unknown (%s)" % l.why, "yellow")]]
    if symbolic or small:
        bounds = [l.max_backedges] * int(symbolic) + [l.constant_max] * int(small)
        rows.append(["backedges", "at most " + ", and at most ".join([str(bound) for bound in bounds])])
    if l.conditional:
        rows.append(["backedges", "%s if %s" % (unsigned(l.conditional.backedges), " and ".join([str(c) for c in l.conditional.conditions]))])
    return rows, "bounded" if symbolic or small else "unknown"

def print_loop(l, args, tally):
    rows, kind = count_rows(l)
    tally.add(kind)
    names = legend(l.max_backedges)
    if names:
        rows.append(["where", names])
    rows += total_rows(l)
    if args.explain or l.backedges == None:
        rows += [["", fmt.style(line, "dim")] for line in fmt.wrap(l.explain(), 96).splitlines()]
    rows += [["variable", "%s = %s" % (named(v), v.scev)] for v in l.ivs]
    rows += [[v.opcode, "%s, stride %s" % (v.address, "unknown" if v.stride == None else v.stride)] for v in l.accesses]
    if args.values:
        rows += [["value", "%s = %s" % (named(v), v.scev)] for v in values_of(l)]
    indent = "  " * min(l.depth, 20)
    print(indent + heading("loop %s" % l, l.location, "cyan"))
    print(fmt.table(rows, indent = indent + "  "))

def heading(title, location, color):
    return fmt.style(fmt.plain(title), color) + ("  " + fmt.style(fmt.plain(location), "dim") if location else "")

def print_ir_view(file, f, loops, args, tally):
    print(heading(f.demangled, f.location or file, "bold") + growth_note(f))
    if f.assumptions:
        print("  assuming " + " and ".join([str(fact) for fact in f.assumptions]))
    for l in loops:
        print_loop(l, args, tally)
    for cycle in f.irreducible_cycles:
        print("  " + fmt.style("irreducible cycle", "yellow") + ", not analysed: " + ", ".join([str(b) for b in cycle]))
    print()
