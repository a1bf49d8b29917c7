"""The tables of results.md. Each takes the programs' folders, and returns a header and rows."""

load("programs.star", "PROGRAMS", "run")

SCALAR = ["-O2", "-fno-vectorize", "-fno-slp-vectorize", "-fno-unroll-loops"]

_COMBINE = "instcombine<no-verify-fixpoint>"
_BEFORE_INDVARS = "cgscc(inline,function(sroa,early-cse,simplifycfg,{0})),function(loop-mssa(loop-rotate,licm),simplifycfg,{0},loop-simplify,lcssa),globaldce"
_COUNTS = ["-passes=print<scalar-evolution>", "-scalar-evolution-classify-expressions=0", "-disable-output"]
_PREFETCH = ["-prefetch-distance=800", "-cache-line-size=64", "-min-prefetch-stride=1", "-max-prefetch-iters-ahead=1000"]
_TARGETS = {"aarch64-linux-gnu": [], "riscv64-linux-gnu": ["-mattr=+m,+a,+f,+d,+c"]}
_USEFUL = 1 << 24

_compiled = {}

def _opt(text, *args):
    return tools.run("opt", ["-S"] + list(args), stdin = text).stdout

def _ours(text, pipeline):
    m = ir.parse(text)
    passes.run(m, pipeline, remarks = False)
    return m.text()

def texts(folders, stage):
    """The IR of each source file at a stage: front, early or late."""
    found = []
    for name, folder in folders.items():
        for source in PROGRAMS[name].sources:
            path = folder + "/" + source
            if (path, stage) not in _compiled:
                progress("compiling " + source)
                level = SCALAR if stage == "late" else ["-O2", "-Xclang", "-disable-llvm-passes"]
                text = tools.run("clang", level + ["-w", "-S", "-emit-llvm", path, "-o", "-"]).stdout
                then = {"front": "sroa", "early": _BEFORE_INDVARS.format(_COMBINE)}.get(stage)
                _compiled[path, stage] = _opt(text, "-passes=" + then) if then else text
            found.append(_compiled[path, stage])
    return found

def _ratio(a, b):
    return a / b if b else None

def _with_mean(rows):
    columns = [[row[i] for row in rows] for i in range(1, len(rows[0]))]
    return rows + [["Geometric mean"] + [
        math.exp(sum([math.log(x) for x in column]) / len(column)) if all([type(x) == "float" for x in column]) else ""
        for column in columns
    ]]

def _llvm_counts(text):
    """The loops for which LLVM has an exact count, and those for which it has that or a useful bound."""
    exact, bounded, function = set(), set(), None
    for line in tools.run("opt", _COUNTS, stdin = text).stderr.splitlines():
        if line.startswith("Determining loop execution counts for: @"):
            function = line.partition("@")[2].strip('"')
        elif line.startswith("Loop %") and " is " in line and "redicated" not in line:
            loop, last = (function, line[len("Loop %"):line.index(": ")].strip('"')), line.partition(" is ")[2].split(",")[0].split(" ")[-1]
            if "backedge-taken count is" in line and "max backedge" not in line:
                exact.add(loop)
            if "max backedge-taken count is" in line and (not last.lstrip("-").isdigit() or int(last) in range(_USEFUL)):
                bounded.add(loop)
    return exact, exact | bounded

def _has_useful_bound(l):
    symbolic = l.max_backedges != None and l.max_backedges.unsigned == None
    return l.backedges != None or symbolic or l.constant_max != None and l.constant_max < _USEFUL

def counts(folders, _args):
    rows = []
    for stage in ("front", "early", "late"):
        totals = [0] * 6
        for text in texts(folders, stage):
            loops, (their_exact, their_bounded) = ir.parse(text).loops, _llvm_counts(text)
            exact = set([(l.function.name, l.header.name) for l in loops if l.backedges != None])
            bounded = [l for l in loops if _has_useful_bound(l)]
            totals = [a + len(b) for a, b in zip(totals, [loops, exact, their_exact, bounded, their_bounded, their_exact - exact])]
        rows.append([stage] + totals)
    return ["IR", "Loops", "Exact", "LLVM's exact", "Useful bound", "LLVM's useful bound", "Exact for LLVM only"], rows

def _bench(folder, build, specs, args):
    words = [process.executable(), "bench.star", "--json", "--build", build, "--run", "./program", "--budget", str(args.budget), "--clock", args.clock]
    progress("timing " + folder)
    results = [json.decode(line) for line in run(words + ["--try=" + spec for spec in specs], folder).stdout.splitlines()]
    return results[1:]

def _interval(result):
    return "%s to %s" % (fmt.fixed(result["time_low"], 3), fmt.fixed(result["time_high"], 3))

def builds(folders, args):
    specs, rows = getattr(args, "try") or ["default"], []
    for name, folder in folders.items():
        for r in _bench(folder, "make", specs, args):
            label = name if len(specs) == 1 else "%s, `%s`" % (name, r["variant"])
            rows.append([label, r["time"], _interval(r), r["verdict"], r["instructions"], r["code_size"], r["choices"]])
    return ["Program", "Time", "95% interval", "Verdict", "Executed", "Code size", "Choices"], _with_mean(rows) if len(specs) == 1 else rows

