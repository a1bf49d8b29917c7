"""Builds, checks and times variants of the project in the working directory, against plain clang."""

load("bench/builds.star", "build_all", "drop_failing_links", "last_lines", "must", "place", "shell", "toolchain")
load("bench/changes.star", "changed_functions", "changed_loops", "code_size", "count_instructions", "machine_code")
load("bench/statistics.star", "estimate", "is_narrow")
load("bench/variants.star", "PLAIN", "variant")

def bench_flags(required):
    return [
        flags.string("build", "the shell command that builds the project, with $CC and $CXX", placeholder = "COMMAND", required = required),
        flags.string("run", "the shell command to check and to time", placeholder = "COMMAND", required = required),
        flags.float("budget", "the seconds to spend on timing", default = 30.0, placeholder = "S"),
        flags.float("precision", "stop timing a variant once its interval is within this many percent", default = 0.5, placeholder = "P"),
        flags.string("clock", "elapsed time, or the processor's, which suffers less on a busy machine", default = "wall", choices = ["wall", "cpu"]),
        flags.float("timeout", "the seconds after which a run has hung; by default 10 and 20 times plain clang's", placeholder = "S"),
        flags.float("build-timeout", "the same for a build", default = 3600.0, placeholder = "S"),
        flags.int("jobs", "the parallel jobs of each build; by default the builds share the cores", short = "j", placeholder = "N"),
        flags.string("cc", "the clang to use", placeholder = "PATH"),
        flags.bool("no-instructions", "do not count instructions, which takes valgrind some fifty runs' time"),
    ]

_FEWEST_PLACEMENTS = 5  # even if the budget is spent
_ENOUGH_PLACEMENTS = 12  # before an interval is trusted to be narrow
_MOST_RUNS = 5  # of one placement; a short run is repeated, since interference only ever adds time
_SECONDS_FOR_PLACEMENT = 0.5
_FIRST_TIMEOUT = 3600
_KEPT_OUTPUT = 1 << 24

def processor():
    """The name under which to quote a time."""
    lines = files.read("/proc/cpuinfo").splitlines() if files.exists("/proc/cpuinfo") else []
    known = {key.strip(): value.strip() for key, _, value in [line.partition(":") for line in lines]}
    if "model name" not in known:
        return must(process.command(["uname", "-m"])).strip()
    return known["model name"] + (" (family %s, model %s)" % (known["cpu family"], known["model"]) if "cpu family" in known else "")

def open_bench(args):
    """Returns measure(variants, wanted), which gives a result for plain clang and then one for each variant.

    The result is None for a variant whose machine code, as a value that can be hashed, wanted(code) turns down."""
    if min(args.budget, args.precision, args.build_timeout, 1 if args.timeout == None else args.timeout, 1 if args.jobs == None else args.jobs) <= 0:
        flags.error("--budget, --precision, --jobs and the timeouts must be positive")
    scratch = must(shell("pwd -P", files.temporary_directory())).rstrip("\n")
    tools = toolchain(args, scratch)
    folders, baselines, seeds = [], [], [1]

    def build(variants):
        # The names are equally long, since a path's length moves the stack.
        new = ["%s/%d" % (scratch, 10000 + len(folders) + i) for i in range(len(variants))]
        folders.extend(new)
        return [_trial(b) for b in build_all(variants, new, args, tools)]

    def next_placement(trials):
        seeds[0] += len(trials)
        return place([t.build for t in trials], tools, seeds[0])

    def measure(variants, wanted = lambda code: True):
        trials = build(variants if baselines else [variant(PLAIN)] + variants)
        if not baselines:
            baselines.append(_baseline(trials.pop(0), args, tools))
        base, built = baselines[0], trials
        trials = [t for t in built if t.problems or wanted(str(sorted(machine_code(t.build).items())))]
        for t in trials:
            if not t.problems:
                _run(t, base, args)
            if not t.problems:
                t.notes.extend(drop_failing_links(t.build, tools))
        _count([base.trial] + trials, base, args)
        _time(trials, base, args, next_placement)
        results = {t.build.folder: _result(t, base.trial) for t in [base.trial] + trials}
        must(process.command(["rm", "-rf"] + [t.build.folder for t in built]))
        return [results.get(t.build.folder) for t in [base.trial] + built]

    return measure

def _trial(build):
    """A build, and all that is learnt about it."""
    notes = ["%s is compiled without the pipeline: %s" % (note["source"], note["why"]) for note in build.skipped]
    if len(notes) > 3:
        notes = notes[:2] + ["so are %d more files" % (len(notes) - 2)]
    return struct(build = build, problems = [build.problem] if build.problem else [], notes = notes, counts = {}, seconds = [], ratios = [])

def _execute(trial, args, timeout):
    done = shell(args.run, trial.build.project, timeout = timeout, keep = _KEPT_OUTPUT).run()
    return done, done.stdout.replace(trial.build.project, "."), done.stderr.replace(trial.build.project, ".")

