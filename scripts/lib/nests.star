"""Helpers for describing whole loop nests."""

load("lib/places.star", "shown_place")

USEFUL_BOUND = 1 << 24  # a larger constant usually only restates the width of the counter

def body_of(l):
    """A block that runs once for each pass through l's body: the header, unless that is only the loop's test."""
    return l.body

def nest_of(l):
    """l and the loops around it, outermost first."""
    nest = []
    while l:
        nest.append(l)
        l = l.parent
    return nest[::-1]

def total_rows(l):
    """For a table: how often an inner loop's body runs in one call, if anything is known."""
    total = l.body.total
    if l.depth == 1 or total.count == None:
        return []
    return [["in all", fmt.style(fmt.plain(total), "green" if total.exact else "yellow")]]

def growth_note(f):
    """For a heading: the function's order of growth, if it is known."""
    growth = f.growth
    return "  " + fmt.style(fmt.plain(growth), "green") if growth else ""

def element(access):
    """An access as an array element, such as a[k1][k2 + 1], or else its address."""
    shape = access.shape
    if shape == None:
        return str(access.address)
    return name_of(shape.base) + "".join(["[%s]" % s for s in shape.subscripts])

def name_of(v):
    """A value's name in the source, or else in the IR."""
    return v.source_text or str(v)

def location_of(x, for_people = False):
    """Where the user's source has a loop or an instruction, or the call that it was inlined at from a library; or None."""
    if type(x) == "loop":
        return shown_place(x) if for_people else x.origin.location if x.origin else x.location
    own = [frame for frame in x.frames if frame.line and not frame.is_system]
    if not own or own[0] == x.frames[0]:
        return shown_place(x) if for_people else x.location
    return "%s:%d:%d" % (files.relative(own[0].path), own[0].line, own[0].column)
