"""Where loops stand in their source files, and the text around them."""

CONTEXT = 40  # lines around a loop, as in listing.js
KEY_LENGTH = 6

def _span(l, origin):
    """A loop that was inlined from a library has only the line of its call."""
    start, extent = origin or l.source, l.extent
    if not start:
        return None
    whole = extent and extent.path == start.path and not (origin and origin.call)
    return {"path": start.path, "first": start.line, "last": max(extent.last, start.line) if whole else start.line}

def _digest(lines):
    return fmt.digest("".join("".join(lines).split()))[:KEY_LENGTH]

def _excerpt(lines, slices):
    """The text with only the lines of some slices, each still at its number."""
    kept = []
    for start, end in sorted(slices):
        kept += [""] * (min(start, len(lines)) - len(kept))
        kept += lines[len(kept):end]
    return "\n".join(kept)

def source_files():
    """Returns a struct of span(l, origin), key(l, span), excerpts(), the text near all the spans so far, and stale(), their changed files."""
    read = {}

    def file_at(path, md5):
        if path not in read:
            lines = catch(files.lines, path).value or []
            stale = bool(lines and md5) and files.md5(path) != md5
            if stale:
                eprint("%s: %s it has changed since it was compiled" % (fmt.plain(path), fmt.style("warning:", "yellow")))
            read[path] = struct(lines = lines, stale = stale, wanted = [])
        return read[path]

    def span(l, origin):
        found = _span(l, origin)
        if found:
            file = file_at(found["path"], origin and origin.md5)
            file.wanted.append((max(found["first"] - 1 - CONTEXT, 0), found["last"] + CONTEXT))
        return found

    def key(l, span):
        """What a link knows a loop by within its function: its first line, and then all of its text. Neither is a position."""
        lines = read[span["path"]].lines[span["first"] - 1:span["last"]] if span else []
        return [_digest(lines[:1]), _digest(lines)] if lines else [l.header.name]

    def excerpts():
        return {path: _excerpt(file.lines, file.wanted) for path, file in read.items() if file.lines}

    return struct(span = span, key = key, excerpts = excerpts, stale = lambda: [path for path, file in read.items() if file.stale])
