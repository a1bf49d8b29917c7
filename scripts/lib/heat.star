"""What each loop cost in a profile."""

load("lib/nests.star", "nest_of")
load("top/places.star", "locator")
load("top/profdata.star", "read_profdata")

MOST_STRAY = 0.1  # of the cost in the input's functions; a build of the same source has a little on lines without code

def _read(path, modules):
    profile = profiles.read(path) or read_profdata(path, modules)
    if not profile:
        fail("%s: not the output of callgrind or perf script, and not a .profdata file" % path)
    return profile

def _mismatches(path, costs):
    """Notes on a profile that fits the input badly. One that does not fit at all is an error."""
    if not costs["exact"]:
        why = "none of its functions and lines is in the input"
        if costs["lineless"]:
            why = "it has no source lines; build the program with -g, or for an older valgrind with -gdwarf-4"
        fail("%s does not match the source: %s" % (path, why))
    notes, ours = [], sum(costs.values())
    if costs["stray"] > MOST_STRAY * ours:
        notes.append("it does not match the source: %d%% of the cost in these functions is on lines that have no code" % (100 * costs["stray"] / ours))
    if costs["lineless"] > ours / 2:
        notes.append("%d%% of the cost in these functions has no source line" % (100 * costs["lineless"] / ours))
    return notes

def _stem(sample, route):
    """What tells a sample's routes apart: their first loop, or else being in the function outside any."""
    return route[0] if route else sample.frames[-1].function

def _scales(samples):
    """Optimised code has instructions with no line. Their cost is spread over the rest of their function's by this factor."""
    whole, lined = {}, {}
    for sample in samples:
        if not sample.is_call:
            name = sample.frames[-1].function
            whole[name] = whole.get(name, 0) + sample.cost
            lined[name] = lined.get(name, 0) + (sample.cost if _has_line(sample) else 0)
    return {name: whole[name] / cost for name, cost in lined.items() if cost}

def _has_line(sample):
    return any([frame.line for frame in sample.frames])

def heat(path, modules):
    """Reads a profile, and returns a struct of its `unit`, its `total`, `notes` on how it fits, and the function `of`.

    of(l) is a struct of two shares of the total. `own` is that of l's code and what was inlined there, without inner
    loops. `inclusive` adds those and all that they call.
    """
    profile, find = _read(path, modules), locator(modules)
    samples, placed, certain = profile.samples, [], {}
    costs = {"exact": 0, "stray": 0, "lineless": 0}
    for i, sample in enumerate(samples):
        progress("placing the profile's costs", i, len(samples))
        has_line = _has_line(sample)
        routes, exact = find.routes(sample.frames) if has_line else (None, False)
        if routes:
            placed.append((sample, routes))
        if sample.is_call:
            continue
        if routes and len(routes) == 1:
            certain[_stem(sample, routes[0])] = certain.get(_stem(sample, routes[0]), 0) + sample.cost
        if exact or find.defines(sample.frames[-1]):
            costs["exact" if exact else "stray" if has_line else "lineless"] += sample.cost
    if not costs["exact"] and profile.notes:
        fail("%s: %s" % (path, profile.notes[0]))
    notes = profile.notes + _mismatches(path, costs)

    # A line that several loops share is divided as the cost is that each is certain to have.
    own, inclusive, scales = {}, {}, _scales(samples)
    for sample, routes in placed:
        cost = sample.cost * (1 if sample.is_call else scales[sample.frames[-1].function])
        weights = [certain.get(_stem(sample, route), 0) + 1 for route in routes]
        for route, weight in zip(routes, weights):
            share = cost * weight / sum(weights) / profile.total
            if route and not sample.is_call:
                own[route[-1]] = own.get(route[-1], 0) + share
            for l in set([around for l in route for around in nest_of(l)]):
                inclusive[l] = inclusive.get(l, 0) + share

    def of(l):
        f = l.function
        plain = f.module.function(f.name).loop(l.header.name) if f.assumptions else l
        return struct(own = own.get(plain, 0.0), inclusive = min(inclusive.get(plain, 0.0), 1.0))

    return struct(unit = profile.unit, total = profile.total, notes = notes, of = of)
