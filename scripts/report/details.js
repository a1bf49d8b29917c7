// The pane of details: the cards about one loop with their plots, and the overview of a project.

/** @param {Rows} rows */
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

/** @param {string} text */
function footnote(text) {
  return html("p", { class: "words faint" }, [text]);
}

/** @param {Loop[]} nest */
function legend(nest) {
  return footnote("Iteration numbers, from 0: " + nest.slice(0, MAX_BARS).map((loop) => `k${loop.depth} for ${nameOf(loop)}`).join(", ") + ".");
}

/** @param {Loop} loop */
function iterationsCard(loop) {
  const { growth, isGuess, measured } = loop.weight;
  /** @type {Rows} */
  const rows = [["growth", growth + (isGuess ? ", if each loop with no bound is linear" : " in one call")]];
  if (measured) rows.push([report.profile?.unit ?? "", `${percent(measured.own)}; ${percent(measured.inclusive)} with inner loops and calls`]);
  if (measured?.vectorization) rows.push(["clang", measured.vectorization]);
  return card("Iterations, each time it is entered", nameOf(loop) + (loop.call ? `, in ${loop.call}` : ""), [
    html("p", { class: `headline ${loop.state}` }, [loop.answer]),
    ...loop.notes.map((note) => html("p", { class: "note-line" }, [html("code", {}, [note])])),
    loop.advice && html("p", { class: "words advice" }, [`For a count, ${loop.advice}.`]),
    table(rows),
  ], "iterations");
}

/** @param {Place} place */
function plotCards({ func, loop }) {
  const { variables, accesses, others, sample, neverRuns } = loop.plots;
  const idle = () => neverRuns && footnote("With these values the loop does not run. --size and --at choose others.");
  const dependences = loop.dependences;
  return [
    card("Variables", sample, [...seriesViews(variables, "iteration"), variables.length > 0 && idle()], "variables"),
    card("Bytes accessed, over the nest", accesses.length ? sample : "", [
      ...seriesViews(accesses, "step"),
      accesses.length > 0 && idle(),
      others.length > 0 && table(others),
      accesses.length > 0 && legend(nestOf(func, func.loops.indexOf(loop))),
    ], "accesses"),
    card("Dependences", "in one run of the nest", [dependences.rows.length > 0 && table(dependences.rows), ...dependences.notes.map(footnote)], "pairs"),
  ];
}

/** @param {Place} place */
function showDetails(place) {
  const { func, loop } = place;
  // What concerns no loop of the input is shown with the function's first.
  /** @param {{loop: ?string}} item */
  const here = (item) => item.loop === loop.header || loop === func.loops[0] && !func.loops.some((l) => l.header === item.loop);
  show("details", [
    iterationsCard(loop),
    ...loop.warnings.map(([rule, message]) => card("Warning", rule, [message], "warning")),
    ...plotCards(place),
    card("Cost of the whole function", "one call, with all that it calls", [table([["growth", func.cost.growth ?? "no bound"], ...func.cost.rows])], "cost"),
    card("In the IR", `loop %${loop.header}, depth ${loop.depth}`, [table(loop.backedges), html("p", { class: "words" }, [loop.explanation])], "ir"),
    card("Pipeline", report.pipeline, func.remarks.filter(here).map(remarkView)),
    card("Strength reduction's choice", "", func.reductions.filter(here).map(({ text }) => html("pre", {}, [text])), "reduction"),
    card("Hoisting decisions", "legal positions, outermost first", func.hoists.filter(here).map(hoistView)),
  ]);
  byId("details").scrollTo(0, 0);
}

const PLOT = { width: 240, height: 58, top: 5, letter: 5.5 };
const SERIES_COLOURS = 4;

/**
 * Plots values against their index. Differences are taken exactly, so a small step on a huge value still shows.
 * @param {Series} series
 * @param {string} unit what the index counts
 */
