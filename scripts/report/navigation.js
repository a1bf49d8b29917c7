// Finding a loop: the list with its search and orders, the address and the keys. The page starts at the end.

const MAX_UNFOLDED = 60; // loops; with more, in several files, the files start folded

/** @type {Record<string, (place: Place) => boolean>} */
const FILTERS = {
  counted: ({ loop }) => loop.state === "counted",
  bounded: ({ loop }) => loop.state === "bounded",
  unknown: ({ loop }) => loop.state === "unknown",
  warned: ({ loop }) => loop.warnings.length > 0,
  changed: ({ func, loop }) => func.remarks.some((remark) => remark.changed && remark.loop === loop.header),
};

const search = /** @type {HTMLInputElement} */ (byId("search"));
const nothingFound = html("p", { class: "empty", hidden: "" }, ["No loop matches."]);
let filter = "";
let order = "file";

/** @param {Place} place */
function newEntry(place) {
  const { func, loop } = place;
  const weight = html("code", { class: "weight shaded clip" });
  const view = html("a", { class: `entry ${loop.state}`, href: place.link, style: `--depth: ${Math.min(loop.depth, MAX_BARS)}`, title: [loop.answer, ...loop.notes].join("; ") }, [
    html("span", { class: "dot" }),
    html("span", { class: "owner clip" }, [func.name]),
    html("span", { class: "name clip" }, [nameOf(loop)]),
    html("code", { class: "summary clip" }, [summaryOf(loop)]),
    weight,
  ]);
  const words = [
    func.fullName, func.symbol, func.growth, fileName(func.file), `%${loop.header}`, loop.source && `${fileName(loop.source.path)}:${loop.source.first}`,
    loop.call, loop.answer, loop.reason, ...loop.notes, ...loop.backedges.map((row) => row[1]), ...loop.warnings.map((row) => row[0]),
  ];
  return { place, view, weight, text: words.join("\n").toLowerCase() };
}

const entries = new Map([...places.values()].map((place) => [place, newEntry(place)]));

/** @param {Place} place */
function entryOf(place) {
  return /** @type {ReturnType<typeof newEntry>} */ (entries.get(place));
}

/** @param {Func} func */
function functionView(func) {
  return html("div", { class: "group" }, [
    html("h2", { title: func.fullName }, [html("span", { class: "clip" }, [func.name]), html("code", { class: "faint clip" }, [func.growth])]),
    ...func.loops.map((loop) => entryOf(placeOf(loop)).view),
  ]);
}

/** @param {[string, Func[]]} file */
function fileView([path, functions]) {
  const loops = functions.reduce((n, func) => n + func.loops.length, 0);
  return html("details", byFile.size === 1 || places.size <= MAX_UNFOLDED ? { class: "file", open: "" } : { class: "file" }, [
    html("summary", { class: "clip", title: path }, [html("span", { class: "faint" }, [String(loops)]), fileName(path)]),
    ...functions.map(functionView),
  ]);
}

/** The loops that the search and the filter let through, from the top of the list. */
function listedPlaces() {
  const all = order === "file" ? [...byFile.values()].flat().flatMap((func) => func.loops.map(placeOf)) : rankedBy(MEASURES[order]);
  return all.filter((place) => !entryOf(place).view.hidden);
}

/** @param {string} id of a group of buttons @param {string} value of the one that is pressed */
function markPressed(id, value) {
  for (const button of byId(id).querySelectorAll("button")) button.setAttribute("aria-pressed", String(button.value === value));
}

