"""Compile as clang would, with a pipeline of passes: a launcher for make, CMake and autotools."""

load("lib/clang.star", "generates_code", "level_of", "links", "list_jobs", "obstacle", "source_of", "value_of")
load("lib/launcher.star", "DEFAULT_PIPELINE", "compile_in_stages")
load("lib/pipeline.star", "PIPELINE_FLAGS", "WATCH_FLAGS")

ABOUT = """Does what a clang command would, with a pipeline between the front end and code generation.

The pipeline is all that runs there; opt(default<O2>) names LLVM's middle end. LLVM's strength
reduction is off if the pipeline has loop-reduce. The default, at the command's own level, is

  %s

Commands that compile nothing pass through.""" % (DEFAULT_PIPELINE % "O2")

args = flags.parse(ABOUT, [
    flags.arg("command", "the compiler and its arguments", many = True, placeholder = "-- COMPILER ARG"),
] + PIPELINE_FLAGS + WATCH_FLAGS + [
    flags.bool("quiet", "do not say when a file is compiled without the pipeline", short = "q"),
    flags.bool("plain", "apply no pipeline; for a baseline under --record"),
    flags.string("directory", "run the compiler there; the pipeline's files are still found from here", placeholder = "DIR"),
    flags.string("record", "describe what was compiled and linked in a new folder of DIR, as bench.star needs", placeholder = "DIR"),
], example = "scevscript cc.star --passes 'opt(default<O2>),loop-reduce' -- clang -O2 -c loops.c")

directory = files.absolute(args.directory or ".")
record = {"directory": directory, "compiled": [], "skipped": [], "linked": []}
failures = []  # the statuses of the programs that failed in the current job

def note(source, why):
    record["skipped"].append({"source": source, "why": why})
    if not args.quiet:
        eprint("cc.star: warning: %s is compiled without the pipeline: %s" % (fmt.plain(source), why))

def execute(words, stdin = None, capture = False):
    inherit = ["stderr"] + ([] if capture else ["stdout"]) + (["stdin"] if stdin == None else [])
    done = process.command(words, args.directory, stdin = stdin, inherit = inherit).run()
    if done.signal:
        eprint("cc.star: %s was ended by a signal: %s" % (words[0], done.signal))
    return done

def in_directory(path):
    return path if path.startswith("/") else directory + "/" + path

def must(words, stdin = None, capture = False):
    done = execute(words, stdin, capture)
    if done.status:
        failures.append(done.status)
        fail("%s failed" % words[0])
    return done.stdout

def why_not(job):
    if level_of(job) == "O0" and not args.passes:
        return "the command does not optimise; give it -O2, or give --passes"
    return obstacle(job)

def compile(job):
    done = None
    if args.plain:
        must(job)
    elif why_not(job):
        note(source_of(job), why_not(job))
        must(job)
    else:
        done = compile_in_stages(job, args, must, note)
    output = in_directory(value_of(job, "-o"))
    if args.record and "-emit-obj" in job and files.exists(output):
        record["compiled"].append({
            "source": in_directory(source_of(job)),
            "functions": files.machine_code(output) or {},
            "remarks": [remark for remark in done.remarks if remark.changed and remark.loop] if done else [],
            "choices": done.choices if done else 0,
        })

def run_jobs(listing):
    """Runs the jobs as the driver would: every source is compiled, and nothing is made from one that failed."""
    verbose = any(["-v" in job for job in listing.jobs])
    for line in (listing.banner if verbose else []) + listing.warnings:
        eprint(line)
    status, missing = 0, []
    for job in listing.jobs:
        output = value_of(job, "-o")
        if any([path in job for path in missing]):
            missing.append(output)
            continue
        if verbose:
            eprint(" " + process.quote(job))
        failures.clear()
        error = catch(compile if generates_code(job) else must, job).error
        if error:
            if not failures:  # otherwise the compiler has said what is wrong
                eprint("cc.star: %s: %s" % (fmt.plain(source_of(job) if generates_code(job) else job[0]), error))
            status = status or min((failures or [1])[0], 125)
            missing.append(output)
            remove_stale(output)
    return status

def remove_stale(output):
    """As clang does, but never a device such as /dev/null."""
    if output and output != "-":
        process.command(["sh", "-c", 'test -f "$0" && rm -f -- "$0"', in_directory(output)]).run()

def pass_through():
    return min(execute(args.command).status, 125)

def launch(scratch):
    listing = list_jobs(args.command, args.directory, scratch)
    compiles = [job for job in listing.jobs if generates_code(job)]
    if not listing.is_clang and any(["/cc1" in line and " -E " not in line for line in listing.warnings]):
        note("everything", "%s is not clang" % args.command[0])
    if not listing.is_clang or not listing.accepts or "-###" in args.command:
        return pass_through()
    if compiles and any([word.startswith("-MJ") for word in args.command]):
        note(source_of(compiles[0]), "only the driver can write the file of -MJ")
        return pass_through()
    status = run_jobs(listing) if compiles else pass_through()
    for job in listing.jobs:
        if args.record and status == 0 and links(job):
            checksum = process.command(["cksum", in_directory(value_of(job, "-o"))]).run().stdout.split(" ")[:2]
            record["linked"].append({"job": job, "checksum": checksum})
    return status

if args.record:
    # Objects that exist only to be linked stay in the folder, so that the link can be repeated.
    made = process.command(["mktemp", "-d", files.absolute(args.record) + "/XXXXXXXX"]).run()
    folder = made.stdout.rstrip("\n") or fail("cannot record: " + made.stderr.strip())
    status = launch(folder)
    files.write(folder + "/record.json", json.encode(record))
    exit(status)
exit(launch(files.temporary_directory()))
