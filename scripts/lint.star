"""Warn of counters that can wrap, exits never taken, accesses past their object and column-wise walks."""

load("lib/inputs.star", "INPUTS", "modules")
load("lib/lint.star", "RULES", "findings")

args = flags.parse(
    "Warns of likely mistakes in loops. The rules are %s. " % ", ".join(RULES.keys()) +
    "The exit status is 1 if there is a warning or a file cannot be read.",
    INPUTS + [
        flags.list("only", "check only these rules, separated by commas", placeholder = "RULES"),
        flags.list("ignore", "skip these rules, separated by commas", placeholder = "RULES"),
        flags.bool("json", "print one JSON object for each warning"),
    ],
    example = "scevscript lint.star src/\nscevscript lint.star compile_commands.json --ignore column-walk",
)

def rule_names(lists):
    names = [name.strip() for text in lists for name in text.split(",")]
    for name in names:
        if name not in RULES:
            flags.error("there is no rule %r; the rules are %s" % (name, ", ".join(RULES.keys())))
    return names

only, ignored = rule_names(args.only), rule_names(args.ignore)
rules = [rule for rule in RULES if (rule in only or not only) and rule not in ignored]

def show(file, l, location, found):
    if args.json:
        print(fmt.json(file = file, function = l.function.name, header = l.header.name, location = location, rule = found.rule, message = found.message))
        return
    place = location or "%s: %s, loop %s" % (file, l.function.demangled, l)
    print("%s: %s %s [%s]" % (fmt.style(fmt.plain(place), "bold"), fmt.style("warning:", "yellow"), fmt.plain(found.message), found.rule))

loops, seen = 0, set()
for m in modules(args):
    for l in m.loops:
        loops += 1
        for found in findings(l, rules):
            # Inlining and headers repeat one line of source in many loops.
            source = found.at.source or l.source
            key = (found.rule, (source.path, source.line, source.column) if source else found.at)
            if key not in seen:
                seen.add(key)
                show(m.name, l, found.at.location or l.location, found)
if not args.json:
    eprint("%s in %s" % (fmt.count(len(seen), "warning"), fmt.count(loops, "loop")))
if seen:
    exit(1)
