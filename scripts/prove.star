"""Prove each loop's count, no-wrap facts and exit values with z3."""

load("lib/inputs.star", "INPUTS", "SYSTEM_FLAG", "is_shown", "modules")

args = flags.parse(
    "States each loop's count, no-wrap facts and exit values as SMT-LIB, from the meaning of the IR alone, and has z3 " +
    "prove them by induction at their real widths. Without z3 it only writes the files.",
    INPUTS + [
        flags.string("function", "only this function, by symbol or source name", short = "f", placeholder = "F"),
        flags.int("timeout", "the seconds that z3 gets for each query", default = 2, placeholder = "SECONDS"),
        flags.string("output", "write a file for each claim here; without z3, the default is proofs", short = "o", placeholder = "DIR"),
        flags.bool("quiet", "list only the claims that are not proved", short = "q"),
        SYSTEM_FLAG,
    ],
    example = "scevscript prove.star kernel.c\nscevscript prove.star kernel.ll --function sum -o proofs",
)

COLORS = {"proved": "green", "refuted": "red", "undecided": "yellow"}

has_solver = tools.find("z3") != None
directory = args.output or (None if has_solver else "proofs")
tally = {verdict: 0 for verdict in COLORS}
written = []

def save(claim):
    name = "".join([c if c.isalnum() else "_" for c in claim.function.name[:60].codepoints()])
    files.make_directory(directory)
    written.append("%s/%d-%s-%s.smt2" % (directory, len(written) + 1, name, claim.kind))
    files.write(written[-1], claim.smt)

def remark(m, claim):
    if claim.verdict != "refuted":
        return claim.why
    numbers = ",".join([str(n) for n in claim.args])
    return "%s; see check.star %s --entry %s --args=%s" % (claim.why, m.name, claim.function.name, numbers)

def prove(m, f):
    rows = []
    for claim in f.prove(args.timeout, solve = has_solver):
        tally[claim.verdict] += 1
        if directory and claim.smt:
            save(claim)
        if claim.verdict != "proved" or not args.quiet:
            rows.append([fmt.style(claim.verdict, COLORS[claim.verdict]), claim.statement])
        if claim.why and has_solver:
            rows.append(["", fmt.style(fmt.plain(remark(m, claim)), "dim")])
    if rows:
        print(fmt.style(fmt.plain(f.demangled), "bold"))
        print(fmt.table(rows, indent = "  "))

m, found = None, False
for m in modules(args):
    for f in m.functions:
        if f.matches(args.function) if args.function else is_shown(args, f):
            found = True
            prove(m, f)
if m == None:
    exit(1)
if args.function and not found:
    m.function(args.function)  # fails, and suggests the nearest name
print("%s: %s" % (fmt.count(sum(tally.values()), "claim"), ", ".join(["%d %s" % (n, verdict) for verdict, n in tally.items()])))
if written:
    print("wrote %s to %s" % (fmt.count(len(written), "file"), directory))
if not has_solver:
    eprint("z3 was not run, so nothing is proved: install it (on Debian, apt install z3), or set SCEVSCRIPT_Z3 to its path")
if tally["refuted"]:
    exit(1)
