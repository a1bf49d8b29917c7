"""Measure the project against LLVM, and print the tables of docs/results.md."""

load("bench/measure.star", "processor")
load("programs.star", "PROGRAMS", "unpack")
load("tables.star", "TABLES")

ABOUT = """Measures the project against LLVM 22, and prints the tables of docs/results.md. Run it from the
top of the repository, on an idle machine. It needs these Debian packages:

  clang-22 llvm-22 lld-22 make valgrind time """ + " ".join([p.package for p in PROGRAMS.values() if p.package])

args = flags.parse(ABOUT, [
    flags.arg("tables", "which to print: %s; by default all" % ", ".join(TABLES), many = True, required = False, placeholder = "TABLE"),
    flags.list("program", "only this program; may be repeated", choices = PROGRAMS.keys(), placeholder = "NAME"),
    flags.list("try", "for builds: a variant as bench.star takes it, in place of default", placeholder = "SPEC"),
    flags.float("budget", "the seconds of timing for each program", default = 20.0, placeholder = "S"),
    flags.string("clock", "as for bench.star", default = "wall", choices = ["wall", "cpu"]),
    flags.string("keep", "unpack the programs into DIR, as projects with a Makefile, and leave them there", placeholder = "DIR"),
], example = "docs/benchmark/results.star builds --program zlib")

def markdown(header, rows):
    def line(cells):
        return "| %s |" % " | ".join([fmt.fixed(cell, 3) if type(cell) == "float" else "" if cell == None else str(cell) for cell in cells])

    rule = "|%s|" % "|".join(["---" if type(cell) == "string" else "--:" for cell in rows[0]])
    return "\n".join([line(header), rule] + [line(row) for row in rows])

drivers = files.absolute("docs/benchmark/programs")
if not files.exists(drivers):
    flags.error("run this from the top of the repository")
for name in args.tables:
    if name not in TABLES:
        flags.error("there is no table %r; choose from %s" % (name, ", ".join(TABLES)))
directory = files.absolute(args.keep) if args.keep else files.temporary_directory()
folders = {name: unpack(name, drivers, directory) for name in args.program or PROGRAMS}
print("On %s, with %s." % (processor(), tools.run("clang", ["--version"]).stdout.splitlines()[0]))
for name in args.tables or TABLES:
    print("\n## %s\n\n%s" % (name, markdown(*TABLES[name](folders, args))))
