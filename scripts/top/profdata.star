"""Reads a .profdata file. It holds counters and no lines, so clang applies it to the source, and the IR then has both."""

FLAGS = "-S -emit-llvm -o - -fno-unroll-loops -fno-vectorize -fno-slp-vectorize".split()
WARNINGS = ["-Wprofile-instr-out-of-date", "-Wbackend-plugin"]

def _kind(path):
    """How the profile was taken, or None if llvm-profdata cannot read it."""
    shown = tools.run("llvm-profdata", ["show", path], check = False)
    if not shown.status:
        return "ir" if "Instrumentation level: IR" in shown.stdout else "front-end"
    return None if tools.run("llvm-profdata", ["show", "--sample", path], check = False).status else "sample"

def _true_weights(line):
    """The front end adds one to each count, which would halve a loop that was entered once."""
    head, marker, weights = line.partition(' = !{!"branch_weights", i32 ')
    if not marker:
        return line
    return head + marker + ", i32 ".join([str(max(int(n) % (1 << 32) - 1, 0)) for n in weights.removesuffix("}").split(", i32 ")]) + "}"

def _with_counts(m, path, kind):
    """m as clang optimises it with the profile, and clang's complaints; None if it is not from C or C++."""
    use = {"ir": ["-fprofile-use=" + path], "sample": ["-fprofile-sample-use=" + path], "front-end": ["-fprofile-instr-use=" + path, "-Xclang", "-disable-llvm-passes"]}
    built = profiles.rebuild(m, FLAGS + WARNINGS + use[kind])
    if not built:
        return None
    text = built.stdout
    if kind == "front-end":
        text = "\n".join([_true_weights(line) for line in text.split("\n")])
        text = tools.run("clang", FLAGS + [built.level, "-w", "-x", "ir", "-"], stdin = text).stdout
    return struct(module = ir.parse(text, m.name), stale = "mismatch" in built.stderr)

def _samples(modules):
    """One for each instruction that ran, and one for each call, with its share of the callee's cost."""
    samples, own, calls, entered = [], {}, {}, {}
    by_name = {f.name: f for m in modules for f in m.functions}
    for m in modules:
        visible = by_name | {f.name: f for f in m.functions}
        for f in m.functions:
            counts = f.profile_counts
            entered[f], own[f], calls[f] = counts[0] if counts else 0, 0, []
            for b, count in zip(f.blocks, counts):
                for v in b.instructions if count >= 0.5 else []:
                    if v.opcode != "phi":
                        own[f] += count
                        samples.append(struct(frames = v.frames or [struct(function = f.name, path = "", line = 0)], cost = count, is_call = False))
                    if v.opcode in ("call", "invoke") and v.frames and v.operands[-1].name in visible:
                        calls[f].append((v.frames, visible[v.operands[-1].name], count))
    per_call = {}

    def cost_per_call(f):
        if f not in per_call:
            per_call[f] = 0  # a recursive call's cost is already that of the callee's own lines
            whole = own[f] + sum([count * cost_per_call(callee) for _, callee, count in calls[f]])
            per_call[f] = whole / entered[f] if entered[f] else 0
        return per_call[f]

    for f in calls:
        samples += [struct(frames = frames, cost = count * cost_per_call(callee), is_call = True) for frames, callee, count in calls[f] if callee != f]
    return samples

def read_profdata(path, modules):
    """A profile like those of profiles.read, or None if the file is not one of LLVM's."""
    full = files.absolute(path)
    kind = _kind(full)
    if not kind:
        return None
    rebuilt, notes = [], []
    for i, m in enumerate(modules):
        progress("applying the profile to " + m.name, i, len(modules))
        result = _with_counts(m, full, kind)
        if not result:
            notes.append("it cannot be applied to %s, which is not a C or C++ file" % m.name)
        else:
            rebuilt.append(result.module)
            if result.stale:
                notes.append("it does not match %s: some functions have changed, or were built with other flags" % m.name)
    samples = _samples(rebuilt)
    return struct(unit = "IR instructions of the input", total = sum([s.cost for s in samples if not s.is_call]), samples = samples, notes = notes)
