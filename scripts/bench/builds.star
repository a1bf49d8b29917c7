"""Builds copies of a project through cc.star, and links them again with the code placed elsewhere."""

# Whatever was built before must be built again, and CMake's folders name the original by its path.
_PREPARE = r"""
cp -a "$0/." project && cd project && chmod -R u+w . || exit
find . -mindepth 1 -type d -exec test -e '{}/CMakeCache.txt' ';' -prune -exec rm -rf '{}' +
find . -type f '(' -name '*.c' -o -name '*.cc' -o -name '*.cpp' -o -name '*.cxx' -o -name '*.C' ')' -exec touch '{}' +
"""

_SHOWN_LINES = 15

def shell(script, directory, *words, **options):
    return process.command(["sh", "-c", script] + list(words), directory, **options)

def must(command):
    done = command.run()
    if done.status:
        fail("%s failed:\n%s" % (command, done.stderr.strip()))
    return done.stdout

def last_lines(done):
    lines = (done.stderr.strip() or done.stdout.strip()).splitlines()[-_SHOWN_LINES:]
    return "".join(["\n  " + fmt.plain(line.replace("\t", " ")) for line in lines])

def toolchain(args, scratch):
    """The compilers, the linker that can shuffle functions, and an object of padding for it to shuffle among them."""
    cc = args.cc or tools.find("clang") or fail("clang is not installed: on Debian, apt install clang")
    cc = files.absolute(cc) if "/" in cc else cc
    linker = tools.find("lld") or fail("lld, which places the code in several ways, is not installed: on Debian, apt install lld")

    # Even a program of one function then starts at many offsets within a cache line and a page.
    sizes = [16, 16, 32, 48, 80, 128, 208, 336, 544, 880, 1424, 2304]
    padding = "".join(['.section .text.padding%d,"axR",%%progbits\n.balign 16\n.skip %d\n' % each for each in enumerate(sizes)])
    must(process.command([cc, "-c", "-x", "assembler", "-", "-o", scratch + "/padding.o"], stdin = padding))
    return struct(compilers = {"CC": [cc], "CXX": [cc, "--driver-mode=g++"]}, linker = linker, padding = scratch + "/padding.o")

def build_all(variants, folders, args, tools):
    """Builds each variant in its folder. Each build has its `variant`, `folder`, `project` and `records`, or a `problem`."""
    project = files.absolute(".")
    if files.exists("CMakeCache.txt"):
        fail("CMake has configured this folder in place, so a copy would build into it: start from clean sources")
    jobs = str(args.jobs or -(-process.cores // len(variants)))
    commands = []
    for variant, folder in zip(variants, folders):
        for name in ("bin", "records", "tmp"):
            files.make_directory(folder + "/" + name)
        environment = {name: _launcher(variant, folder, project, name, words) for name, words in tools.compilers.items()}
        environment.update(MAKEFLAGS = "-j" + jobs, CMAKE_BUILD_PARALLEL_LEVEL = jobs, TMPDIR = folder + "/tmp")
        commands.append(shell(args.build, folder + "/project", environment = environment, timeout = args.build_timeout, keep = 1 << 24))
    for done in process.run_all([shell(_PREPARE, folder, project) for folder in folders], "copying the project"):
        if done.status:
            fail("cannot copy the project:" + last_lines(done))
    return [_finish(*each) for each in zip(variants, folders, process.run_all(commands, "building"))]

def _launcher(variant, folder, project, name, compiler):
    """Writes the script that stands for a compiler. It runs cc.star in the original folder, where a SPEC's files are.

    Sections let the linker move functions, and line tables let remarks name loops."""
    path = "%s/bin/%s" % (folder, "clang" if name == "CC" else "clang++")
    files.write(path, '#!/bin/sh\nhere=$(pwd) && cd %s && exec %s --directory "$here" -- %s "$@" %s\n' % (
        process.quote([project]),
        process.quote([process.executable(), "cc.star", "--quiet", "--record", folder + "/records"] + variant.flags),
        process.quote(compiler + ["-ffunction-sections", "-gline-tables-only"]),
        process.quote(variant.cflags),
    ))
    must(process.command(["chmod", "+x", path]))
    return path

def _finish(variant, folder, done):
    paths = must(shell("find . -name record.json", folder + "/records")).splitlines()
    records = [json.decode(files.read(folder + "/records/" + path)) for path in sorted(paths)]

    # A configure script's trials are gone by now, and CMake's lie in its own folder.
    def is_own(source):
        return files.exists(source) and "/CMakeFiles/" not in source

    compiled = [unit for r in records for unit in r["compiled"] if is_own(unit["source"])]
    problem = None
    if done.timed_out:
        problem = "the build did not end within %s s" % fmt.fixed(done.seconds, 0)
    elif done.status:
        problem = "the build failed with status %d:%s" % (done.status, last_lines(done))
    elif not any([r["compiled"] for r in records]):
        problem = 'the build compiled nothing with $CC or $CXX; a Makefile that sets them itself needs make CC="$CC"'
    return struct(
        variant = variant,
        folder = folder,
        project = folder + "/project",
        compiled = compiled,
        skipped = [note for r in records for note in r["skipped"] if is_own(files.absolute(_join(r["directory"], note["source"])))],
        links = [] if problem else _links(folder + "/project", records),
        problem = problem,
    )

def _join(directory, path):
    return path if path.startswith("/") else directory + "/" + path

def _links(project, records):
    """The links whose output is still in the project, found by content, since builds copy and rename programs."""
    holders = {}
    for line in must(shell("find . -type f -perm -100 ! -path '*/CMakeFiles/*' -exec cksum '{}' +", project)).splitlines():
        checksum, size, path = line.split(" ", 2)
        holders.setdefault((checksum, size), []).append(project + path[1:])
    return [
        struct(directory = r["directory"], job = link["job"], paths = holders.pop(tuple(link["checksum"])))
        for r in records
        for link in r["linked"]
        if tuple(link["checksum"]) in holders
    ]

def _relink(link, build, tools, seed):
    placed = build.folder + "/placed"
    words = [tools.linker, "-flavor", "gnu"] + link.job[1:] + [tools.padding, "--shuffle-sections=.text*=%d" % seed, "--strip-debug", "-o", placed]
    steps = [["cd", link.directory], words] + [["cp", placed, path + ".placed"] for path in link.paths]
    return " && ".join([process.quote(step) for step in steps + [["mv", "-f", path + ".placed", path] for path in link.paths]])

def drop_failing_links(build, tools):
    """Keeps the links that can be repeated, which takes their inputs, and returns what went wrong with the others."""
    failed = []
    for link in list(build.links):
        done = _run_script(build, _relink(link, build, tools, 1)).run()
        if done.status:
            build.links.remove(link)
            failed.append("%s cannot be linked again, so it has one placement:%s" % (link.paths[0][len(build.project) + 1:], last_lines(done)))
    return failed

def _run_script(build, text):
    return process.command(["sh", "-e"], build.folder, stdin = text)  # a link's words can be too long for one argument

def place(builds, tools, seed):
    """Gives each build's programs a new order of functions. Returns the seconds that it took."""
    scripts = ["".join([_relink(link, b, tools, seed + i) + " || exit\n" for link in b.links]) for i, b in enumerate(builds)]
    results = process.run_all([_run_script(*each) for each in zip(builds, scripts)])
    for build, done in zip(builds, results):
        if done.status:
            fail("cannot link %s again:%s" % (build.variant.name, last_lines(done)))
    return sum([done.seconds for done in results]) / min(len(results), process.cores)
