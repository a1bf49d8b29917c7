"""Asks git which lines have changed, and so which loops."""

def project_root():
    """The top of the git repository around the working directory, or else the working directory."""
    found = tools.run("git", ["rev-parse", "--show-toplevel"], check = False) if tools.find("git") else None
    return found.stdout.removesuffix("\n") if found and not found.status else files.absolute(".")

def _git(root, words):
    done = tools.run("git", ["-C", root, "-c", "core.quotePath=false"] + words, check = False)
    if done.status:
        fail("--changed: git says: " + done.stderr.strip().split("\n")[0])
    return done.stdout

def _unquoted(name):
    return (catch(json.decode, name).value or name) if name.startswith('"') else name

def read_changes(revision, root):
    """For each file that differs from revision, by its path from root, a list of (first, last) lines; None if it is untracked."""
    untracked = _git(root, ["ls-files", "--others", "--exclude-standard", "-z"])

    # What the other branch has gained meanwhile is not this branch's change.
    compare = [] if ".." in revision else ["--merge-base"]
    options = "-U0 --inter-hunk-context=0 -M --no-color --no-ext-diff --no-textconv --no-prefix --submodule=diff --output-indicator-new=> --end-of-options"
    changes, hunks = {path: None for path in untracked.split("\x00") if path}, []
    for line in _git(root, ["diff"] + compare + options.split() + [revision, "--"]).split("\n"):
        if line.startswith("+++ "):
            hunks = []
            changes[_unquoted(line[4:].removesuffix("\t"))] = hunks
        elif line.startswith("@@ "):
            first, _, count = line.split(" ")[2][1:].partition(",")

            # Lines that were only deleted leave a gap after the line given.
            hunks.append((int(first) + 0.5, int(first) + 0.5) if count == "0" else (int(first), int(first) + int(count or "1") - 1))
    return changes

def is_touched(changes, root, w):
    """Whether the change reaches a warning's line, its loop, or the first line of a loop around that."""
    if not w.path:
        return True  # nothing shows that it is old
    for path, first, last in w.spans:
        hunks = changes.get(files.relative(path, root), [])
        if hunks == None or any([start <= last and first <= end for start, end in hunks]):
            return True
    return False