function narrow() {
  const words = (search.value.toLowerCase().match(/"[^"]*"?|\S+/g) ?? []).map((word) => word.replace(/^"|"$/g, ""));
  for (const { place, view, text } of entries.values()) {
    view.hidden = !words.every((word) => text.includes(word)) || (filter !== "" && !FILTERS[filter](place));
  }
  for (const holder of /** @type {NodeListOf<HTMLElement>} */ (byId("list").querySelectorAll(".group, .file"))) {
    holder.hidden = !holder.querySelector(".entry:not([hidden])");
    if (holder instanceof HTMLDetailsElement && (words.length || filter)) holder.open = true;
  }
  nothingFound.hidden = byId("list").querySelector(".entry:not([hidden])") !== null;
  markPressed("filters", filter);
}

/** @param {string} name "file", or that of a measure */
function sortBy(name) {
  order = name;
  shading = MEASURES[order] ?? bestMeasure;
  for (const { place, weight } of entries.values()) {
    const text = shading.text(place.loop.weight);
    fill(weight, { style: `--heat: ${shading.heat(place.loop.weight)}`, title: text }, []);
    weight.textContent = order === "file" && shading === MEASURES.growth ? "" : text; // the tree has no room for a growth
  }
  byId("list").className = order === "file" ? "" : "ranked";
  show("list", [...(order === "file" ? [...byFile].map(fileView) : rankedBy(shading).map((place) => entryOf(place).view)), nothingFound]);
  markPressed("orders", order);
  narrow();
}

/**
 * Marks a loop, or none, and brings it into view.
 * @param {?Place} place
 */
function markInList(place) {
  for (const { view } of entries.values()) view.removeAttribute("aria-current");
  if (!place) return;
  const { view } = entryOf(place);
  view.setAttribute("aria-current", "true");
  view.closest("details")?.setAttribute("open", "");
  const [row, list] = [view.getBoundingClientRect(), byId("list").getBoundingClientRect()];
  if (row.top < list.top + 2 * row.height || row.bottom > list.bottom) view.scrollIntoView({ block: "center" });
}

/** @param {string} name */
function filterButton(name) {
  const n = [...places.values()].filter(FILTERS[name]).length;
  const button = html("button", { id: name, value: name, class: name }, [html("span", { class: "dot" }), `${n} ${name}`]);
  button.onclick = () => { filter = filter === name ? "" : name; narrow(); };
  return n > 0 && button;
}

/**
 * The loop that the address names. After an edit, that is the one that shares most of the link's first parts.
 * @returns {{place: ?Place, exact: boolean}}
 */
function addressed() {
  const given = location.hash.slice(1).split("/");
  let [best, most] = [/** @type {?Place} */ (null), 0];
  for (const place of places.values()) {
    if (place.link === location.hash) return { place, exact: true };
    const differs = place.parts.findIndex((part, i) => encodeURIComponent(part) !== given[i]);
    const shared = differs < 0 ? place.parts.length : differs;
    if (shared > most) [best, most] = [place, shared];
  }
  return { place: best, exact: most >= Math.min(given.length, 3) }; // the file, the function and the loop's first line
}

/** A project opens on its overview, and a single file on the loop that matters most. */
function current() {
  const isHome = location.hash.length <= 1;
  if (location.hash === "#overview" || isHome && byFile.size > 1) return { place: null, exact: true };
  return isHome ? { place: rankedBy(bestMeasure)[0] ?? null, exact: true } : addressed();
}

/** @param {Place} place */
function showLoop(place) {
  const { func } = place;
  show("heading", [
    html("h2", { class: "clip", title: func.fullName }, [func.name]),
    func.growth && html("code", { class: "badge clip", title: "the order of growth of its own code" }, [func.growth]),
    html("span", { class: "faint clip" }, [fileName(func.file) + (func.line ? `:${func.line}` : "")]),
  ]);
  showListing(place);
  showDetails(place);
}

function select() {
  const { place, exact } = current();
  byId("overview").hidden = place !== null;
  byId("code").hidden = byId("details").hidden = place === null;
  markInList(place);
  if (place) showLoop(place); else showOverview();
  if (!exact) byId("heading").append(html("span", { class: "notice clip" }, ["The loop that this link names has changed or gone."]));
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const typing = event.target === search;
  const step = { ArrowDown: 1, ArrowUp: -1, Enter: typing ? 1 : 0 }[event.key];
  if (event.key === "/" && !typing) {
    search.focus();
  } else if (step && event.target !== byId("listing")) {
    const visible = listedPlaces();
    const { place } = current();
    const at = event.key === "Enter" || !place ? -1 : visible.indexOf(place);
    const next = visible[Math.max(0, at + step)];
    if (next) location.hash = next.link;
  } else {
    return;
  }
  event.preventDefault();
}

/** @param {string} name */
function orderButton(name) {
  const button = html("button", { id: `by-${name}`, value: name }, [name]);
  button.onclick = () => { sortBy(name); select(); };
  return button;
}

document.title = `Loops of ${report.title}`;
show("title", [report.title]);
if (places.size) {
  show("filters", Object.keys(FILTERS).map(filterButton));
  show("orders", [html("span", { class: "faint" }, ["Sort by"]), ...["file", "growth", ...report.profile ? ["profile"] : []].map(orderButton)]);
  search.oninput = narrow;
  addEventListener("hashchange", select);
  addEventListener("keydown", onKey);
  sortBy("file");
  select();
} else {
  byId("code").hidden = true;
  show("heading", [html("p", { class: "empty" }, ["There are no loops here."])]);
}
