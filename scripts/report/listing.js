// The code beside a loop: its source, its IR, or what the pipeline changed.

/** @typedef {{text: string, number?: number, kind?: string, nest?: Loop[], note?: string}} Line */

const SOURCE_CONTEXT = 40; // lines shown around a function's loops
const MAX_LINES = 3000; // of a longer listing, only so many around the loop are shown
const MAX_BARS = 8;
const LINE_HEIGHT = 20;

/**
 * @param {Place} place
 * @returns {Line[]}
 */
function sourceLines({ func, loop }) {
  if (!loop.source || !Object.hasOwn(report.sources, loop.source.path)) return [];
  const { path, first, last } = loop.source;
  const from = Math.max(1, first - SOURCE_CONTEXT);
  const loops = [...places.keys()]
    .filter((l) => l.source?.path === path && l.source.last >= from && l.source.first <= last + SOURCE_CONTEXT);
  return report.sources[path].split(/\r?\n/).slice(from - 1, last + SOURCE_CONTEXT).map((text, i) => {
    const number = from + i;
    const here = loops.filter((l) => l.source && l.source.first <= number && number <= l.source.last);
    // An inlined or unrolled loop has several copies. Show the nest of one, the chosen if it is here.
    const owner = here.includes(loop) ? func : here.length ? placeOf(here[0]).func : func;
    const nest = here.filter((l) => placeOf(l).func === owner);
    return { text, number, nest: nest.filter((l) => l === loop || nest.find((m) => m.depth === l.depth) === l) };
  });
}

/**
 * @param {Place} place
 * @returns {Line[]}
 */
function irLines({ func }) {
  return func.blocks.flatMap((block) => {
    const nest = nestOf(func, block.loop);
    const note = nest.at(-1)?.header === block.name ? nest.at(-1)?.answer : "";
    return [{ text: block.name + ":", kind: "label", nest, note }, ...block.lines.map((text) => ({ text: "  " + text, nest }))];
  });
}

/**
 * @param {Place} place
 * @returns {Line[]}
 */
function diffLines({ func, loop }) {
  if (!report.pipeline) return [];
  if (!func.diff) return [{ text: "The pipeline left this function as it was." }];
  /** @type {Record<string, string>} */
  const kinds = { "+": "added", "-": "removed", "@": "gap" };
  return func.diff.trimEnd().split("\n").map((text) =>
    ({ text, kind: kinds[text[0]] ?? (text === ` ${loop.header}:` ? "label chosen" : "") }));
}

/** @type {Record<string, (place: Place) => Line[]>} */
const LISTINGS = { Source: sourceLines, IR: irLines, Diff: diffLines };

let preferredTab = "Source";

/**
 * @param {Line} line
 * @param {Loop} chosen
 */
function lineView({ text, number, kind = "", nest = [], note }, chosen) {
  const bars = nest.slice(0, MAX_BARS).map((loop) => html("a", {
    href: placeOf(loop).link, class: loop.state + (loop === chosen ? " chosen" : ""), title: `${nameOf(loop)}: ${summaryOf(loop)}`, tabindex: -1,
  }));
  const innermost = nest.at(-1);
  const heat = innermost ? shading.heat(innermost.weight) : 0;
  return html("div", { class: `line ${kind} ${nest.includes(chosen) ? "chosen" : ""}` }, [
    number !== undefined && html("span", { class: "number shaded", style: `--heat: ${heat}` }, [String(number)]),
    html("span", { class: "bars" }, bars),
    text,
    note ? html("span", { class: "note" }, [note]) : null,
  ]);
}

/** @param {Place} place */
function showListing(place) {
  const available = Object.entries(LISTINGS).map(([name, list]) => ({ name, lines: list(place) })).filter((tab) => tab.lines.length);
  const { name, lines } = available.find((tab) => tab.name === preferredTab) ?? available[0];
  show("tabs", available.map((tab) => {
    const button = html("button", { role: "tab", "aria-selected": tab.name === name }, [tab.name]);
    button.onclick = () => { preferredTab = tab.name; showListing(place); };
    return button;
  }));
  const path = name === "Source" ? place.loop.source?.path : undefined;
  show("file", [path !== undefined && fileName(path)]);
  byId("stale").hidden = path === undefined || !report.stale.includes(path);

  const focus = Math.max(0, lines.findIndex((line) => line.nest?.includes(place.loop) || line.kind?.includes("chosen")));
  const from = Math.max(0, Math.min(focus - MAX_LINES / 2, lines.length - MAX_LINES));
  const shown = lines.slice(from, from + MAX_LINES);
  if (shown.length < lines.length) shown.push({ text: `Lines ${from + 1} to ${from + MAX_LINES} of ${lines.length} are shown.`, kind: "gap" });
  const bars = Math.min(MAX_BARS, Math.max(...shown.map((line) => line.nest?.length ?? 0)));
  show("listing", [html("div", { class: "lines", style: `--bars: ${bars}; padding-left: ${name === "IR" ? 10 : 0}px` },
    shown.map((line) => lineView(line, place.loop)))]);
  byId("listing").scrollTo(0, (focus - from) * LINE_HEIGHT - byId("listing").clientHeight / 3);
}
