"""Say which induction variables strength reduction would choose, what came second, and why."""

load("lib/inputs.star", "INPUTS", "program")

args = flags.parse("Says, for each loop, what loop-reduce would choose, what came second, and why. It changes nothing.", INPUTS + [
    flags.string("function", "only this function", placeholder = "F"),
    flags.string("loop", "only the loop with this header", placeholder = "HEADER"),
    flags.string("target", "a target's name, a triple or a file; by default the module's triple", placeholder = "T"),
    flags.string("order", "rank solutions by llvm, fewest-registers, or a file that defines rank", placeholder = "ORDER"),
    flags.float("trips", "iterations to expect of a loop whose count is unknown", placeholder = "N"),
    flags.bool("candidates", "also list every candidate"),
    flags.bool("json", "print one object for each loop"),
], example = "reduce.star loops.ll --function sum --target aarch64")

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
    loop = plan.loop
    print(fmt.style("%s %s" % (loop.function, loop), "bold") + (" at %s" % loop.location if loop.location else ""))
    if args.candidates:
        for c in plan.candidates:
            print("  candidate iv%d = %s (%s)" % (c.index, c.text, c.origin))
    for line in plan.explain().splitlines():
        print("  " + line)

m = program(args)
plans = [
    plan
    for f in ([m.function(args.function)] if args.function else m.functions)
    for plan in lsr.plans(f, target = args.target, order = args.order, trips = args.trips)
    if args.loop in (None, plan.loop.header.name, str(plan.loop))
]
if args.loop and not plans:
    fail("no loop has the header %s" % args.loop)
for plan in plans:
    if args.json:
        print(json.encode(record(plan)))
    else:
        show(plan)
