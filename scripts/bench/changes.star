"""What differs between two builds: instructions executed, machine code, and the loops that passes changed."""

load("bench/builds.star", "shell")

_VALGRIND_SLOWDOWN = 200  # at most, over a plain run

def count_instructions(builds, run, seconds):
    """For each build, the instructions that a run executes in each function, or None if valgrind cannot count them."""
    if shell("command -v valgrind", None).run().status:
        return [None] * len(builds)
    commands = [
        process.command([
            "valgrind",
            "--tool=cachegrind",
            "--cache-sim=no",
            "--demangle=no",
            "--trace-children=yes",
            "--cachegrind-out-file=%s/counts.%%p" % build.folder.replace("%", "%%"),
            "--log-file=/dev/null",
            "sh",
            "-c",
            run.text,
        ], build.project, timeout = 60 + _VALGRIND_SLOWDOWN * seconds, keep = 0)
        for build in builds
    ]
    results = process.run_all(commands, "counting instructions")
    return [_by_function(build) if done.status == run.status else None for build, done in zip(builds, results)]

def _by_function(build):
    counts, name = {}, None
    for line in shell("cat counts.*", build.folder).run().stdout.splitlines():
        if line.startswith("fn="):
            name = line[len("fn="):]
        elif line[:1].isdigit():
            counts[name] = counts.get(name, 0) + int(line.split(" ")[1])
    return counts or None

def machine_code(build):
    """The size and checksum of each function, by source file and symbol. A file may be compiled more than once."""
    code = {}
    for unit in build.compiled:
        for name, function in unit["functions"].items():
            code.setdefault((_relative(unit["source"], build), name), []).append((function["size"], function["checksum"]))
    return {key: sorted(copies) for key, copies in code.items()}

def code_size(code):
    return sum([_size(copies) for copies in code.values()])

def _size(copies):
    return sum([size for size, _ in copies])

def _relative(path, build):
    return files.absolute(path).removeprefix(build.project + "/")

def changed_functions(code, counts, base_code, base_counts):
    """The functions whose machine code differs, by how much that moved the instructions executed, or else the size."""
    rows = []
    for source, name in sorted(set(code) | set(base_code)):
        ours, theirs = code.get((source, name), []), base_code.get((source, name), [])
        if ours != theirs:
            rows.append({
                "function": name,
                "file": source,
                "bytes": _size(ours) - _size(theirs),
                "instructions": counts.get(name, 0) - base_counts.get(name, 0) if counts and base_counts else None,
            })
    return sorted(rows, key = lambda row: (-abs(row["instructions"] or 0), -abs(row["bytes"])))

def changed_loops(build):
    """What each of our passes did to each loop."""
    return [
        {
            "function": remark["function"],
            "file": _relative(unit["source"], build),
            "loop": (remark["location"] or "%" + remark["loop"]).removeprefix(build.project + "/"),
            "pass": remark["pass_name"],
            "message": remark["message"],
        }
        for unit in sorted(build.compiled, key = lambda unit: unit["source"])
        for remark in unit["remarks"]
    ]
