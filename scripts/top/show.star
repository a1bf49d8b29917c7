"""What analyze.star prints for --top and --profile."""

load("analyze/answers.star", "answer_of")
load("lib/heat.star", "heat")
load("lib/places.star", "shown_place")
load("lib/ranking.star", "ranked")
load("lib/vectors.star", "vectorization")
load("lib/warnings.star", "collector")
load("top/obstacles.star", "dependences", "obstacles", "spelled")

DEFAULT_COUNT = 10
WIDTH = 106  # of a row; --json has all of it

def _strides(l):
    """The accesses that move, by their stride in bytes; None stands for one that is not known to be fixed."""
    by_stride = {}
    for v in l.accesses:
        if v.stride == None or v.stride.signed != 0:
            stride = v.shape and v.shape.strides[-1] if v.stride != None else None
            by_stride.setdefault(stride and str(stride), set()).add(spelled(v))
    return [{"stride": stride, "accesses": list(names)} for stride, names in by_stride.items()]

def _facts(rank, entry, vectors, collect):
    l, clang = entry.loop, vectors(entry.loop)
    return dict(
        rank = rank,
        share = entry.own,
        inclusive_share = entry.inclusive,
        growth = None if entry.is_guess else entry.growth,
        strides = _strides(l),
        dependences = dependences(l),
        warnings = [{"rule": w.rule, "message": w.message} for w in collect(l)],
        vectorized = clang and clang.vectorized,
        vectorization = clang and clang.reason,
        obstacles = [] if clang and clang.vectorized else obstacles(l),
    )

def _percent(share):
    return fmt.fixed(100 * share, 1) + "%"

def _iterations(l):
    answer = answer_of(l)
    return "%s iterations" % answer.text if answer.kind != "unknown" else "no count (%s)" % answer.obstacle.kind

def _first(items, count = 1, separator = "; "):
    return separator.join(items[:count]) + (" (+%d)" % (len(items) - count) if len(items) > count else "")

def _clipped(text):
    letters = list(fmt.plain(text).codepoints())
    return "".join(letters if len(letters) <= WIDTH else letters[:WIDTH - 3] + ["..."])

def _print_entry(entry, facts):
    l = entry.loop
    where = shown_place(l) or "%s %s" % (l.function.module.name, l)
    weight = str(entry.growth) + "?" * int(entry.is_guess) if entry.own == None else "%s (%s)" % (_percent(entry.own), _percent(entry.inclusive))
    name = _clipped(l.function.short_name)
    print("%s. %s  %s in %s: %s" % (fmt.pad(facts["rank"], -2), fmt.style(fmt.plain(weight), "green"), fmt.style(fmt.plain(where), "bold"), name, _clipped(_iterations(l))))
    strides = ["%s for %s" % (s["stride"] or "unknown", _first(s["accesses"])) for s in facts["strides"]]
    rows = ["strides: %s; dependences: %s" % (_first(strides, 2, ", ") or "none", _first(facts["dependences"]) or "none")]
    if facts["vectorized"] != None:
        rows.append("%s: %s" % ("vectorised" if facts["vectorized"] else "not vectorised", facts["vectorization"]))
    if facts["obstacles"]:
        rows.append("obstacle: " + _first(facts["obstacles"]))
    for row in rows:
        print("    " + _clipped(row))
    for w in facts["warnings"]:
        print("    %s %s [%s]" % (fmt.style("warning:", "yellow"), fmt.plain(w["message"]), w["rule"]))

def _print_top(args, modules, loops, print_json):
    measured = heat(args.profile, modules) if args.profile != None else None
    for note in measured.notes if measured else []:
        eprint("%s: %s %s" % (fmt.plain(args.profile), fmt.style("warning:", "yellow"), fmt.plain(note)))
    loops = [l for l in loops if args.system or l.origin or not l.is_system]
    entries = ranked(loops, args.top or DEFAULT_COUNT, measured)
    vectors, collect = vectorization(), collector()
    for i, entry in enumerate(entries):
        facts = _facts(i + 1, entry, vectors, collect)
        if args.json:
            print_json(entry.loop.function.module.name, entry.loop.function, [entry.loop], facts)
        else:
            _print_entry(entry, facts)
    if args.json:
        return
    shown = "%d of %s" % (len(entries), fmt.count(len(loops), "loop"))
    if measured:
        print("%s, with %s of the %s. In brackets: with inner loops and calls." % (shown, _percent(sum([e.own for e in entries])), measured.unit))
    else:
        print("%s, by growth in one call%s. --profile ranks by measured cost." % (shown, "; ? marks a guess" * int(any([e.is_guess for e in entries]))))

def printer(args, print_json):
    """Returns a struct of add_module(m) and show(file, f, loops), which gather the input, and finish(), which ranks it."""
    if args.top != None and args.top < 1:
        flags.error("--top must be at least 1")
    if args.listing or args.ir or not args.json and (args.values or args.explain):
        flags.error("--top and --profile go with neither --listing nor --ir, and with --values and --explain only under --json")
    if args.profile not in (None, "-") and not files.exists(args.profile):
        fail("%s: no such file or directory" % args.profile)  # before a whole project is compiled
    modules, gathered = [], []
    return struct(
        add_module = modules.append,
        show = lambda file, f, loops: gathered.extend(loops),
        finish = lambda: _print_top(args, modules, gathered, print_json),
    )
