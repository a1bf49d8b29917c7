"""How much loops and functions matter, by the figures of analyze.star --top and of cost.star."""

load("lib/costs.star", "entry", "fault_text", "link_text")
load("lib/heat.star", "heat")
load("lib/ranking.star", "ranked")
load("lib/vectors.star", "vectorization")

LEADING = 10  # loops that clang is asked about, and functions in the overview

def weights(loops, modules, profile):
    """Returns a struct of of(l), which is a Weight of model.js, and the page's `profile`."""
    by_growth = ranked(loops, len(loops))
    levels = sorted(set([scev.growth("O(1)")] + [e.growth for e in by_growth]))
    known = {}
    for rank, e in enumerate(by_growth):
        level = levels.index(e.growth) / max(len(levels) - 1, 1)
        for l in e.copies:
            known[l] = {"growth": str(e.growth), "isGuess": e.is_guess, "growthRank": rank, "growthLevel": level, "measured": None}
    if profile == None:
        return struct(of = known.get, profile = None)

    measured, clang = heat(profile, modules), vectorization()
    for note in measured.notes:
        eprint("%s: %s %s" % (fmt.plain(profile), fmt.style("warning:", "yellow"), fmt.plain(note)))
    for rank, e in enumerate(ranked(loops, len(loops), measured)):
        said = clang(e.loop) if rank < LEADING else None  # it costs a whole compilation of the file
        verdict = said and "%s: %s" % ("vectorised" if said.vectorized else "not vectorised", said.reason)
        for l in e.copies:
            known[l]["measured"] = {"rank": rank, "own": e.own, "inclusive": e.inclusive, "vectorization": verdict}
    return struct(of = known.get, profile = {"name": profile, "unit": measured.unit, "notes": measured.notes})

def file_of(f):
    return f.source.path if f.source else f.module.name

def cost_of(f):
    """A Cost of model.js."""
    e = entry(f)
    rows = [["steps", "at most %s" % e.steps]] if e.steps else []
    rows += [["" if i else "through", link_text(link)] for i, link in enumerate(e.chain if e.growth else e.chain[:-1])]
    rows += [] if e.growth else [["at fault", fault_text(e)]]
    rows += [["excludes", ", ".join([fmt.demangle(name) for name in e.excludes])]] if e.excludes else []
    return {"growth": e.growth and str(e.growth), "rows": rows}

def costliest(functions):
    """The functions whose work grows fastest, with or without loops of their own."""
    growing = {}
    for i, f in enumerate(functions):
        progress("bounding costs", i, len(functions))
        growth = f.cost.growth
        if growth and growth.exceeds("O(1)"):
            growing.setdefault((f.name, file_of(f)), (growth, f))
    leading = sorted(growing.values(), key = lambda pair: pair[0], reverse = True)[:LEADING]
    return [{"name": f.short_name, "symbol": f.name, "file": file_of(f), "growth": str(growth)} for growth, f in leading]
