"""The inputs and input flags that every command shares."""

KINDS = "IR (.ll, .bc), source (C, C++, Rust), a directory, compile_commands.json or Cargo.toml; - is standard input"

# How inputs are read. The flags of -e and -i are these too.
INPUT_FLAGS = [
    flags.string("cflags", "extra flags for the compiler", default = "", placeholder = "FLAGS"),
    flags.string("cargo-flags", "extra flags for cargo, such as features", default = "", placeholder = "FLAGS"),
    flags.bool("no-cache", "compile everything again, and keep nothing"),
    flags.bool("whole-program", "assume that the inputs are all the code that calls their functions or uses their variables"),
]

INPUTS = [flags.arg("files", KINDS, many = True, placeholder = "FILE")] + INPUT_FLAGS

# For a command that lists loops for people.
SYSTEM_FLAG = flags.bool("system", "also show the loops of system headers and of Rust's libraries")

def _check_flags(args):
    names = [path.lower() for path in args.files]
    if args.cflags and names and all([name.endswith((".ll", ".bc")) for name in names]):
        flags.error("--cflags has no effect: IR is not compiled")
    if args.cargo_flags and not any([name.endswith(".toml") or files.exists(path + "/.") for name, path in zip(names, args.files)]):
        flags.error("--cargo-flags has no effect: no input is a Cargo project")

def modules(args, promote = True, paths = None, **options):
    """The modules of some paths or else of args.files, as ir.each gives them with the given options."""
    if not paths:
        _check_flags(args)
    if args.whole_program:
        eprint("note: the answers assume that no other code calls these functions, except main, or uses these variables")
    return ir.each(
        paths or args.files,
        promote = promote,
        flags = flags.split(args.cflags),
        cargo_flags = flags.split(args.cargo_flags),
        cache = not args.no_cache,
        whole_program = args.whole_program,
        **options
    )

def every_module(args, promote = True, paths = None):
    """A list of all the modules, not yet analysed. If none can be read, the script ends."""
    found = list(modules(args, promote, paths, analyze = False))
    if not found:
        exit(1)
    return found

def program(args, promote = True):
    """The one module of the input, or else a struct that answers the same questions for all of them together."""
    found = every_module(args, promote)
    if len(found) == 1:
        return found[0]
    return struct(
        name = " ".join(args.files),
        modules = found,
        functions = [f for m in found for f in m.functions],
        loops = [l for m in found for l in m.loops],
        function = lambda name: function_in(found, name),
    )

def function_in(found, name):
    """The function of that name among several modules. Copies of one definition count as one."""
    functions = [f for m in found for f in m.functions]
    named = [f for f in functions if f.name == name] or [f for f in functions if f.matches(name)]
    if not named:
        return found[-1].function(name)  # fails, and suggests the nearest name
    others = [f for f in named if f.name != named[0].name or f.source != named[0].source]
    if others:
        fail("%r could be %s or %s" % (name, _described(named[0]), _described(others[0])))
    return named[0]

def _described(f):
    return "%s in %s" % (f.name, f.location or f.module.name)

def _endings(m):
    """Ever longer ends of a module's path. The shortest is the same for a source file and for its IR."""
    parts = m.name.removesuffix(".ll").removesuffix(".bc").split("/")
    return [parts[-1].rpartition(".")[0] or parts[-1]] + ["/".join(parts[-n:]) for n in range(1, len(parts) + 1)]

def paired(older, newer):
    """Each of some modules with its other version, or None: the only one of newer whose path ends most like its own."""
    if len(older) == 1 and len(newer) == 1:
        return [(older[0], newer[0])]
    by_ending = {}
    for m in newer:
        for ending in set(_endings(m)):
            by_ending.setdefault(ending, []).append(m)
    alike = [([[]] + [by_ending[ending] for ending in _endings(m) if ending in by_ending])[-1] for m in older]
    return [(m, others[0] if len(others) == 1 else None) for m, others in zip(older, alike)]

def is_shown(args, x):
    """Whether output for people lists a loop or a function. It needs SYSTEM_FLAG."""
    return args.system or not x.is_system

def session_input():
    """What -e and -i call m."""
    return program(flags.parse("Reads the input of a query or of the REPL as m.", INPUTS), promote = False)
