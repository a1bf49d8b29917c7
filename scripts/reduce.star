"""Say which induction variables strength reduction would choose, what came second, and why."""

load("lib/inputs.star", "INPUTS", "SYSTEM_FLAG", "every_module", "function_in", "is_shown")
load("lib/pipeline.star", "PIPELINE_FLAGS", "parse_pipeline")

ABOUT = """Says, for each loop, what loop-reduce would choose, what came second, and why. It writes nothing.

With --passes it explains each loop-reduce of that pipeline, or one at its end if it has none."""

args = flags.parse(ABOUT, INPUTS + PIPELINE_FLAGS + [
    flags.string("function", "only this function", short = "f", placeholder = "F"),
    flags.string("loop", "only the loop with this header", placeholder = "HEADER"),
    flags.string("order", "rank solutions by llvm, fewest-registers, or a file that defines rank", placeholder = "ORDER"),
    flags.float("trips", "iterations to expect of a loop whose count is unknown", placeholder = "N"),
    flags.bool("candidates", "also list every candidate"),
    SYSTEM_FLAG,
    flags.bool("json", "print one object for each loop"),
], example = "scevscript reduce.star loops.ll --function sum --target aarch64")

def solution_record(solution):
    return solution and {
        "variables": [v.index for v in solution.variables],
        "formulas": solution.formulas,
        "untouched": solution.untouched,
        "cost": solution.cost,
    }

def record(plan):
    return {
        "function": plan.loop.function.name,
        "header": plan.loop.header.name,
        "why": plan.why,
        "uses": [{"kind": use.kind, "text": use.text} for use in plan.uses],
        "candidates": [c.text for c in plan.candidates],
        "chosen": solution_record(plan.chosen),
        "second": solution_record(plan.second),
    }

def show(plan):
    if args.json:
        print(json.encode(record(plan)))
        return
    loop = plan.loop
    print(fmt.style("%s %s" % (loop.function, loop), "bold") + (" at %s" % loop.location if loop.location else ""))
    if args.candidates:
        for c in plan.candidates:
            print("  candidate iv%d = %s (%s)" % (c.index, c.text, c.origin))
    for line in plan.explain().splitlines():
        print("  " + line)

def before(name, options):
    """Puts an explanation before each loop-reduce. The pass's own options win over the flags."""
    options = dict({"target": args.target, "order": args.order, "trips": args.trips, "hoist": args.hoist}, **options)

    def explain(f):
        is_wanted = f.name == wanted if wanted else args.json or is_shown(args, f)
        for plan in lsr.plans(f, **options) if is_wanted else []:
            if args.loop in (None, plan.loop.header.name, str(plan.loop)):
                explained.append(plan.loop.header.name)
                show(plan)

    if name != "loop-reduce":
        return []
    explainers.append(explain)
    return [explain]

explainers, explained = [], []
steps = parse_pipeline(",".join(args.passes), args.hoist, before = before)
last = [] if explainers else before("loop-reduce", {})
found = every_module(args)
chosen = function_in(found, args.function) if args.function else None
wanted = chosen and chosen.name
for m in [chosen.module] if chosen else found:
    if steps:
        passes.run(m, steps, target = args.target, remarks = False)
    for explain in last:
        for f in m.functions:
            explain(f)
if args.loop and not explained:
    fail("no loop has the header %s" % args.loop)
