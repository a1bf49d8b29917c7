"""The ways to build a project, from the SPECs of a command line."""

load("lib/launcher.star", "DEFAULT_PIPELINE")
load("lib/pipeline.star", "PIPELINE_FLAGS", "parse_pipeline")

PLAIN = "clang"

def variant(spec):
    """A struct of the variant's `name`, the `flags` for cc.star and the extra `cflags`. A mistake is wrong usage."""
    if spec == PLAIN:
        return struct(name = spec, flags = ["--plain"], cflags = [], hoist = None)
    own = flags.parse("One variant for bench.star.", [
        flags.arg("pipeline", "short for --passes; default is cc.star's own, and clang none", required = False, placeholder = "A,B"),
        flags.string("cflags", "extra flags for the compiler", default = "", placeholder = "FLAGS"),
    ] + PIPELINE_FLAGS, args = flags.split(spec))
    if own.pipeline == PLAIN:
        return struct(name = spec, flags = ["--plain"], cflags = flags.split(own.cflags), hoist = None)
    text = ",".join(([own.pipeline] if own.pipeline not in (None, "default") else []) + own.passes)
    parse_pipeline(text or DEFAULT_PIPELINE % "O2", own.hoist, where = "in the variant %r: " % spec)
    given = {"--passes": text, "--hoist": own.hoist, "--target": own.target}
    return struct(
        name = spec,
        flags = [word for flag, value in given.items() if value for word in (flag, value)],
        cflags = flags.split(own.cflags),
        hoist = own.hoist,
    )

def swept(specs, sweeps):
    """The specs, each that mentions {NAME} once for every value of the sweep NAME=A,B."""
    for sweep in sweeps:
        name, _, values = sweep.partition("=")
        mark = "{%s}" % name
        if not name or not values:
            flags.error("--sweep takes NAME=A,B, not %r" % sweep)
        if not any([mark in spec for spec in specs]):
            flags.error("no --try mentions %s" % mark)
        specs = [spec.replace(mark, value) for spec in specs for value in (values.split(",") if mark in spec else [""])]
    return specs
