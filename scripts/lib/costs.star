"""Writes the costs of functions as JSON and for people, and reads that JSON back."""

load("lib/nests.star", "location_of")
load("lib/places.star", "shown_place")

VERSION = 1

_REASONS = {
    "unknown-count": "it has no known bound",
    "varying-count": "its work depends on a value that the function's inputs do not bound",
    "recursion": "no argument is shown to shrink",
    "mutual-recursion": "it leads back here through other functions, or through a pointer",
    "callback": "it is given a function that has a cost of its own",
    "irreducible": "control can go round without passing a loop's header",
    "too-complex": "a limit was reached",
}

def _short(symbol):
    return fmt.demangle(symbol).partition("(")[0] or symbol

def _link(link, for_people):
    where = location_of(link.loop or link.call, for_people)
    kind, header = ("loop", link.loop.header.name) if link.loop else ("call", None)
    return {"function": link.function.name, "kind": kind, "callee": link.callee, "location": where, "header": header}

def entry(f, for_people = False):
    """All that cost.star says of a function, as plain data that outlives its module."""
    cost = f.cost
    return struct(
        file = f.module.name,
        function = f.name,
        location = shown_place(f) if for_people else f.location,
        system = f.is_system,
        steps = cost.steps,
        terms = cost.terms,
        growth = cost.growth,
        excludes = cost.excludes,
        why = cost.why,
        chain = [_link(link, for_people) for link in cost.chain],
    )

def record(e, **more):
    """An entry as a line of JSON."""
    return fmt.json(
        file = e.file,
        function = e.function,
        location = e.location,
        steps = e.steps,
        terms = e.terms,
        growth = e.growth,
        excludes = e.excludes,
        why = e.why,
        chain = e.chain,
        system = e.system,
        version = VERSION,
        **more
    )

def _saved(path, number, line):
    def refuse(why):
        fail("%s:%d: %s" % (path, number, why))

    decoded = catch(json.decode, line)
    saved = decoded.value
    if type(saved) != "dict":
        refuse("not a line of cost.star --json" + (" (%s)" % decoded.error.removeprefix("json.decode: ") if decoded.error else ""))
    version = saved.get("version", VERSION)
    if type(version) != "int" or version < 1:
        refuse("not a line of cost.star --json (its version is %s)" % json.encode(version))
    if version > VERSION:
        refuse("this run has version %s, and this scevscript reads up to %d; upgrade, or write it again" % (version, VERSION))
    for field, types in [("function", ["string"]), ("growth", ["string", "NoneType"])]:
        if field not in saved or type(saved[field]) not in types:
            refuse("not a line of cost.star --json (it has no %r)" % field)
    growth = catch(scev.growth, saved["growth"]) if saved["growth"] != None else struct(value = None, error = None)
    if growth.error:
        refuse(growth.error.removeprefix("scev.growth: "))
    text = lambda field: saved[field] if type(saved.get(field)) == "string" else None
    return struct(function = saved["function"], growth = growth.value, file = text("file") or "", location = text("location"))

def read_saved(path):
    """The entries that --json printed to a file, or None if it is another kind of input."""
    name = path.lower().rpartition("/")[2]
    if name.rpartition(".")[2] in "ll bc c cc cpp cxx c++ h hh hpp rs toml".split() or name == "compile_commands.json":
        return None
    lines = catch(files.lines, path)
    if lines.error and files.exists(path + "/."):
        return None
    written = [(index + 1, line) for index, line in enumerate(lines.value if not lines.error else files.lines(path)) if line.strip()]
    if not written:
        fail("%s: the file is empty, so there is nothing to compare with; write it with cost.star --json" % path)
    is_database = written[0][1].strip().startswith("[") and any(['"directory"' in line for _, line in written])
    return None if is_database else [_saved(path, number, line) for number, line in written]

def _path(e):
    """The folders and the name of an entry's file, from the name upwards."""
    return (e.location.rpartition(":")[0] if e.location else e.file).split("/")[::-1]

def _likeness(a, b):
    return len([1 for i in range(min(len(a), len(b))) if a[:i + 1] == b[:i + 1]])

def with_old_growth(entries, old):
    """Pairs of an entry and its old growth, for the functions that had a bound.

    Of several old functions with one name, that in the most similar file counts, so a tree may have moved. A C++ or Rust
    function is also found under another signature or hash.
    """
    by_symbol, by_name, found = {}, {}, []
    for e in old:
        by_symbol.setdefault(e.function, []).append(e)
        by_name.setdefault(_short(e.function), []).append(e)
    present = set([e.function for e in entries])
    for e in entries:
        same = by_symbol.get(e.function) or [o for o in by_name.get(_short(e.function), []) if o.function not in present]
        best = max([_likeness(_path(e), _path(o)) for o in same] or [0])
        growths = [o.growth for o in same if _likeness(_path(e), _path(o)) == best]
        if growths and None not in growths:
            found.append((e, max(growths)))
    return found

def link_text(link):
    """A loop or a call of a chain, and where it is."""
    what = "the call of " + _short(link["callee"]) if link["callee"] else "the " + link["kind"]
    if link["location"]:
        return "%s at %s" % (what, link["location"])
    return "%s%s in %s" % (what, " %" + link["header"] if link["header"] else "", _short(link["function"]))

def fault_text(e):
    """What keeps a function from having a bound."""
    reason = _REASONS.get(e.why, e.why)
    return "%s: %s" % (link_text(e.chain[-1]), reason) if e.chain else reason
