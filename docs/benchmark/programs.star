"""The programs that the results are measured on: drivers from this folder, and sources from Debian's packages."""

_ZLIB = "adler32 compress crc32 deflate inffast inflate inftrees trees uncompr zutil"

def _program(driver, package = None, needs = None, fetch = "true", sources = [], libraries = ""):
    return struct(driver = driver, package = package, needs = needs, fetch = fetch, sources = [driver] + sources, libraries = libraries)

PROGRAMS = {
    "kernels": _program("kernels.c"),
    "containers": _program("containers.cpp"),
    "images": _program("images.c", "libstb-dev", "/usr/include/stb/stb_image.h", libraries = "-lm"),
    "zlib": _program(
        "roundtrip.c",
        "binutils-source",
        "/usr/src/binutils",
        "tar -xf /usr/src/binutils/binutils-*.tar.xz --strip-components=2 --wildcards '*/zlib/*.[ch]'",
        [name + ".c" for name in _ZLIB.split(" ")],
    ),
    "duktape": _program("interpret.c", "duktape-dev", "/usr/share/duktape", "cp /usr/share/duktape/*.[ch] .", ["duktape.c"], "-lm"),
}

def run(words, directory = None, stdin = ""):
    """The result of a command that must succeed."""
    command = process.command(words, directory, stdin = stdin)
    done = command.run()
    if done.status:
        fail("%s ended with status %d:\n%s" % (command, done.status, done.stderr[:2000]))
    return done

def unpack(name, drivers, directory):
    """Makes a program into a project with a Makefile, in a folder of its name, and returns that folder."""
    program, folder = PROGRAMS[name], directory + "/" + name
    if program.needs and not files.exists(program.needs):
        fail("%s needs %s: on Debian, apt install %s" % (name, program.needs, program.package))
    if not files.exists(folder + "/Makefile"):
        files.make_directory(folder)
        run(["sh", "-c", program.fetch + ' && cp "$0/input.h" "$0/$1" .', drivers, program.driver], folder)
        files.write(folder + "/Makefile", "FLAGS = -O2\nCFLAGS = -w $(FLAGS)\nCXXFLAGS = -std=c++17 $(CFLAGS)\nprogram: %s\n\t$(%s) $^ %s -o $@\n" % (
            " ".join([source.rpartition(".")[0] + ".o" for source in program.sources]),
            "CXX" if program.driver.endswith(".cpp") else "CC",
            program.libraries,
        ))
    return folder
