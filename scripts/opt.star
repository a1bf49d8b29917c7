"""Transform IR with a pipeline of passes, and write it back."""

ABOUT = """Transforms IR with a pipeline of passes, and writes it back.

A pipeline is a list such as licm,indvars,dce. It may hold options, as in
loop-data-prefetch<distance=400>; repeat(a,b), which goes on until nothing changes;
opt(a,b), which runs LLVM's passes; and files that define transform(f) or run(m)."""

args = flags.parse(ABOUT, [
    flags.arg("file", "IR, bitcode or source; - is standard input", required = False, placeholder = "FILE"),
    flags.list("passes", "the pipeline; without one the input is only verified", short = "p", placeholder = "A,B"),
    flags.string("output", "where to write the result", short = "o", default = "-", placeholder = "OUT"),
    flags.string("hoist", "where expanded code goes: a bundled policy, or a file that defines hoist", placeholder = "POLICY"),
    flags.string("target", "a target's name, a triple or a file; by default the module's triple", placeholder = "T"),
    flags.bool("reprint", "print every function from its parsed form, even an untouched one"),
    flags.bool("remarks", "say what each pass did to each loop, or why it did nothing"),
    flags.bool("print-changed", "show each pass's edits as a diff"),
    flags.bool("time-passes", "show the time that each pass took"),
    flags.bool("verify-each", "verify after every pass, not only before writing"),
    flags.int("bisect-limit", "make only the first N transformations, and list them all", placeholder = "N"),
    flags.string("bisect", "find the first transformation that changes what function F computes, or after which file F's good(m) is False", placeholder = "F"),
    flags.bool("disable-output", "write no IR"),
    flags.bool("list-passes", "list the built-in passes"),
    flags.bool("S", "write text, as is always done; accepted for opt's sake"),
], example = "opt.star loops.ll --passes indvars,loop-reduce -o out.ll")

def pipeline():
    parsed = catch(passes.parse, ",".join(args.passes), args.hoist)
    if parsed.error:
        flags.error(parsed.error)
    return parsed.value

def judge(m):
    """Returns the test that --bisect names."""
    if args.bisect.endswith(".star"):
        return getattr(load_file(args.bisect), "good", None) or fail("%s does not define good(m)" % args.bisect)
    entry = m.function(args.bisect)
    if not entry.compare(entry).same:
        fail("the interpreter finishes no run of %s, so it cannot judge; give --bisect a file that defines good(m)" % entry)
    return lambda changed: not entry.compare(changed.function(entry.name)).difference

def bisect(m, steps):
    culprit = passes.bisect(m, steps, judge(m), target = args.target)
    print(culprit.remark if culprit else "the whole pipeline is good")
    exit(1 if culprit else 0)

def transform(m, steps):
    remarks = passes.run(
        m,
        steps,
        target = args.target,
        verify_each = args.verify_each,
        print_changed = args.print_changed,
        time_passes = args.time_passes,
        limit = args.bisect_limit,
        remarks = args.remarks,
    )
    for remark in remarks:
        eprint(remark)
    if args.disable_output:
        m.verify()
    else:
        m.write(args.output, reprint = args.reprint)

if args.list_passes:
    print(fmt.table(passes.known.items()))
elif not args.file:
    flags.error("missing FILE, as in: opt.star loops.ll --passes indvars,loop-reduce -o out.ll")
elif args.bisect_limit != None and args.bisect_limit < 0:
    flags.error("--bisect-limit must not be negative")
else:
    steps = pipeline()
    (bisect if args.bisect else transform)(ir.read(args.file), steps)
