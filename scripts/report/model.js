// What report.star writes into the page, and the means to put it on screen as text.
"use strict";

/**
 * @typedef {object} PageData
 * @property {string} title
 * @property {string} pipeline the passes that were run, or ""
 * @property {?{name: string, unit: string, notes: string[]}} profile
 * @property {Record<string, string>} sources by path
 * @property {string[]} stale those that have changed since they were compiled
 * @property {Func[]} functions
 * @property {{name: string, symbol: string, file: string, growth: string}[]} costliest
 * @property {number} leftOut loops of the system's
 *
 * @typedef {[string, string][]} Rows
 *
 * @typedef {object} Func
 * @property {string} name
 * @property {string} fullName
 * @property {string} symbol
 * @property {string} file
 * @property {?number} line
 * @property {?string} growth of its own code
 * @property {{growth: ?string, rows: Rows}} cost with all that it calls
 * @property {Block[]} blocks
 * @property {Loop[]} loops outer before inner
 * @property {string} diff a unified diff of its IR over the pipeline
 * @property {Remark[]} remarks
 * @property {Hoist[]} hoists
 * @property {{loop: string, text: string}[]} reductions what strength reduction chose, and what came second
 *
 * @typedef {object} Block
 * @property {string} name
 * @property {?number} loop the innermost, as an index into the function's loops
 * @property {string[]} lines
 *
 * @typedef {object} Loop
 * @property {string} header
 * @property {number} depth
 * @property {?number} parent
 * @property {?{path: string, first: number, last: number}} source
 * @property {string[]} key what a link knows it by in its function, the most lasting part first
 * @property {?string} call the library function that it was inlined from
 * @property {"counted" | "bounded" | "unknown"} state
 * @property {string} answer its iterations
 * @property {string[]} notes its total, and what keeps it from a count
 * @property {?string} reason the same in a few words
 * @property {?string} advice
 * @property {Weight} weight
 * @property {Rows} backedges
 * @property {string} explanation
 * @property {Plots} plots
 * @property {{rows: Rows, notes: string[]}} dependences
 * @property {Rows} warnings
 *
 * @typedef {object} Weight copies of one loop of the source share theirs
 * @property {string} growth
 * @property {boolean} isGuess
 * @property {number} growthRank from 0
 * @property {number} growthLevel 0 for a constant, and 1 for the fastest growth in the report
 * @property {?{rank: number, own: number, inclusive: number, vectorization: ?string}} measured
 *
 * @typedef {object} Plots
 * @property {Series[]} variables
 * @property {Series[]} accesses
 * @property {Rows} others the accesses that have nothing to plot
 * @property {string} sample the values that are assumed
 * @property {boolean} neverRuns with those
 *
 * @typedef {object} Series
 * @property {string} name
 * @property {string[]} notes
 * @property {(number | string | null)[]} points a string if too large for a number; null where it has no value
 * @property {boolean} cut whether more points follow
 *
 * @typedef {object} Remark
 * @property {string} by the pass
 * @property {?string} loop a header
 * @property {boolean} changed
 * @property {string} message
 *
 * @typedef {object} Hoist
 * @property {?string} loop the header of the loop around the use
 * @property {string} step
 * @property {string[]} positions outermost first
 * @property {number} chosen
 *
 * @typedef {{func: Func, loop: Loop, parts: string[], link: string}} Place
 * @typedef {Node | string | null | false} Child
 */

/**
 * Fills in an element. Strings become text nodes, so nothing from the input is ever read as markup.
 * @template {Element} E
 * @param {E} node
 * @param {Record<string, string | number | boolean>} attributes
 * @param {Child[]} children
 * @returns {E}
 */
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  for (const child of children) if (child) node.append(child);
  return node;
}

/**
 * @param {string} tag
 * @param {Record<string, string | number | boolean>} attributes
 * @param {Child[]} children
 */
function html(tag, attributes = {}, children = []) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {Child[]} children
 */
function svg(tag, attributes, children = []) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {string} id
 * @param {Child[]} children
 */
function show(id, children) {
  byId(id).replaceChildren();
  fill(byId(id), {}, children);
}

/** @type {PageData} a script may leave out the fields that have a default here */
const report = { profile: null, stale: [], costliest: [], leftOut: 0, ...JSON.parse(byId("data").textContent ?? "") };

