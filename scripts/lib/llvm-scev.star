"""Asking the installed opt what its scalar evolution says, for audit.star."""

PASSES = "-passes=print<scalar-evolution>"

# How LLVM 14 to 22 introduce a loop's figures.
KINDS = {
    "backedge-taken count is ": "count",
    "max backedge-taken count is ": "maximum",
    "constant max backedge-taken count is ": "maximum",
    "symbolic max backedge-taken count is ": "maximum",
}
FLAGS = ["nuw", "nsw", "nw"]
MOST_BYTES = 256 << 20  # opt writes out every shared part, which can take for ever

def ask(text, seconds):
    """Runs opt on a module's text. Returns a struct of the `error` or None, what it `printed`, the `module` as it has
    read it, which is what its names and types refer to, and the `args` that repeat the question."""
    opt = tools.find("opt") or fail("opt is not installed: on Debian, apt install llvm, or set SCEVSCRIPT_OPT to its path")
    for extra in ([], ["-opaque-pointers"]):  # LLVM 14 reads ptr only when told to
        ran = process.command([opt, "-S", PASSES] + extra, stdin = text, timeout = seconds, keep = MOST_BYTES).run()
        if ran.status == 0 or "-opaque-pointers" not in ran.stderr:
            break
    error = None
    if ran.timed_out:
        error = "opt did not finish in %s; see --opt-timeout" % fmt.count(seconds, "second")
    elif ran.status != 0:
        error = "opt failed: " + ([line for line in ran.stderr.splitlines() if "error" in line] + [ran.stderr.strip().partition("\n")[0]])[0]
    elif max(len(ran.stdout), len(ran.stderr)) >= MOST_BYTES:
        error = "opt printed more than %d MiB" % (MOST_BYTES >> 20)
    return struct(error = error, printed = ran.stderr, module = ran.stdout, args = extra + ["-disable-output", PASSES])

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