function plot({ name, points, cut }, unit) {
  const known = points.flatMap((value, index) => value === null ? [] : [{ index, value: BigInt(value) }]);
  if (!known.length) return null;
  const low = known.reduce((a, p) => p.value < a ? p.value : a, known[0].value);
  const high = known.reduce((a, p) => p.value > a ? p.value : a, low);
  /** @param {bigint} value */
  const label = (value) => value.toLocaleString("en");
  const { width, height, top, letter } = PLOT;
  const left = 6 + letter * Math.max(4, label(low).length, label(high).length);
  const right = Math.max(width, left + width / 2);
  const bottom = height - 14;
  /** @param {number} index */
  const x = (index) => left + 4 + (right - left - 8) * (points.length === 1 ? 0.5 : index / (points.length - 1));
  /** @param {bigint} value */
  const y = (value) => bottom - (bottom - top) * (low === high ? 0.5 : Number(value - low) / Number(high - low));
  const radius = points.length === 1 ? 3.5 : points.length > 40 ? 1.3 : 2.2;
  return svg("svg", { viewBox: `0 0 ${right} ${height}`, role: "img", "aria-label": `${name}, from ${low} to ${high}` }, [
    ...[...new Set([low, high])].flatMap((value) => [
      svg("line", { x1: left, x2: right, y1: y(value), y2: y(value) }),
      svg("text", { x: left - 4, y: y(value) + 3, "text-anchor": "end" }, [label(value)]),
    ]),
    svg("text", { x: right, y: height, "text-anchor": "end" }, [(cut ? "the first " : "") + count(points.length, unit)]),
    svg("polyline", { points: known.map((p) => `${x(p.index)},${y(p.value)}`).join(" ") }),
    ...known.map((p) => svg("circle", { cx: x(p.index), cy: y(p.value), r: radius }, [svg("title", {}, [`${unit} ${p.index}: ${p.value}`])])),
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

const LEADING_LOOPS = 10;
const COMMONEST_REASONS = 8;
const STATES = ["counted", "bounded", "unknown"];

/**
 * @param {[string, number][]} columns each one's title, and its width in percent
 * @param {Child[][]} rows
 */
function grid(columns, rows) {
  return rows.length > 0 && html("table", {}, [
    html("tr", {}, columns.map(([title, width]) => html("th", { style: `width: ${width}%` }, [title]))),
    ...rows.map((row) => html("tr", {}, row.map((cell) => html("td", { title: cell instanceof Node ? cell.textContent ?? "" : cell || "" }, [cell])))),
  ]);
}

function leadingCard() {
  const rows = rankedBy(bestMeasure).slice(0, LEADING_LOOPS).map(({ func, loop, link }) => [
    html("code", { class: "shaded", style: `--heat: ${bestMeasure.heat(loop.weight)}` }, [bestMeasure.text(loop.weight)]),
    html("a", { href: link }, [loop.source ? `${fileName(loop.source.path)}:${loop.source.first}` : nameOf(loop)]),
    func.name,
    html("code", { class: loop.state }, [summaryOf(loop)]),
  ]);
  const aside = report.profile ? `by their own ${report.profile.unit} in ${report.profile.name}` : "by growth in one call; ? marks a guess";
  return card("The loops that matter", aside, [
    grid([report.profile ? ["share", 10] : ["growth", 22], ["place", 20], ["function", 22], ["iterations", 42]], rows),
    ...(report.profile?.notes ?? []).map((note) => html("p", { class: "notice" }, [`The profile: ${note}`])),
  ], "leading");
}

function filesCard() {
  const rows = [...byFile].map(([file, functions]) => {
    const loops = functions.flatMap((func) => func.loops);
    const split = STATES.map((state) => ({ state, n: loops.filter((loop) => loop.state === state).length }));
    return [
      html("a", { href: placeOf(loops[0]).link }, [fileName(file)]),
      String(loops.length),
      html("div", { class: "split", title: split.map(({ state, n }) => `${n} ${state}`).join(", ") },
        split.map(({ state, n }) => html("span", { class: state, style: `flex: ${n}` }))),
      String(loops.reduce((n, loop) => n + loop.warnings.length, 0) || ""),
    ];
  });
  return card("Files", "", [grid([["file", 40], ["loops", 13], ["answers", 28], ["warnings", 19]], rows)], "files");
}

function costliestCard() {
  const rows = report.costliest.map(({ name, symbol, file, growth }) => {
    const func = byFile.get(file)?.find((f) => f.symbol === symbol);
    return [func ? html("a", { href: placeOf(func.loops[0]).link }, [name]) : name, fileName(file), html("code", {}, [growth])];
  });
  return card("Functions that grow fastest", "of those with a bound", [grid([["function", 36], ["file", 24], ["with calls", 40]], rows)], "costliest");
}

function reasonsCard() {
  /** @type {Map<string, number>} */
  const reasons = new Map();
  for (const { reason } of places.keys()) if (reason) reasons.set(reason, (reasons.get(reason) ?? 0) + 1);
  const rows = [...reasons].sort((a, b) => b[1] - a[1]).slice(0, COMMONEST_REASONS).map(([reason, n]) => {
    const button = html("button", {}, [reason]);
    button.onclick = () => { search.value = `"${reason}"`; narrow(); };
    return [String(n), button];
  });
  return card("Why there is no exact count", "", [grid([["loops", 13], ["reason", 87]], rows)], "reasons");
}

function showOverview() {
  const leftOut = report.leftOut ? `; ${count(report.leftOut, "loop")} of system headers or libraries left out` : "";
  show("heading", [
    html("h2", {}, [count(places.size, "loop")]),
    html("span", { class: "faint clip" }, [`in ${count(report.functions.length, "function")} of ${count(byFile.size, "file")}${leftOut}`]),
  ]);
  show("overview", [leadingCard(), filesCard(), html("div", {}, [costliestCard(), reasonsCard()])]);
}
