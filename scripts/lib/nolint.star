"""Reads the comments that silence a warning, which are clang-tidy's."""

def _comments(line):
    """Each NOLINT of a line, as its kind (what follows that word) and its list of rules."""
    found = []
    for rest in line.split("NOLINT")[1:]:
        kind = ([kind for kind in ("NEXTLINE", "BEGIN", "END") if rest.startswith(kind)] + [""])[0]
        rest = rest[len(kind):]
        if rest.startswith("(") and ")" in rest:
            found.append((kind, [name.strip() for name in rest[1:rest.index(")")].split(",")]))
        elif not rest[:1].isalnum():
            found.append((kind, ["*"]))
    return found

def silenced_ranges(lines):
    """A list of (first line, last line, patterns of rules). A NOLINTBEGIN without its NOLINTEND silences nothing."""
    ranges, begun = [], []
    for index, line in enumerate(lines):
        for kind, patterns in _comments(line) if "NOLINT" in line else []:
            number = index + (2 if kind == "NEXTLINE" else 1)
            if kind == "BEGIN":
                begun.append((number, patterns))
            elif kind != "END":
                ranges.append((number, number, patterns))
            elif begun and begun[-1][1] == patterns:
                ranges.append((begun.pop()[0], number, patterns))
    return ranges

def _matches(pattern, rule):
    """Whether a rule's name fits a pattern in which * stands for any text."""
    parts = pattern.split("*")
    if len(parts) == 1 or not rule.startswith(parts[0]):
        return pattern == rule
    rest = rule[len(parts[0]):]
    for part in parts[1:-1]:
        if part not in rest:
            return False
        rest = rest[rest.index(part) + len(part):]
    return rest.endswith(parts[-1])

def is_silenced(ranges, line, rule):
    return any([_matches(pattern, rule) for first, last, patterns in ranges if first <= line and line <= last for pattern in patterns])
