"""Writes warnings as JSON, and reads that back as the baseline of a later run."""

# Output without a version has no path, source_function or fingerprint.
VERSION = 1

def record(w, root):
    """A warning as a line of JSON. Its path is from the folder root."""
    return fmt.json(
        file = w.module,
        function = w.symbol,
        header = w.header,
        location = w.location,
        rule = w.rule,
        message = w.message,
        system = w.is_system,
        path = w.path and files.relative(w.path, root),
        source_function = w.function,
        fingerprint = w.fingerprint,
        version = VERSION,
    )

def _entry(path, number, line):
    def refuse(why):
        fail("%s:%d: %s" % (path, number, why))

    decoded = catch(json.decode, line)
    entry = decoded.value
    if type(entry) != "dict":
        refuse("not a line of lint.star --json" + (" (%s)" % decoded.error.removeprefix("json.decode: ") if decoded.error else ""))
    version = entry.get("version", 0)
    if type(version) == "int" and version > VERSION:
        refuse("this baseline has version %d, and this scevscript reads up to %d; upgrade, or write it again" % (version, VERSION))
    for field in ["rule", "function", "message"] + (["source_function", "fingerprint"] if version else []):
        if type(entry.get(field)) != "string":
            refuse("not a line of lint.star --json (it has no %r)" % field)
    name = entry["source_function"] if version else entry["function"]
    where = entry.get("path" if version else "location")
    return struct(
        rule = entry["rule"],
        function = name,
        message = entry["message"],
        fingerprint = entry["fingerprint"] if version else None,
        path = (where if version else where.split(":")[0]) if type(where) == "string" else None,
    )

def read_baseline(path):
    return [_entry(path, index + 1, line) for index, line in enumerate(files.lines(path)) if line.strip()]

def _file_name(path):
    return path and path.rpartition("/")[2]

def _is_reworded(entry):
    """Whether the output without a version worded this warning as it no longer is."""
    return not entry.fingerprint and (entry.rule == "column-walk" or "%" in entry.message or "@" in entry.message)

# Ways to tell that a warning is a known one, the surest first: a key for an entry, and the keys for a warning.
_MATCHES = [
    (lambda e: e.fingerprint, lambda w: [w.fingerprint]),
    (lambda e: (e.rule, e.function, e.message), lambda w: [(w.rule, name, w.message) for name in (w.function, w.symbol)]),
    (lambda e: _is_reworded(e) and (e.rule, e.function), lambda w: [(w.rule, w.symbol)]),
]

def new_warnings(warnings, entries, root, names):
    """Those that the baseline lacks, given the names of the modules that were read.

    Each entry excuses one warning, so a second copy of a known mistake is new. It excuses one in another file only
    if it may have moved there: its own file is gone, or was read too.
    """
    known, used, read = set(), set(), set([_file_name(name) for name in names])
    stays = [e.path and _file_name(e.path) not in read and files.exists(e.path if e.path.startswith("/") else root + "/" + e.path) for e in entries]
    for same_file in (True, False):
        for entry_key, warning_keys in _MATCHES:
            waiting = {}
            for i, entry in enumerate(entries):
                if i not in used and entry_key(entry) and (same_file or not stays[i]):
                    waiting.setdefault((entry_key(entry), same_file and _file_name(entry.path)), []).append(i)
            for i, w in enumerate(warnings):
                for key in warning_keys(w):
                    candidates = waiting.get((key, same_file and _file_name(w.path)))
                    if candidates and i not in known:
                        known.add(i)
                        used.add(candidates.pop())
    return [w for i, w in enumerate(warnings) if i not in known]
