"""Build a project in several ways, check each, and time it against plain clang."""

load("bench/measure.star", "bench_flags", "open_bench", "processor")
load("bench/show.star", "page", "print_results")
load("bench/variants.star", "swept", "variant")

ABOUT = """Builds copies of the project in this folder in several ways, checks that each prints what
plain clang's does, and times it over many placements of the code.

A SPEC is cc.star's --passes, --hoist and --target, and --cflags, in one string. A bare pipeline
will do; default is cc.star's own, and clang is none. The status is 1 if a variant fails to
build, crashes, hangs or prints something else."""

args = flags.parse(ABOUT, [
    flags.list("try", "a variant; may be repeated", placeholder = "SPEC", required = True),
    flags.list("sweep", "try each SPEC that mentions {NAME} with each of the values", placeholder = "NAME=A,B"),
] + bench_flags(required = True) + [
    flags.int("top", "how many of each variant's changed functions to list", default = 5, placeholder = "N"),
    flags.string("page", "also write the results as a page, with a plot", placeholder = "OUT.html"),
    flags.bool("json", "print one object for each variant, the first being plain clang"),
], example = "scevscript bench.star --build make --run './demo input' --try default --try '--passes mem2reg,licm,opt(default<O2>) --hoist never'")

variants = [variant(spec) for spec in swept(getattr(args, "try"), args.sweep)]
results = open_bench(args)(variants)
name = processor()
if args.json:
    for result in results:
        print(fmt.json(**dict(result, processor = name)))
else:
    print_results(results, name, args.clock, args.top)
for v, result in zip([None] + variants, results):
    idle = ["the policy never had more than one position to choose from"] if v and v.hoist and result["choices"] == 0 else []
    for line in result["notes"] + idle + ([result["problem"]] if result["problem"] else []):
        eprint("%s: %s" % (fmt.plain(result["variant"]), line))
if args.page:
    files.write(args.page, page(results, name, args.clock, args.run))
if not all([result["same_output"] for result in results]):
    exit(1)
