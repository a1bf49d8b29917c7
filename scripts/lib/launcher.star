"""Compiles one source file with a pipeline between clang's front end and its code generator."""

load("lib/clang.star", "back_end", "front_end", "level_of", "middle_end", "sibling", "source_of", "value_of")
load("lib/pipeline.star", "parse_pipeline", "run_watched")

DEFAULT_PIPELINE = "mem2reg,indvars,opt(default<%s>),loop-reduce"

def compile_in_stages(job, args, run, note):
    """Returns the `remarks` and `choices` of the pipeline, or None if the IR cannot be read.

    run(words, stdin, capture) returns a stage's output, and fails if the stage does."""
    level, source = level_of(job), source_of(job)
    optimised = []  # the compiler's middle end has run; a second run would instrument twice

    def opt(text, opt_args):
        if opt_args == ["-passes=default<%s>" % level] and not optimised:
            optimised.append(True)
            return run(middle_end(job, level), text, True)

        # The compiler must be able to read what opt writes, so their versions have to agree.
        path = sibling(job[0], "opt") or tools.find("opt") or fail("opt is not installed: on Debian, apt install llvm")
        done = process.command([path, "-S"] + opt_args, args.directory, stdin = text).run()
        if done.status:
            fail("opt failed with status %d:\n%s" % (done.status, "\n".join(done.stderr.splitlines()[:20])))
        return done.stdout

    pipeline = _with_brackets(",".join(args.passes)) or DEFAULT_PIPELINE % level
    steps = parse_pipeline(pipeline, args.hoist, opt)
    if args.record and not args.hoist:  # the default policy by its name, so that its choices are counted
        steps = passes.parse(pipeline, "outermost", opt)
    text = run(front_end(job), None, True)
    read = catch(lambda: _verified(ir.parse(text, source)))
    if read.error:
        note(source, read.error)
        run(back_end(job), run(middle_end(job, level), text, True), False)
        return None

    done = run_watched(read.value, steps, args, _target(job), remarks = args.record != None, at_fault = lambda: fail("it is not compiled"))
    text = read.value.text()
    if not optimised:  # always_inline, coroutines and sanitizers need the passes that even -O0 runs
        text = run(middle_end(job, "O0"), text, True)
    run(back_end(job) + (["-mllvm", "-disable-lsr"] if _reduces(steps) else []), text, False)
    return struct(remarks = done.value, choices = done.choices)

def _with_brackets(text):
    """CMake takes <O2> in a launcher's words for a placeholder of its own, and leaves O2. This puts the brackets back."""
    for level in ("O0", "O1", "O2", "O3", "Os", "Oz"):
        text = text.replace("default" + level, "default<%s>" % level)
    items = text.split(",")
    for i, item in enumerate(items):
        name = max([name for name in passes.known if item.startswith(name)] + [""], key = len)
        option = item[len(name):]
        if name and "<" not in item and ("=" in option or option.startswith("no-")):
            items[i] = "%s<%s>" % (name, option)
    return ",".join(items)

def _verified(m):
    m.verify()
    return m

def _reduces(steps):
    return any(["loop-reduce" in step.name and not step.name.startswith("opt(") for step in steps])

def _target(job):
    """The triple does not say whether an address can name a global."""
    fixed = value_of(job, "-mrelocation-model") == "static" and not any([word.startswith("-mcmodel") for word in job])
    return "x86-64-static" if fixed and value_of(job, "-triple").startswith("x86_64") else None
