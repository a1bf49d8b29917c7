"""The output of analyze.star for people: a line for each loop, or an annotated listing, and then the totals."""

load("answers.star", "answer_of", "styled")
load("ir.star", "print_ir_view")
load("lib/places.star", "shown_place")
load("listing.star", "print_listing")

COMMONEST = 5  # reasons in the summary

def printer(args):
    """Returns a struct of show(file, f, loops), to call for each function, and finish()."""
    counts, reasons, seen, hidden, listed = {"counted": 0, "bounded": 0, "unknown": 0}, {}, set(), set(), {}

    def add(kind, reason = None):
        counts[kind] += 1
        if reason:
            reasons[reason] = reasons.get(reason, 0) + 1

    def is_shown(l, in_source):
        """A library's loop is shown at the user's line that it was inlined at, if there is something to say of it."""
        if args.system or not l.is_system or in_source and l.origin and l.max_iterations != None:
            return True
        hidden.add(l.location or l)
        return False

    def is_new(l, answer):
        """A loop that was inlined or instantiated several times appears again only with another answer."""
        key = (l.origin.location if l.origin else None, l.location, answer.text) if l.location else l
        if key in seen and ((l.function, key) not in seen or (l.function, key, l.depth) in seen):  # a macro may hold a nest
            return False
        seen.update([key, (l.function, key), (l.function, key, l.depth)])
        return True

    def show(file, f, loops):
        in_source = f.location != None and not args.ir and not args.values
        loops = [l for l in loops if is_shown(l, in_source)]
        cycles = f.irreducible_cycles if args.system or not f.is_system else []
        if not in_source:
            if loops or cycles:
                print_ir_view(file, f, loops, args, struct(add = add))
            return
        answered = [(l, answer) for l in sorted(loops, key = _position) for answer in [answer_of(l)] if is_new(l, answer)]
        for l, answer in answered:
            add(answer.kind, answer.obstacle and answer.obstacle.kind)
            place = l.origin or l.source
            if args.listing and place:
                listed.setdefault(place.path, []).append(struct(loop = l, location = shown_place(l), line = place.line, answer = answer))
        if not args.listing and (answered or cycles):
            _print_function(f, answered, cycles, args.explain)

    def finish():
        for path, entries in listed.items():
            print_listing(path, entries, whole = not args.function)
        print("%s: %s" % (fmt.count(sum(counts.values()), "loop"), ", ".join(["%d %s" % (n, kind) for kind, n in counts.items()])))
        if sum(reasons.values()) > 1:
            print("The commonest reasons for no exact count:")
            print(fmt.table([[n, reason] for reason, n in sorted(reasons.items(), key = lambda item: -item[1])[:COMMONEST]], indent = "  "))
        if hidden:
            print(fmt.style("Left out: %s of system headers or libraries. --system shows them." % fmt.count(len(hidden), "loop"), "dim"))

    return struct(show = show, finish = finish)

def _position(l):
    """Orders loops as the source does, each after the one around it."""
    path = []
    while l:
        place = l.origin or l.source
        path = [(place.line, place.column) if place else (0, 0), l.header.name] + path
        l = l.parent
    return path

def _print_function(f, answered, cycles, explain):
    growth = f.cost.growth  # with its callees and recursion, but without its assumptions
    if f.assumptions and not f.calls:
        growth = f.growth
    readable = growth != None and not any([notation in str(growth) for notation in ("%", "load(")])
    note = "  " + fmt.style(fmt.plain(growth), "green") if readable else ""
    print(fmt.style(fmt.plain(f.short_name), "bold") + note)
    if f.assumptions:
        print("  assuming " + " and ".join([str(fact) for fact in f.assumptions]))
    rows, advised = [], set()
    for l, answer in answered:
        origin, indent = l.origin, "  " * min(l.depth - 1, 8)
        call = fmt.style(fmt.plain(" (in %s)" % origin.call.partition("<")[0]), "dim") if origin and origin.call else ""
        rows.append([fmt.style(fmt.plain(shown_place(l) or l), "cyan"), indent + styled(answer) + call])
        advice = answer.obstacle and answer.obstacle.advice
        if explain:
            rows += [["", indent + fmt.style(fmt.plain(line), "dim")] for line in fmt.wrap(l.explain(), 96).splitlines()]
        elif advice and advice not in advised:
            advised.add(advice)
            rows.append(["", indent + fmt.plain("for a count, " + advice)])
    for cycle in cycles:
        placed = [v for b in cycle for v in b.instructions if v.location]
        rows.append([fmt.style(fmt.plain(shown_place(placed[0]) if placed else cycle[0]), "cyan"), "not analysed: a cycle that has more than one entry"])
    print(fmt.table(rows, align = "ll", indent = "  "))
    print()
