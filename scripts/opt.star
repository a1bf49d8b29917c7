"""Transform IR with a pipeline of passes, and write it back."""

load("lib/inputs.star", "INPUT_FLAGS", "KINDS", "every_module", "function_in")
load("lib/pipeline.star", "PIPELINE_FLAGS", "WATCH_FLAGS", "parse_pipeline", "run_watched")

ABOUT = """Transforms IR with a pipeline of passes, and writes it back.

A pipeline is a list such as licm,indvars,dce. It may hold options, as in
loop-data-prefetch<distance=400>; repeat(a,b), which goes on until nothing changes;
opt(a,b), which runs LLVM's passes; and files that define transform(f) or run(m).
Without a pipeline the input is only verified."""

args = flags.parse(ABOUT, [
    flags.arg("files", KINDS, many = True, required = False, placeholder = "FILE"),
] + INPUT_FLAGS + PIPELINE_FLAGS + [
    flags.string("output", "where to write the result; for several modules, a directory", short = "o", default = "-", placeholder = "OUT"),
    flags.bool("reprint", "print every function from its parsed form, even an untouched one"),
] + WATCH_FLAGS + [
    flags.string("bisect", "find the first transformation that changes what function F computes, or after which file F's good(m) is False", placeholder = "F"),
    flags.bool("disable-output", "write no IR"),
    flags.bool("list-passes", "list the passes that a pipeline can name"),
    flags.bool("S", "write text, as is always done; accepted for opt's sake"),
], example = "scevscript opt.star loops.ll --passes indvars,loop-reduce -o out.ll")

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

def bisected(found):
    """The module in which --bisect looks."""
    if len(found) > 1 and args.bisect.endswith(".star"):
        flags.error("--bisect with a file takes one module, and the input has %d" % len(found))
    return function_in(found, args.bisect).module if len(found) > 1 else found[0]

def output_paths(found):
    """Several modules go into a directory, each under the path that it was read from."""
    if args.disable_output or len(found) == 1 and len(args.files) == 1:
        return [args.output] * len(found)
    if args.output == "-":
        flags.error("the input has several modules; give -o a directory, or give --disable-output")
    paths = [args.output + "/" + files.relative(m.name).removeprefix("/").removesuffix(".ll") + ".ll" for m in found]
    for path in paths:
        files.make_directory(path.rpartition("/")[0])
    return paths

def transform(m, steps, path):
    run_watched(m, steps, args)
    if args.disable_output:
        m.verify()
    else:
        m.write(path, reprint = args.reprint)

if args.list_passes:
    print(fmt.table(passes.known.items()))
elif not args.files:
    flags.error("missing FILE, as in: opt.star loops.ll --passes indvars,loop-reduce -o out.ll")
elif args.disable_output and args.output != "-":
    flags.error("-o has no effect with --disable-output")
else:
    steps = parse_pipeline(",".join(args.passes), args.hoist)
    found = every_module(args, promote = False)
    if args.bisect:
        bisect(bisected(found), steps)
    for m, path in zip(found, output_paths(found)):
        transform(m, steps, path)
