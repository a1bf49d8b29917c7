"""The results of bench.star for people: as text, and as a page with a plot."""

COLUMNS = ["variant", "time", "95% interval", "verdict", "placements", "instructions", "code size", "choices"]

_COLOURS = {"faster": "green", "slower": "red", None: "red"}

def rows(results):
    return [[
        r["variant"],
        r["time"],
        "%s to %s" % (fmt.fixed(r["time_low"], 3), fmt.fixed(r["time_high"], 3)) if i and r["verdict"] else None,
        (r["verdict"] or "failed") if i else None,
        len(r["ratios"]),
        r["instructions"],
        r["code_size"],
        r["choices"] if i else None,
    ] for i, r in enumerate(results)]

def method(results, processor, clock):
    seconds = results[0]["seconds"]
    took = ", whose run takes %s ms of %s time" % (fmt.fixed(1000 * seconds, 1), clock) if seconds else ","
    return "Figures are over plain clang's%s on %s." % (took, processor)

def _name(symbol):
    """A short name, with the suffix by which the compiler tells a function's copies apart."""
    base, dot, suffix = symbol.partition(".")
    name = fmt.demangle(base)
    return (name if len(name) <= 60 else "..." + name[-57:]) + dot + suffix

def _signed(n):
    return None if n == None else "+%d" % n if n > 0 else str(n)

def changes(result, top):
    """A sentence on what a variant changed, and rows for the functions that changed most, each followed by its loops."""
    loops = {}
    for loop in result["loops"]:
        loops.setdefault((loop["file"], loop["function"]), {}).setdefault(loop["loop"], {})[loop["pass"]] = None
    summary = "%s, and our passes changed %s" % (
        "the machine code of %s differs" % fmt.count(len(result["functions"]), "function"),
        fmt.count(sum([len(each) for each in loops.values()]), "loop"),
    )
    listed = []
    for row in result["functions"][:top]:
        own = loops.get((row["file"], row["function"]), {})
        places = [place.rpartition("/")[2] for place in own if not place.startswith("%")]
        where = " ".join(places[:3] + (["and %d more" % (len(own) - 3)] if len(places) > 3 else [])) or str(len(own) or "-")
        listed.append([_name(row["function"]), row["file"], _signed(row["instructions"]), _signed(row["bytes"]), where])
    return summary, listed

CHANGE_COLUMNS = ["function", "file", "instructions", "bytes", "loops changed"]

def print_results(results, processor, clock, top):
    table = rows(results)
    for row, r in zip(table[1:], results[1:]):
        if r["verdict"] in _COLOURS:
            row[3] = fmt.style(row[3], _COLOURS[r["verdict"]])
    print(fmt.table(table, header = COLUMNS))
    print("\n" + method(results, processor, clock))
    for r in results[1:]:
        if top > 0 and r["code_size"] != None:
            summary, listed = changes(r, top)
            print("\n%s: %s" % (fmt.style(fmt.plain(r["variant"]), "bold"), summary))
            if listed:
                print(fmt.table(listed, header = CHANGE_COLUMNS, align = "llrrl", indent = "  "))

_STYLE = """
:root { color-scheme: light dark; --faster: #1a8a4a; --slower: #d1453b; --same: #888 }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 62rem; margin: 2rem auto; padding: 0 1rem }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .2rem .7rem; text-align: left; border-bottom: 1px solid #8884 }
td:first-child { overflow-wrap: anywhere }
h2 { font-size: 1.1rem; margin-top: 2rem; overflow-wrap: anywhere }
pre { white-space: pre-wrap }
svg { width: 100%; font-size: 13px; fill: currentColor }
.faster { color: var(--faster) } .slower { color: var(--slower) } .no { color: var(--same) }
"""

_WIDTH, _MARGIN, _ROW = 900, 30, 52

