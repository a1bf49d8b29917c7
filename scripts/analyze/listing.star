"""A source file with each loop's answer beside it."""

load("answers.star", "styled")

COLUMN = 56  # where the answers begin, unless a line is longer

def print_listing(path, entries, whole):
    """Prints a file, or only the functions that hold the entries."""
    print(fmt.style(fmt.plain(entries[0].location.rsplit(":", 2)[0]), "bold"))
    beside = {}
    for entry in entries:
        beside.setdefault(entry.line, []).append(styled(entry.answer))
    attempt = catch(files.lines, path)
    lines = attempt.value or []
    if len(lines) < max(beside):
        print("  cannot be listed: " + fmt.plain(attempt.error or "it has changed since it was compiled"))
        numbers, lines = sorted(beside), [""] * max(beside)
    elif whole:
        numbers = range(1, len(lines) + 1)
    else:
        numbers = sorted(set([n for entry in entries for n in _extent(entry, path) if n <= len(lines)]))
    for n in numbers:
        text = fmt.plain(lines[n - 1].rstrip().replace("\t", "    "))
        if n in beside:
            text = fmt.pad(text, COLUMN) + fmt.style("  // ", "dim") + fmt.style("  |  ", "dim").join(beside[n])
        print((fmt.style(fmt.pad(n, -5), "dim") + "  " + text).rstrip())
    print()

def _extent(entry, path):
    """The lines of the function that holds an entry, or only its own if it was inlined from elsewhere."""
    f = entry.loop.function
    last = max([v.source.line for v in f.instructions if v.source and v.source.path == path] + [entry.line])
    return range(f.source.line, last + 1) if f.source.path == path and f.source.line <= entry.line else [entry.line]