def _baseline(trial, args, tools):
    """What plain clang's program does. Standard error counts only if it is the same twice, since programs log times there."""
    if trial.problems:
        fail("with plain clang, " + trial.problems[0])
    first, stdout, stderr = _execute(trial, args, args.timeout or _FIRST_TIMEOUT)
    if first.timed_out or first.status > 125:
        fail("with plain clang, " + _ending(first) + last_lines(first))
    trial.notes.extend(drop_failing_links(trial.build, tools))
    if not trial.build.links:
        trial.notes.append("no program can be linked again, so the intervals cover runs but not placements")
    if first.status:
        trial.notes.append(_ending(first) + last_lines(first))
    second, again, stderr_again = _execute(trial, args, args.timeout or _FIRST_TIMEOUT)
    if (second.status, again) != (first.status, stdout):
        fail("with plain clang, two runs differ, so nothing can be checked: leave times and addresses out of what --run prints")
    seconds = min(first.seconds, second.seconds)
    return struct(
        trial = trial,
        text = args.run,
        status = first.status,
        stdout = stdout,
        stderr = stderr if stderr == stderr_again else None,
        seconds = seconds,
        timeout = args.timeout or 10 + 20 * seconds,
    )

def _ending(done):
    if done.timed_out:
        return "the run did not end within %s s" % fmt.fixed(done.seconds, 1)
    if done.status > 128:
        return "the run was ended by signal %d" % (done.status - 128)
    return "the run ended with status %d" % done.status

def _run(trial, base, args):
    """Runs a variant, checks it, and returns its wall time and its time by the chosen clock."""
    done, stdout, stderr = _execute(trial, args, base.timeout)
    if done.timed_out or done.status != base.status:
        trial.problems.append(_ending(done) + (last_lines(done) if done.stderr else ""))
    elif stdout != base.stdout:
        trial.problems.append("the run printed something else" + _first_difference(stdout, base.stdout))
    elif base.stderr != None and stderr != base.stderr:
        trial.problems.append("the run printed something else to standard error" + _first_difference(stderr, base.stderr))
    return done.seconds, max(done.seconds if args.clock == "wall" else done.cpu_seconds, 1e-6)

def _first_difference(ours, theirs):
    for i, (a, b) in enumerate(zip(ours.split("\n") + [None], theirs.split("\n") + [None])):
        if a != b:
            return "; line %d is %r, not %r" % (i + 1, (a or "")[:60], (b or "")[:60])

def _count(trials, base, args):
    wanted = [t for t in trials if not t.problems and not t.counts and not args.no_instructions]
    for t, counts in zip(wanted, count_instructions([t.build for t in wanted], base, base.seconds)):
        t.counts.update(counts or {})

def _time(trials, base, args, next_placement):
    """Each round places the code anew, and runs the variants in turn with the baseline. So its ratios are independent."""
    runs = max(1, min(_MOST_RUNS, int(_SECONDS_FOR_PLACEMENT / base.seconds)))
    spent, placements = 0, 0
    while True:
        open = [t for t in trials if not t.problems and not _is_settled(t, args)]
        if not open or spent >= args.budget and placements >= _FEWEST_PLACEMENTS:
            return
        progress("seconds of timing, %s" % fmt.count(placements, "placement"), int(spent), int(args.budget))
        group = [base.trial] + open
        spent += next_placement(group)
        times = [[] for _ in group]
        for turn in range(placements * runs, (placements + 1) * runs):
            for i in [(turn + k) % len(group) for k in range(len(group))]:
                if not group[i].problems:
                    wall, seconds = _run(group[i], base, args)
                    times[i].append(seconds)
                    spent += wall
        if base.trial.problems:
            fail("with plain clang and the code placed elsewhere, " + base.trial.problems[0])
        placements += 1
        for t, each in zip(group, times):
            t.seconds.append(min(each))
            t.ratios.append(min(each) / min(times[0]))

def _is_settled(trial, args):
    return len(trial.ratios) >= _ENOUGH_PLACEMENTS and is_narrow(estimate(trial.ratios), args.precision / 100)

def _result(trial, base):
    """A dict with the fields of bench.star --json."""
    good = not trial.problems
    found = estimate(trial.ratios or [1, 1]) if good else None
    code, base_code = machine_code(trial.build), machine_code(base.build)
    built = not trial.build.problem
    return {
        "variant": trial.build.variant.name,
        "same_output": good,
        "time": found and found.ratio,
        "time_low": found and found.low,
        "time_high": found and found.high,
        "verdict": found and found.verdict,
        "instructions": sum(trial.counts.values()) / sum(base.counts.values()) if good and trial.counts and base.counts else None,
        "code_size": code_size(code) / code_size(base_code) if built and code_size(base_code) else None,
        "choices": sum([unit["choices"] for unit in trial.build.compiled]) if built else None,
        "problem": None if good else trial.problems[0],
        "notes": trial.notes,
        "seconds": sorted(trial.seconds)[len(trial.seconds) // 2] if good and trial.seconds else None,
        "ratios": list(trial.ratios) if good else [],
        "functions": changed_functions(code, trial.counts, base_code, base.counts) if built else [],
        "loops": changed_loops(trial.build) if built else [],
    }
