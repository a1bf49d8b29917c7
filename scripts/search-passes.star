"""Search for the order of passes that gives the best code."""

load("lib/experiment.star", "FIGURES", "OPTIONS", "measure", "show", "subjects")

ABOUT = """Searches for the sequence of passes that gives the best code.

Each round extends the best sequences so far by every pass, and drops those that lead to
code seen before. The status is 1 if a sequence computes something else. --by takes one of:

""" + fmt.table(FIGURES.items(), indent = "  ")

args = flags.parse(ABOUT, OPTIONS + [
    flags.list("passes", "the passes to choose from, each any number of times", placeholder = "A,B", required = True),
    flags.string("by", "the figure to minimise", default = "cost", choices = FIGURES.keys(), placeholder = "FIGURE"),
    flags.int("length", "the most passes in a sequence", default = 4, placeholder = "N"),
    flags.int("beam", "how many sequences each round extends", default = 8, placeholder = "N"),
    flags.int("top", "how many sequences to list", default = 5, placeholder = "N"),
    flags.string("hoist", "the hoisting policy for the passes", placeholder = "POLICY"),
], example = "search-passes.star loops.ll --passes licm,indvars,loop-reduce,dce")

def choices():
    """Each pass under the text that names it. Commas inside brackets do not separate passes."""
    named, pending = {}, []
    for piece in ",".join(args.passes).split(","):
        pending.append(piece)
        text = ",".join(pending)
        if text.count("(") + text.count("<") <= text.count(")") + text.count(">"):
            named[text], pending = text, []
    if pending:
        flags.error("the brackets in %r do not match" % ",".join(pending))
    for text in list(named):
        parsed = catch(passes.parse, text, args.hoist)
        if parsed.error:
            flags.error(parsed.error)
        named[text] = parsed.value
    return named

def state(found, order, copies):
    return struct(order = order, copies = copies, figures = measure(found, copies, args, args.by == "assembly"))

def rank(s):
    return (getattr(s.figures, args.by), len(s.order), s.order)

def search(found, named):
    start = state(found, [], [subject.module for subject in found])
    seen = set([tuple([m.text() for m in start.copies])])
    best, beam = [start], [start]
    for _ in range(args.length):
        extended = []
        for parent in beam:
            for name, pipeline in named.items():
                copies = [m.clone() for m in parent.copies]
                for m in copies:
                    passes.run(m, pipeline, target = args.target, remarks = False)
                texts = tuple([m.text() for m in copies])
                if texts not in seen:
                    seen.add(texts)
                    extended.append(checked(state(found, parent.order + [name], copies)))
        beam = sorted(extended, key = rank)[:args.beam]
        best = sorted(best + extended, key = rank)[:args.top]
    return best if start in best else best + [start]

def checked(s):
    if s.figures.difference:
        fail("%s changes the result of %s" % (",".join(s.order), s.figures.difference))
    return s

if min(args.length, args.beam, args.top) < 1:
    flags.error("--length, --beam and --top must be positive")
if args.by == "executed" and not args.entry:
    flags.error("--by executed needs --entry")
named = choices()
best = search(subjects(args), named)
columns = [name for name in FIGURES if getattr(best[0].figures, name) != None]
show([[",".join(s.order) or "input"] + [getattr(s.figures, name) for name in columns] for s in best], ["passes"] + columns, args)
