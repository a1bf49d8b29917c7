"""Turns what lint rules find into warnings: placed in the user's source, once each, and unless a comment silences them."""

load("lib/lint.star", "RULES")
load("lib/nests.star", "nest_of")
load("lib/nolint.star", "is_silenced", "silenced_ranges")

def rules_with(paths):
    """The bundled rules, and those of each file's RULES."""
    rules = dict(RULES)
    for path in paths:
        own = getattr(load_file(path), "RULES", None)
        if type(own) != "dict" or any([type(name) != "string" or type(rule) != "function" for name, rule in own.items()]):
            fail("%s must define RULES, a dict from names to functions" % path)
        for name, rule in own.items():
            if not name.replace("-", "").replace("_", "").replace(".", "").isalnum():
                fail("%s: %r cannot name a rule; use letters, digits and dashes" % (path, name))
            if rules.setdefault(name, rule) != rule:
                fail("%s: there is already a rule called %s" % (path, name))
    return rules

def _findings(name, rule, l):
    found = rule(l) or []
    for pair in found if type(found) in ("list", "tuple") else [found]:
        if type(pair) not in ("list", "tuple") or len(pair) != 2 or type(pair[0]) not in ("value", "loop") or type(pair[1]) != "string":
            fail("the rule %s must return a list of (instruction or loop, message), not %r" % (name, found))
    return found

def _place(at, l):
    """The user's line for an instruction or a loop. For code inlined from a system header, that is the call."""
    frames = [frame for frame in at.frames if frame.line] if type(at) == "value" else []
    for frame in frames:
        if not frame.is_system:
            location = at.location if frame == frames[0] and at.location else "%s:%d:%d" % (files.relative(frame.path), frame.line, frame.column)
            return struct(source = frame, location = location, function = frame.function, is_system = False)
    if not frames:
        at = at if type(at) == "loop" else l
    return struct(source = at.source, location = at.location, function = l.function.name, is_system = bool(frames) or at.is_system)

def _spans(l):
    """The lines that decide how a loop runs, as (path, first, last): its own, and the first of each loop around it."""
    extents = [(around.extent, around == l) for around in nest_of(l)]
    return tuple([(e.path, e.first, e.last if whole else e.first) for e, whole in extents if e])

def _code_of(line):
    """A line without its spaces and its closing comment."""
    return "".join(line.split("//")[0].split("/*")[0].split())

def _stable_name(symbol):
    """A name without the hash that changes with each version of rustc."""
    name = fmt.demangle(symbol)
    scope, _, last = name.rpartition("::h")
    return scope if len(last) == 16 and last.isalnum() and symbol.endswith(last + "E") else name

def collector(rules = RULES):
    """Returns a function from a loop to its warnings, without those that it has returned before.

    A warning holds no handle, so that it does not keep its module in memory.
    """
    sources, seen = {}, set()

    def source_of(path):
        if path not in sources:
            lines = catch(files.lines, path).value or []
            sources[path] = struct(lines = lines, silenced = silenced_ranges(lines))
        return sources[path]

    def warning(name, at, message, l):
        place = _place(at, l)
        path, line, column = (place.source.path, place.source.line, place.source.column) if place.source else (None, 0, 0)
        key = (name, (files.absolute(path), line, column) if path else (l.function.module.name, l.function.name, str(at)))

        # Inlining and headers repeat one line in many loops.
        if key in seen or path and is_silenced(source_of(path).silenced, line, name):
            return None
        seen.add(key)
        text = "".join(source_of(path).lines[line - 1:line]) if path else ""
        function = _stable_name(place.function)
        return struct(
            rule = name,
            message = message,
            module = l.function.module.name,
            symbol = l.function.name,
            header = l.header.name,
            spans = _spans(l) + ((path, line, line),) if path else None,
            location = place.location,
            path = path,
            line = line,
            column = column,
            text = text,
            function = function,
            is_system = place.is_system,
            fingerprint = fmt.digest("\n".join([name, function, _code_of(text) or message])),
        )

    def collect(l):
        found = [warning(name, at, message, l) for name, rule in rules.items() for at, message in _findings(name, rule, l)]
        return [w for w in found if w]

    return collect