def _retargeted(text, triple):
    """The same IR for another target, to be compiled and never run."""
    text = "\n".join([line for line in text.splitlines() if not line.startswith(("target datalayout", "target triple"))])
    for attribute in ("target-cpu", "target-features", "tune-cpu"):
        text = text.replace('"%s"=' % attribute, '"was-%s"=' % attribute)
    return _opt(text, "-mtriple=" + triple)

def _innermost_instructions(text, *args):
    """The instructions in the blocks that llc's comments place in an innermost loop."""
    blocks = []
    for line in tools.run("llc", ["-O2", "-o", "-"] + list(args), stdin = text).stdout.splitlines():
        if not blocks or line.startswith((".LBB", "// %bb.", "# %bb.", ".Lfunc_end")):
            blocks.append([])
        blocks[-1].append(line)
    innermost, total = set([b[0][len(".L"):].partition(":")[0] for b in blocks if "Inner Loop Header" in "".join(b)]), 0
    for b in blocks:
        comments = " ".join(b)
        if "Inner Loop Header" in comments or comments.partition("in Loop: Header=")[2].partition(" ")[0] in innermost:
            total += len([line for line in b if line.startswith("\t") and line[1:2].isalpha()])
    return total

def reduction(folders, args):
    rows = []
    for name, folder in folders.items():
        [r] = _bench(folder, "make FLAGS=" + process.quote([" ".join(SCALAR)]), ["opt(default<O2>),loop-reduce"], args)
        rows.append([name, r["instructions"], r["time"], _interval(r)])
        for triple, features in _TARGETS.items():
            moved = [_retargeted(text, triple) for text in texts({name: folder}, "late")]
            ours = sum([_innermost_instructions(_ours(text, "loop-reduce"), "-disable-lsr", *features) for text in moved])
            rows[-1].append(_ratio(ours, sum([_innermost_instructions(text, *features) for text in moved])))
    return ["Program", "Executed", "Time", "95% interval", "AArch64", "RISC-V"], _with_mean(rows)

def _in_loops(text):
    """The extensions and the exits in a module's loops, once it is tidied."""
    loops = ir.parse(_opt(text, "-passes=adce,simplifycfg")).loops
    instructions = [v for l in loops if not l.parent for b in l.blocks for v in b.instructions]
    return len([v for v in instructions if v.opcode in ("sext", "zext") and str(v.type) == "i64"]), sum([len(l.exits) for l in loops])

def other_passes(folders, _args):
    found = [[_in_loops(each) for each in (text, _ours(text, "indvars"), _opt(text, "-passes=loop(indvars)"))] for text in texts(folders, "early")]
    rows = [
        ["`indvars`", what + " removed from loops"] + [sum([each[0][i] - each[side][i] for each in found]) for side in (1, 2)]
        for i, what in enumerate(["extensions", "exits"])
    ]
    late = texts(folders, "late")
    arm = [_retargeted(text, "aarch64-linux-gnu") for text in late]
    for name, what, inputs, mark, theirs in [
        ("loop-data-prefetch", "prefetches inserted", late, "call void @llvm.prefetch", ["-passes=loop-data-prefetch"] + _PREFETCH),
        ("mark-strided", "loads marked", arm, ", !falkor.strided.access", ["-mcpu=falkor", "-aarch64-falkor-hwpf-fix"]),
    ]:
        rows.append(["`%s`" % name, what, sum([_ours(text, name).count(mark) for text in inputs]), sum([_opt(text, *theirs).count(mark) for text in inputs])])
    return ["Pass", "Measure", "Ours", "LLVM's"], rows

def speed(folders, _args):
    """On the largest module: the best of seven alternating runs on one core, and the peak memory from GNU time."""
    scratch = files.temporary_directory()
    path, out, peak = scratch + "/in.ll", scratch + "/out.ll", scratch + "/peak"
    files.write(path, max(texts(folders, "early"), key = len))

    def measure(words):
        done = run(["time", "-f", "%M", "-o", peak, "taskset", "-c", "0", "sh", "-c", 'exec "$@" >/dev/null 2>&1', "sh"] + words)
        return done.seconds, int(files.read(peak).strip()) // 1024

    rows = []
    for ours, theirs in [
        (["analyze.star", "--json"], _COUNTS),
        (["opt.star", "--passes", "indvars,loop-reduce"], ["-S", "-passes=loop(indvars,loop-reduce)"]),
    ]:
        output = ["-o", out] if "-S" in theirs else []
        rounds = [(measure([process.executable()] + ours + [path] + output), measure([tools.find("opt")] + theirs + [path] + output)) for _ in range(7)]
        (seconds, memory), (their_seconds, their_memory) = [min(side) for side in zip(*rounds)]
        rows.append(["`%s`" % " ".join(ours), seconds, their_seconds, their_seconds / seconds, memory, their_memory])
    return ["Command", "Seconds", "`opt`'s", "Times as fast", "MB", "`opt`'s"], rows

TABLES = {"counts": counts, "reduction": reduction, "builds": builds, "passes": other_passes, "speed": speed}
