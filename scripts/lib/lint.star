"""The table of lint.star's rules. Each takes a loop and returns a list of (instruction, message)."""

load("lint/column-walk.star", _CACHE_LINE = "CACHE_LINE", _SMALL_COLUMN = "SMALL_COLUMN", _column_walk = "column_walk")
load("lint/counter-wraps.star", _HUGE_COUNTER = "HUGE_COUNTER", _INVERSE = "INVERSE", _SWAPPED = "SWAPPED", _counter_wraps = "counter_wraps")
load("lint/dead-exit.star", _dead_exit = "dead_exit")
load("lint/past-object.star", _past_object = "past_object")
load("lint/quadratic.star", _quadratic = "quadratic")

# A name that is only loaded cannot be loaded from here in turn.
counter_wraps, dead_exit, past_object, column_walk, quadratic = _counter_wraps, _dead_exit, _past_object, _column_walk, _quadratic
CACHE_LINE, SMALL_COLUMN, HUGE_COUNTER, INVERSE, SWAPPED = _CACHE_LINE, _SMALL_COLUMN, _HUGE_COUNTER, _INVERSE, _SWAPPED

RULES = {"counter-wraps": counter_wraps, "dead-exit": dead_exit, "past-object": past_object, "column-walk": column_walk, "quadratic": quadratic}

def findings(l, rules = RULES):
    """What the named rules find in l, as structs of rule, at and message."""
    return [struct(rule = rule, at = at, message = message) for rule in rules for at, message in RULES[rule](l)]
