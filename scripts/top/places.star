"""Finds the loops that a profile's lines belong to.

The profiled program was inlined in its own way. So a line leads to a route: the loop that holds each inlined call
on the way to it, outermost first, and then its own loop. Calls and lines outside any loop add nothing to a route.
"""

MAX_INLINING = 8  # calls deep
MAX_ROUTES = 8  # to one function; more ways to inline it are not told apart

def _key(place):
    return (place.path.rpartition("/")[2], place.line)

def _deepest(loops):
    """Of the loops on one line, a profile without columns cannot tell which ran. The innermost run most."""
    depth = max([l.depth for l in loops if l] or [0])
    return [[l] for l in loops if l and l.depth == depth] or [[]]

def _index(f):
    """The loops of f's instructions by their own lines and by their lines from the outermost call inwards, and its calls."""
    leaves, chains, calls, last = {}, {}, [], 0
    for b in f.blocks:
        l = b.loop
        for v in b.instructions:
            keys = tuple([_key(frame) for frame in v.frames[::-1]])
            if keys and v.opcode != "phi":
                last = max(last, keys[0][1])
                leaves.setdefault(keys[-1], set()).add(l)
                for n in range(len(keys)):
                    chains.setdefault(keys[:n + 1], set()).add(l)
            if v.opcode in ("call", "invoke"):
                calls.append((v.operands[-1].name, l))
    return struct(leaves = leaves, chains = chains, calls = calls, last = last)

def _is_same_file(theirs, ours):
    """The program may have been built in another folder, so only the ends of the paths are compared."""
    ending = [part for part in theirs.split("/")[-2:] if part not in (".", "..")]
    return ours.split("/")[-len(ending):] == ending

def locator(modules):
    """Returns a struct of two functions: routes(frames), and defines(frame), which says whether its function is an input."""
    by_name, by_symbol, by_file, indexes, holders, reaches = {}, {}, {}, {}, {}, {}
    for f in [f for m in modules for f in m.functions if f.source]:
        by_symbol[(f.module, f.name)] = f
        by_file.setdefault(_key(f.source)[0], []).append((f.source.line, f))
        for name in set([f.name, f.demangled, f.short_name]):
            by_name.setdefault(name, []).append(f)

    def index(f):
        if f not in indexes:
            indexes[f] = _index(f)
            for key in indexes[f].leaves:
                holders.setdefault(key, []).append(f)
        return indexes[f]

    def named(frame):
        """Compilers add to the name of a specialised copy, as in f.constprop.0."""
        return frame.function and (by_name.get(frame.function) or by_name.get(frame.function.split(".")[0])) or []

    def spans(f, key):
        return _key(f.source)[0] == key[0] and f.source.line <= key[1] and key[1] <= index(f).last

    def function_of(frame):
        key, found = _key(frame), named(frame)
        if not found:  # the code of an input may have been inlined into another's
            before = [(line, f) for line, f in by_file.get(key[0], []) if line <= key[1] and _is_same_file(frame.path, f.source.path)]
            return ([f for _, f in sorted(before, key = lambda pair: -pair[0])[:1] if spans(f, key)] or [None])[0]
        return ([f for f in found if spans(f, key)] or [f for f in found if key in index(f).leaves] or found)[0]

    def reach(f):
        """The routes from f to each function that may have been inlined into it, by the fewest calls."""
        if f not in reaches:
            known, level = {f: [[]]}, [f]
            for _ in range(MAX_INLINING):
                found = {}
                for caller in level:
                    for name, l in index(caller).calls:
                        callee = by_symbol.get((f.module, name))
                        if callee and callee not in known:
                            routes = found.setdefault(callee, [])
                            routes += [route for route in [r + [l] if l else r for r in known[caller]] if route not in routes][:MAX_ROUTES - len(routes)]
                known.update(found)
                level = found.keys()
            reaches[f] = known
        return reaches[f]

    def by_extent(f, key):
        """For a line on which the IR has nothing left, such as a plain assignment."""
        return _deepest([l for l in f.loops if l.extent and l.extent.first <= key[1] and key[1] <= l.extent.last]) if spans(f, key) else None

    def line_routes(frame):
        f, key = function_of(frame), _key(frame)
        if not f:
            return None, False
        if key in index(f).leaves:
            return _deepest(index(f).leaves[key]), True
        if spans(f, key):
            return by_extent(f, key), key[1] == f.source.line
        ways = reach(f)
        found = [way + own for g in holders.get(key, []) for way in ways.get(g, []) for own in _deepest(index(g).leaves[key])]
        inexact = [] if found else [g for line, g in by_file.get(key[0], []) if g in ways and spans(g, key)]
        return found or [way + own for g in inexact for way in ways[g] for own in by_extent(g, key)] or None, bool(found)

    def chain_route(frames):
        """frames are outermost first. The IR has already inlined some of them, and calls the rest."""
        route, exact = [], False
        while frames:
            f, keys, used = function_of(frames[0]), tuple([_key(frame) for frame in frames]), 1
            if f:
                used = max([1] + [n for n in range(1, len(keys) + 1) if keys[:n] in index(f).chains])
                loops = index(f).chains.get(keys[:used])
                route, exact = route + (_deepest(loops) if loops else by_extent(f, keys[0]) or [[]])[0], exact or bool(loops)
            frames = frames[used:]
        return [route], exact

    def routes(frames):
        """The routes that a sample may have taken, or None; and whether the input has code on its very line."""
        return line_routes(frames[0]) if len(frames) == 1 else chain_route(frames[::-1])

    return struct(routes = routes, defines = lambda frame: bool(named(frame)))