/** @param {string} path */
function baseName(path) {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** The folder that holds all the files, which their names then leave out. */
const commonFolder = report.functions.map(({ file }) => file.slice(0, file.lastIndexOf("/") + 1)).reduce((common, folder) => {
  while (!folder.startsWith(common)) common = common.replace(/[^/]*\/?$/, "");
  return common;
}, report.functions[0]?.file ?? "");

/** @param {string} path */
function fileName(path) {
  return path.startsWith(commonFolder) ? path.slice(commonFolder.length) : path;
}

/** @param {string[]} parts */
function linkTo(parts) {
  return "#" + parts.map(encodeURIComponent).join("/");
}

/** Gives each loop its link: the file, the function and the loop's key, and only among identical loops a number. */
function placeLoops() {
  /** @type {Map<Loop, Place>} */
  const placed = new Map();
  /** @type {Map<string, number>} */
  const uses = new Map();
  for (const func of report.functions) {
    for (const loop of func.loops) {
      const parts = [baseName(func.file), func.name, ...loop.key];
      const number = (uses.get(linkTo(parts)) ?? 0) + 1;
      uses.set(linkTo(parts), number);
      if (number > 1) parts.push(String(number));
      placed.set(loop, { func, loop, parts, link: linkTo(parts) });
    }
  }
  return placed;
}

const places = placeLoops();

/** @type {Map<string, Func[]>} */
const byFile = new Map();
for (const func of report.functions) {
  if (!byFile.has(func.file)) byFile.set(func.file, []);
  byFile.get(func.file)?.push(func);
}
for (const functions of byFile.values()) functions.sort((a, b) => (a.line ?? 0) - (b.line ?? 0));

/** @param {Loop} loop */
function placeOf(loop) {
  return /** @type {Place} */ (places.get(loop));
}

/** @param {Loop} loop */
function nameOf(loop) {
  if (!loop.source) return `%${loop.header}`;
  const { path, first } = loop.source;
  return path === placeOf(loop).func.file ? `line ${first}` : `${baseName(path)}:${first}`;
}

/**
 * A loop's iterations, or in their place the reason why they are unknown.
 * @param {Loop} loop
 */
function summaryOf(loop) {
  return loop.state === "unknown" ? loop.reason ?? loop.answer : loop.answer;
}

/** @param {number} share */
function percent(share) {
  return share > 0 && share < 0.0005 ? "<0.1%" : `${(100 * share).toFixed(1)}%`;
}

/**
 * @param {number} n
 * @param {string} noun
 */
function count(n, noun) {
  return `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
}

const greatestShare = [...places.keys()].reduce((most, loop) => Math.max(most, loop.weight.measured?.own ?? 0), Number.MIN_VALUE);

/**
 * The ways to tell which loops matter. A loop with no rank is not listed. Heat is from 0 to 1.
 * @typedef {{rank: (w: Weight) => number | undefined, heat: (w: Weight) => number, text: (w: Weight) => string}} Measure
 * @type {Record<string, Measure>}
 */
const MEASURES = {
  profile: {
    rank: (w) => w.measured?.rank,
    heat: (w) => Math.sqrt((w.measured?.own ?? 0) / greatestShare), // the root keeps a few percent visible
    text: (w) => w.measured ? percent(w.measured.own) : "",
  },
  growth: { rank: (w) => w.growthRank, heat: (w) => w.growthLevel, text: (w) => w.growth + (w.isGuess ? "?" : "") },
};
const bestMeasure = report.profile ? MEASURES.profile : MEASURES.growth;

/** The one by which the list and the source are shaded. */
let shading = bestMeasure;

/**
 * The loops in order of a measure, with one copy of each.
 * @param {Measure} measure
 */
function rankedBy({ rank }) {
  /** @type {Place[]} */
  const ranked = [];
  for (const place of places.values()) {
    const at = rank(place.loop.weight);
    if (at !== undefined) ranked[at] ??= place;
  }
  return ranked.filter(Boolean);
}

/**
 * Lists a loop and those around it, outermost first.
 * @param {Func} func
 * @param {?number} index
 */
function nestOf(func, index) {
  const nest = [];
  for (; index !== null; index = func.loops[index].parent) nest.push(func.loops[index]);
  return nest.reverse();
}
