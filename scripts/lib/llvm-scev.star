"""Asking the installed opt what its scalar evolution says, for audit.star."""

COMMAND = ["-disable-output", "-passes=print<scalar-evolution>"]

# How LLVM 14 to 22 introduce a loop's figures.
KINDS = {
    "backedge-taken count is ": "count",
    "max backedge-taken count is ": "maximum",
    "constant max backedge-taken count is ": "maximum",
    "symbolic max backedge-taken count is ": "maximum",
}
FLAGS = ["nuw", "nsw", "nw"]

def ask(text):
    """Runs opt on a module's text. Returns a struct of its `status`, what it printed as `stderr`, and its `args`."""
    args = COMMAND
    ran = tools.run("opt", args, stdin = text, check = False)
    if ran.status != 0 and "-opaque-pointers" in ran.stderr:  # LLVM 14 reads ptr only when told to
        args = ["-opaque-pointers"] + COMMAND
        ran = tools.run("opt", args, stdin = text, check = False)
    return struct(status = ran.status, stderr = ran.stderr, args = args)

def _take_name(text):
    """Splits a name with its sigil, which may be in quotes, from the start of text."""
    if text[1:2] == '"':
        end = text.index('"', 2) + 1
    else:
        end = min([text.index(c) for c in " :>".elems() if c in text] + [len(text)])
    return text[:end], text[end:]

def _figure(line):
    header, rest = _take_name(line.removeprefix("Loop "))
    rest = rest.removeprefix(": ").removeprefix("<multiple exits> ")
    if rest.startswith("Unpredictable backedge-taken count"):
        return [struct(header = header, kind = "count", text = None, value = None)]
    return [
        struct(header = header, kind = kind, text = rest.removeprefix(opening).partition(", actual taken count")[0].strip(), value = None)
        for opening, kind in KINDS.items()
        if rest.startswith(opening)
    ]

def _flags(line, value):
    text = line.removeprefix("  -->  ").partition(" U: ")[0].partition("\t")[0].strip()
    if not text.startswith("{") or not text.endswith(">"):
        return []
    marks, _, header = text[:-1].rpartition("<%")
    return [struct(header = "%" + header, kind = flag, text = text, value = value) for flag in FLAGS if "<%s>" % flag in marks.rpartition("}")[2]]

def statements(printed):
    """What opt printed, as a list for each function by its name with the @. Each statement has the `header` of its loop,
    a `kind` as f.audit takes it, the `text` of an expression, and for a flag the `value` that has it. A count's text is
    None where LLVM has none. What is said twice is listed once."""
    found, said, value = {}, {}, None
    for line in printed.splitlines():
        if line.startswith("Classifying expressions for: ") or line.startswith("Determining loop execution counts for: "):
            said = found.setdefault(line.partition(" for: ")[2].strip(), {})
        elif line.startswith("  %"):
            value = _take_name(line.strip())[0]
        for s in _flags(line, value) if line.startswith("  -->  ") else _figure(line) if line.startswith("Loop %") else []:
            said.setdefault((s.header, s.kind, s.text), s)
    return {name: said.values() for name, said in found.items()}
