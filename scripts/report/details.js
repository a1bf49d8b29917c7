// The cards that say what is known of one loop.

const PLOT = { width: 240, height: 58, left: 40, top: 5 };
const SERIES_COLOURS = 4;

/**
 * Plots values against their index. Differences are taken exactly, so a small step on a huge value still shows.
 * @param {Series} series
 * @param {string} unit what the index counts
 */
function plot({ name, points }, unit) {
  const known = points.flatMap((value, index) => value === null ? [] : [{ index, value: BigInt(value) }]);
  if (!known.length) return null;
  const low = known.reduce((a, p) => p.value < a ? p.value : a, known[0].value);
  const high = known.reduce((a, p) => p.value > a ? p.value : a, low);
  const { width, height, left, top } = PLOT;
  const bottom = height - 12;
  /** @param {number} index */
  const x = (index) => left + 4 + (width - left - 8) * index / Math.max(1, points.length - 1);
  /** @param {bigint} value */
  const y = (value) => bottom - (bottom - top) * (low === high ? 0.5 : Number(value - low) / Number(high - low));
  /** @param {bigint} value */
  const label = (value) => String(value).length > 6 ? Number(value).toExponential(0) : String(value);
  return svg("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": `${name}, from ${low} to ${high}` }, [
    ...[...new Set([low, high])].flatMap((value) => [
      svg("line", { x1: left, x2: width, y1: y(value), y2: y(value) }),
      svg("text", { x: left - 4, y: y(value) + 3, "text-anchor": "end" }, [label(value)]),
    ]),
    svg("text", { x: width, y: height, "text-anchor": "end" }, [`${unit} 0 to ${points.length - 1}`]),
    svg("polyline", { points: known.map((p) => `${x(p.index)},${y(p.value)}`).join(" ") }),
    ...known.map((p) => svg("circle", { cx: x(p.index), cy: y(p.value), r: points.length > 40 ? 1.3 : 2.2 },
      [svg("title", {}, [`${unit} ${p.index}: ${p.value}`])])),
  ]);
}

/**
 * @param {Series[]} list
 * @param {string} unit
 */
function seriesViews(list, unit) {
  return list.map((series, i) => html("div", { class: "series", style: `--series: var(--series${i % SERIES_COLOURS})` }, [
    html("div", {}, [
      html("code", {}, [html("strong", {}, [series.name])]),
      ...series.notes.map((note) => html("div", { class: "faint" }, [html("code", {}, [note])])),
    ]),
    plot(series, unit),
  ]));
}

/** @param {[string, string][]} rows */
function table(rows) {
  return html("dl", {}, rows.flatMap(([name, value]) => [html("dt", {}, [name]), html("dd", {}, [html("code", {}, [value])])]));
}

/**
 * @param {string} title
 * @param {string} aside
 * @param {Child[]} body
 */
function card(title, aside, body, kind = "") {
  if (!body.some(Boolean)) return null;
  return html("div", { class: `card ${kind}` }, [html("h3", {}, [title, html("span", { class: "faint clip", title: aside }, [aside])]), ...body]);
}

/** @param {Remark} remark */
function remarkView({ by, changed, message }) {
  return html("p", { class: changed ? "words" : "words faint" }, [html("strong", {}, [by + " "]), message]);
}

/** @param {Hoist} hoist */
function hoistView({ step, positions, chosen }) {
  return html("div", { class: "choice" }, [
    html("div", {}, [html("code", {}, [step])]),
    ...positions.map((text, i) => html("span", { class: i === chosen ? "position chosen" : "position" }, [text])),
  ]);
}

/** @param {Loop[]} nest */
function legend(nest) {
  return "Iteration numbers, from 0: " + nest.slice(0, MAX_BARS).map((loop) => `k${loop.depth} for ${nameOf(loop)}`).join(", ") + ".";
}

/** @param {Place} place */
function showDetails({ func, loop }) {
  // What concerns no loop of the input is shown with the function's first.
  /** @param {{loop: ?string}} item */
  const here = (item) => item.loop === loop.header || loop === func.loops[0] && !func.loops.some((l) => l.header === item.loop);
  show("details", [
    card("Runs of the body in one call", `loop %${loop.header}, depth ${loop.depth}`, [
      html("p", { class: `headline ${loop.state}` }, [loop.total]),
      table(loop.counts),
      html("p", { class: "words" }, [loop.explanation]),
      html("p", { class: "words faint" }, [legend(nestOf(func, func.loops.indexOf(loop)))]),
    ]),
    ...loop.warnings.map(([rule, message]) => card("Warning", rule, [message], "warning")),
    card("Recurrences", loop.sample, seriesViews(loop.variables, "iteration")),
    card("Bytes accessed, over the nest", loop.sample, seriesViews(loop.accesses, "step")),
    card("Dependences", "in one run of the nest", [loop.dependences.length > 0 && table(loop.dependences)], "pairs"),
    card("Pipeline", report.pipeline, func.remarks.filter(here).map(remarkView)),
    card("Strength reduction's choice", "", func.reductions.filter(here).map(({ text }) => html("pre", {}, [text]))),
    card("Hoisting decisions", "legal positions, outermost first", func.hoists.filter(here).map(hoistView)),
  ]);
  byId("details").scrollTo(0, 0);
}
