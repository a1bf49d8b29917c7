"""Writes places in the source for people."""

def shown_location(path, line, column, location):
    """A place as an editor in the working directory can open it. The compiler may have run in another."""
    written = location.rsplit(":", 2 if column else 1)[0]
    if not files.exists(path) or files.relative(written) == files.relative(path):
        return location
    return "%s:%d" % (files.relative(path), line) + (":%d" % column if column else "")

def shown_place(x):
    """The same for a function, an instruction, or the user's own line for a loop; None without debug information."""
    origin = x.origin if type(x) == "loop" else None
    place, location = (origin, origin.location) if origin else (x.source, x.location)
    return shown_location(place.path, place.line, place.column, location) if place and location else location
