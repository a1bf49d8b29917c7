// What report.star writes into the page, and the means to put it on screen as text.
"use strict";

/**
 * @typedef {object} PageData
 * @property {string} title
 * @property {string} pipeline the passes that were run, or ""
 * @property {Record<string, string>} sources the text of each source file, by path
 * @property {Func[]} functions
 *
 * @typedef {object} Func
 * @property {string} name
 * @property {string} symbol
 * @property {string} location
 * @property {?string} growth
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
 * @property {"counted" | "bounded" | "unknown"} state
 * @property {string} total how often its body runs in one call
 * @property {[string, string][]} counts
 * @property {string} explanation
 * @property {string} sample the values that the plots assume
 * @property {Series[]} variables
 * @property {Series[]} accesses
 * @property {[string, string][]} dependences
 * @property {[string, string][]} warnings
 *
 * @typedef {object} Series
 * @property {string} name
 * @property {string[]} notes
 * @property {(number | string | null)[]} points a string if too large for a number; null where it has no value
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
 * @typedef {{func: Func, loop: Loop, link: string}} Place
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

/** @type {PageData} */
const report = JSON.parse(byId("data").textContent ?? "");

/** @type {Map<Loop, Place>} */
const places = new Map(report.functions.flatMap((func, i) =>
  func.loops.map((loop, j) => [loop, { func, loop, link: `#${i}.${j}` }])));

/** @param {Loop} loop */
function placeOf(loop) {
  return /** @type {Place} */ (places.get(loop));
}

/** @param {Loop} loop */
function nameOf(loop) {
  return loop.source ? `line ${loop.source.first}` : `%${loop.header}`;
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
