"""Bound the work of each function, with its callees and recursion, and rank the functions by it."""

load("lib/costs.star", "entry", "fault_text", "link_text", "read_saved", "record", "with_old_growth")
load("lib/inputs.star", "INPUTS", "SYSTEM_FLAG", "is_shown", "modules")

SHOWN = 20  # functions, and faults, unless --top says otherwise
LISTED = 6  # names in one line

args = flags.parse(
    "Bounds the loop bodies begun and the recursive calls made in one call of each function, callees included, and gives " +
    "its order of growth. With --against, the exit status is 1 if some function's growth has risen.",
    INPUTS + [
        flags.string("function", "only this function, by symbol or source name", short = "f", placeholder = "F"),
        flags.int("top", "only the N functions that grow fastest, and the N faults that leave most without a bound; for people, %d by default" % SHOWN, placeholder = "N"),
        flags.string("against", "list the functions that grow faster than in an earlier --json, or in older source or IR", placeholder = "OLD"),
        SYSTEM_FLAG,
        flags.bool("json", "print one JSON object for each function"),
    ],
    example = "scevscript cost.star src/ --top 10\nscevscript cost.star src/ --json > costs.json\nscevscript cost.star src/ --against costs.json",
)

def entries_of(paths = None):
    """The entries of the chosen functions. For people, the copies that headers make of one function count once."""
    found, seen, last = [], set(), None
    for last in modules(args, paths = paths):
        chosen = last.functions
        if args.function:
            chosen = [f for f in chosen if f.name == args.function] or [f for f in chosen if f.matches(args.function)]
        for i, f in enumerate(chosen):
            progress(last.name, i, len(chosen))
            key = (f.name, f.location or last.name)
            if args.json and args.against == None or key not in seen and (args.function or is_shown(args, f)):
                seen.add(key)
                found.append(entry(f, for_people = not args.json))
    if last == None:
        exit(1)
    if not paths and args.function and not found:
        last.function(args.function)  # fails, and suggests the nearest name
    return found

def some(names):
    shown = [fmt.demangle(name) for name in names[:LISTED]]
    return ", ".join(shown) + (" and %d more" % (len(names) - LISTED) if len(names) > LISTED else "")

def print_entry(e, growth):
    print("%s  %s  %s" % (fmt.style(fmt.plain(fmt.demangle(e.function)), "bold"), fmt.style(fmt.plain(e.location or e.file), "dim"), growth))
    rows = [["steps", "at most " + e.steps]] if e.steps not in (None, "0") else []
    rows += [["" if i else "through", link_text(link)] for i, link in enumerate(e.chain if e.growth else e.chain[:-1])]
    rows += [] if e.growth else [["at fault", fault_text(e)]]
    rows += [["excludes", some(e.excludes)]] if e.excludes else []
    if rows:
        print(fmt.table([[label, fmt.plain(text)] for label, text in rows], indent = "  "))
    print()

def growth_text(e):
    return fmt.style(fmt.plain(e.growth), "green") if e.growth else fmt.style("no bound", "yellow")

def ranked(entries):
    """Those with a bound, the fastest growing first, and of constants the largest."""
    constant = lambda e: int(e.steps) if e.steps and e.steps.isdigit() else 0
    return sorted([e for e in entries if e.growth], key = lambda e: (e.growth, constant(e)), reverse = True)

def print_faults(unbounded):
    """One fault often leaves many functions without a bound, so each is named once, with those."""
    faults = {}
    for e in unbounded:
        faults.setdefault(fault_text(e), []).append(e)
    for text, held in sorted(faults.items(), key = lambda item: -len(item[1]))[:args.top or SHOWN]:
        print("%s  %s" % (fmt.style("no bound", "yellow"), fmt.plain(text)))
        print("  in %s\n" % fmt.plain(some([e.function for e in sorted(held, key = lambda e: len(e.chain))])))
    return len(faults)

def print_all(entries):
    if args.function:
        for e in entries:
            print_entry(e, growth_text(e))
        return
    unbounded = [e for e in entries if not e.growth]
    working = [e for e in ranked(entries) if e.steps != "0" or e.growth.exceeds("O(1)")]
    for e in working[:args.top or SHOWN]:
        print_entry(e, growth_text(e))
    longest = max(len(working), print_faults(unbounded))
    rest = len(entries) - len(working) - len(unbounded)
    print("%s: %d with a bound, %d with none, %d with no loop or recursion" % (fmt.count(len(entries), "function"), len(working), len(unbounded), rest))
    if args.top == None and longest > SHOWN:
        print("the first %d of each list are shown; --top %d shows all" % (SHOWN, longest))

def hint_at_other_files(entries):
    defined = set([e.function for e in entries])
    elsewhere = set([name for e in entries for name in e.excludes if name in defined])
    if elsewhere and not args.whole_program:
        eprint("calls of %s in other files were not followed; --whole-program follows them" % fmt.count(len(elsewhere), "function"))

def compare(entries, old):
    compared = with_old_growth(entries, old)
    found = [(e, was) for e, was in compared if e.growth == None or e.growth > was]
    for e, was in found[:args.top]:
        if args.json:
            print(record(e, was = was))
        else:
            print_entry(e, "%s, was %s" % (growth_text(e), fmt.plain(was)))
    if not args.json:
        print("growth has risen in %d of the %s that had a bound" % (len(found), fmt.count(len(compared), "function")))
    if found:
        exit(1)

def older():
    saved = read_saved(args.against)
    if saved != None:
        return saved
    return entries_of([args.against])

if args.top != None and args.top < 1:
    flags.error("--top must be at least 1")
if args.against != None:
    old = older()
    compare(entries_of(), old)
elif args.json:
    entries = entries_of()
    for e in entries if args.top == None else ranked(entries)[:args.top]:
        print(record(e))
else:
    entries = entries_of()
    print_all(entries)
    hint_at_other_files(entries)
