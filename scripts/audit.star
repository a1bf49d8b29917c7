"""Check LLVM's own counts, bounds and no-wrap flags, against ours, by running and with z3."""

load("lib/inputs.star", "INPUTS", "SYSTEM_FLAG", "is_shown", "modules")
load("lib/llvm-scev.star", "ask", "statements")

ABOUT = """Asks the installed opt for its counts, bounds and no-wrap flags, and judges each by what it means.
SCEVSCRIPT_OPT chooses another opt. The status is 1 if a claim is refuted.

""" + fmt.table([
    ["agrees", "it means what we say, however it is written"],
    ["weaker", "we say more: a lower bound, or a count where LLVM has none"],
    ["stronger", "it says more than we do, and z3 proves it"],
    ["refuted", "a run contradicts it, on the arguments that are shown"],
    ["undecided", "none of these could be shown"],
], indent = "  ")

args = flags.parse(ABOUT, INPUTS + [
    flags.string("function", "only this function, by symbol or source name", short = "f", placeholder = "F"),
    flags.int("timeout", "the seconds that z3 gets for each query", default = 2, placeholder = "SECONDS"),
    flags.int("opt-timeout", "the seconds that opt gets for each module", default = 60, placeholder = "SECONDS"),
    flags.bool("no-solver", "only run and compare, without z3"),
    flags.string("report", "write a small file for a bug report here for each refuted claim", placeholder = "DIR"),
    flags.bool("all", "list the claims that agree too"),
    SYSTEM_FLAG,
    flags.bool("json", "print one JSON object for each claim"),
], example = "scevscript audit.star loops.ll --report bugs")

COLORS = {"agrees": "green", "weaker": "cyan", "stronger": "yellow", "refuted": "red", "undecided": "dim"}
KINDEST = ["agrees", "weaker", "stronger", "undecided", "refuted"]

if args.opt_timeout < 1:
    flags.error("--opt-timeout must be at least 1")
solve = not args.no_solver and tools.find("z3") != None
tally = {verdict: 0 for verdict in COLORS}
reports = []

def widths(f, l, statement):
    """The bits that bare numbers may have. Older versions give no type to a constant count, so a negative one can mean several."""
    if statement.value:
        return [f.value(statement.value).type.bits]
    tested = [w.type for v in l.instructions if v.opcode in ("phi", "icmp", "switch") for w in v.operands]
    known = sorted(set([t.bits for t in tested if t.is_integer or t.is_pointer])) or [64]
    if statement.text.isdigit():
        return [max(known[-1], 64)]
    return known if statement.text.removeprefix("-").isdigit() else known[-1:]

def readings(f, statement):
    """What a statement may mean, as assertions for f.audit."""
    l = f.loop(statement.header)
    if statement.text == None:
        return [(l, statement.kind, None)]
    parsed = [catch(scev.parse, statement.text, f, bits) for bits in widths(f, l, statement)]
    found = [p.value for p in parsed if not p.error] or fail(parsed[-1].error)
    if statement.value and (found[0].kind != "addrec" or found[0].loop != l):
        fail("it is no recurrence once simplified")
    return [(l, statement.kind, e) for e in found]

def judge(f, said):
    """Pairs of a statement and the verdict on its kindest reading. A missing count is listed if we have one."""
    read = [catch(readings, f, s) for s in said]
    assertions = [a for r in read for a in r.value or []]
    audits = f.audit(assertions, args.timeout, solve) if assertions else []
    judged = []
    for s, r in zip(said, read):
        if r.error:
            audit = struct(verdict = "undecided", ours = None, why = "it cannot be read: " + r.error, args = None)
        else:
            audit, audits = min(audits[:len(r.value)], key = lambda a: KINDEST.index(a.verdict)), audits[len(r.value):]
        if s.text != None or audit.ours != None:
            judged.append((s, audit))
    return judged