def _ticks(low, high):
    """Round ratios whose logarithms lie between low and high."""
    steps = [step for step in (5, 10, 20, 50, 100, 200) if 10 * step >= 1000 * (math.exp(high) - math.exp(low))]
    ticks = [1 + i * steps[0] / 1000 for i in range(-10, 11)] if steps else [math.pow(2, i) for i in range(-7, 20)]
    return [tick for tick in ticks if tick > 0 and low <= math.log(tick) and math.log(tick) <= high]

def _plot(results):
    """A row for each variant: a dot for each placement, and a bar for the interval, on a logarithmic axis."""
    timed = [r for r in results[1:] if r["verdict"]]
    if not timed:
        return ""
    logs = [math.log(x) for r in timed for x in r["ratios"] + [r["time_low"], r["time_high"]]]
    low, high = min(logs + [-0.01]), max(logs + [0.01])
    bottom = _ROW * len(timed)

    def x(ratio):
        return fmt.fixed(_MARGIN + (math.log(ratio) - low) / (high - low) * (_WIDTH - 2 * _MARGIN), 1)

    parts = []
    for tick in _ticks(low, high):
        parts.append('<path d="M%s 0V%d" stroke="currentColor" opacity="%s"/>' % (x(tick), bottom, "0.7" if tick == 1 else "0.15"))
        parts.append('<text x="%s" y="%d" text-anchor="middle">%s</text>' % (x(tick), bottom + 16, fmt.fixed(tick, 3).rstrip("0").rstrip(".")))
    for i, r in enumerate(timed):
        y = _ROW * i + 34
        parts.append('<text x="0" y="%d">%s</text><g class="%s">' % (y - 18, fmt.html(r["variant"]), r["verdict"].split(" ")[0]))
        parts.extend(['<circle cx="%s" cy="%d" r="2.5" opacity="0.35"/>' % (x(ratio), y - 8 + k * 7 % 17) for k, ratio in enumerate(r["ratios"])])
        parts.append('<path d="M%s %dH%s" stroke="currentColor" stroke-width="4"/>' % (x(r["time_low"]), y, x(r["time_high"])))
        parts.append('<circle cx="%s" cy="%d" r="5"/></g>' % (x(r["time"]), y))
    return '<svg viewBox="0 0 %d %d" role="img" aria-label="Run time over plain clang\'s">%s</svg>' % (_WIDTH, bottom + 24, "".join(parts)) + \
           "<p>Left of 1 is faster. Each small dot is one placement of the code, and the bar is the 95% interval of their mean.</p>"

def _table(rows, header):
    def cell(value):
        return fmt.html("-" if value == None else fmt.fixed(value, 3) if type(value) == "float" else value)

    lines = ["".join(["<th>%s</th>" % name for name in header])] + ["".join(["<td>%s</td>" % cell(value) for value in row]) for row in rows]
    return "<table>%s</table>" % "".join(["<tr>%s</tr>\n" % line for line in lines])

def page(results, processor, clock, run):
    """One HTML file that needs nothing else."""
    parts = [
        '<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">',
        "<title>Run time of %s</title><style>%s</style><h1>Run time of <code>%s</code></h1>" % (fmt.html(run), _STYLE, fmt.html(run)),
        "<p>%s</p>" % fmt.html(method(results, processor, clock)),
        _plot(results),
        _table(rows(results), COLUMNS),
    ]
    parts.extend(["<pre>%s</pre>" % fmt.html(note) for note in results[0]["notes"]])
    for r in results[1:]:
        parts.append("<h2>%s</h2>" % fmt.html(r["variant"]))
        parts.extend(["<pre>%s</pre>" % fmt.html(note) for note in [r["problem"]] + r["notes"] if note])
        if r["code_size"] != None:
            summary, listed = changes(r, 25)
            parts.append("<p>%s.</p>" % summary.capitalize() + (_table(listed, CHANGE_COLUMNS) if listed else ""))
        if r["loops"]:
            loops = [[loop["loop"], _name(loop["function"]), loop["pass"], loop["message"]] for loop in r["loops"]]
            parts.append("<details><summary>What each pass did</summary>%s</details>" % _table(loops, ["loop", "function", "pass", "change"]))
    return "\n".join(parts) + "\n"
