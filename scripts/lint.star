"""Warn of counters that can wrap, exits never taken, accesses past their object and loops that are needlessly slow."""

load("lib/baseline.star", "new_warnings", "read_baseline", "record")
load("lib/changes.star", "is_touched", "project_root", "read_changes")
load("lib/inputs.star", "INPUTS", "SYSTEM_FLAG", "modules")
load("lib/lint.star", "RULES")
load("lib/places.star", "shown_location")
load("lib/sarif.star", "sarif", "summary_of")
load("lib/warnings.star", "collector", "rules_with")

ABOUT = """Warns of likely mistakes in loops. A comment such as NOLINT(dead-exit) silences one.
The exit status is 1 if there is a warning or a file cannot be read. The rules:

""" + "\n".join(["%s: %s" % (name, summary_of(name, rule)) for name, rule in RULES.items()])

args = flags.parse(
    ABOUT,
    INPUTS + [
        flags.list("only", "check only these rules, separated by commas", placeholder = "RULES"),
        flags.list("ignore", "skip these rules, separated by commas", placeholder = "RULES"),
        flags.list("rules", "add the rules of a Starlark file that defines RULES", placeholder = "FILE"),
        flags.string("baseline", "leave out the warnings that an earlier --json printed to this file", placeholder = "FILE"),
        flags.string("changed", "only the loops that git says have changed since this revision", placeholder = "REV"),
        SYSTEM_FLAG,
        flags.bool("json", "print one JSON object for each warning"),
        flags.bool("sarif", "print a SARIF 2.1.0 log"),
    ],
    example = "scevscript lint.star src/\nscevscript lint.star compile_commands.json --baseline known.json --sarif",
)

def chosen_rules():
    known = rules_with(args.rules)
    only, ignored = [[name.strip() for text in lists for name in text.split(",")] for lists in (args.only, args.ignore)]
    for name in only + ignored:
        if name not in known:
            flags.error("there is no rule %r; the rules are %s" % (name, ", ".join(known.keys())))
    return {name: rule for name, rule in known.items() if (name in only or not only) and name not in ignored}

def print_warning(w):
    if args.json:
        print(record(w, root))
        return
    place = shown_location(w.path, w.line, w.column, w.location) if w.path else "%s: %s, loop %%%s" % (w.module, fmt.demangle(w.symbol), w.header)
    print("%s: %s %s [%s]" % (fmt.style(fmt.plain(place), "bold"), fmt.style("warning:", "yellow"), fmt.plain(w.message), w.rule))

def counts(w):
    return args.system or not w.is_system

if args.json and args.sarif:
    flags.error("choose one of --json and --sarif")
rules = chosen_rules()
root = project_root() if args.json or args.sarif or args.baseline != None or args.changed != None else None
baseline = read_baseline(args.baseline) if args.baseline != None else None
changes = read_changes(args.changed, root) if args.changed != None else None
at_once = baseline == None and changes == None and not args.sarif  # nothing later can excuse a warning

collect, loops, found, names, read = collector(rules), 0, [], [], modules(args)
for m in read:
    names.append(m.name)
    in_module = m.loops
    for i, l in enumerate(in_module):
        progress(m.name, i, len(in_module))
        loops += int(args.system or not l.is_system)
        for w in collect(l):
            if args.json or counts(w):
                found.append(w)
                if at_once:
                    print_warning(w)

new = found if baseline == None else new_warnings(found, baseline, root, names)
shown = new if changes == None else [w for w in new if is_touched(changes, root, w)]
if args.sarif:
    print(sarif(shown, found, rules, root, read.failures))
elif not at_once:
    for w in shown:
        print_warning(w)
if not args.json:
    left_out = [(len(found) - len(new), "in the baseline"), (len(new) - len(shown), "in unchanged loops")]
    eprint("%s in %s" % (fmt.count(len(shown), "warning"), fmt.count(loops, "loop")) + "".join(["; %d more %s" % pair for pair in left_out if pair[0]]))
if any([counts(w) for w in shown]):
    exit(1)
