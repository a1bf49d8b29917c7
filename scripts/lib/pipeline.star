"""The flags that choose a pipeline and watch it run, for the commands that transform."""

load("lib/equiv.star", "check_each")

PIPELINE_FLAGS = [
    flags.list("passes", "the pipeline", short = "p", placeholder = "A,B"),
    flags.string("hoist", "where code goes in a loop nest: a bundled policy, or a file that defines hoist", placeholder = "POLICY"),
    flags.string("target", "a target's name, a triple or a file; by default the module's triple", placeholder = "T"),
]

WATCH_FLAGS = [
    flags.bool("remarks", "say what each pass did to each loop, or why it did nothing"),
    flags.bool("print-changed", "show each pass's edits as a diff"),
    flags.bool("time-passes", "show the time that each pass took"),
    flags.bool("verify-each", "verify after every pass, not only before writing"),
    flags.bool("check-each", "check after every pass that the functions still do the same, as equiv.star does, and name the first pass at fault"),
    flags.int("bisect-limit", "make only the first N transformations, and list them all", placeholder = "N"),
]

def _check_hoist(text, hoist, where):
    """A --hoist that no pass of the pipeline would be given is wrong usage."""
    if hoist and catch(passes.takes_policy, text).value == False:
        flags.error("%s--hoist has no effect: no pass in %s takes a policy, as licm, indvars and loop-reduce do" % (where, repr(text)))

def parse_pipeline(text, hoist = None, opt = None, before = None, where = "", whole = None):
    """The passes of a text from the command line, in which a mistake is wrong usage. It may be part of a `whole`."""
    parsed = catch(passes.parse, text, hoist, opt, before)
    if parsed.error:
        flags.error(where + parsed.error)
    _check_hoist(whole or text, hoist, where)
    return parsed.value

def counting_choices(work):
    """Calls work, and returns its `value`, how often a policy was `asked` meanwhile, and in how many of those it had `choices`."""
    before = expander.policy_calls()
    value = work()
    after = expander.policy_calls()
    return struct(value = value, asked = after.asked - before.asked, choices = after.choices - before.choices)

def describe_choices(counted):
    if not counted.asked:
        return "the policy was never asked: no pass had anything to place"
    return "the policy had a choice in %d of %s" % (counted.choices, fmt.count(counted.asked, "call"))

def run_watched(m, steps, args, target = None, remarks = False, at_fault = lambda: exit(1)):
    """Runs a pipeline as WATCH_FLAGS say. The result is that of counting_choices, with the remarks as its value."""
    if args.bisect_limit != None and args.bisect_limit < 0:
        flags.error("--bisect-limit must not be negative")
    done = counting_choices(lambda: passes.run(
        m,
        steps,
        target = args.target or target,
        verify_each = args.verify_each,
        print_changed = args.print_changed,
        time_passes = args.time_passes,
        limit = args.bisect_limit,
        after = check_each(m, at_fault) if args.check_each else None,
        remarks = args.remarks or remarks,
    ))
    if args.remarks:
        for remark in done.value:
            eprint(remark)
        if args.hoist:
            eprint("%s: %s" % (fmt.plain(m.name), describe_choices(done)))
    return done