def in_words(s):
    if s.value:
        return "%s is %s, as %s" % (s.value, s.kind, s.text)
    if s.text == None:
        return "%s has no count" % s.header
    return "%s takes %s%s backedges" % (s.header, "at most " if s.kind == "maximum" else "", s.text)

def refutation(f, audit):
    return "%s(%s): %s" % (f, ", ".join([str(n) for n in audit.args]), audit.why)

def copied_flag(f, s):
    """LLVM gives a counter the flags of its increment, whether or not the poison that they make would matter."""
    v = s.value and f.value(s.value)
    if v and v.opcode == "phi" and any([s.kind in w.flags for w in v.operands if v in w.operands]):
        return "its increment has %s in the IR, where that only makes the value poison" % s.kind
    return None

def write_report(f, s, audit, opt):
    version = [line.strip() for line in tools.run("opt", ["--version"]).stdout.splitlines() if "version" in line][:1]
    header = ["RUN: opt %s %%s" % " ".join(["'%s'" % a if "<" in a else a for a in opt.args])] + version + [
        "Scalar evolution says that " + in_words(s) + ".",
        "A call without undefined behaviour contradicts that, " + refutation(f, audit) + ".",
    ]
    files.make_directory(args.report)
    reports.append("%s/%d-%s.ll" % (args.report, len(reports) + 1, "".join([c if c.isalnum() else "_" for c in f.name[:60].codepoints()])))
    files.write(reports[-1], "".join(["; %s\n" % fmt.plain(line) for line in header]) + "\n" + f.extract(callees = True))
    return reports[-1]

def show(name, f, judged, opt):
    rows = []
    for s, audit in judged:
        tally[audit.verdict] += 1
        report = write_report(f, s, audit, opt) if args.report != None and audit.verdict == "refuted" else None
        ours = None if audit.ours == None else str(audit.ours)
        if args.json:
            print(fmt.json(file = name, function = f.name, header = s.header[1:], kind = s.kind, llvm = s.text, ours = ours, verdict = audit.verdict, why = audit.why, args = audit.args, report = report))
        elif args.all or audit.verdict != "agrees":
            rows.append([fmt.style(audit.verdict, COLORS[audit.verdict]), fmt.plain(in_words(s))])
            notes = [ours and audit.verdict != "agrees" and "ours: " + ours, refutation(f, audit) if audit.args != None else audit.why]
            notes += [audit.verdict == "refuted" and copied_flag(f, s), report and "see " + report]
            rows.extend([["", fmt.style(fmt.plain(note), "dim")] for note in notes if note])
    if rows:
        print(fmt.style(fmt.plain("%s in %s" % (f.demangled, name)), "bold"))
        print(fmt.table(rows, indent = "  "))

failed, read, matched = False, False, False
for m in modules(args, analyze = False):
    read = True
    progress("asking opt about " + m.name)
    opt = ask(m.text(), args.opt_timeout)
    seen = None if opt.error else catch(ir.parse, opt.module, "what opt wrote")
    if opt.error or seen.error:
        eprint(fmt.plain("%s: %s" % (m.name, opt.error or seen.error)))
        failed = True
        continue
    said = statements(opt.printed)
    functions = [f for f in seen.value.functions if (f.matches(args.function) if args.function else args.json or is_shown(args, f))]
    for done, f in enumerate(functions):
        matched = True
        progress("auditing %s in %s" % (f, m.name), done, len(functions))
        show(m.name, f, judge(f, said.get(str(f), [])), opt)
if read and args.function and not matched and not failed:
    fail("no input defines a function called %r" % args.function)
if read and not args.json:
    print("%s: %s" % (fmt.count(sum(tally.values()), "claim"), ", ".join(["%d %s" % (n, verdict) for verdict, n in tally.items()])))
if not solve and not args.no_solver:
    eprint("z3 was not found, so what says more than we do stays undecided: install it (on Debian, apt install z3), or set SCEVSCRIPT_Z3 to its path")
if tally["refuted"] or failed or not read:
    exit(1)
